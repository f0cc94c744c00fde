"""Picking a thing up, holding it, and putting it down."""

from dataclasses import dataclass, replace

import numpy as np

from core.body.rotations import Z, about_z, length, unit
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.carrying import CARRYING, grip_amount
from core.motion.solve.arms.fingers import hand_shape
from core.motion.tracks.arm_goals import Aim, Angles, Moving, Touch
from core.motion.tracks.goal_tracks import Glance, GoalTracks, Stretch
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import can_reach, come_within_reach, seen
from core.program.schema import Beat
from core.world.things import Thing

LIFT_TICKS, REACH_TICKS, STOOP_TICKS_PER_M, CLOSE_TICKS = 10, 13, 22, 10
HIGH_SHARES = 1.05, 0.55
"""How far under the shoulder that is, as a share of the arm: standing, and seated."""
VIA_TICKS = 8
TUCKED = Angles(forward=-14, out=16, twist=0, elbow=104, roll=0, flex=0, sway=0)
"""With the elbow back, a hand comes up past something close ahead."""
EDGE_M, APART_M = 0.09, 0.15
"""A thing is put down this far inside a surface's edge, and from any other."""
NEAREST_SURFACE_M = 4.0


@dataclass(frozen=True)
class Hold:
    """A palm that goes to a point, stays there and comes back."""

    side: str
    palm: Array
    normal: Array
    """Of what it meets."""
    start: float
    there: float
    leaves: float
    end: float
    moving: Moving | None = None
    via: Array | None = None
    """From the point to one that the palm passes on its way there and back."""

    @property
    def middle(self) -> float:
        return (self.there + self.leaves) / 2

    def write(self, sheet: GoalTracks, fingers: Array | None) -> None:
        """The hand is lifted first and last, which takes it over the edge of a table."""
        aim = Touch(None, tuple(self.palm), tuple(self.normal), "forward", moving=self.moving)
        keys: list[tuple[float, Aim | None]] = [(self.there, aim), (self.leaves, aim)]
        reaching = Phrase(self.start, keys, self.end)
        if self.via is not None:
            near = replace(aim, place=tuple(self.palm + self.via))
            keys = [(self.there - VIA_TICKS, near), *keys, (self.leaves + VIA_TICKS, replace(near))]
        if self.palm[2] > 0.6 * sheet.body.joint("root")[2]:
            lifted = CARRYING if self.via is None else TUCKED
            keys = [(self.start + LIFT_TICKS, lifted), *keys, (self.end - LIFT_TICKS, lifted)]
        sheet.arms[self.side].append(Phrase(self.start, keys, self.end, handling=True))
        sheet.stretches.append(Stretch(self.side, reaching, tuple(self.palm), True, False, self.moving))
        if fingers is not None:
            held = [(self.there - 4, fingers), (self.there + 1, fingers)]
            sheet.fingers[self.side].append(Phrase(self.start, held, self.middle + 3, handling=True))


def hold_at(sheet: GoalTracks, side: str, grip: Array, radius: float, start: float) -> Hold:
    """With the palm on its own side of something upright, whose middle is at `grip`."""
    station, body = sheet.footwork.station, sheet.body
    hips = station * [1, 1, 0] + about_z(station[2]) @ sheet.footwork.shift.last
    shoulder = hips + about_z(station[2]) @ body.joint(f"upperarm01.{side}")
    normal = SIGN[side] * np.cross(Z, unit(np.multiply(grip - shoulder, [1, 1, 0])))
    way = LIFT_TICKS + REACH_TICKS + STOOP_TICKS_PER_M * max(float(length(grip - shoulder)) - body.arm, 0)
    # A hand that came straight up to something at chest height would meet the underside of the table.
    is_high = grip[2] > shoulder[2] - HIGH_SHARES[sheet.footwork.perch is not None] * body.arm
    via = body.scale * (0.07 * Z - 0.14 * unit(np.multiply(grip - shoulder, [1, 1, 0]))) if is_high else None
    way += VIA_TICKS / 2 * is_high
    there = start + way
    return Hold(
        side,
        grip + radius * normal,
        normal,
        start,
        there,
        there + CLOSE_TICKS,
        there + CLOSE_TICKS + way,
        via=via,
    )


def take(sheet: GoalTracks, side: str, thing: Thing, tick: float) -> None:
    sheet.hands[side].append((tick - 4, tick + 1, "grip", grip_amount(sheet.body, thing)))
    sheet.holding[side].hold(tick)
    sheet.holding[side].key(tick + 1, 1)


def let_go(sheet: GoalTracks, side: str, tick: float) -> None:
    sheet.hands[side].append((tick, tick + 5, "relaxed", 1.0))
    sheet.holding[side].hold(tick)
    sheet.holding[side].key(tick + 1, 0)


def pick_up(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery = sheet.scenery
    thing = scenery.thing(beat.args["target"])
    if thing.role != "held":
        raise Refusal(f"{thing.words} can't be picked up")
    if holder := scenery.holder(thing):
        raise Refusal(f"{scenery.world.people[holder].name or 'this hand'} is already holding {thing.words}")
    grip = scenery.place(thing) + thing.grip[0] * Z
    free = [side for side in beat.arg("side") or "RL" if side not in scenery.holding]
    if not free:
        raise Refusal(f"no hand is free for {thing.words}")
    side = next((side for side in free if can_reach(sheet, side, grip)), free[0])
    hold = hold_at(
        sheet, side, grip, thing.grip[1], come_within_reach(sheet, beat, start, side, grip, thing.words)
    )
    hold.write(sheet, hand_shape("open", 0.7))
    take(sheet, side, thing, hold.middle)
    scenery.hand_over(hold.middle, thing, (scenery.who, side))
    return _watched(sheet, hold, thing, grip)


def put_down(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, args = sheet.scenery, dict(beat.args)
    if "target" in args and "on" not in args and getattr(scenery.find(args["target"]), "role", "") != "held":
        args["on"] = args.pop("target")
    side, thing = held(sheet, args.get("target"))
    place, where = _place_for(sheet, side, thing, args.get("on"))
    grip = place + thing.grip[0] * Z
    hold = hold_at(sheet, side, grip, thing.grip[1], come_within_reach(sheet, beat, start, side, grip, where))
    hold.write(sheet, None)
    let_go(sheet, side, hold.middle)
    scenery.hand_over(hold.middle, thing, None, place)
    return _watched(sheet, hold, thing, grip)


def held(sheet: GoalTracks, name: str | None) -> tuple[str, Thing]:
    """The hand that has the named thing, or anything."""
    scenery = sheet.scenery
    wanted = scenery.thing(name) if name else None
    for side, each in sorted(scenery.holding.items(), reverse=True):
        if wanted is None or each == wanted.name:
            return side, scenery.thing(each)
    raise Refusal(
        f"{scenery.me.name or 'the character'} is not holding {wanted.words if wanted else 'anything'}"
    )


def _watched(sheet: GoalTracks, hold: Hold, thing: Thing, grip: Array) -> float:
    sheet.glimpses.append(Glance(hold.start, hold.leaves + 6, tuple(grip), 0.8))
    sheet.want("grip", hold.side, hold.middle, hold.middle, *hold.palm, thing=thing.name)
    return hold.end


def _place_for(sheet: GoalTracks, side: str, thing: Thing, on: str | None) -> tuple[Array, str]:
    """A clear spot on a surface, within reach if there is one; with none near, on the floor."""
    scenery, here = sheet.scenery, sheet.footwork.station
    hand = here * [1, 1, 0] + about_z(here[2]) @ (
        sheet.footwork.shift.last + np.array([0.2 * SIGN[side], -0.4, 0]) * sheet.body.scale
    )
    surfaces = [] if thing.size[2] > 0.5 else scenery.world.set.of("surface")
    if on and on.casefold() != "floor":
        if not isinstance(found := scenery.find(on), Thing):
            return scenery.point(on) * [1, 1, 0], f"the mark {on}"
        if found.role != "surface":
            raise Refusal(f"nothing can be put on {found.words}")
        surfaces = [found]
    others = [scenery.place(each) for each in scenery.world.set.of("held") if not scenery.holder(each)]
    spots = [
        (float(length((spot - hand)[:2])), spot, each.words)
        for each in (surfaces if (on or "").casefold() != "floor" else [])
        for spot in _spots_on(sheet, each)
        if all(length(spot - other) > APART_M for other in others)
    ]
    if spots and ((best := min(spots, key=lambda each: each[0]))[0] < NEAREST_SURFACE_M or on):
        return best[1], best[2]
    if on and on.casefold() != "floor":
        raise Refusal(f"there is no room on {surfaces[0].words}")
    floor = hand * [1, 1, 0]
    return (
        floor if seen(sheet, floor)[1] < 0 else floor + about_z(here[2]) @ [0.15 * SIGN[side], 0, 0]
    ), "the floor"


def _spots_on(sheet: GoalTracks, surface: Thing) -> list[Array]:
    wide, deep, high = surface.size
    xs, ys = (
        np.linspace(-half, half, int(half / 0.04) + 1)
        for half in (max(each / 2 - EDGE_M, 0) for each in (wide, deep))
    )
    is_round = surface.kind == "round_table"
    return [
        sheet.scenery.beside(surface, x, y, high)
        for x in xs
        for y in ys
        if not is_round or np.hypot(x, y) <= wide / 2 - EDGE_M + 1e-6
    ]
