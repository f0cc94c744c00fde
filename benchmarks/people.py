"""Verbs for two, leaning, stumbling and falling, from random starts.

python -m benchmarks.people [STARTS [CASE…]]
"""

import sys
from collections.abc import Mapping
from dataclasses import replace

from benchmarks.contacts import miss_cm, random_world, show
from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.program.syntax.parse import read_program
from core.world.world import World

SEATED = tuple(f"sit on={seat}" for seat in ("chair", "armchair", "stool"))
DOWN = ("sit stay=true", "kneel stay=true", "fall", "sit on=chair")
CASES: Mapping[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    **{verb: ((f"{verb} target=B",), ()) for verb in ("hug", "kiss", "hold_hands", "shove", "slap", "grab")},
    "help_up": (("help_up target=B",), DOWN),
    "hug_seated": (("hug target=B",), SEATED),
    "others_seated": (
        tuple(f"{verb} target=B" for verb in ("kiss", "hold_hands", "shove", "slap", "grab")),
        SEATED,
    ),
    "lean": (("lean on=wall\nidle 48\nstand", "lean on=table\nidle 48\nstand"), ()),
    "stumble": (tuple(f"stumble dir={way}" for way in ("back", "forward", "left", "right")), ()),
    "fall": (("fall\nstand", "fall dir=forward\nstand", "fall\nstand", "fall dir=left\nstand"), ()),
}
"""What A does, and what B has done before. Each start takes the next of both."""


def start(seed: int, before: tuple[str, ...], style: str = "body") -> World:
    world = random_world(seed)
    for who, each in world.people.items():
        world = world.with_person(who, replace(each, body=build_body(find_look(each.body.look.name, style))))
    # There may be no room to lie down, so the next way of getting down is tried.
    for turn in range(len(before)):
        got_there, report = rehearse(
            read_program(f"neutral\n{before[(seed + turn) % len(before)]}"), "b", world
        )
        if got_there and report.ok:
            return got_there.end
    return world


def main(starts: int, cases: list[str]) -> None:
    for case in cases or CASES:
        (programs, before), passed, worst = CASES[case], 0, 0.0
        for seed in range(starts):
            program = read_program(f"neutral\n{(beats := programs[seed % len(programs)])}")
            performance, report = rehearse(program, "a", start(seed, before))
            show(seed, (beats.replace("\n", ", "), program, performance, report))
            if performance and report.ok:
                passed, worst = passed + 1, max(worst, miss_cm(program, performance))
        print(f"{case}: {passed} of {starts} pass, and their worst contact is {worst:.2f} cm off", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50, sys.argv[2:])
