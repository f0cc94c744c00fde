"""Throwing the trunk forward: a lunge at a person or a thing, and a bend over one."""

import math

import numpy as np

from core.body.collision import TRUNK
from core.body.rotations import Z, length
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.mannequin import Mannequin
from core.motion.tracks.arm_goals import Aim, Point
from core.motion.tracks.goal_tracks import PELVIS, SHIFT, SPINE, TRUNK_COLUMNS, Glance, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import facing, seen, setting_off
from core.motion.verbs.feet.travel import arrive, settling
from core.motion.verbs.places.outline import Outline, best_reachable, is_indoors
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.postures.seat_fit import push_back
from core.motion.verbs.things.freeing import POCKETED, free_up
from core.program.schema import Beat

RUNS_FROM_M, DASH_MS = 1.8, 1.6
SHORT_OF_A_PERSON, SHORT_OF_A_THING, OVER_A_THING = 1.5, 1.2, 0.75
"""From the target's outline, as shares of the arm."""
LUNGE_DEG, BEND_DEG, LEAST_BEND_DEG, SEATED_BEND_DEG = 34, 72, 16, 50
THROW_TICKS, LUNGE_HOLD_TICKS, BEND_TICKS, BEND_HOLD_TICKS = 12, 9, 18, 22
HIPS_SHARE, KNEES_GIVE, HEAD_ROOM_M, STANDING_M = 0.5, 0.07, 0.1, 0.34


def lunge(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """It stops just short, so that what follows decides whether they get hold of anything."""
    target, body = Outline.of(sheet.scenery, beat.args["target"]), sheet.body
    start = free_up(sheet, beat, start, walks=False, most=POCKETED)
    spot = _before(sheet, target, (SHORT_OF_A_PERSON if target.person else SHORT_OF_A_THING) * body.arm)
    is_far = length(spot - sheet.footwork.station[:2]) > RUNS_FROM_M
    dash = Beat(beat.id, "run_to") if is_far else Beat(beat.id, "walk_to", {"speed": DASH_MS})
    stops = arrive(sheet, dash, start, spot, facing(spot, target.point), target.words)
    there = max(settling(sheet.footwork, start, stops) + 4, start + THROW_TICKS + 1)
    begins, leaves = there - THROW_TICKS, there + LUNGE_HOLD_TICKS
    end, goal = leaves + BEND_TICKS, _bent(sheet, LUNGE_DEG, 0)
    sheet.trunk.append(Phrase(begins, [(there, goal), (leaves, goal)], end))
    sheet.glimpses.append(Glance(begins - 6, end, tuple(target.point), 1.0))
    free, opened = [side for side in "RL" if side not in sheet.scenery.holding], hand_shape("open")
    for side in free if target.person else free[:1]:
        across = np.cross(Z, np.append(target.point[:2] - spot, 0)) * SIGN[side] * 0.15
        aim: Aim = Point(tuple(target.point + (across - 0.3 * Z) * (target.person is not None)))
        sheet.arms[side].append(Phrase(begins, [(there, aim), (leaves, aim)], end))
        sheet.fingers[side].append(Phrase(begins, [(there - 3, opened), (leaves, opened)], end))
    return max(end, stops)


def bend(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """As far as there is room, and up again."""
    scenery, footwork, name = sheet.scenery, sheet.footwork, beat.arg("target")
    thing = scenery.world.set.thing(name or "")
    target = (
        None if not name or (thing and scenery.holder(thing) == scenery.who) else Outline.of(scenery, name)
    )
    if target and not (footwork.perch and _is_before_them(sheet, target)):
        spot = _before(sheet, target, OVER_A_THING * sheet.body.arm * (not len(target.solids.names[0])))
        start = settling(
            footwork, start, arrive(sheet, beat, start, spot, facing(spot, target.point), target.words)
        )
    elif not footwork.perch:
        start = change_posture(footwork, start, "stand")
    elif not name:
        start = push_back(footwork, start)
    goal = _bent(sheet, SEATED_BEND_DEG if footwork.perch else BEND_DEG - 16 * bool(name), LEAST_BEND_DEG)
    there = start + BEND_TICKS
    leaves = there + sheet.lasting(beat, BEND_HOLD_TICKS)
    sheet.trunk.append(Phrase(start, [(there, goal), (leaves, goal)], end := leaves + BEND_TICKS))
    if target:
        sheet.glimpses.append(Glance(start, leaves + 8, tuple(target.point), 0.9))
    else:
        sheet.absent.append((start - 4, end))
    return end


def _is_before_them(sheet: GoalTracks, target: Outline) -> bool:
    x, y, _ = seen(sheet, target.point) - sheet.footwork.shift.last
    return bool(abs(x) < -y < 1.6 * sheet.body.arm)


def _before(sheet: GoalTracks, target: Outline, gap_m: float) -> Array:
    """A spot from which to face it, about so far from its outline."""
    scenery, (here, obstacles), (edges, out) = sheet.scenery, setting_off(sheet), target.edges()
    further = np.arange(0, 1.0, 0.05)
    spots = (edges + (gap_m + further)[:, None, None] * out).reshape(-1, 3)
    fits = is_indoors(scenery, spots) & (obstacles.clearance(spots) > STANDING_M * sheet.body.scale)
    # Whatever is tall would be in the way of the head.
    tall = obstacles.only((obstacles.centres + obstacles.halves)[:, 2] > 0.75 * sheet.body.height)
    ahead = spots - 0.5 * np.tile(out, (len(further), 1))
    costs = 5 * np.repeat(further, len(edges)) + 0.5 * length(spots[:, :2] - here)
    costs += length(spots - target.point * [1, 1, 0]) + 12 * np.maximum(0.2 - tall.clearance(ahead), 0)
    return np.array(
        spots[best_reachable(sheet, spots, np.where(fits, costs, np.inf), f"near {target.words}"), :2]
    )


def _bent(sheet: GoalTracks, most_deg: float, least_deg: float) -> Array:
    """The trunk's goal for the deepest bend that leaves the head clear."""
    body, figure = sheet.body, Mannequin(sheet.footwork)
    angles = np.radians(np.linspace(0, most_deg, 13))
    goals = np.zeros((len(angles), TRUNK_COLUMNS))
    goals[:, PELVIS.start], goals[:, SPINE.start] = HIPS_SHARE * angles, (1 - HIPS_SHARE) * angles
    goals[:, SHIFT.stop - 1] = -KNEES_GIVE * body.leg * angles * figure.stands
    poses = np.tile(figure.rest, (len(angles), 1))
    poses[:, :TRUNK_COLUMNS] += goals
    posed, parts = figure.posed(np.tile(figure.station, (len(angles), 1)), poses, {}), (*TRUNK[2:], "head")
    radii = np.array([body.capsules[each].radius for each in parts])
    radii[-1] += HEAD_ROOM_M / 2
    ends = np.stack([posed.capsule(each) for each in parts], axis=1)
    depths = sheet.scenery.obstacles.depths(ends, radii).max(axis=(1, 2), initial=-1)
    deepest = int(np.sum(np.maximum.accumulate(depths) <= max(depths[0], -HEAD_ROOM_M / 2))) - 1
    if angles[deepest] < math.radians(least_deg):
        raise Refusal("there is no room to bend")
    return np.array(goals[deepest])
