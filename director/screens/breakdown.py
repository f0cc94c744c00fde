"""The script's people, scenes and directions, each beside how it is read. Choosing a row corrects it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import DataTable

from core.scene.breakdown.sheet import Breakdown
from director.config.keys import BREAKDOWN_KEYS, bindings
from director.config.settings import Settings
from director.screens.leaving import LeftOnce
from director.text.breakdown import SIGNS, direction_text, person_text, place_text, scene_rows, summary
from director.text.sanitize import harmless
from director.widgets.key_bar import KeyBar
from director.widgets.title_bar import TitleBar

GUTTER = 6
"""Columns for the mark and the number."""


@dataclass(frozen=True)
class Row:
    kind: Literal["person", "scene", "direction"]
    name: str
    """A person's, or else a number."""
    written: str
    reading: str
    """As it is offered for correction."""
    shown: str
    notes: tuple[str, ...] = ()
    mark: str | None = None
    is_corrected: bool = False


def rows_of(found: Breakdown) -> Iterator[Row]:
    for person in found.people:
        yield Row("person", person.name, person.name, person.about, person_text(person))
    for sheet in found.scenes:
        place, *facts = (f"{name}: {words}" for name, words in scene_rows(sheet))
        mark = "doubtful" if sheet.location.doubt else None
        yield Row(
            "scene",
            str(sheet.number),
            sheet.heading or "The scene",
            place_text(sheet),
            place,
            tuple(facts[:-1]),
            mark,
        )
        for each in sheet.readings:
            notes = (*each.undone, *each.doubts)
            yield Row(
                "direction",
                str(each.number),
                direction_text(each),
                str(each),
                str(each),
                notes,
                each.mark,
                each.by == "writer",
            )


class BreakdownScreen(LeftOnce[int]):
    """It is dismissed with the index of the row to correct."""

    AUTO_FOCUS = "DataTable"
    BINDINGS: ClassVar[list[BindingType]] = bindings(*BREAKDOWN_KEYS, priority=True)

    def __init__(self, settings: Settings, found: Breakdown, at: int = 0) -> None:
        super().__init__()
        self._settings, self._found, self._rows, self._at = settings, found, list(rows_of(found)), at
        self._table, self._title = DataTable[Text](cursor_type="row", show_header=False), TitleBar()
        self._width = 0

    def compose(self) -> ComposeResult:
        yield from (self._title, self._table)
        yield KeyBar(self._settings, *BREAKDOWN_KEYS, "help", stop="back")

    def on_mount(self) -> None:
        self._title.show(Content.assemble(("Breakdown  ", "bold $primary"), (summary(self._found), "$muted")))

    def on_resize(self) -> None:
        if self._width == (width := self.size.width):
            return
        self._width, at = width, self._table.cursor_row if self._table.row_count else self._at
        # Each of three columns has a blank on either side, and the scroll bar takes two.
        room = width - GUTTER - 8
        self._table.clear(columns=True)
        for each in (GUTTER, room // 2, room - room // 2):
            self._table.add_column("", width=each)
        for row in self._rows:
            self._table.add_row(*self._cells(row), height=None)
        self.call_after_refresh(self._table.move_cursor, row=at)

    def _cells(self, row: Row) -> tuple[Text, Text, Text]:
        colours = self.app.theme_variables
        warning = colours["error" if row.mark == "impossible" else "warning"]
        is_idle = row.reading in ("description", "delivery")
        reading = Text(harmless(row.shown) + " (corrected)" * row.is_corrected, "dim" if is_idle else "")
        for note in row.notes:
            reading.append(f"\n{harmless(note)}", warning if row.kind == "direction" else "dim")
        number = row.name.rjust(GUTTER - 2) if row.kind != "person" else ""
        style = "" if row.kind == "direction" else f"bold {colours['primary']}"
        return (
            Text.assemble((f"{SIGNS[row.mark]} ", warning), (number, style or "dim")),
            Text(harmless(row.written), style),
            reading,
        )

    def action_do(self, name: str) -> None:
        getattr(self, name)()

    def on_data_table_row_selected(self) -> None:
        self.correct()

    def correct(self) -> None:
        self.dismiss(self._table.cursor_row)

    def next_mark(self) -> None:
        marked = [at for at, row in enumerate(self._rows) if row.mark]
        later = [at for at in marked if at > self._table.cursor_row]
        self._table.move_cursor(row=next(iter(later or marked), None))

    def stop(self) -> None:
        self.dismiss(None)
