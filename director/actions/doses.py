"""Buffers dose changes before saving them, since a slider moves faster than the scene file is written."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from textual.screen import Screen

from core.production import Production
from director.widgets.sliders import Slot


class Doses:
    def __init__(
        self, screen: Screen, production: Production, on_failure: Callable[[Exception], None]
    ) -> None:
        """`on_failure` runs on the screen's thread, if a dose could not be saved."""
        self._screen, self._production, self._on_failure = screen, production, on_failure
        self.unsaved: dict[Slot, float] = {}
        self._saver = ThreadPoolExecutor(1, "doses")
        self._saving: list[Future[None]] = []

    def of(self, slot: Slot) -> float:
        return self.unsaved.get(slot, self._saved_dose(slot))

    def _saved_dose(self, slot: Slot) -> float:
        character = self._production.scene.character(slot.who)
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
                self._production.set_dose(slot.who, dose, slot.second)
        except Exception as error:
            failure = error
        self._screen.call_later(self._saved, slot, dose, failure)

    def _saved(self, slot: Slot, dose: float | None, failure: Exception | None) -> None:
        if self.unsaved.get(slot) == dose:
            self.unsaved.pop(slot, None)
        if failure:
            self._on_failure(failure)
