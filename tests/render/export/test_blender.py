import pickle
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from core.base.files import cache_dir
from core.body.skeleton import BONES
from core.checks.checker import check
from grammars.vocabulary import ARKIT_SHAPES
from render.export.blender_process import CHOICE
from render.export.swatches import swatches
from render.formats import blender_posed, write
from render.people.figure import dress
from tests.render.export import scenes
from tests.render.export.scenes import FPS, FRAMES

pytestmark = pytest.mark.skipif(not find_spec("bpy"), reason="bpy has no wheel for this Python")

CLOSE_M = 1e-3
SHOWN = FRAMES + 3
USER = "ada-lovelace"
SAM = "Sam\"]'); 山"


def reopened(file):
    out = file.with_suffix(".pickle")
    subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("reopen.py"), file, str(SHOWN), out], check=True
    )
    return pickle.loads(out.read_bytes())


@pytest.fixture(scope="module", params=[".blend", ".fbx"])
def suffix(request):
    return request.param


@pytest.fixture(scope="module")
def file(suffix, tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("blender"), tmp_path_factory.mktemp(USER)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DIRECTOR_CACHE", str(cache_dir()))
        patch.setenv("HOME", str(home))
        patch.setattr(tempfile, "tempdir", str(home))
        files = write(scenes.changing_cast(), {"a": SAM, "b": "Maya"}, folder / f"café {suffix}")
    assert list(folder.iterdir()) == files
    return files[0]


@pytest.fixture(scope="module")
def found(file):
    return reopened(file)


def test_the_file_does_not_name_the_home_folder(file, suffix):
    import zstandard  # It comes with bpy.

    with (zstandard.open if suffix == ".blend" else open)(file, "rb") as stream:
        content = stream.read()
    assert (content.count(b"Maya") > 0, content.count(USER.encode())) == (True, 0)


def joints(person):
    return np.stack([person["joints"][bone] for bone in BONES], axis=1)


def test_the_rate_and_range_are_the_scenes(found, suffix):
    assert found["fps"] == FPS
    assert len(joints(found["people"]["Maya"])) == 3 * FRAMES
    assert suffix == ".fbx" or found["range"] == (0, 3 * FRAMES - 1)


def test_joints_are_the_clips_and_the_absent_are_hidden(found):
    moves = scenes.changing_cast()
    roles = {SAM: ("a", [0, 1]), "Maya": ("b", [1, 2]), f"{SAM} 2": ("a", [2])}
    assert set(found["people"]) == set(roles)
    for name, (who, played) in roles.items():
        shown, places = np.isin(np.arange(3 * FRAMES) // FRAMES, played), joints(found["people"][name])
        assert np.abs(places[shown] - scenes.places([moves[each] for each in played], who)).max() < CLOSE_M
        assert np.ptp(places[~shown], axis=1).max() < CLOSE_M


def test_skin_shapes_and_colours_are_the_stages(found):
    move, meshes = scenes.changing_cast()[1], found["people"]["Maya"]["meshes"]
    wanted, parts = scenes.surface(move, "b", SHOWN - FRAMES), dress(move.clips["b"].body).parts
    assert tuple(meshes["Maya body"]["shapes"]) == ARKIT_SHAPES
    colours = {name: colour for mesh in meshes.values() for name, colour in mesh["materials"].items()}
    for part in parts:
        assert colours[f"Maya {part.name}"] == pytest.approx(swatches(part, 1)[0][0], abs=0.01)
    for mesh in meshes.values():
        vertices = np.concatenate(
            [each for name, each in wanted.items() if f"Maya {name}" in mesh["materials"]]
        )
        assert np.abs(mesh["vertices"] - vertices).max() < CLOSE_M
    painted = np.concatenate([part.colours for part in parts if part.shapes])
    assert np.ptp(meshes["Maya body"]["colours"], axis=0) == pytest.approx(np.ptp(painted, axis=0), abs=0.01)


def test_only_fbx_needs_several_materials_for_an_eye(found, suffix):
    assert (len(found["people"]["Maya"]["meshes"]["Maya eyes"]["materials"]) > 2) == (suffix == ".fbx")


def test_bones_run_from_joint_to_joint_and_mirror(found):
    bones = found["people"]["Maya"]["bones"]
    assert set(bones) == {"path", *BONES}
    for upper, lower in ("upperleg02.L", "lowerleg01.L"), ("lowerarm02.R", "wrist.R"), ("spine03", "spine02"):
        assert bones[upper]["tail"] == pytest.approx(bones[lower]["head"], abs=CLOSE_M)
    assert bones["lowerleg01.L"]["x"][0] > 0.95
    for name in (name for name in BONES if name.endswith(".L")):
        assert np.dot(bones[name]["x"], np.multiply(bones[name[:-1] + "R"]["x"], [1, -1, -1])) > 0.99, name


def assert_blender_agrees():
    move = scenes.move(4, a="sam", b="child")
    posed = blender_posed(move)
    assert list(posed) == ["a", "b"]
    for who, clip in move.clips.items():
        assert 0 < np.abs(posed[who].places - clip.posed.places).max() < CLOSE_M
        assert np.abs(posed[who].turns - clip.posed.turns).max() < 1e-3


def test_blenders_evaluation_agrees_with_ours():
    assert_blender_agrees()


def test_the_checks_score_blenders_joints_as_they_do_ours():
    move, program = scenes.compiled("turn deg=90\nwalk distance=1")
    posed = blender_posed(move)
    ours, theirs = check(move, program), check(move, program, posed)
    assert theirs.ok
    assert theirs.score == pytest.approx(ours.score, abs=0.005)
    sunk = {who: replace(each, places=each.places - [0, 0, 0.02]) for who, each in posed.items()}
    assert "foot_sink" in check(move, program, sunk).failed


@pytest.mark.skipif(not shutil.which("blender"), reason="no `blender` program is installed")
def test_an_installed_blender_does_the_same(monkeypatch, tmp_path):
    monkeypatch.setenv(CHOICE, "blender")
    assert_blender_agrees()
    moves = [scenes.move(1, a="sam")]
    found = reopened(write(moves, scenes.NAMES, tmp_path / "sam.blend")[0])
    assert np.abs(joints(found["people"]["Sam"]) - scenes.places(moves, "a")).max() < CLOSE_M
