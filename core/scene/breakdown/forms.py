"""Tells whether some words are an action, a denial, a place, a fragment, or about something else."""

import re
from collections.abc import Sequence
from typing import Literal

from core.program.english.words import VERBS
from core.scene.breakdown.mentions import BODY, DETERMINERS, PREPOSITIONS, is_adverb, is_worn, thing_called
from core.scene.breakdown.verbs import verbs_of
from core.scene.breakdown.words import verbs_in

Form = Literal["verb", "denial", "place", "fragment", "other"]
"""`place` is such as "at the sink", a `fragment` has no verb, and `other` is about something else."""

_UNSEEN = (
    r"(?:speak|say|smile|laugh|look|hide|keep|remember|think|sound|stay|be|find|make|leave|go|stand|see)\b"
)
STARTS = re.compile(
    r"(?:(?:start|begin|began|continu|proceed|manag|keep|resum|go\w* back to|go\w* on|can't help(?: but)?"
    r"|carr\w+ on|can't stop|bus\w+ \w+self|is busy|finish|sets? about|return\w* to"
    r"|tr[yi]|attempt|struggl|pretend)\w* (?:to )?)(?=\w)"
)
DENIED = re.compile(
    r"(?:do(?:es)?|did|is|are|will|can|has|have) not |\w+n't (?!help|stop)|cannot "
    r"|(?:not|never|without|no longer|almost|nearly) "
    r"|(?:is |are )?about to "
    r"|(?:want|refus|mean|fail|forget|prepar)\w* (?:not )?to "
    rf"|(?:tr[yi]|attempt|struggl|pretend)\w* (?:hard )?(?:not to |to (?={_UNSEEN}))"
    r"|(?:goes|moves|makes) to (?=(?:speak|say|leave|go|answer|stand|sit|protest|reply|object)\b)"
)
_GOES, _TOWARDS = {"step", *verbs_in("{walk}|{run}")}, {"into", "onto", "toward", "towards", "past"}
_NOBODY = ("nobody", "neither", "no")
_NOT_PARTICIPLES = ("nothing", "something", "everything", "anything", "morning", "evening", "ring", "ceiling")
_NOT_VERBS = (
    BODY | PREPOSITIONS | {"steps", "lights", "birds", "footsteps", "voices", "people", "always", "perhaps"}
)
_NOT_VERBS |= {"upstairs", "downstairs", "outdoors", "afterwards", "sometimes"}
_POSED = re.compile(
    "sat|stood|seated|(?:perch|slump|sprawl|crouch|hunch|curl|stretch|propp|park|wedg|plant|install"
    "|huddl|slouch|hunker)ed|bent"
)
_JUST_DONE = re.compile(
    "come|gone|taken|put|sat|stood|risen|got|left|set|fallen"
    "|(?:pick|stopp|turn|mov|open|clos|dropp|appear|enter|pull|cross|follow|drift|wander|arriv|return|slipp)ed"
)
"""After "has", these tell what has only now happened."""


def form_of(words: Sequence[str], has_subject: bool, is_about_someone: bool, last_verb: str) -> Form:
    """`last_verb` is the one that the same subject has had before these words, if any."""
    if not words:
        return "fragment"
    first = words[0]
    if DENIED.match(" ".join(words) + " ") or (first in _NOBODY and any(map(is_finite, words[1:4]))):
        return "denial"
    if first in PREPOSITIONS and first not in ("like", "as"):
        is_a_sentence = any(
            is_finite(each) and verbs_of(each) and not thing_called(each, True) for each in words[2:]
        )
        return "other" if is_a_sentence and not (has_subject or is_about_someone) else "place"
    if first in ("has", "have") and _is_past(words[1:]):
        return "fragment"
    if has_subject:
        return (
            "verb" if _is_a_verb(first) or is_finite(first) or first.endswith(("ing", "ed")) else "fragment"
        )
    if _only_describes(words, bool(last_verb)):
        return "fragment"
    return _with_no_subject(words, is_about_someone, last_verb)


def _only_describes(words: Sequence[str], has_verb: bool) -> bool:
    """As "eyes down", "reading glasses" and "exhausted" do."""
    first = words[0]
    if first.endswith("ing") and not has_verb and words[1:] and is_worn(words[1]):
        return True
    return not _has_an_object(words) and (
        first in BODY or (first.endswith("ed") and not _POSED.fullmatch(first))
    )


def _with_no_subject(words: Sequence[str], is_about_someone: bool, last_verb: str) -> Form:
    first, has_an_object, has_verb = words[0], _has_an_object(words), bool(last_verb)
    is_no_noun = (
        has_an_object
        or _goes_on(words, is_about_someone, last_verb)
        or not (thing_called(first) and words[1:])
    )
    if _is_a_verb(first) and is_no_noun:
        is_inflected = first not in verbs_of(first) or (has_an_object and first.endswith("s"))
        follows = has_verb and (_agrees(first, last_verb) or has_an_object)
        return "verb" if is_inflected or follows or (is_about_someone and not words[1:]) else "fragment"
    if (is_finite(first) or first.endswith("ing")) and (has_an_object or is_about_someone):
        return "verb" if has_an_object or not thing_called(first, True) else "fragment"
    if is_finite(first) and not thing_called(first) and len(words) < 3 and not any(map(is_finite, words[1:])):
        return "verb"
    # In "basketball shorts", the last word is no verb.
    is_a_thing = bool(thing_called(words[-1])) and not (first in DETERMINERS and verbs_of(words[-1]))
    is_a_sentence = first in ("we", "you") or any(map(is_finite, words[: len(words) - is_a_thing][1:5]))
    is_other = (is_a_sentence and (has_verb or not is_about_someone)) or first in ("it", "there")
    return "other" if is_other else "fragment"


def _goes_on(words: Sequence[str], is_about_someone: bool, last_verb: str) -> bool:
    """Whether a first word that could be a thing, as "steps" could, is one more verb of the same subject."""
    first, is_held = words[0], bool({"hand", "hands"} & {*words[2:4]})
    if first.endswith("s") and {*verbs_of(first)} & _GOES and {*words[1:2]} & _TOWARDS:
        return True
    if not last_verb:
        # In "Keller, 60, steps in", the subject still waits for its verb.
        return is_about_someone and first.endswith("s") and not (is_worn(first) or is_held)
    has_own_verb = bool(words[1:]) and is_finite(words[1]) and not thing_called(words[1])
    return _agrees(first, last_verb) and not (has_own_verb or (is_held and thing_called(first)))


def _agrees(verb: str, last: str) -> bool:
    return verb.endswith("ing") or last.endswith("ing") or is_finite(verb) == is_finite(last)


def _is_a_verb(word: str) -> bool:
    return bool(verbs_of(word)) or word in VERBS


def is_name(word: str) -> bool:
    return word[:1] == "@" and not word.endswith("'s")


def is_finite(word: str) -> bool:
    is_inflected = word.endswith("s") and not word.endswith(("ss", "us", "'s", "his")) and len(word) > 3
    return word in ("is", "has", "was", "are") or (is_inflected and word not in _NOT_VERBS)


def is_participle(word: str) -> bool:
    return (
        word.endswith("ing")
        and word not in _NOT_PARTICIPLES
        and bool(verbs_of(word))
        and not thing_called(word)
    )


def without_auxiliary(words: tuple[str, ...]) -> tuple[str, ...]:
    """ "starts to cry" and "is crying" are to cry."""
    text = " ".join(words)
    if DENIED.match(text + " "):
        return words
    if (found := STARTS.match(text)) and (rest := text[found.end() :].split()):
        is_verb = rest[0].endswith("ing") or found[0].endswith(("to ", "but ", "help "))
        words = tuple(rest) if is_verb and (verbs_of(rest[0]) or rest[0].endswith("ing")) else words
    plain = tuple(each for each in words[1:] if not is_adverb(each))
    if words[:1] in (("is",), ("are",), ("was",)) and plain:
        return plain if _POSED.fullmatch(plain[0]) or is_participle(plain[0]) else words
    return plain if words[:1] in (("has",), ("have",)) and plain and _JUST_DONE.fullmatch(plain[0]) else words


def _is_past(words: Sequence[str]) -> bool:
    """As in "has shredded a napkin", which tells how things stand."""
    verb = next((each for each in words if not is_adverb(each)), "")
    return (verb.endswith(("ed", "en")) and not _JUST_DONE.fullmatch(verb)) or verb in (
        "made",
        "had",
        "done",
        "lost",
        "spent",
    )


def _has_an_object(words: Sequence[str]) -> bool:
    after = (
        words[2]
        if len(words) > 2 and words[1] in ("up", "down", "out", "off", "open")
        else "".join(words[1:2])
    )
    return after in DETERMINERS or after[:1] == "@" or after in ("it", "him", "them", "over", "back")
