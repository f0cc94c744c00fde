"""Work with the hands, in the shipped sets: `python -m benchmarks.handwork [STARTS [WORD…]]`.

Each start has its own set, body and places. The doer stands or sits, with empty or full hands.
"""

import random
import sys
from dataclasses import replace
from functools import reduce

import numpy as np

from benchmarks.contacts import LOOKS
from benchmarks.trials import faults_of, named
from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.program.planning.planner import plan
from core.program.syntax.parse import read_program
from core.scene.staging.placing import Position, opened
from core.scene.staging.stage import stage
from core.world.move import Action, Move
from core.world.performance import Performance
from core.world.set_files import ThingForm, find_set, with_thing
from core.world.solids import has_room, solids_of
from core.world.world import World

NAMES = {"a": "Sam", "b": "Maya"}
ROOMS = {
    "kitchen": ("table", "chair", (-2.12, 0.3), (-1.55, 0.42)),
    "office": ("desk", "chair", (2.28, 0.55), (2.28, 0.82)),
    "cafe": ("table", "chair", (-1.94, 1.06), (-1.7, 0.75)),
    "living_room": ("side table", "armchair", (-0.86, 1.66), (-0.66, 1.46)),
    "bedroom": ("dressing table", "chair", (1.9, 2.0), (1.65, 2.0)),
}
"""A surface, a seat by it, and spots on it for the thing and the tool."""
_WORDINGS = """
wipes the TABLE; wipes the TABLE with the tool:letter; wipes the thing:glass; wipes the window
wipes the floor; scrubs the TABLE; scrubs the thing:plate with the tool:letter; washes the thing:plate
washes the sink; works on the thing:keys; works on the thing:box; sorts the thing:letter
counts the thing:envelope; wraps the thing:book; turns over the thing:letter; twists the thing:bottle
shakes the thing:bottle; smooths the thing:letter; straightens the thing:book; straightens the picture
holds up the thing:keys; shows the thing:letter to Maya; holds out the thing:cup to Maya
points the thing:knife at Maya; points the thing:phone at the door; turns the thing:letter to Maya
clutches the thing:book; clutches the thing:bag; taps the thing:phone; taps the TABLE; drums on the TABLE
bangs on the TABLE; touches the thing:cup; touches the SEAT; rummages in the thing:bag
rummages in the thing:box; rummages in the TABLE; rummages in the fridge; rummages in a pocket
types on the computer; types on the thing:letter; stirs the thing:mug with the tool:pen
stirs the thing:plate; chops the thing:apple with the tool:knife; cuts the thing:plate with the tool:knife
peels the thing:apple; irons the thing:letter; flips the thing:plate; sweeps the floor
sweeps the floor with the broom; tears the thing:letter; crumples the thing:letter
folds the thing:envelope; flaps the thing:letter; sniffs the thing:glass; blows on the thing:cup
lights the thing:candle; lights the thing:cigarette; lights the stove; sprays the thing:bottle
sprays the window
wipes the TABLE with the tool:cloth; stirs the thing:pan with the tool:spoon; flips the thing:pan
types on the thing:laptop; points the thing:torch at the door; sniffs the thing:bouquet; folds the thing:coat
clutches the thing:cushion; holds up the thing:coat; shakes the thing:box; shows the thing:phone to Maya
stirs the stove with the tool:utensil; turns the thing:laptop to Maya; rummages in the dresser
"""
CASES = _WORDINGS.strip().replace("\n", "; ").split("; ")
"""`thing:cup` is a cup that is called "thing"."""
ONLY_IN = {"kitchen": ("sink", "fridge", "stove", "broom"), "office": ("computer",), "bedroom": ("dresser",)}


def start(case: str, seed: int) -> tuple[str, World]:
    """The English, and a world for it."""
    chance = random.Random(f"{case} {seed}")
    room = next((room for room, words in ONLY_IN.items() if set(words) & set(case.split())), None)
    room = room or chance.choice([each for each in ROOMS if each != "cafe" or "picture" not in case])
    (surface, seat, *spots), furnished = ROOMS[room], find_set(room)
    props = dict(word.split(":") for word in case.split() if ":" in word)
    # The set's own props make way for these.
    kept = [
        each
        for each in furnished.things
        if each.role != "held" or all(np.hypot(*np.subtract(each.position[:2], at)) > 0.2 for at in spots)
    ]
    forms = [
        ThingForm(kind=kind, name=name, at=list(at), on=surface, facing=chance.uniform(-180, 180))
        for (name, kind), at in zip(props.items(), spots, strict=False)
    ]
    load = chance.choice([(), (), (), ("load",), ("load", "other load"), (*props,)[:1], (*props,)[:1]])
    forms += [
        ThingForm(kind=kind, name=name, at=[0, -2])
        for name, kind in (("load", "mug"), ("other load", "keys"))
        if name in load
    ]
    furnished = reduce(with_thing, forms, replace(furnished, things=tuple(kept)))
    places = list[Position]()
    while len(places) < 2:
        x, y = chance.uniform(-2.5, 2.5), chance.uniform(-1.5, 1.5)
        is_apart = all(1 < np.hypot(x - each.x, y - each.y) < 2.5 for each in places)
        if is_apart and has_room(furnished, solids_of(furnished), np.array([x, y]), 0.6):
            places.append(Position(x, y, chance.uniform(-180, 180)))
    me = Position(seat=seat.replace(" ", "_")) if chance.random() < 0.4 else places[0]
    me = replace(me, holding=tuple(name.replace(" ", "_") for name in load))
    bodies = {who: build_body(find_look(chance.choice(LOOKS))) for who in NAMES}
    world = opened(bodies, furnished, {"a": me, "b": places[1]})
    if me.seat and load:
        # What they hold first comes to rest above the table.
        settled, _ = rehearse(read_program("neutral\nidle 26"), "a", world)
        world = settled.end if settled else world
    words = " ".join(word.partition(":")[0] for word in case.split())
    return words.replace("TABLE", surface).replace("SEAT", seat), named(world, NAMES)


def tried(words: str, world: World) -> tuple[Performance | None, list[str]]:
    """And its faults. Only the planner's first program is tried."""
    sentence = stage(Move("a", "b", None, "", (Action(text=words),)), world, NAMES)
    if sentence.unsupported or words not in sentence.english:
        return None, [*sentence.unsupported, f"staged as: {sentence.english}"]
    performance, report = rehearse(plan(sentence), "a", world)
    return performance, faults_of(report)


def about(world: World) -> str:
    me = world.people["a"]
    return f"{world.set.name}, {me.body.look.name} on the {me.support} with {list(me.holding.values())}"


def main(starts: int, words: list[str]) -> None:
    cases, passed = [case for case in CASES if not words or any(word in case for word in words)], 0
    for case in cases:
        for seed in range(starts):
            text, world = start(case, seed)
            if faults := tried(text, world)[1]:
                print(f"  {case}, {seed}: {about(world)}: {'; '.join(faults)}", flush=True)
            passed += not faults
    print(f"{passed} of {starts * len(cases)} pass")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5, sys.argv[2:])
