"""Says which words are verbs that the reader knows."""

from functools import lru_cache

from core.scene.breakdown.frames import frames_by_verb
from core.scene.breakdown.idioms import idioms_by_verb
from core.scene.breakdown.words import base_forms


@lru_cache(maxsize=20_000)
def verbs_of(word: str) -> tuple[str, ...]:
    """The known verbs of which this may be a form."""
    return tuple(each for each in base_forms(word) if each in idioms_by_verb() or each in frames_by_verb())
