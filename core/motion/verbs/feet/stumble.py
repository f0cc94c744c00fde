"""Losing the balance, and catching it in a few quick steps."""

import math

import numpy as np

from core.body.body import Body
from core.body.rotations import Y, about_z
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.legs.feet import swing_wide
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.figures import stroke_ticks
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.travel import half_width
from core.motion.verbs.postures.postures import change_posture
from core.program.schema import Beat
from core.world.expressions import face_of
from core.world.solids import Solids
from grammars.vocabulary import FLOOR_DIRECTIONS

SHORTEST_M, FURTHEST = 0.15, 1.25
"""The second is a share of the leg."""
# For each footfall: its time in strokes, and the shares of the way at which the foot and the body then are.
ALONG = ((0.8, 0.45, 0.36), (0.85, 0.8, 0.7), (1.0, 1.0, 0.92), (1.2, 1.0, 0.99))
SIDEWAYS = ((0.8, 0.6, 0.36), (0.8, 0.55, 0.62), (1.0, 1.0, 0.86), (1.2, 1.0, 0.99))
QUICKEST = 0.62
"""A step that catches a fall takes this share of the time of a staggering one."""
SLANTS_DEG = (0, 25, -25, 50, -50, 70, -70)
RECOVERY_TICKS, SINKS = 12, 0.07
ROOM = 1.3
"""As a share of their half width, for the arms and the lean."""
FLUNG = Angles(forward=48, out=40, twist=5, elbow=48, roll=-35), Angles(forward=8, out=52, twist=20, elbow=42)
STEADYING = Angles(forward=22, out=30, twist=-5, elbow=45, roll=-45)


def stumble(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """With no `dir`, the first way in which there is room. What is in the way is passed on a slant."""
    footwork, obstacles = sheet.footwork, sheet.scenery.obstacles
    start = change_posture(footwork, start, "stand")
    wanted = min(beat.arg("distance"), FURTHEST * sheet.body.leg)
    ways = np.radians(
        [FLOOR_DIRECTIONS[each] for each in filter(None, [beat.arg("dir")])] or [0, 180, 90, -90]
    )
    for slant in np.radians(SLANTS_DEG):
        rooms = [room_to_reel(obstacles, sheet.body, footwork.station, way + slant, wanted) for way in ways]
        if max(rooms) >= SHORTEST_M:
            return reel(sheet, start, float(ways[np.argmax(rooms)] + slant), max(rooms))
    ahead = footwork.station + about_z(footwork.station[2] + ways[0]) @ -Y * 0.3
    raise Refusal(f"{obstacles.nearest(ahead[:2]).replace('_', ' ')} is in the way")


def room_to_reel(solids: Solids, body: Body, station: Array, way: float, metres: float) -> float:
    """How much of that distance is clear. `way` is from the heading."""
    along = np.linspace(0, metres, 12)
    room = solids.clearance((station + np.outer(along, about_z(station[2] + way) @ -Y))[:, :2])
    is_tight = room < min(ROOM * half_width(body), room[0] - 0.01)
    return float(along[is_tight.argmax() - 1]) if is_tight.any() else metres


def reel(sheet: GoalTracks, start: float, way: float, metres: float, is_pushed: bool = False) -> float:
    """The trunk goes first and the feet catch up. With no room for a step, they only rock."""
    footwork, body, origin = sheet.footwork, sheet.body, sheet.footwork.station
    metres, stroke = (
        min(metres, FURTHEST * body.leg),
        QUICKEST * stroke_ticks("stumble") * math.sqrt(body.scale),
    )
    shift, ahead, left = about_z(origin[2] + way) @ -Y * metres, math.cos(way), math.sin(way)
    footwork.rest_until(start)
    tick = thrown = start + (1 if is_pushed else 4)
    side = "L" if left > 0.5 else "R"
    if metres >= SHORTEST_M:
        footwork.path.key(thrown, origin + (0.07 if is_pushed else 0.05) * shift)
        footwork.dip.key(thrown + stroke, SINKS * metres)
        for strokes, foot, whole in SIDEWAYS if abs(left) > 0.5 else ALONG:
            lands = tick + strokes * stroke
            wide = footwork.plant(side, origin + foot * shift, 1.25 if foot < 1 else 0.95)
            footwork.shuffle(side, tick, lands, wide, 0.045)
            swing_wide(footwork, side)
            footwork.path.key(lands, origin + whole * shift)
            tick, side = lands - 0.3, OTHER[side]
        footwork.dip.key(tick - stroke, SINKS * metres)
        footwork.station = origin + shift
    end = max(tick, start + 20) + RECOVERY_TICKS
    footwork.path.key(end - 6, footwork.station)

    size = float(np.interp(metres / body.leg, (0, 0.6), (0.3, 1)))
    tipped = size * np.radians([ahead * (30 if ahead > 0 else 20), 10 * abs(ahead), -20 * left])
    # Going back, they fold forward over their feet to stop.
    braced = size * np.radians([16, -6 * abs(ahead), 5 * left])
    for at, angles, whip in (
        (thrown + 3, tipped, -0.9),
        (thrown + 2.2 * stroke, braced, -0.6),
        (end, 0 * braced, 0),
    ):
        footwork.pelvis.key(at, angles * [0.4, 0.3, 0.2])
        footwork.spine.key(at, angles * [0.6, 0.7, 0.8])
        footwork.head.key(at, whip * angles)
    for curve in (footwork.support, footwork.dip):
        curve.key(end, 0)

    opened, face = hand_shape("open", 0.8), face_of({"surprised": 0.7, "afraid": 0.3})
    for side in (each for each in SIGN if not sheet.holding[each].last):
        first, second = FLUNG[:: 1 if SIGN[side] * (left - 0.1) < 0 else -1]
        keys = [(thrown + 6 + SIGN[side], first), (thrown + 2 * stroke, second), (end - 12, STEADYING)]
        sheet.arms[side].append(Phrase(start, keys if metres >= SHORTEST_M else keys[2:], end))
        sheet.fingers[side].append(Phrase(start, [(thrown + 4, opened), (end - 12, opened)], end))
    sheet.faces.append(Phrase(start, [(thrown + 2, face), (end - 12, face)], end))
    sheet.hurry("stumble", start - 1, tick)
    footwork.free_at = end
    return end
