from dataclasses import replace

import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree

from core.base.errors import BadInput
from core.body.build import build_body
from core.body.look import Face, Worn
from core.body.lookbook import find_look, looks
from core.body.skeleton import BONES, INDEX
from grammars.vocabulary import ARKIT_SHAPES
from render.people import figure as figures
from render.people.clothes.cuts import PATTERNS
from render.people.figure import dress
from render.people.puppet import Puppet
from tests.render.people.posing import figure_of, part_of, performed, skinned

KINDS = ("trousers", "jeans", "shorts", "slip")

EVERYONE = pytest.mark.parametrize("name", looks())


def crossings(corners, origins, directions, reach):
    """Whether each ray meets one of the triangles [T, 3, 3] within `reach`."""
    a, b, c = np.moveaxis(corners[KDTree(corners.mean(axis=1)).query(origins, 60)[1]], 2, 0)
    system = np.stack([b - a, c - a, np.broadcast_to(-directions[:, None], a.shape)], axis=-1)
    system[np.abs(np.linalg.det(system)) < 1e-14] = 1e-9 * np.eye(3)
    u, v, t = np.moveaxis(np.linalg.solve(system, (origins[:, None] - a)[..., None])[..., 0], -1, 0)
    return ((u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0) & (t < reach)).any(axis=1)


def showing_through(figure, places=None, turns=None, swelling=0.0):
    """How many vertices of the skin, of those under cloth at rest, have come out on top of it."""
    skin = part_of(figure, "skin")
    clothes = [part for part in figure.parts if part.name in (*PATTERNS, *KINDS)]

    def cloth(*pose):
        return np.concatenate([skinned(figure, part, *pose)[0][part.triangles] for part in clothes])

    near = KDTree(np.concatenate([part.vertices for part in clothes])).query(skin.vertices)[0] < 0.025
    near &= np.array([not BONES[bone].startswith(("head", "finger", "meta")) for bone in skin.bones[:, 0]])
    under = np.flatnonzero(near)[crossings(cloth(), *(each[near] for each in skinned(figure, skin)), 0.03)]
    assert len(under) > 50
    points, normals = (each[under] for each in skinned(figure, skin, places, turns))
    points, posed = points + swelling * normals, cloth(places, turns)
    return (crossings(posed, points, -normals, 0.02) & ~crossings(posed, points, normals, 0.06)).sum()


@EVERYONE
def test_parts_are_sound(name):
    parts = figure_of(name).parts
    assert len({part.name for part in parts}) == len(parts)
    for part in parts:
        assert np.isfinite(part.vertices).all()
        assert np.allclose(np.linalg.norm(part.normals, axis=1), 1, atol=1e-4)
        assert np.allclose(part.weights.sum(axis=1), 1, atol=1e-5)
        assert not part.bones[part.weights == 0].any()
        assert np.array_equal(np.unique(part.triangles), np.arange(len(part.vertices)))
    assert {shape for part in parts for shape in part.shapes} == set(ARKIT_SHAPES)


@EVERYONE
def test_soles_are_flat_on_the_floor_and_ride_on_the_foot(name):
    figure = figure_of(name)
    shoes = part_of(figure, "shoes", "boots")
    points = skinned(figure, shoes)[0]
    sole = points[(points[:, 2] < 1e-5) & (points[:, 0] > 0)]
    assert points[:, 2].min() == pytest.approx(0, abs=1e-5)
    assert sole[:, 1].max() == pytest.approx(figure.body.spots["heel.L"].place[1], abs=1e-4)
    assert sole[:, 1].min() == pytest.approx(figure.body.spots["tip.L"].place[1], abs=1e-4)
    low = (points[:, 2:] < 0.03) & (shoes.weights > 0)
    assert {BONES[bone][:-2] for bone in shoes.bones[low]} == {"foot", "toe3-1"}


@pytest.mark.parametrize("name", ["sam", "maya", "child"])
def test_shoes_stay_out_of_the_floor_in_a_walk(name):
    figure = figure_of(name)
    poses, shoes = performed(figure, "walk distance=2"), part_of(figure, "shoes", "boots")
    lowest = [skinned(figure, shoes, *pose)[0][:, 2].min() for pose in zip(*poses, strict=True)]
    assert -0.003 < min(lowest) <= max(lowest) < 0.005


@EVERYONE
def test_no_skin_shows_through_in_a_walk_a_sit_or_a_cheer(name):
    figure = figure_of(name)
    for beat in ("walk distance=2", "sit", "gesture name=cheer"):
        places, turns = performed(figure, beat)
        assert showing_through(figure, places[len(places) // 2], turns[len(places) // 2]) == 0, beat


def test_skin_that_does_show_through_is_noticed():
    assert showing_through(figure_of("maya"), swelling=0.015) > 20


@EVERYONE
def test_a_hand_on_a_landmark_meets_the_clothes(name):
    figure = figure_of(name)
    clothes = [part for part in figure.parts if part.name in (*PATTERNS, *KINDS)]
    off_the_arms = np.array(["arm" not in bone and "wrist" not in bone for bone in BONES])
    cloth = np.concatenate([skinned(figure, part)[0][off_the_arms[part.bones[:, 0]]] for part in clothes])
    for landmark in ("chest", "belly", "hip.L"):
        spot = figure.body.spots[landmark]
        out = (cloth - spot.place) @ spot.normal
        beside = np.linalg.norm(cloth - spot.place - out[:, None] * spot.normal, axis=1)
        assert -0.02 < out[beside < 0.015].max() < 0.01, landmark


def test_a_look_with_no_clothes_is_dressed_all_the_same():
    figure = dress(build_body(find_look("maya").model_copy(update={"clothes": ()})))
    assert {"t_shirt", "trousers", "shoes"} <= {part.name for part in figure.parts}
    bare = {BONES[bone] for bone in part_of(figure, "skin").bones[:, 0]}
    assert not any(bone.startswith(("root", "pelvis", "upperleg", "spine03", "spine04")) for bone in bare)


@pytest.mark.parametrize(
    ("name", "lean", "kinds"),
    [("child", 1, ("shirt", "jacket", "boots", "glasses")), ("man", -1, ("blouse", "cardigan", "shorts"))],
)
def test_any_body_takes_other_clothes_and_the_furthest_face(name, lean, kinds):
    face = Face(eyes=lean, nose=lean, lips=lean, jaw=lean, cheeks=lean, brows=lean, beard=1)
    clothes = tuple(Worn(kind=kind, colour="#000000") for kind in kinds)
    figure = dress(build_body(find_look(name).model_copy(update={"clothes": clothes, "face": face})))
    assert set(kinds) <= {part.name for part in figure.parts}
    assert all(np.abs(part.vertices).max() < 1.1 * figure.body.height for part in figure.parts)
    assert showing_through(figure) == 0


def test_unknown_clothes_and_hair_are_both_named():
    wrong = {"clothes": (Worn(kind="jaket", colour="#112233"),), "hair": Worn(kind="bobb", colour="#112233")}
    with pytest.raises(BadInput, match=r"did you mean 'jacket'.*did you mean 'bob'"):
        dress(build_body(find_look("sam").model_copy(update=wrong)))


def test_brows_follow_their_shapes_and_eyeballs_only_their_bones():
    figure = figure_of("sam")
    assert part_of(figure, "brows").shapes["browInnerUp"].offsets[:, 2].max() > 0.004
    assert part_of(figure, "mouth").shapes["jawOpen"].offsets[:, 2].min() < -0.015
    eyes = part_of(figure, "eyes")
    assert not eyes.shapes
    assert set(eyes.bones[:, 0]) == {INDEX["eye.L"], INDEX["eye.R"]}


def test_the_cache_is_used_and_a_damaged_one_is_rebuilt(tmp_path, monkeypatch):
    made, builds = figure_of("maya"), []
    monkeypatch.setattr(figures, "cache_dir", lambda *_: tmp_path)
    monkeypatch.setattr(figures, "_make", lambda body: builds.append(body) or made)
    dress(made.body)
    read = dress(made.body)
    assert len(builds) == 1
    for ours, theirs in zip(made.parts, read.parts, strict=True):
        assert (ours.name, ours.roughness, list(ours.shapes)) == (
            theirs.name,
            theirs.roughness,
            list(theirs.shapes),
        )
        assert np.array_equal(ours.colours, theirs.colours)
        assert all(
            np.array_equal(shape.offsets, theirs.shapes[key].offsets) for key, shape in ours.shapes.items()
        )
    file = figures.cache_file(made.body)
    whole = file.read_bytes()
    for damaged in (b"", whole[:5000], whole[:90_000] + b"????" + whole[90_004:]):
        file.write_bytes(damaged)
        builds.clear()
        dress(made.body)
        dress(made.body)
        assert len(builds) == 1
    assert figures.cache_file(replace(made.body, look=find_look("sam"))) != file


def test_a_puppet_poses_as_the_figure_does_and_a_coarse_one_is_light():
    figure = figure_of("maya")
    pose = [each[30] for each in performed(figure, "crouch")]
    wanted = np.concatenate([skinned(figure, part, *pose)[0] for part in figure.parts])
    fine, coarse = Puppet(figure), Puppet(figure, 0.04)
    got, rough = (np.zeros((len(each.paint), 6), dtype=np.float32) for each in (fine, coarse))
    fine.pose(*pose, np.zeros(52), got)
    coarse.pose(*pose, np.zeros(52), rough)
    assert np.allclose(got[:, :3], wanted, atol=1e-5)
    assert len(coarse.triangles) < len(fine.triangles) / 6
    assert KDTree(wanted).query(rough[:, :3])[0].max() < 0.04


def test_a_hem_stays_clean_in_a_puppet_that_is_seen_from_near():
    figure = figure_of("maya")
    top = replace(figure, parts=(part_of(figure, "sweater"),))

    def off_the_hem(cell_m):
        meshes = []
        for puppet in (Puppet(top), Puppet(top, cell_m)):
            points = np.zeros((len(puppet.paint), 6), dtype=np.float32)
            puppet.pose(figure.rest_joints, np.eye(3), np.zeros(0), points)
            meshes.append(trimesh.Trimesh(points[:, :3], puppet.triangles, process=False))
        whole, merged = meshes
        hem = whole.edges_sorted[trimesh.grouping.group_rows(whole.edges_sorted, require_count=1)]
        return KDTree(merged.vertices).query(whole.vertices[hem.ravel()])[0].max()

    assert off_the_hem(0.016) < 0.004 < off_the_hem(0.017)


def test_stitches_do_not_stain_a_coarse_puppet():
    figure = figure_of("maya")
    puppet = Puppet(replace(figure, parts=(part_of(figure, "jeans"),)), 0.025)
    red, _, blue, _ = puppet.paint[puppet.triangles].mean(axis=1).T
    assert (red > 0.6 * blue).mean() < 0.005
