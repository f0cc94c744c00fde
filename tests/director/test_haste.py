"""Keys that come very fast, or at the wrong moment."""

import random

import pytest

from core.examples import examples
from director.config.keys import KEYS
from director.desk import notices
from director.screens.desk import Desk
from director.screens.new_scene import OpenScene
from tests.director.driving import FULL, SMALL, make_scene, seated

pytestmark = pytest.mark.usefixtures("steady")
ANY_KEY = [
    *(key.keys.split(",")[0] for name, key in KEYS.items() if name not in ("quit", "export")),
    *["escape", "enter"] * 10,
    *["up", "down", "left", "right", "tab", "y", "n", "a", "c", "2", "t"] * 2,
]


async def test_words_typed_ahead_of_their_dialog_reach_it_whole():
    async with seated(make_scene()) as seat:
        await seat.tap_at_once("s", *"Rain, and a chill.", "enter", "l", *"Run!", "down", *"waves", "enter")
        await seat.settle()
        assert [each.text for each in seat.scene.turn.entries] == ["Rain, and a chill."]
        assert seat.scene.take.move.line == "Run!"


async def test_an_edit_is_applied_with_all_that_was_typed_before_the_key():
    async with seated(make_scene()) as seat:
        await seat.press("n")
        await seat.tap_at_once("e", "enter", *"turn deg=20", "ctrl+s")
        await seat.settle()
        assert seat.scene.take.program.beats[-1].verb == "turn"


@pytest.mark.parametrize("key", ["w", "t", "?", "ctrl+p", "ctrl+o"])
async def test_a_screen_that_is_left_twice_leaves_the_desk_standing(key):
    async with seated(make_scene(turns=1)) as seat:
        await seat.press(key)
        screen = seat.app.screen
        screen.dismiss()
        screen.dismiss()
        await seat.drain()
        assert seat.app.screen is seat.desk


async def test_choosing_the_scene_that_is_open_goes_back_to_its_desk():
    async with seated(make_scene()) as seat:
        desk = seat.desk
        await seat.tap_at_once("ctrl+o", "enter", "enter")
        assert seat.app.screen is desk
        await seat.tap_at_once("ctrl+o", *["down"] * (len(examples()) + 2), "enter")
        assert isinstance(seat.app.screen, OpenScene)
        await seat.tap_at_once(*"cafe.scene", "enter")
        assert seat.app.screen is desk and not seat.app.is_opening


@pytest.mark.parametrize(("seed", "size"), [(0, FULL), (1, SMALL)])
async def test_random_keys_break_nothing(seed, size, monkeypatch):
    said, explain = [], notices.explain
    monkeypatch.setattr(notices, "explain", lambda error: said.append(explain(error)) or said[-1])
    monkeypatch.setattr("director.screens.editor.edit_outside", lambda app, text, suffix: text)
    monkeypatch.setattr("director.actions.directing.MAX_UNATTENDED_TURNS", 3)
    dice = random.Random(seed)
    async with seated(make_scene("Sam:upbeat", "Maya", "Noor", turns=2), size) as seat:
        for _ in range(20):
            await seat.tap_at_once(
                *(key for key in dice.choices(ANY_KEY, k=4) for _ in range(dice.randint(1, 2)))
            )
            assert seat.app.is_opening or isinstance(seat.app.screen_stack[1], Desk)
        # These are still on their way as the app closes.
        seat.send(*["escape"] * 20)
    assert not [each for each in said if each.startswith("Unexpected")]
