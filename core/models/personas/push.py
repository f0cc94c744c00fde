"""A push describes activation steering: which neurons, in which direction, and how strongly.

`core.models.runtime.push_vectors` applies one to a model.
"""

import base64
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from core.base.errors import BadInput
from core.models.weights.profiles import Shape

MAX_DOSE = 3.0
"""In either direction: a negative dose pushes the opposite way."""
DOSE_RANGE = f"from {-MAX_DOSE:g} to {MAX_DOSE:g}"
NEURON = re.compile(r"L(\d{1,9})N(\d{1,9})([+\-−–])", re.IGNORECASE | re.ASCII)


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

    def to_json(self) -> dict[str, Any]:
        return {"neuron": str(self)}


@dataclass(frozen=True)
class Vector:
    """A researcher's own direction, pushed at one layer as a neuron's column is. Its length is ignored."""

    layer: int
    packed: bytes = field(repr=False)
    """Little-endian float32."""

    def __post_init__(self) -> None:
        if self.layer < 0:
            raise BadInput(f"Layers are counted from 0, so there is no layer {self.layer}.")
        if not np.isfinite(self.values).all():
            raise BadInput("The vector holds NaN or infinity.")
        if not self.values.any():
            raise BadInput("The vector is all zeros, so it has no direction.")

    def __str__(self) -> str:
        return f"L{self.layer} vector {hashlib.sha256(self.packed).hexdigest()[:6]}"

    @property
    def values(self) -> NDArray[np.float32]:
        return np.frombuffer(self.packed, "<f4")

    def check(self, shape: Shape, model: str) -> None:
        """Raise `BadInput` unless it fits a model of this shape."""
        if self.layer >= shape.layers:
            raise BadInput(f"Layer {self.layer} is out of range: {model} has layers 0 to {shape.layers - 1}.")
        if (width := len(self.values)) != shape.width:
            raise BadInput(f"The vector is {width} wide, and the layers of {model} are {shape.width} wide.")

    def to_json(self) -> dict[str, Any]:
        return {"layer": self.layer, "vector": base64.b64encode(self.packed).decode()}


@dataclass(frozen=True)
class LayerVectors:
    """A vector for each of several layers, such as a control vector. A push keeps their relative lengths."""

    STORED: ClassVar[str] = "<f2"
    """Half floats, since every take holds a copy."""
    parts: tuple[Vector, ...]
    """In the order of their layers."""

    @classmethod
    def rounded(cls, by_layer: Mapping[int, NDArray]) -> "LayerVectors":
        """To the precision that is stored, so that they are the same after being saved."""
        halves = {layer: by_layer[layer].astype(cls.STORED) for layer in sorted(by_layer)}
        return cls(tuple(Vector(layer, each.astype("<f4").tobytes()) for layer, each in halves.items()))

    def __str__(self) -> str:
        digest = hashlib.sha256(b"".join(each.packed for each in self.parts)).hexdigest()
        return f"L{self.parts[0].layer}-{self.parts[-1].layer} vectors {digest[:6]}"

    def check(self, shape: Shape, model: str) -> None:
        """Raise `BadInput` unless they fit a model of this shape."""
        for each in self.parts:
            each.check(shape, model)

    def to_json(self) -> dict[str, Any]:
        halves = {str(each.layer): each.values.astype(self.STORED).tobytes() for each in self.parts}
        return {"layers": {layer: base64.b64encode(each).decode() for layer, each in halves.items()}}


Axis = Neuron | Vector | LayerVectors


def parse_neuron(text: str) -> Neuron | None:
    """The neuron that `text` names, or None if it is no neuron's name."""
    found = NEURON.fullmatch(text.strip())
    return Neuron(int(found[1]), int(found[2]), 1 if found[3] == "+" else -1) if found else None


def axis_from_json(value: Any) -> Axis:
    """Raises `ValueError`, or what Python does of a value of the wrong kind."""
    if "vector" in value:
        return Vector(int(value["layer"]), _decoded(value["vector"], "<f4").tobytes())
    if "layers" in value:
        if not (layers := value["layers"]):
            raise ValueError("a vector has no layers")
        return LayerVectors.rounded(
            {int(each): _decoded(layers[each], LayerVectors.STORED) for each in layers}
        )
    if neuron := parse_neuron(value["neuron"]):
        return neuron
    raise ValueError(f"{value['neuron'][:60]!r} is no neuron's name")


def _decoded(text: str, kind: str) -> NDArray:
    if len(packed := base64.b64decode(text, validate=True)) % np.dtype(kind).itemsize:
        raise ValueError("a vector is cut short")
    return np.frombuffer(packed, kind)


def check_dose(dose: float) -> float:
    if not abs(dose) <= MAX_DOSE:
        raise BadInput(f"A dose is {DOSE_RANGE}, not {dose:g}.")
    return float(dose) or 0.0  # Never -0.0, which would be shown with its sign.


def nearest_dose(number: float) -> float:
    return check_dose(min(max(number, -MAX_DOSE), MAX_DOSE))


def parse_dose(text: str) -> float:
    """Reads a decimal comma and a typeset minus too. Raises `ValueError`, and does not check the range."""
    return float(re.sub("[−–]", "-", text.replace(",", ".")))


@dataclass(frozen=True)
class Direction:
    """At dose 1, the vector added along the axis is as long as its layer's usual output."""

    axis: Axis
    dose: float
    random: int = 0
    """Unless 0, the seed of a random rotation of the axis: a control with the same layer and length."""
    column: str = field(default="", compare=False)
    """The hash that the neuron's column must have, if that is known."""

    def __str__(self) -> str:
        return f"{self.axis}{f'~{self.random}' if self.random else ''} at {self.dose:g}"

    def to_json(self) -> dict[str, Any]:
        return {**self.axis.to_json(), "dose": self.dose, **({"random": self.random} if self.random else {})}


@dataclass(frozen=True)
class Push:
    """Hashable, and false when it would change nothing. `Push()` is no push."""

    directions: tuple[Direction, ...] = ()

    def __bool__(self) -> bool:
        return any(each.dose for each in self.directions)

    def __str__(self) -> str:
        return ", ".join(map(str, self.directions)) or "none"

    def to_json(self) -> list[dict[str, Any]]:
        return [each.to_json() for each in self.directions]

    @classmethod
    def from_json(cls, value: Any) -> "Push":
        try:
            return cls(
                tuple(
                    Direction(axis_from_json(each), check_dose(each["dose"]), int(each.get("random", 0)))
                    for each in value
                )
            )
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise BadInput('A push is a list like [{"neuron": "L24N1825+", "dose": 0.4}].') from error


NO_PUSH = Push()
