"""Finds who does what in a stage direction that the director types. What they do is left to the reader."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from core.program.english.words import VERBS, base_form
from core.scene.script.sentences import sentences

_EVERYONE = "everyone|everybody|they all|they both|both|they"
_OPENING = r"^\W*(?:(?:then|now|meanwhile|\w+ly),? )*"
_JOINING = "(?:and|but|so|then|while|as|when|until) "
_LINK = rf"(?:[,;:] | (?={_JOINING}))(?:{_JOINING})*"
_PRINTED = {"enter": "comes in", "re-enter": "comes in", "exit": "leaves", "exeunt": "leaves"}


@dataclass(frozen=True)
class Deed:
    who: tuple[str, ...]
    """The ids of those who do it. Empty for everyone who is there."""
    words: str
    """Without its subject: "sits down"."""


def deeds_in(
    text: str, names: Mapping[str, str], pronouns: Mapping[str, str]
) -> Iterator[tuple[str, list[Deed]]]:
    """Each sentence, and the deeds in it. `names` and `pronouns` ("he" or "she") are by id."""
    ids = {name.casefold(): who for who, name in names.items()}
    name = (
        rf"(?:the )?(?:{'|'.join(map(re.escape, sorted(names.values(), key=len, reverse=True)))})(?![\w'’])"
    )
    people = rf"{name}(?:(?:,? and |, | & ){name})*"
    doers: list[str] = []

    def named(words: str) -> tuple[str, ...]:
        found = (each.casefold() for each in re.findall(name, words, re.I))
        return tuple(dict.fromkeys(filter(None, (ids.get(each) or ids.get(each[4:]) for each in found))))

    for sentence in sentences(text):
        plain, deeds = " ".join(sentence.split()).strip("[]()").rstrip(".!"), []
        if printed := re.match(rf"({'|'.join(_PRINTED)})(?: ({people})|(?<=exeunt))", plain, re.I):
            deeds.append(Deed(named(printed[2] or ""), _PRINTED[printed[1].lower()]))
        for subject, words in () if printed else _clauses(plain, people):
            if (folded := subject.casefold()) in ("he", "she") and folded not in ids:
                who = tuple(each for each in doers if pronouns[each] == folded)[-1:]
                deeds += [Deed(who, words)] if who else []
            else:
                deeds.append(Deed(named(subject), words))
            doers += deeds[-1].who if deeds else ()
        if called := re.search(rf"\bcalls? ({people}) (?:back in|back|in)(?:$|,| and )", plain, re.I):
            deeds = [each for each in deeds if not each.words.lower().startswith("call")]
            deeds.append(Deed(named(called[1]), "comes in"))
        doers += [who for each in deeds for who in each.who]
        yield sentence, deeds


def _clauses(sentence: str, people: str) -> Iterator[tuple[str, str]]:
    """Each subject, and its words up to the next. In "waves at Sam and Jo sadly", Jo is no subject."""
    subjects = rf"(?:{_OPENING}|{_LINK})({people}|s?he|{_EVERYONE}),? (?=(?:\w+ly )?([\w'’-]+))"
    found = [each for each in re.finditer(subjects, sentence, re.I) if not each.start() or _is_verb(each[2])]
    for each, following in zip(found, [*found[1:], None], strict=False):
        yield each[1], sentence[each.end() : following.start() if following else None]


def _is_verb(word: str) -> bool:
    return base_form(word.lower()) in VERBS or (word.endswith("s") and word not in ("as", "towards"))
