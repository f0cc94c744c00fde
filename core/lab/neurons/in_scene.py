"""Finds a persona with the model that an open scene has loaded."""

from core.base.errors import Cancel
from core.lab.neurons.api import Workshop
from core.lab.neurons.search import Search
from core.models.personas.persona import Persona
from core.production import Production
from core.scene.record.events import Job


def find_in_scene(
    production: Production, search: Search, overwrite: bool = False, cancel: Cancel = None
) -> Job[Persona]:
    """Run the search, and save its result in the user's catalog.

    Whoever in the scene carries that name carries the new persona from now on.
    """
    workshop = Workshop(production.profile.speaker, production.lend_model(), overwrites=overwrite)
    (found,) = yield from workshop.find([search], cancel)
    production.update_persona(found)
    return found
