import numpy as np
import pytest

from core.world.world import LONE
from grammars.vocabulary import GESTURES
from tests.rehearsal import body, elbow, facing, passing, posed, steps

LANDMARKS = ("chest", "face", "mouth", "chin", "forehead", "head_top", "back_of_head", "belly")
SIDED = {"hip": "hip.L", "ear": "ear.L", "knee": "knee.L", "upper_arm": "upper_arm.R", "elbow": "elbow.R"}


def fastest_hand(joints):
    return max(
        steps(joints.place(f"{bone}.{side}")).max() for bone in ("wrist", "finger3-3") for side in "LR"
    )


@pytest.mark.parametrize("look", ["sam", "maya", "child"])
@pytest.mark.parametrize("name", GESTURES)
def test_every_gesture_passes_moves_the_body_and_never_hurries(name, look):
    performance = passing(f"gesture name={name}", look=look)
    joints, idle = posed(performance), posed(passing(f"idle @0 {performance.frames - 1}", look=look))
    assert np.linalg.norm(joints.places - idle.places, axis=2).max() > 0.015
    assert fastest_hand(joints) <= 0.1
    assert not performance.warnings


def test_there_are_enough_gestures():
    assert len(GESTURES) >= 24


@pytest.mark.parametrize("look", ["sam", "maya", "child"])
@pytest.mark.parametrize("landmark", [*LANDMARKS, *SIDED])
def test_a_palm_lands_on_its_landmark(landmark, look):
    joints = posed(passing("pose", f" at 20 arm.L hand {landmark}", look=look))
    assert (
        np.linalg.norm(joints.spot("palm.L") - joints.spot(SIDED.get(landmark, landmark)), axis=1).min()
        < 0.03
    )


@pytest.mark.parametrize("look", ["sam", "maya"])
@pytest.mark.parametrize("landmark", ["back_of_head", "head_top", "face", "chest"])
def test_two_palms_share_a_landmark(landmark, look):
    assert not passing("pose", f" at 20 arm.L hand {landmark}; arm.R hand {landmark}", look=look).warnings


def test_a_landmark_out_of_reach_is_reported():
    assert "from its landmark" in passing("pose", " at 20 arm.L hand hip.R", look="woman").warnings[0]


@pytest.mark.parametrize(
    ("words", "direction"),
    [("forward", (0, -1, 0)), ("up", (0, 0, 1)), ("out", (-1, 0, 0)), ("forward_up", (0, -0.707, 0.707))],
)
def test_dir_points_the_arm(words, direction):
    joints = posed(passing("pose", f" at 30 arm.R dir {words}"))
    line = (joints.place("wrist.R") - joints.place("upperarm01.R"))[38]
    assert line @ direction / np.linalg.norm(line) > 0.97


def test_up_stays_up_in_a_crouch():
    joints = posed(passing("crouch stay=true", "pose", " at 30 arm.R dir up"))
    assert (joints.place("wrist.R") - joints.place("upperarm01.R"))[:, 2].max() > 0.92 * body().arm


def test_a_part_keeps_its_words_until_they_change():
    joints = posed(passing("pose", " at 20 arm.L upper out, forearm up", " at 40 head turn right"))
    assert elbow(joints)[45] == pytest.approx(90, abs=8)
    assert facing(joints, "head")[45] < -35


def test_hands_together_meet():
    joints = posed(passing("pose", " at 20 hands together"))
    assert np.linalg.norm(joints.spot("palm.L") - joints.spot("palm.R"), axis=1).min() < 0.02


def test_keys_that_are_too_close_are_retimed():
    performance = passing("pose", " at 1 arm.R dir up", " at 2 arm.R dir down", " at 3 arm.R dir out")
    assert fastest_hand(posed(performance)) <= 0.1
    assert posed(performance).place("wrist.R")[:, 2].max() > 1.9


def test_a_pose_by_controls_stays_within_the_joints_limits():
    joints = posed(
        passing("pose", " at 20 upper_arm_fk.L rot 90,0,0; forearm_fk.L rot 175,0,0; head rot 0,0,70")
    )
    upper = (joints.place("lowerarm01.L") - joints.place("upperarm01.L"))[30]
    assert np.degrees(np.arccos(-upper[2] / np.linalg.norm(upper))) == pytest.approx(90, abs=8)
    assert 130 < elbow(joints).max() <= 150


def test_a_hand_travels_in_an_arc_and_eases():
    wrist = posed(passing("pose", " at 24 arm.R dir forward")).place("wrist.R")[:25]
    assert np.linalg.norm(wrist[12] - (wrist[0] + wrist[-1]) / 2) > 0.08
    assert max(steps(wrist)[[0, -1]]) < 0.25 * steps(wrist).max()


def test_one_gesture_runs_into_the_next_without_dropping_the_arm():
    performance = passing("gesture name=wave", "gesture name=thumbs_up")
    wrist, join = posed(performance).place("wrist.R")[:, 2], performance.spans[1].start
    assert wrist[join - 10 : join + 10].min() > wrist[0] + 0.2


def test_a_later_beat_takes_the_arm_over():
    joints = posed(passing("point_at side=R target=-3,0,1.4 @0 90", "gesture name=raise_hand @30"))
    assert joints.place("wrist.R")[25, 0] < -0.6
    assert joints.place("wrist.R")[:, 2].max() > 1.85


def test_gestures_layer_on_a_walk():
    performance = passing("walk distance=3 @0", "gesture name=wave side=L @10")
    assert posed(performance).place("wrist.L")[:, 2].max() > 1.35
    assert performance.end.people[LONE].place[1] == pytest.approx(-3)


def test_times_repeats_and_amount_scales():
    def nodding(args):
        return posed(passing(f"gesture name=nod {args}")).place("eye.L")[:, 2]

    assert len(nodding("times=4")) > len(nodding("times=1")) + 30
    assert np.ptp(nodding("amount=0.2")) < 0.7 * np.ptp(nodding("amount=1"))


@pytest.mark.parametrize("target", [(-0.2, -0.5, 1.3), (0.2, -0.5, 0.4), (0, -0.3, 1.95), (-0.5, -0.7, 1.0)])
def test_reach_lands_the_palm_with_the_trunks_help(target):
    joints = posed(passing("reach target={},{},{}".format(*target)))
    assert min(np.linalg.norm(joints.spot(f"palm.{side}") - target, axis=1).min() for side in "LR") < 0.02


@pytest.mark.parametrize("target", [(2, -2, 1.5), (-3, 0, 2.5), (0, -1.4, 0)])
def test_point_at_aims_the_first_finger(target):
    performance = passing("point_at target={},{},{}".format(*target))
    joints, side, frame = posed(performance), "L" if target[0] > 0 else "R", performance.frames // 2
    knuckle, tip = (joints.place(f"finger2-{n}.{side}")[frame] for n in (1, 3))
    finger, line = tip - knuckle, target - knuckle
    assert np.degrees(np.arccos(finger @ line / np.linalg.norm(finger) / np.linalg.norm(line))) < 20


def test_a_hand_shape_persists_into_the_next_move():
    def openness(performance):
        joints = posed(performance)
        return (
            np.linalg.norm(joints.place("finger3-3.R") - joints.place("wrist.R"), axis=1)[-1] / body().scale
        )

    fist = passing("hand side=R shape=fist")
    assert openness(passing("idle", world=fist.end)) < 0.12
    assert openness(passing("hand side=R shape=relaxed", "idle", world=fist.end)) > 0.15
