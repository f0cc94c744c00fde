"""Cuts a direction into clauses, each with its subject. People are already written as `@0`, `@1`..."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from core.program.english.words import VERBS
from core.scene.breakdown.acts import verbs_of
from core.scene.breakdown.mentions import BODY, DETERMINERS, PREPOSITIONS, is_adverb, is_owner, thing_called
from core.scene.record.traits import person_noun

Form = Literal["verb", "denial", "place", "fragment", "other"]
"""`place` is such as "at the sink", a `fragment` has no verb, and `other` is about something else."""

_TOKEN = re.compile(r"@\d+(?:'s)?|\w+(?:['-]\w+)*|--|[,;:—–…]|\.\.\.")
_CAMERA = re.compile(
    r"^(?:(?:and |then |now )?we (?:can |now |finally )?"
    r"(?:see|find|watch|discover|follow|meet|notice|stay on|stay with|track with|open on)(?: that)?"
    r"|(?:the )?camera \w+(?: on| to)?|(?:extreme )?(?:close(?:[- ]up)?|angle|tight|wide|hold|back|open|pan"
    r"|zoom(?: in)?|push in|cut|tighter|closer)"
    r" (?:on|of|to)|reveal(?:ing)?|insert|meanwhile)\b:? "
)
_SLIPS = r"^((?:the|an?|his|her) (?:\w+ )?\w+) (?:slips|falls|drops|slides) (?:out of|from) "
_REWRITES = (
    (r"\b(s?he|it|there|who)'s\b", r"\1 is"),
    (r"\bthey're\b", "they are"),
    (
        r"(@\d+)'s (?=(?:not|stood|sat|been|still|already|gone|\w+ing (?:an?|the|his|her|at|on|in))\b)",
        r"\1 is ",
    ),
    (r"\bis been\b", "has been"),
    (r"\b(?:goes|comes) and (?=\w+s\b)", ""),
    (r"\b(?:sandwich|lunch) ?(?:box|tin)", "lunchbox"),
    ("hands and knees", "knees"),
    ("both children", "the children"),
    (" - ", " -- "),
    (r"^(?:with )?(?:his|her) back to\b", "turns away from"),
    (r"\b(next to|beside|opposite) his(?= *(?:$|[,.;]|and\b))", r"\1 him"),
    (r"\b(next to|beside|opposite) hers\b", r"\1 her"),
    (_SLIPS + r"(@\d+)'s (?:hand|finger|grip)s?", r"\2 drops \1"),
    (_SLIPS + r"his (?:hand|finger|grip)s?", r"he drops \1"),
    (_SLIPS + r"her (?:hand|finger|grip)s?", r"she drops \1"),
)
"""Set phrases, put into forms that the rest can read."""
_CALLED = re.compile(r"(?:his|her|their|@\d+'s) (?:[^@ ]+ ){0,3}?([^@ ,]+) (?:, )?(?=@)")
"""As in "her mother, Lorraine"."""
_FROM_ONE_TO_ANOTHER = re.compile(r"\b((?:look|glanc)\w*) from ((?:\S+ ){0,2}?\S+) to ")
_STOPS = (",", ";", ":", "--", "—", "–", "…", "...")
_LINKS = ("and", "then", "but", "so", "yet", "only")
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
    r"|like (?:s?he|they|it)|\w+ (?=s?he (?:has|had|was|is|just|\w+ed)\b)).*"
)
_GROUPS = re.compile(
    r"(?:they(?: both| all)?|the (?:two )?\w+s(?= (?:both |all )?"
    r"(?:exchange|trade|share|look|stare|sit|stand|laugh|turn|head)\b)"
    r"|both(?: of them)?|all(?: of them| three| four)|every(?:one|body)(?: else)?"
    r"|the (?:two|three|pair|couple)(?: of them)?|the (?:two )?(?:others|women|men|children|kids|girls|boys"
    r"|sisters|brothers|siblings|twins|friends|parents|adults|grown-ups|group|family))(?: |$)"
)
_NOBODY = ("nobody", "neither", "no")
_STARTS = re.compile(
    r"(?:(?:start|begin|began|continu|proceed|manag|keep|resum|go\w* back to|go\w* on|can't help(?: but)?"
    r"|can't stop|bus\w+ \w+self|is busy)\w* (?:to )?)(?=\w)"
)
_DENIED = re.compile(
    r"(?:do(?:es)?|did|is|are|will|can|has|have) not |\w+n't |cannot "
    r"|(?:not|never|without|no longer|almost|nearly) "
    r"|(?:is |are )?about to "
    r"|(?:tr[yi]|want|refus|mean|attempt|struggl|pretend|fail|forget|prepar)\w* (?:not )?to "
    r"|(?:goes|moves|makes) to (?=(?:speak|say|leave|go|answer|stand|sit|protest|reply|object)\b)"
    r"|stops? (?=\w+ing)"
)
_GIVES_UP = re.compile(r"(?:stops?|doesn't|can't|thinks better|changes \w+ mind|catches \w+self|decides)\b")
_NOT_PARTICIPLES = ("nothing", "something", "everything", "anything", "morning", "evening", "ring", "ceiling")
_PLURAL_NOUNS = BODY | {
    "steps",
    "lights",
    "birds",
    "footsteps",
    "voices",
    "people",
    "always",
    "perhaps",
    "upstairs",
    "downstairs",
    "outdoors",
    "afterwards",
    "sometimes",
}


@dataclass(frozen=True)
class Clause:
    subject: tuple[str, ...]
    """Its words. Empty where it has none of its own, and shares the last."""
    words: tuple[str, ...]
    form: Form = "verb"
    meanwhile: bool = False


def tokens_of(text: str) -> list[str]:
    plain = text.lower().replace("’", "'")
    for pattern, replacement in _REWRITES:
        plain = re.sub(pattern, replacement, plain)
    return _TOKEN.findall(plain)


def clauses_of(text: str, has_subject: bool = False) -> list[Clause]:
    """`has_subject` is for a parenthetical, which is about its speaker until it says otherwise."""
    clauses: list[Clause] = []
    plain = _CALLED.sub(lambda found: "" if _is_a_role(found) else found[0], " ".join(tokens_of(text)))
    words = _FROM_ONE_TO_ANOTHER.sub(r"\1 at \2 , \1 at ", _CAMERA.sub("", plain)).split()
    has_verb, is_about_someone = False, has_subject
    for segment, meanwhile in _segments(words):
        for subject, rest in _with_subjects(_ASIDES.sub("", _CAMERA.sub("", " ".join(segment))).split()):
            last = clauses[-1].words if clauses else ()
            if (
                len(subject) == 1
                and _is_name(subject[0])
                and last
                and _is_name(last[-1])
                and all(map(is_adverb, rest))
            ):
                # In "looks at Maya and Tom", Tom is looked at too.
                subject, rest = (), [*last[:-1], *subject]
            if subject:
                has_verb, is_about_someone = False, True
            for part, is_during in _predicates(rest) if rest else [((), False)]:
                is_whole = bool(subject) and not (len(subject) == 1 and is_owner(subject[0]))
                form = (
                    "fragment"
                    if subject and not is_whole
                    else _form(part, is_whole, is_about_someone, has_verb)
                )
                is_about_someone &= form != "other"
                if clauses and clauses[-1].form == "other" and not (subject or is_about_someone):
                    form = "other"
                if clauses and _GIVES_UP.match(" ".join(part)) and _is_begun(clauses[-1].words):
                    clauses[-1] = replace(clauses[-1], form="denial")
                has_verb |= form in ("verb", "denial")
                is_ongoing = bool(part) and _is_participle(part[0]) and has_verb and not subject
                clauses.append(Clause(subject, tuple(part), form, meanwhile or is_during or is_ongoing))
                subject, meanwhile = (), False
    # "Taking her seat, Ada nods" is all Ada's.
    owner = next((at for at, each in enumerate(clauses) if each.subject), 0)
    if (
        owner == 1
        and clauses[0].form in ("verb", "denial")
        and not has_subject
        and _is_participle(clauses[0].words[clauses[0].form == "denial" and len(clauses[0].words) > 1])
    ):
        clauses[:2] = [replace(clauses[0], subject=clauses[1].subject), replace(clauses[1], subject=())]
    return [replace(each, words=_without_auxiliary(each.words)) for each in clauses]


def _is_a_role(found: re.Match[str]) -> bool:
    return bool(person_noun(found[1])) and not PREPOSITIONS & {*found[0].split()}


def _segments(words: Sequence[str]) -> Iterator[tuple[list[str], bool]]:
    """The stretches between marks and joining words, each with whether it happens during the last."""
    segment: list[str] = []
    meanwhile = False
    for at, word in enumerate(words):
        after = words[at + 1 :]
        is_a_list = (
            word in ("and", ",")
            and all(map(_is_name, segment[-1:] or [""]))
            and _is_a_subject_list(segment, after)
        )
        is_phrase = (
            word == "and"
            and segment[-1:] in (["up"], ["back"], ["over"])
            and after[:1] in (["down"], ["forth"], ["over"])
        )
        opens = word in _BEFORE_A_CLAUSE and after and (_subject_length(after) or _is_participle(after[0]))
        if word == "who" and (name := next(filter(_is_name, words[at - 1 :: -1] if at else ()), None)):
            yield from [(segment, meanwhile)] * bool(segment)
            segment, meanwhile = [name], False
        elif (word in _STOPS or word in _LINKS or opens or word == "meanwhile") and not (
            is_a_list or is_phrase
        ):
            if segment:
                yield segment, meanwhile
                meanwhile = False
            segment, meanwhile = (
                [],
                meanwhile or word == "meanwhile" or (bool(opens) and _BEFORE_A_CLAUSE[word]),
            )
        elif segment or not is_adverb(word) or word.endswith("ly"):
            segment.append(word)
    if segment:
        yield segment, meanwhile


def _is_name(word: str) -> bool:
    return word[:1] == "@" and not word.endswith("'s")


def _is_a_subject_list(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether "Sam | and Maya" goes on to a plural verb, or is all that a printed entrance has."""
    is_opening = all(_is_name(each) or each in ("and", ",", "enter", "exit", "exeunt") for each in before)
    return is_opening and bool(after) and (_is_name(after[0]) or after[0] == "and")


def _subject_length(words: Sequence[str]) -> int:
    """How many of the first words are a person or several."""
    if words[0] in ("he", "she"):
        return 1
    if group := _GROUPS.match(" ".join(words[:5])):
        return len(group[0].split())
    if _is_name(words[0]):
        return next(
            (at for at, each in enumerate(words) if not (_is_name(each) or each in ("and", ","))), len(words)
        )
    if words[0] in DETERMINERS or is_owner(words[0]):
        for at, each in enumerate(words[1:4], 1):
            if _is_name(each) or (person_noun(each) and not any(map(_is_name, words[at + 1 : at + 2]))):
                return at + 1
            if each in PREPOSITIONS or _is_finite(each) or thing_called(each):
                break
    return 0


def _with_subjects(words: list[str]) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    """The segment's subject, if it has one, and its other words. A place that comes first is given apart."""
    lead = next((at for at, each in enumerate(words) if not is_adverb(each)), len(words))
    adverbs, words = words[:lead], words[lead:]
    if not words:
        yield from [((), adverbs)] * bool(adverbs)
    elif count := _subject_length(words):
        yield tuple(words[:count]), [*words[count:], *adverbs]
    elif is_owner(words[0]) and (part := next((at for at in (1, 2) if set(words[at : at + 1]) & BODY), 0)):
        yield (words[0],), words[part:]
    elif turned := _inverted(words):
        yield turned
    elif at := _late_subject(words):
        yield (), words[:at]
        yield from _with_subjects(words[at:])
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
        rf"(?:it is|there is|there stands|this is|followed by|.* (?:to reveal|revealing)) {people}(.*)", text
    ):
        return tuple(found[1].split()), ["appears", *found[2].split()]
    found = re.fullmatch(rf"(.*) (\w+s) {people}", text)
    if found and words[0] in PREPOSITIONS | {"there"} and verbs_of(found[2]) and not thing_called(found[2]):
        return tuple(found[3].split()), [found[2], *found[1].split()]
    return None


def _late_subject(words: Sequence[str]) -> int:
    """Where it is in "At the sink Nora scrubs a pan". 0 if there is none."""
    if words[0] not in PREPOSITIONS:
        return 0
    starts = (at for at in range(2, len(words) - 1) if words[at] in ("he", "she") or _is_name(words[at]))
    return next((at for at in starts if words[at - 1] not in PREPOSITIONS and _is_finite(words[at + 1])), 0)


def _predicates(words: list[str]) -> Iterator[tuple[list[str], bool]]:
    """ "sits reading" and "kneels to pick it up" are two each."""
    lead = next((at for at, each in enumerate(words) if not is_adverb(each)), 0)
    words = [*words[lead:], *words[:lead]]
    start, is_during = 0, False
    head = _DENIED.match(text := " ".join(words) + " ") or _STARTS.match(text)
    if re.match(r"(?:has|had|have|seem|used|expect|hope|know|need|like|love|hate)\w* ", text):
        yield words, False
        return
    skipped = len(head[0].split()) if head else int(words[0] in ("is", "are", "was"))
    for at in range(skipped + 1, len(words)):
        word, before, following = words[at], words[at - 1], words[at + 1] if at + 1 < len(words) else ""
        is_purpose = word == "to" and following in verbs_of(following) and _is_a_purpose(words[at + 1 :])
        is_free = before not in DETERMINERS | PREPOSITIONS - {"in", "out", "up", "down"} and not is_owner(
            before
        )
        is_beside = _is_participle(word) and is_free and not thing_called(following) and not _is_name(before)
        if at > start and (is_purpose or word == "without" or is_beside) and before != "without":
            yield words[start:at], is_during
            start, is_during = at + is_purpose, not is_purpose
    yield words[start:], is_during


def _is_a_purpose(words: Sequence[str]) -> bool:
    is_a_noun = words[0] in BODY or thing_called(words[0]) or words[0] in ("work", "go", "leave", "stop")
    return not is_a_noun


def _form(words: Sequence[str], has_subject: bool, is_about_someone: bool, has_verb: bool) -> Form:
    if not words:
        return "fragment"
    first = words[0]
    if _DENIED.match(" ".join(words) + " ") or (first in _NOBODY and any(map(_is_finite, words[1:4]))):
        return "denial"
    if first in PREPOSITIONS and first not in ("like", "as"):
        return "place"
    is_known = bool(verbs_of(first)) or first in VERBS
    if first in BODY and not (has_subject or _has_an_object(words)):
        return "fragment"
    if (
        first.endswith("ing")
        and not has_verb
        and words[1:]
        and (worn := thing_called(words[1]))
        and worn.role == "worn"
    ):
        return "fragment"
    if has_subject:
        return "verb" if is_known or _is_finite(first) or first.endswith(("ing", "ed")) else "fragment"
    if is_known and not (thing_called(first) and len(words) > 1 and not _has_an_object(words)):
        is_inflected = first not in verbs_of(first) and first not in VERBS
        return "verb" if is_inflected or has_verb or (is_about_someone and not words[1:]) else "fragment"
    if (_is_finite(first) or first.endswith("ing")) and (_has_an_object(words) or is_about_someone):
        return "verb" if not thing_called(first) or _has_an_object(words) else "fragment"
    if (
        _is_finite(first)
        and not thing_called(first)
        and len(words) < 3
        and not any(map(_is_finite, words[1:]))
    ):
        return "verb"
    # In "basketball shorts", the last word is no verb.
    is_a_thing = bool(thing_called(words[-1]))
    is_a_sentence = first in ("it", "there", "we", "you") or any(
        map(_is_finite, words[: len(words) - is_a_thing][1:5])
    )
    return (
        "other"
        if (is_a_sentence and (has_verb or not is_about_someone)) or first in ("it", "there")
        else "fragment"
    )


def _has_an_object(words: Sequence[str]) -> bool:
    after = words[1] if len(words) > 1 else ""
    return after in DETERMINERS or after[:1] == "@" or after in ("it", "him", "them", "over", "back")


def _is_finite(word: str) -> bool:
    is_inflected = word.endswith("s") and not word.endswith(("ss", "us", "'s", "his")) and len(word) > 3
    return word in ("is", "has", "was", "are") or (is_inflected and word not in _PLURAL_NOUNS | PREPOSITIONS)


def _is_participle(word: str) -> bool:
    return (
        word.endswith("ing")
        and word not in _NOT_PARTICIPLES
        and bool(verbs_of(word))
        and not thing_called(word)
    )


def _is_begun(words: Sequence[str]) -> bool:
    return bool(re.match(r"(?:start|begin|goes|move|make|turn)\w* to ", " ".join(words)))


def _without_auxiliary(words: tuple[str, ...]) -> tuple[str, ...]:
    """ "starts to cry" and "is crying" are to cry."""
    text = " ".join(words)
    if _DENIED.match(text + " "):
        return words
    if (found := _STARTS.match(text)) and (rest := text[found.end() :].split()):
        is_verb = rest[0].endswith("ing") or found[0].endswith(("to ", "but ", "help "))
        words = tuple(rest) if is_verb and (verbs_of(rest[0]) or rest[0].endswith("ing")) else words
    plain = [each for each in words[1:] if not is_adverb(each)]
    if words[:1] in (("is",), ("are",), ("was",)) and plain:
        is_posed = plain[0] in (
            "sat",
            "stood",
            "seated",
            "perched",
            "slumped",
            "sprawled",
            "crouched",
            "hunched",
            "curled",
        )
        return tuple(plain) if is_posed or _is_participle(plain[0]) else words
    return words
