"""Films and what goes with them, through the command line, with the real bodies, renderer and voices."""

import re
import shutil
import threading
from contextlib import ExitStack, closing, nullcontext
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from benchmarks.processes import children
from core.base.errors import Cancelled, Missing
from core.base.outputs import writing
from core.base.progress import finish
from core.scene.script import read_script_file
from director.commands.common.exporting import footage_of
from render import Filming, Studio, View
from render.export import cycles
from render.film.parallel_frames import relay
from render.storyboard.panels import board_of
from render.voices import shelf
from render.voices.dubbing import Dubbing
from render.voices.voice import Voice
from tests.render.film import watching
from tests.scenes import listing, make_scene

SIZE, FPS = (224, 126), 24
LINES = ("Oh, no.", "Maybe Papa bought a map.", "Why?", "Go.")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    path = tmp_path_factory.mktemp("film") / "cafe.scene"
    with make_scene(path) as production:
        for number, line in enumerate(LINES):
            finish(production.write(line, "smiles"))
            production.set_shot(production.accept(), "close_up")
            if number % 2:
                production.commit()
    return path


@pytest.fixture
def scene(made, tmp_path):
    return Path(shutil.copy(made, tmp_path))


@pytest.fixture(scope="module")
def studio():
    with Studio() as opened:
        yield opened


@pytest.fixture
def footage(scene):
    with ExitStack() as held:
        yield finish(footage_of(scene, held, turns="2"))


def cue_frames(file):
    times = re.findall(r"00:00:(\d\d),(\d{3})", Path(file).read_text())
    return [int(np.ceil(float(".".join(each)) * FPS)) for each in times]


def encoders():
    return list(children("ffmpeg"))


def test_a_voiced_film_is_in_step_with_its_mouths_and_its_srt(director, scene, studio, voices, monkeypatch):
    monkeypatch.setattr("render.Studio", lambda: nullcontext(studio))  # Its people are dressed only once.
    before, asked = scene.read_bytes(), ("--turns", "1", "--voice", "Sam=john@0.5", "--json")
    ran = director("export", scene, "-o", "a:b.mp4", "--size", "224x126", *asked)
    film = Path("a:b.mp4").absolute()
    assert (ran.status, ran.json["warnings"]) == (0, []) and scene.read_bytes() == before
    assert re.search(r"Video: h264.*yuv420p.*224x126.*Audio: aac", watching.described(film), re.DOTALL)
    with ExitStack() as held:
        footage = finish(footage_of(scene, held, turns="1"))
        dubbing = Dubbing(footage.performances, footage.looks, {"c1": Voice.parse("john@0.5")})
        moves = held.enter_context(closing(dubbing)).moves
        assert moves[0].frames > footage.performances[0].frames
        pictures = watching.pictures(film, SIZE)
        assert len(pictures) == sum(each.frames for each in moves) == round(ran.json["seconds"] * FPS)
        seen = watching.mouth_seen(studio, film, SIZE, moves, 1)
    lag, fit = watching.sound_lag_s(film, *seen)
    assert abs(lag) <= 1 / FPS and fit > 0.6
    for shift in (-0.1, 0.1):
        assert abs(watching.sound_lag_s(watching.shifted(film, shift, Path("off.mp4")), *seen)[0]) > 1 / FPS

    assert director("export", scene, "-o", "a.srt", *asked).json["seconds"] == ran.json["seconds"]
    foot = pictures[:, 108:118, 100:124].astype(float)
    changes = np.abs(np.diff(foot, axis=0)).mean(axis=(1, 2, 3))
    first, _, second, _ = cue_frames("a.srt")
    assert changes[first - 1] > 15 and changes[second - 1] > 15 and changes[first : first + 12].max() < 5


def test_without_piper_a_film_is_silent_and_says_so(studio, footage, tmp_path, monkeypatch):
    monkeypatch.setattr(shelf, "find_spec", lambda name: None)
    warnings, film = [], tmp_path / "a.mp4"
    made = studio.export_footage(footage, film, Filming((64, 64), effects=False), warn=warnings.append)
    assert len(warnings) == 1 and "silent, with subtitles" in warnings[0] and "piper-tts" in warnings[0]
    assert made.seconds == pytest.approx(sum(each.seconds for each in footage.performances))
    assert "Video: h264" in watching.described(film) and "Audio" not in watching.described(film)


def test_a_film_has_sound_effects_unless_they_are_turned_off(director, studio, monkeypatch):
    monkeypatch.setattr("render.Studio", lambda: nullcontext(studio))
    Path("a.txt").write_text("neutral\nsound name=knock 18")
    loudest = []
    for options in ((), ("--no-effects",), ("--silent",)):
        assert director("export", "a.txt", "-o", "a.mp4", "--size", "64x64", *options).status == 0
        loudest.append(np.abs(watching.sound(Path("a.mp4"))).max(initial=0))
    assert loudest[0] > 0.1 and loudest[1:] == [0, 0]


def test_a_gif_keeps_time_at_half_the_frames(studio, footage, tmp_path):
    made = studio.export_footage(footage, tmp_path / "a.GIF", Filming((97, 64)))
    with Image.open(tmp_path / "a.GIF") as gif:
        assert gif.size == (97, 64) and gif.n_frames == np.ceil(round(made.seconds * FPS) / 2)
        delays = [gif.seek(n) or gif.info["duration"] for n in range(gif.n_frames)]
    assert sum(delays) / 1000 == pytest.approx(made.seconds, abs=0.1)


def test_a_storyboard_has_a_panel_for_each_shot_and_a_still_is_one_moment(studio, footage, tmp_path):
    panels = (board := board_of(footage, 16 / 9)).panels
    assert [line for panel in panels for line in panel.lines] == [("SAM", "Why?"), ("MAYA", "Go.")]
    studio.export_footage(footage, tmp_path / "a.png", Filming(SIZE, silent=True))
    assert Image.open(tmp_path / "a.png").width // SIZE[0] == len(panels) == 2
    stills = []
    for at_s in (0, board.setups[1].start_s):
        studio.export_footage(footage, tmp_path / "a.png", Filming(SIZE, at_s=at_s, silent=True))
        stills.append(np.asarray(Image.open(tmp_path / "a.png"), float))
    assert stills[0].shape == (126, 224, 3) and np.abs(stills[0] - stills[1]).mean() > 5


def test_painters_in_relay_draw_what_one_does_and_then_end(studio, footage):
    asked = footage.performances[0], [0, 6, 9, 12, 15], SIZE, View("face")
    alone, before = list(studio.frames(*asked)), children()
    painter = studio._worker.pid
    with relay(studio, 2, [], None) as draw:
        assert np.array_equal(list(draw(*asked)), alone) and not np.array_equal(alone[1], alone[2])
        assert len(children() - before) == 1
    assert children() <= before and studio._worker.pid == painter


def test_a_film_from_cycles_is_of_its_frames(studio, footage, tmp_path, monkeypatch):
    def numbered(performances, names, wanted, size, cancel):
        return (np.full((size[1], size[0], 3), frame, np.uint8) for frame in wanted)

    monkeypatch.setattr(cycles, "frames", numbered)
    made = studio.export_footage(footage, tmp_path / "a.mp4", Filming((64, 64), "cycles", silent=True))
    corners = watching.pictures(tmp_path / "a.mp4", (64, 64))[:, 0, 0, 1]
    assert np.abs(corners - np.arange(round(made.seconds * FPS))).max() <= 3


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_a_cancelled_or_broken_film_leaves_the_old_one_and_no_encoder(studio, footage, tmp_path, name):
    with writing([file := tmp_path / name]) as (draft,):
        draft.write_text("earlier")
    cancel = threading.Event()
    for error, spoil in ((Missing, lambda: encoders()[0].kill()), (Cancelled, cancel.set)):

        def midway(progress, spoil=spoil):
            if progress.fraction and encoders():
                spoil()

        with pytest.raises(error):
            studio.export_footage(footage, file, Filming((64, 64), silent=True), midway, cancel)
        assert file.read_text() == "earlier" and listing(tmp_path) == [name, "cafe.scene"] and not encoders()


def test_a_range_of_turns_as_a_screenplay(director, scene):
    for turns, lines in (("2-", LINES[2:]), ("-1", LINES[:2]), ("1-2", LINES)):
        assert director("export", scene, "-o", "a.fountain", f"--turns={turns}").status == 0
        assert [(each.line, each.asides) for each in read_script_file("a.fountain").lines] == [
            (line, ((0, "smiles"),)) for line in lines
        ]


def test_a_lone_line_as_subtitles(director):
    assert director("animate", "waves", "--planner", "--line", "Bye!", "--silent", "-o", "a.srt").status == 0
    assert re.fullmatch(r"1\n00:00:00,083 --> 00:00:01,\d{3}\nBye!\n\n", Path("a.srt").read_text())


def test_a_scene_keeps_a_chosen_voice_and_no_take_changes(director, scene):
    takes = director("show", scene, "--takes", "--json").json["takes"]
    usual = director("voices", "cast", scene, "--json").json
    assert director("voices", "cast", scene, "maya=cori+1", "Sam=nobody").status == 2
    assert director("voices", "cast", scene, "--json").json == usual
    director("voices", "cast", scene, "maya=cori+1")
    chosen = {"name": "Maya", "voice": "cori+1", "chosen": True}
    assert director("voices", "cast", scene, "--json").json == [usual[0], chosen]
    assert director("show", scene, "--takes", "--json").json["takes"] == takes
    assert director("voices", "cast", scene, "Maya=auto", "--json").json == usual


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.mp4 --turns 3", "no turn 3: its last is 2"),
        ("a.mp4 --turns 2-1", "no range"),
        ("a.mp4 --turns 0", "count from 1"),
        ("a.mp4 --turns two", "written as 3, 2-5"),
        ("a.mp4 --size 641x360", "Try 642x360"),
        ("a.gif --size 9000x90", "64 to 3000"),
        ("a.gif --size big", "WIDTHxHEIGHT"),
        ("a.glb --size 720p", "not drawn"),
        ("a.mp4 --renderer cycle", "did you mean 'cycles'"),
        ("a.pdf --renderer cycles", "with opengl only"),
        ("a.mp4 --at 1", "for a .png"),
        ("a.png --at 99 --silent", "no moment at 99 s"),
        ("a.png --at nan", "0 seconds or more"),
        ("a.mp4 --voice john", "NAME=VOICE"),
        ("a.mp4 --voice Sma=john", "did you mean 'Sam'"),
    ],
)
def test_bad_choices_are_refused_and_nothing_is_written(director, scene, tmp_path, arguments, message):
    ran = director("export", scene, "-o", *arguments.split())
    assert ran.status == 2 and message in ran.err and listing(tmp_path) == ["cafe.scene"]
