"""Runs slow jobs on a background thread, one at a time, and passes their events and results to the UI."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from textual.screen import Screen

from core.base.errors import Cancelled
from core.base.progress import Progress, finish
from core.scene.record.events import Event, Job

POLL_S = 0.05
Result = TypeVar("Result")
Work = Callable[[threading.Event], Result]
"""It is given the event that cancels it."""


class Jobs:
    """Every callback runs on the screen's own thread. `on_end` gets the error, if there was one."""

    def __init__(
        self, screen: Screen, on_event: Callable[[Event], None], on_end: Callable[[Exception | None], None]
    ) -> None:
        self.label: str | None = None
        """What is being done; None between jobs."""
        self.progress: dict[str, Progress] = {}
        self._screen, self._on_event, self._on_end = screen, on_event, on_end
        self._cancel, self._ended = threading.Event(), threading.Event()
        self._ended.set()

    @property
    def stopping(self) -> bool:
        return self.label is not None and self._cancel.is_set()

    def start(
        self,
        label: str,
        job: Work[Job[Result]],
        then: Callable[[Result], object] | None = None,
        after: "Jobs | None" = None,
    ) -> None:
        """Run one of `Production`'s jobs, once `after` has finished its own."""

        def work(cancel: threading.Event) -> Result:
            while after and not after._ended.wait(POLL_S):
                if cancel.is_set():
                    raise Cancelled("Stopped.")
            return finish(job(cancel), self.report)

        self.call(label, work, then)

    def call(self, label: str, work: Work[Result], then: Callable[[Result], object] | None = None) -> None:
        assert self.label is None, "one job at a time"
        self.label, self._cancel = label, threading.Event()
        self._ended.clear()
        # A daemon, so that quitting never waits for a library.
        threading.Thread(target=self._run, args=(work, then), name=label, daemon=True).start()

    def report(self, event: Event) -> None:
        """From the job's thread."""
        self._screen.call_later(self._hear, event)

    def stop(self, wait_s: float = 0) -> None:
        self._cancel.set()
        self._ended.wait(wait_s)

    def _run(self, work: Work[Result], then: Callable[[Result], object] | None) -> None:
        try:
            outcome = work(self._cancel), then, None
        except Exception as error:
            outcome = None, None, error  # type: ignore[assignment]
        self._ended.set()
        self._screen.call_later(self._end, *outcome)

    def _hear(self, event: Event) -> None:
        if not isinstance(event, Progress):
            self.progress.clear()
        elif event.fraction == 1:
            self.progress.pop(event.task, None)
        else:
            self.progress[event.task] = event
        self._on_event(event)

    def _end(self, result: Any, then: Callable[[Any], object] | None, error: Exception | None) -> None:
        self.label, self.progress = None, {}
        self._on_end(error)
        if then:
            then(result)
