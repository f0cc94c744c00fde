"""Seats, meeting hands and errands, from random starts: `python -m benchmarks.contacts [STARTS]`."""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

import numpy as np

from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import rehearse, subject_of
from core.checks.contacts import misses
from core.checks.report import Report
from core.program.planning.planner import plan
from core.program.schema import Program
from core.program.syntax.parse import read_program
from core.scene.staging.offers import offers
from core.scene.staging.stage import stage
from core.world.move import Action, Move
from core.world.performance import Performance
from core.world.set_files import ThingForm, find_set, with_thing
from core.world.solids import has_room, solids_of
from core.world.things import Set
from core.world.world import Presence, World
from grammars.vocabulary import ACTIONS, MOODS

LOOKS = ("child", "boy", "teenager", "maya", "old_woman", "woman", "sam", "smith")
SEATS = {"armchair": 0.4, "chair": 0.46, "stool": 0.62}
ROOM = reduce(
    with_thing,
    (
        ThingForm(kind="armchair", at=[-2, 1.5], facing=30),
        ThingForm(kind="chair", at=[0.2, 1.8], facing=-10),
        ThingForm(kind="stool", at=[2.2, 0.8], facing=-70),
        ThingForm(kind="table", at=[0, -0.3]),
        ThingForm(kind="cup", at=[0.4, -0.5], on="table"),
    ),
    Set(room=(8, 7, 3)),
)
MEETINGS = ("shake_hands target=B", "touch target=B", "pick_up target=cup\ngive to=B")
MOVES = 10
Trial = tuple[str, Program, Performance | None, Report]


def random_world(seed: int, stage: Set = ROOM) -> World:
    """Two people of any size, anywhere that there is room, facing any way."""
    chance, people = random.Random(seed), dict[str, Presence]()
    while len(people) < 2:
        spot = np.array([chance.uniform(-3, 3), chance.uniform(-2.2, 2)])
        is_apart = all(np.hypot(*(spot - each.place)) > 1 for each in people.values())
        if is_apart and has_room(stage, solids_of(stage), spot, 0.7):
            who, look = "ab"[len(people)], LOOKS[seed % len(LOOKS)] if not people else chance.choice(LOOKS)
            people[who] = Presence(
                build_body(find_look(look)), tuple(spot.tolist()), chance.uniform(-3.1, 3.1), name=who.upper()
            )
    return World(people, set=stage)


def tried(seed: int, beats: str) -> Trial:
    program = read_program(f"neutral\n{beats}")
    return beats.replace("\n", ", "), program, *rehearse(program, "a", random_world(seed))


def errands(seed: int) -> Iterator[Trial]:
    """A scene of moves drawn from what a shipped set offers, in any mood, with ordinary actions between."""
    chance = random.Random(seed)
    world = random_world(seed, find_set(("cafe", "living_room", "street")[seed % 3]))
    for number in range(MOVES):
        who, to = ("ab", "ba")[number % 2]
        offered = [each.action for each in offers(world, who)]
        kind = chance.choice(sorted({each.kind or "" for each in offered}))
        action = chance.choice([each for each in offered if each.kind == kind])
        if chance.random() < 0.35:
            action = Action(
                chance.choice([each for each in ACTIONS if each not in ("lie", "sit", "kneel", "crouch")]), to
            )
        sentence = stage(Move(who, to, None, "Well.", (action,)), world, {"a": "A", "b": "B"})
        program = plan(sentence, {chance.choice(MOODS): chance.uniform(0, 0.8)}, seed=seed)
        performance, report = rehearse(program, who, world, None, to)
        yield (
            f"{number} {sentence.english}",
            program,
            performance,
            replace(report, warnings=sentence.unsupported),
        )
        world = performance.end if performance and report.ok else world


def miss_cm(program: Program, performance: Performance) -> float:
    subjects = (subject_of(performance, program, who) for who in performance.clips)
    return max((each.value for subject in subjects for each in misses(subject)), default=0.0)


def show(seed: int, trial: Trial) -> None:
    what, _, _, report = trial
    if not report.ok or report.warnings:
        failed = [
            f"{name} {each.value:.1f} at {each.frame} ({each.who}: {each.detail})"
            for name, each in report.failed.items()
        ]
        looks = [each.body.look.name for each in random_world(seed).people.values()]
        print(
            " ",
            seed,
            looks[0],
            what,
            *failed,
            *(each.message for each in report.errors),
            *report.warnings,
            flush=True,
        )


def main(starts: int, parts: str = "seats hands errands") -> None:
    for beats in [*[f"sit on={name}" for name in SEATS if "seats" in parts], *MEETINGS * ("hands" in parts)]:
        trials = [tried(seed, beats) for seed in range(starts)]
        for seed, each in enumerate(trials):
            show(seed, each)
        worst = max(miss_cm(program, performance) for _, program, performance, _ in trials if performance)
        passed, seconds = (
            sum(each[3].ok for each in trials),
            np.mean([each[2].seconds for each in trials if each[2]]),
        )
        print(f"{trials[0][0]}: {passed} of {starts} pass; miss {worst:.2f} cm; {seconds:.1f} s on average")
    if "errands" in parts:
        counts = Counter[bool]()
        for seed in range(starts // 2):
            for each in errands(seed):
                show(seed, each)
                counts[each[3].ok] += 1
        print(f"errands: {counts[True]} of {counts.total()} first takes pass")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50, *sys.argv[2:3])
