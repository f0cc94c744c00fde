"""A row of thumbnails of the selected move's attempts. A click plays one on the stage."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.strip import Strip

from core.scene.record.take import Take
from director.text import labels
from director.widgets.thumbnails import Thumbnails

AT_ONCE = 3
PICTURE_CELLS, PICTURE_ROWS = 9, 6


class Attempts(Thumbnails):
    BORDER_TITLE = "Takes of this move"

    @dataclass
    class Chosen(Message):
        take: Take

    _numbered: Sequence[tuple[int, Take]] = ()
    _shown: Take | None = None

    def show(self, takes: Sequence[Take], shown: Take | None) -> None:
        """The one on show stays in view, between its neighbours."""
        at = next((n for n, each in enumerate(takes) if shown and each.id == shown.id), len(takes))
        first = max(min(at - AT_ONCE // 2, len(takes) - AT_ONCE), 0)
        self._numbered, self._shown = list(enumerate(takes, start=1))[first : first + AT_ONCE], shown
        self.refresh()

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        if not self._numbered:
            return self._strip(Content.styled("" if y else " None yet.", "$faint"), width)
        parts = []
        for number, take in self._numbered:
            parts.append(self._strip(Content(), 1))
            if y < PICTURE_ROWS:
                parts.append(self._picture(take, y, PICTURE_CELLS, PICTURE_ROWS))
            else:
                parts.append(self._strip(self._caption(number, take), PICTURE_CELLS))
        row = Strip.join(parts)
        return Strip.join([row, self._strip(Content(), width - row.cell_length)])

    def _caption(self, number: int, take: Take) -> Content:
        sign, colour = labels.STATUS[take.status]
        is_shown = self._shown is not None and take.id == self._shown.id
        words = f"{'▸' if is_shown else ' '}{number} {sign}".center(PICTURE_CELLS - 1)
        return Content.styled(words, f"bold {colour}" if is_shown else colour)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (index := offset.x // (PICTURE_CELLS + 1)) < len(self._numbered):
            self.post_message(self.Chosen(self._numbered[index][1]))
