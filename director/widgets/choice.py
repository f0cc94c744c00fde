"""One of a few values, stepped through with the arrows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from director.text.markup import fitted, one_line
from director.widgets.rows import Rows


class Choice(Rows, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", "Previous", show=False),
        Binding("right,space", "step(1)", "Next", show=False),
    ]

    @dataclass
    class Changed(Message):
        value: str

    def __init__(self, labels: Mapping[str, str], value: str = "") -> None:
        """`labels` holds the words for each value."""
        super().__init__()
        self._labels, self.value = labels, value if value in labels else next(iter(labels))

    def rows(self, width: int) -> list[Content]:
        label = fitted(one_line(self._labels[self.value]), width - 4)
        return [Content.assemble(("◂ ", "$muted"), label, (" ▸", "$muted"))]

    def action_step(self, by: int) -> None:
        values = list(self._labels)
        self.value = values[(values.index(self.value) + by) % len(values)]
        self.refresh()
        self.post_message(self.Changed(self.value))

    def on_click(self, event: events.Click) -> None:
        self.action_step(-1 if event.x < 4 else 1)
