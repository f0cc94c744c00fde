"""Lets the download of `large` go on when its scene is left, since one that is cut off can't be resumed."""

import threading
from collections.abc import Callable

from core.base.errors import DirectorError
from core.models.client import ModelSource


class Download:
    """It takes `models` over, and closes them when it ends. The callbacks run on its own thread."""

    def __init__(
        self,
        models: ModelSource,
        on_done: Callable[[], object],
        on_trouble: Callable[[DirectorError], object],
    ) -> None:
        self._models, self._cancel, self._has_ended = models, threading.Event(), False
        self._thread = threading.Thread(target=self._run, args=(on_done, on_trouble), daemon=True)
        self._thread.start()

    def _run(self, on_done: Callable[[], object], on_trouble: Callable[[DirectorError], object]) -> None:
        try:
            self._models.download(cancel=self._cancel)
            on_done()
        except DirectorError as error:
            if self._cancel.is_set():
                return
            on_trouble(error)
        self._has_ended = True
        self._models.close()

    def hand_back(self) -> ModelSource | None:
        """The models, whose next `download` joins the transfer under way. None if it has ended."""
        self._cancel.set()
        self._thread.join()
        return None if self._has_ended else self._models

    def close(self) -> None:
        self._cancel.set()
        self._models.close()
