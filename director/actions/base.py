"""What the groups of actions share."""

from collections.abc import Callable
from typing import TypeVar

from textual.screen import Screen

from core.base.errors import DirectorError
from core.scene.record.scene import Scene
from core.scene.record.take import Take
from director.desk.notices import complain, tell
from director.desk.presenter import Presenter
from director.screens.desk_base import DeskBase

Answer = TypeVar("Answer")


class Hint(DirectorError):
    """A key that does nothing just now. Its message says what would."""


class Group:
    """A method named after a key's id is that key's command."""

    def __init__(self, desk: DeskBase, presenter: Presenter) -> None:
        self.desk, self.presenter = desk, presenter
        self.production, self.selection = desk.production, desk.selection

    @property
    def scene(self) -> Scene:
        return self.production.scene

    def key(self, name: str) -> str:
        return self.desk.session.settings.key(name)

    def tell(self, words: str) -> None:
        tell(self.desk.app, words)

    def attempt(self, deed: Callable[..., object], *args: object) -> None:
        """Do something that may be refused, and say why if it is."""
        try:
            deed(*args)
        except Hint as hint:
            self.tell(str(hint))
        except (DirectorError, OSError) as error:
            complain(self.desk.app, error)
            self.presenter.show_cast()

    def ask(self, dialog: Screen[Answer], then: Callable[[Answer], object]) -> None:
        """`then` is left out if the dialog is cancelled."""
        self.desk.app.push_screen(
            dialog, lambda answer: None if answer is None else self.attempt(then, answer)
        )

    def require_free(self) -> None:
        if self.desk.jobs.label:
            raise Hint(f"{self.desk.jobs.label}. Wait a moment, or press {self.key('stop')} to stop it.")

    def require_take(self) -> Take:
        """The take on the desk."""
        if take := self.selection.shown:
            return take
        raise Hint(f"There is no take yet. Press {self.key('next')} to make one.")
