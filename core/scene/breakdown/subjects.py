"""Finds the subject of a stretch of words. People are already written as `@0`, `@1`..."""

import re
from collections.abc import Iterator, Sequence

from core.scene.breakdown.forms import is_finite, is_name
from core.scene.breakdown.mentions import BODY, DETERMINERS, PREPOSITIONS, is_adverb, is_owner, thing_called
from core.scene.breakdown.verbs import verbs_of
from core.scene.record.traits import person_noun

_APPEARS = "it is|there is|there stands|this is|followed by|.* (?:to reveal|revealing|opens? on)"
_GROUPS = re.compile(
    r"(?:they(?: both| all)?|the (?:two )?\w+s(?= (?:both |all )?"
    r"(?:exchange|trade|share|look|stare|sit|stand|laugh|turn|head)\b)"
    r"|both(?: of them)?|all(?: of them| three| four)|every(?:one|body)(?: else)?"
    r"|the (?:two|three|pair|couple)(?: of them)?|the (?:two )?(?:others|women|men|children|kids|girls|boys"
    r"|sisters|brothers|siblings|twins|friends|parents|adults|grown-ups|group|family))(?: |$)"
)


def subject_length(words: Sequence[str]) -> int:
    """How many of the first words are a person or several."""
    if words[0] in ("he", "she"):
        return 1
    if group := _GROUPS.match(" ".join(words[:5])):
        return len(group[0].split())
    if is_name(words[0]):
        return next(
            (at for at, each in enumerate(words) if not (is_name(each) or each in ("and", ","))), len(words)
        )
    if words[0] in DETERMINERS or is_owner(words[0]):
        for at, each in enumerate(words[1:4], 1):
            if each.endswith("'s") and words[0] in ("a", "an"):
                break
            if is_name(each) or (person_noun(each) and not any(map(is_name, words[at + 1 : at + 2]))):
                return at + 1
            if each in PREPOSITIONS or is_finite(each) or thing_called(each):
                break
    return 0


def with_subjects(words: list[str]) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    """The segment's subject, if it has one, and its other words. A place that comes first is given apart."""
    lead = next((at for at, each in enumerate(words) if not is_adverb(each)), len(words))
    adverbs, words = words[:lead], words[lead:]
    if not words:
        yield from [((), adverbs)] * bool(adverbs)
    elif count := subject_length(words):
        yield tuple(words[:count]), [*words[count:], *adverbs]
    elif words[0] in ("one", "a", "both") and set(words[1:2]) & BODY:
        yield (), words[1:]
    elif is_owner(words[0]) and (part := next((at for at in (1, 2) if set(words[at : at + 1]) & BODY), 0)):
        yield (words[0],), words[part:]
    elif at := _after_epithets(words):
        yield from with_subjects(words[at:])
    elif turned := _inverted(words):
        yield turned
    elif at := _late_subject(words):
        yield (), words[:at]
        yield from with_subjects(words[at:])
    else:
        yield (), [*words, *adverbs]


def _inverted(words: list[str]) -> tuple[tuple[str, ...], list[str]] | None:
    """ "Enter Sam", "In walks Sam", "Behind a tree crouches Posy", "followed by Sam" and "It is Sam"."""
    text = " ".join(words)
    people = r"(?:(?:a|an|the|his|her|their) (?:\w+ ){0,2})?(@\d+(?: (?:and |, )@\d+)*)"
    if words == ["exeunt"]:
        return ("everyone",), ["leave"]
    if found := re.fullmatch(rf"(re-?enter|enter|exit|exeunt) {people}(.*)", text):
        return tuple(found[2].split()), [found[1], *found[3].split()]
    if found := re.fullmatch(
        rf"(?:{_APPEARS}) {people}(.*)",
        text,
    ):
        return tuple(found[1].split()), ["appears", *found[2].split()]
    if found := re.fullmatch(
        rf"(is|stands|sits|lies|kneels|waits|hovers|comes) {people}(?: (?:in|with) .*)?", text
    ):
        return tuple(found[2].split()), [found[1]]
    found = re.fullmatch(rf"(.*) (\w+s|is) {people}((?: (?:with|in) .*)?)", text)
    if (
        found
        and words[0] in PREPOSITIONS | {"there"}
        and verbs_of(found[2])
        and found[1].split()[-1] not in DETERMINERS
    ):
        return tuple(found[3].split()), [found[2], *found[1].split(), *found[4].split()]
    return None


def _after_epithets(words: Sequence[str]) -> int:
    """Where the name is in "Realtor Candace sweeps in". 0 if the words don't begin so."""
    at = next((at for at, each in enumerate(words[:4]) if is_name(each) or each in ("he", "she")), 0)
    is_plain = not any(is_finite(each) or each in PREPOSITIONS or each.endswith("ing") for each in words[:at])
    is_a_subject = is_finite(words[at + 1]) if words[at + 1 :] else not verbs_of(words[0])
    return at if is_plain and is_a_subject else 0


def _late_subject(words: Sequence[str]) -> int:
    """Where it is in "At the sink Nora scrubs a pan". 0 if there is none."""
    if words[0] not in PREPOSITIONS:
        return 0
    starts = (at for at in range(2, len(words)) if words[at] in ("he", "she") or is_name(words[at]))
    return next(
        (
            at
            for at in starts
            if (words[at - 1] not in PREPOSITIONS or not is_name(words[at]))
            and all(map(is_finite, words[at + 1 : at + 2]))
        ),
        0,
    )
