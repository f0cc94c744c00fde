"""What the groups of actions share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from core.errors import DirectorError
from core.scene.scene import Scene
from core.scene.take import Take
from director.notices import tell

if TYPE_CHECKING:
    from textual.screen import Screen

    from director.screens.desk import Desk

Answer = TypeVar("Answer")


class Hint(DirectorError):
    """A key that does nothing just now. Its message says what would."""


class Group:
    """A method named after a key's id is that key's command."""

    def __init__(self, desk: "Desk") -> None:
        self.desk, self.production = desk, desk.production

    @property
    def scene(self) -> Scene:
        return self.production.scene

    def key(self, name: str) -> str:
        return self.desk.session.settings.key(name)

    def tell(self, words: str) -> None:
        tell(self.desk.app, words)

    def ask(self, dialog: "Screen[Answer]", then: Callable[[Answer], object]) -> None:
        """`then` is left out if the dialog is cancelled."""
        self.desk.app.push_screen(
            dialog, lambda answer: None if answer is None else self.desk.attempt(then, answer)
        )

    def require_free(self) -> None:
        if self.desk.jobs.label:
            raise Hint(f"{self.desk.jobs.label}. Wait a moment, or press {self.key('stop')} to stop it.")

    def require_take(self) -> Take:
        """The take on the desk."""
        if take := self.desk.viewing.shown:
            return take
        raise Hint(f"There is no take yet. Press {self.key('next')} to make one.")
