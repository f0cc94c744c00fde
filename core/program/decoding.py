"""Text from bytes, however an editor saved them."""

import codecs
import re
from pathlib import Path

from core.errors import BadInput

MAX_BYTES = 1_000_000
TOO_BIG = "it is over the limit of 1 MB"

# UTF-32's marks start with UTF-16's, so they are tried first.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8"),
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
"""Text copied from a terminal may bring these along."""
_LINE_END = re.compile(r"\r\r\n|\r\n?")


def read_bytes(path: Path) -> bytes:
    """Just enough of a file to tell whether it is over the limit. Raises `BadInput`."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"can't read {path}: {error.strerror}") from error


def read_text(path: Path) -> str:
    """Raises `BadInput`, which names the file."""
    data = read_bytes(path)
    try:
        return decode(data)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def decode(source: str | bytes) -> str:
    """Text with no byte order mark and with plain newlines. Raises `BadInput`."""
    if len(source) > MAX_BYTES:
        raise BadInput(TOO_BIG)
    try:
        text = source if isinstance(source, str) else source.decode(_encoding(source))
        size = len(text.encode()) if isinstance(source, str) else len(source)
    except UnicodeError as error:
        raise BadInput("it is not text; save it as UTF-8") from error
    if size > MAX_BYTES:
        raise BadInput(TOO_BIG)
    if "\0" in text:
        raise BadInput("it is not text; save it as UTF-8")
    # DOS tools end a file with Ctrl+Z.
    return _LINE_END.sub("\n", _COLOUR.sub("", text.lstrip("\ufeff").rstrip("\x1a")))


def _encoding(data: bytes) -> str:
    for marks, encoding in _MARKS:
        if data.startswith(marks):
            return encoding
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) / 8 and min(even, odd) < len(data) / 32:
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        data.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"
