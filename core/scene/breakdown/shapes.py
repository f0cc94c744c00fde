"""Chooses a prop's shape by its name."""

from core.scene.breakdown.mentions import NOUNS
from core.world.things import SHAPES

_SHAPE_OF = {word: shape for shape, words in NOUNS["shapes"].items() for word in words.split()}


def shape_for(name: str, kind: str) -> str:
    """What to give a set as the thing's `kind`: one of that kind's shapes, or else the kind itself."""
    last = name.rpartition("_")[2]
    words = (each.removesuffix(ending) for each in (name, last) for ending in ("", "s", "es"))
    shapes = filter(None, map(_SHAPE_OF.get, words))
    return next((each for each in shapes if SHAPES[each].kind == kind), kind)
