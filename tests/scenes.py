"""Small scenes for tests, directed with the scripted model and the real bodies, compiler and checker."""

from core.base.progress import finish
from core.production import Production
from core.scene.record.cast import Casting
from tests.scripted import ScriptedModels


def make_scene(path, cast=("Sam", "Maya"), **options):
    """An open production, with its scripted model as `.scripted`."""
    models = ScriptedModels()
    castings = [Casting.parse(each) for each in cast]
    options = {"seed": 7, "situation": "A café at closing time.", **options}
    production = Production.create(path, cast=castings, models=lambda profile: models, **options)
    production.scripted = models
    return production


def reopen(path, **options):
    return Production.open(path, models=ScriptedModels, **options)


def move(production, who=None):
    finish(production.propose(who))
    return production.accept()


def moves(production):
    return [take for turn in (*production.turns(), production.scene.turn) for take in turn.moves]


def lines(production):
    return [take.move.line for take in moves(production)]


def statuses(production):
    return {take.id: take.status for take in production.takes()}


def listing(folder):
    return sorted(each.name for each in folder.iterdir())
