import base64
import io
import math
import pickle
import subprocess
import sys
import threading
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from benchmarks.processes import children
from core.base.errors import BadInput, Cancelled
from core.body.rotations import from_quaternion
from render import plan_shots
from render.export import cycles
from render.formats import write
from tests.render.export.browser import played
from tests.render.export.glb_reader import Glb, z_up
from tests.render.export.khronos import complaints
from tests.render.in_sets import LEAVES, LINE, NAMES, OUTSIDE, SPEAKS, TAKES, scene

CLOSE_M = 1e-3
needs_bpy = pytest.mark.skipif(not find_spec("bpy"), reason="bpy has no wheel for this Python")


@pytest.fixture(scope="module")
def moves():
    """In a light style: other tests hold the realistic skin to its clip."""
    return scene("faceted")


@pytest.fixture(scope="module")
def starts(moves):
    return np.cumsum([0, *(each.frames for each in moves)]).tolist()


@pytest.fixture(scope="module")
def shots(moves, starts):
    """Each with the frame of the whole on which it starts."""
    return [
        (start + shot.first, shot)
        for start, each in zip(starts, plan_shots(moves), strict=False)
        for shot in each
    ]


@pytest.fixture(scope="module")
def file(moves, tmp_path_factory):
    return write(moves, NAMES, tmp_path_factory.mktemp("glb") / "cafe.glb")[0]


@pytest.fixture(scope="module")
def glb(file):
    return Glb(file)


def world(glb, name):
    return glb.world(next(index for index, node in enumerate(glb.nodes) if node["name"] == name))


def shown(glb, name, starts):
    return [bool(world(glb, name)[start + 1, :3, :3].any()) for start in starts[:-1]]


def test_a_scene_in_sets_is_valid_and_still_has_a_skin_for_each_character(file, glb):
    assert complaints(file) == []
    assert [skin["name"] for skin in glb.skins] == ["Sam", "Maya"]


def test_a_thing_and_its_light_stay_in_the_hand_across_moves_and_a_door_swings(glb, moves, starts):
    carried = np.concatenate([each.things["candle"][:, :3] for each in moves[:OUTSIDE]])
    assert np.abs(z_up(world(glb, "candle")[: starts[OUTSIDE], :3, 3]) - carried).max() < CLOSE_M
    flame = z_up(world(glb, "candle light")[: starts[OUTSIDE], :3, 3])
    turns = from_quaternion(np.concatenate([each.things["candle"][:, 3:] for each in moves[:OUTSIDE]]))
    assert np.abs(flame - carried - turns @ [0, 0, 0.2]).max() < 0.01
    along = z_up(world(glb, "door")[starts[LEAVES] : starts[SPEAKS], :3, 0])
    assert abs(along[0, 1]) > 0.99 and np.abs(along[:, 0]).max() > 0.99


def test_people_their_things_and_sets_show_only_while_they_are_there(glb, starts):
    assert shown(glb, "Maya:path", starts) == shown(glb, "cup", starts) == [True, True, False, False]
    assert shown(glb, "counter", starts) == [True, True, True, False]
    assert shown(glb, "bench", starts) == [False, False, False, True]
    heights = world(glb, "lantern light")[:, 1, 3]
    assert heights[0] < -1000 and heights[-1] == pytest.approx(2.7, abs=0.1)


def test_a_new_set_opens_with_a_cut(shots, starts):
    assert not dict(shots)[starts[OUTSIDE]].continues


def test_the_cameras_are_the_directors(glb, moves, shots):
    cuts = glb.json["scenes"][0]["extras"]["cuts"]
    assert [round(each["time"] * moves[0].fps) for each in cuts] == [
        at for at, shot in shots if not shot.continues
    ]
    for at, shot in shots:
        name = [each["camera"] for each in cuts if each["time"] <= at / moves[0].fps][-1]
        matrices, (places, turns) = world(glb, name)[at : at + shot.frames], shot.poses()
        assert np.abs(z_up(matrices[:, :3, 3]) - places).max() < CLOSE_M
        assert np.abs(z_up(matrices[:, :3, 2]) - turns[:, :, 2]).max() < 1e-4
        (lens,) = (each["perspective"] for each in glb.json["cameras"] if each["name"] == name)
        assert lens["yfov"] == pytest.approx(math.radians(shot.fov_deg))


def test_three_js_plays_it_in_chromium(file, moves, starts, tmp_path):
    moments, fps = [(TAKES, 0), (SPEAKS, 30), (OUTSIDE, 10)], moves[0].fps
    report = played(
        file, tmp_path, [(starts[move] + frame) / fps for move, frame in moments], ["Sam:wrist.R", "candle"]
    )
    assert report["complaints"] == []
    assert report["seconds"] == [pytest.approx((starts[-1] - 1) / fps)]
    pictures = []
    for (move, frame), moment in zip(moments, report["moments"], strict=True):
        wrist, candle = z_up(np.array(moment["places"]))
        assert wrist == pytest.approx(moves[move].clips["a"].posed.place("wrist.R")[frame], abs=CLOSE_M)
        assert move == OUTSIDE or candle == pytest.approx(
            moves[move].things["candle"][frame, :3], abs=CLOSE_M
        )
        pictures.append(
            np.array(Image.open(io.BytesIO(base64.b64decode(moment["picture"]))).convert("RGB"), float)
        )
    for picture in pictures:
        red, green, _ = picture.T
        assert (picture.max(axis=2) > 15).mean() > 0.8, "the set fills the picture"
        assert (green > 1.5 * red + 20).sum() > 10, "Sam's jacket is in it"
    assert np.abs(pictures[0] - pictures[1]).mean() > 5


@needs_bpy
def test_the_blend_opens_ready_with_its_cuts_lines_and_an_action_for_each_move(
    moves, starts, shots, tmp_path
):
    (file,), out = write(moves, NAMES, tmp_path / "cafe.blend"), tmp_path / "found"
    frames = starts[SPEAKS] + 30, starts[OUTSIDE]
    script = Path(__file__).with_name("reopen_stage.py")
    subprocess.run([sys.executable, "-P", script, file, out, *map(str, frames)], check=True)
    found = pickle.loads(out.read_bytes())
    assert found["render"] == ("CYCLES", 1280, 720, starts[-1] - 1)
    names = ["Sam 01 pick_up", "Sam 02", "Sam 03 turn", "Sam 04 gesture"]
    assert found["strips"] == list(zip(starts, names, strict=False))
    assert sorted(at for at, _, camera in found["markers"] if camera) == [
        at for at, shot in shots if not shot.continues
    ]
    ((spoken, line, _),) = (each for each in found["markers"] if not each[2])
    assert line == f"Sam: {LINE}" and 0 <= spoken - starts[SPEAKS] < moves[0].fps
    for frame, move, moment in zip(frames, (SPEAKS, OUTSIDE), found["moments"], strict=True):
        at, shot = [each for each in shots if each[0] <= frame][-1]
        assert moment["camera"][0] == pytest.approx(shot.track()[0][frame - at], abs=CLOSE_M)
        assert moment["camera"][1] == pytest.approx(math.radians(shot.fov_deg), abs=1e-4)
        wrist = moves[move].clips["a"].posed.place("wrist.R")[frame - starts[move]]
        assert moment["wrist"] == pytest.approx(wrist, abs=CLOSE_M)
    cafe, street = found["moments"]
    assert cafe["places"]["candle"] == pytest.approx(moves[SPEAKS].things["candle"][30, :3], abs=CLOSE_M)
    assert {"cup", "bench"}.isdisjoint(cafe["places"]) and "counter" not in street["places"]
    assert {"candle light", "lantern light"} & cafe["lights"] == {"candle light"}
    assert {"candle light", "lantern light"} & street["lights"] == {"lantern light"}


@needs_bpy
def test_cycles_gives_the_frames_asked_for_until_it_is_cancelled(moves):
    cancel, before = threading.Event(), children()
    last = moves[SPEAKS].frames + 5
    pictures = cycles.frames(moves[SPEAKS:], NAMES, [last, 0, 1, 2], (32, 18), cancel)
    night, day = next(pictures), next(pictures)
    assert (night.shape, night.dtype) == ((18, 32, 3), np.uint8)
    assert 20 < night.mean() < day.mean() < 200 and night.std() > 10
    cancel.set()
    with pytest.raises(Cancelled):
        next(pictures)
    assert children() <= before
    with pytest.raises(BadInput, match="There is no frame 9999"):
        next(cycles.frames(moves, NAMES, [9999], (32, 18)))
