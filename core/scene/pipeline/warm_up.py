"""Builds the bodies and loads the model, in parallel, before a move can be made."""

import queue
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress

from core.base.errors import Cancel, Missing, stop_if
from core.base.progress import OnProgress, Progress
from core.body.build import build_body
from core.body.look import Look
from core.models.client import ModelSource
from core.models.weights.profiles import PROFILES, Profile
from core.scene.pipeline.model_prefetch import ModelPrefetch
from core.scene.record.events import Job

POLL_S = 0.05
Chore = Callable[[OnProgress, threading.Event], object]


def side_by_side(chores: Iterable[Chore], cancel: Cancel) -> Job[None]:
    """Run each chore on a thread and yield their progress. The first failure stops the rest."""
    news: queue.SimpleQueue[Progress | BaseException | None] = queue.SimpleQueue()
    stop = threading.Event()

    def do(chore: Chore) -> None:
        try:
            chore(news.put, stop)
            news.put(None)
        except BaseException as error:
            news.put(error)

    threads = [threading.Thread(target=do, args=(chore,), daemon=True) for chore in chores]
    for thread in threads:
        thread.start()
    running = len(threads)
    try:
        while running:
            stop_if(cancel)
            with suppress(queue.Empty):
                item = news.get(timeout=POLL_S)
                if isinstance(item, BaseException):
                    raise item
                if item is None:
                    running -= 1
                else:
                    yield item
    finally:
        stop.set()


def building(looks: Iterable[Look]) -> Chore:
    return lambda on_progress, stop: [build_body(look, on_progress, stop) for look in looks]


class Crew:
    """Holds one profile's model. `trusted` says that the person named it, and not just a shared file."""

    def __init__(self, profile: Profile, models: ModelSource, *, trusted: bool) -> None:
        self.profile, self.models = profile, models
        self.trusted = trusted or any(each.speaker == profile.speaker for each in PROFILES.values())
        self.is_loaded, self.prefetch = False, ModelPrefetch()

    @property
    def needs_consent(self) -> bool:
        return not self.trusted and not self.models.is_downloaded

    def require_consent(self) -> None:
        if self.needs_consent:
            raise Missing(
                f"This scene was made with the model {self.profile.speaker!r}, which is not on this machine. "
                "If you trust it, name it with --model to have it downloaded."
            )

    def loaded(self, cancel: Cancel) -> Job[ModelSource]:
        yield from self.ready([], cancel)
        return self.models

    def ready(self, looks: Iterable[Look], cancel: Cancel, *, model: bool = True) -> Job[None]:
        """The bodies are built beside the model's download. Its load waits, or memory would run out."""
        chores = [building(looks)]
        model = model and not self.is_loaded
        if model:
            self.require_consent()
        yield from side_by_side([*chores, self.models.download] if model else chores, cancel)
        if model:
            yield from side_by_side([self.models.load], cancel)
            self.is_loaded = True
