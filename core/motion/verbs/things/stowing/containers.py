"""A hand goes into a container, and leaves a thing there or comes out with one."""

from collections.abc import Collection

import numpy as np

from core.body.rotations import Y, Z, about_z, unit
from core.body.skeleton import Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.grips import in_hand
from core.motion.solve.reach_assist import LOW_M
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.access import step_up_to
from core.motion.verbs.feet.approach import can_reach
from core.motion.verbs.things.freeing import free_hand, free_up
from core.motion.verbs.things.hands import (
    at_rest,
    close_on,
    come_to,
    hands_for,
    held,
    let_go,
    roughly,
    second_hand,
    visit,
)
from core.motion.verbs.things.lifting import nearest_spot, radius_of
from core.motion.verbs.things.stowing.contact import (
    BAG_MOUTH,
    WAY_TICKS,
    Site,
    as_held,
    cleared,
    held_up,
    moved,
)
from core.motion.verbs.things.stowing.hatches import hand_for_door, is_open, move_hatch, stand_at
from core.program.schema import Beat
from core.world.containers import OPEN_FRONTED
from core.world.hatches import Hatch, hatch_of
from core.world.props import prop_of
from core.world.solids import WORKTOP
from core.world.things import Thing

DIP_TICKS, INSIDE_TICKS, DIP_M, SUNK_M = 6, 5, 0.09, 0.06
"""Going in, and staying there; from how far off; and how far below a prop's rim a thing goes at most."""
OVERLAP_TICKS = 14
"""One hand sets out this long before the other is back."""
POT_M = 0.75


def mouth_of(sheet: GoalTracks, container: Thing, thing: Thing) -> tuple[Array, Array]:
    """Where a thing passes into a container that nobody holds, and the way out from there."""
    scenery, (wide, deep, high) = sheet.scenery, container.size
    place, out = scenery.place(container), about_z(scenery.heading(container)) @ -Y
    if container.role == "held":
        prop, turn = prop_of(container), scenery.turn(container)
        middle, top = place + turn @ [0, 0, high / 2], prop.surface(place, turn)[:, 2].max()
        return np.r_[middle[:2], top - (1 - BAG_MOUTH) * high * (prop.grips["main"].hold == "hook")], Z
    if hatch := hatch_of(scenery.world.set, container):
        if hatch.hinge:
            x, z = hatch.x - 0.2 * hatch.hinge * hatch.wide, hatch.z + hatch.handle[2]
            return scenery.beside(container, x, -deep / 2 - 0.02, z), out
        y = min(hatch.y - hatch.drawn_m / 2, -deep / 2 - min(radius_of(thing), 0.1) - 0.03)
        return scenery.beside(container, hatch.x, y, hatch.z + hatch.high / 2), Z
    if container.kind == "shelf":
        return nearest_spot(sheet, container, thing) + 0.08 * Z, out
    if container.kind in OPEN_FRONTED:
        return scenery.beside(container, 0, -deep / 2, min(0.55 * high, 1.2)), out
    if container.kind == "sink":
        return scenery.beside(container, 0, -0.2 * deep, WORKTOP * high), Z
    near = unit((roughly(sheet, np.zeros(3)) - place) * [1, 1, 0])
    if container.kind == "plant" or place[2] + high > 0.7 * sheet.body.height:
        return place + near * min(wide, deep) / 2 + min(0.55 * high, POT_M) * Z, near
    return place + near * max(min(wide, deep) / 2 - 0.2, 0) + high * Z, Z


def put_in(sheet: GoalTracks, beat: Beat, start: float, thing: Thing, container: Thing) -> float:
    """The thing is in hand, and a prop that it goes into is in the other or lies about."""
    if hatch := hatch_of(sheet.scenery.world.set, container):
        return _by_the_hatch(sheet, beat, start, thing, container, hatch, takes=False)
    return _reach_in(sheet, beat, start, held(sheet, thing.name)[0], thing, container, takes=False)


def take_out_of(
    sheet: GoalTracks, beat: Beat, start: float, thing: Thing, order: str, keep: Collection[Thing] = ()
) -> float:
    """With one of these hands. They `keep` what they can of some things."""
    scenery = sheet.scenery
    container, hands = scenery.thing(scenery.kept[thing.name].by), prop_of(thing).hands
    if hatch := hatch_of(scenery.world.set, container):
        start = free_up(sheet, beat, start, 2 if not is_open(sheet, container) else hands, keep)
        return _by_the_hatch(sheet, beat, start, thing, container, hatch, takes=True, order=order)
    start = free_up(sheet, beat, start, hands, [*keep, container])
    start = free_up(sheet, beat, start, hands, [container][: 2 - hands])
    free, point = hands_for(sheet, thing, order + "RL"), mouth_of(sheet, container, thing)[0]
    side = next((side for side in free if can_reach(sheet, side, point)), free[0])
    return _reach_in(sheet, beat, start, side, thing, container, takes=True)


def _by_the_hatch(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    thing: Thing,
    container: Thing,
    hatch: Hatch,
    takes: bool,
    order: str = "RL",
) -> float:
    """One that is shut is opened for it, and is shut again if a hand is free."""
    scenery, was_shut, opener = sheet.scenery, not is_open(sheet, container), hand_for_door(hatch)
    if was_shut:
        start = free_up(sheet, beat, start, keep=[thing]) if not takes else start
        start = free_hand(sheet, beat, start, opener)
    start = stand_at(sheet, beat, start, container, hatch)
    if was_shut:
        start = move_hatch(sheet, start, container, hatch, opens=True) - OVERLAP_TICKS
    if takes:
        side = hands_for(sheet, thing, (OTHER[opener or "R"] * was_shut) + order + "RL")[0]
    else:
        side = held(sheet, thing.name)[0]
    point, out = mouth_of(sheet, container, thing)
    end = _dip(Site(sheet, side, thing, point, start), container, out, takes)
    if was_shut and any(each not in scenery.holding for each in opener or "RL"):
        return move_hatch(sheet, end - OVERLAP_TICKS, container, hatch, opens=False)
    return end


def _reach_in(
    sheet: GoalTracks, beat: Beat, start: float, side: str, thing: Thing, container: Thing, takes: bool
) -> float:
    scenery, prop = sheet.scenery, prop_of(thing)
    if container.name in scenery.holding.values():
        if scenery.holding.get(side) == container.name:
            raise Refusal(f"no hand is free to reach into {container.words}")
        return _dip(held_up(sheet, side, container, start), container, Z, takes, thing)
    point, out = mouth_of(sheet, container, thing)
    if point[2] > (LOW_M + 0.05) * sheet.body.scale:
        front = scenery.heading(container) if container.kind in (*OPEN_FRONTED, "sink") else None
        hand, least_m = (None, 0.5 * sheet.body.scale) if prop.is_even else (side, 0.0)
        start = step_up_to(
            sheet, beat, start, hand, point + 0.06 * out, container.words, front=front, least_m=least_m
        )
        point, out = mouth_of(sheet, container, thing) if container.kind != "shelf" else (point, out)
        return _dip(Site(sheet, side, thing, point, start), container, out, takes)
    # So near the floor, they stoop as they would to pick it up or put it down.
    place = np.r_[point[:2], max(point[2] - SUNK_M * (container.role == "held"), scenery.place(container)[2])]
    start = come_to(sheet, beat, start, side, prop, place + prop.middle, container.words)
    placing, turn = at_rest(sheet, side, prop, place)
    phrase = visit(sheet, side, thing, placing, start, takes)
    scenery.hand_over(tick := phrase.keys[1][0] + 1, thing, None, place, turn)
    _change_over(sheet, side, thing, container, takes, phrase.keys[2][0] - 1 if takes else tick + 1)
    return phrase.end


def _dip(site: Site, container: Thing, out: Array, takes: bool, thing: Thing | None = None) -> float:
    """The thing is the site's own, unless one is given."""
    sheet, side, thing = site.sheet, site.side, thing or site.thing
    prop = prop_of(thing)
    hand, place, turn = as_held(sheet, side, prop)
    skin, (offset, gripped) = prop.surface(place, turn), in_hand(sheet.body, prop, "main", side)
    middle = offset + gripped @ prop.middle
    # A thing is let go of once its foot is in, and a small one only when the fingers are at the rim.
    under = float((hand @ middle)[2] - skin[:, 2].min())
    rise = max(under - SUNK_M, 0.03) * out[2]
    inside = cleared(sheet, side, site.at(rise * Z, hand, middle, exact=True), out, prop)
    over, there = moved(inside, DIP_M * sheet.body.scale * out), site.there + DIP_TICKS / 2
    leaves = there + INSIDE_TICKS
    keys = [(there - DIP_TICKS, over), (there, inside), (leaves, inside), (leaves + DIP_TICKS, over)]
    end, opened = site.write(keys), hand_shape("open", 0.5)
    fingers = [(there - DIP_TICKS if takes else leaves + 2, opened)]
    sheet.fingers[side].append(Phrase(site.ready, fingers, leaves + WAY_TICKS / 2, handling=True))
    second_hand(sheet, side, prop, Phrase(site.ready, keys, end), takes)
    _change_over(sheet, side, thing, container, takes, leaves - 1 if takes else there + 2)
    return end


def _change_over(
    sheet: GoalTracks, side: str, thing: Thing, container: Thing, takes: bool, tick: float
) -> None:
    if takes:
        close_on(sheet, side, prop_of(thing), tick)
        sheet.scenery.hand_over(tick, thing, (sheet.scenery.who, side))
    else:
        let_go(sheet, side, tick)
        sheet.scenery.keep(tick, thing, container)
