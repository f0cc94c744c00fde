"""Takes as cards with thumbnails. Only the cards in view are drawn, so the list may be of any length."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from core.scene.record.take import Take
from director.playback.playlist import Spool
from director.playback.projector import Projector
from director.terminal.graphics import Blocks
from director.text import labels
from director.text.cast_colours import CastColours
from director.text.markup import fitted, joined, one_line, spread
from director.widgets.thumbnails import Thumbnails

THUMBNAIL_CELLS = 12
PICTURE_ROWS = 7
CARD_ROWS = PICTURE_ROWS + 1


class TakeList(Thumbnails, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", "Previous", show=False),
        Binding("down,j", "move(1)", "Next", show=False),
        Binding("pageup", "move(-4)", "Page up", show=False),
        Binding("pagedown", "move(4)", "Page down", show=False),
        Binding("home", "move(-1000000)", "First", show=False),
        Binding("end", "move(1000000)", "Last", show=False),
    ]

    @dataclass
    class Visited(Message):
        take: Take | None

    def __init__(
        self,
        projector: Projector,
        spool_of: Callable[[Take], Spool],
        blocks: Blocks,
        cast_colours: CastColours,
    ) -> None:
        super().__init__(projector, spool_of, blocks)
        self.takes: Sequence[Take] = ()
        self.marked: Take | None = None
        self._cast_colours = cast_colours
        self._index = 0

    @property
    def take(self) -> Take | None:
        return self.takes[self._index] if self.takes else None

    def show(self, takes: Sequence[Take], at: Take | None = None) -> None:
        self.takes, self.virtual_size = takes, Size(0, len(takes) * CARD_ROWS)
        self._go(next((n for n, take in enumerate(takes) if at and take.id == at.id), 0))

    def action_move(self, by: int) -> None:
        index = min(max(self._index + by, 0), max(len(self.takes) - 1, 0))
        if index != self._index:
            self._go(index)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            self.action_move((offset.y + self.scroll_offset.y) // CARD_ROWS - self._index)

    def _go(self, index: int) -> None:
        self._index = index
        self.call_after_refresh(
            self.scroll_to_region, Region(0, index * CARD_ROWS, 1, CARD_ROWS), animate=False
        )
        self.refresh()
        self.post_message(self.Visited(self.take))

    def render_line(self, y: int) -> Strip:
        index, row = divmod(y + self.scroll_offset.y, CARD_ROWS)
        width = self.scrollable_content_region.width
        if index >= len(self.takes) or row >= PICTURE_ROWS:
            return self._strip(Content.styled("" if self.takes or y else "No takes here.", "$faint"), width)
        take, room = self.takes[index], width - THUMBNAIL_CELLS - 3
        words = [*self._words(take, room), *[Content()] * PICTURE_ROWS][row]
        cursor = Content.styled("▌", "$primary") if index == self._index else Content(" ")
        picture = self._picture(take, row, THUMBNAIL_CELLS, PICTURE_ROWS)
        return Strip.join([self._strip(cursor, 1), picture, self._strip(words.pad_left(1), room + 2)])

    def _words(self, take: Take, width: int) -> list[Content]:
        marked = (
            Content.styled(" ◆ marked", "bold $primary") if self.marked and self.marked.id == take.id else ""
        )
        place = Content.styled(f" #{take.id} · turn {take.turn}", "$faint")
        score = f"{take.report.score:.2f}" if take.playable else None
        failures = "never compiled" if take.report.errors else ", ".join(take.report.failed)
        line = labels.spoken(take).wrap(max(width, 2))
        if len(line) > 3:
            line[2] = fitted(line[2] + Content(" ") + line[3], width)
        return [
            spread(self._cast_colours.address(take.who, take.move.to), place, width),
            joined(labels.status(take), score) + marked,
            *line[:3],
            one_line(labels.actions(take, self._cast_colours), "$muted"),
            one_line(failures, "$error") if failures else labels.steering(take).stylize("$faint"),
        ]
