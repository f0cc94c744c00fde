"""The main process's client for the language model, which runs in a worker process."""

from collections.abc import Generator
from functools import cached_property
from typing import Any, Protocol

from core.base.errors import BadInput, Cancel
from core.base.progress import OnProgress, quietly
from core.base.worker import Worker
from core.models.messages.requests import Answer, Brief, Cue, SpeakerEvent, Token, Uncast, Unread
from core.models.personas.push import Push
from core.models.weights.adapters import Adapter, adapter_in_use, is_turned_off, reader_folder
from core.models.weights.hub import is_downloaded
from core.models.weights.profiles import Profile
from core.world.move import Move

ENVIRONMENT = {
    "TOKENIZERS_PARALLELISM": "false",
    # A thread spins from one linear to the next, which saves waking it, and sleeps at any longer pause.
    "GOMP_SPINCOUNT": "15000",
}


class Writer(Protocol):
    """What a move needs of a model. Every call raises `Cancelled` once `cancel` is set."""

    @property
    def adapter(self) -> Adapter | None:
        """The LoRA with which `sketch` writes, if the model has one."""

    @property
    def writes_programs(self) -> bool:
        """Whether `program` is the way to animate."""

    def speak(self, cue: Cue, cancel: Cancel = None) -> Generator[SpeakerEvent, None, Move]:
        """Yield what the model writes, and return the move."""

    def moods(self, line: str, push: Push, cancel: Cancel = None) -> dict[str, float]:
        """The probability of `neutral` and of each of the vocabulary's `MOODS`, likeliest first."""

    def stirred(
        self, line: str, push: Push, listeners: tuple[Push, ...], cancel: Cancel = None
    ) -> list[dict[str, float]]:
        """Likewise for each listener's push, the mood that the line stirs in them."""

    def sketch(
        self,
        english: str,
        seed: tuple[int, ...],
        guess: str | None,
        alone: bool = False,
        cancel: Cancel = None,
    ) -> Generator[Token, None, str]:
        """Yield a sketch as it is written, and return it. With no seed it is greedy. A `guess` saves time."""

    def program(self, brief: Brief, cancel: Cancel = None) -> Generator[Token, None, str]:
        """Likewise, a whole program in its text form."""


class ModelSource(Writer, Protocol):
    """What a production needs of a model."""

    @property
    def is_downloaded(self) -> bool:
        """Whether `load` needs no network."""

    def download(self, on_progress: OnProgress = quietly, cancel: Cancel = None) -> None:
        """The first half of `load`. It needs little memory, so it can run beside the body's build."""

    def load(self, on_progress: OnProgress = quietly, cancel: Cancel = None) -> None:
        """Download the model if need be, and load it. Quick when it is loaded already.

        Progress has the task "download", then "model". Raises `Missing` if it can't be had or won't fit.
        """

    def read(self, asked: Unread | Uncast, cancel: Cancel = None) -> Answer:
        """What a script's direction means, or who would play one of its people."""

    def lab(self, method: str, *args: Any, cancel: Cancel = None) -> Generator[Any, None, Any]:
        """One of `Service`'s streaming methods. The lab shares a scene's process, so as not to load twice."""

    def close(self) -> None:
        """Free the model."""


class Models:
    """The real `ModelSource`. Only `download` and `load` use the network.

    The other calls load a downloaded model by themselves, so they work again after a crash.
    """

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._worker = Worker("model", "core.models.service:Service", ENVIRONMENT)

    @property
    def pid(self) -> int | None:
        return self._worker.pid

    @property
    def is_downloaded(self) -> bool:
        try:
            return all(map(is_downloaded, self._needed))
        except BadInput:  # Of a damaged adapter, which `load` will report.
            return is_downloaded(self.profile.speaker)

    @cached_property
    def adapter(self) -> Adapter | None:
        return adapter_in_use(self.profile)

    @property
    def writes_programs(self) -> bool:
        return self.profile.writes_programs and not (self.adapter or is_turned_off())

    @property
    def _needed(self) -> list[str]:
        animator = [self.adapter.model] if self.adapter else [self.profile.animator] * self.writes_programs
        return list(dict.fromkeys([self.profile.speaker, *animator]))

    @cached_property
    def _reader(self) -> str:
        """The model that reads scripts."""
        return next(filter(reader_folder, self._needed), self.profile.speaker)

    def download(self, on_progress: OnProgress = quietly, cancel: Cancel = None) -> None:
        for model in self._needed:
            for progress in self._worker.stream("download", model, cancel=cancel):
                on_progress(progress)

    def load(self, on_progress: OnProgress = quietly, cancel: Cancel = None) -> None:
        self.download(on_progress, cancel)
        for progress in self._worker.stream("load", self._needed, self.adapter, cancel=cancel):
            on_progress(progress)

    def speak(self, cue: Cue, cancel: Cancel = None) -> Generator[SpeakerEvent, None, Move]:
        return (yield from self._worker.stream("speak", self.profile.speaker, cue, cancel=cancel))

    def moods(self, line: str, push: Push, cancel: Cancel = None) -> dict[str, float]:
        return self._worker.call("moods", self.profile.speaker, line, push, cancel=cancel)

    def stirred(
        self, line: str, push: Push, listeners: tuple[Push, ...], cancel: Cancel = None
    ) -> list[dict[str, float]]:
        return self._worker.call("stirred", self.profile.speaker, line, push, listeners, cancel=cancel)

    def sketch(
        self,
        english: str,
        seed: tuple[int, ...],
        guess: str | None,
        alone: bool = False,
        cancel: Cancel = None,
    ) -> Generator[Token, None, str]:
        return (
            yield from self._worker.stream("sketch", self.adapter, english, seed, guess, alone, cancel=cancel)
        )

    def program(self, brief: Brief, cancel: Cancel = None) -> Generator[Token, None, str]:
        models = self.profile.animator, self.profile.speaker
        return (yield from self._worker.stream("program", *models, brief, cancel=cancel))

    def read(self, asked: Unread | Uncast, cancel: Cancel = None) -> Answer:
        if isinstance(asked, Uncast):
            return self._worker.call("cast", self.profile.speaker, asked, cancel=cancel)
        return self._worker.call("restate", self._reader, asked, cancel=cancel)

    def lab(self, method: str, *args: Any, cancel: Cancel = None) -> Generator[Any, None, Any]:
        return (yield from self._worker.stream(method, *args, cancel=cancel))

    def facts(self) -> list[dict[str, Any]]:
        """Which weights are in use, and how they are run."""
        adapter = [{"adapter": self.adapter.model, "revision": self.adapter.digest}] if self.adapter else []
        return [*(self._worker.call("facts", model) for model in self._needed), *adapter]

    def close(self) -> None:
        self._worker.close()


class _Lent(Models):
    def close(self) -> None:
        """Its `Warm` does that."""


class Warm:
    """Stands in for `Models`, and keeps one model loaded from each scene that uses it to the next."""

    def __init__(self) -> None:
        self._lent: _Lent | None = None

    def __call__(self, profile: Profile) -> Models:
        if self._lent is None or self._lent.profile.speaker != profile.speaker:
            self.release()
            self._lent = _Lent(profile)
        return self._lent

    def release(self) -> None:
        if self._lent:
            Models.close(self._lent)
