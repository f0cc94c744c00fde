"""Contact sheets: rows of labelled frames on one page."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from core.world.performance import Performance
from render.camera import Size, View

Draw = Callable[[Performance, Sequence[int], Size, View], Iterable[np.ndarray]]

COLUMNS = 8
CELL = (200, 280)
LONE_VIEWS = (View("front", follow=True), View("side", follow=True), View("face"))
SCENE_CELL = (288, 200)
SCENE_COLUMNS = 4
MAX_MOVES = 60
"""A longer scene is sampled evenly, since a taller picture than this opens in few viewers."""
GAP, LINE, TEXT = 3, 20, 13
PAPER, INK = (28, 30, 36), (232, 232, 236)


@dataclass(frozen=True)
class Row:
    title: str
    cells: Sequence[np.ndarray]
    captions: Sequence[str] = ()


def spread(performance: Performance, count: int) -> list[int]:
    """Up to `count` frames, evenly from the first to the last."""
    return sorted({round(each) for each in np.linspace(0, performance.frames - 1, count)})


def move_rows(
    draw: Draw, performance: Performance, frames: Sequence[int], views: Sequence[View], cell: Size
) -> list[Row]:
    """A row for each view, under the frames' numbers and beats."""
    rows: list[Row] = []
    for view in views:
        size = (cell[0], min(cell)) if view.kind == "face" else cell
        captions = [] if rows else [_caption(performance, frame) for frame in frames]
        title = view.kind + (f" {view.orbit_deg:+.0f}°" if view.orbit_deg else "")
        rows.append(Row(title, list(draw(performance, frames, size, view)), captions))
    return rows


def scene_rows(draw: Draw, performances: Sequence[Performance], names: Mapping[str, str]) -> Iterable[Row]:
    """A row for each move: the stage at a few moments, then the speaker's face."""
    for index in np.unique(np.linspace(0, len(performances) - 1, MAX_MOVES).round().astype(int)):
        move = performances[index]
        frames = [int(move.frames * (n + 0.5) / SCENE_COLUMNS) for n in range(SCENE_COLUMNS)]
        cells = [*draw(move, frames, SCENE_CELL, View())]
        cells += draw(move, frames[1:2], (SCENE_CELL[1],) * 2, View("face"))
        line = f": {move.speech.line}" if move.speech and move.speech.line else ""
        title = f"{index + 1}/{len(performances)}  {names.get(move.who, move.who)}{line}"
        yield Row(title, cells, [_caption(move, frame) for frame in frames])


def _caption(performance: Performance, frame: int) -> str:
    verbs = dict.fromkeys(span.verb for span in performance.spans if span.start <= frame < span.end)
    return f"{frame} · {frame / performance.fps:.1f} s  {', '.join(verbs)}"


def page(rows: Sequence[Row]) -> Image.Image:
    heights = [LINE * (1 + bool(row.captions)) + len(row.cells[0]) + GAP for row in rows]
    width = GAP + max(sum(cell.shape[1] + GAP for cell in row.cells) for row in rows)
    sheet = Image.new("RGB", (width, sum(heights)), PAPER)
    pen, top = ImageDraw.Draw(sheet), 0
    for row, height in zip(rows, heights, strict=True):
        _write(pen, row.title, GAP, top, width)
        left = GAP
        for column, cell in enumerate(row.cells):
            sheet.paste(Image.fromarray(cell), (left, top + height - GAP - len(cell)))
            if column < len(row.captions):
                _write(pen, row.captions[column], left, top + LINE, cell.shape[1])
            left += cell.shape[1] + GAP
        top += height
    return sheet


def _write(pen: ImageDraw.ImageDraw, text: str, left: int, top: int, room: int) -> None:
    """On one line, cut short if need be."""
    font = _font()
    text = "".join(each if each.isprintable() else " " for each in text[:400])
    while len(text) > 1 and pen.textlength(text, font) > room - 8:
        text = text[:-2] + "…"
    pen.text((left + 3, top + 2), text, INK, font)


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """One of the system's if there is one, as they know more alphabets than Pillow's own."""
    for name in ("DejaVuSans.ttf", "NotoSans-Regular.ttf", "Arial Unicode.ttf"):
        with suppress(OSError):
            return ImageFont.truetype(name, TEXT)
    return ImageFont.load_default(TEXT)
