"""The living base, on real bodies: stance, resting arms, gestures, listening, feeling and energy."""

from dataclasses import replace
from functools import reduce

import numpy as np
import pytest

from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import length, to_angles
from core.checks.checker import rehearse
from core.motion.base import manner
from core.motion.base.gesturing import PEAK_S
from core.motion.base.meanings import meanings, split
from core.program.moods import mixed_style, moods_of
from core.program.planning.planner import plan
from core.program.planning.sentence import Sentence
from core.program.syntax.parse import read_program
from core.scene.staging.placing import opened, seated
from core.world.serialize import pack, unpack
from core.world.set_files import find_set
from core.world.speech import estimate_speech
from core.world.things import Set
from core.world.world import World
from grammars.vocabulary import ARKIT_SHAPES

LINES = (
    "I went back to the office this morning, and the whole place was locked up.",
    "They told me it would stay open until the end of the month.",
    "Well, somebody changed the plan. Did you know about that?",
    "You could ask the porter. He always has a spare set of keys.",
)


def cast(*looks, stage=None, **fields):
    looks = looks or ("sam", "maya")
    world = opened({name: build_body(find_look(name)) for name in looks}, stage or Set(), {})
    return replace(
        world, people={who: replace(each, name=who, **fields) for who, each in world.people.items()}
    )


def say(world, line, who="sam", to="maya", program=None, moods=None, **rest):
    speech = estimate_speech(line)
    program = read_program(program) if program else plan(Sentence(), moods, speech_s=speech.end_s)
    performance, report = rehearse(program, who, world, speech, to, **rest)
    assert report.ok, report.failed
    return performance


def talk(world, lines=LINES):
    moves = []
    for number, line in enumerate(lines):
        who, to = list(world.people)[:: -1 if number % 2 else 1]
        moves.append(say(world, line, who, to))
        world = moves[-1].end
    return moves


def whole(moves, who):
    return reduce(lambda one, other: one.then(other), (each.clips[who] for each in moves))


def hand_speed(clip):
    """[F - 1] in metres a second, of the busier hand."""
    hands = [clip.posed.place(f"wrist.{side}") - clip.posed.place("root") for side in "LR"]
    return np.max(length(np.diff(hands, axis=1)), axis=0) * clip.fps


def shown(clip, shape):
    return clip.face[:, ARKIT_SHAPES.index(shape)]


@pytest.fixture
def prefer(monkeypatch):
    def only(**choices):
        for row in manner.MANNERS.values():
            for name, choice in choices.items():
                monkeypatch.setitem(row, name, {choice: 1})

    return only


@pytest.fixture(scope="module")
def moves():
    return talk(cast())


def test_people_stand_on_one_leg_with_the_other_knee_bent_and_change_it(moves):
    changes = 0
    for who in ("sam", "maya"):
        posed = whole(moves, who).posed
        tilt = np.degrees(to_angles(posed.turn("root"))[:, 2])
        assert 3 < np.median(np.abs(tilt)) < 6
        spans = [length(posed.place(f"upperleg01.{side}") - posed.place(f"foot.{side}")) for side in "LR"]
        settled = np.abs(tilt) > 3.5
        assert np.mean(np.sign(spans[0] - spans[1])[settled] == np.sign(tilt)[settled]) > 0.9
        changes += tilt.min() < -3 and tilt.max() > 3
    assert changes


def test_a_listener_is_still_and_then_moves(moves):
    turns = np.concatenate([each.clips[each.to].posed.turn("spine01") for each in moves])
    speeds = length(np.diff(np.degrees(to_angles(turns)), axis=0))
    assert np.percentile(speeds, 90) > 4 * np.percentile(speeds, 20)


@pytest.mark.parametrize("rest", ["clasped", "folded", "on_hip", "chin"])
def test_a_resting_pose_lasts_across_moves_and_is_left_for_an_action(prefer, rest):
    prefer(rests=rest)
    first = say(cast(), "Is that so?")
    world = unpack(pack(first.end), World)
    second = say(world, "I never knew.")
    assert second.end.people["maya"].demeanour.arms == rest
    posed = whole([first, second], "maya").posed
    assert all(np.ptp(posed.place(f"wrist.{side}")[:, 2]) < 0.08 for side in "LR")
    wave = say(second.end, "Hello.", "maya", "sam", "gesture name=wave")
    wrists = [wave.clips["maya"].posed.place(f"wrist.{side}")[45, 2] for side in "LR"]
    assert min(wrists) < wave.clips["maya"].posed.place("root")[45, 2] + 0.02 < 1.2 < max(wrists)


def test_someone_who_sits_crosses_their_legs_and_uncrosses_them_to_stand(prefer):
    prefer(seats="crossed")
    world = seated(cast(stage=find_set("cafe")), "maya", "chair")
    person = world.people["maya"]
    world = world.with_person(
        "maya", replace(person, demeanour=replace(person.demeanour, changes_s={"seat": 0}))
    )
    crossed = say(say(world, LINES[0]).end, "Well?")
    feet = [crossed.clips["maya"].posed.place(f"foot.{side}")[:, 2] for side in "LR"]
    assert np.abs(feet[0] - feet[1]).min() > 0.15
    assert say(crossed.end, "No.", "maya", "sam", "stand").end.people["maya"].posture == "stand"


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("Where are the keys?", ["question"]),
        ("That is not true.", ["deny"]),
        ("It wasn't mine.", ["deny"]),
        ("You promised.", ["you"]),
        ("I promised.", ["me"]),
        ("We need bread, fresh milk and butter.", ["list"] * 3),
        ("Well, Sam, the bus left.", []),
    ],
)
def test_the_words_call_for_their_strokes(line, wanted):
    (sentence,) = split(estimate_speech(line).words)
    called = [name for name in meanings(sentence).values() if name]
    assert called[-len(wanted) :] == wanted


def test_a_stroke_ends_on_its_stressed_word(prefer):
    prefer(rests="hanging", strokes="chop")
    move = say(cast(energy=1), "The second payment reached the main account on Monday morning.")
    posed = move.clips["sam"].posed
    height = np.max([posed.place(f"wrist.{side}")[:, 2] for side in "LR"], axis=0)
    peaks = [round((word.start_s + PEAK_S) * move.fps) for word in move.speech.words if word.stressed]
    struck = [at for at in peaks if at > 11 and height[at - 6] - height[at] > 0.03]
    assert len(struck) >= 3
    assert all(height[at] - height[at + 3] < 0.015 for at in struck)


def test_a_speaker_looks_away_and_is_back_by_the_end_of_the_line():
    move = say(cast(), LINES[0], moods={"nervous": 0.8})
    posed, target = move.clips["sam"].posed, move.start.people["maya"].eyes
    line = target - posed.place("eye.L")
    off = np.degrees(np.arccos(np.sum(-posed.turn("eye.L")[..., 1] * line, axis=1) / length(line)))
    assert off.max() > 14 and off[round(move.speech.end_s * move.fps)] < 7


def test_a_listener_reacts_during_the_line_and_the_feeling_lasts_and_fades():
    stirred = say(cast(), LINES[0], stirred={"maya": {"angry": 0.9, "neutral": 0.1}})
    frown = shown(stirred.clips["maya"], "browDownLeft")
    assert frown[0] < 0.05 and frown[stirred.frames // 2] > 0.8
    assert shown(say(cast(), LINES[0]).clips["maya"], "browDownLeft").max() < 0.05
    world, frowns = stirred.end, []
    for line in LINES:
        world = (move := say(world, line)).end
        frowns.append(shown(move.clips["maya"], "browDownLeft")[-1])
    assert frowns == sorted(frowns, reverse=True) and frowns[0] > 0.8 and frowns[-1] < 0.7


def test_energy_runs_from_nearly_still_to_broad():
    speeds = [hand_speed(say(cast(energy=each), LINES[0]).clips["sam"]).mean() for each in (0, 0.5, 1)]
    assert 3 * speeds[0] < speeds[1] < speeds[2]


def test_whoever_is_told_to_stand_still_makes_no_gesture(prefer):
    prefer(rests="hanging")
    clip = say(cast(energy=1), LINES[0], program="idle still=true").clips["sam"]
    assert hand_speed(clip)[:80].max() < 0.06


def test_a_style_gives_back_the_moods_that_it_was_mixed_from():
    found = moods_of(mixed_style({"sad": 0.5, "angry": 0.3}))
    assert found == pytest.approx({"sad": 0.5, "angry": 0.3}, abs=0.03)
    assert moods_of({"lift_cm": 15}) == {}


def test_a_thick_arm_that_is_twisted_is_kept_out_of_the_ribs():
    say(cast("smith", "maya"), "Well.", "smith", program="sleepy at 0.8\ngesture name=cross_arms")


def test_a_pose_for_one_shoulder_leaves_the_other_alone():
    posed = say(cast(), "Well.", program="pose\n at 10 shoulder.L rot 20,0,0").clips["sam"].posed
    left, right = (posed.place(f"upperarm01.{side}")[:, 2] for side in "LR")
    assert left[16] - left[0] > 0.03 and abs(right[16] - right[0]) < 0.015
