"""A push as a value: which neurons, which way, how hard. `steering.py` applies one to a model."""

import re
from dataclasses import dataclass
from typing import Any

from core.errors import BadInput
from core.models.profiles import Shape

MAX_DOSE = 3.0
_NEURON = re.compile(r"L(\d{1,9})N(\d{1,9})([+\-−–])", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Neuron:
    """`L5N8348-` is neuron 8348 of layer 5's MLP, both counted from 0, pushed down."""

    layer: int
    index: int
    sign: int

    def __str__(self) -> str:
        return f"L{self.layer}N{self.index}{'+' if self.sign > 0 else '-'}"

    def check(self, shape: Shape, model: str) -> None:
        """Raise `BadInput` unless a model of this shape has this neuron."""
        if self.layer >= shape.layers:
            raise BadInput(f"Neuron {self} is out of range: {model} has layers 0 to {shape.layers - 1}.")
        if self.index >= shape.neurons:
            raise BadInput(
                f"Neuron {self} is out of range: {model} has neurons 0 to {shape.neurons - 1} in a layer."
            )


def parse_neuron(text: str) -> Neuron | None:
    """The neuron that `text` names, or None if it is no neuron's name."""
    found = _NEURON.fullmatch(text.strip())
    return Neuron(int(found[1]), int(found[2]), 1 if found[3] == "+" else -1) if found else None


def check_dose(dose: float) -> float:
    if not 0 <= dose <= MAX_DOSE:
        raise BadInput(f"A dose is from 0 to {MAX_DOSE:g}, not {dose:g}.")
    return float(dose)


@dataclass(frozen=True)
class Direction:
    """At dose 1, the vector added along the neuron's column is as long as its layer's usual output."""

    neuron: Neuron
    dose: float


@dataclass(frozen=True)
class Push:
    """Hashable, and false when it would change nothing. `Push()` is no push."""

    directions: tuple[Direction, ...] = ()

    def __bool__(self) -> bool:
        return any(each.dose for each in self.directions)

    def __str__(self) -> str:
        return ", ".join(f"{each.neuron} at {each.dose:g}" for each in self.directions) or "none"

    def to_json(self) -> list[dict[str, Any]]:
        return [{"neuron": str(each.neuron), "dose": each.dose} for each in self.directions]

    @classmethod
    def from_json(cls, value: Any) -> "Push":
        try:
            return cls(tuple(_direction(each["neuron"], each["dose"]) for each in value))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise BadInput('A push is a list like [{"neuron": "L24N1825+", "dose": 0.4}].') from error


def _direction(name: str, dose: float) -> Direction:
    neuron = parse_neuron(name)
    if neuron is None:
        raise ValueError(name)
    return Direction(neuron, check_dose(dose))


NO_PUSH = Push()
