"""Tables, shared seats, doors and windows, from random starts.

    python -m benchmarks.furniture [STARTS] [WORD...]

With any WORD, only the trials whose name holds one are run.
"""

import random
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from benchmarks.contacts import random_world
from core.checks.checker import rehearse, subject_of
from core.checks.contacts import misses
from core.checks.report import Report
from core.program.syntax.parse import read_program
from core.scene.staging.placing import seated, waiting_outside
from core.world.movables import track_of, widest
from core.world.performance import Performance
from core.world.set_files import ThingForm, with_thing
from core.world.things import Set
from core.world.world import World

ROOM = reduce(
    with_thing,
    (
        ThingForm(kind="table", at=[0, -0.6]),
        ThingForm(kind="chair", at=[0, -0.05]),
        ThingForm(kind="chair", name="end chair", at=[-0.85, -0.6], facing=90),
        ThingForm(kind="mug", at=[0.45, -0.8], on="table"),
        ThingForm(kind="counter", at=[-1.6, -3.1]),
        ThingForm(kind="stool", at=[-1.6, -2.5]),
        ThingForm(kind="sofa", at=[-2.2, 3.0]),
        ThingForm(kind="bench", at=[-3.6, -1.5], facing=90),
        ThingForm(kind="bed", at=[2.6, -2.7], facing=180),
        ThingForm(kind="steps", at=[2.8, 2.4]),
        ThingForm(kind="window", at=[0.6, 3.5]),
        ThingForm(kind="door", at=[4, 0], facing=-90),
        ThingForm(kind="door", name="other door", at=[-4, 1], facing=90),
    ),
    Set(room=(8, 7, 3)),
)


@dataclass(frozen=True)
class Trial:
    """A's moves, one after another. `{door}` and `{chair}` are drawn by chance."""

    moves: tuple[str, ...]
    shared: str | None = None
    """The seat that B is on already."""
    is_open: bool = False
    is_outside: bool = False
    has_mug: bool = False


TRIALS: Mapping[str, Trial] = {
    "sit at a table, and stand again": Trial(("sit on={chair}", "stand")),
    "sit at a counter, and stand again": Trial(("sit on=stool", "stand")),
    **{
        f"share the {seat}, and stand again": Trial((f"sit on={seat} beside=B", "stand"), seat)
        for seat in ("sofa", "bench", "bed", "steps")
    },
    "open a door": Trial(("open target={door}",)),
    "close a door": Trial(("close target={door}",), is_open=True),
    "slam a door": Trial(("close target={door} amount=1",), is_open=True),
    "knock on a door": Trial(("knock target={door}",)),
    "open a window": Trial(("open target=window",)),
    "close a window": Trial(("close target=window amount={amount}",), is_open=True),
    "knock on a window": Trial(("knock target=window amount={amount}",)),
    "exit by the door": Trial(("exit",)),
    "exit with a mug": Trial(("exit",), has_mug=True),
    "enter with a mug": Trial(("enter",), is_outside=True, has_mug=True),
    "exit, and slam the door": Trial(("exit target={door}\nclose target={door} amount=1",)),
    "knock from outside, and enter": Trial(("knock target=door\nenter",), is_outside=True),
    "enter, and close the door": Trial(("enter\nclose target=door",), is_outside=True),
}


def with_open(world: World, *names: str) -> World:
    """With those doors and windows standing open."""
    things = (each for each in world.set.things if each.name in names)
    poses = {each.name: tuple(track_of(each, np.array([widest(each)]))[0].tolist()) for each in things}
    return replace(world, things={**world.things, **poses})


def performed(trial: Trial, seed: int) -> Iterator[tuple[Performance | None, Report, float]]:
    """Each move until one fails, with its report and its worst contact in centimetres."""
    chance, world = random.Random(seed), random_world(seed, ROOM)
    blanks = {
        "door": chance.choice(["door", "other_door"]),
        "chair": chance.choice(["chair", "end_chair"]),
        "amount": round(chance.random(), 2),
    }
    if trial.shared:
        world = seated(world, "b", trial.shared)
    if trial.is_outside:
        world = waiting_outside(world, "a", world.people["a"].body)
    if trial.has_mug:
        world = world.with_person("a", replace(world.people["a"], holding={chance.choice("LR"): "mug"}))
    if trial.is_open:
        world = with_open(world, "door", "other_door", "window")
    for beats in trial.moves:
        world = replace(
            world, people={who: replace(each, name=who.upper()) for who, each in world.people.items()}
        )
        program = read_program(f"neutral\n{beats.format(**blanks)}")
        performance, report = rehearse(program, "a", world)
        found = misses(subject_of(performance, program, "a")) if performance else ()
        yield performance, report, max((each.value for each in found), default=0.0)
        if performance is None or not report.ok:
            return
        world = performance.end


def main(starts: int, *words: str) -> None:
    for name, trial in (
        (name, each) for name, each in TRIALS.items() if any(word in name for word in words or [""])
    ):
        passed, worst = 0, 0.0
        for seed in range(starts):
            _, reports, gaps = zip(*performed(trial, seed), strict=True)
            passed, worst = passed + reports[-1].ok, max(worst, *gaps)
            if not reports[-1].ok:
                look = random_world(seed, ROOM).people["a"].body.look.name
                failed = (
                    f"{each.detail} ({check} {each.value:.1f} at {each.frame})"
                    for check, each in reports[-1].failed.items()
                )
                print(
                    " ",
                    seed,
                    look,
                    f"move {len(reports)}:",
                    *failed,
                    *(each.message for each in reports[-1].errors),
                )
        print(f"{name}: {passed} of {starts} pass; worst contact {worst:.2f} cm", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50, *sys.argv[2:])
