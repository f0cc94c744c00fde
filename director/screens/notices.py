"""Notices in full, in a box that scrolls."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from director.screens.dialog import Dialog
from director.text.markup import plain


class Notices(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("exclamation_mark,enter", "cancel", "Close", show=False)]

    def __init__(self, notices: Sequence[str]) -> None:
        super().__init__("Notices", None, leave="close, ↑↓ scroll")
        self._notices = notices
        self.box.can_focus = True

    def body(self) -> ComposeResult:
        yield Static(plain("\n\n".join(self._notices) or "There are none."))
