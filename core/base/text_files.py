"""Reads the text files that users bring. This is the one place where their bytes become text."""

import re
from contextlib import suppress
from pathlib import Path

from core.base.errors import BadInput

MAX_BYTES = 1_000_000
TOO_BIG = "it is over the limit of 1 MB"
NOT_TEXT = "it is not text; save it as UTF-8"
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251")
"""Each further candidate makes chardet mistake more short files: Mac Roman is taken for Windows-1252."""

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
"""Text copied from a terminal may bring these along."""
_CONTROL = re.compile(rb"[\0-\x08\x0b\x0c\x0e-\x1f]")
"""UTF-16 and UTF-32 can pass for UTF-8, but not without these."""
_LINE_END = re.compile(r"\r\r\n|\r\n?")


def read_bytes(path: Path) -> bytes:
    """Just enough of a file to tell whether it is over the limit. Raises `BadInput`."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"can't read {path}: {error.strerror}") from error


def read_text(path: Path) -> str:
    """A file of at most 1 MB, as `decode` gives it. Raises `BadInput`, which names the file."""
    data = read_bytes(path)
    try:
        return decode(data)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def decode(source: str | bytes) -> str:
    """`to_text` for a source of at most 1 MB."""
    size = len(source if isinstance(source, bytes) else source.encode(errors="replace"))
    if size > MAX_BYTES:
        raise BadInput(TOO_BIG)
    return to_text(source)


def to_text(source: str | bytes) -> str:
    """Text with no byte order mark and with plain newlines. Raises `BadInput` for what is not text."""
    try:
        if isinstance(source, bytes):
            source = source.decode(_encoding(source))
        source.encode()  # Half of a surrogate pair could not be stored.
    except UnicodeError as error:
        raise BadInput(NOT_TEXT) from error
    # DOS tools end a file with Ctrl+Z, and some exporters put zeros after its last line.
    text = source.lstrip("\ufeff").rstrip("\x1a\0")
    if "\0" in text or (source.endswith("\0") and not text.endswith(("\n", "\r"))):
        raise BadInput(NOT_TEXT)
    return _LINE_END.sub("\n", _COLOUR.sub("", text))


def _encoding(data: bytes) -> str:
    """chardet is slow to start, and plain UTF-8, as in the shipped files, does not need it."""
    with suppress(UnicodeError):
        if not _CONTROL.search(data) and data.decode():
            return "utf-8"
    import chardet

    return chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=ENCODINGS)["encoding"] or "utf-8"
