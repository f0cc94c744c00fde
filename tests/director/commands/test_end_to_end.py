"""The real `tiny` model, bodies, compiler, checker and exporters, through the commands."""

import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import psutil
import pygltflib
import pytest

from benchmarks.processes import ends

PATIENCE_S = 30
"""A worker that missed its parent's death would wait for ever. It has a low priority, so it may be slow."""
SCRIPT = Path(__file__).with_name("last_train.fountain")
NEW = ("--situation", "A café at closing time", "--cast", "Sam:L15N100+@0.2", "--cast", "Maya", "--seed", "3")


def test_a_killed_run_loses_nothing_and_goes_on_to_the_same_scene(director):
    for name in ("whole.scene", "killed.scene"):
        director("new", name, *NEW, "--profile", "tiny")
    whole = director("run", "whole.scene", "--turns", "1", "--json")
    moves = [move for turn in whole.json["turns"] for move in turn["moves"]]
    assert (whole.status, [move["who"] for move in moves]) == (0, ["Sam", "Maya"])
    assert all(move["report"]["ok"] and move["report"]["checks"] and move["line"] for move in moves)
    assert whole.json["timings"]["play_s"] == pytest.approx(
        sum(m["report"]["frames"] for m in moves) / 24, abs=0.01
    )

    command = [sys.executable, "-m", "director.commands", "run", "killed.scene", "--turns", "9"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as running:
        next(row for row in running.stdout if "Sam → Maya" in row)
        workers = psutil.Process(running.pid).children()
        running.send_signal(signal.SIGKILL)
    assert workers and all(ends(each, PATIENCE_S) for each in workers)
    with closing(sqlite3.connect("killed.scene")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert (
        director("show", "killed.scene", "--json").json["open_turn"]["moves"][0]["line"] == moves[0]["line"]
    )
    resumed = director("run", "killed.scene", "--json").json
    again = [move for turn in resumed["turns"] for move in turn["moves"]]
    assert [(m["line"], m["program"]) for m in again] == [(m["line"], m["program"]) for m in moves]

    assert director("export", "whole.scene", "-o", "whole.glb").status == 0
    exported = pygltflib.GLTF2().load("whole.glb")
    assert (len(exported.skins), len(exported.animations)) == (2, 1)


@pytest.mark.usefixtures("warm_model")
def test_animate_takes_its_mood_from_the_model(director):
    ran = director("animate", "waves", "--line", "I hate you!", "--profile", "tiny", "--json")
    assert (ran.status, ran.json["program_by"]) == (0, "guided")
    assert sum(ran.json["moods"].values()) == pytest.approx(1, abs=0.01)


@pytest.mark.usefixtures("warm_model")
@pytest.mark.skipif(not find_spec("bpy"), reason="needs Blender")
def test_a_two_page_script_goes_to_blender_with_no_line_changed(director):
    written = re.findall(r"^(NORA|EDWIN|PIP).*\n(?:\(.*\)\n)?(.+)$", SCRIPT.read_text(), re.MULTILINE)
    director("new", "s.scene", "--script", SCRIPT, "--cast", "Pip=child", "--profile", "tiny")
    ran = director("run", "s.scene", "--json")
    moves = [move for turn in ran.json["turns"] for move in turn["moves"]]
    assert [(move["who"].upper(), move["line"]) for move in moves if move["line"]] == written
    assert len(written) > 30 and all(move["report"]["ok"] for move in moves)
    assert director("export", "s.scene", "-o", "s.blend").status == 0
    frames = "import bpy, os; bpy.ops.wm.open_mainfile(filepath='s.blend'); s = bpy.context.scene\n"
    frames += "print(s.frame_end - s.frame_start + 1, len(bpy.data.armatures), flush=True); os._exit(0)"
    read = subprocess.run([sys.executable, "-c", frames], capture_output=True, text=True, check=True)
    assert read.stdout.split()[-2:] == [str(round(24 * max(move["end_s"] for move in moves))), "3"]
