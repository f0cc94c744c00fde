"""One move carries on from the last in pose and in speed, wherever that one ended."""

from dataclasses import replace

import numpy as np
import pytest

from core.world.set_files import ThingForm, with_thing
from core.world.things import Set
from core.world.world import LONE, World
from tests.rehearsal import body, passing, perform, posed, steps
from tests.render.continuity import JOLT_M


def jolt(earlier, later):
    """The most that any joint's step changes, in the frame between two moves."""
    places = np.concatenate([posed(earlier).places[-2:], posed(later).places[:1]])
    return np.linalg.norm(np.diff(places, 2, axis=0), axis=2).max()


def cut(frames, beat):
    return perform(f"24 {frames} 1 0.3", beat)[0]


@pytest.mark.parametrize("name", ["shrug", "rub_neck", "cross_arms"])
def test_a_quick_gesture_that_begins_at_once_eases_in(name):
    still = passing("idle 12")
    assert jolt(still, perform(f"gesture name={name} 12 @0", world=still.end)[0]) < JOLT_M


@pytest.mark.parametrize(("frames", "beat"), [(10, "gesture name=wave"), (9, "point_at ahead=2 left=2")])
def test_a_hand_that_is_moving_keeps_its_speed(frames, beat):
    earlier = cut(frames, beat)
    later = passing("idle 24", world=earlier.end)
    assert steps(posed(earlier).places[-2:].swapaxes(0, 1).reshape(-1, 3))[::2].max() > 3 * JOLT_M
    assert jolt(earlier, later) < JOLT_M
    assert jolt(earlier, passing("idle 24")) > JOLT_M, "the measure sees a move that does not carry on"


@pytest.mark.parametrize("frames", range(17, 37, 2))
def test_hands_that_are_closing_do_not_coast_into_each_other(frames):
    passing("idle 12", world=cut(frames, "gesture name=clap").end)


def test_seated_knees_stay_where_they_were():
    stage = with_thing(Set(), ThingForm(kind="stool", at=[0, 1]))
    earlier = passing("sit on=stool", world=World.of_one(body(), stage))
    for seed in range(4):
        later = passing(f"24 20 {seed} 1", "idle 20", world=earlier.end)
        assert jolt(earlier, later) < JOLT_M / 3
        earlier = later


@pytest.mark.parametrize("frames", [40, 44, 56])
def test_a_walk_that_is_cut_off_runs_on_to_a_stop(frames):
    earlier = cut(frames, "walk distance=4")
    later = passing("idle 30", world=earlier.end)
    speeds = steps(np.concatenate([earlier.clips[LONE].path[-2:], later.clips[LONE].path]) * [1, 1, 0])
    assert speeds[1] > 0.85 * speeds[0] > 0.02
    assert np.abs(np.diff(speeds)).max() < 0.2 * speeds[0]
    assert speeds[-1] == 0
    left, right = (posed(later).place(f"foot.{side}")[-1] for side in "LR")
    assert (left + right)[:2] / 2 == pytest.approx(later.end.people[LONE].place, abs=0.1)


def test_it_stops_shorter_before_a_wall():
    earlier = cut(44, "walk distance=4").end
    y = earlier.people[LONE].place[1]
    walled = replace(
        earlier, set=with_thing(Set(), ThingForm(kind="wall", at=[0, y - 0.5], size=(3, 0.1, 2)))
    )
    free, short = (perform("idle 30", world=each)[0].end.people[LONE].place[1] for each in (earlier, walled))
    assert y - short < (y - free) / 2
