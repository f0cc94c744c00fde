"""The figures of quick actions, fitted to a motion whose speed is known."""

from dataclasses import replace

import pytest

from core.lab.fitting.haste import fit
from core.lab.fitting.takes import Take, TooFew
from core.motion.capture.importing import read_motion
from core.motion.tracks.figures import FIGURES
from tests.captures import bvh_text, play
from tests.rehearsal import steps


def test_an_action_s_limits_and_stroke_follow_its_takes(tmp_path):
    clip = play("gesture name=raise_hand")[0].clips["lone"]
    (file := tmp_path / "take.bvh").write_text(bvh_text(clip))
    motion = read_motion(file)[0]
    usual, quick = (fit([Take("a slap", replace(motion, fps=pace * motion.fps))]) for pace in (1, 2))
    assert usual["slap"]["body"][0] == pytest.approx(steps(clip.posed.place("finger3-1.R")).max(), abs=0.015)
    assert quick["slap"]["body"][0] == pytest.approx(2 * usual["slap"]["body"][0], abs=0.02)
    assert quick["slap"]["stroke_s"] < 0.65 * usual["slap"]["stroke_s"]
    assert usual["throw"] == FIGURES["haste"]["throw"]
    with pytest.raises(TooFew):
        fit([Take("a wave", motion)])
