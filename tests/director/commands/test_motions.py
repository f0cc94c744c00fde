"""Kimodo's weights are never used here: a stand-in takes its arguments and writes its format."""

import gzip
import json
import sys
from pathlib import Path

import numpy as np
import pytest

from core.base.errors import BadInput
from core.base.files import data_dir
from core.body.rotations import from_vector, length
from core.motion.capture import constraints
from core.motion.capture.kimodo_npz import SOMA_30
from core.motion.capture.kimodo_request import make_order
from core.motion.capture.kimodo_run import fulfil
from director.commands.assistant.motion_tools import MotionTools
from director.commands.assistant.server import build_server
from director.commands.assistant.workspace import Workspace
from tests.captures import bvh_text, kimodo_arrays, source

STAND_IN = """
import argparse, json, pathlib, shutil, sys, time
here, parser = pathlib.Path(__file__).parent, argparse.ArgumentParser()
for name in ("prompt", "--duration", "--seed", "--output", "--constraints"):
    parser.add_argument(name)
asked = vars(parser.parse_args())
asked["constraints"] = asked["constraints"] and json.load(open(asked["constraints"]))
with open(here / "calls", "a") as calls:
    print(json.dumps(asked), file=calls)
if "fails" in asked["prompt"]:
    sys.exit("CUDA out of memory")
if "dawdles" in asked["prompt"]:
    time.sleep(60)
shutil.copy(here / "made.npz", asked["output"] + ".npz")
"""


@pytest.fixture
def calls(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("kimodo")
    np.savez(folder / "made.npz", **kimodo_arrays(77))
    (folder / "calls").touch()
    (command := folder / "kimodo_gen").write_text(f"#!{sys.executable}{STAND_IN}")
    command.chmod(0o755)
    monkeypatch.setenv("DIRECTOR_KIMODO", str(command))
    return lambda: [json.loads(line) for line in (folder / "calls").read_text().splitlines()]


def test_import_list_and_play(director):
    Path("My Walk (2).BVH").write_text(bvh_text())
    np.savez("made.npz", **kimodo_arrays())
    Path("empty.bvh").touch()
    ran = director("motions", "import", "My Walk (2).BVH", "empty.bvh", "made.npz", "--json")
    assert ran.status == 2 and [row.get("name") for row in ran.json] == ["my_walk_2", None, "made"]
    assert "already have" in director("motions", "import", "made.npz").err
    about = "[bold]Waving[/] \x1b[2J goodbye"
    assert director("motions", "import", "made.npz", "--name", "Bye now", "--description", about).status == 0
    assert [
        (each["name"], each["description"]) for each in director("motions", "list", "waves", "--json").json
    ] == [("bye_now", about)]
    shown = director("motions", "list").out
    assert "[bold]Waving[/]" in shown and "\x1b" not in shown and len(shown.splitlines()) == 4
    Path("made.npz").unlink()
    Path("program.txt").write_text("neutral\nclip name=bye_now")
    assert director("check", "program.txt").status == 0


def test_a_folder_is_imported_whole_and_each_bad_file_is_named_with_its_cause(director):
    text = bvh_text(source()[:20]).encode()
    files = {
        "a/walk.bvh": text,
        "b/Walk.BVH.GZ": gzip.compress(text),
        "b/deep/odd.bvh.gz": gzip.compress(text.replace(b"Head", b"Kopf")),
        "b/deep/odd.map": b"head=Kopf",
        "half.bvh.gz": gzip.compress(text)[:900],
        "notes.bvh": b"To do",
        **dict.fromkeys(("index.csv", "._half.bvh.gz", ".trash/old.bvh"), b"passed over"),
        **{f"{'long_' * 8}{take}.bvh": text for take in (1, 2)},
    }
    for name, data in files.items():
        Path("takes", name).parent.mkdir(parents=True, exist_ok=True)
        Path("takes", name).write_bytes(data)
    ran = director("motions", "import", "takes")
    assert ran.status == 2 and "Imported 5 of 7. Refused: takes/half.bvh.gz, takes/notes.bvh" in ran.out
    assert "half.bvh.gz: its gzip data is cut short" in ran.err and "notes.bvh: it is no BVH" in ran.err
    names = [each["name"] for each in director("motions", "list", "--json").json]
    assert len(names) == 5 and {"a_walk", "b_walk", "odd"} < set(names)
    (again,) = director("motions", "import", "takes/b/deep", "--json").json
    assert again["error"].startswith("takes/b/deep/odd.bvh.gz: You already have")
    assert director("check", "takes/b/deep/odd.bvh.gz").status == 0
    Path("empty").mkdir()
    assert "empty has no motion file" in director("motions", "import", "empty").err


def test_check_and_export_take_a_file_and_we_read_our_own_bvh(director):
    Path("walk.bvh").write_text(bvh_text())
    assert director("export", "walk.bvh", "-o", "ours.bvh", "--look", "child").status == 0
    report = director("check", "ours.bvh", "--json").json
    assert (report["ok"], report["frames"], report["fps"]) == (True, 240, 30)
    assert director("motions", "list", "--json").json == []
    travels = [
        director("motions", "import", f"{name}.bvh", "--json").json["travel_m"] for name in ("walk", "ours")
    ]
    assert travels[0] == pytest.approx(travels[1], abs=0.05)
    Path("bad.bvh").write_text("HIERARCHY")
    for ran in (director("check", "bad.bvh"), director("export", "bad.bvh", "-o", "out.glb")):
        assert ran.status == 2 and "MOTION" in ran.err


def test_a_file_longer_than_a_program_is_checked_whole(director):
    Path("long.bvh").write_text(bvh_text(source()).replace("0.0333333", "0.3"))
    assert director("check", "long.bvh", "--json").json["frames"] == 2152
    assert "may not fit" in director("motions", "import", "long.bvh").err
    Path("whole.txt").write_text("neutral\nclip name=long")
    assert "past the limit of 1,440" in director("check", "whole.txt").err


def test_an_order_runs_once(director, calls):
    asked = ("--duration", "6", "--path", "0,-2 1,-2", "--point", "right_hand@3=-0.3,-2,1.2", "--json")
    first = director("motions", "order", "A person strolls. A person waves", *asked).json
    assert (first["name"], first["generated"], first["warnings"]) == ("strolls_waves", True, [])
    (call,) = calls()
    assert (call["prompt"], call["duration"], call["seed"]) == (
        "A person strolls. A person waves.",
        "3.0 3.0",
        "0",
    )
    hand, path = call["constraints"]
    assert (hand["type"], hand["frame_indices"], path["type"]) == ("right-hand", [90], "root2d")
    assert (path["frame_indices"][-1], path["smooth_root_2d"][0], path["smooth_root_2d"][-1]) == (
        179,
        [0, 0],
        [1, 2],
    )
    again = ("motions", "order", "a person  strolls.  A person waves.", *asked)
    assert director(*again).json == first | {"generated": False}
    data_dir("motions", "strolls_waves.npz").unlink()
    assert director(*again).json["generated"] is False and len(calls()) == 1
    assert director(*again, "--seed", "1").json["name"] == "strolls_waves_2" and len(calls()) == 2


def test_a_failed_or_stopped_order_keeps_nothing(director, calls):
    ran = director("motions", "order", "A person fails")
    assert ran.status == 3 and "CUDA out of memory" in ran.err
    job = fulfil(make_order("A person dawdles"))
    next(job)
    job.close()
    assert [each.name for each in data_dir("motions", "orders").iterdir() if each.name != ".lock"] == []


def test_without_kimodo_the_message_says_what_to_install(director, monkeypatch, tmp_path):
    monkeypatch.setenv("DIRECTOR_KIMODO", str(tmp_path / "none"))
    ran = director("motions", "order", "A person swims", "--json")
    assert ran.status == 3 and "pip install" in ran.json["error"] and "no swimming" in ran.err


@pytest.mark.parametrize(
    ("prompt", "warning"),
    [
        ("A person is singing", "no singing"),
        ("Wave hello", 'begin "A person"'),
        ("A person jumps for 3 seconds", "does not follow times"),
        ("A person raises a hand", "which hand"),
    ],
)
def test_warnings(prompt, warning):
    (given,) = make_order(prompt).warnings
    assert warning in given
    assert not make_order("An old person takes a single step and waves the left hand three times").warnings


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((" . ",), "describes a motion"),
        (("A person walks 1.5 metres",), "every full stop"),
        (("A person walks", "--duration", "nan"), "0.5 s or more"),
        (("A person walks", "--duration", "2,3"), "one for each"),
        (("A person walks", "--path", "1,2,3"), "x,y pairs"),
        (("A person walks", "--point", "nose@1=0,0,1"), "unknown limb"),
        (("A person walks", "--point", "left_hand@9=0,0,1"), "after the motion"),
        (("A person walks", "--point", "left_hand@1=0,0,3"), "can reach"),
        (("A person walks", "--name", "a/b"), "letters, digits"),
    ],
)
def test_a_bad_order_never_runs(director, calls, arguments, cause):
    ran = director("motions", "order", *arguments)
    assert (ran.status, calls()) == (2, []) and cause in ran.err


@pytest.mark.parametrize(
    "points",
    [
        {"left_hand": (0.3, -0.4, 1.3), "right_hand": (-0.2, -0.3, 1.7)},
        {"right_hand": (-1, -2, 0.15)},
        {"left_foot": (0.1, -0.6, 0.5), "right_foot": (-0.1, 0, 0.07)},
    ],
)
def test_a_point_becomes_a_pose_that_reaches_it(points):
    asked = [f"{limb}@1={x},{y},{z}" for limb, (x, y, z) in points.items()]
    poses = make_order("A person moves", points=asked).constraints
    for pose, (limb, (x, y, z)) in zip(poses, points.items(), strict=True):
        side, mirror = ("Left", 1) if limb.startswith("left") else ("Right", np.array([-1, 1, 1]))
        arm = (constraints.WAIST, constraints.SHOULDER_FROM_WAIST, *constraints.ARM)
        bones = zip(("Hips", "Spine1", f"{side}Arm", f"{side}ForeArm"), arm, strict=True)
        if limb.endswith("foot"):
            bones = zip(
                ("Hips", f"{side}Leg", f"{side}Shin"), (constraints.HIP, *constraints.LEG), strict=True
            )
        local = dict(zip(SOMA_30, from_vector(np.array(pose["local_joints_rot"][0])), strict=True))
        place, turn = np.array(pose["root_positions"][0]), np.eye(3)
        for joint, bone in bones:
            place = place + (turn := turn @ local[joint]) @ (bone * mirror)
        assert length(place - [x, z, -y]) < 0.005


async def test_an_assistant_has_the_library_and_stays_in_its_folder(tmp_path):
    (tmp_path / "walk.bvh").write_text(bvh_text())
    with Workspace(tmp_path, "tiny", None) as workspace:
        offered = {tool.name for tool in await build_server(workspace).list_tools()}
        assert {"motions", "import_motion", "order_motion"} <= offered
        tools = MotionTools(workspace)
        assert tools.import_motion("walk.bvh", description="strolls", end=2)["seconds"] == 2
        assert [each["name"] for each in tools.motions("strolling")["motions"]] == ["walk"]
        with pytest.raises(BadInput, match="only folder"):
            tools.import_motion("../walk.bvh")
