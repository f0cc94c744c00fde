"""The verb `put`: in, on or by another thing, before someone, or hung up."""

import numpy as np

from core.body.rotations import Y, about_z, length
from core.body.skeleton import Array
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.things.fetching import fetch, in_hand_or_at_rest
from core.motion.verbs.things.freeing import free_hand
from core.motion.verbs.things.hands import held, roughly, shut
from core.motion.verbs.things.lifting import (
    FLOOR,
    is_clear_of_things,
    portable,
    radius_of,
    set_down,
    set_down_at,
    spots_on,
)
from core.motion.verbs.things.stowing.containers import mouth_of, put_in
from core.motion.verbs.things.stowing.hatches import hand_for_door, is_open, move_hatch, stand_at
from core.motion.verbs.things.stowing.hooks import AROUND, hang
from core.program.schema import Beat
from core.world.containers import keepers, why_not_inside
from core.world.hatches import hatch_of
from core.world.props import prop_of
from core.world.things import Thing

BEFORE_THEM_M, AT_THEIR_TABLE_M, AT_THEIR_FEET_M = 0.42, 0.6, 0.65
"""Where a thing goes before someone; a surface this near to that is theirs; or else it goes on the floor."""


def put(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, thing, where = sheet.scenery, portable(sheet, beat.args["target"]), beat.arg("where")
    if where == "before":
        side, start = fetch(sheet, beat, start, thing, is_for_use=False)
        return set_down_at(sheet, beat, start, side, thing, *_before(sheet, beat.args["to"], thing))
    other = scenery.thing(beat.args["to"])
    if other == thing:
        raise Refusal(f"{thing.words} can't be put {'on' if where == 'hook' else where} itself")
    if thing.name in keepers(scenery.kept, other.name) and where != "by":
        raise Refusal(f"{other.words} is in or on {thing.words}")
    return {"in": _in, "on": _on, "by": _by, "hook": _hang}[where](sheet, beat, start, thing, other)


def _in(sheet: GoalTracks, beat: Beat, start: float, thing: Thing, container: Thing) -> float:
    scenery, takes_both = sheet.scenery, prop_of(thing).hands == 2
    if why := why_not_inside(thing, container):
        raise Refusal(why)
    if scenery.container(thing) == container:
        raise Refusal(f"{thing.words} is in {container.words} already")
    hatch = hatch_of(scenery.world.set, container)
    if opens_first := hatch and takes_both and not is_open(sheet, container):
        start = stand_at(sheet, beat, free_hand(sheet, beat, start, hand_for_door(hatch)), container, hatch)
        start = move_hatch(sheet, start, container, hatch, opens=True)
    order = "LR" if hatch and hand_for_door(hatch) == "R" else "RL"
    start = with_both(sheet, beat, start, thing, container, order)
    end = put_in(sheet, beat, shut(sheet, thing, start), thing, container)
    return move_hatch(sheet, end, container, hatch, opens=False) if hatch and opens_first else end


def with_both(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    thing: Thing,
    other: Thing,
    order: str = "RL",
    lies: bool = False,
) -> float:
    """The thing in hand, and the other where it can be got at: in the other hand, unless it `lies`."""
    start = in_hand_or_at_rest(sheet, beat, start, other, lies or prop_of(thing).hands == 2, thing)
    return fetch(sheet, beat, start, thing, order, is_for_use=False, keep=other)[1]


def _on(sheet: GoalTracks, beat: Beat, start: float, thing: Thing, under: Thing) -> float:
    scenery = sheet.scenery
    if under.role != "held":
        side, start = fetch(sheet, beat, start, thing, is_for_use=False)
        return set_down(sheet, beat, start, side, thing, under.name)
    start = with_both(sheet, beat, start, thing, under, lies=True)
    place, _ = mouth_of(sheet, under, thing)
    # It tops any pile.
    for each in (
        scenery.thing(name) for name, kept in scenery.kept.items() if kept.by == under.name and kept.pose
    ):
        place[2] = max(place[2], mouth_of(sheet, each, thing)[0][2])
    end = set_down_at(sheet, beat, start, held(sheet, thing.name)[0], thing, place, under.words)
    if not prop_of(under).flat:
        scenery.keep(scenery.handovers[-1].tick + 1, thing, under, is_inside=False)
    return end


def _by(sheet: GoalTracks, beat: Beat, start: float, thing: Thing, other: Thing) -> float:
    """On what that stands on, or else on the floor beside it."""
    scenery = sheet.scenery
    if who := scenery.holder(other):
        if who != scenery.who:
            side, start = fetch(sheet, beat, start, thing, is_for_use=False)
            before = _before(sheet, scenery.world.people[who].name or who, thing)
            return set_down_at(sheet, beat, start, side, thing, *before)
        start = with_both(sheet, beat, start, thing, other, lies=True)
    side, start = fetch(sheet, beat, start, thing, is_for_use=False)
    place, here = scenery.place(other), roughly(sheet, np.zeros(3))
    supports = [
        each
        for each in scenery.world.set.things
        if each.role in ("surface", "seat", "fixed") and each != other and _bears(sheet, each, place)
    ]
    spots = np.concatenate([np.zeros((0, 3)), *(spots_on(sheet, each, thing) for each in supports)])
    if len(spots):
        spot = spots[np.argmin(length(spots - place) + 0.3 * length(spots - here))]
        return set_down_at(sheet, beat, start, side, thing, spot, supports[0].words)
    reach = min(other.size[:2]) / 2 + radius_of(thing)
    rings = (place * [1, 1, 0] + AROUND * (reach + each) for each in (0.15, 0.3, 0.5, 0.75))
    spot = _on_the_floor(sheet, thing, np.concatenate([*rings]), place, f"by {other.words}")
    return set_down_at(sheet, beat, start, side, thing, spot, FLOOR)


def _bears(sheet: GoalTracks, furniture: Thing, place: Array) -> bool:
    solids = sheet.scenery.furniture
    own = solids.only([name == furniture.name for name in solids.names])
    return bool(place[2] > 0.1 and own.distances(place).min(initial=1) < 0.05)


def _on_the_floor(sheet: GoalTracks, thing: Thing, spots: Array, near: Array, where: str) -> Array:
    """The best of these [N, 3], with room to stoop."""
    scenery, here, room = sheet.scenery, roughly(sheet, np.zeros(3)), sheet.scenery.world.set.room
    clearance = scenery.obstacles.clearance(spots) - radius_of(thing)
    is_free = (clearance > 0.05) & is_clear_of_things(sheet, thing, spots)
    if room:
        is_free &= (np.abs(scenery.me.to_world(spots)[:, :2]) < np.divide(room[:2], 2)).all(axis=1)
    if not is_free.any():
        raise Refusal(f"there is no room {where}")
    costs = length((spots - near)[:, :2]) + 0.3 * length(spots - here) + 3 * np.maximum(0.25 - clearance, 0)
    return spots[is_free][costs[is_free].argmin()]


def _before(sheet: GoalTracks, name: str, thing: Thing) -> tuple[Array, str]:
    """On the surface that someone is at, or else at their feet."""
    scenery, (_, them) = sheet.scenery, sheet.scenery.person(name)
    hips = them.tail.posed.place("root")[-1] if them.tail else them.to_world([0, 0, 0])
    hips, ahead = scenery.me.to_own(hips * [1, 1, 0]), about_z(them.heading - scenery.me.heading) @ -Y
    wanted = hips + BEFORE_THEM_M * ahead
    near = [
        (float(length((spot - wanted)[:2])), spot, each.words)
        for each in scenery.world.set.of("surface")
        if thing.size[2] < 0.5
        for spot in spots_on(sheet, each, thing)
        if (spot - hips) @ ahead > 0
    ]
    if near and (best := min(near, key=lambda each: each[0]))[0] < AT_THEIR_TABLE_M:
        return best[1], best[2]
    wanted = scenery.me.to_own([*them.place, 0]) + AT_THEIR_FEET_M * ahead
    spots = np.concatenate([wanted + each * AROUND for each in (0.01, 0.15, 0.3)])
    return _on_the_floor(sheet, thing, spots, wanted, f"in front of {them.name or name}"), FLOOR


def _hang(sheet: GoalTracks, beat: Beat, start: float, thing: Thing, on: Thing) -> float:
    side, start = fetch(sheet, beat, start, thing, is_for_use=False)
    return hang(sheet, beat, shut(sheet, thing, start), side, thing, on)
