"""A picture in character cells, two pixels to a cell, which any colour terminal can show."""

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

UPPER_HALF = "▀"
KEPT_BITS = 0xFC
"""The eye misses the last two bits of a channel, and without them far more cells are alike."""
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


def cells(picture: Pixels) -> np.ndarray:
    """[rows, columns]: each cell's upper and lower colours in one number."""
    colours = (picture & KEPT_BITS).astype(np.int64) @ [1 << 16, 1 << 8, 1]
    return colours[0:-1:2] << 24 | colours[1::2]


def segments(row: np.ndarray, color_system: str | None) -> list[Segment]:
    """One row of `cells`, for a console of that colour system."""
    few = color_system == "256"
    return [Segment(UPPER_HALF * len(list(run)), _style(pair, few)) for pair, run in groupby(row.tolist())]


class HalfBlocks(Widget):
    ALLOW_SELECT = False
    ready = True
    """It keeps up with any clip."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._cells = np.zeros((0, 0), dtype=np.int64)

    @property
    def pixels(self) -> tuple[int, int]:
        return self.size.width, self.size.height * 2

    def show(self, picture: Pixels) -> None:
        """Only the cells that changed are sent to the terminal."""
        before, self._cells = self._cells, cells(picture)
        if before.shape != self._cells.shape:
            self.refresh()
            return
        changed = [np.flatnonzero(row).tolist() for row in before != self._cells]
        if regions := [Region(xs[0], y, xs[-1] - xs[0] + 1, 1) for y, xs in enumerate(changed) if xs]:
            self.refresh(*regions)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual's usual pass restyles every cell, for borders and tints that a picture does not have."""
        system = self.app.console.color_system
        part = self._cells[crop.y : crop.bottom, crop.x : crop.right]
        strips = [Strip(segments(row, system), len(row)) for row in part]
        if part.shape != (crop.height, crop.width):
            strips += [Strip([])] * (crop.height - len(strips))
            strips = [each.adjust_cell_length(crop.width, self.rich_style) for each in strips]
        for each in self.get_line_filters() if self.app.no_color else ():
            strips = [strip.apply_filter(each, self.background_colors[1]) for strip in strips]
        return strips
