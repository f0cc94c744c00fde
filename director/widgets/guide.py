"""The status row, which says what state the scene is in and which key to press next."""

import time

from textual.content import Content

from director.text.markup import spread
from director.widgets.rows import Rows

SPINNER = "◐◓◑◒"
SPIN_S = 0.2
LEAST_ASIDE_CELLS = 6


class Guide(Rows):
    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self.words, self._aside, self._busy = Content(), Content(), False

    def on_mount(self) -> None:
        self.set_interval(SPIN_S, lambda: self._busy and self.refresh())

    def show(self, words: Content, busy: bool = False, aside: Content | None = None) -> None:
        self.words, self._busy, self._aside = words, busy, aside or Content()
        self.redraw()

    def rows(self, width: int) -> list[Content]:
        sign = SPINNER[int(time.monotonic() / SPIN_S) % len(SPINNER)] if self._busy else "›"
        words = Content.styled(f"{sign} ", "bold $primary") + self.words
        room = width - words.cell_length - 2
        aside = self._aside.truncate(room, ellipsis=True) if room >= LEAST_ASIDE_CELLS else Content()
        return [spread(words, aside, width)]
