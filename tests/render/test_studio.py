import subprocess
import sys
import threading
import warnings
from dataclasses import replace

import numpy as np
import psutil
import pytest
from PIL import Image

from core.base.errors import BadInput, Cancelled, Missing, WorkerDied
from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import about_z, to_quaternion
from core.body.skeleton import INDEX
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.scene.staging.stage import opening_world
from core.world.speech import estimate_speech
from grammars.vocabulary import ARKIT_SHAPES
from render import Studio, View
from render.camera import aim
from render.pages import contact_sheet
from render.storyboard.layout import PAPER

FACE = (160, 160)


@pytest.fixture(scope="module")
def studio():
    with Studio() as opened:
        yield opened


def perform(beats, line=None, **looks):
    world = opening_world({who: build_body(find_look(look)) for who, look in looks.items()})
    speech = estimate_speech(line) if line else None
    return compile_program(read_program(f"neutral\n{beats}"), next(iter(looks)), world, speech)


@pytest.fixture(scope="module")
def talk():
    return perform("gesture name=wave", "Ah, what a calm afternoon.", a="sam", b="maya")


def draw(studio, performance, size, view, frame=0):
    (picture,) = studio.frames(performance, [frame], size, view)
    return picture.astype(int)


def with_face(performance, **weights):
    clip = performance.clips[performance.who][:1]
    face = np.array([[weights.get(name, 0) for name in ARKIT_SHAPES]], dtype=float)
    return replace(performance, clips={performance.who: replace(clip, face=face)}, speech=None)


def around(picture, pixel, reach):
    x, y = (round(each) for each in pixel)
    return picture[y - reach : y + reach + 1, x - reach : x + reach + 1].reshape(-1, 3)


@pytest.mark.parametrize("size", [(1, 1), (61, 44), (333, 217)])
def test_frames_come_at_any_size_in_the_order_asked(studio, talk, size):
    first, second, again = studio.frames(talk, [0, 20, 0], size)
    assert (first.shape, first.dtype) == ((size[1], size[0], 3), np.uint8)
    assert np.array_equal(first, again)
    assert size == (1, 1) or not np.array_equal(first, second)


@pytest.mark.parametrize("size", [(70, 44), (320, 200)])
def test_people_are_drawn_where_the_camera_says_in_their_own_colours(studio, talk, size):
    picture, camera = draw(studio, talk, size, View()), aim(talk, View(), size)
    sam, maya = (
        around(
            picture,
            camera.project(
                0, clip.posed.place("upperarm01.L")[0] / 2 + clip.posed.place("lowerarm01.R")[0] / 2
            ),
            1,
        ).mean(axis=0)
        for clip in talk.clips.values()
    )
    assert sam[1] > sam[0] + 15
    assert maya[0] > maya[1] + 50


def test_two_people_of_one_look_are_both_drawn(studio):
    twins, size = perform("idle", a="maya", b="maya"), (160, 100)
    picture, camera = draw(studio, twins, size, View()), aim(twins, View(), size)
    for clip in twins.clips.values():
        red, green, _ = around(picture, camera.project(0, clip.posed.place("spine02")[0]), 1).mean(axis=0)
        assert red > green + 50


def test_people_cast_shadows_on_the_floor(studio):
    lone, size, view = perform("idle", a="sam"), (300, 200), View("front", tilt_deg=30)
    picture, camera = draw(studio, lone, size, view), aim(lone, view, size)
    left, right = (around(picture, camera.project(0, np.array([x, 0.8, 0])), 2).mean() for x in (-0.8, 0.8))
    assert right < left - 25


def test_a_mark_tints_its_bone_and_nothing_else(studio, talk):
    size, view = (160, 100), View(mark=("b", "lowerleg01.L"))
    changed = np.abs(draw(studio, talk, size, view) - draw(studio, talk, size, View())).sum(axis=2) > 60
    knee = aim(talk, view, size).project(0, talk.clips["b"].posed.place("lowerleg01.L")[0])
    assert changed.sum() > 20
    assert np.abs(np.argwhere(changed)[:, ::-1] - knee).max() < 9


def test_the_speakers_mouth_moves(studio, talk):
    frame = int(talk.face("a")[:, ARKIT_SHAPES.index("jawOpen")].argmax())
    silent = replace(talk, speech=None)
    spoken, shut = (draw(studio, each, FACE, View("face"), frame) for each in (talk, silent))
    assert (spoken[90:130, 60:100].sum(axis=2) < 150).sum() > (
        shut[90:130, 60:100].sum(axis=2) < 150
    ).sum() + 10


@pytest.mark.parametrize("look", ["sam", "maya", "child", "young_woman"])
def test_a_blink_hides_the_whites_of_the_eyes(studio, look):
    lone, view = perform("idle", a=look), View("face", zoom=2)

    def whites(performance):
        eye = aim(performance, view, FACE).project(0, performance.clips["a"].posed.place("eye.L")[0])
        patch = around(draw(studio, performance, FACE, view), eye, 12)
        return ((np.ptp(patch, axis=1) < 22) & (patch.min(axis=1) > 110)).sum()

    assert whites(with_face(lone)) > 15
    assert whites(with_face(lone, eyeBlinkLeft=1)) == 0


def test_the_eye_bones_turn_the_eyes(studio, talk):
    ahead, aside = with_face(talk), with_face(talk)
    aside.clips["a"].rotations[:, [INDEX["eye.L"], INDEX["eye.R"]]] = to_quaternion(about_z(0.45))
    changed = np.abs(draw(studio, ahead, FACE, View("face")) - draw(studio, aside, FACE, View("face"))).sum(
        axis=2
    )
    assert 20 < (changed > 90).sum() < 300


def test_a_cancel_ends_the_stream_and_the_next_one_works(studio, talk):
    cancel = threading.Event()
    frames = studio.frames(talk, None, (40, 30), cancel=cancel)
    next(frames)
    cancel.set()
    with pytest.raises(Cancelled):
        next(frames)
    assert [each.shape for each in studio.frames(talk, [1], (9, 7))] == [(7, 9, 3)]


def test_a_dead_process_is_reported_and_replaced(studio, talk):
    frames = studio.frames(talk, None, (400, 300))
    next(frames)
    psutil.Process(studio._worker.pid).kill()
    with pytest.raises(WorkerDied, match="picture"):
        list(frames)
    assert studio.thumbnail(talk, (12, 14)).shape == (14, 12, 3)


@pytest.mark.skipif(sys.platform != "linux", reason="EGL is used on Linux only")
def test_without_opengl_the_cure_is_named(monkeypatch, tmp_path, talk):
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_FILENAMES", str(tmp_path / "none.json"))
    with Studio() as blind:
        for attempt in (blind.prepare, lambda: blind.export([talk], {}, tmp_path / "a.png")):
            with pytest.raises(Missing, match="apt-get install libegl1 libgl1 libgl1-mesa-dri"):
                attempt()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("frames", "size", "message"), [([-1], (9, 9), "no frame -1"), ([0], (0, 9), "0×9")])
def test_a_wrong_frame_or_size_is_refused(studio, talk, frames, size, message):
    with pytest.raises(BadInput, match=message):
        studio.frames(talk, frames, size)


def test_a_lone_program_exports_as_three_rows_and_a_scene_as_a_storyboard(studio, talk, tmp_path):
    file, progress = tmp_path / "sheet.PNG", []
    assert studio.export([perform("idle", a="child")], {}, file) == [file]
    with Image.open(file) as lone:
        assert lone.width > contact_sheet.COLUMNS * contact_sheet.CELL[0]
        assert lone.height > 2 * contact_sheet.CELL[1] + contact_sheet.CELL[0]
    names = {"a": "[b]\x1b[31m\n山田 🎭" * 30}
    assert studio.scene_sheet([talk, talk], names).height // contact_sheet.SCENE_CELL[1] == 2
    with warnings.catch_warnings(action="ignore"):  # Of the letters that this machine's fonts lack.
        studio.export([talk, talk], names, file, progress.append)
    with Image.open(file) as scene:
        assert scene.getpixel((0, 0)) == PAPER
    assert progress[-1].fraction == 1
    before = file.read_bytes()
    with pytest.raises(BadInput, match="nothing to export"):
        studio.export([], {}, file)
    assert file.read_bytes() == before


def test_the_studio_imports_nothing_heavy():
    heavy = "{'pyrender', 'OpenGL', 'scipy', 'trimesh', 'torch', 'bpy'}"
    code = f"import sys, render; print(*{heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


def test_opengl_starts_without_the_libraries_of_pyrender_s_scene_graph():
    code = "import sys, render.draw.gl; print(*{'trimesh', 'networkx'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""
