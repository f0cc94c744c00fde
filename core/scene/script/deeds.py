"""Finds who does what in a stage direction that the director types. What they do is left to the reader."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from core.scene.script.sentences import sentences
from core.scene.staging.doers import Names

_EVERYONE = "everyone|everybody|they all|they both|both|they"
_PRINTED = {"enter": "comes in", "re-enter": "comes in", "exit": "leaves", "exeunt": "leaves"}


@dataclass(frozen=True)
class Deed:
    who: tuple[str, ...]
    """The ids of those who do it. Empty for everyone who is there."""
    words: str
    """Without its subject: "sits down"."""
    meanwhile: bool = False
    """Whether it happens during the deed before."""


def deeds_in(
    text: str, names: Mapping[str, str], pronouns: Mapping[str, str]
) -> Iterator[tuple[str, list[Deed]]]:
    """Each sentence, and the deeds in it. `names` and `pronouns` ("he" or "she") are by id."""
    cast, doers = Names(names), list[str]()
    people, named = cast.some, cast.ids
    for sentence in sentences(text):
        plain, deeds = " ".join(sentence.split()).strip("[]()").rstrip(".!"), []
        if printed := re.match(rf"({'|'.join(_PRINTED)})(?: ({people})|(?<=exeunt))", plain, re.I):
            deeds.append(Deed(named(printed[2] or ""), _PRINTED[printed[1].lower()]))
        found = [] if printed else list(cast.predicates(plain, f"s?he|{_EVERYONE}"))
        for clause in found:
            # "While Sam sits, Maya leaves" says it in its first clause.
            meanwhile = clause.is_simultaneous or (clause in found[1:2] and found[0].is_simultaneous)
            if (folded := clause.subject.casefold()) in ("he", "she") and folded not in cast:
                who = tuple(each for each in doers if pronouns[each] == folded)[-1:]
                deeds += [Deed(who, clause.words, meanwhile)] if who else []
            else:
                deeds.append(Deed(named(clause.subject), clause.words, meanwhile))
            doers += deeds[-1].who if deeds else ()
        if called := re.search(rf"\bcalls? ({people}) (?:back in|back|in)(?:$|,| and )", plain, re.I):
            deeds = [each for each in deeds if not each.words.lower().startswith("call")]
            deeds.append(Deed(named(called[1]), "comes in"))
        doers += [who for each in deeds for who in each.who]
        yield sentence, deeds
