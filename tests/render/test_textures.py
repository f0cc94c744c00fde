"""A user's texture, in pictures and in exports."""

import io
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest
from PIL import Image

from core.body.build import build_body
from core.body.lookbook import find_look
from core.world.meshes import import_mesh, load_mesh
from core.world.set_files import ThingForm, with_thing
from core.world.things import Set
from core.world.world import Presence, World
from render import Studio
from render.formats import write
from tests.core.world.test_meshes import textured
from tests.render.export.khronos import complaints
from tests.render.in_sets import NAMES, perform, through

PIXELS = np.uint8([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (0, 0, 255)]]).repeat(16, 0).repeat(16, 1)
"""Red and green above blue, which the eight corners of a cube could not show."""
REOPEN = """import bpy, os, sys
(bpy.ops.wm.fbx_import if sys.argv[1].endswith(".fbx") else bpy.ops.wm.open_mainfile)(filepath=sys.argv[1])
mesh = bpy.data.objects["block"].data
material = mesh.materials[mesh.polygons[0].material_index]
(image,) = (each.image for each in material.node_tree.nodes if each.type == "TEX_IMAGE" and each.image)
top = max(mesh.loops, key=lambda each: mesh.vertices[each.vertex_index].co.z).index
print("found", len(mesh.uv_layers), *image.size, *map(round, image.pixels[-4:-1]), end=" ")
print(round(mesh.uv_layers[0].data[top].uv.y), bool(image.packed_file), flush=True)
os._exit(0)
"""


@pytest.fixture
def move(tmp_path):
    file = textured(Image.fromarray(PIXELS)).write(tmp_path / "block.glb")
    stage = with_thing(Set(), ThingForm(file=str(file), at=[3, 0], size=(1, 1, 1)))
    return perform(
        "gesture name=nod", "a", World({"a": Presence(build_body(find_look("sam", "faceted")))}, set=stage)
    )


def test_a_picture_shows_a_texture_the_right_way_up(move):
    with Studio() as studio:
        (picture,) = studio.frames(move, [0], (48, 48), through(move, (3, -2.5, 0.5), (3, 0, 0.5), 30))
    spots = picture[[12, 12, 36], [12, 36, 24]]
    assert spots.argmax(axis=1).tolist() == [0, 1, 2] and (np.ptp(spots, axis=1) > 100).all()


def test_a_glb_carries_it(move, tmp_path):
    (file,) = write([move], NAMES, tmp_path / "out.glb")
    (texture,) = load_mesh(import_mesh(file)[0]).texturing.textures
    assert np.array_equal(Image.open(io.BytesIO(texture.file)), PIXELS)
    assert complaints(file) == []


@pytest.mark.skipif(not find_spec("bpy"), reason="bpy has no wheel for this Python")
@pytest.mark.parametrize("suffix", [".blend", ".fbx"])
def test_a_blend_and_an_fbx_carry_it_inside_them(move, suffix, tmp_path):
    (file,) = write([replace(move, clips={"a": move.clips["a"][:2]})], NAMES, tmp_path / f"out{suffix}")
    said = subprocess.run(
        [sys.executable, "-P", "-c", REOPEN, file], capture_output=True, text=True, check=True
    )
    assert "found 1 32 32 0 1 0 1 True" in said.stdout
