import pytest

from core import finish
from director.screens.floor import Floor
from tests.director.driving import SMALL, make_scene, seated

pytestmark = pytest.mark.usefixtures("own_folder")


async def test_the_floor_plan_adds_marks_places_and_applies_in_one_step():
    async with seated(make_scene(set_name="cafe"), SMALL) as seat:
        await seat.press("G")
        floor = seat.app.screen
        assert "counter" in seat.text and "Maya" in seat.text
        await seat.press("shift+down", "left", "r", "a", "enter", "shift+right", "m")
        await seat.type("by the bar")
        await seat.press("enter", "up", "up", "u", "n", "ctrl+s")
        await seat.until(lambda: not floor.is_active)
        plan = finish(seat.production.floor_plan())
        assert plan.where("Sam") == (-0.8, -0.5, 83)
        assert plan.where("chair 2")[:2] == (0.5, -1) and plan.where("by the bar")[:2] == (0, -0.9)
        assert plan.to_json()["time"] == "night"
        await seat.press("u")
        assert "chair_2" not in finish(seat.production.floor_plan()).all_names


async def test_a_refused_plan_stays_open_and_leaving_it_asks_first():
    async with seated(make_scene(set_name="cafe")) as seat:
        await seat.press("G", "tab", *["shift+up"] * 4, "right", "right", "ctrl+s")
        await seat.until(lambda: "Maya is standing in the counter" in seat.notices)
        assert isinstance(seat.app.screen, Floor) and "✗ Maya is standing" in seat.text
        await seat.press("escape")
        assert "have not been applied" in seat.text
