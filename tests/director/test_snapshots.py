"""Every screen's characters at both sizes. To accept a change of the screens:

UPDATE_SNAPSHOTS=1 .venv/bin/pytest tests/director/test_snapshots.py
"""

import os
from pathlib import Path

import pytest

from tests.director.driving import FULL, SMALL, make_scene, seated

SNAPSHOTS = Path(__file__).parent / "snapshots"
pytestmark = [
    pytest.mark.usefixtures("steady"),
    pytest.mark.parametrize("size", [FULL, SMALL], ids=["full", "small"]),
]


async def match(seat, name, *keys):
    """Press the keys, and hold the screen against its snapshot."""
    await seat.press(*keys)
    seat.app.clear_notifications()
    await seat.freeze()
    await seat.until(lambda: not seat.app.screen.query("Toast"))
    # A dialog keeps the backdrop that it was last drawn with, and a frozen stage does not renew it.
    seat.app.screen.refresh()
    file = SNAPSHOTS / f"{name}.{seat.app.size.width}x{seat.app.size.height}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        file.write_text(seat.text, encoding="utf-8")
    assert seat.text == file.read_text(encoding="utf-8"), name


async def test_starting(size):
    async with seated(None, size) as seat:
        await match(seat, "start")
        await seat.click_on("Open a scene file")
        await match(seat, "open_scene")
        await match(seat, "new_scene", "escape", "up", "enter")
        assert "Situation" in seat.text
        await match(seat, "empty_desk", "escape", "down", "down", "down", "enter")
        assert seat.scene.path.name == "cafe.scene"


async def test_the_desk_and_its_dialogs(size, monkeypatch):
    # The export form reads the same whether or not this machine has the voices.
    monkeypatch.setattr("render.voices.shelf.model_file", Path)
    async with seated(make_scene("Sam:upbeat", "Maya", "Noor:bleak@0.9", turns=2), size) as seat:
        await match(seat, "desk", "n")
        await match(seat, "cast", "3")
        await match(seat, "checks", "4")
        await match(seat, "record", "2")
        await match(seat, "move_menu", "enter")
        await match(seat, "delete", "down", "down", "down", "enter")
        await match(seat, "whole_scene", "escape", "p")
        await match(seat, "personas", "escape", "/")
        await match(seat, "line", "escape", "l")
        await match(seat, "export", "escape", "x")
        await match(seat, "help", "escape", "?")


async def test_the_editor_the_takes_and_the_comparison(size):
    async with seated(make_scene(), size) as seat:
        await seat.press("n")
        await match(seat, "compare", "d")
        await seat.press("escape")
        await seat.edit("happy at 0.7: jump\njump height=0.3\n")
        # Pasted, since a pause in typing it would preview `deg=20`, which compiles.
        await seat.paste("turn deg=200")
        await match(seat, "editor")
        await match(seat, "failing_take", "ctrl+u", "ctrl+s")
        await match(seat, "takes", "t")
