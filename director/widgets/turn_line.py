"""The whole scene's timeline: a row for each character, filled in where they speak."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from textual import events
from textual.content import Content
from textual.message import Message

from core.scene.record.take import Take
from director.text.cast_colours import CastColours
from director.text.markup import fitted
from director.widgets.rows import Rows
from director.widgets.timeline import LABEL_CELLS

MOST_CELLS_PER_S = 2.0
LEAST_CELLS_PER_MOVE = 4


class TurnLine(Rows):
    @dataclass
    class Chosen(Message):
        take: Take

    def __init__(self) -> None:
        super().__init__()
        self._moves: Sequence[Take] = ()
        self._current: int | None = None
        self._cast_colours = CastColours()
        self._at: list[Take] = []
        """The move under each cell of the track."""

    def show(self, moves: Sequence[Take], current: Take | None, cast_colours: CastColours) -> None:
        self._moves = [each for each in moves if each.playable]
        self._current, self._cast_colours = current.id if current else None, cast_colours
        self.styles.height = len(cast_colours.present)
        self.redraw()

    def _window(self, track: int) -> Sequence[Take]:
        """As many moves as can be told apart, round the one on the stage."""
        count = max(track // (LEAST_CELLS_PER_MOVE + 1), 1)
        ids = [each.id for each in self._moves]
        middle = ids.index(self._current) if self._current in ids else len(ids)
        first = max(min(middle - count // 2, len(ids) - count), 0)
        return self._moves[first : first + count]

    def rows(self, width: int) -> list[Content]:
        track, present = width - LABEL_CELLS - 1, self._cast_colours.present
        moves = self._window(track)
        labels = {each.turn: str(each.turn) for each in moves}
        room = track - sum(map(len, labels.values())) - len(moves)
        lengths_s = [
            take.frames_before(following) / take.report.fps
            for take, following in zip_longest(moves, moves[1:])
        ]
        scale = min(MOST_CELLS_PER_S, room / (sum(lengths_s) or 1))
        rows = [
            fitted(self._cast_colours.name(who, "").pad_left(2), LABEL_CELLS - 1).pad_right(1)
            for who in present
        ]
        self._at = []
        for take, seconds in zip(moves, lengths_s, strict=True):
            label, cells = labels.pop(take.turn, ""), int(seconds * scale) + 1
            self._at += [take] * (len(label) + cells)
            for index, who in enumerate(present):
                rule = label if index == 0 else "│".rjust(len(label)) if label else ""
                rows[index] += Content.styled(rule, "$faint") + self._bar(take, who, cells, seconds)
        return [row + Content.styled("┄" * (track - len(self._at)), "$rule") for row in rows]

    def _bar(self, take: Take, who: str, cells: int, seconds: float) -> Content:
        lit = take.id == self._current
        if who != take.who and who in take.programs:
            return Content.styled("━" * cells, self._cast_colours.colour(who) + ("" if lit else " 50%"))
        if who != take.who:
            return Content.styled("─" * cells, "$muted" if lit else "$rule")
        first, end = ((each - take.start_s) / seconds * cells for each in take.speech_s or [take.start_s] * 2)
        lead = min(int(first), cells - 1)
        solid = max(min(round(end), cells) - lead, bool(take.move.line))
        colour = self._cast_colours.colour(who) + ("" if lit else " 50%")
        return Content.styled(("━" * lead + "▇" * solid).ljust(cells, "━"), colour)

    def on_click(self, event: events.Click) -> None:
        if 0 <= event.x - LABEL_CELLS < len(self._at):
            self.post_message(self.Chosen(self._at[event.x - LABEL_CELLS]))
