"""Keys go where the user last put them."""

import pytest

from director.screens.picker import Picker
from director.widgets.sliders import Slot
from tests.director.driving import SMALL, make_scene, seated

pytestmark = pytest.mark.usefixtures("steady")


async def test_the_arrows_stay_with_the_takes_after_a_look_at_a_check():
    async with seated(make_scene()) as seat:
        await seat.press("n", "r", "r", "t", "w", "down")
        takes = seat.app.screen
        assert takes.list.take.id == 2
        await seat.press("w", "w")
        assert takes.scores.highlighted == 1
        await seat.click_on("self_contact")
        assert takes.stage.clock.frame == 30
        await seat.click("#page", (2, 1))
        await seat.press("down", "v")
        assert seat.scene.take.id == 1

        await seat.press("e")
        await seat.click_on("self_contact")
        assert seat.app.screen.editor.has_focus


async def test_the_arrows_stay_with_the_record_and_the_cast():
    async with seated(make_scene("Sam:upbeat", "Maya:bleak", turns=1)) as seat:
        desk = seat.desk
        await seat.tap_at_once("2", "k", "enter", "z", "z")
        await seat.click(desk.stage, (9, 5))
        await seat.click_on("self_contact")
        await seat.press("up")
        assert desk.selection.visiting == desk.selection.moves[0]

        await seat.tap_at_once("3", *["down"] * 5)
        assert desk.focused is desk.cast.cards["c2"].doses[0] and desk.cast.slot == Slot("c2")
        await seat.tap_at_once(*["up"] * 5)
        assert desk.focused is desk.cast.cards["c1"].neurons[0]

        await seat.press("1", "shift+tab")
        await seat.pilot.resize_terminal(*SMALL)
        await seat.drain()
        assert desk.focused is desk.record and "Record" in seat.text.splitlines()[1]


async def test_what_is_typed_in_a_picker_narrows_it_and_never_reaches_the_desk():
    async with seated(make_scene(turns=1), SMALL) as seat:
        await seat.tap_at_once("k", *"close up")
        assert isinstance(seat.app.screen, Picker) and "Close-up" in seat.text and "Wide:" not in seat.text
        await seat.press("enter")
        assert seat.app.screen is seat.desk and seat.production.performances()[-1].shot == "close_up"

        await seat.tap_at_once("2", "enter", *"delete")
        assert isinstance(seat.app.screen, Picker) and "Insert a move" not in seat.text
        await seat.tap_at_once("escape", "enter", "k", "enter")
        assert "The shot for" in seat.text
