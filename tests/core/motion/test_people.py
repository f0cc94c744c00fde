"""Verbs for two, leaning and falling. `tests/test_verbs.py` has each of them pass the checks."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.contacts import random_world
from core.checks.checker import check
from core.program.english.parse import parse_sentence
from core.program.planning.planner import plan
from core.scene.staging.offers import offers
from core.scene.staging.stage import stage
from core.world.move import Action, Move
from core.world.set_files import ThingForm, with_thing
from core.world.things import Set
from core.world.world import LONE, Presence, World
from tests.rehearsal import body, facing, passing, perform, posed, program

ROOM = with_thing(Set(room=(5, 4, 3)), ThingForm(kind="chair", at=[1.2, 0.6]))


def pair(first="sam", second="maya"):
    a, b = Presence(body(first), (-0.6, 0), 1.5, name="A"), Presence(body(second), (0.6, 0), -1.5, name="B")
    return World({"a": a, "b": b}, set=ROOM)


def met(beat, world=None):
    """The performance, and the first and last frames of its contact."""
    performance = passing(beat, world=world or pair(), who="a")
    goal = next(each for each in performance.goals if each.kind == "meet")
    return performance, goal.first, goal.last


def shifted(performance, who, metres):
    clip = performance.clips[who]
    moved = replace(clip, path=clip.path + np.array([*metres, 0]))
    return replace(performance, clips={**performance.clips, who: moved})


def test_in_a_hug_all_four_hands_are_on_a_back_and_the_check_sees_a_miss():
    performance, first, last = met("hug target=B")
    frame = (first + last) // 2
    for who, other in ("ab", "ba"):
        theirs = posed(performance, other)
        for side in "LR":
            line = posed(performance, who).spot(f"palm.{side}")[frame] - theirs.place("spine02")[frame]
            assert (line @ theirs.turn("spine02")[frame])[1] > 0 and np.linalg.norm(line) < 0.3
    apart = check(shifted(performance, "b", (0.04, 0)), program("hug target=B"))
    assert "misses" in apart.failed["contacts"].detail


def test_a_slap_turns_the_head_on_the_frame_of_contact_and_not_before():
    performance, hit, _ = met("slap target=B side=R")
    turn = np.unwrap(facing(posed(performance, "b"), "head"), period=360)
    assert abs(turn[hit] - turn[hit - 4]) < 3 and turn[hit + 3] - turn[hit] < -30


def test_a_shove_sends_the_other_back_from_the_frame_of_contact_and_a_harder_one_further():
    travels = []
    for amount in (0.1, 1):
        performance, hit, _ = met(f"shove target=B amount={amount}", replace(pair(), set=Set()))
        x = performance.clips["b"].path[:, 0]
        assert abs(x[hit] - x[0]) < 0.02 < x[hit + 3] - x[hit]
        travels.append(x[-1] - x[hit])
    assert 0.3 < travels[0] < travels[1] - 0.3


def test_whoever_falls_stays_down_until_they_are_helped_up():
    assert "already standing" in perform("help_up target=B", world=pair(), who="a")[1].errors[0].message
    down = passing("fall", world=replace(pair(), set=Set()), who="b").end
    assert down.people["b"].posture == "lie" and down.people["b"].eyes[2] < 0.4
    assert met("help_up target=B", down)[0].end.people["b"].posture == "stand"


def test_someone_seated_is_kissed_where_they_sit():
    seated = passing("sit on=chair", world=pair(), who="b").end
    assert met("kiss target=B", seated)[0].end.people["b"].support == "chair"


def test_someone_seated_gets_up_for_a_hug_from_far_above_them():
    seated = passing("sit on=chair", world=pair(), who="b").end
    assert met("hug target=B", seated)[0].end.people["b"].posture == "stand"


@pytest.mark.parametrize("look", ["child", "teenager", "woman", "sam"])
def test_someone_who_falls_forward_lands_with_the_hands_apart_and_gets_up(look):
    performance = passing("fall dir=forward", "stand", look=look)
    joints = posed(performance)
    down = joints.place("head")[:, 2].argmin()
    assert np.linalg.norm(joints.spot("palm.L")[down] - joints.spot("palm.R")[down]) > 0.3
    assert performance.end.people[LONE].posture == "stand"


def test_a_lean_lasts_and_only_the_wall_makes_it_balanced():
    leaning = passing("lean on=wall", world=World.of_one(body(), ROOM)).end
    later = passing("idle 48", world=leaning)
    assert later.end.people[LONE].demeanour.leaning == "wall"
    unsupported = replace(later, goals=tuple(each for each in later.goals if each.kind != "lean"))
    assert "balance" in check(unsupported, program("idle 48")).failed
    assert not passing("stand", world=later.end).end.people[LONE].demeanour.leaning


def test_a_low_table_is_refused_as_a_support():
    room = with_thing(Set(), ThingForm(kind="round_table", name="table", at=[0, 1], size=(0.6, 0.6, 0.5)))
    assert "too low" in perform("lean on=table", world=World.of_one(body(), room))[1].errors[0].message


def test_a_tall_man_gets_low_enough_for_a_child_to_reach_his_shoulder():
    passing("touch target=B", world=random_world(8), who="a")


def test_no_model_is_offered_a_fight_with_a_child():
    adult, child = (
        {each.action.kind for each in offers(pair("sam", look), "a")} for look in ("maya", "child")
    )
    assert adult - child == {"shove", "slap", "grab"}


@pytest.mark.parametrize(
    ("text", "verbs"),
    [
        ("holds her hand", ["hold_hands"]),
        ("leans back against the wall", ["lean"]),
        ("trips and falls", ["stumble", "fall"]),
        ("bursts into tears", ["gesture"]),
        *((text, ["idle"]) for text in ("slaps her on the back", "blows her a kiss", "hugs his knees")),
        *(
            (text, ["idle"])
            for text in ("falls in love", "stumbles over his words", "cries out", "pushes back")
        ),
    ],
)
def test_english(text, verbs):
    sentence = stage(Move("a", "b", None, "", (Action(text=text),)), pair(), {"a": "A", "b": "B"})
    assert [step.verb for step in sentence.steps] == verbs


@pytest.mark.parametrize("text", ["tips his head to the right", "tips back"])
def test_tipping_is_no_misspelt_tripping(text):
    assert "stumble" not in [step.verb for step in parse_sentence(text).steps]


def test_a_stated_length_reaches_the_program_and_a_lone_figure_gets_up_from_a_fall():
    move = Move("a", "b", None, "", (Action(text="hugs her for 4 seconds"),))
    assert plan(stage(move, pair(), {"a": "A", "b": "B"})).beats[0].dur == 96
    assert parse_sentence("falls, then gets up").english == "falls, then stands up"
