"""Using one thing on another, which lies on a table or is held up in the other hand: pour, write and eat."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.body.rotations import Z, about_z
from core.body.skeleton import Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.grips import hand_length, in_hand
from core.motion.solve.arms.placing import hand_for, in_other_hand, landmark, posed, sided
from core.motion.solve.reach_assist import shortfall
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import PINCH, Placing
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import can_reach, come_within_reach, facing, seen
from core.motion.verbs.things.fetching import fetch
from core.motion.verbs.things.folding import unfolded
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.hands import Keys, lean_to, roughly, watch
from core.motion.verbs.things.lifting import FLOOR, lift, place_for, set_down_at
from core.motion.verbs.things.stowing.tipping import tip_into
from core.motion.verbs.things.using import (
    SIPS,
    lasting,
    line_ends,
    mouthful,
    sip,
    subject_of,
    timed,
    want_touch,
)
from core.program.schema import Beat
from core.world.props import can, part_of, prop_of, turned
from core.world.things import Thing, key

WAY_TICKS, TIP_TICKS, POURING_TICKS, WRITING_TICKS, STROKE_TICKS = 19, 11, 22, 60, 3
BACK_TICKS = 14
"""After pouring, a hand goes on to the next thing this long before it would have come back."""
THEIRS_M = 0.9
"""A drink that is poured this near to someone else is for them."""
NEAR_M, TOGETHER_M = 0.62, 0.4
LOWEST_TABLE, HIGHEST_TABLE, HIGHEST_RIM = 0.4, 0.25, 0.05
"""Work is done on a thing where it lies if that is above this share of the hips' height, and this many arm
lengths below the shoulders. A glass may come nearer to them."""


@dataclass(frozen=True)
class Workpiece:
    """The thing that `side` works on."""

    sheet: GoalTracks
    side: str
    thing: Thing
    lies: bool
    point: Array
    """Its `top`: in the world if it lies, or else on the resting body."""
    ready: float

    def at(self, offset: Array, hand: Array, pivot: Array, exact: bool = True) -> Placing:
        """The working hand, by that point. The offset and the turn are in the body's axes."""
        body, prop = self.sheet.body, prop_of(self.thing)
        if self.lies:
            ahead = about_z(facing(roughly(self.sheet, landmark(body, "shoulder", self.side)), self.point))
            return Placing(None, self.point + ahead @ offset, ahead @ hand, pivot, exact=exact)
        place, turn = _shown(self.sheet, OTHER[self.side], self.thing)
        own = Placing(None, turn.T @ (self.point + offset - place), turn.T @ hand, pivot, exact=exact)
        return in_other_hand(body, prop, self.side, own)

    def write(self, keys: Keys, end: float, start: float | None = None) -> None:
        """The working hand's keys, with what the trunk, the eyes and the other hand do meanwhile."""
        sheet, start = self.sheet, self.ready if start is None else start
        sheet.placings[self.side].append(Phrase(start, keys, end, handling=True))
        on_it = [(tick, each) for tick, each in keys if each.bone != "head"]
        if self.lies:
            contacts = [key for key in on_it if key[1].exact]
            lean_to(sheet, self.side, contacts[0][1], Phrase(start, contacts, on_it[-1][0] + WAY_TICKS - 6))
        else:
            shown = posed(sheet.body, prop_of(self.thing), OTHER[self.side], "show")
            held = [(start + WAY_TICKS - 8, shown), (keys[-1][0], shown)]
            sheet.placings[OTHER[self.side]].append(Phrase(start, held, end, handling=True))
        sheet.still.append((start, end))
        looked_at = self.point if self.lies else roughly(sheet, self.point)
        watch(sheet, start, on_it[-1][0] + 8, looked_at)

    def want(self, name: str, point: Array, first: float, last: float) -> None:
        top = prop_of(self.thing).points["top"]
        top = top if self.lies else sided(top, OTHER[self.side])
        self.sheet.want(
            "use", "", math.ceil(first), math.floor(last), *point, *top, thing=name, onto=self.thing.name
        )


def _shown(sheet: GoalTracks, side: str, thing: Thing) -> tuple[Array, Array]:
    """A thing's place and turn on the resting body, as a hand holds it up to be worked on."""
    hand = posed(sheet.body, prop_of(thing), side, "show")
    place, turn = in_hand(sheet.body, prop_of(thing), "main", side)
    return hand.wrist + hand.turn @ place, hand.turn @ turn


def _workpiece(
    sheet: GoalTracks, beat: Beat, start: float, side: str, thing: Thing, may_lie: bool = True
) -> Workpiece:
    scenery, prop, body = sheet.scenery, prop_of(thing), sheet.body
    top = scenery.place(thing) + scenery.turn(thing) @ prop.points["top"]
    shoulder = body.joint("upperarm01.L")[2]
    if sheet.footwork.perch and can_reach(sheet, side, top):
        shoulder += sheet.footwork.shift.last[2]
    room = (HIGHEST_RIM if can(thing, "fill") else HIGHEST_TABLE) * body.arm
    is_handy = (
        LOWEST_TABLE * body.joint("root")[2] < top[2] < shoulder - room and scenery.turn(thing)[2, 2] > 0.9
    )
    if may_lie and is_handy and not (scenery.holder(thing) or thing.name in scenery.kept):
        if not _is_before_them(sheet, side, top):
            start = come_within_reach(sheet, beat, start, side, top, thing.words)
        return Workpiece(sheet, side, thing, True, top, start)
    other, start = fetch(sheet, beat, start, thing, OTHER[side])
    place, turn = _shown(sheet, other, thing)
    return Workpiece(sheet, side, thing, False, place + turn @ sided(prop.points["top"], other), start)


def _is_before_them(sheet: GoalTracks, side: str, point: Array) -> bool:
    """For someone standing, a little more of a bend is less trouble than another step."""
    target = seen(sheet, point)
    is_ahead = 0.3 < -target[1] / sheet.body.scale < NEAR_M and abs(target[0]) < -0.7 * target[1]
    return is_ahead and sheet.footwork.posture == "stand" and not shortfall(sheet, side, target, np.zeros(3))


def _tool_in_hand(
    sheet: GoalTracks, beat: Beat, start: float, tool: Thing, other: Thing
) -> tuple[Workpiece, Placing]:
    """And the working hand in the tool's `ready` pose."""
    scenery, places = sheet.scenery, np.array([sheet.scenery.place(each) for each in (tool, other)])
    lie_together = not (scenery.holder(tool) or scenery.holder(other)) and math.dist(*places) < TOGETHER_M
    lie_together &= not {tool.name, other.name} & set(scenery.kept)
    if lie_together and not any(can_reach(sheet, side, places[0]) for side in "RL"):
        start = come_within_reach(sheet, beat, start, "R", places.mean(axis=0) + 0.08 * Z, tool.words)
    side, start = fetch(sheet, beat, start, tool, is_for_use=False, keep=other)
    work = _workpiece(sheet, beat, start, side, other)
    return work, _posed(work, tool, "ready", exact=False)


def _posed(work: Workpiece, tool: Thing, pose: str, by: Array | float = 0.0, exact: bool = True) -> Placing:
    prop = prop_of(tool)
    offset = sided(prop.poses[pose].offset, work.side) + by
    return work.at(offset, *hand_for(work.sheet.body, prop, work.side, pose), exact)


def pour(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """A bottle that was picked up for it is put down again, and a drink that is their own is taken up."""
    if "target" in beat.args and "into" in beat.args:
        source, into = (sheet.scenery.thing(beat.args[each]) for each in ("target", "into"))
        if not (can(source, "pour") and can(into, "fill")):
            return tip_into(sheet, beat, start, source, into)
    bottle = subject_of(sheet, beat, "pour", "nothing can be poured from {}")
    cup = subject_of(sheet, beat, "fill", "nothing can be poured into {}", "into")
    was_theirs = sheet.scenery.holder(bottle) is not None
    work, ready = _tool_in_hand(sheet, beat, start, bottle, cup)
    tipped, there = _posed(work, bottle, "apply"), work.ready + WAY_TICKS + TIP_TICKS
    leaves = there + max(sheet.lasting(beat, POURING_TICKS), TIP_TICKS)
    keys = [(there - TIP_TICKS, ready), (there, tipped), (leaves, tipped), (leaves + TIP_TICKS, ready)]
    work.write(keys, end := leaves + TIP_TICKS + WAY_TICKS)
    work.want(bottle.name, sided(prop_of(bottle).points["spout"], work.side), there + 1, leaves - 1)
    if was_theirs or _is_named_later(sheet, beat, bottle):
        return end
    end = _put_back(sheet, beat, end, work.side, bottle)
    if work.lies and _is_their_own(sheet, cup) and not _is_named_later(sheet, beat, cup):
        return lift(sheet, beat, end - BACK_TICKS, cup, "RL") if len(sheet.scenery.holding) < 2 else end
    return end


def _is_named_later(sheet: GoalTracks, beat: Beat, thing: Thing) -> bool:
    later = sheet.program.beats[sheet.program.beats.index(beat) + 1 :]
    return any(
        isinstance(name, str) and key(name) == thing.name for each in later for name in each.args.values()
    )


def _is_their_own(sheet: GoalTracks, cup: Thing) -> bool:
    """They stand by it alone. Before a seat, it may as well stay on the table."""
    room = float(sheet.scenery.people.clearance(sheet.scenery.place(cup)))
    return not sheet.footwork.perch and room > THEIRS_M


def _put_back(sheet: GoalTracks, beat: Beat, start: float, side: str, bottle: Thing) -> float:
    """On a surface, if one is within reach."""
    place, where = place_for(sheet, side, bottle, None)
    grip = place + prop_of(bottle).middle
    if where == FLOOR or not (can_reach(sheet, side, grip) or _is_before_them(sheet, side, grip)):
        return start
    return set_down_at(sheet, beat, start - BACK_TICKS, side, bottle, place, where)


def write(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """The target is the pen or the paper, and the other is the handiest that there is."""
    named = sheet.scenery.thing(beat.args["target"]) if "target" in beat.args else None
    unnamed = replace(beat, args={})
    is_pen = named is not None and can(named, "write")
    pen = subject_of(sheet, beat if is_pen else unnamed, "write", "nobody can write with {}")
    paper = subject_of(sheet, unnamed if is_pen else beat, "write_on", "nobody can write on {}")
    work, ready = _tool_in_hand(sheet, beat, unfolded(sheet, beat, start, paper), pen, paper)
    there = work.ready + WAY_TICKS + 6
    ticks = np.arange(there, lasting(sheet, beat, there, WRITING_TICKS), STROKE_TICKS)
    # Strokes up and down as the nib travels along a line, and back to the start of the next.
    size, along = sheet.random("writing").uniform(0.003, 0.007, len(ticks)), np.arange(len(ticks)) % 12 / 11
    strokes = np.c_[0.028 * (0.5 - along), size * (-1) ** np.arange(len(ticks)), 0 * along]
    if not work.lies:
        face = _shown(sheet, OTHER[work.side], paper)[1][:, 2]
        strokes[:, 2] = -(strokes @ face) / face[2]
    keys = [(tick, _posed(work, pen, "apply", each)) for tick, each in zip(ticks, strokes, strict=True)]
    work.write([(there - 6, ready), *keys, (ticks[-1] + 6, ready)], end := ticks[-1] + 6 + WAY_TICKS)
    work.want(pen.name, prop_of(pen).points["spout"], there, ticks[-1])
    return end


def eat(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """From a plate, with the fingers. It stays on the table for someone who sits within reach of it."""
    scenery, body, plate = sheet.scenery, sheet.body, subject_of(sheet, beat, "eat", SIPS["eat"].refusal)
    if not prop_of(plate).part:
        return sip(sheet, beat, start)
    start = free_up(
        sheet, beat, start, 1 + (scenery.holder(plate) != scenery.who and not sheet.footwork.perch), [plate]
    )
    if not (free := [side for side in "RL" if side not in scenery.holding]):
        raise Refusal(f"no hand is free to eat from {plate.words}")
    spoken = line_ends(sheet, beat, start)
    near = [side for side in free if sheet.footwork.perch and can_reach(sheet, side, scenery.place(plate))]
    work = _workpiece(sheet, beat, start, side := (near or free)[0], plate, may_lie=bool(near))
    pivot, start = hand_length(body) * sided(PINCH, side), work.ready
    picks, over = (
        work.at(np.array([0, 0, above]), sided(turned("x-90 y-62 x24 z-28"), side), pivot, exact=not above)
        for above in (0, 0.05)
    )
    lips = Placing(
        "head", landmark(body, "mouth", side), sided(turned("x-128 y35 z-68"), side), pivot, exact=True
    )
    before = replace(lips, place=lips.place + body.scale * np.array([0, -0.07, -0.06]), exact=False)
    for _ in range(beat.arg("times")):
        up, stay, down = timed(sheet, "eat", start)
        start = max(start, spoken - WAY_TICKS - up / 2)
        taken = math.ceil(start + WAY_TICKS + 5)
        there, leaves = taken + up + 4, taken + up + 4 + stay
        keys = [(taken - 11, over), (taken - 5, picks), (taken + 1, picks), (there - 0.3 * up, before)]
        work.write(
            [*keys, (there, lips), (leaves, lips), (leaves + 0.35 * down, before)], leaves + down + 4, start
        )
        shapes = [
            (taken - 7, hand_shape("tips")),
            (taken - 2, closed := hand_shape("pinch")),
            (leaves, closed),
        ]
        sheet.fingers[side].append(Phrase(start, shapes, leaves + down, handling=True))
        scenery.change(taken, plate, "pinches", (scenery.who, side))
        scenery.change(leaves - stay / 3, plate, "swallows")
        sheet.absent.append((start, leaves + down))
        want_touch(sheet, part_of(plate), prop_of(plate).points["morsel"], there, there + 1, lips)
        start = mouthful(sheet, SIPS["eat"], there, leaves, leaves + down + 4)
    return start
