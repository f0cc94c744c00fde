"""A picture in block characters, which any colour terminal can show."""

from functools import lru_cache
from itertools import groupby

import numpy as np
from rich.color import Color
from rich.color_triplet import ColorTriplet
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from director.playback.film import Pixels
from director.terminal.blocks import CELL_HIGH, CELL_WIDE, characters, fit
from director.terminal.graphics import Blocks

COLOURS = (1 << 48) - 1
FIRST_FIXED, FIRST_GREY = 16, 232
"""Of the 256 colours, the first are the user's own, and the last are a fine ramp of greys."""
PALE = 50
"""A colour whose channels differ by less is better shown by a grey."""
_SEEN = np.array([[0.3, 0.59, 0.11], [0.6, -0.6, 0], [0.2, 0.2, -0.4]])
"""From RGB to lightness, red against green, and yellow against blue."""
_PALETTE = np.array([Color.from_ansi(number).get_truecolor() for number in range(256)]) @ _SEEN.T


@lru_cache(maxsize=1 << 15)
def _colour(rgb: int, only_256: bool) -> Color:
    triplet = ColorTriplet(*rgb.to_bytes(3))
    if not only_256:
        return Color.from_triplet(triplet)
    # Rich would round each channel by itself, which shifts hues and stripes a pale sky.
    first = FIRST_GREY if max(triplet) - min(triplet) < PALE else FIRST_FIXED
    return Color.from_ansi(first + int(np.square(_PALETTE[first:] - _SEEN @ triplet).sum(axis=1).argmin()))


@lru_cache(maxsize=1 << 16)
def _style(pair: int, only_256: bool) -> Style:
    return Style.from_color(_colour(pair >> 24, only_256), _colour(pair & 0xFFFFFF, only_256))


def segments(row: np.ndarray, blocks: Blocks, color_system: str | None) -> list[Segment]:
    """One row of what `fit` gives, for a console of that colour system."""
    few, drawn = color_system == "256", characters(blocks)
    return [
        Segment(drawn[cell >> 48] * len(list(run)), _style(cell & COLOURS, few))
        for cell, run in groupby(row.tolist())
    ]


class Cells(Widget):
    ALLOW_SELECT = False

    def __init__(self, blocks: Blocks, id: str | None = None) -> None:
        super().__init__(id=id)
        self._blocks = blocks
        self._cells = np.zeros((0, 0), dtype=np.int64)
        self._strips: list[Strip] = []

    @property
    def pixels(self) -> tuple[int, int]:
        return self.size.width * CELL_WIDE, self.size.height * CELL_HIGH

    @property
    def ready(self) -> bool:
        """It keeps up with any clip."""
        return True

    def show(self, picture: Pixels) -> None:
        """Only the cells that changed are sent to the terminal."""
        before = self._cells.shape
        changed = self._fit(picture)
        if before != self._cells.shape:
            self.refresh()
        elif changed:
            self.refresh(*changed)

    def _fit(self, picture: Pixels) -> list[Region]:
        """Make the picture's cells, and return the part of each row that has changed."""
        before, self._cells = self._cells, fit(picture, self._blocks)
        if before.shape != self._cells.shape:
            before, self._strips = np.full_like(self._cells, -1), [Strip([])] * len(self._cells)
        system, changed = self.app.console.color_system, []
        for y, (row, differs) in enumerate(zip(self._cells, before != self._cells, strict=True)):
            if xs := np.flatnonzero(differs).tolist():
                self._strips[y] = Strip(segments(row, self._blocks, system), len(row))
                changed.append(Region(xs[0], y, xs[-1] - xs[0] + 1, 1))
        return changed

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual's usual pass restyles every cell, for borders and tints that a picture does not have."""
        strips = [each.crop(crop.x, crop.right) for each in self._strips[crop.y : crop.bottom]]
        if self._cells[crop.y : crop.bottom, crop.x : crop.right].shape != (crop.height, crop.width):
            strips += [Strip([])] * (crop.height - len(strips))
            strips = [each.adjust_cell_length(crop.width, self.rich_style) for each in strips]
        for each in self.get_line_filters() if self.app.no_color else ():
            strips = [strip.apply_filter(each, self.background_colors[1]) for strip in strips]
        return strips
