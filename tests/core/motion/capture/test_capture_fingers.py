from dataclasses import replace

import numpy as np
import pytest

from core.base.errors import BadInput
from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import inverse, length, to_vector
from core.body.skeleton import BONES
from core.motion.capture import library
from core.motion.capture.importing import read_motion
from core.motion.verbs.clips.clip import bare_program
from core.world.set_files import find_set
from core.world.world import LONE, Presence, World
from tests.captures import bvh_text, play, source

pytestmark = pytest.mark.filterwarnings("ignore:Gimbal lock")
SIGNS = "hand shape=point side=R @0 10\nhand shape=open side=L @0 10\nhand shape=fist side=L @20 10"
FINGER_BONES = [index for index, name in enumerate(BONES) if name.startswith("finger")]


def read(folder, clip, **how):
    (file := folder / "it.bvh").write_text(bvh_text(clip, **how))
    return read_motion(file)


def shape(clip, side):
    """[F, 5, 3, 3]: each fingertip's bone in the hand's axes."""
    hand = inverse(clip.posed.turn(f"wrist.{side}"))
    return np.stack([hand @ clip.posed.turn(f"finger{finger}-3.{side}") for finger in range(1, 6)], axis=1)


def degrees_apart(one, other):
    return np.degrees(length(to_vector(inverse(one) @ other)))


@pytest.mark.parametrize(
    ("rig", "fingers", "rest"),
    [("mixamo", "named", "T"), ("biped", "from 0", "A"), ("rokoko", "from 1", "T")],
)
def test_each_finger_does_what_the_performers_did(tmp_path, rig, fingers, rest):
    signing = source(SIGNS)[:45]
    motion, notes = read(tmp_path, signing, rig=rig, fingers=fingers, rest=rest)
    clip = play(bare_program(motion, "it"), look="maya")[0].clips[LONE]
    assert "fingers" in notes
    for side in "LR":
        apart = degrees_apart(shape(clip, side), shape(signing, side))
        assert apart[:, 1:].max() < 15 and apart[:, 0].max() < 30
    bare = play(bare_program(replace(motion, fingers=None), "it"), look="maya")[0].clips[LONE]
    assert degrees_apart(shape(bare, "L"), shape(signing, "L"))[-1, 1:].min() > 90


def test_fingers_that_were_never_recorded_leave_the_hand_its_own_shape(tmp_path):
    clip = source(SIGNS)[:10]
    rotations = clip.rotations.copy()
    rotations[:, FINGER_BONES] = [0, 0, 0, 1]
    assert read(tmp_path, replace(clip, rotations=rotations), fingers="named")[0].fingers is None


def test_a_shaped_or_full_hand_keeps_its_shape_and_fingers_are_stored(own_data, tmp_path):
    motion = read(tmp_path, source(SIGNS)[:45], fingers="named")[0]
    library.keep_motion(motion, "signs")
    library.keep_motion(replace(motion, fingers=None), "plain")

    def change(beats, side, **world):
        clips = (play(f"clip name={name}{beats}", **world)[0].clips[LONE] for name in ("signs", "plain"))
        return degrees_apart(*(shape(each, side)[40] for each in clips)).max()

    assert change("", "R") > 60
    assert change("\nhand shape=open side=R @0 6", "R") < 1 < change("\nhand shape=open side=R @0 6", "L")
    holding = Presence(build_body(find_look("sam")), holding={"R": "cup"})
    assert change("", "R", world=World({LONE: holding}, set=find_set("cafe"))) < 1
    library.keep_motion(replace(motion, fingers=motion.fingers[:3]), "torn")
    with pytest.raises(BadInput, match="damaged"):
        library.load_motion("torn")
