"""The keys of a turn."""

import asyncio
import threading

import pytest

from core.base.errors import WorkerDied
from core.checks.checker import rehearse
from core.program.planning.planner import plan
from core.scene.script import read_script
from director.config.settings import read_settings
from director.screens.confirm import Confirm
from tests.director.driving import FULL, SMALL, make_scene, seated

pytestmark = pytest.mark.usefixtures("steady")
JUMP = "neutral\njump height=0.3"


@pytest.mark.parametrize("size", [FULL, SMALL])
async def test_a_turn_goes_from_next_to_commit_and_the_guide_names_each_key(size):
    async with seated(make_scene(), size) as seat:
        assert "Sam is next.   n start turn 1" in seat.text
        await seat.press("n")
        first = seat.scene.take
        assert first.move.line in seat.text and "a accept" in seat.desk.guide.words.plain
        await seat.press("a")
        assert seat.scene.names[seat.scene.take.who] == "Maya"
        assert seat.models.cues[-1].record[-1] == first.move
        await seat.press("a")
        assert "c commit it" in seat.text
        await seat.press("c")
        assert seat.scene.committed == 1 and "turn 2" in seat.text


async def test_a_key_out_of_turn_says_which_to_press_and_changes_nothing():
    async with seated(make_scene()) as seat:
        for key in "arRedtcuUvixpb":
            before = seat.scene
            seat.app.clear_notifications()
            await seat.press(key)
            assert seat.notices and seat.scene == before and seat.app.screen is seat.desk, key
        await seat.press("n", "n")
        assert "a accepts it" in seat.notices and len(seat.production.takes()) == 1


async def test_reroll_draws_a_new_move_and_with_shift_keeps_the_line():
    async with seated(make_scene()) as seat:
        await seat.press("n", "r")
        second = seat.scene.take
        await seat.press("R")
        first, _, third = seat.production.takes()
        assert first.seed != second.seed and first.status == "rerolled"
        assert third.move == second.move and third.program != second.program
        assert "Take 3 of 3" in seat.text


async def test_a_failing_take_asks_before_it_is_accepted():
    async with seated(make_scene()) as seat:
        await seat.press("n")
        await seat.edit(JUMP)
        await seat.press("ctrl+s", "a")
        assert isinstance(seat.app.screen, Confirm) and "left hand into chest" in seat.text
        await seat.press("escape")
        assert not seat.scene.turn.moves
        await seat.press("a", "enter")
        assert seat.scene.turn.moves[0].flagged and "⚑" in seat.text


async def test_words_stream_keys_still_answer_and_escape_leaves_the_scene_as_it_was():
    async with seated(make_scene()) as seat:
        seat.models.gate.clear()
        seat.models.planned.append({"line": "Extraordinary weather."})
        await seat.tap("n")
        await seat.until(lambda: "Extraordinary▌" in seat.text)
        await seat.tap("]", "r")
        await seat.until(lambda: seat.scene.cast[0].dose == 0.45)
        assert "esc to stop" in seat.notices
        await seat.press("escape")
        assert not seat.production.takes() and "Sam is next" in seat.text


async def test_a_dead_model_is_reported_and_the_next_move_works(monkeypatch):
    async with seated(make_scene()) as seat:
        with monkeypatch.context() as patch:
            patch.setattr(seat.models, "moods", lambda *_: (_ for _ in ()).throw(WorkerDied("It stopped.")))
            await seat.press("n")
        assert "It stopped." in seat.text
        await seat.press("n")
        assert seat.scene.take and "It stopped." not in seat.text


async def test_a_stage_direction_reaches_the_record_and_the_model():
    async with seated(make_scene()) as seat:
        await seat.press("s", "enter")
        assert "can't be empty" in seat.text
        await seat.type("The lights go out")
        await seat.press("enter", "n")
        assert "[The lights go out]" in seat.text
        assert seat.models.cues[-1].record == ("The lights go out",)


async def test_a_direction_sends_someone_out_and_a_note_calls_them_back_with_their_secret(monkeypatch):
    monkeypatch.setattr("core.scene.pipeline.perform.plan", plan)
    monkeypatch.setattr("core.scene.pipeline.perform.rehearse", rehearse)
    async with seated(make_scene()) as seat:
        await seat.press("C", "up", *"Broke.", "up", "right", "enter")
        assert seat.production.scene.cast[0].energy == 0.75
        await seat.press("s", *"Exeunt.", "enter")
        assert seat.text.count("outside") == 2
        await seat.press("c", "n")
        assert "Everyone has left" in seat.text
        await seat.press("N", "enter")
        assert "can't be empty" in seat.text
        await seat.press(*"beg", "enter", "n")
        cue = seat.models.cues[-1]
        assert (cue.who, cue.secret, cue.note) == ("c1", "Broke.", "beg")
        await seat.press("N", *"go", "enter")
        assert "The note has changed" in seat.text


async def test_choosing_who_moves_and_who_only_listens():
    async with seated(make_scene("Sam", "Maya", "Noor")) as seat:
        await seat.press("L", "enter", "w")
        await seat.type("no")
        await seat.press("enter")
        assert "Sam only listens" in seat.text
        assert seat.scene.names[seat.scene.take.who] == "Noor"


async def test_running_unattended():
    async with seated(make_scene()) as seat:
        await seat.press("g", "0", "enter")
        assert "from 1 to" in seat.text
        await seat.press("backspace", "2", "enter")
        assert seat.scene.committed == 2 and "Turn 2" in seat.text


async def test_writing_a_move_outright_and_then_rewriting_it():
    async with seated(make_scene()) as seat:
        await seat.press("l")
        await seat.type("Hello")
        await seat.press("escape", "l", "down")
        await seat.type("waves")
        await seat.press("enter", "l")
        await seat.type(" again")
        await seat.press("escape", "l")
        assert "unapplied edit is back" in seat.text
        await seat.press("ctrl+s")
        take = seat.scene.take
        assert (take.move.line, take.actions_text({}), take.line_by) == ("Hello again", "waves", "user")
        await seat.press("a", "a", "c", "l")
        assert seat.app.screen.values["line"] == ""


async def test_a_script_is_followed_and_counted_down():
    async with seated(make_scene(script=read_script("MAYA: We are closed.\nSAM: One more."))) as seat:
        assert "2 lines of script to go" in seat.text
        await seat.press("n", "a")
        assert seat.scene.take.move.line == "One more." and "1 line of script" in seat.text


async def test_a_click_on_a_thumbnail_puts_that_attempt_on_the_stage():
    async with seated(make_scene()) as seat:
        await seat.press("n", "r")
        first, second = seat.production.takes()
        await seat.click(seat.desk.attempts, (4, 2))
        assert (seat.desk.selection.shown.id, seat.scene.take) == (first.id, second) and "▸1 ↻" in seat.text


@pytest.mark.parametrize(("setting", "cues"), [("true", 2), ("false", 1)])
async def test_the_next_move_is_begun_while_this_one_is_watched(own_folder, monkeypatch, setting, cues):
    monkeypatch.setattr("director.actions.warm_up.LOOK_AHEAD_EVERY_S", 0.01)
    (config := own_folder / "config.toml").write_text(f"work_ahead = {setting}")
    async with seated(make_scene(), settings=read_settings(config)) as seat:
        await seat.press("n")
        await asyncio.sleep(0.1)
        for thread in threading.enumerate():
            if thread.name == "foresight":
                thread.join()
        assert [cue.who for cue in seat.models.cues] == ["c1", "c2"][:cues]
        await seat.press("a")
        assert [cue.who for cue in seat.models.cues][:3].count("c2") == 1 and seat.scene.take.who == "c2"
