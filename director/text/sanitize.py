"""Replaces terminal control characters in text from users and models with visible signs."""

import re

_CONTROL_PICTURES = 0x2400
# Controls but the newline, the marks that reorder a line, line separators and halves of surrogate pairs.
_UNSAFE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """The text with a visible sign for each character that a terminal would act on. Length is kept."""
    return _UNSAFE.sub(_sign, text)


def _sign(found: re.Match[str]) -> str:
    code = ord(found[0])
    if found[0] in "\t\r":
        return " "
    return chr(_CONTROL_PICTURES + code) if code < 0x20 else "\ufffd"
