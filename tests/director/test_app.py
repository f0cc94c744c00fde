"""Starting, leaving, and what may go wrong in between."""

import asyncio
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from textual.command import CommandPalette

from core import Casting, Production
from core.base.errors import BadInput, Missing
from core.base.outputs import writing
from core.base.progress import Progress
from director.app import DirectorApp
from director.config.recent import recall
from director.config.settings import Settings
from director.desk.situations import situations
from director.screens.help import Help
from tests.director.driving import SCENE, Seat, make_scene, seated
from tests.scripted import ScriptedModels

pytestmark = pytest.mark.usefixtures("steady")
NASTY = "[/bold]\x1b[31m\"'$x😀漢\u202e[@click=app.quit]"


def test_the_first_paint_waits_for_nothing_heavy():
    heavy = "numpy", "pydantic", "torch", "scipy", "pyrender", "core.production"
    code = f"import sys, director.app; print([each for each in {heavy} if each in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


async def test_a_ready_situation_becomes_a_scene_that_is_offered_next_time():
    async with seated(None) as seat:
        await seat.click_on("Closing time · ")
        assert seat.scene.path == SCENE and seat.scene.cast[0].persona == "upbeat"
        first = seat.app.session
        await seat.press("n", "ctrl+o", "escape", "ctrl+o")
        await seat.click_on("Closing time · ")
        assert seat.scene.path == Path("cafe-2.scene") and first.studio.closed
    async with seated(None) as seat:
        await seat.press("down", "enter")
        assert seat.scene.path.name == "cafe.scene" and seat.scene.take


def test_there_are_at_least_six_ready_situations_and_each_makes_a_scene():
    assert len(situations()) >= 6
    for each in situations():
        cast = (Casting(role.name, role.look, about=role.about) for role in each.cast)
        assert make_scene(*cast, situation=each.text, path=Path(each.stem)).exists()


async def test_a_name_that_is_no_file_opens_the_form_which_survives_a_refusal():
    async with seated(Path("new.scene")) as seat:
        await seat.press("enter")
        assert "can't be empty" in seat.text
        await seat.type("A lift, stuck.")
        await seat.press("enter")
        assert (seat.scene.path.name, seat.scene.settings.situation) == ("new.scene", "A lift, stuck.")


async def test_a_file_that_is_no_scene_ends_the_app_with_its_error():
    SCENE.write_text("a shopping list")
    app = DirectorApp(SCENE)
    async with app.run_test():
        while app.return_value is None:
            await asyncio.sleep(0.01)
    assert isinstance(app.return_value, BadInput) and SCENE.read_text() == "a shopping list"


async def test_a_scene_in_use_can_only_be_watched():
    with Production.open(make_scene(turns=1), models=ScriptedModels):
        async with seated() as seat:
            assert "open in another director" in seat.text
            await seat.press("enter", "n")
            assert "watching only" in seat.text and seat.notices and not seat.scene.take


async def test_a_download_shows_its_progress_and_a_move_waits_for_it():
    done = threading.Event()

    class Downloading(ScriptedModels):
        def download(self, on_progress, cancel=None):
            on_progress(Progress("download", "Downloading the model", 0.4))
            done.wait()

    app = DirectorApp(make_scene(), models=Downloading)
    async with app.run_test(size=(80, 24)) as pilot:
        seat = Seat(app, pilot)
        await seat.until(lambda: "downloading 40%" in seat.text)
        await seat.tap("n")
        assert "Downloading the model 40%…   esc stop" in seat.text and not seat.production.takes()
        done.set()
        await seat.settle()
        assert seat.scene.take


async def test_the_first_build_of_the_bodies_shows_its_progress_on_the_stage(monkeypatch):
    done = threading.Event()

    def building(look, on_progress, stop):
        on_progress(Progress("body", "Building the bodies", 0.25))
        done.wait()

    monkeypatch.setattr("core.scene.pipeline.warm_up.build_body", building)
    app = DirectorApp(make_scene(), models=ScriptedModels)
    async with app.run_test(size=(120, 40)) as pilot:
        seat = Seat(app, pilot)
        await seat.until(lambda: re.search("Building the bodies.*\n.*━━━ +25%", seat.text))
        done.set()
        await seat.until(lambda: seat.desk.stage.painted)


async def test_a_strangers_model_is_not_downloaded_without_asking():
    def absent(profile):
        models = ScriptedModels(profile)
        models.is_downloaded = False
        return models

    async with seated(make_scene("Sam", model="someone/else"), models=absent) as seat:
        assert "someone/else" in seat.text and not seat.models.calls
        await seat.press("escape", "n")
        assert "someone/else" in seat.text and not seat.models.calls
        await seat.press("y")
        assert seat.models.calls[0] == "download"


async def test_a_full_disk_is_said_and_the_take_stays(monkeypatch):
    def full(*_):
        raise Missing("The disk is full.")

    async with seated(make_scene()) as seat:
        await seat.press("n")
        monkeypatch.setattr(seat.production, "accept", full)
        monkeypatch.setattr(seat.production, "set_dose", full)
        await seat.press("a", "]")
        assert "The disk is full." in seat.text and "0.45" not in seat.text and seat.scene.take


async def test_any_text_stays_text_on_every_screen():
    cast = Casting(NASTY, persona="upbeat", about=NASTY), Casting("Maya")
    path = make_scene(*cast, situation=NASTY, path=Path("[b]\x1b.scene"))
    async with seated(path) as seat:
        seat.models.planned += [{"line": NASTY}] * 3
        seat.production.direct(NASTY)
        await seat.press("n")
        await seat.edit(f"{NASTY}\n{NASTY}")
        screens = [seat.text]
        for keys in ["escape"], ["l"], ["escape", "C"], ["escape", "w"], ["escape", "t"], ["escape", "d"]:
            await seat.press(*keys)
            await seat.freeze()
            screens.append(seat.text)
        for keys in ["escape", "a", "2"], ["D"], ["escape", "c"], ["ctrl+o"]:
            await seat.press(*keys)
            screens.append(seat.text)
    for text in screens:
        assert "[/bold]␛[31m" in text and not re.search("[\x1b\u202e]", text), text


async def test_export_asks_before_it_replaces_a_file():
    async with seated(make_scene(turns=1)) as seat:
        exported = seat.app.session.studio.exported
        await seat.press("x", "enter")
        assert exported == [(2, Path("cafe.mp4"))] and "Wrote cafe.mp4" in seat.text
        Path("cafe.png").touch()
        await seat.press("x", "down", "left", "enter")
        assert "already exists" in seat.text and len(exported) == 1
        await seat.press("y", "x", "home")
        await seat.type("nowhere/")
        await seat.press("enter")
        assert exported[1] == (2, Path("cafe.png")) and "no folder" in seat.text


async def test_export_asks_only_about_the_files_that_are_not_as_director_wrote_them():
    async with seated(make_scene(turns=1)) as seat:
        exported = seat.app.session.studio.exported
        with writing([Path("cafe.mp4"), Path("cafe.bvh")]) as drafts:
            for draft in drafts:
                draft.write_text("an earlier export")
        Path("cafe.2-Maya.bvh").write_text("a capture")
        await seat.press("x", "enter")
        assert exported == [(2, Path("cafe.mp4"))]
        await seat.press("x", "down", "left", "left", "enter")
        assert "cafe.2-Maya.bvh already exists" in seat.text
        await seat.press("n")
        assert len(exported) == 1 and "already exists" not in seat.text


async def test_export_takes_turns_a_size_and_voices_and_refuses_bad_ones():
    async with seated(make_scene(turns=2)) as seat:
        studio = seat.app.session.studio
        await seat.press("x", "down", "down", "down", "3", "enter")
        assert "has no turn 3" in seat.text
        await seat.press("backspace", "2", "down", *"720p", "down", "down", "down", *"sam=jon", "enter")
        assert "did you mean 'john'" in seat.text and not studio.exported
        await seat.press("backspace", *"hn-2", "enter")
        assert studio.exported == [(2, Path("cafe.mp4"))] and studio.filming.size == (1280, 720)
        assert studio.voices == {"c1": "john-2"}
        await seat.press("x", "down", "left", "left", "left", "enter")
        assert studio.exported[1][1] == Path("cafe.fbx")
        assert (studio.filming.per_character, studio.filming.root_motion) == (True, False)


async def test_help_the_palette_the_theme_and_quitting():
    async with seated(make_scene()) as seat:
        await seat.press("?")
        assert isinstance(seat.app.screen, Help)
        await seat.press("?", "T", "ctrl+p")
        assert isinstance(seat.app.screen, CommandPalette) and recall().theme == seat.app.theme == "light"
        await seat.type("next move")
        await seat.until(lambda: "Make the next move" in seat.text and "Accept the take" not in seat.text)
        await seat.press("enter")
        await seat.until(lambda: seat.scene.take)
        models, studio = seat.models, seat.app.session.studio
        await seat.pilot.press("ctrl+q")
    assert models.calls[-1] == "close" and studio.closed
    assert sorted(each.name for each in Path().iterdir()) == ["cafe.scene", "config"]


async def test_a_remapped_key_replaces_the_old_one_everywhere():
    async with seated(make_scene(), settings=Settings(keys={"next": "f2"})) as seat:
        await seat.press("n")
        assert not seat.scene.take and "f2 start turn 1" in seat.text and "f2 next" in seat.text
        await seat.press("f2")
        assert seat.scene.take


async def test_no_color_leaves_only_greys(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with seated(make_scene(turns=1)) as seat:
        await seat.freeze()
        styles = [each.style for strip in seat.app.screen._compositor.render_strips() for each in strip]
        colours = {
            tuple(c.get_truecolor()) for each in styles if each for c in (each.color, each.bgcolor) if c
        }
        assert len(colours) > 2 and all(len(set(each)) == 1 for each in colours)
