"""The verbs for things, from random starts: `python -m benchmarks.props [STARTS [VERB ...]]`."""

import random
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

import numpy as np

from benchmarks.contacts import LOOKS
from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import about_z
from core.checks.checker import rehearse, subject_of
from core.checks.contacts import misses
from core.checks.props import uses_missed
from core.checks.report import Report
from core.program.schema import Program
from core.program.syntax.parse import read_program
from core.scene.staging.placing import seated
from core.world.performance import Performance
from core.world.set_files import ThingForm, with_thing
from core.world.solids import has_room, solids_of
from core.world.things import KINDS, SHAPES, Set
from core.world.world import Presence, World

ROOM = reduce(
    with_thing,
    (
        ThingForm(kind="armchair", at=[-2, 1.5], facing=30),
        ThingForm(kind="round_table", name="side table", at=[-1.18, 1.5], size=(0.55, 0.55, 0.6)),
        ThingForm(kind="chair", at=[-0.95, -0.05]),
        ThingForm(kind="table", at=[0, -0.3]),
        ThingForm(kind="counter", at=[2.2, 2.2]),
    ),
    Set(room=(8, 7, 3)),
)
SEATS = {
    "armchair": ("side table", (-0.16, -0.04), (-0.02, -0.17)),
    "chair": ("table", (-0.46, -0.1), (-0.42, 0.22)),
}
"""The surface beside each seat, and two spots on it."""
SPOTS = (*SEATS.values(), ("table", (0.4, -0.22), (0.1, -0.22)), ("counter", (-0.3, -0.14), (0, -0.14)))
SMALL = ("keys", "phone", "letter", "pen", "envelope", "cigarette")
HELD = tuple(name for name, kind in KINDS.items() if kind.role == "held")
CASES: Mapping[str, tuple[str, tuple[str, ...]]] = {
    "pick_up": ("pick_up target=it\nidle 24", HELD),
    "put_down": ("pick_up target=it\nwalk_to target=B\nput_down", HELD),
    "give": ("pick_up target=it\ngive to=B", HELD),
    "take": ("take target=it from=B", HELD),
    "drink": ("drink target=it", ("cup", "glass", "mug", "bottle", "cup")),
    "eat": ("eat target=it", ("plate", "plate", "apple")),
    "smoke": ("smoke target=it", ("cigarette",)),
    "read": ("read target=it", ("letter", "book", "phone", "envelope", "book")),
    "open": ("open target=it\nidle 12\nclose target=it", ("book",)),
    "write": ("write target=it", ("pen letter", "pen letter", "pen envelope")),
    "phone": ("phone target=it", ("phone",)),
    "play": ("play target=it", ("guitar",)),
    "pour": ("pour target=it", ("bottle glass", "bottle cup", "bottle mug")),
    "pocket": ("pocket target=it", SMALL[:5]),
    "take_out": ("take_out target=it", SMALL[1:]),
    "slide": ("slide target=it", ("cup", "letter", "book", "keys", "glass", "plate", "phone")),
    "throw": ("throw target=it{to}", ("keys", "apple", "book", "phone", "cup")),
    "drop": ("drop target=it", HELD),
    "retrieve": ("drop target=it\npick_up target=it", HELD),
}
"""Each one's beats, and the kinds that are tried in turn. The first kind of a pair is called `it`."""
Trial = tuple[Program, Performance | None, Report]


def _is_tall(kind: str) -> bool:
    return (SHAPES.get(kind) or KINDS[kind]).size[2] > 0.3


def start(case: str, seed: int, kinds: str | None = None, style: str | None = None) -> World:
    """Two people of any size, anywhere. In two starts of five the doer is seated, by the things."""
    chance, kinds = random.Random(f"{case} {seed}"), kinds or CASES[case][1][seed % len(CASES[case][1])]
    seat = chance.choice(list(SEATS)) if chance.random() < 0.4 else None
    (under, *spots), stage = SEATS[seat] if seat else chance.choice(SPOTS), ROOM
    surface = ROOM.thing(under)
    assert surface
    for name, kind, spot in zip(("it", "other"), kinds.split(), spots, strict=False):
        at, facing = surface.position + about_z(surface.heading) @ [*spot, 0], chance.uniform(-180, 180)
        form = ThingForm(kind=kind, name=name, at=at[:2].tolist(), on=under, facing=facing)
        if _is_tall(kind) or (kind == "box" and (under != "table" or seat)):
            form = ThingForm(kind=kind, name=name, at=[2.4, -1.2], facing=facing)
        stage = with_thing(stage, form)
    people: dict[str, Presence] = {}
    while len(people) < 2:
        spot = np.array([chance.uniform(-3, 3), chance.uniform(-2.2, 2)])
        taken = [*(each.place for each in people.values()), *(each.position[:2] for each in stage.of("held"))]
        if all(np.hypot(*(spot - each)) > 1.2 for each in taken) and has_room(
            stage, solids_of(stage), spot, 0.8
        ):
            who, look = "ab"[len(people)], chance.choice(LOOKS) if people else LOOKS[seed % len(LOOKS)]
            body = build_body(find_look(look, style))
            people[who] = Presence(body, tuple(spot.tolist()), chance.uniform(-3.1, 3.1), name=who.upper())
    if case in ("take", "take_out"):
        who, owns = ("b", {"holding": {"R": "it"}}) if case == "take" else ("a", {"pockets": ("it",)})
        people[who] = replace(people[who], **owns)  # type: ignore[arg-type]
    elif seat and case != "pick_up" and _is_tall(kinds.split()[0]):
        people["a"] = replace(people["a"], holding={"R": "it"})
    world = seated(World(people, set=stage), "a", seat)
    if case == "take" and seat:
        me = world.people["a"]
        near = me.to_world([-0.25, -0.55, 0])[:2]
        world = world.with_person("b", replace(people["b"], place=tuple(near.tolist())))
    if case == "take":
        world = rehearse(read_program("neutral\nidle 2"), "b", world)[0].end  # type: ignore[union-attr]
    return world


def tried(case: str, seed: int, kinds: str | None = None, style: str | None = None) -> Trial:
    beats = CASES[case][0].format(to=(" to=B", "", " to=counter")[seed % 3])
    world = start(case, seed, kinds, style)
    beats = beats.removeprefix("pick_up target=it\n") if world.people["a"].holding else beats
    program = read_program(f"neutral\n{beats}")
    return program, *rehearse(program, "a", world)


def miss_cm(program: Program, performance: Performance) -> float:
    subjects = [subject_of(performance, program, who) for who in performance.clips]
    return max((each.value for one in subjects for each in (*misses(one), *uses_missed(one))), default=0)


def faults(case: str, seed: int, report: Report) -> str:
    world = start(case, seed)
    failed = [
        f"{name} {each.value:.2f} at {each.frame} ({each.who}: {each.detail})"
        for name, each in report.failed.items()
    ]
    me, (thing, *_) = world.people["a"], world.set.of("held")
    about = f"{case} {seed}, {me.body.look.name} on the {me.support}, {thing.kind} at {thing.position[2]:g} m"
    return f"  {about}: {'; '.join([*failed, *(each.message for each in report.errors)])}"


def main(starts: int, cases: list[str]) -> None:
    for case in cases:
        passed, worst, sat = 0, 0.0, 0
        for seed in range(starts):
            program, performance, report = tried(case, seed)
            if performance and report.ok:
                passed, worst = passed + 1, max(worst, miss_cm(program, performance))
                sat += performance.end.people["a"].support != "floor"
            else:
                print(faults(case, seed, report), flush=True)
        print(
            f"{case}: {passed} of {starts} pass, {sat} of them seated, with contacts within {worst:.1f} cm",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50, sys.argv[2:] or list(CASES))
