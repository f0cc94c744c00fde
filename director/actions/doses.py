"""Doses on their way to the scene's file. A slider moves many times a second, and a disk is slower."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING

from core.scene.cast import Character
from director.actions.group import Group
from director.notices import complain

if TYPE_CHECKING:
    from director.screens.desk import Desk


class Doses(Group):
    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk)
        self.unsaved: dict[str, float] = {}
        self._saver = ThreadPoolExecutor(1, "doses")
        self._saving: list[Future[None]] = []

    def of(self, character: Character) -> float:
        return self.unsaved.get(character.id, character.dose)

    def set(self, who: str, dose: float) -> None:
        self.unsaved[who] = dose
        self._saving = [self._saver.submit(self._save, who)]

    def flush(self) -> None:
        """Before anything that reads a dose or sets one."""
        wait(self._saving)
        self.unsaved.clear()

    def _save(self, who: str) -> None:
        """Only the latest dose: those that it overtook are never written."""
        dose, failure = self.unsaved.get(who), None
        try:
            if dose is not None and dose != self.scene.character(who).dose:
                self.production.set_dose(who, dose)
        except Exception as error:
            failure = error
        self.desk.call_later(self._saved, who, dose, failure)

    def _saved(self, who: str, dose: float | None, failure: Exception | None) -> None:
        if self.unsaved.get(who) == dose:
            self.unsaved.pop(who, None)
        if failure:
            complain(self.desk.app, failure)
            self.desk.presenter.show_cast()
