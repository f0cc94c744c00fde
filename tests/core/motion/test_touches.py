"""Hands on bodies, and emotes. `benchmarks/touches.py` tries every part in every room."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.touches import NAMES, start, tried
from core.checks.checker import check
from core.program.planning.sentence import Step
from core.program.planning.step_builder import Outcome
from core.scene.staging.dry_run import DryRun
from core.scene.staging.stage import as_asked
from core.world.move import Action, Move
from grammars.vocabulary import ACTIONS, EMOTES
from grammars.vocabulary.touch_verbs import OWN_PARTS
from tests.rehearsal import passing, perform, pitch, posed, program, shape

STANDING, AT_A_TABLE, ON_A_SOFA = 0, 1, 2


def asked(text, world):
    return as_asked(Move("a", "b", None, "", (Action(text=text),)), world, NAMES)


def done(text, seed):
    performance, faults = tried(text, seed)
    assert not faults
    return performance


def contact(performance):
    return next(each for each in performance.goals if each.kind in ("meet", "touch"))


def test_each_wording_is_read_whole_and_said_back():
    world = start(STANDING, "ice pack")
    for text in (
        *(each["does"] for each in EMOTES.values()),
        *(f"touches the {part}" for part in OWN_PARTS[::8]),
        *("jerks the head at Ben", "jerks the head at the armchair", "holds the ice pack to the nose"),
        *("rubs Ben's cheek with the ice pack", "pushes Ben away"),
    ):
        sentence = asked(text, world)
        assert (sentence.steps[-1].english, sentence.unsupported) == (text, ())
    assert not set(EMOTES) & set(ACTIONS)


@pytest.mark.parametrize(
    ("text", "verbs"),
    [
        ("crosses the heart", ["emote"]),
        ("holds up fingers", ["emote"]),
        ("lets go of Ben", ["idle"]),
        ("rubs the neck", ["gesture"]),
        ("touches Ben's shoulder", ["touch"]),
        ("pushes Ben away hard", ["shove"]),
        ("breathes", ["idle"]),
        ("swallows a laugh", []),
        ("touches the subject", []),
    ],
)
def test_english(text, verbs):
    assert [step.verb for step in asked(text, start(STANDING)).steps] == verbs


def test_a_rub_moves_the_hand_over_the_part_and_the_check_sees_a_miss():
    performance = done("rubs the forehead", AT_A_TABLE)
    joints, goal = posed(performance, "a"), contact(performance)
    tips = (joints.place("finger3-3.R") - joints.spot("forehead"))[goal.first : goal.first + 24]
    assert np.linalg.norm(tips, axis=1).max() < 0.07 and np.ptp(tips, axis=0).max() > 0.02
    lower = replace(goal, value=tuple(np.subtract(goal.value, [0, 0, 0, 0, 0, 0.04])))
    report = check(replace(performance, goals=(lower,)), program("touch_self part=forehead"))
    assert "misses the forehead" in report.failed["contacts"].detail


def test_a_held_thing_comes_to_the_part():
    performance = done("holds the ice pack to the cheek", STANDING)
    at = contact(performance).first
    assert (
        np.linalg.norm(performance.things["ice_pack"][at, :3] - posed(performance, "a").spot("cheek.R")[at])
        < 0.09
    )


def test_two_on_a_sofa_keep_their_seats_for_a_pat_and_the_check_sees_a_miss():
    performance = done("pats Ben's knee", ON_A_SOFA)
    assert {performance.end.people[who].support for who in "ab"} == {"sofa"}
    goal = contact(performance)
    gaps = posed(performance, "a").spot(goal.subject) - posed(performance, "b").spot(goal.other_spot)
    gaps = np.linalg.norm(gaps, axis=1)[goal.first :][:16]
    assert gaps[0] < 0.02 and gaps.max() > 0.03 and gaps[6:].min() < 0.02
    higher = replace(goal, value=tuple(np.add(goal.value, [0, 0, 0, 0, 0, 0.04])))
    assert (
        "misses Ben's"
        in check(replace(performance, goals=(higher,)), program("idle")).failed["contacts"].detail
    )


def test_glasses_meet_and_someone_with_none_in_reach_is_named():
    things = done("clinks glasses with Ben", AT_A_TABLE).things
    assert np.linalg.norm(things["tea"][:, :2] - things["wine"][:, :2], axis=1).min() < 0.11
    report = perform("interact target=Ben how=clink", world=start(STANDING), who="a")[1]
    assert "Ben has no glass or cup within reach" in report.errors[0].message


def test_whoever_can_t_emote_on_their_seat_gets_up():
    steps = asked("puts the hands in the pockets", start(AT_A_TABLE, "tea")).steps
    assert steps[-1].verb == "emote" and "stand" in [step.verb for step in steps]


def test_someone_who_gets_up_from_a_table_for_a_hug_steps_clear_of_it():
    assert isinstance(DryRun(start(AT_A_TABLE), "a")([Step("hug", {"target": "Ben"}, "")]), Outcome)


def test_in_a_hug_on_a_bed_the_arm_between_the_two_stays_out_of_the_other():
    assert passing("hug target=Ben", world=start(16), who="a").end.people["a"].support == "bed"


def test_a_sleeper_sleeps_through_another_s_line_and_wakes_to_act():
    asleep = done("sleeps", ON_A_SOFA).end
    heard = passing("say", world=asleep, who="b", to="a", line="Are you awake?")
    assert shape(heard, "eyeBlinkLeft", "a").min() > 0.95 and pitch(posed(heard, "a"), "head").min() > 15
    woken = passing("gesture name=nod", world=heard.end, who="a")
    assert shape(woken, "eyeBlinkLeft", "a").min() < 0.5 and not woken.end.people["a"].demeanour.asleep
