"""Tells dialogue from stage directions by their English wording, where a play's layout does not show it."""

import re
from collections.abc import Collection

from core.program.english.words import VERBS, base_form

ENTRANCE = re.compile(r"(?:(?:Re-?e|E)nter|Exit|Exeunt|Manet|Manent|(?:RE-?)?ENTER|EXIT|EXEUNT)\b")

_PERSONAL = re.compile(
    r"\?|\b(?:i|me|my|mine|we|us|our|you|your|yours|thou|thee|thy|please|yes|sir|madam)\b", re.IGNORECASE
)
_QUOTATION = re.compile(r'"[^"]*"|“[^“”]*”')
_STAGE_NOUN = (
    r"(?:lights?|lamp|curtain|door|doorbell|(?:tele)?phone|bell|clock|knock(?:ing)?|music|thunder|lightning"
    r"|silence|pause|beat|blackout|darkness|stage|sound|noise|footsteps|applause|laughter|flourish|alarum)"
)
_STAGE_EVENT = re.compile(
    rf"(?:(?:the|an?|there is an?) (?:\w+ )?)?{_STAGE_NOUN}"
    r"(?:\.?$|[.;] | (?!is\b|was\b|has\b|does\b)"
    r"(?:\w+s|go|come|dim|fade|rise|flicker|up|down|out|at|of|is heard)\b)",
    re.IGNORECASE,
)
_STATES = frozenset(
    "is was has does says knows thinks wants needs loves likes hates means seems always".split()  # noqa: SIM905
)
_MANNERS = frozenset(("aside", "beat", "pause", "exit", "within", "aloud", "apart"))


def is_personal(text: str) -> bool:
    """Whether it asks something, or has an "I" or a "you" outside quotation marks."""
    return bool(_PERSONAL.search(_QUOTATION.sub("", text)))


def sounds_spoken(text: str) -> bool:
    return is_personal(text) or "!" in _QUOTATION.sub("", text)


def is_stage_event(text: str) -> bool:
    """ "The lights go out." and "A long pause." are."""
    return bool(_STAGE_EVENT.match(text))


def is_deed(text: str) -> bool:
    """Whether it reads as a direction to the speaker: "sighs", "Rising", "softly", "to Ann", "Exit"."""
    words = [each.strip(".,;:!") for each in text.split()[:2]] or [""]
    first, is_named = words[0].lower(), len(words) > 1 and words[1][:1].isupper()
    if first in ("to", "exit"):
        return is_named if first == "to" else not is_named
    if is_stage_event(text) and first not in _MANNERS:
        return False
    is_participle = first.endswith("ing") and not first.endswith(("thing", "morning", "evening"))
    return first in _MANNERS or first.endswith("ly") or is_participle or _is_action_verb(first)


def narrates(text: str, names: Collection[str]) -> bool:
    """Whether it opens by telling what one of `names` (case-folded), or a he or she, does now."""
    words = (
        re.sub(r"\([^()]*\) ", "", text[:200])
        .casefold()
        .removeprefix("then ")
        .removeprefix("meanwhile, ")
        .split()
    )
    for length in range(min(len(words) - 1, 5), 0, -1):
        subject, rest = " ".join(words[:length]), [each.strip(".,;:") for each in words[length : length + 3]]
        if subject in names or subject.removeprefix("the ") in names:
            verb = rest[1] if rest[0].endswith("ly") and rest[1:] else rest[0]
            return (verb.endswith("s") and verb not in _STATES) or verb == "and" or _is_denied(rest)
        if subject.endswith(("'s", "’s")) and subject[:-2] in names:
            return is_stage_event(" ".join(words[length:])) or any(map(_is_action_verb, rest[1:]))
        if subject in ("he", "she"):
            return any(map(_is_action_verb, rest[:2])) or _is_denied(rest)
    return False


def _is_action_verb(word: str) -> bool:
    return word.endswith("s") and word not in _STATES and word not in VERBS and base_form(word) in VERBS


def _is_denied(words: list[str]) -> bool:
    """ "doesn't sit" and "does not move" are."""
    found = re.match(r"does(?:n['’]t| not) (\w+)", " ".join(words))
    return found is not None and found[1] in VERBS
