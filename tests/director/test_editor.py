"""The program editor."""

import sys

import pytest

from core.program.syntax.completion import is_json
from tests.director.driving import make_scene, seated

pytestmark = pytest.mark.usefixtures("steady")


async def test_typing_completes_previews_and_applies():
    async with seated(make_scene()) as seat:
        await seat.press("n", "e")
        editor = seat.app.screen
        await seat.type("ju")
        assert "tab  jump" in seat.text and "5✗" not in seat.text and "6✗" in seat.text
        await seat.press("tab")
        await seat.type(" height=")
        assert "0.1 to 0.6" in seat.text
        await seat.type("0.3")
        assert "✗ self_contact" in seat.text and "6✗" not in seat.text and len(seat.production.takes()) == 1
        editor.stage.clock.seek(0)
        await seat.press("ctrl+l")
        assert editor.stage.clock.playing
        await seat.press("ctrl+s")
        assert seat.scene.take.program.beats[-1].verb == "jump" and "by user" in seat.text


async def test_changing_the_mood_restyles_and_the_editor_then_shows_the_new_style():
    async with seated(make_scene()) as seat:
        await seat.press("n", "e")
        editor = seat.app.screen.editor
        editor.rewrite(editor.text.replace("happy", "sad"))
        await seat.press("ctrl+s", "e")
        assert seat.scene.take.program.style["head_drop_deg"] > 10
        assert "head_drop_deg=-6" not in seat.app.screen.editor.text


async def test_either_form_and_back_to_the_original():
    async with seated(make_scene()) as seat:
        await seat.press("n", "e")
        editor = seat.app.screen.editor
        text = editor.text
        await seat.press("ctrl+t")
        assert is_json(editor.text) and "Program · JSON" in seat.text
        await seat.press("ctrl+t")
        assert editor.text == text
        await seat.type("nonsense")
        await seat.press("ctrl+t")
        assert "nonsense" in seat.notices
        await seat.press("ctrl+r")
        assert editor.text == text


async def test_an_unapplied_edit_survives_quitting():
    async with seated(make_scene()) as seat:
        await seat.press("n", "e")
        await seat.tap("i", "d", "ctrl+q")
    async with seated() as seat:
        await seat.press("e")
        assert seat.app.screen.editor.text.endswith("\nid")
        await seat.press("escape")
        assert "draft is kept" in seat.notices and len(seat.production.takes()) == 1


async def test_a_program_that_never_compiles_is_kept_with_its_text_and_errors():
    async with seated(make_scene()) as seat:
        await seat.press("n")
        await seat.edit("neutral\nwlak distance=2")
        await seat.press("ctrl+s", "enter", "a")
        assert "never compiled" in seat.notices
        await seat.press("t")
        assert "wlak distance=2" in seat.text and "line 2" in seat.text and "no clip" in seat.text


async def test_the_users_own_editor(own_folder, monkeypatch):
    (own_folder / "ed.py").write_text("import sys; open(sys.argv[1], 'a').write('turn deg=20')")
    monkeypatch.delenv("VISUAL", raising=False)
    async with seated(make_scene()) as seat:
        await seat.press("n", "e")
        for command, complaint in (
            ("", "No editor"),
            ("no-such-editor", "can't be started"),
            ("false", "status 1"),
        ):
            monkeypatch.setenv("EDITOR", command)
            await seat.press("ctrl+o")
            assert complaint in seat.notices
        monkeypatch.setenv("EDITOR", f"'{sys.executable}' ed.py")
        await seat.press("ctrl+o", "ctrl+s")
        assert seat.scene.take.program.beats[-1].verb == "turn"
