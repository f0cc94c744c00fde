"""Verbs done with full hands, and from seats, from random starts.

python -m benchmarks.business [STARTS [CASE…]]
"""

import random
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial, reduce

from benchmarks.contacts import LOOKS, random_world
from benchmarks.props import ROOM
from benchmarks.trials import faults_of
from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.checks.report import Report
from core.program.syntax.parse import read_program
from core.scene.staging.placing import Position, opened, waiting_outside
from core.world.performance import Performance
from core.world.set_files import ThingForm, with_thing
from core.world.things import Set
from core.world.world import World

LONG_SEATS = ("sofa", "bench", "bed", "steps")
AT_A_TABLE = (
    ThingForm(kind="table", at=[0, 0], size=(0.8, 0.8, 0.74)),
    ThingForm(kind="chair", at=[-0.62, 0], facing=90),
    ThingForm(kind="chair", name="other chair", at=[0.62, 0], facing=-90),
)
WITH_A_DOOR = with_thing(ROOM, ThingForm(kind="door", at=[4, -1], facing=-90))
Start = Callable[[int], World]


def holding(world: World, mine: str = "", theirs: str = "") -> World:
    """Each is given things of those kinds, the right hand's first. A `-` leaves a hand empty."""
    for who, kinds in (("a", mine), ("b", theirs)):
        held = {side: kind for side, kind in zip("RL", kinds.split(), strict=False) if kind != "-"}
        stage = reduce(with_thing, (ThingForm(kind=kind, at=[3.5, 3]) for kind in held.values()), world.set)
        person = replace(world.people[who], holding=held, name=who.upper())
        world = replace(world.with_person(who, person), set=stage)
    settled, _ = rehearse(read_program("neutral\nidle 26"), "a", world)
    assert settled
    return settled.end


def standing(mine: str, theirs: str, seed: int, is_outside: bool = False) -> World:
    world = random_world(seed, with_thing(WITH_A_DOOR, ThingForm(kind="apple", at=[0.4, -0.5], on="table")))
    return holding(waiting_outside(world, "a", world.people["a"].body) if is_outside else world, mine, theirs)


def sitting(how: str, mine: str, theirs: str, seed: int, style: str | None = None) -> World:
    """`beside` each other at the ends of a long seat, `across` a table, or with only `a` or `b` at it."""
    chance, seat = random.Random(seed), LONG_SEATS[(seed + seed // len(LOOKS)) % len(LONG_SEATS)]
    looks, way = (LOOKS[seed % len(LOOKS)], chance.choice(LOOKS)), chance.choice((-1, 1))
    if how == "beside":
        forms: tuple[ThingForm, ...] = (ThingForm(kind=seat, at=[0, 0]),)
        places = {"a": Position(-way, 0, 0, seat), "b": Position(way, 0, 0, seat)}
    else:
        forms, places = AT_A_TABLE, {"a": Position(seat="chair"), "b": Position(seat="other_chair")}
        if how != "across":
            about = Position(
                chance.uniform(-0.7, 0.7), way * chance.uniform(1.1, 1.7), chance.uniform(0, 360)
            )
            places["b" if how == "a" else "a"] = about
    bodies = {who: build_body(find_look(look, style)) for who, look in zip("ab", looks, strict=True)}
    return holding(opened(bodies, reduce(with_thing, forms, Set()), places), mine, theirs)


def _laden(beats: str, *loads: str, is_outside: bool = False) -> list[tuple[str, Start]]:
    """Each load is the doer's things, and after a `/` the other's."""
    return [(beats, partial(standing, *each.partition("/")[::2], is_outside=is_outside)) for each in loads]


def _seated(how: str, *verbs: str) -> list[tuple[str, Start]]:
    passing = {"give": ("give to=B", "letter", ""), "take": ("take target=mug from=B", "", "mug")}
    rows = (passing.get(verb, (f"{verb} target=B", "", "")) for verb in verbs)
    return [(beats, partial(sitting, how, mine, theirs)) for beats, mine, theirs in rows]


CASES: Mapping[str, list[tuple[str, Start]]] = {
    "hug_laden": _laden("hug target=B", "mug", "/mug", "phone mug", "mug/glass", "/letter keys"),
    "hands_laden": [
        *_laden("shake_hands target=B", "mug", "/letter"),
        *_laden("touch target=B", "keys glass"),
        *_laden("give to=B", "book/phone mug"),
        *_laden("pick_up target=apple", "mug bottle"),
    ],
    "door_laden": [
        *_laden("exit", "mug keys", "box", "glass bottle"),
        *_laden("exit\nclose target=door amount=1", "keys", "- letter"),
        *_laden("enter", "mug", "letter mug", is_outside=True),
    ],
    "hide": _laden("hide\nsit on=armchair\nstand\ngive to=B", "letter", "- phone", "knife", "bottle", "keys"),
    "fold": _laden(
        "fold\npocket target=letter\nread target=letter", "letter", "cigarette letter", "letter mug"
    ),
    "hug_beside": _seated("beside", "hug"),
    "beside": _seated(
        "beside", "give", "take", "touch", "hold_hands", "kiss", "slap", "grab", "shove", "shake_hands"
    ),
    "across": _seated("across", "give", "take", "hold_hands", "shake_hands", "give"),
    "one_seated": [
        *_seated("a", "give", "take", "shake_hands"),
        *_seated("b", "give", "take", "touch", "shake_hands"),
    ],
}
"""What A does, and from what start. Each seed takes the next."""


def tried(case: str, seed: int) -> tuple[str, Performance | None, Report]:
    beats, start = CASES[case][seed % len(CASES[case])]
    return beats, *rehearse(read_program(f"neutral\n{beats}"), "a", start(seed))


def keeps_seats(performance: Performance) -> bool:
    before, after = (each.people.items() for each in (performance.start, performance.end))
    return [each.support for _, each in before] == [each.support for _, each in after]


def main(starts: int, cases: list[str]) -> None:
    for case in cases or CASES:
        passed = kept = 0
        for seed in range(starts):
            beats, performance, report = tried(case, seed)
            is_kept = performance is not None and keeps_seats(performance)
            passed, kept = passed + report.ok, kept + (report.ok and is_kept)
            if not (report.ok and is_kept):
                why = faults_of(report) or ["someone gets up"]
                print(f"  {seed} {LOOKS[seed % len(LOOKS)]}, {beats!r}: {'; '.join(why)}", flush=True)
        print(f"{case}: {passed} of {starts} pass, and in {kept} of those nobody leaves a seat", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50, sys.argv[2:])
