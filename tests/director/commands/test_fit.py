"""`motions fit`, on a capture whose nods are known."""

import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core.body.rotations import from_angles, to_quaternion
from core.body.skeleton import INDEX
from core.motion.tracks.figures import FIGURES
from tests.captures import bvh_text, play

PERIOD_S = 0.75


@pytest.fixture(scope="module")
def nodding():
    """Trains of nods, with the trunk turning now and then and an elbow bending."""
    clip = play("24 720 1 0.3\nidle 720")[0].clips["lone"]
    seconds, rotations = np.arange(len(clip)) / 24, clip.rotations.copy()
    nods = np.radians(3) * np.sin(2 * np.pi * seconds / PERIOD_S) * (seconds % 4.5 < 3)
    rotations[:, INDEX["head"]] = to_quaternion(from_angles(np.outer(nods, [1, 0, 0])))
    return bvh_text(replace(clip, rotations=rotations))


def test_figures_come_from_the_takes_that_show_them_and_the_rest_stay(director, nodding):
    (folder := Path("takes")).mkdir()
    (folder / "07.bvh").write_text(nodding)
    (folder / "listens badly.bvh").write_text("no capture")
    (folder / "index.csv").write_text("\ufefffile,description\r\n07.bvh,Listening to a friend\r\n")
    ran = director("motions", "fit", "takes")
    figures = tomllib.loads(Path("figures.toml").read_text())
    assert figures["listen"]["nods"]["period_s"][2] == pytest.approx(PERIOD_S, abs=0.05)
    assert figures["listen"] != FIGURES["listen"] and figures["talk"] == FIGURES["talk"]
    assert "listens badly.bvh" in ran.out and "talk: 0 takes" in ran.out


def test_a_folder_with_nothing_to_fit_and_a_file_of_the_user_s_are_refused(director, nodding):
    (folder := Path("takes")).mkdir()
    assert "no motion file" in director("motions", "fit", "takes").err
    (folder / "07.bvh").write_text(nodding)
    assert "must say what it shows" in director("motions", "fit", "takes").err
    assert not Path("figures.toml").exists()
    Path("figures.toml").write_text("mine")
    assert director("motions", "fit", "takes").status == 2 and Path("figures.toml").read_text() == "mine"
