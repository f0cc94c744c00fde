"""A dialog of labelled fields. An error is shown in the form, which stays open and keeps what was typed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.timer import Timer
from textual.widgets import Label, Static

from core.base.errors import DirectorError
from director.desk.notices import explain
from director.screens.dialog import Dialog
from director.text.markup import plain
from director.widgets.choice import Choice
from director.widgets.entry import Entry, LongEntry

PAUSE_S = 0.3
Values = dict[str, str]


@dataclass(frozen=True)
class Field:
    label: str
    value: str = ""
    placeholder: str = ""
    limit: int = 0
    """In characters; 0 is none."""
    choices: Mapping[str, str] | None = None
    is_long: bool = False
    """It takes several lines, so in it enter starts a new one."""


def _input(field: Field) -> Choice | Entry | LongEntry:
    if field.choices:
        return Choice(field.choices, field.value)
    if field.is_long:
        return LongEntry(field.value, field.placeholder)
    return Entry(field.value, field.placeholder, field.limit)


class Form(Dialog[Values]):
    AUTO_FOCUS = "Entry"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "submit", "Apply", show=False, priority=True),
        Binding("enter", "enter", "Apply", show=False, priority=True),
        Binding("up", "move(-1)", "Previous", show=False, priority=True),
        Binding("down", "move(1)", "Next", show=False, priority=True),
    ]

    def __init__(
        self,
        title: str,
        verb: str,
        fields: Mapping[str, Field],
        *,
        note: str = "",
        check: Callable[[Values], object] | None = None,
        on_pause: Callable[[Values], object] | None = None,
    ) -> None:
        """`check` raises `DirectorError` to refuse the values.

        `on_pause` is given them when typing pauses, and as the form closes.
        """
        has_lines = any(each.is_long for each in fields.values())
        super().__init__(title, verb, key="ctrl+s" if has_lines else "enter")
        self._fields, self._check, self._on_pause = fields, check, on_pause
        self._inputs = {name: _input(each) for name, each in fields.items()}
        self._pause: Timer | None = None
        self._note = Static(plain(note, "$muted"), id="note")
        self._note.display = bool(note)

    @property
    def values(self) -> Values:
        return {name: each.value for name, each in self._inputs.items()}

    def body(self) -> ComposeResult:
        for name, field in self._fields.items():
            yield Horizontal(
                Label(plain(field.label)), self._inputs[name], classes="field" + " -long" * field.is_long
            )
        yield self._note

    def on_descendant_focus(self) -> None:
        for each in self._inputs.values():
            if each.parent:
                each.parent.set_class(each is self.focused, "-current")

    def action_enter(self) -> None:
        if isinstance(self.focused, LongEntry):
            raise SkipAction
        self.action_submit()

    def action_move(self, by: int) -> None:
        if isinstance(self.focused, LongEntry) and not self.focused.is_at_edge(by):
            raise SkipAction
        (self.focus_next if by > 0 else self.focus_previous)()

    def refuse(self, words: str) -> None:
        self._note.update(plain(f"✗ {words}", "$error"))
        self._note.display = True
        self.call_after_refresh(self._note.scroll_visible, animate=False)

    def action_submit(self) -> None:
        try:
            if self._check:
                self._check(self.values)
        except (DirectorError, OSError) as error:
            self.refuse(explain(error))
        else:
            self.save_draft()
            self.submit(self.values)

    def submit(self, values: Values) -> None:
        self.dismiss(values)

    def on_input_changed(self) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(PAUSE_S, self.save_draft)

    def on_text_area_changed(self) -> None:
        self.on_input_changed()

    def on_unmount(self) -> None:
        self.save_draft()

    def save_draft(self) -> None:
        if self._on_pause and self._pause:
            self._pause = None
            self._on_pause(self.values)
