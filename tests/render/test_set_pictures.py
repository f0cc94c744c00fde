from dataclasses import replace

import numpy as np
import pytest

from core.world.set_files import ThingForm, with_thing
from core.world.things import Set
from render import Studio, View
from render.camera import aim
from tests.render.in_sets import LEAVES, OUTSIDE, SPEAKS, TAKES, scene, through, within

SIZE = (128, 72)


@pytest.fixture(scope="module")
def studio():
    with Studio() as opened:
        yield opened


def draw(studio, move, view, frame=0):
    return next(studio.frames(move, [frame], SIZE, view)).astype(float)


def matte(studio, move, view, frame=0):
    (found,) = studio.mattes(move, [frame], SIZE, view)
    return found


def at(picture, move, view, point):
    x, y = aim(move, view, SIZE).project(0, np.array(point))
    return picture[int(y), int(x)]


def changed(move, name, **fields):
    things = tuple(replace(each, **fields) if each.name == name else each for each in move.start.set.things)
    return within(move, replace(move.start.set, things=things))


def test_what_stands_in_front_hides_a_person_and_what_stands_behind_does_not(studio):
    move = scene()[OUTSIDE]
    view = through(move, (0, -4, 1), (0, 0, 1))
    bare = matte(studio, within(move, Set()), view)
    behind, before = (
        matte(studio, within(move, with_thing(Set(), ThingForm(kind="counter", at=[0, y]))), view)
        for y in (1, -1)
    )
    assert not bare.set.any()
    assert behind.person("a").sum() == pytest.approx(bare.person("a").sum(), rel=0.02)
    assert bare.person("a")[40:].any() and not before.person("a")[40:].any()
    assert before.face("a").sum() == bare.face("a").sum() > 0


def test_a_matte_tells_a_face_from_a_back_and_knows_the_inside_of_a_box(studio):
    move = scene()[OUTSIDE]
    front, back = (matte(studio, move, through(move, (0, y, 1.65), (0, 0, 1.65))) for y in (-2, 2))
    assert front.face("a").sum() > 30
    assert back.person("a").sum() > 300 and not back.face("a").any()
    assert front.inside.mean() < 0.01
    assert matte(studio, move, through(move, (-0.3, 2.15, 0.3), (0, 0, 0.6))).inside.mean() > 0.9


def test_the_lantern_lights_a_face_and_throws_a_shadow_away_from_itself(studio):
    move = scene()[OUTSIDE]
    near, above = through(move, (-1, -1.2, 1.65), (0, 0, 1.65)), through(move, (0.8, -3, 5), (0.8, 0, 0))
    face, picture = matte(studio, move, near).face("a"), draw(studio, move, above)
    lit, dim = (draw(studio, each, near)[face].mean() for each in (move, changed(move, "lantern", light=2)))
    assert lit > dim + 10 and dim > 45
    assert at(picture, move, above, (1.4, 0.08, 0))[0] < 0.75 * at(picture, move, above, (1.4, -0.8, 0))[0]


def test_furniture_casts_a_shadow(studio):
    move = within(scene()[OUTSIDE], with_thing(Set(), ThingForm(kind="shelf", at=[2, 0])))
    view = through(move, (2, 3, 5), (2, 0, 0))
    picture = draw(studio, move, view)
    assert at(picture, move, view, (3, 1, 0)).mean() < 0.85 * at(picture, move, view, (0.4, 1.6, 0)).mean()


def test_a_candles_light_goes_where_it_is_carried(studio):
    move = scene()[SPEAKS]
    view, last = through(move, (-1.6, -3, 1.3), (-1.6, 0.6, 1.1)), move.frames - 1
    unlit = changed(move, "candle", light=0)
    for frame in (0, last):
        gain = (draw(studio, move, view, frame) - draw(studio, unlit, view, frame))[..., 0]
        _, column = np.nonzero(gain > 0.7 * gain.max())
        flame = aim(move, view, SIZE).project(frame, move.things["candle"][frame, :3])
        assert gain.max() > 20 and column.mean() == pytest.approx(flame[0], abs=4)
    assert np.ptp(move.things["candle"][:, 0]) > 0.25


def test_a_door_opens_on_a_hall_and_whoever_has_left_is_not_drawn(studio):
    leaves, after = scene()[LEAVES], scene()[SPEAKS]
    view, widest = (
        through(leaves, (0, -0.6, 1.5), (-3.5, -0.6, 1.5)),
        int(np.abs(leaves.things["door"][:, 0]).argmax()),
    )
    shut, opened = (
        at(draw(studio, leaves, view, frame), leaves, view, (-3.5, -0.6, 2)) for frame in (0, widest)
    )
    assert shut[1] > shut[0] and opened[0] > opened[1] > 40
    spot = (*after.start.people["b"].place, 1)
    ends = [(leaves, leaves.frames - 1), (after, 0)]
    seen = [matte(studio, move, through(move, (-5, -2.5, 1.5), spot, 50), frame) for move, frame in ends]
    assert [each.person("b").any() for each in seen] == [True, False]


@pytest.mark.parametrize("orbit", [0, 90, 180, 270])
def test_an_orbit_sees_past_the_walls(studio, orbit):
    assert matte(studio, scene()[TAKES], View(orbit_deg=orbit)).person("a").sum() > 40


def test_a_shot_towards_the_audience_sees_a_fourth_wall(studio):
    move = scene()[TAKES]
    assert matte(studio, move, through(move, (1, 1.2, 1.5), (1, -2, 1.5))).set.mean() > 0.999


def test_a_set_has_its_own_light_until_the_view_asks_for_another(studio):
    move = scene()[OUTSIDE]
    own, same, other = (draw(studio, move, View(light=each)) for each in (None, "night", "studio"))
    assert np.array_equal(own, same)
    assert other.mean() > own.mean() + 15


@pytest.mark.parametrize("number", [LEAVES, OUTSIDE])
def test_a_frame_is_the_same_whatever_was_drawn_before_it(studio, number):
    """A still camera's set is kept from frame to frame, and no shadow may be lost or left behind in it."""
    unlit = changed(scene()[number], "candle", light=0)
    view, last = through(unlit, (0.5, -5, 2.5), (-1, 0, 0.6)), unlit.frames // 2
    *_, running = studio.frames(unlit, [0, 1, last], SIZE, view)
    draw(studio, unlit, View())
    assert np.abs(draw(studio, unlit, view, last) - running).max() <= 3
