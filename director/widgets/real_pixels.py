"""A picture in real pixels, on terminals that speak Kitty's graphics protocol or Sixel."""

import time

from PIL import Image
from textual.app import ComposeResult
from textual.widget import Widget

from director.playback.film import Pixels
from director.terminal.graphics import Graphics

MAX_WIDTH_PX = 640
"""Wider pictures are stretched from this, so that rendering keeps up."""


class RealPixels(Widget):
    DEFAULT_CSS = "RealPixels > * { width: 100%; height: 100%; }"

    def __init__(self, graphics: Graphics, id: str | None = None) -> None:
        super().__init__(id=id)
        self._cell_px, self._image = graphics.cell_px, graphics.image()
        self._free_at = 0.0

    def compose(self) -> ComposeResult:
        yield self._image

    @property
    def pixels(self) -> tuple[int, int]:
        width, height = self.size.width * self._cell_px[0], self.size.height * self._cell_px[1]
        shrink = min(1.0, MAX_WIDTH_PX / max(width, 1))
        return round(width * shrink), round(height * shrink)

    @property
    def ready(self) -> bool:
        """Sending a picture is slow, so each is followed by as long a rest, in which keys are answered."""
        return time.monotonic() >= self._free_at

    def show(self, picture: Pixels) -> None:
        began = time.monotonic()
        self._free_at = began + 1
        self._image.image = Image.fromarray(picture)

        def sent() -> None:
            self._free_at = 2 * time.monotonic() - began

        self.call_after_refresh(sent)
