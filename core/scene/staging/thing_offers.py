"""When a speaker is offered the verbs for using things. Each use is offered with one thing, the handiest."""

import math
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from core.models.messages.requests import Offer
from core.motion.tracks.world_view import WorldView
from core.motion.verbs.things.sending.throw import FURTHEST_THROW_M, can_be_thrown
from core.world.move import Action
from core.world.props import can, prop_of
from core.world.things import Thing
from core.world.world import Presence
from grammars.vocabulary import Condition

GROWN_YEARS = 18
"""No model has a child smoke, or drink from a bottle."""
TOSS_M, BY_THE_TABLE_M = 1.5, 0.9
"""Someone nearer than the first is handed a thing. It is slid to someone within the second of its table."""
_ALSO_NEEDS = {"write": "write_on", "pour": "fill"}


def has_hands_for(person: Presence, thing: Thing) -> bool:
    return len(person.holding) + prop_of(thing).hands <= 2


def _metres(scenery: WorldView, thing: Thing) -> float:
    return 0.0 if scenery.holder(thing) == scenery.who else round(math.hypot(*scenery.place(thing)[:2]), 2)


def _others(scenery: WorldView) -> Iterator[tuple[str, Presence, float]]:
    for who, other in scenery.world.people.items():
        if who != scenery.who and other.present and other.posture != "lie":
            yield who, other, round(math.dist(scenery.me.place, other.place), 2)


def _usable(scenery: WorldView, kind: str) -> Iterator[Offer]:
    me, uses = scenery.me, [kind, *filter(None, [_ALSO_NEEDS.get(kind)])]
    things = [thing for use in uses if (thing := scenery.handiest(use, np.zeros(3)))]
    if len(things) < len(uses):
        return
    thing, names = things[0], {each.name for each in things}
    full = sum(name not in names for name in me.holding.values())
    hands = sum(prop_of(each).hands for each in things) + (kind == "eat" and bool(prop_of(thing).part))
    is_for_adults = kind == "smoke" or (kind == "drink" and can(thing, "pour"))
    is_low = all(scenery.place(each)[2] < 0.8 * me.body.height or scenery.holder(each) for each in things)
    if full + hands <= 2 and is_low and (me.body.look.age_years >= GROWN_YEARS or not is_for_adults):
        yield Offer(Action(kind, thing=thing.name), _metres(scenery, thing))


def _pocketable(scenery: WorldView, kind: str) -> Iterator[Offer]:
    return (
        Offer(Action(kind, thing=name))
        for name in scenery.holding.values()
        if can(scenery.thing(name), "pocket")
    )


def _pocketed(scenery: WorldView, kind: str) -> Iterator[Offer]:
    return (Offer(Action(kind, thing=name)) for name in scenery.me.pockets if len(scenery.holding) < 2)


def _held_by_another(scenery: WorldView, kind: str) -> Iterator[Offer]:
    for who, other, metres in _others(scenery):
        for name in dict.fromkeys(other.holding.values()):
            if has_hands_for(scenery.me, scenery.thing(name)):
                yield Offer(Action(kind, who, thing=name), metres)


def _throwable(scenery: WorldView, kind: str) -> Iterator[Offer]:
    """Only what would survive it."""
    for name in dict.fromkeys(scenery.holding.values()):
        if can_be_thrown(thing := scenery.thing(name)) and (can(thing, "pocket") or thing.kind == "apple"):
            for who, other, metres in _others(scenery):
                if TOSS_M < metres < FURTHEST_THROW_M and len(other.holding) < 2:
                    yield Offer(Action(kind, who, thing=name))


def _slidable(scenery: WorldView, kind: str) -> Iterator[Offer]:
    for thing in scenery.world.set.of("held") if len(scenery.holding) < 2 else ():
        place = scenery.place(thing)
        if scenery.holder(thing) or place[2] < 0.3 or (near := math.hypot(*place[:2])) > BY_THE_TABLE_M:
            continue
        tops = scenery.furniture.only(scenery.furniture.across(place) < 0)
        for who, other, _ in _others(scenery):
            at = scenery.me.to_own([*other.place, 0])
            if tops.clearance(at) < BY_THE_TABLE_M < math.dist(at[:2], place[:2]):
                yield Offer(Action(kind, who, thing=thing.name), round(near, 2))


THING_CONDITIONS: Mapping[Condition, Callable[[WorldView, str], Iterator[Offer]]] = {
    "usable": _usable,
    "pocketable": _pocketable,
    "pocketed": _pocketed,
    "held_by_another": _held_by_another,
    "slidable": _slidable,
    "throwable": _throwable,
}
