import re
import shutil
import subprocess

import numpy as np
import pytest

from core.body.skeleton import BONES
from grammars.vocabulary import ARKIT_SHAPES
from render.formats import write
from render.people.figure import dress
from tests.render.export import scenes
from tests.render.export.glb_reader import Glb
from tests.render.export.khronos import complaints
from tests.render.export.scenes import FPS, FRAMES, NAMES

CLOSE_M = 1e-4


@pytest.fixture(scope="module")
def moves():
    return scenes.pair()


@pytest.fixture(scope="module")
def file(moves, tmp_path_factory):
    return write(moves, NAMES, tmp_path_factory.mktemp("glb") / "pair.glb")[0]


@pytest.fixture(scope="module")
def glb(file):
    return Glb(file)


@pytest.fixture(scope="module")
def changing(tmp_path_factory):
    names = {"a": 'Sam "[/b]" 山', "b": "Maya"}
    return write(scenes.changing_cast(), names, tmp_path_factory.mktemp("glb") / "changing.glb")[0]


def joints(glb, skin):
    return np.stack(list(glb.joints(skin).values()), axis=1)


def test_every_accessor_has_a_buffer_view(glb):
    assert all("bufferView" in each for each in glb.json["accessors"])


@pytest.mark.skipif(not shutil.which("assimp"), reason="Debian's assimp-utils is not installed")
def test_assimp_reads_every_mesh_and_the_animation(file, glb):
    read = subprocess.run(["assimp", "info", file, "--raw"], capture_output=True, text=True, check=False)
    assert read.returncode == 0, read.stdout[-500:]
    counts = dict(re.findall(r"^(Meshes|Animations): +(\d+)$", read.stdout, re.MULTILINE))
    primitives = sum(len(mesh["primitives"]) for mesh in glb.json["meshes"])
    assert counts == {"Meshes": str(primitives), "Animations": "1"}


def test_khronos_finds_no_error_and_gives_no_warning(file, changing):
    assert complaints(file) == []
    assert complaints(changing) == []


def test_khronos_does_find_a_fault(file, tmp_path):
    (tmp_path / "bad.glb").write_bytes(file.read_bytes().replace(b'"MAT4"', b'"MAT3"'))
    assert complaints(tmp_path / "bad.glb")


def test_one_skin_a_character_in_cast_order(glb):
    assert [skin["name"] for skin in glb.skins] == ["Sam", "Maya"]
    for skin in range(2):
        assert tuple(glb.joints(skin)) == BONES
        assert tuple(glb.mesh(skin)["extras"]["targetNames"]) == ARKIT_SHAPES
    assert glb.times == pytest.approx(np.arange(2 * FRAMES) / FPS)


def test_joints_are_the_clips(glb, moves):
    for skin, who in enumerate(NAMES):
        assert np.abs(joints(glb, skin) - scenes.places(moves, who)).max() < CLOSE_M


def test_skinned_vertices_are_the_stages(glb, moves):
    for skin, who in enumerate(NAMES):
        wanted = scenes.surface(moves[1], who, 3).values()
        for primitive, vertices in zip(glb.mesh(skin)["primitives"], wanted, strict=True):
            assert np.abs(glb.skinned(skin, primitive, [FRAMES + 3])[0] - vertices).max() < CLOSE_M


def test_colours_are_the_figures(glb, moves):
    for primitive, part in zip(glb.mesh(0)["primitives"], dress(moves[0].clips["a"].body).parts, strict=True):
        factor = glb.json["materials"][primitive["material"]]["pbrMetallicRoughness"]["baseColorFactor"]
        assert np.abs(glb.array(primitive["attributes"]["COLOR_0"]) * factor[:3] - part.colours).max() < 1e-5


def test_the_path_is_a_node_of_its_own_above_the_root(glb, moves):
    path = glb.parents[glb.skins[0]["joints"][0]]
    x, y, _ = np.concatenate([each.clips["a"].path for each in moves]).T
    assert glb.nodes[path]["name"] == "Sam:path"
    assert glb.tracks[path, "translation"] == pytest.approx(np.c_[x, 0 * x, -y], abs=CLOSE_M)
    assert not glb.tracks[path, "rotation"][:, [0, 2]].any()


def test_the_rest_pose_is_the_bind_pose_and_stands_on_the_floor(glb):
    path = glb.world(glb.parents[glb.skins[0]["joints"][0]], animated=False)[0]
    assert np.abs(glb.skin_matrices(0, animated=False)[0] - path).max() < CLOSE_M
    lowest = min(glb.array(each["attributes"]["POSITION"])[:, 1].min() for each in glb.mesh(0)["primitives"])
    assert lowest == pytest.approx(0, abs=0.002)


def test_quaternions_keep_to_one_hemisphere(glb):
    turns = np.stack([track for (_, name), track in glb.tracks.items() if name == "rotation"])
    assert (turns[..., 3] < 0).any(), "the clips must go past half a turn for this to test anything"
    assert (turns[:, 1:] * turns[:, :-1]).sum(axis=-1).min() >= 0


def test_face_shapes_are_sparse(glb):
    targets = [target for primitive in glb.mesh(0)["primitives"] for target in primitive["targets"]]
    accessors = [glb.json["accessors"][index] for target in targets for index in target.values()]
    assert len({each["bufferView"] for each in accessors}) == 1, "all lie over the same zeros"
    assert sum("sparse" in each for each in accessors) >= len(ARKIT_SHAPES)


def test_the_speakers_mouth_moves_and_the_listeners_does_not(tmp_path):
    spoken, _ = scenes.compiled("idle", line="Ah, open up!")
    glb, jaw = Glb(write([spoken], NAMES, tmp_path / "spoken.glb")[0]), ARKIT_SHAPES.index("jawOpen")
    speaker, listener = (glb.tracks[glb.mesh_node(skin), "weights"] for skin in range(2))
    assert speaker == pytest.approx(spoken.face("a"), abs=1e-6)
    assert (speaker - spoken.clips["a"].face)[:, jaw].max() > 0.1
    assert listener == pytest.approx(spoken.clips["b"].face, abs=1e-6)


def test_newcomers_and_recast_bodies_show_only_while_they_play(changing):
    glb, moves = Glb(changing), scenes.changing_cast()
    assert [skin["name"] for skin in glb.skins] == ['Sam "[/b]" 山', "Maya", 'Sam "[/b]" 山 2']
    for skin, (who, played) in enumerate([("a", [0, 1]), ("b", [1, 2]), ("a", [2])]):
        shown, places = np.isin(np.arange(3 * FRAMES) // FRAMES, played), joints(glb, skin)
        assert np.abs(places[shown] - scenes.places([moves[each] for each in played], who)).max() < CLOSE_M
        assert np.ptp(places[~shown], axis=1).max() == 0
