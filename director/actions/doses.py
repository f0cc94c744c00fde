"""Doses on their way to the scene's file. A slider moves many times a second, and a disk is slower."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING

from director.actions.group import Group
from director.notices import complain
from director.widgets.sliders import Slot

if TYPE_CHECKING:
    from director.screens.desk import Desk


class Doses(Group):
    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk)
        self.unsaved: dict[Slot, float] = {}
        self._saver = ThreadPoolExecutor(1, "doses")
        self._saving: list[Future[None]] = []

    def of(self, slot: Slot) -> float:
        return self.unsaved.get(slot, self._saved_dose(slot))

    def _saved_dose(self, slot: Slot) -> float:
        character = self.scene.character(slot.who)
        return character.second_dose if slot.second else character.dose

    def set(self, slot: Slot, dose: float) -> None:
        self.unsaved[slot] = dose
        self._saving = [self._saver.submit(self._save, slot)]

    def flush(self) -> None:
        """Before anything that reads a dose or sets one."""
        wait(self._saving)
        self.unsaved.clear()

    def _save(self, slot: Slot) -> None:
        """Only the latest dose: those that it overtook are never written."""
        dose, failure = self.unsaved.get(slot), None
        try:
            if dose is not None and dose != self._saved_dose(slot):
                self.production.set_dose(slot.who, dose, slot.second)
        except Exception as error:
            failure = error
        self.desk.call_later(self._saved, slot, dose, failure)

    def _saved(self, slot: Slot, dose: float | None, failure: Exception | None) -> None:
        if self.unsaved.get(slot) == dose:
            self.unsaved.pop(slot, None)
        if failure:
            complain(self.desk.app, failure)
            self.desk.presenter.show_cast()
