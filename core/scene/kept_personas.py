"""A scene holds the personas that its cast carry, so that it goes on alike under another catalog."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.models.catalog import catalog
from core.models.persona import Persona
from core.models.push import parse_neuron
from core.scene.steering import Steering
from core.scene.store import Store


def on_offer(store: Store, model: str) -> tuple[Persona, ...]:
    """The catalog's, and those that only this scene has."""
    personas = {each.name: each for each in (*store.personas(model), *catalog(model))}
    return tuple(personas[name] for name in sorted(personas))


def keep_personas(
    store: Store, model: str, steerings: Iterable[Steering], offered: Sequence[Persona]
) -> None:
    """Of a name that the scene has already, the `offered` one takes its place."""
    names = {name.partition("~")[0] for each in steerings for name, _ in each.carried}
    names = {name for name in names if not parse_neuron(name)}  # A neuron's name says all that there is.
    if new := {each.name: replace(each, figures={}) for each in reversed(offered) if each.name in names}:
        store.put_personas(model, {**{each.name: each for each in store.personas(model)}, **new}.values())
