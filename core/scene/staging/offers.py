"""Describes the set for the speaker's prompt, and lists the actions that a character can do there now."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import islice

import numpy as np

from core.models.messages.requests import Offer
from core.motion.capture.library import kept_motions, needs_seat
from core.motion.tracks.seating import Fit
from core.motion.tracks.world_view import Refusal, WorldView
from core.motion.verbs.feet.lean import supports
from core.motion.verbs.postures.seats import free_places
from core.motion.verbs.things.opening import can_get_at
from core.program.planning.sentence import Step
from core.scene.staging.dry_run import DryRun
from core.scene.staging.thing_offers import THING_CONDITIONS, has_hands_for
from core.world.movables import AJAR, opening, opens
from core.world.move import Action
from core.world.props import can, prop_of
from core.world.things import Thing
from core.world.world import Presence, World
from grammars.vocabulary import ACTION_VERBS, ALL_ACTIONS, Condition

MOST_NAMED = 14
"""Of the things that the speaker is told about."""
MOST_MOTIONS, LONGEST_MOTION_S, FURTHEST_MOTION_M = 16, 12.0, 0.8
"""A motion that travels further could run into someone."""
HIGHEST_GRIP = 0.95
"""As a share of the body's height."""
_SCENERY = (
    "wall",
    "rug",
    "pendant",
    "wall_lamp",
    "cupboard",
    "roof",
    "post",
    "deck",
    "path",
    "fence",
    "hedge",
)
_LANDMARKS = ("window", "counter", "shelf", "picture", "lantern", "sink", "stove", "fridge", "mirror", "tree")

Finder = Callable[[WorldView, str], Iterator[Offer]]
"""Given one character's view and an action's id, the offers of that action."""


def setting_words(world: World) -> str:
    """What is there. It is the same on every move, so the model reads it once."""
    names = [each.name.replace("_", " ") for each in world.set.things if each.kind not in _SCENERY]
    # One chair says as much as three.
    names = [name for name in names if not any(each != name and each in name.split() for each in names)]
    return f"{world.set.about} Here: {', '.join(names[:MOST_NAMED])}.".strip() if names else world.set.about


def standing_words(world: World, names: Mapping[str, str]) -> str:
    """Who is out, who is seated, and who holds what."""
    facts = []
    for who, person in world.people.items():
        held = " and ".join(
            f"the {each.replace('_', ' ')}" for each in dict.fromkeys(person.holding.values())
        )
        on = f"{'lying' if person.posture == 'lie' else 'sitting'} on the {person.support.replace('_', ' ')}"
        said = [
            *["is outside"] * (not person.present),
            *[f"is {on}"] * (person.support != "floor"),
            *[f"is holding {held}"] * bool(held),
            *(f"has the {each.replace('_', ' ')} in a pocket" for each in person.pockets),
            *(f"is wearing the {each.replace('_', ' ')}" for each in person.wearing),
        ]
        facts += [f"{names[who]} {' and '.join(said)}."] * bool(said)
    return " ".join(facts)


def offers(world: World, who: str) -> tuple[Offer, ...]:
    """Each of the vocabulary's conditional actions, with everything that it can now be done with."""
    scenery = WorldView(world, who)
    return tuple(
        offer
        for kind, action in ALL_ACTIONS.items()
        if action.when
        for offer in CONDITIONS[action.when](scenery, kind)
    )


def _things(allows: Callable[[WorldView, Thing], bool]) -> Finder:
    """Offers an action with each thing that nobody holds and that `allows` it."""

    def find(scenery: WorldView, kind: str) -> Iterator[Offer]:
        for thing in scenery.world.set.things:
            if not scenery.holder(thing) and allows(scenery, thing):
                yield Offer(Action(kind, thing=thing.name), round(math.hypot(*scenery.place(thing)[:2]), 2))

    return find


def _people(allows: Callable[[Presence, Presence], bool]) -> Finder:
    """Offers an action with each other person who `allows` it."""

    def find(scenery: WorldView, kind: str) -> Iterator[Offer]:
        me = scenery.me
        for who, other in scenery.world.people.items():
            if who != scenery.who and other.present and other.posture != "lie" and allows(me, other):
                yield Offer(Action(kind, who), round(math.dist(me.place, other.place), 2))

    return find


def _is_free_seat(scenery: WorldView, thing: Thing) -> bool:
    body = scenery.me.body
    try:
        return (
            thing.role == "seat"
            and thing.name != scenery.seat
            and bool(free_places(scenery, thing))
            and Fit.of(body, thing).can_get_on(body)
        )
    except Refusal:
        return False


def _worked(is_open: bool) -> Finder:
    """Offers an action with each door, window and book in hand that is open, or each that is shut."""

    def allows(scenery: WorldView, thing: Thing) -> bool:
        me = scenery.me
        can_reach = opens(thing) and len(me.holding) < 2 and can_get_at(scenery, thing)
        return can_reach and (opening(thing, scenery.world.things) > AJAR) == is_open

    def find(scenery: WorldView, kind: str) -> Iterator[Offer]:
        yield from _things(allows)(scenery, kind)
        for thing in map(scenery.thing, scenery.holding.values()):
            if can(thing, "open") and scenery.is_open(thing) == is_open:
                yield Offer(Action(kind, thing=thing.name))

    return find


def _can_lift(scenery: WorldView, thing: Thing) -> bool:
    if thing.role != "held" or not has_hands_for(scenery.me, thing):
        return False
    return bool(scenery.place(thing)[2] + prop_of(thing).middle[2] < HIGHEST_GRIP * scenery.me.body.height)


def _holding(scenery: WorldView, kind: str) -> Iterator[Offer]:
    return (Offer(Action(kind, thing=name)) for name in dict.fromkeys(scenery.me.holding.values()))


def _can_be_given(scenery: WorldView, kind: str) -> Iterator[Offer]:
    for taker in _people(lambda _, other: len(other.holding) < 2)(scenery, kind):
        for name in dict.fromkeys(scenery.me.holding.values()):
            if has_hands_for(scenery.world.people[taker.action.target or ""], scenery.thing(name)):
                yield Offer(replace(taker.action, thing=name), taker.metres)


def _in_company(scenery: WorldView, kind: str) -> Iterator[Offer]:
    if scenery.me.present and sum(each.present for each in scenery.world.people.values()) > 1:
        yield Offer(Action(kind))


def _has_room(scenery: WorldView, kind: str) -> Iterator[Offer]:
    """For someone on their feet, if a dry run of the action meets nothing."""
    step = Step(ACTION_VERBS[kind], ALL_ACTIONS[kind].args, "")
    is_up = scenery.me.present and scenery.me.posture == "stand"
    if is_up and not isinstance(DryRun(scenery.world, scenery.who)([step]), str):
        yield Offer(Action(kind))


def _can_lean(scenery: WorldView, kind: str) -> Iterator[Offer]:
    if scenery.me.present and not scenery.me.demeanour.leaning:
        for name in sorted(supports(scenery)):
            metres = scenery.furniture.only([each == name for each in scenery.furniture.names]).clearance(
                np.zeros(2)
            )
            yield Offer(Action(kind, thing=name), round(float(metres), 2))


def _can_be_helped_up(scenery: WorldView, kind: str) -> Iterator[Offer]:
    """Someone on a seat needs no help unless the director says so."""
    me = scenery.me
    for who, other in scenery.world.people.items():
        is_down = other.present and other.posture != "stand" and other.support == "floor"
        if who != scenery.who and is_down and max(len(me.holding), len(other.holding)) < 2:
            yield Offer(Action(kind, who), round(math.dist(me.place, other.place), 2))


def _short_motions(scenery: WorldView, kind: str) -> Iterator[Offer]:
    brief = (each for each in kept_motions().values() if each.seconds <= LONGEST_MOTION_S)
    near = (each for each in brief if each.travel_m <= FURTHEST_MOTION_M)
    has_seat = any(_is_free_seat(scenery, each) for each in scenery.world.set.things) or scenery.seat
    possible = (each for each in near if has_seat or not needs_seat(each.name))
    return (Offer(Action(kind, thing=each.name)) for each in islice(possible, MOST_MOTIONS))


CONDITIONS: Mapping[Condition, Finder] = {
    "holding": _holding,
    "free_seat": _things(_is_free_seat),
    "shut": _worked(is_open=False),
    "ajar": _worked(is_open=True),
    "can_lift": _things(_can_lift),
    "in_view": _things(lambda scenery, each: each.kind not in _SCENERY and each.name != scenery.me.support),
    "landmark": _things(lambda _, each: each.kind in _LANDMARKS and each.position[2] < 2),
    "in_company": _in_company,
    "short_motion": _short_motions,
    "can_be_given": _can_be_given,
    **THING_CONDITIONS,
    "both_have_a_hand_free": _people(lambda me, other: len({*me.holding, *other.holding}) < 2),
    "shoulder_in_reach": _people(
        lambda me, other: len(me.holding) < 2 and other.eyes[2] < 1.5 * me.body.height
    ),
    "has_room": _has_room,
    "can_lean": _can_lean,
    "can_be_embraced": _people(lambda me, other: len(me.holding) < 2),
    "can_be_helped_up": _can_be_helped_up,
    # No model chooses to hit a child.
    "can_be_fought": _people(lambda me, other: len(me.holding) < 2 and other.body.look.age_years >= 18),
    # Only the director or the staging asks for these.
    "directed": lambda *_: iter(()),
}
