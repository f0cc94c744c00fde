from dataclasses import replace

import numpy as np
import pytest
import trimesh

from core.world import set_files
from core.world.props import prop_of
from core.world.set_files import ThingForm, find_set, with_thing
from core.world.solids import boxes_of
from core.world.things import KINDS, SHAPES, Set
from render.light import BACKGROUNDS, LIGHTS, background_of
from render.sets.decor import pieces_of

MADE = [kind for kind in (*KINDS, *SHAPES) if kind != "mesh"]
STRETCHES = (1, 1, 1), (1.4, 0.8, 1.15)
THIN = ("pen", "cigarette")
ROOM = Set(room=(2, 2, 2))


def modelled(kind, stretch=(1, 1, 1), stage=ROOM, **form):
    size = tuple(np.multiply((SHAPES.get(kind) or KINDS[kind]).size, stretch))
    stage = with_thing(stage, ThingForm(**{"kind": kind, "at": [0, 0], "size": size, **form}))
    return stage.things[0], next(each.model for each in pieces_of(stage) if each.name == stage.things[0].name)


def height_under(model, x, y):
    """Of the highest surface over a spot."""
    a, b, c = model.points[model.triangles.T]
    sides = [
        (q - p)[:, 0] * (y - p[:, 1]) - (q - p)[:, 1] * (x - p[:, 0]) for p, q in ((a, b), (b, c), (c, a))
    ]
    return np.mean([a, b, c], axis=0)[(np.min(sides, axis=0) >= 0) & (np.sum(sides, axis=0) > 1e-9), 2].max()


def test_every_look_that_a_set_may_name_exists():
    assert (set(set_files.LIGHTS), set(set_files.BACKGROUNDS)) == (set(LIGHTS), set(BACKGROUNDS))


@pytest.mark.parametrize("kind", MADE)
def test_each_kind_is_its_own_size_and_colour_and_faces_outward(kind):
    thing, model = modelled(kind, STRETCHES[1], colour="#ff00ff")
    # A lantern's size is its post's.
    points = model.points[model.points[:, 2] < 2] if kind == "lantern" else model.points
    assert np.ptp(points[:, 0]) == pytest.approx(
        thing.size[0], rel=0.35 if kind in ("window", "plant") else 0.05
    )
    assert kind == "pendant" or model.points[:, 2].max() == pytest.approx(thing.size[2], rel=0.07, abs=0.005)
    red, green, blue = model.colours.T
    assert ((red > 2 * green) & (blue > 2 * green)).any()
    a, b, c = model.points[model.triangles.T]
    assert (np.sum(np.cross(b - a, c - a) * model.normals[model.triangles].sum(axis=1), axis=1) > -1e-9).all()


@pytest.mark.parametrize("size", [(0.001, 0.001, 0.001), (50, 0.01, 0.3)])
def test_no_size_breaks_a_model(size):
    for kind in MADE:
        _, model = modelled(kind, size=size)
        assert all(np.isfinite(each).all() for each in (model.points, model.normals, model.colours)), kind
        assert 0 < len(model.triangles) < 20_000, kind


@pytest.mark.parametrize("stretch", STRETCHES)
@pytest.mark.parametrize("kind", [kind for kind, each in KINDS.items() if each.role in ("seat", "surface")])
def test_seats_and_tops_are_where_people_find_them(kind, stretch):
    thing, model = modelled(kind, stretch)
    x, y, _, deep, _, top = boxes_of(thing)[0]
    assert height_under(model, x + 0.01, y + 0.1 * deep) == pytest.approx(top, abs=0.002)
    assert top == pytest.approx(thing.seat_m or thing.size[2])


@pytest.mark.parametrize("kind", [*(kind for kind, each in KINDS.items() if each.role == "held"), *SHAPES])
def test_a_palm_meets_what_it_grips(kind):
    thing, model = modelled(kind)
    for grip in prop_of(thing).grips.values():
        corners = model.points[model.triangles]
        nearest = trimesh.triangles.closest_point(corners, np.tile(grip.at, (len(corners), 1)))
        # A pen or a cigarette is taken by its axis.
        assert np.nanmin(np.linalg.norm(nearest - grip.at, axis=1)) < (0.006 if kind in THIN else 0.004)


def test_a_users_mesh_keeps_its_colours_and_its_creases_unless_it_is_painted(tmp_path):
    cube = trimesh.creation.box((1, 2, 3))
    cube.visual.vertex_colors = [0, 255, 0, 255]
    cube.export(file := tmp_path / "block.glb")
    _, model = modelled("mesh", file=str(file), size=None)
    assert np.ptp(model.points, axis=0) == pytest.approx([1, 3, 2])
    assert np.allclose(model.colours, [0, 1, 0])
    assert np.allclose(np.abs(model.normals).max(axis=1), 1)
    assert np.allclose(modelled("mesh", file=str(file), colour="#ff0000")[1].colours, [1, 0, 0])


@pytest.mark.parametrize(
    ("stage", "camera", "gone"),
    [
        ("cafe", (0, 1, 1.5), set()),
        ("cafe", (0, -8, 1.5), {"fourth wall"}),
        ("cafe", (0, 8, 1.5), {"back wall", "window", "window sash", "menu", "shelf"}),
        ("cafe", (-9, 0, 5), {"left wall", "door", "door frame", "door hall", "poster", "the ceiling"}),
        ("street", (0, -6, 1.5), set()),
        (
            "street",
            (-4, 6, 1.5),
            {"house", "window", "high_window", "poster", "window sash", "high_window sash"},
        ),
    ],
)
def test_a_wall_in_the_cameras_way_goes_with_what_hangs_on_it(stage, camera, gone):
    eye = np.array(camera), np.array([-2.0, 0, 1])
    assert {each.name for each in pieces_of(find_set(stage)) if not each.shown(*eye)} == gone


def test_the_empty_set_has_nothing_to_draw_even_with_marks():
    assert pieces_of(replace(find_set("empty"), marks={"here": (1, 1)})) == ()


@pytest.mark.parametrize("stage", [ROOM, replace(ROOM, background="dusk")])
def test_the_sky_in_a_window_follows_the_light(stage):
    def sky(light):
        """The usual colour of what is beyond the glass."""
        model = modelled("window", stage=replace(stage, light=light))[1]
        return np.median(model.colours[model.glows], axis=0)

    assert sky("night").max() < 0.05 < sky("studio").max()
    assert np.array_equal(sky("moonlight"), sky("night"))
    assert np.array_equal(sky("sunset"), sky("studio")) == (stage.background == "dusk")


def test_the_open_air_follows_the_light_unless_a_background_is_chosen():
    assert background_of(Set(light="night")) == background_of(Set(), "night") == BACKGROUNDS["night"]
    assert background_of(Set(light="night", background="paper")) == BACKGROUNDS["paper"]
    assert background_of(replace(ROOM, light="night"), background="meadow") == BACKGROUNDS["meadow"]
