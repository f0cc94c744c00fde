"""A list to choose from, narrowed by typing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList, Static

from core.base.errors import DirectorError
from director.screens.dialog import Dialog
from director.text.markup import plain
from director.widgets.entry import Entry


@dataclass(frozen=True)
class Pick:
    value: str
    label: Content


def _matching(picks: Sequence[Pick], typed: str) -> list[Pick]:
    """The picks whose labels hold every typed word, in any case. Those that begin with it come first."""
    words = typed.casefold().split()

    def rank(pick: Pick) -> tuple[bool, bool]:
        label = pick.label.plain
        return not label.startswith(f"{typed} "), not label.casefold().startswith(typed.casefold())

    found = [each for each in picks if all(word in each.label.plain.casefold() for word in words)]
    return sorted(found, key=rank) if words else found


class Picker(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Choose", show=False, priority=True),
        Binding("up", "move(-1)", "Previous", show=False, priority=True),
        Binding("down", "move(1)", "Next", show=False, priority=True),
    ]

    def __init__(
        self,
        title: str,
        picks: Sequence[Pick],
        *,
        at: str | None = None,
        placeholder: str = "Type to narrow the list",
        other: Callable[[str], Pick] | None = None,
    ) -> None:
        """`other` makes a pick of what was typed where none matches, or raises `DirectorError`."""
        super().__init__(title, "choose")
        self._picks, self._other, self._at = picks, other, at
        self._shown: list[Pick] = []
        self._entry, self._list, self._note = Entry("", placeholder, 80), OptionList(), Static(id="note")
        self._list.can_focus = False

    def body(self) -> ComposeResult:
        yield from (self._entry, self._list, self._note)

    def on_mount(self) -> None:
        self._narrow()

    def on_input_changed(self) -> None:
        self._narrow()

    def _narrow(self) -> None:
        typed, note = self._entry.value.strip(), "Nothing matches."
        self._shown = _matching(self._picks, typed)
        if not self._shown and self._other:
            try:
                self._shown = [self._other(typed)]
            except DirectorError as error:
                note = str(error)
        self._list.set_options([each.label for each in self._shown])
        start = next((n for n, each in enumerate(self._shown) if each.value == self._at and not typed), 0)
        self._list.highlighted = start if self._shown else None
        self._note.update(plain(note, "$muted"))
        self._list.display, self._note.display = bool(self._shown), not self._shown

    def action_move(self, by: int) -> None:
        (self._list.action_cursor_down if by > 0 else self._list.action_cursor_up)()

    def action_submit(self) -> None:
        if self._list.highlighted is not None:
            self.dismiss(self._shown[self._list.highlighted].value)

    def on_option_list_option_selected(self) -> None:
        self.action_submit()
