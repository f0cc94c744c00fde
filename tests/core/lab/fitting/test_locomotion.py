"""The figures of starts, turns and stops, fitted to motions whose figures are known: the compiler's own."""

from dataclasses import replace

import pytest

from core.lab.fitting.locomotion import fit
from core.lab.fitting.takes import Take
from core.motion.capture.importing import read_motion
from core.motion.tracks.figures import FIGURES
from tests.captures import bvh_text, play

WALKS = (
    "walk distance=4\nidle 20\nwalk_to target=2,-2\nturn deg=120\nidle 20\nwalk distance=4\nidle 20",
    "walk distance=2\nturn deg=90\nwalk distance=2\nturn deg=-120\nwalk distance=2\nturn deg=150\nidle 20",
)


def take(folder, beats):
    (file := folder / "take.bvh").write_text(bvh_text(play(beats)[0].clips["lone"]))
    return Take("untitled", read_motion(file)[0])


@pytest.fixture(scope="module")
def takes(tmp_path_factory):
    return [take(tmp_path_factory.mktemp("takes"), beats) for beats in WALKS] * 3


def test_starts_turns_and_stops_are_found_in_the_motion(takes):
    found, shipped = fit(takes), FIGURES["locomotion"]
    assert found.keys() <= shipped.keys()
    assert found["head_lead_s"] == pytest.approx(shipped["head_lead_s"], abs=0.08)
    assert found["first_step_length"] == pytest.approx(shipped["first_step_length"], abs=0.1)
    assert found["last_step_length"] == pytest.approx(shipped["last_step_length"], abs=0.1)
    assert all(60 < found[f"{phase}_deg_s"] < 150 for phase in ("setting_off", "in_stride", "arriving"))


def test_quicker_people_give_quicker_figures(takes):
    usual = fit(takes)
    quick = fit(replace(each, motion=replace(each.motion, fps=1.5 * each.motion.fps)) for each in takes)
    assert quick["arriving_deg_s"] == pytest.approx(1.5 * usual["arriving_deg_s"], rel=0.1)
    assert quick["head_lead_s"] == pytest.approx(usual["head_lead_s"] / 1.5, abs=0.02)
    assert quick["first_step_length"] == usual["first_step_length"]


def test_a_figure_with_no_examples_is_left_out(tmp_path):
    assert fit([]) == {}
    assert fit([take(tmp_path, "gesture name=wave\njump\ncrouch")] * 3) == {}
