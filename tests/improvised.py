"""Scenes drawn by chance, with no language model: its choices are random, and all after them is real."""

import random

from core.body.lookbook import looks
from core.body.styles import REALISTIC, STYLES
from core.production import Production
from core.scene.record.cast import Casting
from core.world.move import Action, Move
from grammars.vocabulary import ACTIONS, MOODS
from tests.scripted import ScriptedModels

SETS = ("cafe", "living_room", "street", "empty")
LINES = (
    "No.",
    "Where did you put the keys?",
    "We close at ten, you know.",
    "It has begun to rain again.",
    "You came all this way for that?",
    "I never said it was a good idea.",
    "Stay a little longer. Nobody is waiting.",
    "I told you twice already, and you never listen to a word!",
    "That is the best news I have had all year!",
    "I found your scarf on the train. It was under the seat, and it still smelled of that awful soap.",
)
"""Model-written."""
WITH_THE_SET = 0.3
"""The share of moves that take up one of the set's offers."""


class ChanceModels(ScriptedModels):
    def speak(self, cue, cancel=None):
        chance = random.Random(cue.seed)
        others = [each.id for each in cue.cast if each.id != cue.who and each.present]
        to = cue.to or (chance.choice(others) if others else None)
        kinds = [
            kind for kind in ACTIONS if kind not in cue.impossible and (to or "{who}" not in ACTIONS[kind])
        ]
        actions = [Action(kind, to) for kind in chance.sample(kinds, chance.choice((1, 1, 2)))]
        if cue.offers and chance.random() < WITH_THE_SET:
            kind = chance.choice(sorted({each.action.kind for each in cue.offers}))
            actions = [chance.choice([each.action for each in cue.offers if each.action.kind == kind])]
        yield from ()
        return Move(cue.who, to, to, chance.choice(LINES) if cue.line is None else cue.line, tuple(actions))

    def moods(self, line, push, cancel=None):
        chance = random.Random(f"{line}{len(self.calls)}")
        self.calls.append("moods")
        share = chance.random()
        return {chance.choice([mood for mood in MOODS if mood != "neutral"]): share, "neutral": 1 - share}


def improvise(path, seed, cast=None, models=ChanceModels):
    """An open production. Seeds go through every set with 2 to 5 people, and one in three is in a style."""
    chance = random.Random(seed)
    style = (
        chance.choice([each for each in STYLES if each != REALISTIC]) if seed % 3 == 2 and not cast else None
    )
    cast = cast or chance.sample(sorted(looks()), 2 + (seed + seed // len(SETS)) % 4)
    castings = [Casting(look.replace("_", " ").title(), look, style=style) for look in cast]
    situation = "Old friends meet by chance, late in the day."
    return Production.create(
        path, situation, castings, seed=seed, set_name=SETS[seed % len(SETS)], models=models
    )
