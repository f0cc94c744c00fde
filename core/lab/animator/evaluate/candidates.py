"""The animators and planners to evaluate, described so that they can be sent to a worker process."""

import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal

from core.base.errors import BadInput
from core.base.progress import finish
from core.lab.animator.evaluate.scoring import (
    Score,
    needs_the_room,
    read_by_rules,
    score_program,
    score_sketch,
    score_text,
)
from core.lab.judge.asks import Prompt
from core.models.messages.requests import Brief
from core.models.weights.adapters import FILES, Adapter
from core.program.planning.planner import plan
from core.program.sketch import draft_sketch

if TYPE_CHECKING:
    from core.models.animator.sketch_writer import Animator
    from core.models.runtime.decoder import Decoder

_one_at_a_time = threading.Lock()
"""A worker's threads share one network, and an adapter's hooks are on all of it."""


@dataclass(frozen=True)
class Entrant:
    writes: Literal["rules", "sketches", "programs"]
    model: str = ""
    files: tuple[bytes, ...] = field(default=(), repr=False)
    """The contents of an adapter's `FILES`. With none, the model is untrained."""
    origin: str = ""
    """Its folder, for messages."""

    @classmethod
    def of(cls, adapter: Adapter) -> "Entrant":
        files = tuple((adapter.folder / name).read_bytes() for name in FILES)
        return cls("sketches", adapter.model, files, str(adapter.folder))


PLANNER = Entrant("rules")


def first_tries(entrant: Entrant, prompts: Sequence[Prompt], guesses: Sequence[str]) -> list[dict[str, Any]]:
    """What it writes for each prompt, greedily and with no help, and how that scores."""
    tries = (_first_try(entrant, prompt, guess) for prompt, guess in zip(prompts, guesses, strict=True))
    return [{"written": written, **asdict(score)} for written, score in tries]


def samples(
    entrant: Entrant, text: str, seeds: Sequence[Sequence[int]], guess: str | None, alone: bool = False
) -> list[str]:
    with _one_at_a_time:
        return finish(_animator(entrant).write(text, seeds, guess, alone))


def _first_try(entrant: Entrant, prompt: Prompt, guess: str) -> tuple[str, Score]:
    if entrant.writes == "programs":
        from core.models.animator.program_writer import ProgramWriter

        with _one_at_a_time:
            written = finish(ProgramWriter(_decoder(entrant.model)).write(Brief(prompt.text)))
        return written, score_text(written, prompt.asks)
    understood = read_by_rules(prompt.text, prompt.asks)
    if entrant.writes == "rules":
        return understood.english, score_program(plan(understood), prompt.asks)
    alone = not needs_the_room(prompt.asks)
    (written,) = samples(entrant, prompt.text, (), guess or draft_sketch(understood), alone)
    return written, score_sketch(written, prompt.asks)


@lru_cache(maxsize=1)
def _decoder(model: str) -> "Decoder":
    from core.models.runtime.decoder import Decoder
    from core.models.runtime.loading import open_reader
    from core.models.weights.download import download

    list(download(model))
    return Decoder(open_reader(model))


@lru_cache(maxsize=1)
def _animator(entrant: Entrant) -> "Animator":
    from core.models.animator.sketch_writer import Animator

    with TemporaryDirectory() as folder:
        for name, content in zip(FILES, entrant.files, strict=False):
            Path(folder, name).write_bytes(content)
        try:
            return Animator(_decoder(entrant.model), Adapter.open(Path(folder)) if entrant.files else None)
        except BadInput as error:
            raise BadInput(str(error).replace(folder, entrant.origin)) from error
