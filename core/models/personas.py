"""Named pushes. Each belongs to one model, and lives in that model's file under `catalogs/`."""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources
from typing import Any

from core.errors import BadInput, unknown
from core.models.hub import known_shape
from core.models.push import NO_PUSH, Direction, Neuron, Push, check_dose, parse_neuron

RAW_DOSE = 0.5
RAW_RANGE = (0.2, 1.0)
"""Where to start with a neuron that no catalog knows."""


@dataclass(frozen=True)
class Persona:
    name: str
    neurons: tuple[Neuron, ...]
    dose: float
    """The dose that it takes when none is given."""
    recommended: tuple[float, float]
    evidence: str
    hashes: tuple[str, ...] = ()
    """Of each neuron's column in the weights that the persona was found in; empty if unknown."""
    about: str = ""

    def push(self, dose: float | None = None) -> Push:
        strength = self.dose if dose is None else check_dose(dose)
        return Push(tuple(Direction(neuron, strength) for neuron in self.neurons))

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "about": self.about,
            "neurons": [str(neuron) for neuron in self.neurons],
            "dose": self.dose,
            "recommended": list(self.recommended),
            "evidence": self.evidence,
        }


@cache
def catalog(model: str) -> tuple[Persona, ...]:
    """The personas of `model` (a `Profile.speaker`), by name. Most models have none."""
    for file in resources.files("core.models").joinpath("catalogs").iterdir():
        table = tomllib.loads(file.read_text(encoding="utf-8"))
        if table["model"] == model:
            return tuple(_persona(name, row) for name, row in sorted(table["personas"].items()))
    return ()


def _persona(name: str, row: dict[str, Any]) -> Persona:
    neurons = tuple(filter(None, map(parse_neuron, row["neurons"])))
    low, high = row["recommended"]
    hashes = tuple(row.get("hashes", ()))
    return Persona(name, neurons, row["dose"], (low, high), row["evidence"], hashes, row["about"])


def find_persona(model: str, name: str) -> Persona:
    """The catalog's persona of that name, or a neuron such as `L24N1825+` as a persona of its own.

    Raises `BadInput` for an unknown name or a neuron that the model lacks. Loads no model.
    """
    personas = {each.name: each for each in catalog(model)}
    if found := personas.get(name.strip().lower()):
        return found
    neuron = parse_neuron(name)
    if neuron is None:
        raise BadInput(_no_such_persona(model, name.strip(), list(personas)))
    if shape := known_shape(model):
        neuron.check(shape, model)
    for each in personas.values():
        if each.neurons == (neuron,):
            return replace(each, name=str(neuron))
    return Persona(str(neuron), (neuron,), RAW_DOSE, RAW_RANGE, "Not in the catalog; its effect is unknown.")


def _no_such_persona(model: str, name: str, names: list[str]) -> str:
    if re.fullmatch(r"L\d{1,9}N\d{1,9}", name, re.IGNORECASE):
        return f"Neuron {name} needs a direction: {name}+ or {name}-."
    if not names:
        return f"unknown persona {name[:60]!r}: {model} has no catalog. Name a neuron, such as L12N100+."
    return f"{unknown('persona', name, names)} Or name a neuron, such as L12N100+."


def push_for(model: str, persona: str | None, dose: float | None = None) -> Push:
    """The push of a persona or a neuron by name, at its usual dose unless one is given."""
    if persona is None:
        return NO_PUSH
    return find_persona(model, persona).push(dose)
