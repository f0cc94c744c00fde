"""The help screen: how to direct a scene, and every key with the user's own bindings."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from director.config.keys import KEYS
from director.config.settings import Settings
from director.screens.dialog import Dialog
from director.text.markup import one_line

KEY_CELLS = 8
COLUMNS = (
    ("Directing", "Steering", "Revising", "In the sandbox"),
    ("The stage", "The desk", "In the takes", "In the breakdown", "In the editor"),
)
MOUSE = "Mouse: drag the stage to orbit, scroll to zoom, drag the playhead or a dose, click any key."


class Help(Dialog[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q,enter", "cancel", "Close", show=False)]

    def __init__(self, settings: Settings) -> None:
        super().__init__("Help", None, leave="close, ↑↓ scroll")
        self._settings = settings
        self.box.can_focus = True

    def body(self) -> ComposeResult:
        yield Static(self._story())
        yield Horizontal(*(Static(self._column(groups)) for groups in COLUMNS), id="columns")
        yield Static(Content.styled(MOUSE, "$muted"))

    def _story(self) -> Content:
        def key(name: str) -> Content:
            return one_line(self._settings.key(name), "bold $primary")

        return Content.assemble(
            *("A scene is made of turns, in which each character moves once. ", key("next")),
            *(" makes a take. Watch it, then accept it (", key("accept"), "), try again (", key("reroll")),
            *(") or edit it (", key("edit"), ", ", key("edit_line"), "). When everyone has moved, "),
            *(key("commit"), " commits the turn. Every take is saved as it is made."),
        )

    def _column(self, groups: tuple[str, ...]) -> Content:
        rows = []
        for group in groups:
            rows += [Content(), Content.styled(group, "bold")]
            rows += [
                one_line(self._settings.key(name).ljust(KEY_CELLS), "bold $primary") + Content(key.about)
                for name, key in KEYS.items()
                if key.group == group
            ]
        return Content("\n").join(rows)
