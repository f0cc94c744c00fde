"""What runs in the model's process. `client.py` is its other end.

Torch is imported only as a model loads: a download should not wait for it, nor hold its memory.
"""

import pkgutil
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from core.base.progress import Progress
from core.models.messages.requests import Answer, Brief, Cue, SpeakerEvent, Token, Uncast, Unread
from core.models.personas.push import Axis, Push
from core.models.weights.adapters import Adapter, reader_folder
from core.models.weights.download import download
from core.models.weights.hub import revision
from core.models.weights.profiles import WITH_MINDS
from core.world.move import Move

if TYPE_CHECKING:
    from core.models.animator.program_writer import ProgramWriter
    from core.models.animator.sketch_writer import Animator
    from core.models.runtime.decoder import Decoder
    from core.models.runtime.lora import Lora
    from core.models.speaker.move_writer import MoveWriter

Result = TypeVar("Result")


class Service:
    """One copy of a model's weights serves as the speaker, the animator and the reader of scripts."""

    def download(self, model: str) -> Iterator[Progress]:
        yield from download(model)

    def load(self, models: Sequence[str], adapter: Adapter | None) -> Iterator[Progress]:
        """The speaker comes first."""
        from core.models.runtime.loading import convert, finish_loading, require_room

        if missing := [model for model in models if model not in _decoders]:
            for model in missing:
                yield from convert(model)
            require_room(missing)
            for model in missing:
                yield Progress("model", f"Loading {model}")
                _decoder(model, adapted=adapter is not None and adapter.model == model)
            _speaker(models[0]).prepare()
            for model in missing:
                finish_loading(_decoders[model].reader)
            yield Progress("model", f"Loaded {models[0]}", 1.0)
        _speaker(models[0])
        if adapter:
            _animator(adapter)

    def speak(self, model: str, cue: Cue) -> Generator[SpeakerEvent, None, Move]:
        return (yield from _speaker(model).speak(cue))

    def moods(self, model: str, line: str, push: Push) -> dict[str, float]:
        return _speaker(model).moods.moods(line, push)

    def stirred(self, model: str, line: str, push: Push, listeners: Sequence[Push]) -> list[dict[str, float]]:
        return _speaker(model).moods.stirred(line, push, listeners)

    def sketch(
        self, adapter: Adapter, english: str, seed: tuple[int, ...], guess: str | None, alone: bool
    ) -> Generator[Token, None, str]:
        (text,) = yield from _as_program(
            _animator(adapter).write(english, [seed] if seed else (), guess, alone)
        )
        return text

    def program(self, model: str, speaker: str, brief: Brief) -> Generator[Token, None, str]:
        return (yield from _as_program(_writer(model, speaker).write(brief)))

    def restate(self, model: str, asked: Unread) -> Answer:
        from core.models.reader.restating import restate

        return restate(_decoder(model), asked, _reading_lora(model))

    def cast(self, model: str, asked: Uncast) -> Answer:
        from core.models.reader.casting import cast

        return cast(_decoder(model), asked)

    def facts(self, model: str) -> dict[str, str]:
        network = _decoder(model).reader.network
        return {
            "model": model,
            "revision": revision(model),
            "precision": network.precision,
            "device": str(network.device),
        }

    def run(self, target: str, *args: Any) -> Any:
        """Call a function ("package.module:name") with this service and `args`.

        That is how the lab shares the loaded weights, without this package importing the lab.
        """
        return pkgutil.resolve_name(target)(self, *args)

    def decoder(self, model: str) -> "Decoder":
        return _decoder(model)

    def unload(self) -> None:
        """Free all weights. They are loaded again when they are next used."""
        for each in (_speaker, _animator, _writer, _reading_lora):
            each.cache_clear()
        _decoders.clear()

    def hashes(self, model: str, axes: Sequence[Axis]) -> Generator[Progress, None, tuple[str, ...]]:
        """Of each neuron's column. Raises `BadInput` for an axis that the model can't take."""
        yield Progress("model", f"Loading {model}")
        return _decoder(model).reader.steering.hashes(axes)


def _as_program(tokens: Generator[Token, None, Result]) -> Generator[Token, None, Result]:
    while True:
        try:
            token = next(tokens)
        except StopIteration as done:
            return done.value
        yield replace(token, field="program")


_decoders: dict[str, "Decoder"] = {}


def _decoder(model: str, adapted: bool = False) -> "Decoder":
    from core.models.runtime.loading import open_reader

    if model not in _decoders:
        reader = open_reader(model, adapted=adapted)
        # Imported while the weights load.
        from core.models.runtime.decoder import Decoder

        _decoders[model] = Decoder(reader)
    return _decoders[model]


@cache
def _speaker(model: str) -> "MoveWriter":
    from core.models.speaker.mind import Mind
    from core.models.speaker.speaker import Speaker

    return Mind(_decoder(model)) if model in WITH_MINDS else Speaker(_decoder(model))


@cache
def _animator(adapter: Adapter) -> "Animator":
    from core.models.animator.sketch_writer import Animator

    return Animator(_decoder(adapter.model, adapted=True), adapter)


@cache
def _writer(model: str, speaker: str) -> "ProgramWriter":
    from core.models.animator.program_writer import ProgramWriter

    return ProgramWriter(_decoder(model), _decoder(speaker).reader.steering)


@cache
def _reading_lora(model: str) -> "Lora | None":
    from core.models.runtime.lora import Lora

    folder = reader_folder(model)
    return Lora.load(folder, _decoder(model).reader.network, model) if folder else None
