"""Each front tells how a script was read."""

from pathlib import Path

import pytest

from director.commands.assistant.scene_tools import SceneTools
from director.commands.assistant.workspace import Workspace
from tests.director.driving import seated

AMBIGUOUS = "SAM: Hello.\nHe opens the door.\nMAYA: Oh."


def test_an_assistant_is_told_of_an_ambiguous_row(tmp_path):
    (tmp_path / "a.txt").write_text(AMBIGUOUS)
    with Workspace(tmp_path, "tiny", None) as workspace:
        (warning,) = SceneTools(workspace).new("s.scene", script="a.txt")["warnings"]
    assert warning.startswith("row 2:")


@pytest.mark.usefixtures("own_folder")
async def test_the_desk_is_told_of_an_ambiguous_row():
    Path("a.txt").write_text(AMBIGUOUS)
    async with seated(Path("new.scene")) as seat:
        await seat.press("tab", "tab", "tab", "tab", *"a.txt", "enter")
        assert seat.scene.script_left == 2 and "row 2:" in seat.notices
