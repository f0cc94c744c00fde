from itertools import pairwise

import numpy as np
import pytest

from core.body.skeleton import SIGN
from core.motion.tracks.footwork import Footwork
from core.world.world import LONE
from tests.rehearsal import facing, knee, passing, perform, posed, steps


def middle(track):
    return track[len(track) // 4 : -len(track) // 4]


@pytest.mark.parametrize("look", ["sam", "maya", "old_man"])
def test_a_walk_lies_within_the_captured_ranges(look):
    joints = posed(passing("walk distance=8", look=look))
    low, median, peak = np.percentile(middle(knee(joints)), [5, 50, 100])
    assert 3 <= low <= 7
    assert 10 <= median <= 23
    assert 55 <= peak <= 74
    assert 0.023 <= np.ptp(middle(joints.place("root")[:, 2])) <= 0.061
    wrist, ankle = (middle(joints.place(b) - joints.place("root"))[:, 1] for b in ("wrist.L", "foot.L"))
    assert -0.95 <= np.corrcoef(wrist, ankle)[0, 1] <= -0.5


@pytest.mark.parametrize("speed", [2, 3, 6])
def test_a_run_lies_within_the_captured_ranges_and_leaves_the_floor(speed):
    performance = passing(f"run distance={8 * speed} speed={speed}")
    joints = posed(performance)
    assert 85 <= middle(knee(joints)).max() <= 125
    assert 0.06 <= np.ptp(middle(joints.place("root")[:, 2])) <= 0.17
    assert np.median(middle(steps(performance.clips[LONE].path * [1, 1, 0]))) * 24 == pytest.approx(
        speed, rel=0.06
    )
    lowest = np.min(
        [joints.spot(f"{spot}.{side}")[:, 2] for spot in ("heel", "tip") for side in "LR"], axis=0
    )
    assert middle(lowest).max() > 0.01


def test_the_heel_lands_first_and_the_toes_leave_last():
    joints = posed(passing("walk distance=4"))
    heel, tip = (joints.spot(f"{name}.L")[:, 2] < 0.004 for name in ("heel", "tip"))
    down = (heel | tip).astype(int)
    landings, leavings = np.flatnonzero(np.diff(down) > 0) + 1, np.flatnonzero(np.diff(down) < 0)
    assert len(landings) >= 3
    assert all(heel[frame] and not tip[frame] for frame in landings[:-1])
    assert all(tip[frame] and not heel[frame] for frame in leavings)


def test_a_walk_starts_with_a_shift_of_weight_and_ends_with_the_feet_together():
    joints = posed(passing("walk distance=3"))
    lifted = np.argmax(joints.spot("tip.R")[:, 2] > 0.004)
    assert joints.place("root")[lifted + 2, 0] - joints.place("root")[0, 0] > 0.01
    assert joints.place("foot.L")[-1, 1] == pytest.approx(joints.place("foot.R")[-1, 1], abs=0.005)
    assert joints.place("root")[-1, 1] == pytest.approx(-3, abs=0.03)


def test_a_50_m_walk_is_as_clean_as_a_1_m_one():
    (_, near), (far_off, far) = perform("walk distance=1"), perform("walk distance=50")
    assert far.ok
    assert far.checks["foot_slide"].value < max(2 * near.checks["foot_slide"].value, 0.2)
    assert far_off.end.people[LONE].place[1] == pytest.approx(-50)
    assert np.abs(far_off.clips[LONE].pelvis[:, :2]).max() < 0.1


@pytest.mark.parametrize("target", [(2, 1), (-1, -3), (0, 2), (0.3, 0), (0.01, 0.01)])
def test_walk_to_ends_on_its_target(target):
    end = passing(f"walk_to target={target[0]},{target[1]}").end.people[LONE]
    assert end.place == pytest.approx(target, abs=0.02)


@pytest.mark.parametrize("degrees", [15, 90, -135, 180])
def test_a_turn_steps_round_by_its_angle(degrees):
    performance = passing(f"turn deg={degrees}")
    joints = posed(performance)
    assert np.degrees(performance.end.people[LONE].heading) == pytest.approx(degrees)
    assert np.unwrap(facing(joints, "root"), period=360)[-1] == pytest.approx(degrees, abs=3)
    assert all(joints.spot(f"tip.{side}")[:, 2].max() > 0.01 for side in "LR")


def test_distance_runs_from_the_current_heading():
    end = passing("turn deg=90", "walk distance=2").end.people[LONE]
    assert end.place == pytest.approx((2, 0), abs=0.08)


def test_one_walk_flows_into_the_next():
    performance = passing("walk distance=3", "walk distance=3 speed=1.3")
    assert middle(steps(performance.clips[LONE].path * [1, 1, 0])).min() * 24 > 0.7


def test_a_second_beat_of_the_legs_waits_and_says_so():
    performance = passing("walk distance=2 @0", "turn deg=90 @10")
    walk, turn = performance.spans
    assert turn.start == walk.end
    assert "b1 (turn) waits" in performance.warnings[0]


@pytest.mark.parametrize(("height", "distance"), [(0.1, 1.5), (0.3, 0), (0.6, 1)])
def test_a_jump_is_ballistic(height, distance):
    performance = passing(f"jump height={height} distance={distance}")
    pelvis = posed(performance).place("root")[:, 2]
    apex = int(np.argmax(pelvis))
    assert np.diff(pelvis[apex - 1 : apex + 2], n=2)[0] * 24**2 == pytest.approx(-9.81, rel=0.1)
    assert pelvis[apex] - pelvis[0] == pytest.approx(height, abs=0.05)
    assert performance.end.people[LONE].place == pytest.approx((0, -distance), abs=0.01)


@pytest.mark.parametrize("fps", [25, 30])
def test_a_beat_takes_the_same_time_at_any_frame_rate(fps):
    usual = passing("walk distance=2", "gesture name=wave")
    other = passing(f"{fps} auto 0 0.3", "walk distance=2", "gesture name=wave")
    assert other.fps == fps
    assert other.seconds == pytest.approx(usual.seconds, abs=0.06)


def speeds(performance):
    return 24 * steps(performance.clips[LONE].path * [1, 1, 0])


def turned_on_the_spot(performance):
    """In degrees, while the body goes slower than a shuffle."""
    turning = np.abs(np.diff(performance.clips[LONE].path[:, 2]))
    return np.degrees(turning[speeds(performance) < 0.15].sum())


@pytest.mark.parametrize("look", ["sam", "child"])
@pytest.mark.parametrize(
    ("beats", "place", "degrees"),
    [
        ("walk_to target=2,2", (2, 2), 135),
        ("turn deg=-180 | walk distance=2", (0, 2), -180),
        ("walk distance=2 | turn deg=90", (0, -2), 90),
        ("walk distance=2 | turn deg=-90 | walk distance=2", (-2, -2), -90),
        ("turn deg=90 | run distance=5", (5, 0), 90),
    ],
)
def test_a_walk_turns_as_it_goes(beats, place, degrees, look):
    performance = passing(*beats.split(" | "), look=look)
    end = performance.end.people[LONE]
    assert (*end.place, np.degrees(end.heading)) == pytest.approx((*place, degrees), abs=0.01)
    assert turned_on_the_spot(performance) < 0.3 * abs(degrees)
    assert not performance.warnings
    assert all(a.start < a.end == b.start for a, b in pairwise(performance.spans))


def test_a_turn_with_a_duration_or_after_a_pause_is_made_on_the_spot():
    flowing = passing("turn deg=90", "walk distance=2")
    for beats in (("turn deg=90 24", "walk distance=2"), ("walk distance=2", "idle 2", "turn deg=90")):
        assert turned_on_the_spot(apart := passing(*beats)) > 60
        assert apart.seconds > flowing.seconds + 0.5


@pytest.mark.parametrize("beats", ["walk_to target=0,-2", "walk distance=1 | turn deg=-90"])
def test_a_turn_that_the_walk_would_undo_is_still_made(beats):
    headings = passing("turn deg=90", *beats.split(" | ")).clips[LONE].path[:, 2]
    assert np.degrees(headings.max()) > 80


def test_corners_are_taken_in_stride():
    performance = passing("walk_to target=0,-2", "walk_to target=2,-2", "walk_to target=3,-4")
    assert speeds(performance)[24:-30].min() > 0.35
    assert np.abs(np.diff(speeds(performance))).max() < 0.15


def test_the_head_turns_before_the_chest_and_the_chest_before_the_hips():
    joints = posed(passing("walk_to target=3,1"))
    head, chest, hips = (np.argmax(facing(joints, bone) > 45) for bone in ("head", "spine01", "root"))
    assert head + 3 <= chest <= hips


def test_a_beat_that_could_come_between_keeps_a_walk_and_a_turn_apart():
    performance = passing("walk distance=2 @0", "turn deg=90 +b0", "idle 10 @0", "jump +b2")
    assert [span.verb for span in sorted(performance.spans, key=lambda span: span.end)][1:] == [
        "walk",
        "jump",
        "turn",
    ]


@pytest.mark.parametrize("side", "LR")
@pytest.mark.parametrize("target", ["0,-2", "2,0", "-0.5,2"])
def test_a_walk_sets_off_from_wherever_the_feet_are(side, target, monkeypatch):
    build, usual = Footwork.__init__, passing(f"walk_to target={target}")

    def at_ease(footwork, body):
        build(footwork, body)
        footwork.first_plants[side] += (0.05 * SIGN[side], -0.14, 0.3 * SIGN[side])

    monkeypatch.setattr(Footwork, "__init__", at_ease)
    performance = passing(f"walk_to target={target}")
    assert posed(performance).place(f"foot.{side}")[0, 1] < -0.1
    assert performance.seconds < usual.seconds + 0.6
    assert performance.end.people[LONE].place == pytest.approx(usual.end.people[LONE].place)
