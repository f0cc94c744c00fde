"""Hands on bodies, from English, in the furnished rooms: `python -m benchmarks.touches [STARTS [CASE…]]`.

A take counts if the English is read with no note, and the planner's first program passes the checks.
"""

import random
import sys
from collections.abc import Mapping, Sequence
from functools import cache, reduce

import numpy as np

from benchmarks.business import keeps_seats
from benchmarks.trials import faults_of, named
from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.program.planning.planner import plan
from core.scene.staging.placing import Position, opened
from core.scene.staging.stage import stage
from core.world.move import Action, Move
from core.world.performance import Performance
from core.world.set_files import ThingForm, find_set, with_thing
from core.world.solids import has_room, solids_of
from core.world.world import World
from grammars.vocabulary import EMOTES
from grammars.vocabulary.touch_verbs import OTHERS_PARTS, OWN_PARTS

NAMES = {"a": "Ann", "b": "Ben", "c": "Cal"}
LOOKS = ("sam", "maya", "old_woman", "man", "woman", "teenager", "old_man", "young_woman")
LAYOUTS: Sequence[tuple[str, str | None, str | None]] = (
    ("living_room", None, None),
    ("kitchen", "chair", "other_chair"),
    ("office", "sofa", "sofa"),
    ("cafe", None, "other_chair"),
    ("kitchen", None, None),
    ("bedroom", "bed", "bed"),
    ("living_room", "armchair", None),
    ("kitchen", "back_chair", "chair"),
    ("office", None, "sofa"),
    ("cafe", "chair", "other_chair"),
    ("bedroom", None, None),
)
"""A set, and the seats of the doer and the other. With none they stand."""
PROPS = {"tissue": "letter", "razor": "pen", "ice_pack": "phone", "tea": "mug", "wine": "glass"}
CASES: Mapping[str, Sequence[str]] = {
    "other": [
        f"{('touches', 'pats', 'rubs', 'squeezes')[(n + turn) % 4]} Ben's {part}"
        for turn in range(4)
        for n, part in enumerate(OTHERS_PARTS)
    ],
    "other_with": ["wipes Ben's cheek with the tissue", "touches Ben's forehead with the ice pack"],
    "own": [f"{how} the {part}" for how in ("rubs", "touches") for part in OWN_PARTS],
    "own_with": [
        f"{('rubs', 'touches')[n % 2]} the {part} with the {('tissue', 'razor', 'ice pack')[n % 3]}"
        for n, part in enumerate(OWN_PARTS)
    ]
    + ["holds the ice pack to the forehead"],
    "emotes": [each["does"] for each in EMOTES.values()],
    "jabs": ["pokes Ben", "punches Ben's arm", "pushes Ben away", "takes Ben's arm"],
    "high_five": ["high-fives Ben"],
    "clink": ["clinks glasses with Ben"],
    "nudge": ["nudges Ben"],
    "whisper": ["whispers to Ben"],
    "arm_round": ["puts an arm round Ben"],
    "rest_head": ["rests the head on Ben's shoulder"],
    "kiss_hand": ["kisses Ben's hand"],
    "hug": ["hugs Ben"],
    "kiss": ["kisses Ben"],
    "hold_hands": ["holds hands with Ben"],
}


@cache
def start(seed: int, text: str = "") -> World:
    """One of `LAYOUTS`, with a bystander. The doer holds what the text names, and at times a mug."""
    chance, (name, *seats) = random.Random(seed), LAYOUTS[seed % len(LAYOUTS)]
    mine = [each for each in PROPS if each.replace("_", " ") in text] + ["tea"] * (seed % 3 == 2)
    held = {"a": ["tea"], "b": ["wine"]} if "glasses" in text else {"a": mine}
    forms = (ThingForm(kind=PROPS[each], name=each, at=[0, 0]) for own in held.values() for each in own)
    room, places = reduce(with_thing, forms, find_set(name)), dict[str, Position]()
    taken = [each.position[:2] for each in room.things if each.name in seats]
    for who, seat in zip(NAMES, (*seats, None), strict=True):
        while not seat:
            spot = np.array([chance.uniform(-2.5, 2.5), chance.uniform(-1.6, 1.6)])
            gaps = [np.hypot(*(spot - each)) for each in taken] or [1.5]
            if 1.1 < min(gaps) < 2.2 and has_room(room, solids_of(room), spot, 0.5):
                taken.append(spot)
                break
        at = (0, 0, 0) if seat else (*spot.tolist(), chance.uniform(-90, 90))
        places[who] = Position(*at, seat, holding=tuple(held.get(who, ())))
    bodies = {who: build_body(find_look(chance.choice(LOOKS))) for who in NAMES}
    return named(opened(bodies, room, places), NAMES)


def tried(text: str, seed: int) -> tuple[Performance | None, list[str]]:
    """The take, and what is wrong with it."""
    world = start(seed, text)
    sentence = stage(Move("a", "b", None, "", (Action(text=text),)), world, NAMES)
    if sentence.unsupported:
        return None, list(sentence.unsupported)
    performance, report = rehearse(plan(sentence), "a", world, None, "b")
    return performance, faults_of(report)


def main(starts: int, cases: list[str]) -> None:
    for case in cases or CASES:
        passed = kept = 0
        for seed in range(starts):
            performance, faults = tried(text := CASES[case][seed % len(CASES[case])], seed)
            passed += not faults
            kept += bool(performance and not faults and keeps_seats(performance))
            if faults:
                print(f"  {seed} {LAYOUTS[seed % len(LAYOUTS)]}, {text}: {'; '.join(faults)}", flush=True)
        print(f"{case}: {passed} of {starts} pass, and in {kept} of those nobody leaves a seat", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 48, sys.argv[2:])
