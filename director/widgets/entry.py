"""Text inputs, on one line or several, that show control characters harmlessly."""

from rich.highlighter import Highlighter
from rich.text import Text
from textual.widgets import Input, TextArea

from director.text.sanitize import harmless


class _Harmless(Highlighter):
    def highlight(self, text: Text) -> None:
        text.plain = harmless(text.plain).replace("\n", " ")


class Entry(Input):
    def __init__(self, value: str = "", placeholder: str = "", limit: int = 0) -> None:
        super().__init__(
            value, placeholder, _Harmless(), max_length=limit, select_on_focus=False, compact=True
        )
        self.cursor_blink = False


class LongEntry(TextArea):
    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(value, placeholder=placeholder, compact=True, highlight_cursor_line=False)
        self.cursor_blink = False

    @property
    def value(self) -> str:
        return self.text

    def is_at_edge(self, towards: int) -> bool:
        """Whether the cursor is in the first line, for -1, or the last."""
        return self.cursor_at_first_line if towards < 0 else self.cursor_at_last_line

    def get_line(self, line_index: int) -> Text:
        return Text(harmless(self.document.get_line(line_index)), end="", no_wrap=True)
