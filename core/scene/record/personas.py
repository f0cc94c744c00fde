"""Copies the cast's personas into the scene, so that it behaves the same under another catalog."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.models.personas.catalog import catalog
from core.models.personas.lookup import real_name
from core.models.personas.persona import Persona
from core.models.personas.push import parse_neuron
from core.scene.record.cast import Character
from core.scene.record.doses import Steering
from core.scene.record.store import Store


def on_offer(store: Store, model: str, cast: Iterable[Character]) -> tuple[Persona, ...]:
    """The catalog's and the scene's. Where both have a name, the scene's stands while it is carried."""
    kept, carried = store.personas(model), _names(each.steering for each in cast)
    ordered = (*kept, *catalog(model), *(each for each in kept if each.name in carried))
    personas = {each.name: each for each in ordered}
    return tuple(personas[name] for name in sorted(personas))


def _names(steerings: Iterable[Steering]) -> set[str]:
    """A neuron's own name says all that there is to keep."""
    names = {real_name(name) for each in steerings for name, _ in each.carried}
    return {name for name in names if not parse_neuron(name)}


def keep_personas(
    store: Store, model: str, steerings: Iterable[Steering], offered: Sequence[Persona]
) -> None:
    """Of a name that the scene has already, the `offered` one takes its place."""
    names = _names(steerings)
    if new := {each.name: replace(each, figures={}) for each in reversed(offered) if each.name in names}:
        store.put_personas(model, {**{each.name: each for each in store.personas(model)}, **new}.values())
