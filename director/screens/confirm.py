"""A question with two answers."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from director.screens.dialog import Dialog
from director.text.markup import plain


class Confirm(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,enter", "submit", "Yes", show=False),
        Binding("n", "cancel", "No", show=False),
    ]

    def __init__(self, title: str, question: str, yes: str) -> None:
        """`yes` says what agreeing does."""
        super().__init__(title, yes)
        self._question = question
        # So that the arrows scroll a long question.
        self.box.can_focus = True

    def body(self) -> ComposeResult:
        yield Static(plain(self._question))

    def action_submit(self) -> None:
        self.dismiss(True)
