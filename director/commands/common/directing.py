"""What `new` and `run` do alike as commands and as an assistant's tools."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from core.base.errors import BadInput, unknown
from core.production import Production
from core.scene.operations.stage_direction import Directed
from core.scene.record.cast import Casting, energy_of
from core.scene.record.events import Job
from core.scene.record.limits import MAX_LINE, limited
from core.world.performance import TRANSITIONS, Transition
from core.world.set_files import find_set
from core.world.things import Set, key
from director.commands.common.options import by_name


def with_words(
    castings: Sequence[Casting],
    about: Sequence[str] | None,
    secret: Sequence[str] | None,
    energy: Sequence[str] | None,
    dashes: str = "",
) -> list[Casting]:
    """The castings with these NAME=TEXT values. `dashes` go before an option's name in an error."""
    names = [each.name for each in castings]
    abouts, secrets = by_name(about, f"{dashes}about", names), by_name(secret, f"{dashes}secret", names)
    energies = by_name(energy, f"{dashes}energy", names, "NUMBER")
    return [
        replace(
            each,
            about=abouts.get(each.name, ""),
            secret=secrets.get(each.name, ""),
            energy=energy_of(energies.get(each.name, each.energy)),
        )
        for each in castings
    ]


class CutAsked(NamedTuple):
    """The arguments of `Production.cut`."""

    place: str | Set | None
    time: str | None
    transition: Transition
    cast: Sequence[str] | None


def transition_named(name: str | None) -> Transition:
    if found := next((each for each in TRANSITIONS if each == key(name or "cut")), None):
        return found
    raise BadInput(unknown("transition", name or "", TRANSITIONS))


def cut_asked(
    place: str | Set | None,
    time: str | None,
    transition: str | None,
    cast: Sequence[str] | None,
    dashes: str = "",
) -> CutAsked | None:
    """None if neither a set nor a time is named. An unknown one is refused at once."""
    if place is None and time is None:
        if transition or cast:
            raise BadInput(f"A transition and a cast are a cut's. Add {dashes}cut SET or {dashes}time TIME.")
        return None
    find_set(Set() if place is None else place, time)
    return CutAsked(place, time, transition_named(transition), cast or None)


def briefing(
    production: Production,
    directions: Sequence[str],
    notes: Sequence[str] | None,
    dashes: str = "",
    cut: CutAsked | None = None,
) -> Job[list[Directed]]:
    """The job that makes the cut, then gives the directions and NAME=TEXT notes. A bad one is refused now."""
    cast = map(production.scene.character, cut.cast) if cut and cut.cast else production.scene.cast
    named = by_name(notes, f"{dashes}note", [each.name for each in cast])
    texts = [limited(each, "A stage direction", MAX_LINE) for each in directions]
    for who, text in named.items():
        limited(
            text,
            "A note",
            MAX_LINE,
            may_be_empty=production.scene.character(who).id in production.scene.notes,
        )

    def brief() -> Job[list[Directed]]:
        directed = []
        if cut:
            yield from production.cut_to(*cut)
        for text in texts:
            directed.append((yield from production.stage_direction(text)))
        for who, text in named.items():
            production.note(who, text)
        return directed

    return brief()
