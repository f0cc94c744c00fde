"""Falling on to the back, or forward on to the knees and hands. Whoever falls stays down."""

import math
from dataclasses import replace

import numpy as np

from core.body.rotations import Y, about_z
from core.body.skeleton import SIGN
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.figures import stroke_ticks
from core.motion.tracks.footwork import Footstep
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.travel import half_width
from core.motion.verbs.feet.turn import QUICKEST_PAIR_TICKS, step_round, turning_shift
from core.motion.verbs.postures import postures
from core.motion.verbs.postures.postures import Shape, change_posture, on_knees, shape_of, take_shape
from core.program.schema import Beat
from core.world.expressions import face_of

WAYS = {"back": (0, False), "forward": (0, True), "left": (70, True), "right": (-70, True)}
"""How far they twist round as they go, in degrees, and whether they land face down."""
SWERVES = (0, 20, -20, 45, -45, 70, -70, 90, -90)
"""What is added to that, to miss whatever is in the way."""
GIVING_TICKS, STUNNED_TICKS = 4, 16
ROOM = 1.15
"""As a share of their half width."""
FLUNG = Angles(forward=62, out=38, elbow=40, roll=-35), Angles(forward=35, out=58, twist=15, elbow=55)
BREAKING = Angles(forward=2, out=52, twist=-15, elbow=55, roll=-50)
REACHING = Angles(forward=62, out=48, twist=5, elbow=42, roll=-70, flex=-35)


def fall(sheet: GoalTracks, beat: Beat, start: float) -> float:
    footwork = sheet.footwork
    if footwork.posture == "lie":
        raise Refusal(f"{sheet.scenery.me.name or 'the character'} is already on the floor")
    start = tick = change_posture(footwork, start, "stand")
    turn, is_prone = _way_down(sheet, beat.arg("dir"))
    if turn:
        tick = step_round(sheet, start, turn, QUICKEST_PAIR_TICKS) - 1
    for curve in (footwork.down, footwork.seated, footwork.lying):
        curve.hold(tick)
    footwork.rest_until(start)
    if turn:
        take_shape(footwork, tick - 3, Shape(0, 0.04 * sheet.body.leg, 6 * is_prone, 6 * is_prone))
        footwork.put_arms(tick - 2, *FLUNG)
    ticks = (GIVING_TICKS + stroke_ticks("fall")) * math.sqrt(sheet.body.scale)
    down = (_forward if is_prone else _back)(sheet, tick, ticks)
    footwork.postures.append((tick + ticks / 2, "lie"))
    footwork.lying.key(down, 1)
    end = max(down + STUNNED_TICKS, start + sheet.lasting(beat, 0))
    shock, pain = face_of({"afraid": 0.9}), face_of({"blink": 1, "angry": 0.6, "mouthStretchLeft": 0.5})
    sheet.faces.append(
        Phrase(start, [(start + 4, shock), (down - 8, shock), (down - 4, pain), (end - 8, pain)], end)
    )
    sheet.absent.append((start - 4, end))
    sheet.hurry("fall", start, down + 2)
    return end


def _way_down(sheet: GoalTracks, way: str | None) -> tuple[float, bool]:
    """With no way given, the first in which there is room."""
    body, station, obstacles = sheet.body, sheet.footwork.station, sheet.scenery.obstacles
    blocked = []
    for swerve in SWERVES:
        for degrees, is_prone in [WAYS[way]] if way else WAYS.values():
            turn = math.radians(np.clip(degrees + swerve, -90, 90))
            along = np.linspace(*((0.15, 1.05) if is_prone else (0.12, -0.85)), 10) * body.height
            origin = station + turning_shift(body, station[2], station[2] + turn)
            spots = (origin + np.outer(along, about_z(station[2] + turn) @ -Y))[:, :2]
            if (room := obstacles.clearance(spots)).min() >= ROOM * half_width(body):
                return turn, is_prone
            blocked.append(spots[room.argmin()])
    raise Refusal(
        f"there is no room to fall: {obstacles.nearest(blocked[0]).replace('_', ' ')} is in the way"
    )


def _back(sheet: GoalTracks, tick: float, ticks: float) -> float:
    """The knees give, the hips land, the feet fly up and the back rolls down. Returns when all is down."""
    footwork, body = sheet.footwork, sheet.body
    seat, flat = shape_of(body, "sit"), shape_of(body, "lie")
    lands, rolled = tick + 0.8 * ticks, tick + 1.15 * ticks
    take_shape(footwork, tick + 0.35 * ticks, Shape(0.16 * body.leg, 0.08 * body.leg, -20, -4, 20, 4))
    take_shape(footwork, tick + 0.62 * ticks, Shape(0.75 * seat.back, 0.52 * seat.drop, -38, 20, 18, 10))
    take_shape(footwork, lands, replace(seat, pelvis=-48, spine=28, head=16))
    take_shape(footwork, rolled, replace(flat, spine=7, head=16))
    take_shape(footwork, rolled + 7, flat)
    footwork.down.key(tick + 0.35 * ticks, 1)
    footwork.seated.key(tick + 0.62 * ticks, 0)
    footwork.seated.key(lands, 1)
    footwork.lying.key(lands, 0)
    for side, late, height in (("R", 0.0, 0.3), ("L", 2.0, 0.15)):
        lift, land = lands - 1.5 + late, rolled + 8 - late
        plant = footwork.plant(side, footwork.station, ahead=postures.lying_heels_m(body))
        footwork.steps[side].append(Footstep(lift, land, plant, height * body.leg, 0.55))
        footwork.pitch[side].hold(tick + 0.3 * ticks)
        footwork.pitch[side].key(lift, math.radians(-14))
        footwork.pitch[side].key((lift + land) / 2, postures.LYING_FOOT)
        footwork.pitch[side].key(land, postures.LYING_FOOT)
    footwork.put_arms(tick + 0.45 * ticks, *FLUNG)
    footwork.put_arms(lands + 3, BREAKING, BREAKING)
    footwork.put_arms(rolled + 7, postures.LYING_BESIDE, postures.LYING_BESIDE)
    return rolled + 7


def _forward(sheet: GoalTracks, tick: float, ticks: float) -> float:
    """The knees land, then the hands, and the arms give."""
    footwork, body = sheet.footwork, sheet.body
    knees, hands, flat = tick + 0.68 * ticks, tick + 0.98 * ticks, tick + 1.35 * ticks
    take_shape(footwork, tick + 0.33 * ticks, Shape(-0.2 * body.leg, 0.08 * body.leg, 14, 10, -14))
    take_shape(footwork, knees, on_knees(body, 14, pelvis=38, spine=10, head=-30))
    take_shape(footwork, (knees + hands) / 2, on_knees(body, 31, pelvis=56, spine=6, head=-30))
    take_shape(footwork, hands, on_knees(body, 48, pelvis=72, spine=0, head=-28))
    take_shape(footwork, 0.6 * hands + 0.4 * flat, on_knees(body, 67, pelvis=79, spine=-6, head=-20))
    take_shape(footwork, flat, replace(shape_of(body, "prone"), spine=-10, head=-8))
    take_shape(footwork, flat + 10, shape_of(body, "prone"))
    footwork.down.key(tick + 0.33 * ticks, 1)
    footwork.lying.key(hands, 0)
    for side in SIGN:
        footwork.pitch[side].hold(tick + 0.1 * ticks)
        footwork.pitch[side].key(knees, postures.KNEELING_FOOT)

    footwork.put_arms(tick + 0.45 * ticks, REACHING, REACHING)
    palms = postures.palms_down(footwork, shape_of(body, "prone"))
    landing = [replace(each, bears_weight=True) for each in palms]
    for at, aims in ((hands - 1, landing), (flat + 9, landing), (flat + 10, palms)):
        footwork.put_arms(at, *aims)
    return flat + 2
