"""A picture in real pixels, on terminals that speak Kitty's graphics protocol or Sixel.

Textual knows nothing of the pixels, which lie over the widget's cells. They would hide a dialog or a notice,
so while anything covers the widget it is drawn in cells.
"""

import time
from itertools import count

import numpy as np
from PIL import Image
from rich.control import Control
from textual.errors import NoWidget
from textual.geometry import Region
from textual.strip import Strip

from director.playback.film import Pixels
from director.terminal import kitty, sixel
from director.terminal.blocks import CELL_HIGH, CELL_WIDE
from director.terminal.graphics import Graphics
from director.widgets.cells import Cells

MAX_WIDTH_PX = 640
"""Wider pictures are stretched from this, so that rendering keeps up."""
PROBE_COLUMNS, PROBE_ROWS = 8, 3
"""Nothing that may cover the picture is smaller."""
SAVE_CURSOR, RESTORE_CURSOR = "\x1b7", "\x1b8"
_image_ids = count(2, 2)


class RealPixels(Cells):
    def __init__(self, graphics: Graphics, id: str | None = None) -> None:
        super().__init__(graphics.blocks, id)
        self._graphics, self._image_id = graphics, next(_image_ids)
        self._picture: Image.Image | None = None
        self._is_fitted = True
        """Whether the cells are those of the picture."""
        self._placed: Region | None = None
        """Where the terminal shows pixels now."""
        self._is_painted_over = False
        self._free_at = 0.0

    def on_mount(self) -> None:
        for signal in self.app.screen_change_signal, self.screen.screen_layout_refresh_signal:
            signal.subscribe(self, lambda _: self._follow_layout())

    def on_unmount(self) -> None:
        self._remove_pixels()

    @property
    def pixels(self) -> tuple[int, int]:
        wide, high = self._graphics.cell_px
        width, height = self.size.width * wide, self.size.height * high
        shrink = min(1.0, MAX_WIDTH_PX / max(width, 1))
        return round(width * shrink), round(height * shrink)

    @property
    def ready(self) -> bool:
        """Sending a picture is slow, so each is followed by as long a rest, in which keys are answered."""
        return time.monotonic() >= self._free_at

    def show(self, picture: Pixels) -> None:
        self._picture, self._is_fitted = Image.fromarray(picture), False
        if not self._send():
            self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        """Text wipes out Sixel, so the pixels are sent again after it."""
        if self._picture and not self._is_fitted:
            size = self.size.width * CELL_WIDE, self.size.height * CELL_HIGH
            self._fit(np.asarray(self._picture.resize(size, Image.Resampling.BOX)))
            self._is_fitted = True
        if self._picture and not self._is_painted_over:
            self._is_painted_over = self.call_after_refresh(self._restore)
        return super().render_lines(crop)

    def _restore(self) -> None:
        self._is_painted_over = False
        self._send()

    def _follow_layout(self) -> None:
        if self._clear_region() != self._placed:
            self._remove_pixels()
            self._is_fitted = False
            self.refresh()

    def _clear_region(self) -> Region | None:
        """Its place on the screen, if all of it can be seen."""
        if not (self.is_attached and self.screen.is_active and (region := self.region)):
            return None
        columns = *range(region.x, region.right, PROBE_COLUMNS), region.right - 1
        rows = *range(region.y, region.bottom, PROBE_ROWS), region.bottom - 1
        screen = self.screen
        try:
            return (
                region if all(screen.get_widget_at(x, y)[0] is self for x in columns for y in rows) else None
            )
        except NoWidget:
            return None

    def _send(self) -> bool:
        """Whether there was a picture, and a clear place for it."""
        began, region = time.monotonic(), self._clear_region()
        if self._picture is None or region is None:
            self._remove_pixels()
            return False
        if self._graphics.protocol == "sixel":
            tiles = sixel.tiles(self._picture, *region.size, self._graphics.cell_px)
            codes = "".join(f"{Control.move_to(region.x + x, region.y + y)}{tile}" for x, y, tile in tiles)
        else:
            # Two images take turns, so that one stays on the screen while the next arrives.
            before, self._image_id = self._image_id, self._image_id ^ 1
            placing = kitty.place(self._picture, self._image_id, *region.size)
            codes = f"{Control.move_to(*region.offset)}{placing}{kitty.delete(before)}"
        self._write(SAVE_CURSOR + codes + RESTORE_CURSOR)
        self._placed, self._free_at = region, 2 * time.monotonic() - began
        return True

    def _remove_pixels(self) -> None:
        if self._placed and self._graphics.protocol == "kitty":
            self._write(kitty.delete(self._image_id))
        self._placed = None

    def _write(self, codes: str) -> None:
        """Through Textual's own queue, or the codes could land in the middle of one of its own."""
        if driver := self.app._driver:
            driver.write(codes)
