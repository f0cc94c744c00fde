"""One step of a dose sweep."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SweepStep:
    dose: float
    lines: tuple[str, ...]
    promotes: tuple[str, ...]
    perplexity: float
    """Of the lines, to the model with no push."""
    sound: float
    """The share of the lines that neither stutter nor break off."""
    mood: str
    """On a flat line."""
