"""Getting a thing into the hand from wherever it is, and the verbs that only move it from there."""

import math

import numpy as np

from core.motion.solve.arms.placing import landmark
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.clothes.undressing import remove
from core.motion.verbs.feet.approach import can_reach, come_within_reach
from core.motion.verbs.feet.flow import next_for_legs, sets_off
from core.motion.verbs.people.meeting import step_out
from core.motion.verbs.people.two_person import step_back
from core.motion.verbs.postures import seats
from core.motion.verbs.things.freeing import free_hand, free_up
from core.motion.verbs.things.hands import bring_out, grip_point, held, hide_away, own_name, roughly
from core.motion.verbs.things.lifting import (
    flowing,
    into_pocket,
    lift,
    out_of_pocket,
    portable,
    require_use,
    set_down,
)
from core.motion.verbs.things.making_room import back_off
from core.motion.verbs.things.passing import have_taken_out, take_from
from core.motion.verbs.things.stowing.containers import take_out_of
from core.motion.verbs.things.stowing.hooks import hangs_flat, take_down
from core.program.schema import Beat
from core.world.containers import bundled_m, keepers
from core.world.props import prop_of
from core.world.things import Thing

HANDS, ROOM_M = np.array([0, -0.7, -0.65]), 0.13
"""Where a thing is used, from the throat in arm lengths; and the room that it needs."""
BY_THE_SEAT_M = 2.0
"""Whoever has had to get up for a thing sits down again, if they went no further than this."""
USED_SEATED = ("drink", "eat", "smoke", "read", "play")
"""The verbs whose thing is fetched on the way to a seat."""
LONGEST_HIDDEN_M = 0.32


def pick_up(sheet: GoalTracks, beat: Beat, start: float) -> float:
    thing, order = portable(sheet, beat.args["target"]), beat.arg("side") or "RL"
    if thing.name in sheet.scenery.kept or hangs_flat(sheet, thing):
        return back_off(sheet, beat, _fetched(sheet, beat, start, thing, order))
    if not sheet.scenery.holder(thing):
        start = _room_for(sheet, beat, start, thing, order)
    return back_off(sheet, beat, lift(sheet, beat, start, thing, order))


def put_down(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """A thing that is to go `on` something is fetched first, and so is one from their own pocket."""
    scenery, args = sheet.scenery, dict(beat.args)
    if "target" in args and "on" not in args and getattr(scenery.find(args["target"]), "role", "") != "held":
        args["on"] = args.pop("target")
    if "target" in args:
        holder = scenery.holder(thing := portable(sheet, args["target"]))
        if holder == scenery.who or (holder is None and "on" in args):
            _, start = fetch(sheet, beat, start, thing, is_for_use=False)
    return set_down(sheet, beat, start, *held(sheet, args.get("target")), args.get("on"))


def take(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, thing = sheet.scenery, portable(sheet, beat.args["target"])
    source = scenery.find(beat.args["from"]) if "from" in beat.args else None
    if isinstance(source, str) and scenery.holder(thing) != source:
        raise Refusal(f"{scenery.world.people[source].name or source} does not have {thing.words}")
    if thing.name in scenery.holding.values():
        raise Refusal(f"{own_name(sheet)} is already holding {thing.words}")
    return _fetched(sheet, beat, start, thing, beat.arg("side") or "RL")


def pocket(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, thing = sheet.scenery, named_or_held(sheet, beat)
    require_use(thing, "pocket", "{} does not fit in a pocket")
    if thing.name in scenery.pockets[scenery.who]:
        raise Refusal(f"{thing.words} is already in {own_name(sheet)}'s pocket")
    side, start = fetch(sheet, beat, start, thing, is_for_use=False)
    return into_pocket(sheet, start, side, thing)


def take_out(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, name = sheet.scenery, beat.arg("target")
    own = scenery.pockets[scenery.who]
    if not (name or own):
        raise Refusal(f"{own_name(sheet)} has nothing in a pocket")
    if (thing := scenery.thing(name or own[-1])).name not in own:
        raise Refusal(f"{own_name(sheet)} has not pocketed {thing.words}")
    return _fetched(sheet, beat, start, thing, beat.arg("side") or "RL")


def hide(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """Behind the back, where it stays until it is next used."""
    thing = named_or_held(sheet, beat)
    if bundled_m(thing) > LONGEST_HIDDEN_M or prop_of(thing).hands == 2:
        raise Refusal(f"{thing.words} is too big to hide behind a back")
    if thing.name not in sheet.scenery.holding.values():
        seat = seat_of(sheet)
        start = sit_again(sheet, beat, fetch(sheet, beat, start, thing, is_for_use=False)[1], seat)
    if (sheet.footwork.posture != "stand" and not sheet.footwork.perch) or sheet.footwork.leans_on:
        raise Refusal(f"there is no room behind {own_name(sheet)}'s back")
    return max(hide_away(sheet, held(sheet, thing.name)[0], start), start + 1)


def sit(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """With what they are to use next, if that would be out of reach from the seat. Others make way."""
    scenery, use = sheet.scenery, next_for_legs(sheet.program, beat)
    if "on" in beat.args and use and use.verb in USED_SEATED and not sheet.footwork.perch:
        seat, name = scenery.thing(beat.args["on"]), use.arg("target")
        thing = scenery.world.set.thing(name) if name else scenery.handiest(use.verb, scenery.place(seat))
        lies = thing and thing.role == "held" and not scenery.holder(thing)
        if thing and lies and not seats.is_within_reach(sheet, beat, seat, _grip(sheet, thing)):
            _, start = fetch(sheet, beat, start, thing, is_for_use=False)
    if (
        "on" in beat.args
        and (seat := scenery.thing(beat.args["on"])).role == "seat"
        and not (sheet.footwork.perch and scenery.seat == seat.name)
    ):
        spot, people = seats.in_the_way(sheet, beat, seat)
        for who in people:
            start = step_out(sheet, beat, start, who, spot) or start
    return seats.sit(sheet, beat, start)


def named_or_held(sheet: GoalTracks, beat: Beat) -> Thing:
    return portable(sheet, beat.args["target"]) if "target" in beat.args else held(sheet, None)[1]


def fetch(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    thing: Thing,
    order: str = "RL",
    is_for_use: bool = True,
    keep: Thing | None = None,
) -> tuple[str, float]:
    """The hand that has the thing, and when it can go on. It is got from wherever it is, if need be.

    If it `is_for_use`, they then step back from the table, or return to their seat.
    """
    if thing.name not in sheet.scenery.holding.values():
        seat = seat_of(sheet)
        end = _fetched(sheet, beat, start, thing, order, keep)
        if is_for_use and beat.verb in USED_SEATED:
            end = sit_again(sheet, beat, end, seat)
        start = flowing(start, step_back(sheet, end) if is_for_use and _is_hemmed_in(sheet) else end)
    side, _ = held(sheet, thing.name)
    return side, bring_out(sheet, side, start)


def in_hand_or_at_rest(
    sheet: GoalTracks, beat: Beat, start: float, thing: Thing, lies: bool = False, keep: Thing | None = None
) -> float:
    """Where a free hand can get at it. One that takes two hands is put down, and so is any if it `lies`.

    Otherwise something flat, such as an envelope, is taken up.
    """
    scenery = sheet.scenery
    is_away = scenery.container(thing) or any(
        scenery.holder(scenery.thing(name)) for name in (thing.name, *keepers(scenery.kept, thing.name))
    )
    if not (is_away or (thing.role == "held" and prop_of(thing).flat and not lies)):
        return start
    side, start = fetch(sheet, beat, start, thing, "LR", is_for_use=False, keep=keep)
    if lies or prop_of(thing).hands == 2:
        return flowing(start, set_down(sheet, beat, start, side, thing, None))
    return start


def seat_of(sheet: GoalTracks) -> Thing | None:
    return sheet.scenery.thing(sheet.scenery.seat) if sheet.footwork.perch and sheet.scenery.seat else None


def sit_again(sheet: GoalTracks, beat: Beat, start: float, seat: Thing | None) -> float:
    """On the seat that they left for this beat, unless it is far off or they are going on elsewhere."""
    following, here = next_for_legs(sheet.program, beat), sheet.footwork.station[:2]
    if (
        seat is None
        or sheet.footwork.perch
        or (following and (sets_off(following) or following.verb == "stand"))
    ):
        return start
    if math.dist(sheet.scenery.place(seat)[:2], here) > BY_THE_SEAT_M:
        return start
    return seats.sit(sheet, Beat(beat.id, "sit", {"on": seat.name}), flowing(0, start))


def _is_hemmed_in(sheet: GoalTracks) -> bool:
    """Whether they stand at a table that is as high as their hands would be."""
    hands = roughly(sheet, landmark(sheet.body, "throat", "L") + sheet.body.arm * HANDS)
    return (
        sheet.footwork.posture == "stand" and sheet.scenery.furniture.distances(hands).min(initial=1) < ROOM_M
    )


def _grip(sheet: GoalTracks, thing: Thing) -> np.ndarray:
    return grip_point(prop_of(thing), sheet.scenery.place(thing), sheet.scenery.turn(thing))


def _fetched(
    sheet: GoalTracks, beat: Beat, start: float, thing: Thing, order: str, keep: Thing | None = None
) -> float:
    scenery = sheet.scenery
    who = scenery.holder(thing)
    if (kept := scenery.kept.get(thing.name)) is not None:
        start = in_hand_or_at_rest(sheet, beat, start, scenery.thing(kept.by), keep=keep)
        if not kept.pose or kept.by in scenery.holding.values():
            return take_out_of(sheet, beat, start, thing, order, [keep] if keep else [])
    if who and not scenery.world.people[who].present and who != scenery.who:
        raise Refusal(f"{scenery.world.people[who].name or who} has left with {thing.words}")
    if scenery.wearer(thing):
        return remove(sheet, beat, start, thing, order)
    start = _room_for(sheet, beat, start, thing, order, keep)
    if who is None:
        return (take_down if hangs_flat(sheet, thing) else lift)(sheet, beat, start, thing, order)
    if who == scenery.who:
        return out_of_pocket(sheet, start, thing, order)
    if thing.name in scenery.pockets[who]:
        start = have_taken_out(sheet, beat, start, who, thing)
    end = take_from(sheet, beat, start, thing, who, order)
    # Both hands come in before anything is done with it.
    return end + (end - flowing(start, end)) * (beat.verb != "take")


def _room_for(
    sheet: GoalTracks, beat: Beat, start: float, thing: Thing, order: str, keep: Thing | None = None
) -> float:
    """In the hands. With both full, they go to where it lies, and leave something there."""
    scenery, hands = sheet.scenery, prop_of(thing).hands
    is_laden = hands == 1 and len(set(scenery.holding.values())) == 2 and not scenery.holder(thing)
    if is_laden and not any(can_reach(sheet, side, _grip(sheet, thing)) for side in order):
        start = come_within_reach(sheet, beat, start, order[0], _grip(sheet, thing), thing.words)
    if hands == 1 and len(order) == 1:
        return free_hand(sheet, beat, start, order)
    return free_up(sheet, beat, start, hands, [keep] if keep else [])
