"""What every format shares: early refusals, failures that lose nothing, and finding Blender."""

import errno
import os
import shutil
import subprocess
import sys
import threading
import time

import psutil
import pytest

from benchmarks.processes import children, ends
from core.base.errors import BadInput, Cancelled, Missing, WorkerDied
from core.base.outputs import writing
from render.export import blender_process
from render.export.blender_process import CHOICE
from render.export.gltf_data import Document
from render.export.reel import splice
from render.formats import check_target, write
from tests.render.export import scenes
from tests.render.export.scenes import NAMES


@pytest.fixture(scope="module")
def moves():
    return [scenes.move(1, a="sam")]


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Puts a shell script in Blender's place."""

    def install(script):
        program = tmp_path / "blender"
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        monkeypatch.setenv(CHOICE, str(program))
        return program

    return install


def earlier(tmp_path, suffix):
    file = tmp_path / "out" / f"scene{suffix}"
    file.parent.mkdir()
    with writing([file]) as (draft,):
        draft.write_text("earlier")
    return file


def assert_untouched(file):
    assert file.read_text() == "earlier"
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("scene.usd", r"unknown format '\.usd'.*\.glb"),
        ("scene.blnd", r"did you mean '\.blend'"),
        ("scene.mp4", r"\.mp4 is no 3D file"),
        ("scene", "no suffix"),
        ("nowhere/scene.glb", "there is no folder"),
        ("", "is a folder"),
        ("x" * 300 + ".glb", "name too long"),
    ],
)
def test_a_bad_target_is_refused_before_anything_else(tmp_path, name, message):
    with pytest.raises(BadInput, match=message):
        write([], {}, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_suffix_may_be_in_any_case(tmp_path, moves):
    assert write(moves, NAMES, tmp_path / "A.BVH")[0].read_text().startswith("HIERARCHY")


def test_an_empty_scene_and_mixed_rates_are_refused(tmp_path, moves):
    with pytest.raises(BadInput, match="nothing to export"):
        write([], NAMES, tmp_path / "a.glb")
    with pytest.raises(BadInput, match="25 and 30 frames a second"):
        write([*moves, scenes.at_rate(moves[0], 30)], NAMES, tmp_path / "a.glb")


def test_roles_follow_the_cast_and_have_distinct_printable_names():
    move = scenes.move(1, a="sam", b="maya", c="child")
    roles = splice([move], {"c": "Jo\x1b\x00\ud800", "gone": "Al", "a": "jo", "b": "\n"}).roles
    assert [(role.who, role.name) for role in roles] == [("c", "Jo"), ("a", "jo 2"), ("b", "Character")]


def test_a_full_disk_is_noticed_at_once(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(Missing, match="the disk is full"):
        check_target(tmp_path / "scene.glb")


def test_a_disk_that_fills_on_the_way_leaves_the_earlier_file(tmp_path, monkeypatch, moves):
    def fill(_, draft):
        draft.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Document, "save", fill)
    file = earlier(tmp_path, ".glb")
    with pytest.raises(Missing, match="the disk is full"):
        write(moves, NAMES, file)
    assert_untouched(file)


def test_a_full_temporary_folder_is_named(tmp_path, monkeypatch, moves, stand_in):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    stand_in("exit 0")
    monkeypatch.setattr("zipfile.ZipFile.writestr", refuse)
    with pytest.raises(Missing, match="temporary folder: the disk is full"):
        write(moves, NAMES, tmp_path / "scene.blend")


@pytest.mark.parametrize("suffix", [".glb", ".bvh", ".blend"])
def test_a_cancel_leaves_the_earlier_file(tmp_path, moves, stand_in, suffix):
    stand_in("exec sleep 600")
    file, cancel = earlier(tmp_path, suffix), threading.Event()
    cancel.set()
    with pytest.raises(Cancelled):
        write(moves, NAMES, file, cancel=cancel)
    assert_untouched(file)
    assert not children("sleep")


@pytest.mark.parametrize(
    ("script", "error", "message"),
    [
        ("echo 'KeyError: oops'; echo 'Blender quit'; exit 1", WorkerDied, "KeyError: oops"),
        ("kill -9 $$", WorkerDied, "lack of memory"),
        ("exit 0", WorkerDied, "Blender stopped"),
        (
            "echo 'ImportError: libXi.so.6: cannot open shared object file'; exit 1",
            Missing,
            "apt-get install",
        ),
        ("echo \"ModuleNotFoundError: No module named 'numpy'\"; exit 1", Missing, "python3-numpy"),
        ("echo 'Error: No space left on device'; exit 1", Missing, "the disk is full"),
    ],
)
def test_blenders_failure_is_named_and_leaves_the_earlier_file(
    tmp_path, moves, stand_in, script, error, message
):
    stand_in(script)
    file = earlier(tmp_path, ".fbx")
    with pytest.raises(error, match=message):
        write(moves, NAMES, file)
    assert_untouched(file)


def test_without_bpy_the_program_on_the_path_is_used(tmp_path, monkeypatch, stand_in):
    program = stand_in("exit 0")
    monkeypatch.delenv(CHOICE)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(blender_process, "find_spec", lambda _: None)
    monkeypatch.setattr(blender_process, "MACOS_PROGRAM", str(tmp_path / "none"))
    assert blender_process.command()[0] == str(program)
    program.unlink()
    with pytest.raises(Missing, match="Install Blender"):
        check_target(tmp_path / "scene.blend")
    assert check_target(tmp_path / "scene.glb") == ".glb"
    monkeypatch.setenv(CHOICE, "nothing")
    with pytest.raises(Missing, match="is no program"):
        check_target(tmp_path / "scene.blend")


@pytest.mark.skipif(not blender_process.find_spec("bpy"), reason="bpy has no wheel for this Python")
def test_blender_ends_when_its_parent_is_killed(tmp_path):
    # A pipe that nobody writes to stands for a job that never ends.
    os.mkfifo(job := tmp_path / "job.npz")
    imports = "import sys, pathlib; from render.export.blender_process import run"
    code = f"{imports}; job = pathlib.Path(sys.argv[1]); run(job, job, None)"
    with psutil.Popen([sys.executable, "-c", code, job]) as parent:
        while not (started := parent.children()):
            assert parent.poll() is None
            time.sleep(0.02)
        parent.kill()
    assert all(ends(each, 60) for each in started), "Blender outlived its parent"


def test_the_door_imports_nothing_heavy():
    code = "import sys, render.formats; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], check=True, capture_output=True, text=True
    ).stdout.split()
    assert not {"bpy", "pygltflib", "scipy", "trimesh", "pyrender"} & set(loaded)
