"""Handing a text to the user's own editor."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from textual.app import App, SuspendNotSupported

from core.base.errors import BadInput, Missing
from core.base.text_files import decode, read_bytes


def edit_outside(app: App, text: str, suffix: str) -> str:
    """The text as `$VISUAL` or `$EDITOR` left it. The terminal is theirs meanwhile."""
    try:
        command = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "")
    except ValueError as error:
        raise BadInput(f"$EDITOR can't be read as a command: {error}.") from None
    if not command:
        raise Missing("No editor is set. Start director with one, as in: EDITOR=nano director")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"program{suffix}")
        file.write_text(text, encoding="utf-8", errors="replace")
        try:
            with app.suspend():
                failure = _run(command, file)
        except SuspendNotSupported:
            failure = _run(command, file)
        if failure:
            raise Missing(f"{failure} The program is as it was.")
        return decode(read_bytes(file))


def _run(command: list[str], file: Path) -> str | None:
    """Why it failed. Nothing is raised, or the app would never get its terminal back."""
    try:
        status = subprocess.call([*command, str(file)])
    except OSError as error:
        return f"The editor {command[0]!r} can't be started: {error.strerror}."
    return f"The editor {command[0]!r} ended with status {status}." if status else None
