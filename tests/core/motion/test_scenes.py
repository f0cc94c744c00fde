"""Moves among other people, and one after another."""

import numpy as np
import pytest

from core.base.errors import BadInput
from core.world.performance import Performance
from core.world.serialize import pack, unpack
from core.world.speech import estimate_speech
from core.world.world import LONE, Presence, World
from grammars.vocabulary import EXPRESSIONS, MOODS
from tests.rehearsal import body, facing, passing, perform, posed, shape, steps

LINE = "I really think that we should leave before the rain stops, Maya."


@pytest.fixture
def pair():
    return World({"a": Presence(body(), (-0.7, 0), np.pi / 2), "b": Presence(body("maya"), (0.7, 0), -1.1)})


def eyes_miss(performance, who, other):
    """Degrees between where one looks and the other's eyes."""
    mine, theirs = posed(performance, who), posed(performance, other)
    line = theirs.place("eye.L") - mine.place("eye.L")
    cosine = (line * (mine.turn("eye.L") @ [0, -1, 0])).sum(axis=1) / np.linalg.norm(line, axis=1)
    return np.degrees(np.arccos(cosine))


def test_targets_are_in_the_characters_own_frame(pair):
    end = passing("walk_to target=1,0", world=pair, who="a").end.people["a"]
    assert end.place == pytest.approx((-0.7, 1), abs=0.02)


def test_the_speaker_talks_and_the_listener_attends(pair):
    performance = passing("idle", line=LINE, world=pair, who="a", to="b")
    assert performance.seconds > estimate_speech(LINE).end_s > 3
    assert np.ptp(shape(performance, "jawOpen", "a")) > 0.3
    assert shape(performance, "jawOpen", "b").max() < 0.05
    assert shape(performance, "eyeBlinkLeft", "b").max() > 0.8
    assert max(np.median(eyes_miss(performance, *who)) for who in ("ab", "ba")) < 6
    assert max(np.ptp(posed(performance, "a").place(f"wrist.{side}")[:, 2]) for side in "LR") > 0.15


def test_the_mouth_is_a_track_of_its_own_on_top_of_the_expression():
    performance = passing("express keys=smile:1 @0 100", line="Mama, my map.")
    assert performance.clips[LONE].face[:, 24].max() < 0.1 < shape(performance, "jawOpen").max()
    assert shape(performance, "mouthSmileLeft")[10:40].min() > 0.6
    closed = [each.at_s for each in performance.speech.visemes if each.shape == "closed"]
    assert shape(performance, "jawOpen")[[round(24 * at) for at in closed]].mean() < 0.12


def test_a_listener_answers_a_smile_and_turns_to_a_speaker_behind(pair):
    assert shape(passing("express keys=laugh:1", world=pair, who="a"), "mouthSmileLeft", "b").max() > 0.3
    round_behind = passing("walk_to target=1.2,-1.4", "walk_to target=0.2,-2.8", "idle", world=pair, who="a")
    assert abs(round_behind.end.people["b"].bearing(round_behind.end.people["a"].eyes)) < 35


@pytest.mark.parametrize("name", EXPRESSIONS)
def test_an_expression_has_a_strength_and_lets_go(name):
    def strongest(strength):
        face = passing(f"express keys={name}:{strength}").face(LONE) - passing("idle @0 36").face(LONE)
        assert np.abs(face[-1]).max() < 0.02
        return face[18].max()

    assert strongest(0.4) == pytest.approx(0.4 * strongest(1), abs=0.05)
    assert strongest(1) > 0.4


def test_the_eyes_lead_the_head_and_the_head_the_chest():
    joints = posed(passing("look_at target=3,0,1.7 @0 60"))
    halfway = [
        np.argmax(turn > turn.max() / 2) for turn in (facing(joints, b) for b in ("eye.L", "head", "spine01"))
    ]
    assert halfway == sorted(set(halfway))
    assert abs(facing(joints, "head")[-1]) < 12


@pytest.mark.parametrize(
    "line", ["", "…", "🙂", "你好，世界。", "Привет, как дела?", "42!", "Hmm", "x" * 500]
)
def test_any_line_can_be_spoken(line):
    speech = estimate_speech(line)
    assert bool(speech.words) == any(letter.isalnum() for letter in line)
    assert all(word.start_s < word.end_s for word in speech.words)
    assert np.isfinite(passing("idle", line=line).face(LONE)).all()


def test_a_change_of_mood_between_moves_never_pops_or_puts_an_arm_through_a_hip(pair):
    world = pair
    for mood in MOODS:
        before = world.people["a"].tail
        performance = passing("idle", plan=f"{mood} at 1", line="Well, then.", world=world, who="a", to="b")
        if before:
            assert (
                np.linalg.norm(posed(performance, "a").places[0] - before.posed.places[-1], axis=1).max()
                < 0.03
            )
        world = performance.end


@pytest.mark.parametrize("frames", [14, 25, 31, 40])
def test_a_move_that_was_cut_mid_stride_is_stepped_out_of(frames):
    cut, _ = perform(f"24 {frames} 0 0.3", "walk distance=3 @0")
    assert "is cut at" in cut.warnings[0]
    joints = posed(passing("idle", world=cut.end))
    assert abs(joints.place("foot.L")[-1, 1] - joints.place("foot.R")[-1, 1]) < 0.01
    speeds = steps(np.concatenate([posed(cut).place("root")[-2:], joints.place("root")]))
    assert speeds.max() < speeds[0] + 0.002
    assert np.abs(np.diff(speeds)).max() < 0.01


def test_beats_past_the_limit_are_refused():
    performance, report = perform("walk distance=50 speed=0.3")
    assert performance is None
    assert "1,440 frames" in report.errors[0].message


def test_the_same_seed_gives_the_same_clip_and_another_does_not():
    first, again, other = (
        posed(passing(f"24 auto {seed} 1", "walk distance=2 @0")).places for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.allclose(first[:40], other[:40], atol=1e-3)


def test_a_performance_is_packed_exactly_and_damage_is_named(pair):
    performance = passing("sit stay=true", line=LINE, world=pair, who="a", to="b")
    data = pack(performance)
    back = unpack(data, Performance)
    assert (back.speech, back.spans, back.goals) == (performance.speech, performance.spans, performance.goals)
    assert np.array_equal(posed(back, "b").places, posed(performance, "b").places)
    next_moves = (passing("stand", world=each.end, who="a") for each in (back, performance))
    assert np.array_equal(*(posed(each, "a").places for each in next_moves))
    for damaged in (data[: len(data) // 2], b"", pack(pair)):
        with pytest.raises(BadInput, match="damaged"):
            unpack(damaged, Performance)
