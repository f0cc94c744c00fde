"""Asks the terminal how it can draw a picture: with which block characters, and whether in real pixels."""

import fcntl
import os
import re
import select
import struct
import sys
import termios
import tty
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, get_args

Blocks = Literal["half-blocks", "quadrants", "sextants", "octants"]
BLOCKS: tuple[Blocks, ...] = get_args(Blocks)
Protocol = Literal["kitty", "sixel"]

ANSWER_S = 0.25
KITTY_QUESTION, KITTY_YES = b"\x1b_Gi=1,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\", b"\x1b_Gi=1;OK"
NAME_QUESTION, NAME = b"\x1b[>0q", re.compile(rb"\x1bP>\|([A-Za-z]+)[ (]([\d.]*)")
MODEL_QUESTION, VTE_MODEL = b"\x1b[>c", re.compile(rb"\x1b\[>6[15];(\d{4});1c")
CELL_QUESTION, CELL = b"\x1b[16t", re.compile(rb"\x1b\[6;([1-9]\d*);([1-9]\d*)t")
REGISTERS_QUESTION, REGISTERS = b"\x1b[?1;1;0S", re.compile(rb"\x1b\[\?1;0;(\d+)S")
ATTRIBUTES_QUESTION, ATTRIBUTES = b"\x1b[c", re.compile(rb"\x1b\[\?([\d;]*)c")
SIXEL, SIXEL_COLOURS = b"4", 256
MULTIPLEXERS = ("tmux", "screen", "zellij")
DRAWN_SINCE: dict[str, dict[Blocks, tuple[int, ...]]] = {
    "kitty": {"octants": (0, 40), "sextants": (0, 20)},
    "ghostty": {"octants": (1, 2), "sextants": (1,)},
    "foot": {"octants": (1, 20), "sextants": (1, 13)},
    "vte": {"octants": (7800,), "sextants": (7000,)},
    "wezterm": {"sextants": (20220101,)},
}
"""The versions from which terminals draw these characters themselves. Few fonts have them."""


@dataclass(frozen=True)
class Graphics:
    blocks: Blocks = "quadrants"
    protocol: Protocol | None = None
    """How it takes real pixels, if it does."""
    first_cell_px: tuple[int, int] = (10, 20)

    @property
    def cell_px(self) -> tuple[int, int]:
        """A cell's width and height, which change with the font's size."""
        return _window_cell_px() or self.first_cell_px


def detect_graphics(pictures: str = "auto") -> Graphics:
    """`pictures` is the setting of that name. Call this before the app starts to read from the terminal."""
    if chosen := next((each for each in BLOCKS if each == pictures), None):
        return Graphics(chosen)
    term = os.environ.get("TERM", "")
    if term == "linux":
        return Graphics("half-blocks")
    # A multiplexer answers for itself, whatever shows it, and takes Kitty's question for a window title.
    if term.startswith(MULTIPLEXERS) or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return Graphics()
    in_pixels = pictures == "auto" and "NO_COLOR" not in os.environ
    answer = _ask(NAME_QUESTION + MODEL_QUESTION + (KITTY_QUESTION + CELL_QUESTION) * in_pixels)
    if not in_pixels:
        return Graphics(_blocks(answer))
    # Some terminals with no Sixel would take this question for an order to scroll.
    return graphics_of(answer + (_ask(REGISTERS_QUESTION) if _has_sixel(answer) else b""))


def graphics_of(answer: bytes) -> Graphics:
    """What a terminal's answers say that it can do."""
    if _name(answer)[0] in MULTIPLEXERS:
        return Graphics()
    told, registers = CELL.search(answer), REGISTERS.search(answer)
    cell_px = (int(told[2]), int(told[1])) if told else _window_cell_px()
    if KITTY_YES in answer:
        return Graphics(_blocks(answer), "kitty", cell_px or Graphics.first_cell_px)
    # The terminal does not scale a Sixel picture to its cells, and cells look better than one in 16 colours.
    if _has_sixel(answer) and cell_px and not (registers and int(registers[1]) < SIXEL_COLOURS):
        return Graphics(_blocks(answer), "sixel", cell_px)
    return Graphics(_blocks(answer))


def _name(answer: bytes) -> tuple[str, tuple[int, ...]]:
    """The terminal's name and version. GNOME's library, VTE, gives its version as a model number."""
    if named := NAME.search(answer):
        return named[1].decode().lower(), tuple(map(int, re.findall(rb"\d+", named[2])))
    model = VTE_MODEL.search(answer)
    return ("vte", (int(model[1]),)) if model else ("", ())


def _blocks(answer: bytes) -> Blocks:
    name, version = _name(answer)
    return next((each for each, since in DRAWN_SINCE.get(name, {}).items() if version >= since), "quadrants")


def _has_sixel(answer: bytes) -> bool:
    attributes = ATTRIBUTES.search(answer)
    return bool(attributes and SIXEL in attributes[1].split(b";")[1:])


def _window_cell_px() -> tuple[int, int] | None:
    with suppress(OSError, ZeroDivisionError):
        # By number, because the running app puts an object of its own in sys.stdout.
        rows, columns, width, height = struct.unpack("4H", fcntl.ioctl(1, termios.TIOCGWINSZ, bytes(8)))
        if width >= columns and height >= rows:
            return width // columns, height // rows
    return None


def _ask(questions: bytes) -> bytes:
    """Every terminal answers the question about its attributes, so that one goes last and ends the wait."""
    keyboard, answer = sys.stdin.fileno(), b""
    before = termios.tcgetattr(keyboard)
    try:
        tty.setcbreak(keyboard)
        os.write(sys.stdout.fileno(), questions + ATTRIBUTES_QUESTION)
        while not ATTRIBUTES.search(answer) and select.select([keyboard], [], [], ANSWER_S)[0]:
            answer += (heard := os.read(keyboard, 256))
            if not heard:
                break
    finally:
        termios.tcsetattr(keyboard, termios.TCSANOW, before)
    return answer
