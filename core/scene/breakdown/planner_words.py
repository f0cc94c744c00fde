"""Asks the planner whether it is sure of some words, which can then be acted as they are written."""

import re
from collections.abc import Sequence
from functools import lru_cache

from core.program.english.acting import MOOD_FACES
from core.program.english.parse import MAX_TEXT, is_a_pause, read_into
from core.program.english.words import LEXICON, is_known
from core.program.planning.step_builder import Other, StepBuilder, Surroundings
from core.scene.breakdown.sheet import Deed
from grammars.vocabulary import ACTIONS

_SILENCE = re.compile(r"\b(?:beat|pause|silence)\b", re.I)
_A_WHILE = re.compile(
    r"\W*(?:(?:after|then|and|another|an?|one|long|short|tense|awkward|quiet|\w+ly),? )*"
    r"(?:(?:moment|while|second)(?: passes| of (?:\w+ )?silence)?"
    r"|quiet|nothing|no (?:answer|reply|response))\W*",
    re.I,
)
_DEGREE = re.compile(
    r"(?:(?:is|are|looks?|seems?|feels?|a|little|bit|very|too|so"
    r"|now|still|suddenly|clearly|visibly|genuinely) )*"
)
_FEELINGS = {
    **{key: LEXICON["faces"][key] for key in ("surprised", "afraid", "thoughtful")},
    **{MOOD_FACES[mood]: "" for mood in LEXICON["moods"]},
}
for _mood, _words in LEXICON["moods"].items():
    if _mood not in ("confident", "sneaky"):
        _FEELINGS[MOOD_FACES[_mood]] += f"|{_words}"


def is_plain(words: str, others: Sequence[str], may_be_empty: bool = False) -> bool:
    """`others` are the names that may be in the words."""
    return is_known(words.split()[0].split("'")[0].removesuffix("n")) | may_be_empty and _is_plain(
        words[:MAX_TEXT], tuple(others), may_be_empty
    )


@lru_cache(maxsize=4096)
def _is_plain(words: str, others: tuple[str, ...], may_be_empty: bool) -> bool:
    around = {name: Other(name, (0, -1.5), (0, -1.5, 1.6), id=name) for name in others}
    plan = StepBuilder(scene=Surroundings(around, None, (0, 0), 20, 0))
    read_into(plan, words)
    return not plan.notes and bool(plan.steps or (may_be_empty and plan.denied))


def silence_in(text: str) -> str | None:
    """The planner's words for a direction that says only that nobody speaks for a while."""
    if not (_SILENCE.search(text) or _A_WHILE.fullmatch(text)):
        return None
    if _A_WHILE.fullmatch(text):
        return "a long pause" if "long" in text.lower() else "a pause"
    if _is_a_pause(text):
        return text.strip(" .").lower()
    is_about_it = re.match(
        r"\W*(?:(?!s?he\b|they\b|@)[\w-]+,? ){0,4}?(beat|pause|silence)\b(?! (?:the|his|her) )", text, re.I
    )
    is_named = any(
        each[0].isupper() for each in text.split()[1:] if not text.isupper() and not each.isupper()
    )
    if not is_about_it or is_named or re.search(r"\b(?:s?he|they)\b|@|\bbreaks?\b", text, re.I):
        return None
    return f"a {'long ' * bool(re.search('long|stretch|drag', text, re.I))}{is_about_it[1].lower()}"


_is_a_pause = lru_cache(maxsize=1024)(is_a_pause)


def face_for(words: Sequence[str]) -> str | None:
    """The planner's words for "furious" or "a little hurt"."""
    text = " ".join(words)
    degree = _DEGREE.match(text)
    feeling = text[degree.end() if degree else 0 :]
    return next(
        (ACTIONS[key] for key, each in _FEELINGS.items() if feeling and re.fullmatch(each, feeling)), None
    )


def is_a_face(deed: Deed) -> bool:
    """Whether it is one that `face_for` gave."""
    return deed.words in (ACTIONS[each] for each in _FEELINGS)
