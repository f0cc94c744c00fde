"""Prefetches model answers. An answer is reused only for an identical request, so results never change."""

import threading
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from core.base.errors import Cancel, Cancelled, stop_if
from core.base.progress import finish
from core.models.client import Writer
from core.models.messages.requests import Brief, Cue
from core.models.personas.push import Push
from core.models.weights.adapters import Adapter
from core.scene.record.events import Event, Job, Result
from core.world.move import Move

POLL_S = 0.05
ANSWERS_KEPT = 12
"""Those of about three moves: a director who tries another take often goes back to the first."""


class Ask(Protocol):
    def __call__(self, method: Callable[..., Job[Result]], *args: Any, cancel: Cancel) -> Job[Result]:
        """What `method(*args, cancel)` yields and returns. That must depend on `args` alone."""


@dataclass(frozen=True)
class Asking:
    """A model whose questions go by way of `ask`."""

    models: Writer
    ask: Ask

    @property
    def adapter(self) -> Adapter | None:
        return self.models.adapter

    @property
    def writes_programs(self) -> bool:
        return self.models.writes_programs

    def speak(self, cue: Cue, cancel: Cancel = None) -> Generator[Any, None, Move]:
        return self.ask(self.models.speak, cue, cancel=cancel)

    def moods(self, line: str, push: Push, cancel: Cancel = None) -> dict[str, float]:
        return finish(self.ask(_as_job, self.models.moods, line, push, cancel=cancel))

    def stirred(
        self, line: str, push: Push, listeners: tuple[Push, ...], cancel: Cancel = None
    ) -> list[dict[str, float]]:
        return finish(self.ask(_as_job, self.models.stirred, line, push, listeners, cancel=cancel))

    def sketch(
        self,
        english: str,
        seed: tuple[int, ...],
        guess: str | None,
        alone: bool = False,
        cancel: Cancel = None,
    ) -> Generator[Any, None, str]:
        return self.ask(self.models.sketch, english, seed, guess, alone, cancel=cancel)

    def program(self, brief: Brief, cancel: Cancel = None) -> Generator[Any, None, str]:
        return self.ask(self.models.program, brief, cancel=cancel)


def _as_job(method: Callable[..., Result], *args: Any) -> Job[Result]:
    yield from ()
    return method(*args)


class _Answer:
    """One question, being answered on a thread of its own."""

    def __init__(self, method: Callable[..., Job[Any]], args: tuple[Any, ...]) -> None:
        self.question, self.stop = (method, args), threading.Event()
        self.ended = False
        self.error: Exception | None = None
        self._events: list[Event] = []
        self._news = threading.Condition()
        self.thread = threading.Thread(target=self._run, name="foresight", daemon=True)
        self.thread.start()

    def _run(self) -> None:
        method, args = self.question
        try:
            self._result = finish(method(*args, self.stop), self._add)
        except Exception as error:
            self.error = error
        with self._news:
            self.ended = True
            self._news.notify_all()

    def _add(self, event: Event) -> None:
        with self._news:
            self._events.append(event)
            self._news.notify_all()

    def follow(self, cancel: Cancel) -> Job[Any]:
        """All the events so far at once, and the rest as they come."""
        heard, ended = 0, False
        while not ended:
            with self._news:
                if heard == len(self._events) and not self.ended:
                    self._news.wait(POLL_S)
                events, ended = self._events[heard:], self.ended
            stop_if(cancel)
            heard += len(events)
            yield from events
        if self.error:
            raise self.error
        return self._result


class ModelPrefetch:
    """An in-memory cache of answers. A real request takes its answer, or else stops all prefetching."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._answers: deque[_Answer] = deque(maxlen=ANSWERS_KEPT)
        self._stop = threading.Event()

    def begin(self, work: Callable[[Ask, threading.Event], object]) -> threading.Thread:
        """Run `work` on a thread, in place of any earlier work, and keep the answers to what it asks."""
        with self._lock:
            self._stop.set()
            self._stop = stop = threading.Event()

        def run() -> None:
            # Whatever went wrong, the real request will meet it too, and be the one to say so.
            with suppress(Exception):
                work(partial(self._foresee, stop), stop)

        thread = threading.Thread(target=run, name="foresight", daemon=True)
        thread.start()
        return thread

    def ask(self, method: Callable[..., Job[Result]], *args: Any, cancel: Cancel) -> Job[Result]:
        with self._lock:
            self._stop.set()
            if answer := self._only((method, args)):
                self._answers.remove(answer)
        if answer is None:
            return (yield from method(*args, cancel))
        try:
            return (yield from answer.follow(cancel))
        finally:
            answer.stop.set()

    def close(self) -> None:
        """Once it returns, no question is on its way to the model."""
        with self._lock:
            self._stop.set()
            answers = list(self._answers)
            self._only(None)
        for each in answers:
            each.thread.join()

    def _foresee(
        self, stop: threading.Event, method: Callable[..., Job[Result]], *args: Any, cancel: Cancel
    ) -> Job[Result]:
        with self._lock:
            if stop.is_set():
                raise Cancelled("Stopped.")
            if not (answer := self._only((method, args))):
                self._answers.append(answer := _Answer(method, args))
        return (yield from answer.follow(cancel))

    def _only(self, question: object) -> _Answer | None:
        """The answer to this question, if it is made or under way. Any other that is under way is dropped."""
        for each in list(self._answers):
            if each.error or not (each.ended or each.question == question):
                each.stop.set()
                self._answers.remove(each)
        return next((each for each in self._answers if each.question == question), None)
