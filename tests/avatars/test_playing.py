"""A user's character in scenes, pictures and exports."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import cache
from importlib.util import find_spec

import numpy as np
import pytest

from core import Casting, Production, finish
from core.base.mesh_files.cache import mesh_file
from core.body.avatar.loading import _loaded, load_avatar
from core.body.build import build_body
from core.body.lookbook import find_look
from core.world.set_files import find_set
from director.commands import main
from render import Studio, View
from render.avatars.puppet import AvatarPuppet
from render.formats import write
from tests.avatars.acting import (
    NAMES,
    acts,
    alone,
    furthest_m,
    in_blender,
    joints_in,
    our_joints,
    own_nodes,
    soles_in,
)
from tests.avatars.rigs import VARIANTS, Rig, write_glb
from tests.render.export.glb_reader import Glb
from tests.render.export.khronos import ERROR, complaints
from tests.render.export.test_bvh import read
from tests.render.export.walk import slides
from tests.render.in_sets import within

needs_blender = pytest.mark.skipif(not find_spec("bpy"), reason="bpy has no wheel for this Python")
SPEAKER = Rig("unreal", 45, 0.01, (0, 180, 0), root=True, twists=True, shapes=("jawOpen",))


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    """For a rig's name, its file and a short walk with a line."""

    @cache
    def made(name):
        file = VARIANTS.get(name, SPEAKER).write(tmp_path_factory.mktemp("rig") / "hero.glb")
        move, report = alone(find_look(file), "walk distance=1.2", "Ah, ha!")
        assert report.ok, report.failed
        return file, move

    return made


def test_a_cartoon_drinks_and_sits_with_every_check_passing(tmp_path):
    look = find_look(VARIANTS["cartoon"].write(tmp_path / "hero.glb"))
    assert [dict(report.failed) for _, report in acts(look, ("drinks", "sits")).values()] == [{}] * 2


@pytest.mark.parametrize(
    "name",
    [
        "speaker",
        "biped with Z up",
        "rigify with loose limbs",
        "numbered and bare",
        "soft toes",
        "saved in mid-stride",
        "godot facing back",
    ],
)
def test_a_glb_has_its_own_bones_at_our_joints_and_its_feet_planted(name, walk, tmp_path):
    _, move = walk(name)
    glb, original = Glb(write([move], NAMES, tmp_path / "out.glb")[0]), VARIANTS.get(name, SPEAKER).gltf()[0]
    for copy, node in zip(sorted(own_nodes(glb)), original["nodes"], strict=True):
        assert glb.nodes[copy]["name"] == node["name"]
        assert glb.nodes[copy].get("rotation") == pytest.approx(node.get("rotation"))
    # Without this, Blender gives the copy another rest pose than the original.
    assert glb.nodes[glb.skins[0]["skeleton"]]["name"] == "Hero"
    assert furthest_m(joints_in(glb), our_joints([move])) < 1e-4
    soles = soles_in(glb)
    assert slides(soles).max() < 0.015 and np.abs(soles[..., 2].min(axis=1)).max() < 0.005


def test_a_glb_is_valid_and_has_root_motion_its_materials_and_its_face(walk, tmp_path):
    _, move = walk("speaker")
    (out,) = write([move], NAMES, tmp_path / "out.glb")
    glb, clip = Glb(out), move.clips["a"]
    assert [each for each in complaints(out) if each["severity"] == ERROR] == []
    assert joints_in(glb)["root"] == pytest.approx(clip.path * [1, 1, 0], abs=1e-4)
    assert [each["name"] for each in glb.json["materials"]] == ["paint"] and len(glb.json["images"]) == 1
    (jaw,) = (track for (_, path), track in glb.tracks.items() if path == "weights")
    assert jaw.max() > 0.3 and jaw[-1] < 0.1


def test_a_jaw_bone_speaks_and_a_bvh_has_its_own_skeleton(tmp_path):
    rig = Rig(jaw=True, without=("fingers",))
    move, _ = alone(find_look(rig.write(tmp_path / "hero.glb")), "gesture name=wave", "Ah, ha!")
    glb = Glb(write([move], NAMES, tmp_path / "out.glb")[0])
    turns = glb.tracks[next(at for at, each in enumerate(glb.nodes) if each["name"] == "jaw"), "rotation"]
    assert 8 < np.degrees(2 * np.arccos(np.abs(turns @ turns[-1]).min())) < 25
    names, places, _, _ = read(write([move], NAMES, tmp_path / "out.bvh")[0])
    assert set(names) == set(map(rig.name, rig.bones()))
    assert furthest_m(dict(zip(names, places.swapaxes(0, 1), strict=True)), our_joints([move])) < 0.002


@needs_blender
def test_an_fbx_export_is_cast_again_and_its_clip_plays_on_it_untouched(walk, tmp_path):
    _, move = walk("speaker")
    (original,) = write([move], NAMES, tmp_path / "hero.fbx")
    look = find_look(original)
    rig = load_avatar(look.avatar)
    assert len(rig.face.morphs) == 1 and len(rig.model.json["images"]) == 1
    assert build_body(look).leg == pytest.approx(move.clips["a"].body.leg, abs=0.002)
    again, _ = alone(look, "turn deg=60")
    frames = [0, again.frames // 2, again.frames - 1]
    found = in_blender(write([again], NAMES, tmp_path / "out.glb")[0], frames, "pelvis", original)
    found = {name: rig.scale * track for name, track in found.items()}
    assert furthest_m(found, {name: track[frames] for name, track in our_joints([again]).items()}) < 0.005


@needs_blender
def test_a_blend_plays_its_moves_one_after_another(walk, tmp_path):
    file, move = walk("speaker")
    moves = [move, alone(find_look(file), "turn deg=60")[0]]
    frames = [5, move.frames - 1, move.frames + 12]
    found = in_blender(write(moves, NAMES, tmp_path / "out.blend")[0], frames, "pelvis")
    assert furthest_m(found, {name: track[frames] for name, track in our_joints(moves).items()}) < 0.001


def test_pictures_show_its_texture_and_its_alpha(walk, tmp_path):
    def shares(move):
        """Of the picture, how much is the shirt's red and how much the head's blue."""
        (picture,) = studio.frames(move, [0], (40, 60), View("front"))
        red, green, blue = np.moveaxis(picture.astype(int), -1, 0)
        return np.maximum(red - np.maximum(green, blue) - 40, 0).sum(), (blue > 2 * red + 40).sum()

    def worn(alpha, **material):
        look = find_look(
            Rig(alpha=alpha, material=material, without=("fingers",)).write(tmp_path / "hero.glb")
        )
        return replace(move, clips={"a": replace(move.clips["a"], body=build_body(look))})

    _, move = walk("speaker")
    with Studio() as studio:
        (red, blue), in_a_set = shares(worn(0)), shares(within(move, find_set("street")))
        assert min(red, in_a_set[0]) > 10_000 and min(blue, in_a_set[1]) > 10
        assert shares(worn(100, alphaMode="MASK")) == (0, pytest.approx(blue, abs=3))
        assert 0.1 * red < shares(worn(128, alphaMode="BLEND"))[0] < 0.8 * red


def test_merging_for_a_small_picture_drops_triangles_and_keeps_the_colours_apart(walk):
    rig = load_avatar(walk("speaker")[1].clips["a"].body.look.avatar)
    whole, merged = AvatarPuppet(rig), AvatarPuppet(rig, 0.05, 0.05)
    assert len(merged.triangles) < 0.7 * len(whole.triangles)
    assert set(merged.uv[:, 0].round(5)) == {0.25, 0.75}


def test_a_scene_stores_it_once_and_opens_without_its_file(tmp_path, capsys):
    tree, binary = Rig(vrm={"name": f"Box {tmp_path.name}", "authors": ["Ann"]}).gltf()
    file, scene = write_glb(tmp_path / "hero.vrm", tree, binary), tmp_path / "a.scene"
    cast = ["--cast", f"Anna={file}", "--cast", f"Tom={file}", "--cast", "Maya"]
    assert main(["new", str(scene), "--situation", "A wait", *cast, "--style", "toy"]) == 0
    assert "is by Ann. Its terms" in capsys.readouterr().err
    digest = find_look(file).avatar.digest
    file.unlink()
    mesh_file(digest).unlink()
    _loaded.cache_clear()
    with Production.open(scene) as production:
        anna, tom, maya = (each.look for each in production.scene.cast)
        # Each has the voice that their name suggests, and no style reshapes them.
        assert anna.proportions.gender > 0.5 > tom.proportions.gender
        assert (anna.style, maya.style) == ("body", "toy")
        assert load_avatar(anna.avatar).height_m == pytest.approx(1.74)
        other = Rig("godot").write(tmp_path / "other.glb")
        assert finish(production.recast("c1", other)).look.proportions == anna.proportions
        finish(production.add_character(Casting("Kim", other)))
    with closing(sqlite3.connect(scene)) as db:
        assert db.execute("SELECT count(*) FROM meshes").fetchone() == (2,)


def test_an_export_never_replaces_the_model_that_it_reads(walk, tmp_path, capsys):
    (file, _), program = walk("speaker"), tmp_path / "nod.txt"
    program.write_text("neutral\ngesture name=nod")
    (look := tmp_path / "hero.toml").write_text(f'file = "{file}"')
    before = file.read_bytes()
    for each in (file, look):
        assert main(["export", str(program), "--look", str(each), "-o", str(file), "--force"]) == 2
    assert file.read_bytes() == before
