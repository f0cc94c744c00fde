from dataclasses import replace

import numpy as np
import pytest

from benchmarks.contacts import ROOM
from core.body.collision import segment_distance
from core.body.look import Sizes, Worn
from core.body.lookbook import find_look
from core.body.skeleton import BONES
from core.body.styles import STYLES
from core.checks.checker import rehearse
from core.program.syntax.parse import read_program
from core.world.world import Presence, World
from render.people.clothes.swing import moving, swung
from tests.rehearsal import knee
from tests.render.people.posing import clip_of, figure_of, part_of, skinned

FLESH_GIVES_M = 0.01
"""The same as the checker allows between two limbs."""
SKIRTS = ("skirt", "coat skirt", "cloak", "apron")


def depths(points, clip, limb, frame):
    apart = segment_distance(points[:, None].repeat(2, axis=1), clip.posed.capsule(limb)[frame])
    return clip.body.capsules[limb].radius - apart


def deepest_in_a_leg(figure, beats, swings=True):
    """Over every other frame, in metres: how far any of the cloth that hangs free is inside a leg."""
    clip = clip_of(figure, beats)
    places, turns = moving(figure, clip.posed, clip.fps)
    if not swings:
        cloth = slice(len(BONES), None)
        turns[:, cloth] = turns[:, :1]
        places[:, cloth] = np.stack([clip.posed.carry("root", at) for at in figure.rest_joints[cloth]], 1)
    deepest = 0.0
    for part in (each for each in figure.parts if each.name in SKIRTS):
        free = (part.weights * (part.bones >= len(BONES))).sum(axis=1) > 0.99
        behind = figure.at_rest(part)[free, 1] > figure.body.joint("lowerleg01.L")[1]
        for frame in range(0, len(clip), 2):
            points = skinned(figure, part, places[frame], turns[frame])[0][free]
            for side in "LR":
                thigh, shin = (depths(points, clip, f"{limb}.{side}", frame) for limb in ("thigh", "shin"))
                # Between the calf and the thigh of a folded leg there is no outside.
                pinched = behind & (knee(clip.posed, side)[frame] > 90)
                deepest = max(deepest, np.maximum(thigh, shin)[~pinched].max(initial=0))
    return deepest


@pytest.mark.parametrize("name", ["woman", "old_woman", "lady", "death", "schoolgirl", "smith"])
@pytest.mark.parametrize("beats", ["walk distance=2\nturn deg=120", "sit stay=true", "gesture name=cheer"])
def test_cloth_stays_outside_the_legs(name, beats):
    assert deepest_in_a_leg(figure_of(name), beats) < FLESH_GIVES_M


@pytest.mark.parametrize("style", list(STYLES)[1:])
def test_it_does_in_every_style(style):
    assert deepest_in_a_leg(figure_of("lady", style), "walk distance=2") < FLESH_GIVES_M


def test_cloth_that_goes_through_a_leg_is_noticed():
    assert deepest_in_a_leg(figure_of("woman"), "walk distance=2", swings=False) > 0.03


def test_a_skirt_is_drawn_up_under_a_sitter_and_does_not_hang_through_the_seat():
    figure = figure_of("schoolgirl")
    world = World({"a": Presence(figure.body, (0.2, 0.5), 0.0)}, set=ROOM)
    clip = rehearse(read_program("neutral\nsit on=chair"), "a", world)[0].clips["a"]
    points, chair = swung(figure.drapes[0], clip.posed, clip.fps)[-1].reshape(-1, 3), ROOM.thing("chair")
    over_it = np.hypot(*(points - chair.position)[:, :2].T) < 0.17
    assert points[over_it, 2].min() > chair.seat_m - 0.05


def deepest_arm(figure, beats, cloth, limbs):
    clip, part = clip_of(figure, beats), part_of(figure, cloth)
    poses = list(enumerate(zip(*moving(figure, clip.posed, clip.fps), strict=True)))[::3]
    return max(
        depths(points, clip, f"{limb}.{side}", frame).max()
        for frame, points in ((frame, skinned(figure, part, *pose)[0]) for frame, pose in poses)
        for limb in limbs
        for side in "LR"
    )


@pytest.mark.parametrize("style", ["body", "storybook"])
@pytest.mark.parametrize("beats", ["gesture name=cheer", "walk distance=2"])
def test_no_arm_goes_through_a_cloak(style, beats):
    limbs = "upper_arm", "forearm", "hand"
    assert deepest_arm(figure_of("death", style), beats, "cloak", limbs) < FLESH_GIVES_M


@pytest.mark.parametrize(("name", "style"), [("woman", "body"), ("schoolgirl", "storybook")])
def test_hands_stay_out_of_a_full_skirt(name, style, monkeypatch):
    figure = figure_of(name, style)
    assert deepest_arm(figure, "idle 24\nwalk distance=2", "skirt", ["hand"]) < 0.002
    if style != "body":
        monkeypatch.setattr("render.people.clothes.swing.DENT_M", 1e-9)
        assert deepest_arm(figure, "idle 24\nwalk distance=2", "skirt", ["hand"]) > 0.005


@pytest.mark.parametrize(("name", "drape"), [("woman", 0), ("lady", 0), ("lady", 1), ("death", 1)])
def test_it_swings_on_after_the_body_stops_and_then_settles(name, drape):
    figure = figure_of(name)
    clip = clip_of(figure, "walk distance=2")
    stopped = clip[:40]
    for _ in range(108):
        stopped = stopped.then(clip[39:40])
    points = swung(figure.drapes[drape], stopped.posed, clip.fps)
    steps = np.linalg.norm(np.diff(points[:, -1], axis=0), axis=-1).max(axis=1)
    assert steps[41:48].max() > 0.005
    assert steps[-12:].max() < 1e-4
    assert np.array_equal(points, swung(figure.drapes[drape], replace(stopped).posed, clip.fps))


@pytest.mark.parametrize("beats", ["lie", "jump height=0.5", "run distance=4", "kneel"])
def test_it_stays_whole_and_off_the_floor(beats):
    figure = figure_of("death")
    posed = clip_of(figure, beats).posed
    for drape in figure.drapes:
        points = swung(drape, posed, 24)
        assert points[:, 1:, :, 2].min() > 0
        links, cut = (np.linalg.norm(np.diff(each, axis=-3), axis=-1) for each in (points, drape.points))
        assert np.percentile(links / cut, 90) < 1.3 and (links / cut).max() < 2.5


@pytest.mark.parametrize("style", ["body", "toy", "faceted"])
@pytest.mark.parametrize("name", ["toddler", "man"])
def test_everything_at_once_fits_the_smallest_body_and_the_widest(name, style):
    kinds = "dress", "coat", "apron", "cloak", "scarf", "boots", "hat"
    clothes = tuple(Worn(kind=kind, colour="#808080") for kind in kinds)
    figure = figure_of(find_look(name, style).but(clothes=clothes, sizes=Sizes(legs=0.85, hips=1.2)))
    assert [each.name for each in figure.drapes] == ["coat", "apron", "cloak", "scarf_front", "scarf_back"]
    assert len({part.name for part in figure.parts}) == len(figure.parts)
    assert all(np.abs(part.vertices).max() < 1.3 * figure.body.height for part in figure.parts)
    assert skinned(figure, part_of(figure, "cloak"))[0][:, 2].min() > 0
    assert deepest_in_a_leg(figure, "walk distance=1") < FLESH_GIVES_M
