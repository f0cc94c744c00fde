"""Finds the subjects in English about several people: in "waves as Maya sits", the sitting is Maya's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from core.program.english.words import VERBS, base_form

_OPENING = r"^\W*(?:(?:then|now|meanwhile|as|while|\w+ly),? )*"
_JOINING = "(?:and|but|so|then|while|meanwhile,?|as|when|until) "
_LINK = rf"(?:[,;:.] | (?={_JOINING}))(?:{_JOINING})*"
_AT_ONCE, _LATER = re.compile(r"\b(?:while|meanwhile|as)\b", re.I), re.compile(r"\b(?:then|until)\b", re.I)
_ALL = "everyone|everybody"


@dataclass(frozen=True)
class Predicate:
    link: str
    """The words that join it to what comes before."""
    subject: str
    words: str
    start: int

    @property
    def is_simultaneous(self) -> bool:
        return bool(_AT_ONCE.search(self.link))


class Names:
    """A cast's names, by id, as they are found in a text."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._ids = {name.casefold(): who for who, name in names.items()}
        longest_first = sorted(names.values(), key=len, reverse=True)
        self._one = rf"(?:the )?(?:{'|'.join(map(re.escape, longest_first))})(?![\w'’])"
        self.some = rf"{self._one}(?:(?:,? and |, | & ){self._one})*"
        """A pattern for one of them or a list of them."""

    def __contains__(self, word: str) -> bool:
        return word.casefold() in self._ids

    def ids(self, words: str) -> tuple[str, ...]:
        found = (each.casefold() for each in re.findall(self._one, words, re.I))
        return tuple(
            dict.fromkeys(filter(None, (self._ids.get(each) or self._ids.get(each[4:]) for each in found)))
        )

    def predicates(self, text: str, pronouns: str) -> Iterator[Predicate]:
        """Each subject, and its words up to the next. In "waves at Sam and Jo sadly", Jo is no subject."""
        subjects = rf"({_OPENING}|{_LINK})({self.some}|{pronouns}),? (?=(?:\w+ly )?([\w'’-]+))"
        found = [each for each in re.finditer(subjects, text, re.I) if not each.start() or _is_verb(each[3])]
        for each, following in zip(found, [*found[1:], None], strict=False):
            words = text[each.end() : following.start() if following else None]
            yield Predicate(each[1], each[2], words, each.start())


def shared_out(text: str, mover: str, names: Mapping[str, str], present: Sequence[str]) -> dict[str, str]:
    """What a move's action has each person do, by id. The mover has the whole text if it is all their own.

    What someone else does only afterwards is no part of the move. It stays in that text, to be reported.
    """
    cast = Names(names)
    found = list(cast.predicates(text, _ALL)) if names else []
    own, others = text[: found[0].start] if found else text, dict[str, list[str]]()
    for each in found:
        doers = cast.ids(each.subject) or [who for who in present if who != mover or not each.start]
        if each.start and _LATER.search(each.link) and not each.is_simultaneous:
            own += f"{each.link}{each.subject} {each.words}"
            continue
        own += f"{each.link if own else ''}{each.words}" * (mover in doers)
        for who in (who for who in doers if who != mover):
            others.setdefault(who, []).append(each.words.rstrip(". "))
    return {mover: own if others else text, **{who: ", then ".join(each) for who, each in others.items()}}


def _is_verb(word: str) -> bool:
    is_known = base_form(word.lower()) in VERBS and (word in VERBS or not word.endswith("ing"))
    return is_known or (word.endswith("s") and word not in ("as", "towards"))
