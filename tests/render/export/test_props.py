"""Props in exports: they tilt, a book opens, and a pocketed thing is hidden."""

import pickle
import subprocess
import sys
from functools import reduce
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import from_quaternion
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.world.set_files import ThingForm, with_thing
from core.world.things import Set
from core.world.world import Presence, World
from render.formats import write
from tests.render.export.glb_reader import Glb, z_up
from tests.render.export.khronos import complaints

NAMES = {"a": "Sam"}


@pytest.fixture(scope="module")
def move():
    stage = reduce(with_thing, (ThingForm(kind=kind, at=[2, 0]) for kind in ("book", "keys")), Set())
    sam = Presence(build_body(find_look("sam", "faceted")), holding={"L": "keys", "R": "book"})
    return compile_program(
        read_program("neutral\npocket target=keys\nread dur=16"), "a", World({"a": sam}, set=stage)
    )


def widest(move):
    """The frame on which the book is furthest open."""
    return int(np.abs((move.things["book"] * move.things["book cover"])[:, 3:].sum(axis=1)).argmin())


def test_in_a_gltf_a_book_opens_and_pocketed_keys_are_hidden(move, tmp_path):
    file = write([move], NAMES, tmp_path / "props.glb")[0]
    glb, frame = Glb(file), widest(move)
    nodes = {node["name"]: glb.world(n) for n, node in enumerate(glb.nodes) if node["name"] in move.things}
    assert complaints(file) == []
    assert nodes["keys"][0, :3, :3].any() and not nodes["keys"][-1, :3, :3].any()
    across = [z_up(nodes[name][frame, :3, 0]) for name in ("book", "book cover")]
    assert across[0] == pytest.approx(from_quaternion(move.things["book"][frame, 3:])[:, 0], abs=1e-3)
    assert across[0] @ across[1] < -0.6


@pytest.mark.skipif(not find_spec("bpy"), reason="bpy has no wheel for this Python")
def test_in_blender_a_book_opens_and_pocketed_keys_are_hidden(move, tmp_path):
    file, out, frame = write([move], NAMES, tmp_path / "props.blend")[0], tmp_path / "found", widest(move)
    script = Path(__file__).with_name("reopen_stage.py")
    subprocess.run([sys.executable, script, file, out, "1", str(frame + 1)], check=True, capture_output=True)
    first, reading = (each["places"] for each in pickle.loads(out.read_bytes())["moments"])
    assert "keys" in first and "keys" not in reading
    for name in ("book", "book cover"):
        assert reading[name] == pytest.approx(move.things[name][frame, :3], abs=2e-3)
