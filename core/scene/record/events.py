"""What `Production`'s slow jobs yield as they go."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from core.base.progress import Progress
from core.models.messages.requests import SpeakerEvent
from core.program.planning.sentence import Sentence
from core.program.schema import Program
from core.scene.record.take import Take
from core.world.move import Move


@dataclass(frozen=True)
class Began:
    """A move is about to be drawn. Tokens that came before it belong to another."""

    who: str


@dataclass(frozen=True)
class Spoke:
    """The move is settled, and may differ from the tokens that streamed."""

    move: Move


@dataclass(frozen=True)
class Moods:
    probabilities: Mapping[str, float]


@dataclass(frozen=True)
class Planned:
    sentence: Sentence
    program: Program


@dataclass(frozen=True)
class Kept:
    """A take is saved. After a rejected one, the job may go on to try another."""

    take: Take


@dataclass(frozen=True)
class Accepted:
    take: Take


@dataclass(frozen=True)
class Committed:
    turn: int


Event = Progress | Began | SpeakerEvent | Spoke | Moods | Planned | Kept | Accepted | Committed

Result = TypeVar("Result")
Job = Generator[Event, None, Result]
"""Does nothing until it is iterated, and returns its result as generators do."""
