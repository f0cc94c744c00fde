"""Playback, the camera and the timeline."""

from dataclasses import replace

import numpy as np
import pytest

from core import finish
from core.base.errors import Missing, WorkerDied
from core.production import Production
from core.world.set_files import find_set
from director.playback.clock import Clock
from director.playback.coverage import LOOK_BACK, Coverage
from director.playback.film import Film, Framing, Order, Urgency
from director.playback.playlist import Spool
from director.widgets.subtitles import cues
from render import View, plan_shots
from tests.director.driving import SMALL, make_scene, seated
from tests.director.stand_ins import FRAMES, FlatStudio, steady_speech
from tests.scripted import ScriptedModels

pytestmark = pytest.mark.usefixtures("steady")


async def colour(seat):
    """Of the picture's bottom left cell, once the stage is still."""
    stage = seat.desk.stage
    await seat.until(lambda: stage.is_still)
    return seat.app.screen.get_style_at(*stage.picture.region.bottom_left - (0, 1)).color.triplet


async def test_playing_stepping_scrubbing_and_looping():
    async with seated(make_scene(turns=1)) as seat:
        stage = seat.desk.stage
        await seat.press(".", ".", ".", ",")
        assert (await colour(seat)).red == 4 and "f 2" in seat.text
        await seat.click(stage.timeline, (stage.timeline.size.width - 4, 0))
        assert stage.clock.frame == FRAMES - 1
        await seat.press("o")
        assert stage.clock.playing and stage.clock.looping
        await seat.press("space")
        assert not stage.clock.playing
        await seat.press("space")
        assert stage.clock.playing


async def test_the_camera_keys():
    async with seated(make_scene(turns=1)) as seat:
        stage = seat.desk.stage
        await seat.press(">", ">", ">", "<", "+", "+", "-")
        assert (await colour(seat)).green == 20 and stage.view == View(orbit_deg=40, zoom=1.3)
        for kinds in ["stage", "face"], ["face"], ["stage"]:
            await seat.freeze()
            assert [framing.view.kind for framing, _ in stage.painted] == kinds
            await seat.press("f")
        width = stage.picture.size.width
        await seat.press("0", "z")
        assert stage.view == View() and stage.picture.size.width > 1.5 * width
        await seat.press("escape")
        assert stage.picture.size.width == width


async def test_the_stage_follows_the_shots_until_the_camera_is_moved_and_takes_the_directors_choice():
    async with seated(make_scene(turns=1), SMALL) as seat:
        stage = seat.desk.stage

        async def kinds(*keys):
            await seat.press(*keys)
            await seat.freeze(FRAMES - 1)
            return [shot.kind for shot in stage.painted[0][0].view.shots]

        planned = await kinds()
        assert planned == [shot.kind for shot in [*plan_shots(seat.production.performances())][-1]]
        assert [await kinds(key) for key in ">0VV"] == [[], planned, [], planned]
        assert await kinds("V", "k", "r", "enter") == ["reaction"] and "reaction" in seat.text
        assert seat.production.performances()[-1].shot == "reaction"
        assert await kinds("k", "a", "enter") == planned


def test_a_late_moves_shots_are_planned_from_the_last_few_alone(monkeypatch):
    with Production.open(make_scene(turns=3), models=ScriptedModels) as production:
        film, read, performance = [*plan_shots(production.performances())], [], production.performance
        monkeypatch.setattr(
            production, "performance", lambda *takes: read.append(takes) or performance(*takes)
        )
        assert Coverage(production).shots(production.turns()[-1].moves[-1]) == film[-1]
        assert len(read) == LOOK_BACK + 1 < len(film)


def test_a_new_set_opens_wide_at_the_desk_as_it_does_on_film():
    with Production.open(make_scene(turns=1), models=ScriptedModels) as production:
        finish(production.rearrange(finish(production.floor_plan()).in_set(find_set("street"))))
        finish(production.run(1))
        coverage, film = Coverage(production), [*plan_shots(production.performances())]
        moves = [move for turn in production.turns() for move in turn.moves]
        assert list(map(coverage.shots, moves, [*moves[1:], None])) == film
        assert [shots[0].kind for shots in film[1:3]] == ["over_shoulder", "wide"]


async def test_the_whole_scene_plays_with_the_record_following():
    async with seated(make_scene(turns=2)) as seat:
        moves = seat.desk.selection.moves
        await seat.press("p")
        await seat.freeze(2 * FRAMES + 5)
        assert seat.desk.selection.shown == moves[2] and seat.desk.record.highlighted_option.id == str(
            moves[2].id
        )
        await seat.click(seat.desk.turn_line, (12, 0))
        await seat.until(lambda: seat.desk.selection.shown == moves[0])
        await seat.press("escape")
        assert len(seat.desk.stage.playlist.spools) == 1


async def test_the_tabs_of_a_small_window_and_a_check_that_leads_to_its_frame():
    async with seated(make_scene(turns=1), SMALL) as seat:
        for key, words in ("2", "Turn 1"), ("3", "neuron"), ("1", "beats"), ("4", "foot_slide"):
            assert words not in seat.text
            await seat.press(key)
            assert words in seat.text
        await seat.press("enter")
        await seat.freeze(seat.desk.stage.clock.frame)
        assert "f 12" in seat.text
        framing = seat.desk.stage.painted[0][0]
        ring = np.argwhere(seat.app.session.projector.picture(framing, 12)[1][..., 0] > 200)
        assert framing.view.mark == ("c2", "foot.L") and ring[:, 0].mean() > 0.75 * framing.size[1]


async def test_with_no_gl_the_cure_is_shown_and_directing_goes_on(monkeypatch):
    monkeypatch.setattr(FlatStudio, "failure", Missing("No OpenGL. Install libegl1."))
    async with seated(make_scene()) as seat:
        await seat.press("n", "a", "a", "c")
        await seat.freeze()
        assert "Install libegl1" in seat.text and "wave" in seat.text and seat.scene.committed == 1
        await seat.press("t")
        await seat.freeze()


async def test_a_picture_process_that_keeps_dying_is_reported_and_left(monkeypatch):
    monkeypatch.setattr(FlatStudio, "failure", WorkerDied("The picture process stopped."))
    async with seated(make_scene(turns=1)) as seat:
        await seat.freeze()
        assert "process stopped" in seat.notices and "3 times running" in seat.app.session.projector.trouble


def test_subtitles_keep_every_word_and_share_them_evenly():
    rows = cues(steady_speech("I did not want to eat the whole cake!"), 32)
    assert [" ".join(word for word, _ in row) for row in rows] == ["I did not want to", "eat the whole cake!"]
    assert [len(row[0][0]) for row in cues(steady_speech("漢" * 25), 20)] == [10, 10, 5]


def test_the_clock_keeps_time_whatever_is_drawn():
    now = [0.0]
    clock = Clock(lambda: now[0])
    clock.load(48, 24)
    clock.play()
    seen = []
    for now[0] in (0.5, 1.99, 5):
        seen.append((clock.frame, clock.playing))
    assert seen == [(12, True), (47, True), (47, False)]
    clock.toggle_loop()
    now[0] += 2.5
    assert (clock.frame, clock.playing) == (12, True)


def test_a_slow_renderer_skips_frames_ahead_of_the_playhead_and_then_fills_in():
    film = Film(Framing(Spool(1, 96, 24, None), (60, 40), View()), 0.1)
    playing = Order(film.framing, 10, True)
    assert film.wanted(playing, 0.1) == (Urgency.NOW, [10])
    film.pictures[10] = None
    assert film.wanted(playing, 0.1) == (Urgency.SOON, list(range(12, 46, 4)))
    assert film.wanted(replace(playing, frame=11, playing=False), 0.1) == (Urgency.NOW, [11])
    while frames := film.wanted(playing, 0.1)[1]:
        film.pictures |= dict.fromkeys(frames)
    assert sorted(film.pictures) == list(range(96))


async def test_a_cut_at_the_desk_dissolves_from_the_last_picture_and_fades_out():
    async with seated(make_scene(turns=1)) as seat:
        await seat.press("K", "down", "down", "right", "enter")
        assert "[Dissolve to: EMPTY" in seat.text
        await seat.press("n")
        # A stand-in picture is as red as twice its frame.
        await seat.freeze(0)
        assert (await colour(seat)).red > 1.8 * (FRAMES - 1)
        await seat.freeze(30)
        assert (await colour(seat)).red == 60
        await seat.press("a", "K", "down", "down", "left", "enter")
        seat.desk.viewing.visit(seat.scene.turn.moves[0])
        await seat.freeze(FRAMES - 1)
        assert tuple(await colour(seat)) == (0, 0, 0)
