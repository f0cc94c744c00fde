"""Directions about places, lasting poses and the feet, typed in furnished sets from random starts.

python -m benchmarks.footing [STARTS [WORDS…]]

With words, only the wordings that contain one of them are tried.
"""

import random
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.contacts import LOOKS
from benchmarks.trials import faults_of, named
from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.program.planning.planner import plan
from core.scene.staging.others import stage_all
from core.scene.staging.placing import Position, opened
from core.world.move import Action, Move
from core.world.performance import Performance
from core.world.set_files import find_set
from core.world.solids import has_room, solids_of
from core.world.things import Set
from core.world.world import World

SETS = ("kitchen", "living_room", "office", "cafe", "bedroom")
NAMES = {"a": "Ann", "b": "Ben", "c": "Cy"}
LISTENS, LINE = "listens", "I told you about it on Tuesday, and you said it could wait."
"""In a move so worded, Ben says the line."""
KINDS: Mapping[str, Sequence[str]] = {
    "thing": ("table", "desk", "chair", "armchair", "sofa", "bed", "counter", "cabinet", "door", "window"),
    "prop": ("mug", "cup", "book", "phone", "letter", "bottle"),
    "table": ("table", "desk", "round_table"),
    "bed": ("bed", "sofa", "bench"),
    "top": ("table", "desk", "counter", "cabinet"),
    "desk": ("table", "desk"),
    "kicked": ("table", "chair", "sofa", "bed", "door", "fridge", "counter"),
}
"""What each blank in a wording is filled with."""
WORDINGS = (
    *("runs up to Ben", "runs to the {thing}", "lunges at Ben", "lunges for the {prop}"),
    *("backs up to the {thing}", "backs up to the wall", "backs away from Ben", "steps toward Ben"),
    *("steps between Ben and Cy", "stands behind Ben", "stands beside Ben", "stands behind the {table}"),
    *(
        "follows Ben",
        "leaves with Ben",
        "walks with Ben to the {thing}",
        "circles the {table}",
        "circles Ben",
    ),
    *("crosses the room", "turns to the {thing}", "turns away", "turns round", "kneels by the {thing}"),
    *("kneels by Ben", "crouches by the {thing}", "crouches by Ben", "crouches behind the {table}"),
    *("bends over the {table}", "bends over the {prop}", "bends down"),
    *("sits on the floor by the {thing}", "sits on the floor against the wall"),
    *(
        "lies on the {bed}/speaks/listens/stands up",
        "lies on the {bed}/looks at Ben/sits up",
        "sits on the {top}/speaks/stands up",
    ),
    *("puts the head on the {desk}/listens/sits up", "puts the feet up/listens/puts the feet down"),
    *("crosses the legs/listens/stands up", "draws up the knees/listens/stands up"),
    *("sits down/slumps/speaks/sits up", "sits down/leans back/listens/stands up", "sits down/sits up"),
    *("sits on the floor/draws up the knees/stands up", "lies down/sits up"),
    *(
        "kicks the {kicked}",
        "picks up the {prop}/kicks the {prop}",
        "stamps",
        "taps a foot",
        "wipes the feet",
    ),
    *("stands on tiptoe", "dances", "dances with Ben", "spins round"),
)
"""A `/` parts moves that follow each other."""


def world_of(stage: Set, positions: Mapping[str, Position], looks: Sequence[str]) -> World:
    bodies = {who: build_body(find_look(look)) for who, look in zip(positions, looks, strict=False)}
    world = opened(bodies, stage, positions)
    return named(world, NAMES)


def start(wording: str, seed: int) -> tuple[str, World]:
    """Ann is seated in a third of the starts, and holds a thing in a third. Ben is seated in a quarter."""
    chance = random.Random(f"{wording} {seed}")
    kinds = next((kinds for blank, kinds in KINDS.items() if f"{{{blank}}}" in wording), None)
    sets = [each for each in map(find_set, SETS) if not kinds or any(t.kind in kinds for t in each.things)]
    stage = sets[(seed + len(wording)) % len(sets)]
    target = chance.choice([each for each in stage.things if not kinds or each.kind in kinds])
    seats = [each.name for each in stage.of("seat") if each is not target]
    chance.shuffle(seats)
    solids, spots, positions = solids_of(stage), list[np.ndarray](), {}
    for who, is_seated in zip("abc", (seed % 3 == 1, seed % 4 == 2, False), strict=True):
        spot = np.full(2, 99.0)
        while not has_room(stage, solids, spot, 0.6) or any(np.hypot(*(spot - each)) < 1.2 for each in spots):
            spot = np.array([chance.uniform(-3, 3), chance.uniform(-2, 2)])
        spots.append(spot)
        standing = Position(*spot.tolist(), chance.uniform(-180, 180))
        positions[who] = Position(seat=seats.pop()) if is_seated and seats else standing
    if "Cy" not in wording and seed % 5:
        del positions["c"]
    if seed % 3 == 2:
        props = [each.name for each in stage.things if each.kind in KINDS["prop"] and each is not target]
        positions["a"] = replace(positions["a"], holding=(chance.choice(props),))
    looks = [chance.choice(LOOKS) for _ in positions]
    words = wording.format_map(dict.fromkeys(KINDS, target.name.replace("_", " ")))
    return words, world_of(stage, positions, looks)


def acted(words: str, world: World, line: str = "") -> tuple[Performance | None, str]:
    """The planner's first take, with no fallback, and what is wrong with it."""
    who, to = "ba" if words == LISTENS else "ab"
    actions, line = ((), LINE) if words == LISTENS else ((Action(text=words),), line)
    move, names = Move(who, to, None, line, actions), {each: NAMES[each] for each in world.people}
    sentence, parts = stage_all(move, world, names)
    if sentence.unsupported:
        return None, "; ".join(sentence.unsupported)
    others, speech = {part.who: plan(theirs) for part, theirs in parts}, move.speech() if line else None
    performance, report = rehearse(plan(sentence), who, world, speech, to, others=others)
    return performance, "; ".join(faults_of(report))


def tried(wording: str, seed: int) -> str:
    words, world = start(wording, seed)
    me = world.people["a"]
    for each in words.split("/"):
        performance, why = acted(each, world, LINE * (each == "speaks"))
        if why or performance is None:
            return f"{world.set.name}, {me.body.look.name} on the {me.support}, {each!r}: {why}"
        world = performance.end
    return ""


def main(starts: int, only: Sequence[str]) -> None:
    for wording in (each for each in WORDINGS if not only or any(word in each for word in only)):
        failures = [f"\n  {seed} {why}" for seed in range(starts) if (why := tried(wording, seed))]
        print(f"{wording}: {starts - len(failures)} of {starts}", *failures, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 12, sys.argv[2:])
