"""Undo, branches, the record and the takes."""

import pytest

from director.actions.viewing import TURNS_READ
from director.screens.compare import Compare
from director.screens.editor import Editor
from tests.director.driving import FULL, SMALL, make_scene, seated

pytestmark = pytest.mark.usefixtures("steady")


def lines(seat):
    return [take.move.line for turn in seat.production.turns() for take in turn.moves]


async def test_undo_and_redo():
    async with seated(make_scene(turns=1)) as seat:
        await seat.press("u", "u")
        assert seat.scene.committed == 0 and seat.desk.selection.shown == seat.scene.take
        await seat.press("U", "ctrl+r")
        assert seat.scene.committed == 1


@pytest.mark.parametrize("size", [FULL, SMALL])
async def test_a_committed_move_is_rewritten_inserted_before_and_deleted(size):
    async with seated(make_scene(turns=2), size) as seat:
        before = lines(seat)
        await seat.press("2", "up", "up", "l", "ctrl+u")
        await seat.type("Changed.")
        await seat.press("enter")
        assert lines(seat) == [before[0], "Changed.", *before[2:]]
        await seat.press("i")
        await seat.type("Wait.")
        await seat.press("enter")
        assert lines(seat) == [before[0], "Wait.", "Changed.", *before[2:]]
        await seat.press("down", "enter", *"del", "enter", "y")
        assert lines(seat) == [before[0], "Wait.", *before[2:]]
        await seat.press("2", "delete", "y")
        assert lines(seat) == [before[0], "Wait.", before[2]]


async def test_branching_keeps_what_came_after():
    async with seated(make_scene(turns=2)) as seat:
        await seat.press("2", "B")
        await seat.type("rain")
        await seat.press("enter")
        assert (seat.scene.branch, seat.scene.committed) == ("rain", 1) and "rain" in seat.text
        await seat.press("b")
        await seat.type("main")
        await seat.press("enter")
        assert (seat.scene.branch, seat.scene.committed) == ("main", 2)


async def test_a_take_that_is_not_on_show_is_never_accepted_unseen():
    async with seated(make_scene(turns=1)) as seat:
        await seat.press("n", "2", "a")
        assert not seat.scene.turn.moves and seat.desk.selection.shown == seat.scene.take


async def test_a_long_record_is_read_a_part_at_a_time_and_still_plays_whole():
    async with seated(make_scene("Sam", turns=TURNS_READ + 2)) as seat:
        assert seat.desk.selection.turns[0].number == 3
        await seat.press("p")
        assert len(seat.desk.stage.playlist.spools) == TURNS_READ + 2
        await seat.press("escape", "2", "home", "enter")
        assert seat.desk.selection.turns[0].number == 1


async def test_takes_are_filtered_explained_compared_and_revived():
    async with seated(make_scene()) as seat:
        await seat.press("n")
        await seat.edit("neutral\njump height=0.3")
        await seat.press("ctrl+s", "r", "t")
        screen = seat.app.screen
        assert [each.status for each in screen.list.takes] == ["pending", "rejected", "rerolled"]
        await seat.press("left", "w")
        assert "2.1 > 1 cm" in seat.text and "b0 jump" in seat.text and "jump height=0.3" in seat.text
        assert (screen.stage.clock.frame, screen.stage.view.mark) == (41, ("c1", "wrist.L"))
        await seat.press("m", "s", "down", "m")
        assert isinstance(seat.app.screen, Compare) and "≠ jump" in seat.text
        await seat.press("escape", "v")
        assert seat.scene.take.id == 1
        await seat.press("t", "up", "e")
        assert isinstance(seat.app.screen, Editor) and "jump" in seat.app.screen.editor.text


async def test_an_earlier_attempt_is_seen_by_a_click_and_revived_from_the_desk():
    async with seated(make_scene()) as seat:
        await seat.press("n", "r")
        await seat.click_on("1↻")
        assert "Take 1 of 2" in seat.text and seat.scene.take.id == 2
        await seat.press("v")
        assert seat.scene.take.id == 1 and seat.desk.selection.visiting is None
