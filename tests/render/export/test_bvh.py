from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from core.base.errors import BadInput
from core.body.skeleton import BONES, INDEX
from render.formats import write
from tests.render.export import scenes
from tests.render.export.glb_reader import z_up
from tests.render.export.scenes import FPS, FRAMES, NAMES

CLOSE_M = 1e-4


def read(file):
    """Joint names, places [F, B, 3] in metres with Z up, the raw channels, and seconds a frame."""
    words, joints, stack = iter(file.read_text("ascii").split()), [], []
    for word in words:
        if word in ("ROOT", "JOINT", "End"):
            stack.append({"name": next(words), "parent": stack[-1] if stack else None})
            joints += [] if word == "End" else stack[-1:]
        elif word == "OFFSET":
            stack[-1]["offset"] = np.array([float(next(words)) for _ in range(3)])
        elif word == "CHANNELS":
            stack[-1]["channels"] = [next(words) for _ in range(int(next(words)))]
        elif word == "}":
            stack.pop()
        elif word == "MOTION":
            break
    _, frames, _, _, seconds, *numbers = words
    motion = np.array(numbers, dtype=float).reshape(int(frames), -1)
    columns = iter(motion.T)
    for joint in joints:
        offset, turn = np.tile(joint["offset"], (len(motion), 1)), Rotation.identity(len(motion))
        for channel in joint["channels"]:
            along = np.outer(next(columns), np.eye(3)["XYZ".index(channel[0])])
            if channel.endswith("position"):
                offset = offset + along
            else:
                turn = turn * Rotation.from_rotvec(along, degrees=True)
        above = joint["parent"] or {"place": 0, "turn": Rotation.identity()}
        joint["place"], joint["turn"] = above["place"] + above["turn"].apply(offset), above["turn"] * turn
    assert next(columns, None) is None
    places = z_up(np.stack([joint["place"] for joint in joints], axis=1)) / 100
    return tuple(joint["name"] for joint in joints), places, motion, float(seconds)


def test_each_person_gets_a_file_whose_joints_are_the_clips(tmp_path):
    moves = scenes.pair()
    files = write(moves, NAMES, tmp_path / "cafe.bvh")
    assert [file.name for file in files] == ["cafe.bvh", "cafe.2-Maya.bvh"]
    assert set(tmp_path.iterdir()) == set(files)
    for file, who in zip(files, NAMES, strict=True):
        names, places, _, seconds = read(file)
        assert (names, seconds) == (BONES, pytest.approx(1 / FPS))
        assert np.abs(places - scenes.places(moves, who)).max() < CLOSE_M


def test_a_newcomer_waits_in_their_first_pose_so_that_the_files_keep_time(tmp_path):
    moves = scenes.changing_cast()
    files = write(moves, NAMES, tmp_path / "cafe.bvh")
    assert [file.name for file in files] == ["cafe.bvh", "cafe.2-Maya.bvh", "cafe.3-Sam_2.bvh"]
    _, places, _, _ = read(files[1])
    assert np.abs(places[FRAMES:] - scenes.places(moves[1:], "b")).max() < CLOSE_M
    assert np.abs(places[:FRAMES] - places[FRAMES]).max() < CLOSE_M


def test_angles_run_on_through_a_deep_knee_bend_and_a_full_turn(tmp_path):
    move = scenes.move(1, a="sam")
    rotations = np.tile([0.0, 0, 0, 1], (FRAMES, len(BONES), 1))
    bends = np.outer(np.linspace(0, 150, FRAMES), [1, 0, 0])
    rotations[:, INDEX["lowerleg01.L"]] = Rotation.from_rotvec(bends, degrees=True).as_quat()
    move = replace(move, clips={"a": replace(move.clips["a"], rotations=rotations)})
    _, places, motion, _ = read(write([move], NAMES, tmp_path / "knee.bvh")[0])
    assert np.abs(places - scenes.places([move], "a")).max() < CLOSE_M
    assert np.abs(np.diff(motion[:, 3:], axis=0)).max() < 90


@pytest.mark.parametrize("name", ["../../up", "a/b\\c", "\x00", "山田 😀", "山" * 40])
def test_a_name_never_becomes_a_path(tmp_path, name):
    files = write([scenes.move(1, a="sam", b="maya")], {"a": "Sam", "b": name}, tmp_path / "cafe.bvh")
    assert set(tmp_path.iterdir()) == set(files)
    assert len(files) == 2


def test_no_file_changes_unless_all_can(tmp_path):
    (tmp_path / "cafe.bvh").write_text("earlier")
    (tmp_path / "cafe.2-Maya.bvh").mkdir()
    with pytest.raises(BadInput, match="is a folder"):
        write(scenes.pair(), NAMES, tmp_path / "cafe.bvh")
    assert (tmp_path / "cafe.bvh").read_text() == "earlier"
