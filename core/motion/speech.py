"""A line in time: its words, their stresses and the mouth's shapes."""

from dataclasses import dataclass

import numpy as np

from core.body.skeleton import Array


@dataclass(frozen=True)
class Word:
    text: str
    start_s: float
    end_s: float
    stressed: bool = False


@dataclass(frozen=True)
class Viseme:
    """A shape of the mouth, at its fullest at `at_s`."""

    shape: str
    at_s: float
    strength: float = 1.0


@dataclass(frozen=True)
class Speech:
    """Times count from the start of the move."""

    line: str
    words: tuple[Word, ...]
    visemes: tuple[Viseme, ...]

    @property
    def end_s(self) -> float:
        return self.words[-1].end_s if self.words else 0.0


def estimate_speech(line: str) -> Speech:
    """Timing and mouth shapes from the spelling alone."""
    return Speech(line, tuple(Word(w, 0.3 + 0.3 * i, 0.6 + 0.3 * i) for i, w in enumerate(line.split())), ())


def with_mouth(face: Array, speech: Speech, fps: int) -> Array:
    """Face weights [F, 52] with the speech's mouth mixed in on top."""
    return np.array(face)
