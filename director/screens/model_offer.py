"""The question that comes before the first new scene: download `large`, or use `small`?"""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from core.models.default_model import DOWNLOAD_GB, OFFER, SMALL_DOWNLOAD_GB
from core.models.weights.profiles import LARGE, PROFILES, SMALL, Profile
from director.screens.dialog import Dialog
from director.text.markup import plain

_ANSWERS = {
    LARGE.name: f"Download {DOWNLOAD_GB:g} GB now",
    SMALL.name: f"A {SMALL_DOWNLOAD_GB:g} GB model that often loses the thread",
}
_NOTE = "The finished scenes and the sandbox work during the download. Your answer is remembered."


class ModelOffer(Dialog[Profile]):
    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "submit", "Choose", show=False, priority=True)]

    def __init__(self) -> None:
        super().__init__("Which model writes the lines?", "choose")
        self._list = OptionList(
            *(Option(Content.assemble((f" {name}  ", "bold"), does), name) for name, does in _ANSWERS.items())
        )

    def body(self) -> ComposeResult:
        yield from (Static(plain(OFFER)), self._list, Static(plain(_NOTE, "$muted")))

    def action_submit(self) -> None:
        self.dismiss(PROFILES[list(_ANSWERS)[self._list.highlighted or 0]])

    def on_option_list_option_selected(self) -> None:
        self.action_submit()
