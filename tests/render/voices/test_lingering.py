from dataclasses import replace

import numpy as np
import pytest

from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import length
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.world.set_files import find_set
from core.world.speech import estimate_speech
from core.world.world import Presence, World
from grammars.vocabulary import ARKIT_SHAPES
from render.voices import retime


@pytest.fixture(scope="module")
def carrying():
    """Sam walks with a cup, and Maya listens."""
    people = {
        "a": Presence(build_body(find_look("sam")), (-0.7, 0), 1.2, name="Sam"),
        "b": Presence(build_body(find_look("maya")), (1.2, 0), -1.2, name="Maya"),
    }
    world = World(people, set=find_set("cafe"))
    world = compile_program(read_program("neutral\npick_up target=cup"), "a", world).end
    return compile_program(
        read_program("neutral\nwalk_to behind=0.8"), "a", world, estimate_speech("Mine."), "b"
    )


def lingering(move, frames):
    return retime.lingering(move, frames)[0]


def points(move):
    return np.concatenate(
        [*(clip.posed.places for clip in move.clips.values()), move.things["cup"][:, None, :3]], 1
    )


def jolt(move):
    return length(np.diff(points(move), n=2, axis=0)).max(axis=0)


def joins(longer, move):
    """Whether it has the same ends, and no point of anybody or anything jolts a millimetre more."""
    ends = np.abs(points(longer)[[0, -1]] - points(move)[[0, -1]]).max()
    return ends < 1e-4 and (jolt(longer) < jolt(move) + 0.001).all()


@pytest.mark.parametrize("extra", [1, 5, 30, 200])
def test_added_time_makes_no_pop(carrying, extra):
    longer = lingering(carrying, carrying.frames + extra)
    assert {len(each) for each in (*longer.clips.values(), *longer.things.values())} == {
        carrying.frames + extra
    }
    assert joins(longer, carrying)


def test_a_few_more_frames_halt_nobody_in_mid_stride(carrying):
    middle = int(length(np.diff(carrying.clips["a"].path[:, :2], axis=0)).argmax())
    stride = slice(middle - 10, middle + 10)
    walking = replace(carrying, clips={who: clip[stride] for who, clip in carrying.clips.items()}, things={})
    before, after = (
        length(np.diff(each.clips["a"].path[:, :2], axis=0)) for each in (walking, lingering(walking, 23))
    )
    assert after.min() > 0.75 * before.min()


def test_freezing_in_mid_stride_would_pop(carrying):
    half = carrying.frames // 2
    frozen = {who: clip[: half + 1].then(clip[half:]) for who, clip in carrying.clips.items()}
    cup = np.insert(carrying.things["cup"], half, carrying.things["cup"][half], axis=0)
    assert not joins(replace(carrying, clips=frozen, things={"cup": cup}), carrying)


def test_people_live_through_it_with_their_feet_planted_and_their_cup_in_hand(carrying):
    longer = lingering(carrying, carrying.frames + 300)
    added = slice(carrying.frames, 300)
    for clip in longer.clips.values():
        assert length(np.ptp(clip.posed.place("eye.L")[added], axis=0)) > 0.002
        assert np.ptp(clip.posed.place("foot.L")[added], axis=0).max() < 1e-6
        assert np.ptp(clip.face[added, ARKIT_SHAPES.index("eyeBlinkLeft")]) > 0.5
    (side,) = carrying.end.people["a"].holding
    palm = longer.clips["a"].posed.spot(f"palm.{side}")[added]
    assert np.ptp(longer.things["cup"][added, :3] - palm, axis=0).max() < 1e-6 < np.ptp(palm, axis=0).max()


@pytest.mark.parametrize("frames", [1, 2, 3, 9])
def test_the_shortest_moves_can_linger(carrying, frames):
    short = replace(carrying, clips={who: clip[:frames] for who, clip in carrying.clips.items()}, things={})
    longer = lingering(short, 40)
    assert longer.frames == 40 and np.isfinite(longer.clips["a"].posed.places).all()
