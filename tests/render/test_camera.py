import math
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.errors import BadInput
from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import unit
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.scene.staging.stage import opening_world
from render.camera import View, aim

CAST = ("sam", "maya", "child")


@cache
def move(who, beats, cast=CAST):
    world = opening_world({name: build_body(find_look(name)) for name in cast})
    return compile_program(read_program(f"neutral\n{beats}"), who, world)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.sampled_from(["turn deg=170\nwalk distance=5", "jump height=0.5\ngesture name=cheer"]),
    st.tuples(st.integers(20, 400), st.integers(20, 400)),
    st.floats(-360, 360),
    st.floats(-20, 90),
    st.floats(0, 0.5),
)
def test_the_stage_holds_everyone_throughout_and_no_further_off_than_it_must(beats, size, orbit, tilt, clear):
    performance = move("sam", beats)
    camera = aim(performance, View(orbit_deg=orbit, tilt_deg=tilt, clear_right=clear), size)
    pixels = [
        camera.project(frame, point)
        for clip in performance.clips.values()
        for track in (clip.posed.spot("head_top"), clip.posed.spot("palm.R"), clip.posed.spot("tip.L"))
        for frame, point in enumerate(track)
    ]
    assert None not in pixels
    shares = np.array(pixels) / [size[0] * (1 - clear), size[1]]
    assert shares.max() < 1
    assert np.ptp(shares, axis=0).max() > 0.6
    assert np.ptp(camera.places, axis=0).max() == 0


@pytest.mark.parametrize("cast", [CAST[:1], CAST[:2], CAST])
def test_the_stage_shows_the_face_of_whoever_moves(cast):
    for who in cast:
        performance = move(who, "idle", cast)
        posed = performance.clips[who].posed
        towards = unit(aim(performance, View(), (80, 50)).places[0] - posed.place("head")[0])
        assert -posed.turn("head")[0, :, 1] @ towards > 0.4


def test_following_keeps_a_far_walker_large_and_in_the_middle():
    performance, size = move("sam", "walk distance=12", CAST[:1]), (80, 50)
    fixed, following = (aim(performance, View("side", follow=follow), size) for follow in (False, True))
    assert following.pixel_m(0) < fixed.pixel_m(0) / 3
    for frame, root in enumerate(performance.clips["sam"].posed.place("root")):
        assert following.project(frame, root)[0] == pytest.approx(40, abs=8)


def test_a_point_behind_the_camera_has_no_pixel():
    camera = aim(move("sam", "idle"), View(), (80, 50))
    assert camera.project(0, camera.targets[0]) == pytest.approx((40, 25))
    assert camera.project(0, 2 * camera.places[0] - camera.targets[0]) is None


@pytest.mark.parametrize(
    ("view", "message"),
    [
        (View("fce"), "did you mean 'face'"),
        (View(who="mya"), "did you mean 'maya'"),
        (View(mark=("sam", "wrist")), "unknown bone"),
        (View(zoom=math.nan), "finite"),
    ],
)
def test_a_wrong_view_is_refused_by_name(view, message):
    with pytest.raises(BadInput, match=message):
        aim(move("sam", "idle"), view, (80, 50))


def test_a_close_up_keeps_the_face_through_a_run_and_a_jump():
    performance = move("sam", "run distance=8\njump height=0.6", CAST[:1])
    camera, posed = aim(performance, View("face"), (60, 60)), performance.clips["sam"].posed
    for track in (posed.place("eye.L"), posed.place("eye.R"), posed.spot("mouth")):
        assert None not in [camera.project(frame, point) for frame, point in enumerate(track)]
