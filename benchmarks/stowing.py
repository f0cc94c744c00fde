"""Containers, switches and destinations, from English, in the shipped rooms.

python -m benchmarks.stowing [STARTS [WORDS…]]

Each direction is tried from STARTS starts. With WORDS, only the directions that have one of them are tried.
"""

import random
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, reduce

import numpy as np

from benchmarks.trials import faults_of, named
from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.program.planning.planner import plan
from core.scene.staging.placing import Position, opened
from core.scene.staging.stage import as_asked
from core.world.move import Action, Move
from core.world.performance import Performance
from core.world.set_files import ThingForm, find_set, with_thing
from core.world.solids import has_room, solids_of
from core.world.things import Set
from core.world.world import World

NAMES = {"a": "Sam", "b": "Maya"}
LOOKS = ("sam", "maya", "man", "old_woman")
ADDED: Mapping[str, tuple[ThingForm, ...]] = {
    "kitchen": (
        ThingForm(kind="plate", name="frying pan", at=[-2.0, 2.25], on="corner counter"),
        ThingForm(kind="bottle", name="milk", at=[0, 0], inside="fridge"),
        ThingForm(kind="pen", name="spoon", at=[0, 0], inside="counter"),
        ThingForm(kind="cup", at=[0, 0], inside="other cupboard"),
    ),
    "living_room": (
        ThingForm(kind="phone", name="remote", at=[-0.62, 1.52], on="side table"),
        ThingForm(kind="computer", name="television", at=[2.7, 2.05], on="table"),
        ThingForm(kind="bag", at=[0.9, 0.6]),
        ThingForm(kind="keys", at=[0, 0], inside="bag"),
    ),
    "office": (
        ThingForm(kind="book", name="file", at=[0, 0], inside="filing cabinet"),
        ThingForm(kind="keys", at=[0, 0], inside="box"),
        ThingForm(kind="letter", name="cheque", at=[0, 0], inside="envelope"),
        ThingForm(kind="coat", at=[-1.4, 1.8], on="sofa"),
    ),
    "bedroom": (
        ThingForm(kind="keys", at=[0, 0], inside="bag"),
        ThingForm(kind="scarf", at=[0, 0], inside="wardrobe"),
    ),
    "cafe": (ThingForm(kind="keys", name="coin", at=[-1.6, 0.78], on="table"),),
}
SEATS = {"kitchen": "chair", "living_room": "armchair", "office": "chair", "bedroom": "bed", "cafe": "chair"}
CASES: Mapping[str, Mapping[str, tuple[str, ...]]] = {
    "in and out of furniture": {
        "kitchen": (
            "puts the apple in the fridge",
            "takes the milk out of the fridge",
            "takes the spoon out of the counter",
            "takes the cup out of the other cupboard",
            "puts the mug in the sink",
            "puts the frying pan in the stove",
            "puts the letter in the table",
        ),
        "office": ("puts the letter in the desk", "takes the file out of the filing cabinet"),
        "bedroom": ("puts the book in the dresser", "takes the scarf out of the wardrobe"),
        "living_room": ("puts the book in the shelf",),
    },
    "in and out of props": {
        "office": (
            "puts the letter in the envelope",
            "takes the cheque out of the envelope",
            "takes the keys out of the box",
            "puts the pen in the mug",
        ),
        "bedroom": ("puts the book in the bag", "picks up the bag, then takes the keys out of the bag"),
        "living_room": ("takes the keys out of the bag",),
        "cafe": ("picks up the cup, then puts the coin in the cup",),
    },
    "opening and closing": {
        "kitchen": ("opens the fridge, then closes the fridge", "opens the bottle", "closes the curtains"),
        "office": ("opens the desk", "opens the box", "opens the envelope", "opens the curtains"),
        "bedroom": ("opens the wardrobe", "closes the bag"),
    },
    "switches": {
        "kitchen": ("switches on the stove", "switches off the lights", "switches off the phone"),
        "living_room": ("switches off the lamp", "switches off the television with the remote"),
        "office": ("presses the computer",),
        "bedroom": ("switches off the lamp",),
    },
    "destinations": {
        "kitchen": (
            "puts the apple on the plate",
            "puts the frying pan on the stove",
            "puts the glass by the mug",
            "puts the letter on the back chair, then picks up the letter",
            "puts the apple in front of Maya",
        ),
        "living_room": ("puts the cup on the shelf, then picks up the cup",),
        "office": (
            "puts the box on the sofa",
            "hangs the coat on the coat stand, then picks up the coat",
            "hangs the coat on the other chair",
        ),
        "bedroom": ("puts the book on the bed, then picks up the book", "hangs the bag on the door"),
        "cafe": ("puts the mug on the stool",),
    },
    "throwing and knocking over": {
        "kitchen": ("throws the apple in the sink", "throws the apple at Maya", "knocks over the glass"),
        "office": ("throws the coat on the desk", "throws the pen in the box"),
        "bedroom": ("throws the bag on the bed",),
        "cafe": ("knocks over the cup, then picks up the cup",),
    },
    "chairs": {
        "kitchen": ("pulls out the other chair, then pushes the other chair",),
        "living_room": ("pushes the chair",),
        "cafe": ("pulls out the stool",),
    },
    "pouring": {
        "kitchen": (
            "pours from the frying pan into the plate",
            "pours from the mug into the sink",
            "picks up the mug, then pours from the glass into the mug",
        ),
        "office": ("pours from the mug into the plant",),
    },
}
"""By kind and set."""


@cache
def furnished(name: str) -> Set:
    loads = (ThingForm(kind=kind, name=f"own {kind}", at=[0, 9]) for kind in ("mug", "phone"))
    return reduce(with_thing, (*ADDED[name], *loads), find_set(name))


def start(name: str, seed: int) -> World:
    """In turn: standing anywhere, seated, and standing with both hands full. Maya is near."""
    stage, chance = furnished(name), random.Random(f"{name} {seed}")
    solids, spots = solids_of(stage), list[tuple[float, float]]()
    while len(spots) < 2:
        spot = chance.uniform(-2.5, 2.5), chance.uniform(-1.5, 1.5)
        is_apart = all(1.2 < np.hypot(*np.subtract(spot, each)) < 2.5 for each in spots)
        spots += [spot] * bool(is_apart and has_room(stage, solids, np.array(spot), 0.7))
    mine, theirs = (Position(*each, chance.uniform(-180, 180)) for each in spots)
    mine = (mine, Position(seat=SEATS[name]), replace(mine, holding=("own_mug", "own_phone")))[seed % 3]
    looks = {"a": LOOKS[seed % len(LOOKS)], "b": "maya"}
    world = opened(
        {who: build_body(find_look(each)) for who, each in looks.items()}, stage, {"a": mine, "b": theirs}
    )
    return named(world, NAMES)


def acted(world: World, text: str) -> tuple[Performance | None, list[str]]:
    """By the planner, with no fallback. And whatever was not read, or fails a check."""
    sentence = as_asked(Move("a", "b", None, "", (Action(text=text),)), world, NAMES)
    if sentence.unsupported or sentence.english != text:
        return None, [*sentence.unsupported] or [f"read as {sentence.english!r}"]
    performance, report = rehearse(plan(sentence), "a", world)
    return performance, faults_of(report)


def main(starts: int, words: list[str]) -> None:
    for kind, rooms in CASES.items():
        counts = Counter[bool]()
        cases = [(name, text) for name, texts in rooms.items() for text in texts]
        for number, (name, text) in enumerate(cases):
            is_asked = not words or any(each in text or each == kind for each in words)
            for seed in range(number, number + starts * is_asked):
                _, troubles = acted(start(name, seed), text)
                counts[not troubles] += 1
                if troubles:
                    print(f"  {name} {seed}, {text}: {'; '.join(troubles)}", flush=True)
        if counts:
            print(f"{kind}: {counts[True]} of {counts.total()} pass", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 12, sys.argv[2:])
