from importlib.util import find_spec

import numpy as np
import pytest

from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.skeleton import BONES
from core.body.styles import STYLES
from render.formats import write
from tests.rehearsal import LONE, World, perform
from tests.render.export import scenes
from tests.render.export.glb_reader import Glb
from tests.render.export.khronos import complaints
from tests.render.export.test_blender import SHOWN, reopened

NAME = {LONE: "Ada"}


def walk(look):
    return perform("walk_to ahead=1 left=0.5", world=World.of_one(build_body(look)))[0]


@pytest.mark.parametrize("style", STYLES)
def test_every_style_is_valid_and_swings_as_on_the_stage(style, tmp_path):
    move = walk(find_look("death" if style == "toy" else "lady", style))
    glb = Glb(write([move], NAME, tmp_path / "walk.glb")[0])
    assert complaints(tmp_path / "walk.glb") == []
    assert tuple(glb.joints(0))[: len(BONES)] == BONES and len(glb.joints(0)) > len(BONES)
    assert ("KHR_materials_unlit" in glb.json.get("extensionsUsed", ())) == (style in ("flat", "ink"))
    for primitive, vertices in zip(
        glb.mesh(0)["primitives"], scenes.surface(move, LONE, 30).values(), strict=True
    ):
        assert np.abs(glb.skinned(0, primitive, [30])[0] - vertices).max() < 1e-4


@pytest.mark.skipif(not find_spec("bpy"), reason="bpy has no wheel for this Python")
@pytest.mark.parametrize("suffix", [".blend", ".fbx"])
def test_blender_swings_it_too(suffix, tmp_path):
    move = walk(find_look("lady", "cinema"))
    meshes = reopened(write([move], NAME, tmp_path / f"walk{suffix}")[0])["people"]["Ada"]["meshes"]
    wanted = scenes.surface(move, LONE, SHOWN)
    for part in ("coat skirt", "scarf_front"):
        assert np.abs(meshes[f"Ada {part}"]["vertices"] - wanted[part]).max() < 1e-3
