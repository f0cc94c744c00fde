"""Resolves a persona's name, or a neuron's, to the push that it stands for. Nothing here loads a model."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.base.errors import BadInput, unknown
from core.models.personas.catalog import catalog
from core.models.personas.persona import UNKNOWN, Persona
from core.models.personas.push import NO_PUSH, Push, parse_neuron
from core.models.weights.hub import known_shape

_CONTROL = re.compile(r"(.+)~([1-9]\d{0,8})", re.ASCII)


def find_persona(model: str, name: str, kept: Sequence[Persona] = ()) -> Persona:
    """The persona of that name, or a neuron such as `L24N1825+` as a persona of its own.

    `upbeat~3` is upbeat's third random control. Those `kept` by a scene come before the catalog's.
    Raises `BadInput` for an unknown name or a neuron that the model lacks.
    """
    name = " ".join(name.split())
    if control := _CONTROL.fullmatch(name):
        real = find_persona(model, control[1], kept)
        about = f"A random direction with the layers and the length of {real.name}"
        seed = int(control[2])
        return Persona(f"{real.name}~{seed}", real.axes, real.dose, about=about, random=seed)
    if found := next((each for each in kept if each.name == name.lower()), None):
        return found
    personas = {each.name: each for each in catalog(model)}
    if found := personas.get(name.lower()):
        return found
    neuron = parse_neuron(name)
    if neuron is None:
        raise BadInput(_no_such_persona(model, name, list(personas)))
    if shape := known_shape(model):
        neuron.check(shape, model)
    for each in personas.values():
        if each.axes == (neuron,):
            return replace(each, name=str(neuron))
    return Persona(str(neuron), (neuron,), evidence=UNKNOWN)


def control_of(name: str, seed: int) -> str:
    return f"{name}~{1 + seed % 999_999}"


def real_name(name: str) -> str:
    """Of the persona that a control stands in for. Any other name stays as it is."""
    return name.partition("~")[0]


def _no_such_persona(model: str, name: str, names: list[str]) -> str:
    if re.fullmatch(r"L\d{1,9}N\d{1,9}", name, re.IGNORECASE):
        return f"Neuron {name} needs a direction: {name}+ or {name}-."
    if not names:
        return (
            f"unknown persona {name[:60]!r}: {model} has no catalog. "
            "Name a neuron, such as L12N100+, or run `director neurons find`."
        )
    return f"{unknown('persona', name, names)} Or name a neuron, such as L12N100+."


def push_for(
    model: str, persona: str | None, dose: float | None = None, kept: Sequence[Persona] = ()
) -> Push:
    """The push of a persona or a neuron by name, at its usual dose unless one is given."""
    if persona is None:
        return NO_PUSH
    return find_persona(model, persona, kept).push(dose)
