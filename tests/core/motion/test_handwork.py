"""The verb `handle`. `benchmarks/handwork.py` tries each of its movements in furnished rooms."""

from dataclasses import replace
from functools import cache, reduce

import numpy as np
import pytest

from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import from_quaternion, length, unit
from core.checks.checker import rehearse
from core.motion.verbs.things.handwork.strokes import STROKES
from core.program.planning.planner import plan
from core.program.syntax.parse import read_program
from core.scene.staging.placing import Position, opened
from core.scene.staging.stage import as_asked, stage
from core.world.move import Action, Move
from core.world.set_files import ThingForm, with_thing
from core.world.speech import estimate_speech
from core.world.things import Set
from grammars.vocabulary.handwork import HANDWORK
from render.sound.spotting import hits_of
from render.storyboard.events import Event
from render.storyboard.wording import predicate

NAMES = {"a": "Sam", "b": "Maya"}
THINGS = (
    ThingForm(kind="table", at=[0, -0.75]),
    ThingForm(kind="door", at=[3, 2]),
    ThingForm(kind="envelope", name="tea towel", at=[0, -0.52], on="table"),
    ThingForm(kind="knife", at=[-0.3, -0.55], on="table"),
)


@cache
def world(*holding):
    """Sam stands at the table, and Maya is across it, to his left."""
    bodies = {who: build_body(find_look(name.lower())) for who, name in NAMES.items()}
    places = {"a": Position(0, -0.02, 0, holding=holding), "b": Position(0.8, -1.9, 200)}
    found = opened(bodies, reduce(with_thing, THINGS, Set()), places)
    return replace(found, people={who: replace(each, name=NAMES[who]) for who, each in found.people.items()})


def asked(words, *holding):
    return as_asked(Move("a", "b", None, "", (Action(text=words),)), world(*holding), NAMES)


def done(words, *holding):
    move, report = rehearse(plan(asked(words, *holding)), "a", world(*holding))
    assert report.ok, (report.errors, report.failed)
    return move


def reversals(values, least):
    """How often a track turns back after going at least that far."""
    turns = values[1:-1][np.diff(values)[:-1] * np.diff(values)[1:] < 0]
    return int((np.abs(np.diff(turns)) > least).sum())


@pytest.mark.parametrize("how", HANDWORK)
def test_each_movement_is_read_from_its_own_english(how):
    words = HANDWORK[how].format("the tea towel") + {"point": " at Maya"}.get(how, "")
    words += " to Maya" * (how in ("show", "hold_out", "hold_to", "turn"))
    sentence = asked(words)
    assert (sentence.english, sentence.unsupported) == (words, ())
    assert sentence.steps[0].args["how"] == how and (STROKES[how].keys or STROKES[how].moves)


@pytest.mark.parametrize(
    ("words", "english"),
    [
        ("cuts the tea towel with the knife", None),
        ("wipes the floor", None),
        ("rummages in a pocket", None),
        ("points the knife at the door", None),
        ("taps the table twice", None),
        ("shows Maya the knife", "shows the knife to Maya"),
        ("picks up the knife and turns it over", "picks up the knife, then turns over the knife"),
        ("bangs on the door", "knocks on the door"),
        ("points at the knife", "points at the knife"),
    ],
)
def test_other_wordings(words, english):
    sentence = asked(words)
    assert (sentence.english, sentence.unsupported) == (english or words, ())


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("clutches the table", "the table can't be picked up"),
        ("cuts the knife with the knife", "can't be used on itself"),
        ("points the table at Maya", "the table can't be picked up"),
        ("sprays the table at Maya", "only a thing that is moved in one hand"),
        ("wipes his hands on the tea towel", "nothing is done"),
    ],
)
def test_what_can_t_be_done_is_reported(words, why):
    sentence = asked(words)
    assert not sentence.steps and why in sentence.unsupported[0]


def test_a_wiping_hand_goes_to_and_fro_on_the_table_for_as_long_as_the_line():
    line = "I have told you a dozen times that this table is never going to come clean."
    sentence = stage(Move("a", None, None, line, (Action(text="wiping the table", at=0),)), world(), NAMES)
    speech = estimate_speech(line)
    move, report = rehearse(plan(sentence, speech_s=speech.end_s), "a", world(), speech)
    first, last = (round(24 * each) for each in (move.speech.words[0].start_s, move.speech.words[-1].end_s))
    palm = move.clips["a"].posed.spot("palm.R")[first:last]
    assert report.ok and np.abs(palm[:, 2] - 0.77).max() < 0.04
    assert reversals(palm[:, 0], 0.1) >= (last - first) // 8 - 3 > 6


def test_a_knife_chops_down_to_what_lies_on_the_table():
    move = done("chops the tea towel", "knife")
    track = move.things["knife"][20:-20]
    blade = track[:, :3] + from_quaternion(track[:, 3:]) @ [0, -0.1, 0]
    assert reversals(blade[:, 2], 0.04) >= 8
    assert length(blade - [0, -0.52, 0.74]).min() < 0.08 and "tea_towel" not in move.things


def test_a_thing_is_pointed_at_someone():
    move = done("points the knife at Maya", "knife")
    pose = move.things["knife"][35]
    assert from_quaternion(pose[3:]) @ [0, -1, 0] @ unit(world().people["b"].eyes - pose[:3]) > 0.85


def test_a_thing_is_swivelled_where_it_lies():
    pose = np.array(done("turns the tea towel to Maya").end.things["tea_towel"])
    assert pose[:3] == pytest.approx([0, -0.52, 0.74], abs=0.005)
    assert from_quaternion(pose[3:]) @ [0, -1, 0] == pytest.approx(unit(np.array([0.8, -1.38, 0])), abs=0.02)


def test_each_bang_is_heard():
    assert [hit.name for hit in hits_of(done("bangs on the table 3 times"))].count("knock") == 3


def test_a_drawer_is_opened_to_be_rummaged_in_and_shut_again():
    move = done("rummages in the table")
    (track,) = move.things.values()
    drawn = np.abs(track - track[0]).max(axis=1)
    is_out = drawn > 0.99 * drawn.max()
    assert drawn.max() > 0.1 and drawn[-1] < 1e-6
    assert reversals(move.clips["a"].posed.spot("palm.R")[is_out, 2], 0.05) >= 4


def test_a_storyboard_tells_it_in_the_same_words():
    table, knife = (world().set.thing(name) for name in ("table", "knife"))
    event = Event("a", "handle", {"target": "table", "how": "scrub", "tool": "knife"}, None, table, knife)
    assert predicate(event, NAMES, world().set) == "scrubs the table with the knife"


def test_with_no_target_and_empty_hands_it_is_refused():
    _, report = rehearse(read_program("neutral\nhandle how=shake"), "a", world())
    assert "Sam is not holding anything" in report.errors[0].message
