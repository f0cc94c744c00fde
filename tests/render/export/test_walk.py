import numpy as np
import pytest

from tests.render.export.walk import exported_walk, gait, measure, on_the_floor, soles


def misses(figures):
    return {name: round(float(figure.value), 3) for name, figure in figures.items() if not figure.met}


@pytest.fixture(scope="module", params=["sam", "maya"])
def glb(request, tmp_path_factory):
    return exported_walk(request.param, tmp_path_factory.mktemp("walk") / "walk.glb")


def test_an_exported_walk_keeps_to_the_floor_and_lies_within_the_captured_ranges(glb):
    assert misses(measure(glb)) == {}


def test_skating_sinking_and_hovering_are_caught(glb):
    points = soles(glb)
    drift = np.arange(len(points))[:, None, None] * [0.001, 0, 0]
    assert "slide, 95th percentile (cm)" in misses(on_the_floor(points + drift))
    assert "sink (mm)" in misses(on_the_floor(points - [0, 0, 0.006]))
    assert "hover (mm)" in misses(on_the_floor(points + np.array([0, 0, 0.01])))


def test_a_crouch_and_a_pace_are_caught(glb):
    joints = glb.joints(0)
    joints["lowerleg01.L"] = joints["lowerleg01.L"] - [0, 0.1, 0]
    joints["wrist.L"] = joints["wrist.R"]
    assert {"knee.L, 5th percentile (°)", "wrist.L against ankle"} <= set(misses(gait(joints)))
