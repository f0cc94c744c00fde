"""A line of typing, which may be given any text at all to start from."""

from rich.highlighter import Highlighter
from rich.text import Text
from textual.widgets import Input

from director.harmless import harmless


class _Harmless(Highlighter):
    def highlight(self, text: Text) -> None:
        text.plain = harmless(text.plain).replace("\n", " ")


class Entry(Input):
    def __init__(self, value: str = "", placeholder: str = "", limit: int = 0) -> None:
        super().__init__(
            value, placeholder, _Harmless(), max_length=limit, select_on_focus=False, compact=True
        )
        self.cursor_blink = False
