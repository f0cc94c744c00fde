"""The program's text: highlighted, completed from the vocabulary, and marked on each line at fault."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.geometry import Offset
from textual.message import Message
from textual.strip import Strip
from textual.widgets import TextArea

from core.program.syntax.completion import Hints, hints_at
from director.text.highlighting import highlighted
from director.text.sanitize import harmless

FAULT_TINT = 0.18


class ProgramEditor(TextArea):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "complete", "Complete", show=False),
        Binding("shift+tab,ctrl+n", "next_completion", "Next completion", show=False),
    ]

    @dataclass
    class Hinted(Message):
        hints: Hints
        chosen: int

    def __init__(self, text: str, id: str) -> None:
        self._faulty: Collection[int] = ()
        self._hints, self._chosen = Hints(0, (), ""), 0
        super().__init__(text, id=id, show_line_numbers=True, highlight_cursor_line=False)
        self.cursor_blink = False

    def mark(self, rows: Collection[int]) -> None:
        """The rows at fault, counted from 0."""
        self._faulty = rows
        self.notify_style_update()
        self.refresh()

    def rewrite(self, text: str) -> None:
        """Replace everything, in a way that can be undone."""
        self.replace(text, (0, 0), self.document.end)
        self.move_cursor(self.document.end)

    def get_line(self, line_index: int) -> Text:
        line = self.document.get_line(line_index)
        text = Text(harmless(line), end="", no_wrap=True)
        for span in highlighted(line).spans:
            style = self._get_style(span.style) if isinstance(span.style, str) else span.style
            colour = style.foreground.rich_color if style.foreground else None
            text.stylize(Style(color=colour, bold=style.bold, italic=style.italic), span.start, span.end)
        if line_index in self._faulty:
            tint = self.background_colors[1].blend(Color.parse(self._error_colour), FAULT_TINT)
            text.stylize(Style(bgcolor=tint.rich_color))
        return text

    @property
    def _error_colour(self) -> str:
        return self.app.current_theme.error or "red"

    def render_line(self, y: int) -> Strip:
        strip, row = super().render_line(y), y + self.scroll_offset.y
        if self._faulty and row < self.wrapped_document.height:
            line, column = self.wrapped_document.offset_to_location(Offset(0, row))
            if line in self._faulty and column == 0:
                sign = Segment("✗", self.rich_style + Style(color=self._error_colour, bold=True))
                at = self.gutter_width - 2
                return Strip.join([strip.crop(0, at), Strip([sign], 1), strip.crop(at + 1)])
        return strip

    def on_text_area_selection_changed(self) -> None:
        self.hint()

    def on_text_area_changed(self) -> None:
        self.hint()

    def hint(self) -> None:
        self._hints, self._chosen = hints_at(self.text, *self.cursor_location), 0
        self.post_message(self.Hinted(self._hints, 0))

    def action_complete(self) -> None:
        if self._hints.completions:
            row, column = self.cursor_location
            word = self._hints.completions[self._chosen].text
            self.replace(word, (row, self._hints.start), (row, column), maintain_selection_offset=False)

    def action_next_completion(self) -> None:
        if self._hints.completions:
            self._chosen = (self._chosen + 1) % len(self._hints.completions)
            self.post_message(self.Hinted(self._hints, self._chosen))
