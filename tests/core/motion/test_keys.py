import numpy as np
import pytest

from core.checks.checker import rehearse
from core.program.syntax.parse import program_from_json
from core.world.world import LONE, World
from grammars.vocabulary import CONTROLS, FACE_KEYS
from tests.rehearsal import body, facing, knee, posed, shape

VALUES = {"rot": [20, 10, 5], "loc": [0.02, -0.1, -0.03], "curl": 0.9, "spread": 20, "value": 0.8}
LEFT_AND_MIDDLE = [
    (name, channel)
    for name, channels in CONTROLS.items()
    for channel in channels
    if not name.endswith(".R") and name not in FACE_KEYS[5:]
]


def keyed(*keys):
    data = {
        "plan": "neutral",
        "clip": {"frames": 60},
        "beats": [{"id": "b0", "verb": "idle"}],
        "keys": list(keys),
    }
    return rehearse(program_from_json(data), LONE, World.of_one(body()))


def head(frame, turn, **options):
    return {"ctrl": "head", "ch": "rot", "f": frame, "v": [0, turn, 0], **options}


def turned(*keys):
    joints = posed(keyed(*keys)[0])
    return facing(joints, "head") - facing(joints, "neck02")


@pytest.mark.parametrize(("control", "channel"), LEFT_AND_MIDDLE)
def test_every_control_moves_the_body_and_meets_its_pin(control, channel):
    value = (
        [0.02, -0.1, 0.1]
        if control.startswith(("hand_ik", "foot_ik")) and channel == "loc"
        else VALUES[channel]
    )
    value = [0.4, -0.1, 0] if "target" in control else value
    plain = keyed()[0]
    performance, report = keyed(
        {"ctrl": control, "ch": channel, "f": 30, "v": value, "pin": True, "blend": 15}
    )
    change = np.abs(posed(performance).turns - posed(plain).turns)[30].max()
    change += np.abs(posed(performance).places - posed(plain).places)[30].max()
    assert change + np.abs(performance.face(LONE) - plain.face(LONE))[30].max() > 0.02
    assert report.checks["targets"].passed
    assert np.allclose(posed(performance).places[5], posed(plain).places[5], atol=1e-4)


def test_the_right_side_mirrors_the_left():
    joints = posed(
        keyed(*({"ctrl": f"upper_arm_fk.{s}", "ch": "rot", "f": 30, "v": [40, 20, 30]} for s in "LR"))[0]
    )
    left, right = ((joints.place(f"lowerarm01.{s}") - joints.place(f"upperarm01.{s}"))[30] for s in "LR")
    assert left == pytest.approx(right * [-1, 1, 1], abs=0.02)
    assert left[0] > 0.05
    assert left[1] < -0.1


def test_blend_sets_how_long_a_key_takes_and_hold_keeps_it():
    assert turned(head(30, 40))[[23, 30, 37]] == pytest.approx([0, 40, 0], abs=2)
    assert turned(head(30, 40, blend=20))[20] == pytest.approx(20, abs=2)
    assert turned(head(30, 40, blend=0))[[29, 30, 31]] == pytest.approx([0, 40, 0], abs=2)
    assert turned(head(30, 40, hold=True))[-1] == pytest.approx(40, abs=0.5)


@pytest.mark.parametrize(("ease", "quarter"), [("linear", 10), ("constant", 0), ("auto_clamped", 6.25)])
def test_ease_shapes_the_way_to_the_next_key(ease, quarter):
    assert turned(head(10, 0, ease=ease), head(30, 40))[15] == pytest.approx(quarter, abs=0.5)


def test_add_offsets_the_unkeyed_pose_and_abs_replaces_it():
    def lowered(mode):
        key = {"ctrl": "torso", "ch": "loc", "f": 10, "v": [0, 0, -0.1], "mode": mode, "hold": True}
        return posed(keyed(key)[0])

    unkeyed = posed(keyed()[0]).place("root")[10:]
    assert lowered("add").place("root")[10:] == pytest.approx(unkeyed - [0, 0, 0.1], abs=1e-4)
    assert np.ptp(lowered("abs").place("root")[10:], axis=0).max() < 1e-4
    assert knee(lowered("abs"))[-1] > 45


def test_a_face_key_sets_its_shapes():
    performance, _ = keyed({"ctrl": "frown", "f": 20, "v": 0.7, "hold": True})
    assert shape(performance, "browDownLeft")[[0, -1]] == pytest.approx([0, 0.63], abs=0.01)
