"""Walks every verb of the vocabulary through the program: offered, read, compiled, checked and framed."""

import re
from dataclasses import replace
from functools import reduce
from pathlib import Path

import pytest

from benchmarks.furniture import with_open
from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.motion.capture import library
from core.motion.capture.importing import read_motion
from core.motion.verbs.registry import WRITERS
from core.program.planning.planner import plan
from core.scene.operations.sandbox import Piece
from core.scene.staging.offers import CONDITIONS, offers
from core.scene.staging.placing import waiting_outside
from core.scene.staging.stage import opening_world, stage
from core.world.move import Action, Move
from core.world.set_files import ThingForm, find_set, with_thing
from grammars.vocabulary import ACTIONS, ALL_ACTIONS, VERBS
from render import plan_shots
from tests.captures import bvh_text, source

NAMES = {"a": "Sam", "b": "Maya"}
COMPOSED = {
    "idle": "waits",
    "walk": "turns right, then walks 0.5 m",
    "run": "turns right, then runs 0.6 m",
    "run_to": "runs 0.6 m to the right",
    "say": "nods, then speaks",
    "sound": "hears the doorbell",
    "turn": "turns left",
    "express": "smiles",
    "hand": "makes a fist",
    "reach": "reaches out",
    "pose": "tilts the head to the left",
    "gesture": "waves",
    "enter": "comes in",
    "place": "stands beside Maya",
    "back": "backs away from Maya",
    "circle": "circles Maya",
    "accompany": "walks with Maya to the counter",
    "lunge": "lunges at Maya",
    "bend": "bends down",
    "lie_on": "lies on the sofa",
    "settle": "puts the feet up",
    "foot": "stamps",
    "kick": "kicks the stool",
    "dance": "dances",
    "hide": "hides the letter behind his back",
    "fold": "folds the letter",
    "move_seat": "pulls out the corner chair",
    "put": "puts the cup by the candle",
    "toss": "throws the cup at Maya",
    "knock_over": "knocks over the cup",
    "switch": "switches off the lights",
    "draw_curtains": "closes the curtains",
    "lay_hand": "pats Maya's arm",
    "interact": "high-fives Maya",
    "touch_self": "rubs the forehead",
    "emote": "sneezes",
    "put_on": "puts on the keys",
    "take_off": "puts on the keys, then takes them off",
    "adjust": "adjusts the tie",
    "handle": "taps the table",
}
"""English for the verbs that have no action of their own for a speaker to choose."""


def opening():
    bodies = {who: build_body(find_look(name.lower())) for who, name in NAMES.items()}
    world = opening_world(bodies, find_set("cafe"))
    return replace(world, people={who: replace(each, name=NAMES[who]) for who, each in world.people.items()})


def worlds():
    """Between them, these allow every action."""
    yield (world := opening())
    me = world.people["a"]
    yield world.with_person("a", replace(me, holding={"R": "cup"}))
    sit = plan(stage(Move("b", "a", None, "", (Action("sit"),)), world, NAMES))
    yield rehearse(sit, "b", world)[0].end
    yield with_open(world, "window")
    yield (world := with_props(world))
    yield world.with_person("a", replace(me, holding={"R": "keys"}, pockets=("phone",), place=(-1.2, 0.0)))
    yield world.with_person("b", replace(world.people["b"], holding={"R": "keys"}))


def with_props(world):
    """And a table between the two."""
    kinds = ("phone", "letter", "pen", "apple", "keys", "cigarette")
    forms = [
        ThingForm(kind="table", name="desk", at=[0, -0.85], size=(1.2, 0.5, 0.74)),
        ThingForm(kind="guitar", at=[0.2, 0.9]),
        *(ThingForm(kind=kind, at=[0.2 * n - 0.5, -0.75], on="desk") for n, kind in enumerate(kinds[::-1])),
    ]
    return replace(world, set=reduce(with_thing, forms, world.set))


def offered(verb):
    """A world, and one of the verb's actions that is on offer there."""
    for world in worlds():
        on_offer = [each.action for each in sorted(offers(world, "a"), key=lambda each: each.metres)]
        for action in [*on_offer, *map(Action, ACTIONS)]:
            if action.kind in VERBS[verb].actions:
                return world, action
    raise AssertionError(f"{verb} is never offered")


@pytest.mark.parametrize("verb", VERBS)
def test_a_verb_is_offered_read_compiled_checked_and_framed(verb, tmp_path):
    if "motion" in VERBS[verb].needs:
        (file := tmp_path / "clap.bvh").write_text(bvh_text(source("gesture name=clap")))
        library.keep_motion(read_motion(file)[0], "juggle", "")
    world, action = (opening(), Action(text=COMPOSED[verb])) if verb in COMPOSED else offered(verb)
    if verb in ("put_on", "take_off", "hide", "fold"):
        world = with_props(world)
    if verb == "lie_on":
        world = replace(world, set=with_thing(world.set, ThingForm(kind="sofa", at=[-1.5, -1.5], facing=180)))
    if verb == "enter":
        world = waiting_outside(world, "a", world.people["a"].body)
    if verb == "stand":
        kneel = plan(stage(Move("a", "b", None, "", (Action("kneel"),)), world, NAMES))
        world = rehearse(kneel, "a", world)[0].end

    for said in (action, Action(text=action.english(NAMES))):
        sentence = stage(Move("a", "b", None, "Hello." * (verb == "say"), (said,)), world, NAMES)
        assert verb in [step.verb for step in sentence.steps] and not sentence.unsupported, said

    performance, report = rehearse(plan(sentence), "a", world)
    assert report.ok, (report.errors, report.failed)
    assert verb in [span.verb for span in performance.spans]
    (shots,) = plan_shots([performance])
    assert (shots[0].first, shots[-1].end) == (0, performance.frames)
    assert any("a" in shot.people for shot in shots)


@pytest.mark.parametrize("verb", [name for name, verb in VERBS.items() if verb.example])
def test_a_verb_s_example_shows_it(verb):
    assert verb in [beat.verb for beat in Piece("Verbs", verb).program().beats]


def test_each_verb_has_a_writer_and_each_action_s_condition_a_test():
    assert set(WRITERS) == set(VERBS)
    assert {action.when for action in ALL_ACTIONS.values()} - {None} <= set(CONDITIONS)


@pytest.mark.parametrize(("verb", "writer"), [("shake_hands", "two_person.py")])
def test_only_the_vocabulary_the_writer_and_the_registry_name_a_verb(verb, writer):
    root = Path(__file__).parents[1]
    sources = (
        each
        for package in ("core", "render", "director", "grammars")
        for each in (root / package).rglob("*.py")
    )
    naming = {each.name for each in sources if re.search(rf"\b{verb}\b", each.read_text(encoding="utf-8"))}
    assert naming == {"verbs.py", writer, "registry.py"}
