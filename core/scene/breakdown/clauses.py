"""Cuts a direction into clauses, each with its subject. People are already written as `@0`, `@1`..."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from core.scene.breakdown.forms import (
    DENIED,
    STARTS,
    Form,
    form_of,
    is_finite,
    is_name,
    is_participle,
    without_auxiliary,
)
from core.scene.breakdown.mentions import (
    BODY,
    DETERMINERS,
    PLACES,
    PREPOSITIONS,
    is_adverb,
    is_owner,
    thing_called,
)
from core.scene.breakdown.subjects import subject_length, with_subjects
from core.scene.breakdown.verbs import verbs_of
from core.scene.breakdown.wording import CAMERA, plain_words

_STOPS = (",", ";", ":", "--", "—", "–", "…", "...")
_LINKS = ("and", "then", "but", "so", "yet", "only")
_PAIRS = ("up and down", "back and forth", "over and over", "round and round", "to and fro", "in and out")
_GOALS = ("on", "onto", "into", "to", "toward", "towards", "from", "beside", "next")
_FRONTED = ("from", "out", "with", "into", "onto")
"""A phrase that opens a sentence with one of these belongs to the verb after it."""
_BEFORE_A_CLAUSE = {
    "as": True,
    "while": True,
    "when": False,
    "until": False,
    "before": False,
    "once": False,
    "where": False,
}
"""Whether each joins things that happen at once."""
_ASIDES = re.compile(
    r" (?:(?:that|which|where|because|though|although|whether|if|as if|as though|the way|so that|whose)\b"
    r"|like (?:s?he|they|it)|s?he (?:has|had|was|is|just|\w+ed)\b).*"
)
_ENTERS = re.compile(r"enters|arrives|\w+s in\b(?! (?:an?|the|his|her) )")
_GIVES_UP = re.compile(r"(?:stops?|doesn't|can't|thinks better|changes \w+ mind|catches \w+self|decides)\b")


@dataclass(frozen=True)
class Clause:
    subject: tuple[str, ...]
    """Its words. Empty where it has none of its own, and shares the last."""
    words: tuple[str, ...]
    form: Form = "verb"
    meanwhile: bool = False
    is_a_state: bool | None = None
    """Whether it says how someone is found, where that is known for certain."""


def clauses_of(text: str, has_subject: bool = False) -> list[Clause]:
    """`has_subject` is for a parenthetical, which is about its speaker until it says otherwise."""
    clauses: list[Clause] = []
    verb, is_about_someone, fronted = "", has_subject, list[str]()
    for segment, link, meanwhile in _segments(plain_words(text)):
        for subject, rest in with_subjects(_ASIDES.sub("", CAMERA.sub("", " ".join(segment))).split()):
            last = clauses[-1] if clauses else None
            if last and last.form == "verb" and (whole := _gapped(last.words, [*subject, *rest], link)):
                clauses[-1] = replace(last, words=_with_shared_place(last.words, rest))
                subject, rest = (), whole
            elif not subject and link == "," and _is_a_goal(rest) and (at := _last_verb(clauses)) is not None:
                clauses[at] = replace(clauses[at], words=(*clauses[at].words, *rest))
                continue
            elif last and subject and not verb and _is_in_apposition(subject, rest):
                subject, rest = (), [*subject, *rest]
            elif not (clauses or subject) and rest[:1] and rest[0] in _FRONTED:
                fronted = rest
                continue
            if subject:
                verb, is_about_someone = "", True
            for part, is_during in _predicates(rest) if rest else [((), False)]:
                is_a_purpose = part[:1] == ["to"] and part != rest and bool(verbs_of("".join(part[1:2])))
                part = part[is_a_purpose:]
                is_whole = bool(subject) and not (len(subject) == 1 and is_owner(subject[0]))
                form = (
                    "fragment"
                    if subject and not is_whole
                    else form_of(part, is_whole, is_about_someone, verb)
                )
                form = "verb" if is_a_purpose and form == "fragment" and is_about_someone else form
                is_about_someone &= form != "other"
                if clauses and clauses[-1].form == "other" and not (subject or is_about_someone):
                    form = "other"
                if clauses and _GIVES_UP.match(" ".join(part)) and _is_begun(clauses[-1].words):
                    clauses[-1] = replace(clauses[-1], form="denial")
                verb = verb or (part[0] if form in ("verb", "denial") else "")
                is_ongoing = bool(part) and is_participle(part[0]) and bool(verb) and not subject
                words, fronted = ((*part, *fronted), []) if form == "verb" else (tuple(part), fronted)
                clauses.append(Clause(subject, words, form, meanwhile or is_during or is_ongoing))
                subject, meanwhile = (), False
    clauses += [Clause((), tuple(fronted), "place")] * bool(fronted)
    # "Taking her seat, Ada nods" is all Ada's.
    owner = next((at for at, each in enumerate(clauses) if each.subject), 0)
    if (
        owner == 1
        and clauses[0].form in ("verb", "denial")
        and not has_subject
        and is_participle(clauses[0].words[clauses[0].form == "denial" and len(clauses[0].words) > 1])
    ):
        clauses[:2] = [replace(clauses[0], subject=clauses[1].subject), replace(clauses[1], subject=())]
    return [replace(each, words=without_auxiliary(each.words)) for each in _in_playing_order(clauses)]


def _in_playing_order(clauses: list[Clause]) -> list[Clause]:
    """What is done while coming in is seen only afterwards."""
    for at, (first, second) in enumerate(pairwise(clauses)):
        if second.subject or first.form != "verb" or second.form != "verb":
            continue
        if is_participle(first.words[0]) and _ENTERS.match(" ".join(second.words)):
            clauses[at : at + 2] = (
                replace(second, subject=first.subject, meanwhile=False),
                replace(first, subject=()),
            )
            break
    return clauses


def _gapped(last: Sequence[str], words: Sequence[str], link: str) -> list[str] | None:
    """The whole clause for "and a plate" after "fetches a cup", or "then at Tom" after "looks at Maya"."""
    words = [each for each in words if not is_adverb(each)]
    if not words or "between" in last or link not in ("and", "then", ",") or any(map(is_finite, words[2:])):
        return None
    if words[0] in ("at", "to") and words[0] in last[1:]:
        return [*last[: last.index(words[0])], *words]
    if len(words) == 1 and is_name(words[0]) and is_name(last[-1]):
        return [*last[:-1], *words]
    if words[0] in ("one", "another") and words[1:2] and words[1] in PREPOSITIONS and words[1] in last:
        return [*last[: last.index(words[1])], *words[1:]]
    head = next((each for each in words[1:4] if thing_called(each) or each in PREPOSITIONS), "")
    starts = [
        at for at, each in enumerate(last) if each in DETERMINERS and last[at - 1] not in ("of", *DETERMINERS)
    ]
    is_a_thing = (
        words[0] in DETERMINERS
        and thing_called(head)
        and not any(map(is_finite, words[words.index(head) + 1 :]))
    )
    if link != "," and is_a_thing and starts and any(map(thing_called, last[starts[-1] :])):
        return [*last[: starts[-1]], *words]
    return None


def _with_shared_place(last: tuple[str, ...], following: Sequence[str]) -> tuple[str, ...]:
    """In "puts a cup and a plate on the table", the cup goes on the table too."""
    at = next(
        (at for at, each in enumerate(following) if at and each in PREPOSITIONS - {"of"}), len(following)
    )
    return last if PREPOSITIONS - {"of", "out", "up", "down"} & {*last} else (*last, *following[at:])


def _is_a_goal(words: Sequence[str]) -> bool:
    return bool(words[1:]) and words[0] in _GOALS and not any(map(is_finite, words))


def _last_verb(clauses: Sequence[Clause]) -> int | None:
    """For "lifts the box, with a grunt, onto the chair". None if that clause has its own goal."""
    at = next(
        (at for at in reversed(range(len(clauses))) if clauses[at].form == "verb" or clauses[at].subject),
        None,
    )
    return (
        at if at is not None and clauses[at].form == "verb" and not {*_GOALS} & {*clauses[at].words} else None
    )


def _is_in_apposition(subject: Sequence[str], rest: Sequence[str]) -> bool:
    """As "her stepson" is, in "Thorne, her stepson, leans in the doorway"."""
    is_a_role = subject[0] in DETERMINERS or is_owner(subject[0])
    return is_a_role and len(subject) > 1 and not any(map(is_name, subject)) and not any(map(is_finite, rest))


def _segments(words: Sequence[str]) -> Iterator[tuple[list[str], str, bool]]:
    """The stretches between marks and joining words, each with its link and whether it is during the last."""
    segment: list[str] = []
    link, meanwhile = "", False
    for at, word in enumerate(words):
        after = words[at + 1 :]
        is_a_list = (
            word in ("and", ",") and is_name("".join(segment[-1:])) and _is_a_subject_list(segment, after)
        )
        is_phrase = word == "and" and " ".join([*segment[-1:], word, *after[:1]]) in _PAIRS
        opens = word in _BEFORE_A_CLAUSE and after and _is_a_clause(after)
        if word == "who" and (name := next(filter(is_name, words[at - 1 :: -1] if at else ()), None)):
            yield from [(segment, link, meanwhile)] * bool(segment)
            segment, link, meanwhile = [name], word, False
        elif (word in _STOPS or word in _LINKS or opens or word == "meanwhile") and not (
            is_a_list or is_phrase
        ):
            if segment:
                yield segment, link, meanwhile
                meanwhile = False
            segment, link = [], word
            meanwhile |= word == "meanwhile" or (bool(opens) and _BEFORE_A_CLAUSE[word])
        elif segment or not is_adverb(word) or word.endswith("ly"):
            segment.append(word)
    if segment:
        yield segment, link, meanwhile


def _is_a_clause(words: Sequence[str]) -> bool:
    is_about_a_thing = words[0] in (*DETERMINERS, "it") and any(map(is_finite, words[1:4]))
    return is_about_a_thing or bool(subject_length(words)) or is_participle(words[0])


def _is_a_subject_list(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether "Sam | and Maya" goes on to a plural verb, or is all that a printed entrance has."""
    is_opening = all(is_name(each) or each in ("and", ",", "enter", "exit", "exeunt") for each in before)
    return is_opening and bool(after) and (is_name(after[0]) or after[0] == "and")


def _predicates(words: list[str]) -> Iterator[tuple[list[str], bool]]:
    """ "sits reading" and "kneels to pick it up" are two each. A purpose keeps its "to"."""
    lead = next((at for at, each in enumerate(words) if not is_adverb(each)), 0)
    words = [*words[lead:], *words[:lead]]
    start, is_during = 0, False
    head = DENIED.match(text := " ".join(words) + " ") or STARTS.match(text)
    is_about_a_part = words[0] in BODY and re.match(r"\w+ (?:is |are )?\w+ing\b", text)
    if is_about_a_part or re.match(
        r"(?:has|had|have|seem|used|expect|hope|know|need|like|love|hate)\w* ", text
    ):
        yield words, False
        return
    # In "a man in a bow tie leans in", the verb comes after a phrase.
    verbs = (at for at in range(2, len(words)) if is_finite(words[at]) and words[at - 1] not in DETERMINERS)
    if words[0] in ("in", "with") and (at := next((at for at in verbs if _is_only_a_verb(words[at])), 0)):
        yield words[:at], False
        yield from _predicates(words[at:])
        return
    skipped = len(head[0].split()) if head else int(words[0] in ("is", "are", "was"))
    for at in range(skipped + 1, len(words)):
        word, before, following = words[at], words[at - 1], words[at + 1] if at + 1 < len(words) else ""
        is_purpose = (
            word == "to"
            and before not in ("enough", "used")
            and words[0] not in ("was", "were")
            and following in verbs_of(following)
            and _is_a_purpose(words[at + 1 :])
        )
        is_free = before not in DETERMINERS | PREPOSITIONS - {"in", "out", "up", "down"} and not is_owner(
            before
        )
        is_after_a_noun = (
            re.match("sit|stand|lie|kneel|wait", before)
            or thing_called(before, True)
            or before in PLACES
            or before in BODY
        )
        is_an_epithet = (thing_called(following) and not is_after_a_noun) or re.match("stop|quit", before)
        is_beside = is_participle(word) and is_free and not is_an_epithet and not is_name(before)
        if at > start and (is_purpose or word == "without" or is_beside) and before != "without":
            if not (is_purpose and at == 1 and words[0] in ("goes", "go", "comes", "moves")):
                yield words[start:at], is_during
            start, is_during = at, not is_purpose
    yield words[start:], is_during


def _is_only_a_verb(word: str) -> bool:
    return bool(verbs_of(word)) and not thing_called(word, True)


def _is_a_purpose(words: Sequence[str]) -> bool:
    has_an_object = bool(words[1:]) and (
        words[1] in DETERMINERS or words[1] in ("it", "him", "them", "up", "out")
    )
    return has_an_object or not (
        thing_called(words[0]) or words[0] in ("work", "go", "leave", "stop", "face", "hand")
    )


def _is_begun(words: Sequence[str]) -> bool:
    return bool(re.match(r"(?:start|begin|goes|move|make|turn)\w* to ", " ".join(words)))
