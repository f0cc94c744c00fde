"""What the speaker is told of the set, and what a character can do in it just now."""

import math
from collections.abc import Iterator, Mapping

from core.models.cue import Offer
from core.motion.library import kept_motions
from core.motion.scenery import Scenery
from core.motion.things import Thing
from core.motion.verbs.perch import Fit
from core.motion.world import World
from core.scene.move import Action

MOST_NAMED = 14
"""Of the things that the speaker is told about."""
MOST_MOTIONS, LONGEST_MOTION_S, FURTHEST_MOTION_M = 16, 12.0, 0.8
"""A motion that travels further could run into someone."""
HIGHEST_GRIP = 0.95
"""As a share of the body's height."""
_SCENERY = ("wall", "rug", "pendant")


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
        held = " and ".join(f"the {each.replace('_', ' ')}" for each in person.holding.values())
        said = [
            *["is outside"] * (not person.present),
            *[f"is sitting on the {person.support.replace('_', ' ')}"] * (person.support != "floor"),
            *[f"is holding {held}"] * bool(held),
        ]
        facts += [f"{names[who]} {' and '.join(said)}."] * bool(said)
    return " ".join(facts)


def offers(world: World, who: str) -> tuple[Offer, ...]:
    scenery = Scenery(world, who)
    return (*_with_things(scenery), *_with_people(scenery), *_motions())


def _with_things(scenery: Scenery) -> Iterator[Offer]:
    me, world = scenery.me, scenery.world
    taken = {each.support for each in world.people.values()}

    def offer(kind: str, thing: Thing) -> Offer:
        return Offer(Action(kind, thing=thing.name), round(math.hypot(*scenery.place(thing)[:2]), 2))

    for thing in world.set.things:
        if holder := scenery.holder(thing):
            if holder == scenery.who:
                yield Offer(Action("put_down", thing=thing.name))
            continue
        if thing.role == "seat" and thing.name not in taken and Fit.of(me.body, thing).can_get_on(me.body):
            yield offer("sit_on", thing)
        is_low = scenery.place(thing)[2] + thing.grip[0] < HIGHEST_GRIP * me.body.height
        if thing.role == "held" and len(me.holding) < 2 and is_low:
            yield offer("pick_up", thing)
        if thing.kind not in _SCENERY and thing.name != me.support:
            yield from (offer(kind, thing) for kind in ("look_toward", "point_toward"))
        if thing.kind in ("window", "counter", "shelf", "picture", "lantern") and thing.position[2] < 2:
            yield offer("go_to", thing)
    if me.present and sum(each.present for each in world.people.values()) > 1:
        yield Offer(Action("exit"))


def _with_people(scenery: Scenery) -> Iterator[Offer]:
    me = scenery.me
    for who, other in scenery.world.people.items():
        if who == scenery.who or not other.present or other.posture == "lie":
            continue
        metres = round(math.dist(me.place, other.place), 2)
        if len(other.holding) < 2:
            yield from (Offer(Action("give", who, thing=name), metres) for name in me.holding.values())
        if len({*me.holding, *other.holding}) < 2:
            yield Offer(Action("shake_hands", who), metres)
        if len(me.holding) < 2 and other.eyes[2] < 1.5 * me.body.height:
            yield Offer(Action("touch", who), metres)


def _motions() -> list[Offer]:
    brief = (each for each in kept_motions().values() if each.seconds <= LONGEST_MOTION_S)
    return [Offer(Action("clip", thing=each.name)) for each in brief if each.travel_m <= FURTHEST_MOTION_M][
        :MOST_MOTIONS
    ]
