"""What an inspection finds: where a persona's neurons fire, and what each dose of it does."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Peak:
    """A line's strongest token, which is `line[start:end]`."""

    activation: float
    line: str
    start: int
    end: int


@dataclass(frozen=True)
class Firing:
    """A neuron's activations on the example lines, with no push. Its sign is not applied to them."""

    neuron: str
    range: tuple[float, float]
    """The lowest and the highest, over all the lines."""
    plain_range: tuple[float, float]
    """Over the lines that are in no persona."""
    most: tuple[Peak, ...]
    """The lines that go furthest in the direction of the neuron's sign, the furthest first."""
    least: tuple[Peak, ...]
    """Those that go furthest the other way, which is where a negative dose pushes."""


@dataclass(frozen=True)
class Equivalent:
    """A dose, in one neuron's own terms."""

    neuron: str
    activation: float
    """Added to the neuron's own at every token, this would have the same effect."""
    times_peak: float | None
    """Its size over that of the neuron's largest activation, of either sign. None if it never fires."""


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
    adds: tuple[Equivalent, ...]
    """For each neuron that is pushed. Empty in a model that normalises an MLP's output."""


@dataclass(frozen=True)
class Inspection:
    tokens: int
    """On how many the neurons were measured."""
    neurons: tuple[Firing, ...]
    """A vector has none, and neither has a random control."""
    doses: tuple[SweepStep, ...]
