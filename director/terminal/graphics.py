"""Whether the terminal can show real pixels, by Kitty's graphics protocol or by Sixel."""

import os
import re
import select
import sys
import termios
import tty
from dataclasses import dataclass
from typing import Any

ANSWER_S = 0.25
KITTY_QUESTION, KITTY_YES = b"\x1b_Gi=1,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\", b"\x1b_Gi=1;OK"
ATTRIBUTES_QUESTION, ATTRIBUTES = b"\x1b[c", re.compile(rb"\x1b\[\?([\d;]*)c")
SIXEL = b"4"


@dataclass(frozen=True)
class Graphics:
    """What a terminal with pixels offers."""

    image: type[Any]
    """textual-image's widget for its protocol."""
    cell_px: tuple[int, int]


def detect_graphics() -> Graphics | None:
    """This can only be done before the app starts to read from the terminal.

    textual-image asks for itself as it is imported, but that is slow, so other terminals are spared it.
    """
    if not (sys.stdin.isatty() and sys.stdout.isatty() and offers_pixels(_ask())):
        return None
    from textual_image import renderable, widget

    has_pixels = renderable.Image in (renderable.TGPImage, renderable.SixelImage)
    return Graphics(widget.Image, widget.get_cell_size()) if has_pixels else None


def offers_pixels(answer: bytes) -> bool:
    attributes = ATTRIBUTES.search(answer)
    return KITTY_YES in answer or bool(attributes and SIXEL in attributes[1].split(b";")[1:])


def _ask() -> bytes:
    """Every terminal answers the question about its attributes, so that one goes last and ends the wait."""
    keyboard, answer = sys.stdin.fileno(), b""
    # A multiplexer would take Kitty's question for a window title.
    multiplexed = os.environ.get("TERM", "").startswith(("tmux", "screen", "linux"))
    before = termios.tcgetattr(keyboard)
    try:
        tty.setcbreak(keyboard)
        os.write(sys.stdout.fileno(), (b"" if multiplexed else KITTY_QUESTION) + ATTRIBUTES_QUESTION)
        while not ATTRIBUTES.search(answer) and select.select([keyboard], [], [], ANSWER_S)[0]:
            answer += (heard := os.read(keyboard, 256))
            if not heard:
                break
    finally:
        termios.tcsetattr(keyboard, termios.TCSANOW, before)
    return answer
