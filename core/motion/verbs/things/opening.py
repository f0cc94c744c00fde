"""The verbs that open, close and knock on a door or a window. The first two also take props and furniture."""

import math

import numpy as np

from core.body.rotations import Z, about_z, unit
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.reach_assist import FLAT_PALM_M, shortfall
from core.motion.tracks.arm_goals import Aim, Angles, Moving, Touch
from core.motion.tracks.goal_tracks import Glance, GoalTracks, Stretch
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Refusal, WorldView
from core.motion.verbs.feet.approach import seen
from core.motion.verbs.feet.flow import next_for_legs
from core.motion.verbs.feet.step import step_by
from core.motion.verbs.feet.travel import arrive, half_width
from core.motion.verbs.things import doorways
from core.motion.verbs.things.doors import offstage
from core.motion.verbs.things.doorways import PASSABLE, SLAM, Doorway
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.handles import (
    GRASP_TICKS,
    REACH_TICKS,
    Handle,
    from_above,
    hand_for,
    head_room,
    hold_on,
)
from core.motion.verbs.things.stowing.hatches import work_hatch
from core.motion.verbs.things.stowing.lids import work_lid
from core.motion.verbs.things.using import open_book
from core.program.schema import Beat
from core.world.hatches import hatch_of
from core.world.movables import AJAR, LEAF_M, SASH_LIFT_M, SASH_M, opening, opens, widest
from core.world.props import can
from core.world.things import Thing

CLEAR_OF_DOOR_M = 0.92
"""Whoever has worked a door steps back to this far from it, so that someone can come in."""
STANDING_OFF_M = (0.4, 0.48, 0.56, 0.64, 0.72, 0.8, 0.9)
RAISED = Angles(forward=-2, out=14, twist=-8, elbow=124, roll=-45, flex=-5)
OVERHEAD, LEAST_LIFT_M = 0.78, 0.08
"""A hand pushes this share of the arm above the shoulder."""
SASH_FROM_ABOVE = 1.6
FIST_FROM_ABOVE = 0.6
FIST_M, RAP_M = 0.039, 0.075
"""From the palm of a fist to what its knuckles touch, and how far it draws back between raps."""


def open_(sheet: GoalTracks, beat: Beat, start: float) -> float:
    if (end := _of_another_kind(sheet, beat, start)) is not None:
        return end
    thing = _fixture(sheet, beat, "opened")
    if sheet.scenery.shift(thing).last > (PASSABLE if thing.kind == "door" else AJAR):
        raise Refusal(f"{thing.words} is open already")
    if thing.kind == "window":
        return _move_sash(sheet, beat, start, thing, _lift_m(sheet.scenery, thing))
    way = Doorway(sheet, thing)
    start = free_up(sheet, beat, start)
    opener = doorways.pull_open if way.is_outside else doorways.push_open
    return max(_make_way(way, beat, opener(way, beat, start)), way.swing.ends)


def close(sheet: GoalTracks, beat: Beat, start: float) -> float:
    if (end := _of_another_kind(sheet, beat, start)) is not None:
        return end
    thing = _fixture(sheet, beat, "closed")
    if sheet.scenery.shift(thing).last <= AJAR:
        earlier = (each for each in sheet.program.beats if each.verb == "exit")
        if beat.arg("amount") >= doorways.SLAM and any(
            next_for_legs(sheet.program, each) is beat for each in earlier
        ):
            return max(start + 1, sheet.scenery.shift(thing).ends)  # They flung it shut as they went.
        raise Refusal(f"{thing.words} is shut already")
    if thing.kind == "window":
        return _move_sash(sheet, beat, start, thing, 0)
    way = Doorway(sheet, thing)
    stays_out = not sheet.scenery.present or (way.is_outside and sheet.scenery.me.present)
    start = free_up(sheet, beat, start, is_leaving=True)
    closer = doorways.push_shut if stays_out else doorways.pull_shut
    return _make_way(way, beat, closer(way, beat, start, beat.arg("amount")))


def knock(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, body, thing = sheet.scenery, sheet.body, _fixture(sheet, beat, "knocked on")
    if thing.kind == "door" and scenery.shift(thing).last > AJAR:
        raise Refusal(f"{thing.words} is open")
    start = free_up(sheet, beat, start, is_leaving=True)
    side = hand_for(scenery, beat.arg("side") or "R") or "R"
    way = Doorway(sheet, thing) if thing.kind == "door" else None
    face, thick = (1 if way.is_outside else -1, LEAF_M / 2) if way else (-1, SASH_M)
    height = body.joint("upperarm01.L")[2] - scenery.place(thing)[2] - 0.05 * body.arm
    point = scenery.beside(
        thing, 0, face * thick, float(np.clip(height, 0.12, max(thing.size[2] - 0.12, 0.12)))
    )
    normal = face * about_z(scenery.heading(thing))[:, 1]
    palm, aside = point + FIST_M * body.scale * normal, 0.8 * body.joint("upperarm01.L")[0]
    tick = _stand_before(sheet, beat, start, thing, palm, normal, side, aside)
    end = _rap(sheet, beat, max(tick - 8, start), side, thing, point, normal)
    return max(end, _make_way(way, beat, end - 10)) if way else end


def can_get_at(scenery: WorldView, thing: Thing) -> bool:
    """Roughly: it is low enough, and there is room to stand before it."""
    body = scenery.me.body
    rise_m = max(opening(thing, scenery.world.things), LEAST_LIFT_M) + SASH_LIFT_M[1]
    height = scenery.place(thing)[2] + rise_m * (thing.kind == "window")
    is_low = height <= body.joint("upperarm01.L")[2] + OVERHEAD * body.arm + AJAR
    spot = scenery.beside(thing, 0, -0.55 * body.scale)
    return bool(is_low and scenery.obstacles.clearance(spot) > 0.75 * half_width(body))


def _of_another_kind(sheet: GoalTracks, beat: Beat, start: float) -> float | None:
    """Opens or closes a prop, or furniture that has a door or a drawer. None for anything else."""
    if (thing := sheet.scenery.thing(beat.args["target"])).role == "held":
        return open_book(sheet, beat, start) if can(thing, "open") else work_lid(sheet, beat, start, thing)
    return work_hatch(sheet, beat, start, thing) if hatch_of(sheet.scenery.world.set, thing) else None


def _fixture(sheet: GoalTracks, beat: Beat, done: str) -> Thing:
    thing = sheet.scenery.thing(beat.args["target"])
    if not opens(thing):
        raise Refusal(f"{thing.words} can't be {done}")
    if not sheet.scenery.present and thing.kind != "door":
        raise Refusal(f"{sheet.scenery.me.name or 'the character'} is outside")
    return thing


def _make_way(way: Doorway, beat: Beat, start: float) -> float:
    """Back into the room, or out of sight again, unless they go on somewhere at once."""
    sheet, footwork = way.sheet, way.sheet.footwork
    following = next_for_legs(sheet.program, beat)
    if following and (following.verb in ("enter", "exit") or following.args.get("target") == way.door.name):
        return start
    if not sheet.scenery.present:
        spot, what = offstage(sheet.scenery, footwork.station[:2], way.door.name)
        return arrive(sheet, beat, start, spot, None, what)
    back = about_z(footwork.station[2])[:, 1]
    for metres in np.arange(CLEAR_OF_DOOR_M + way.own(footwork.station)[1], 0.15, -0.15):
        spots = footwork.station + np.outer([0.6, 1], metres * back)
        if not way.is_outside and sheet.scenery.obstacles.clearance(spots).min() > half_width(sheet.body):
            return step_by(footwork, start, metres * back, "back")
    return start


def _stand_before(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    thing: Thing,
    point: Array,
    normal: Array,
    side: str,
    aside_m: float,
) -> float:
    """Square to a surface, as near as the furniture allows, with a point of it before that hand."""
    body, heading = sheet.body, math.atan2(-normal[0], normal[1])
    beside = point - SIGN[side] * aside_m * about_z(heading)[:, 0]
    metres = body.scale * np.array(STANDING_OFF_M)
    if point[2] > body.joint("upperarm01.L")[2] + 0.5 * body.arm:
        metres[0] = max(head_room(body)[0] - 0.08, 0.45 * body.arm)
    spots = beside[:2] + np.outer(metres, normal[:2])
    if not (free := sheet.scenery.obstacles.clearance(spots) > 0.75 * half_width(body)).any():
        raise Refusal(f"there is no room to stand at {thing.words}")
    tick = arrive(sheet, beat, start, spots[free.argmax()], heading, thing.words)
    # The hand need not lie flat, which `shortfall` allows for.
    target = seen(sheet, point)
    target -= FLAT_PALM_M * unit(target - body.joint(f"upperarm01.{side}"))
    if shortfall(sheet, side, target, np.zeros(3), easily=True) > 0:
        raise Refusal(f"{thing.words} is out of reach")
    return tick


def _lift_m(scenery: WorldView, window: Thing) -> float:
    """All the way, or as far as someone small can push it."""
    body = scenery.me.body
    highest = body.joint("upperarm01.L")[2] + OVERHEAD * body.arm - scenery.place(window)[2] - SASH_LIFT_M[1]
    return min(max(highest, LEAST_LIFT_M), widest(window))


def _move_sash(sheet: GoalTracks, beat: Beat, start: float, window: Thing, lift_m: float) -> float:
    """With both hands, if both are free."""
    scenery, curve, heading = sheet.scenery, sheet.scenery.shift(window), sheet.scenery.heading(window)
    start = free_up(sheet, beat, start)
    sides = [side for side in "RL" if side not in scenery.holding]
    apart = min(max(sheet.body.joint("upperarm01.L")[0], head_room(sheet.body)[1]), 0.2 * window.size[0])
    out, up = SASH_LIFT_M
    above = min(from_above(sheet.body, scenery.place(window)[2] + up + widest(window) / 2), SASH_FROM_ABOVE)
    handles = [
        Handle(
            window,
            np.array([-SIGN[side] * apart, -out - 0.03, up + 0.012]),
            above,
            elbow_out=True,
            is_for_two=len(sides) > 1,
        )
        for side in sides
    ]
    highest = handles[0].places(scenery, np.array([max(lift_m, curve.last)]))[0]
    start = max(start, scenery.in_use.get(window.name, 0))
    tick = _stand_before(sheet, beat, start, window, highest, -about_z(heading)[:, 1], sides[0], apart)
    moves, amount = max(tick - 8, start) + REACH_TICKS + GRASP_TICKS, beat.arg("amount")
    ticks = float(np.interp(amount, (0, 0.5, 1), (34, 22, 9)))
    curve.hold(moves)
    if amount >= SLAM:
        curve.key(moves + ticks - 1, lift_m + (curve.last - lift_m) * 0.16)
        sheet.nods.append((moves + ticks + 2, np.radians([7, 0, 0])))
    curve.key(moves + ticks, lift_m)
    return max(hold_on(sheet, *each, moves, moves + ticks + 4) for each in zip(sides, handles, strict=True))


def _rap(
    sheet: GoalTracks, beat: Beat, start: float, side: str, thing: Thing, point: Array, normal: Array
) -> float:
    """A harder knock draws the fist further back, and takes longer over each rap."""
    scale, amount, times = sheet.body.scale, beat.arg("amount"), beat.arg("times")
    period, stroke = sheet.ticks(sheet.frame(6 + 4 * amount)), RAP_M * scale * (0.5 + amount)
    first = sheet.ticks(sheet.frame(start + REACH_TICKS + 2 + period / 2))
    there, leaves = first - period / 2, first + (times - 0.5) * period

    def drawn_back(ticks: Array) -> Array:
        phase = (np.clip(ticks, there, leaves) - first) / period
        return np.outer(stroke * np.sin(np.pi * phase) ** 2, normal)

    palm = point + FIST_M * scale * normal
    aim = Touch(
        None, tuple(palm), tuple(unit(normal + FIST_FROM_ABOVE * Z)), "up", "down", Moving(drawn_back)
    )
    keys: list[tuple[float, Aim | None]] = [(there, aim), (leaves, aim)]
    end = leaves + REACH_TICKS + 2
    sheet.arms[side].append(
        Phrase(start, [(there - 7, RAISED), *keys, (leaves + 7, RAISED)], end, handling=True)
    )
    sheet.stretches.append(
        Stretch(
            side,
            Phrase(start, [(there, aim), (leaves, aim)], end),
            tuple(palm),
            True,
            False,
            aim.moving,
            in_passing=True,
        )
    )
    fist = hand_shape("fist")
    sheet.fingers[side].append(Phrase(start, [(there - 5, fist), (leaves + 3, fist)], end, handling=True))
    sheet.glimpses.append(Glance(start, leaves, tuple(point), 0.5))
    for tick in first + period * np.arange(times):
        sheet.want("knock", side, tick, tick, *point, *normal, thing=thing.name)
    return end
