from functools import lru_cache
from itertools import combinations

import numpy as np
import pytest

from core.body.build import build_body
from core.body.look import Sizes, Worn
from core.body.lookbook import find_look, looks
from core.body.styles import STYLES
from core.body.wardrobe import HAIRSTYLES, SLOT_OF, wearing
from core.world.expressions import face_of
from grammars.vocabulary import ARKIT_SHAPES, EXPRESSIONS
from render import Studio, View
from render.light import BACKGROUNDS, LIGHTS
from render.pages.gallery import FIGURES
from render.people.hair import hairstyles
from render.people.secondary_motion import with_gaze
from render.people.styles.hairdos import HAIRDOS
from render.people.styles.shapes import MANNERS
from render.people.styles.trunk import Trunk
from tests.rehearsal import World, perform
from tests.render.people.posing import clip_of, figure_of, part_of, performed, skinned

SIX = pytest.mark.parametrize("style", list(STYLES)[1:])


@pytest.fixture(scope="module")
def studio():
    with Studio() as opened:
        yield opened


def assert_sound(figure):
    assert len({part.name for part in figure.parts}) == len(figure.parts)
    for part in figure.parts:
        assert np.abs(part.vertices).max() < 1.35 * figure.body.height, part.name
        assert np.allclose(np.linalg.norm(part.normals, axis=1), 1, atol=1e-4), part.name
        assert np.allclose(part.weights.sum(axis=1), 1, atol=1e-5)
    assert {shape for part in figure.parts for shape in part.shapes} == set(ARKIT_SHAPES)


def test_there_are_thirteen_figures_and_every_hairstyle_is_made_both_ways():
    assert len(set(FIGURES) & set(looks())) == 13
    assert set(HAIRDOS) == {*hairstyles.STYLES, "bald"} == set(HAIRSTYLES)


@SIX
def test_every_figure_is_sound_and_stands_on_the_floor(style):
    for name in FIGURES:
        assert_sound(figure := figure_of(name, style))
        points = skinned(figure, part_of(figure, "shoes", "boots"))[0]
        assert points[:, 2].min() == pytest.approx(0, abs=1e-5)
        assert points[points[:, 2] < 1e-5, 1].min() == pytest.approx(
            figure.body.spots["tip.L"].place[1], abs=0.004
        )


@SIX
def test_a_paunch_makes_no_ledge(style):
    body = build_body(find_look("man", style))
    trunk = Trunk(body, MANNERS[style])
    hips, waist, ribs = trunk.outline(trunk.hips + trunk.long * np.array([0.06, 0.33, 0.54]))[:, 0]
    assert waist < 1.06 * max(hips, ribs)


@pytest.mark.parametrize("style", ["faceted", "ink"])
def test_every_garment_and_hairstyle_can_be_worn(style):
    look = find_look("young_man", style)
    for index, (kind, slot) in enumerate(SLOT_OF.items()):
        hairstyle = look.hair.but(kind=HAIRSTYLES[index % len(HAIRSTYLES)])
        assert_sound(figure_of(wearing(look.but(hair=hairstyle), slot, Worn(kind=kind, colour="#806040"))))


@pytest.mark.parametrize("style", STYLES)
def test_feet_stay_planted_when_proportions_change(style):
    figure = figure_of(find_look("sam", style).but(sizes=Sizes(legs=0.85, height=1.1, thickness=1.1)))
    shoes = part_of(figure, "shoes")
    sole = skinned(figure, shoes)[0][:, 2] < 1e-4
    points = np.array(
        [
            skinned(figure, shoes, *pose)[0][sole]
            for pose in zip(*performed(figure, "walk distance=2"), strict=True)
        ]
    )
    assert -0.003 < points[..., 2].min(axis=1).min() <= points[..., 2].min(axis=1).max() < 0.005
    planted = (points[1:, :, 2] < 5e-4) & (points[:-1, :, 2] < 5e-4)
    assert planted.mean() > 0.3
    assert np.percentile(np.linalg.norm(np.diff(points[..., :2], axis=0), axis=2)[planted], 99) < 0.003


@lru_cache(maxsize=1)
def performance_of(look, beats):
    return perform(beats, world=World.of_one(build_body(look)))[0]


def picture(studio, look, beats="idle", view=None, size=(64, 64)):
    performance = performance_of(look, beats)
    return next(studio.frames(performance, [performance.frames // 2], size, view or View("front"))).astype(
        float
    )


def test_styles_differ_in_outline_and_not_only_in_shading(studio):
    view = View("front", background="night", light="overcast")
    look = find_look("maya").but(skin="#ffffff", hair=Worn(kind="bob", colour="#ffffff"))
    look = look.but(clothes=tuple(each.but(colour="#ffffff") for each in look.clothes))
    shapes = [
        picture(studio, look.but(style=style), view=view, size=(80, 160)).min(axis=2) > 110
        for style in STYLES
    ]
    for one, other in combinations(shapes, 2):
        assert (one & other).sum() / (one | other).sum() < 0.92


@SIX
def test_the_eight_expressions_differ_in_a_small_picture(studio, style):
    look, view = find_look("maya", style), View("face")
    faces = [picture(studio, look, f"express keys={each}:1", view, (48, 48)) for each in EXPRESSIONS]
    for one, other in combinations(faces, 2):
        assert (np.abs(one - other).max(axis=2) > 30).sum() > 12


def test_a_blink_hides_the_whites_of_the_eyes(studio):
    look, view = find_look("sam", "cinema"), View("face", zoom=2)
    whites = [
        (picture(studio, look, beats, view, (120, 120)).min(axis=2) > 170)[30:80, 25:95].sum()
        for beats in ("express keys=eyeWideLeft:0.01", "express keys=blink:1")
    ]
    assert whites[0] > 40 and whites[1] == 0


def test_drawn_eyes_follow_the_eye_bones():
    figure = figure_of("sam", "toy")
    clip, face = clip_of(figure, "look_at target=3,-2,0.9"), part_of(figure, "face")
    weights = dict(zip(ARKIT_SHAPES, with_gaze(clip, 0 * clip.face).max(axis=0), strict=True))
    for to_the_left, away in (("eyeLookOutLeft", "eyeLookInLeft"), ("eyeLookInRight", "eyeLookOutRight")):
        assert weights[to_the_left] > max(0.3, weights[away])
        assert face.shapes[to_the_left].offsets[:, 0].min() > 0.003
    real = clip_of(figure_of("sam"), "look_at target=3,-2,0.9")
    assert not with_gaze(real, np.tile(face_of({}), (len(real), 1))).any()


def test_each_light_and_background_changes_the_picture(studio):
    views = [View(light=each) for each in LIGHTS] + [View(background=each) for each in list(BACKGROUNDS)[1:]]
    pictures = [picture(studio, find_look("boy", "flat"), view=view) for view in views]
    assert all(np.abs(one - other).max() > 15 for one, other in combinations(pictures, 2))
