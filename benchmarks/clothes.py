"""Stages each wording for clothes in furnished rooms, and counts the takes that pass every check.

python -m benchmarks.clothes [STARTS] [CASE ...]
"""

import random
import sys
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from benchmarks.trials import faults_of, named
from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import about_z
from core.checks.checker import rehearse
from core.checks.report import Report
from core.program.planning.planner import plan
from core.program.planning.sentence import Sentence
from core.scene.staging.placing import Position, opened
from core.scene.staging.stage import stage
from core.world.move import Action, Move
from core.world.performance import Performance
from core.world.set_files import ThingForm, find_set, with_thing
from core.world.world import World
from core.world.worn import GARMENTS
from grammars.vocabulary.clothes_verbs import ADJUSTED

NAMES = {"a": "Sam", "b": "Maya"}
ROOMS = ("kitchen", "living_room", "office", "cafe", "bedroom")
LOOKS = ("sam", "maya", "old_man", "woman", "teenager", "man", "old_woman")
KINDS = {**{kind: kind for kind in GARMENTS}, "locket": "keys", "blanket": "letter"}
CASES: Mapping[str, tuple[str, str, str]] = {
    **{f"on_{name}": (f"puts on the {name}", name, "") for name in KINDS},
    **{f"off_{name}": (f"takes off the {name}", name, "a") for name in KINDS},
    **{part: (f"adjusts the {part}", "", "") for part in ADJUSTED if part not in KINDS},
    **{f"adjust_{part}": (f"adjusts the {part}", "", "") for part in ADJUSTED if part in KINDS},
    **{f"her_{name}": (f"puts the {name} on Maya", name, "") for name in ("coat", "hat", "blanket")},
    **{f"off_her_{name}": (f"takes the {name} off Maya", name, "b") for name in ("coat", "hat")},
    "her_collar": ("adjusts Maya's collar", "", ""),
}
"""Each one's English, its prop, and who wears that at the start."""


def start(case: str, seed: int) -> World:
    """Each of the two is seated in half the starts. A prop lies on a surface, or is in hand."""
    (_, name, wearer), chance = CASES[case], random.Random(f"{case} {seed}")
    room = find_set(ROOMS[(seed + len(case)) % len(ROOMS)])
    seats = chance.sample([each.name for each in room.of("seat")] * 2, 2)
    seats[1] = "" if seats[0] == seats[1] else seats[1]
    small = [each.name for each in room.of("held") if max(each.size) < 0.25]
    held = [chance.choice(small)] * (chance.random() < 0.3 and bool(small))
    if name:
        room = replace(room, things=tuple(each for each in room.things if each.name != name))
        under = chance.choice(room.of("surface"))
        at = under.position + about_z(under.heading) @ np.multiply(under.size, [0.25, -0.15, 0])
        room = with_thing(room, ThingForm(kind=KINDS[name], name=name, at=at[:2].tolist(), on=under.name))
        held += [name] * (not wearer and chance.random() < 0.5)
    seats = [seats[0] * (seed % 2), seats[1] * (chance.random() < 0.5)]
    posture = "lie" if case == "her_blanket" and not seats[1] else "stand"
    positions = {
        "a": Position(seat=seats[0] or None, holding=tuple(held), anywhere=True),
        "b": Position(seat=seats[1] or None, posture=posture, anywhere=True),
    }
    if wearer:
        positions[wearer] = replace(positions[wearer], wearing=(name,))
    world = opened({who: build_body(find_look(chance.choice(LOOKS))) for who in NAMES}, room, positions)
    return named(world, NAMES)


def tried(english: str, world: World) -> tuple[Sentence, Performance | None, Report]:
    sentence = stage(Move("a", None, None, "", (Action(text=english),)), world, NAMES)
    return sentence, *rehearse(plan(sentence), "a", world)


def main(starts: int, cases: list[str]) -> None:
    total = 0
    for case in cases:
        for seed in range(starts):
            sentence, _, report = tried(CASES[case][0], world := start(case, seed))
            faults = [*sentence.unsupported, *faults_of(report)]
            total += not faults
            if faults:
                where = " and ".join(
                    f"{each.body.look.name} on the {each.support}" for each in world.people.values()
                )
                print(f"{case} {seed}, {world.set.name}, {where}: {'; '.join(faults)}", flush=True)
    print(f"{total} of {starts * len(cases)} pass")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 4, sys.argv[2:] or list(CASES))
