"""Reads a script from a file or from text, with the reader that suits it."""

import unicodedata
from pathlib import Path

from core.base.errors import BadInput
from core.base.text_files import decode, read_bytes
from core.scene.script.cues import cue_shapes
from core.scene.script.elements import Dialogue, Element, Heading
from core.scene.script.fdx import is_fdx, read_fdx
from core.scene.script.fountain import read_fountain, why_no_dialogue
from core.scene.script.play import read_play
from core.scene.script.rows import rows_of
from core.scene.script.script import Form, Script, script_of

MAX_ROWS = 20_000
"""About three feature films."""
FOUNTAIN_SUFFIXES = (".fountain", ".spmd")
_READERS = {"fountain": read_fountain, "fdx": read_fdx}


def read_script_file(path: Path | str) -> Script:
    """A `.fountain` file is read as Fountain, and any other as `read_script` decides. Raises `BadInput`."""
    data = read_bytes(Path(path))
    try:
        return read_script(data, fountain=Path(path).suffix.lower() in FOUNTAIN_SUFFIXES)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def read_script(source: str | bytes, *, fountain: bool = False) -> Script:
    """Text is read as a play, unless `fountain` is set or it is laid out as a screenplay or is Final Draft's.

    Raises `BadInput` for text with no dialogue, text that is ambiguous, and text past a limit.
    """
    # An accent that is a character of its own, as macOS may store it, would end a word.
    text = unicodedata.normalize("NFC", decode(source))
    if is_fdx(text):
        return read_as(text, "fdx")
    if text.lstrip().startswith(("{\\rtf", "<?xml", "%PDF", "<!DOCTYPE")):
        raise BadInput("this is not plain text; export the script as Fountain, .fdx or .txt")
    if text.count("\n") > MAX_ROWS:
        raise BadInput(f"a script is limited to {MAX_ROWS:,} rows")
    return read_as(text, "fountain" if fountain or _is_screenplay(text) else "play")


def read_as(text: str, form: Form) -> Script:
    """Raises `BadInput`."""
    elements, doubts = read_play(text) if form == "play" else (_READERS[form](text), [])
    if not _speeches(elements):
        advice = {
            "play": "write `NAME: line`, or a NAME in capitals with its line below",
            "fdx": "it has no Character paragraph with Dialogue under it",
        }
        raise BadInput(f"no dialogue found: {advice.get(form) or why_no_dialogue(text)}")
    return script_of(text, form, elements, doubts)


def _speeches(elements: list[Element]) -> list[Dialogue]:
    return [each for each in elements if isinstance(each, Dialogue) and each.parts]


def _is_screenplay(text: str) -> bool:
    """Whether it has a scene heading or an @ name, and its speeches are marked as Fountain marks them."""
    try:
        elements = read_fountain(text)
    except BadInput:
        return False
    speeches = [each for each in _speeches(elements) if ":" not in each.who]
    if not speeches or not ("\n@" in f"\n{text}" or any(isinstance(each, Heading) for each in elements)):
        return False
    rows = rows_of(text)
    opening = min(each.row for each in elements if isinstance(each, Heading | Dialogue))
    on_one_row = [
        cue
        for index, cue in cue_shapes(rows).items()
        if cue.text and rows[index].number >= opening and (cue.in_capitals or rows[index].after_blank)
    ]
    return len(speeches) >= len(on_one_row)
