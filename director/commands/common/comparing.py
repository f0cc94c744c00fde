"""What the command line, the desk and assistants all do to export two takes side by side."""

from pathlib import Path

from core.base.errors import BadInput
from core.base.outputs import check_replaceable, protect_inputs
from core.production import Production
from core.scene.record.take import Take
from render.film import side_by_side
from render.film.footage import Filming
from render.film.side_by_side import Half


def check_pair_target(output: Path, filming: Filming, force: bool, scene: Path) -> None:
    """Refuse at once an export that is sure to fail, or that would replace the scene or a user's file."""
    side_by_side.check_target(output, filming, force=True)
    protect_inputs([output], [scene])
    check_replaceable([output], force)


def halves_of(production: Production, left: Take, right: Take) -> tuple[Half, Half]:
    return _half(production, left), _half(production, right)


def _half(production: Production, take: Take) -> Half:
    """Labelled such as "Sam · upbeat at dose 0.5"."""
    if (performance := production.performance(take)) is None:
        raise BadInput(f"Take {take.id} never compiled, so it has no picture.")
    carried = take.steering.text("{} at dose {:g}") or "no persona"
    return Half(performance, f"{production.scene.names[take.who]} · {carried}")
