"""What every dialog shares: a titled box over the dimmed desk, and enter and escape to leave it."""

from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.style import Style

from director.screens.leaving import LeftOnce
from director.text.markup import joined, one_line

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer], LeftOnce[Answer]):
    """It is dismissed with None when it is cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", "Cancel", show=False)]

    def __init__(self, title: str, verb: str | None, leave: str = "cancel", key: str = "enter") -> None:
        super().__init__()
        self.box = VerticalScroll(id="box", can_focus=False)
        self.box.auto_links = False
        self.box.border_title = one_line(title)
        self.box.border_subtitle = joined(verb and _hint(key, verb, "submit"), _hint("esc", leave, "cancel"))

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.body()

    def action_cancel(self) -> None:
        self.dismiss(None)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_cancel()


def _hint(key: str, does: str, action: str) -> Content:
    hint = Content.assemble((key, "bold $primary"), (f" {does}", "$text"))
    return hint.stylize(Style.from_meta({"@click": f"screen.{action}"}))
