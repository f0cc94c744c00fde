"""What `new` and `run` do alike as commands and as an assistant's tools."""

from collections.abc import Sequence
from dataclasses import replace

from core.production import Production
from core.scene.operations.stage_direction import Directed
from core.scene.record.cast import Casting, energy_of
from core.scene.record.events import Job
from core.scene.record.limits import MAX_LINE, limited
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


def briefing(
    production: Production, directions: Sequence[str], notes: Sequence[str] | None, dashes: str = ""
) -> Job[list[Directed]]:
    """The job that gives these stage directions and NAME=TEXT notes. A bad one is refused at once."""
    named = by_name(notes, f"{dashes}note", [each.name for each in production.scene.cast])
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
        for text in texts:
            directed.append((yield from production.stage_direction(text)))
        for who, text in named.items():
            production.note(who, text)
        return directed

    return brief()
