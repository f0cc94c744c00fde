import pytest

from core.body.build import build_body
from core.body.look import SIZE_RANGES, Sizes
from core.body.lookbook import find_look, looks
from core.body.styles import STYLES
from tests.rehearsal import World, passing

WALK_SIT_WAVE = "walk distance=2", "gesture name=wave", "sit"
MEASURES = {
    "height": lambda body: body.height,
    "head": lambda body: body.capsules["head"].radius,
    "neck": lambda body: body.span("neck01", "head"),
    "legs": lambda body: body.leg,
    "arms": lambda body: body.arm,
    "shoulders": lambda body: body.joint("upperarm01.L")[0],
    "hips": lambda body: body.joint("upperleg01.L")[0],
    "thickness": lambda body: body.capsules["forearm.L"].radius,
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", looks())
def test_every_look_in_every_style_walks_waves_and_sits(name, style):
    passing(*WALK_SIT_WAVE, world=World.of_one(build_body(find_look(name, style))))


@pytest.mark.parametrize("name", ["man", "smith", "toddler"])
def test_the_widest_toys_and_the_smallest_take_deep_poses(name):
    for beat in ("kneel", "lie", "crouch", "jump", "gesture name=shrug", "gesture name=gasp"):
        passing(beat, world=World.of_one(build_body(find_look(name, "toy"))))


@pytest.mark.parametrize("size", SIZE_RANGES)
def test_a_slider_changes_its_own_measure_and_both_its_ends_pass(size):
    look, measure = find_look("maya"), MEASURES[size]
    for end in SIZE_RANGES[size]:
        body = build_body(look.but(sizes=Sizes(**{size: end})))
        assert measure(body) / measure(build_body(look)) == pytest.approx(end, abs=0.06)
        assert size in ("height", "legs") or body.leg == pytest.approx(build_body(look).leg, rel=0.01)
        passing(*WALK_SIT_WAVE, world=World.of_one(body))


def test_the_cinema_head_is_a_third_bigger():
    real, cinema = (build_body(find_look("sam", style)) for style in ("body", "cinema"))
    assert cinema.capsules["head"].radius / real.capsules["head"].radius == pytest.approx(1.34, abs=0.02)


def test_the_toddler_is_no_small_adult():
    def heads_tall(body):
        return body.height / (body.height - body.spots["chin"].place[2])

    toddler, adult = (build_body(find_look(name)) for name in ("toddler", "sam"))
    assert toddler.height < 1
    assert heads_tall(toddler) < 5.2 and heads_tall(adult) > 7.5
    assert toddler.leg / toddler.height < adult.leg / adult.height - 0.03
