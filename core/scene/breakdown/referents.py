"""Puts people and things in place of the words that stand for them: "him", "it", "her mother", "her hand"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from core.scene.breakdown.company import Company
from core.scene.breakdown.mentions import BODY, PIECES, POSSESSIVES, Mention, Stripped, is_owner, stripped
from core.scene.breakdown.properties import Properties
from core.scene.breakdown.words import CLASSES, PARTS
from core.scene.record.traits import person_noun

CLAUSES_REMEMBERED = 4
"""How far back "it" may reach."""
_TAKES = re.compile(r"(?:take|grab|snatch|accept|catch)e?s? (?:it|them)(?: from .*)?")
"""Nobody does this with what they already have."""
_PLURALS = ("held", "worn", "body", "unknown")
"""The roles of what "them" may be, if it is not people."""
_PRONOUNS = ("it", "one", "another", "some", "both", "half")
_PIECES = PIECES - CLASSES["lid"] - {"pocket", "side", "bottom", "front", "inside"} - BODY | {
    *(
        "piece",
        "pieces",
        "rest",
        "pile",
        "stack",
        "lot",
        "contents",
        "handful",
        "thing",
        "things",
        "next",
        "last",
    ),
    *("corners", "ends", "square", "squares", "strip", "length", "scrap"),
}
"""Words for a part of whatever was last named."""
_HERS = r"h\w+'s"
_IS_ANOTHERS = re.compile(
    rf"^(?:pat|squeez|strok|kiss|ruffl|tousl|grab|seiz|catch|tak|nudg|punch)\w* {_HERS} (?!eyes|feet|time)"
    rf"|^shak\w+ {_HERS} hand|^rub\w* {_HERS} own_back"
    rf"|^(?:drap|hand|giv|pass|throw|toss|help|offer).* {_HERS}"
    rf"|^(?:touch|tap|hold|grip|find|cover)\w* {_HERS} (?:own_back|arm|shoulder|hand|elbow|wrist)\b"
    rf"|^(?!hold|turn|weigh|roll|bur|tak|crush|ball)\S+ (?:#\S+|it|them) (?:\w+ )?(?:in|into) {_HERS} "
    r"(?:hand|palm|lap|arms)"
    rf"|\b(?:hand|arms?|head|chin) (?:\w+ )?(?:on|onto|around|round|over|against|through) {_HERS} "
    r"(?:shoulder|arm|knee|own_back|hand|wrist|waist)"
)
"""Where "her hand" is more likely someone else's than the doer's own."""


class Referents:
    def __init__(self, company: Company, properties: Properties) -> None:
        self._company, self._properties = company, properties
        self._earlier: list[list[Mention]] = []
        """The things of the last clauses, the latest first."""
        self._spoken: list[Mention] = []

    def note(self, said: Stripped, used: str | None, owner: int | None) -> None:
        """After a clause, with the thing that it `used`, and the `owner` of any part of a body in it."""
        things = [replace(each, whose="", is_new=False) for each in said.mentions]
        if used:
            things.sort(key=lambda each: self._properties.as_known(each).name != used)
            is_named = bool(things) and self._properties.as_known(things[0]).name == used
            is_plural = "them" in said.words and not is_named
            things = [replace(self._properties.mention(used), noun=used + "s" * is_plural)] * (
                not is_named
            ) + things
        parts = [each for each in said.words[1:] if each in PARTS and each not in ("eyes", "head")]
        if "it" in said.words and self._earlier and not used:
            self._earlier[0] += things
        elif things or (parts and owner is not None):
            part = [Mention(each, f"@{owner}'s", "", "body") for each in parts[:1]]
            self._earlier = [things or part, *self._earlier][:CLAUSES_REMEMBERED]

    def hears(self, things: Sequence[Mention], is_pressing: bool = True) -> None:
        """After a line or a sound, "it" may be the last thing that it names. Unless that `is_pressing`, as
        what is asked for is, it is the least likely."""
        self._spoken = [] if is_pressing else list(things[-1:])
        earlier = [each for each in self._earlier if each[0].role != "body"]
        self._earlier = [*([each] for each in things[-1:] if is_pressing), *earlier][:CLAUSES_REMEMBERED]

    def it(self, doer: int) -> list[Mention]:
        """What "it" may be, the likeliest first: the last clause's things, the doer's, then older ones."""
        groups = [each for at, each in enumerate(self._earlier) if not at or each[0].role != "body"]
        last, *older = [[self._properties.as_known(each) for each in group] for group in groups] or [[]]
        held = self._properties.held_by(self._company.people[doer].name)
        things: dict[str, Mention] = {}
        for each in chain(last, held, *older, self._properties.lately_named(), self._spoken):
            things.setdefault(each.name, each)
        return sorted(things.values(), key=lambda each: each.role == "unknown")

    def named(self, mention: Mention, user: int | None, act: str = "") -> str:
        whose = self._owner(mention, user)
        owner = self._company.people[int(whose[1:-2])].name if whose else None
        return self._properties.named(
            mention, owner, None if user is None else self._company.people[user].name, act
        )

    def variants(self, doer: int, said: Stripped) -> Iterator[list[Stripped]]:
        """The words as they stand, and then with each thing that "it" may be, the likeliest first.

        Each list has "her hand" as her own and as another's.
        """
        things = self.it(doer)
        if _TAKES.fullmatch(" ".join(said.words)):
            name = self._company.name(doer)
            things.sort(key=lambda each: self._properties.holder(each.name) == name)
        pronouns = {
            *_PRONOUNS,
            *["them"] * any(each.noun.endswith("s") and each.role in _PLURALS for each in things[:3]),
        }
        pronouns |= {
            next((each for each in said.words[1:] if each in said.nouns or each[0] == "#"), "")
        } & _PIECES
        at = next((n for n, each in enumerate(said.words) if n and each in pronouns), 0)
        owns = (False, True) if _IS_ANOTHERS.search(" ".join(said.words)) else (True,)
        for thing in (None, *things * bool(at)):
            words, mentions = list(said.words), said.mentions
            if thing and thing.role == "body":
                words[at : at + 1] = thing.name, thing.noun
            elif thing:
                words[at], mentions = thing.token(len(mentions)), (*mentions, thing)
            people = dict.fromkeys(tuple(self._with_people(doer, words, is_own)) for is_own in owns)
            sound = [each for each in people if not {*each} & {"his's", "her's"}] or list(people)
            is_sure = (
                not thing
                or thing.role == "body"
                or (thing is things[0] and said.words[at] in ("it", "them", "one"))
            )
            yield [
                replace(said, words=each, mentions=mentions, guessed="" if is_sure else said.words[at])
                for each in sound
            ]

    def with_roles(self, doer: int, words: Sequence[str]) -> list[str]:
        """With someone's number for "her mother" or "the old man's"."""
        words = list(words)
        for at in reversed(range(1, len(words))):
            noun = words[at].removesuffix("'s")
            opening = (n for n in (at - 1, at - 2) if n >= 0 and (words[n] == "the" or is_owner(words[n])))
            if person_noun(noun) == noun and (start := next(opening, None)) is not None:
                who = self._company.called([*words[start:at], noun], doer)
                if who is not None:
                    words[start : at + 1] = [*[""] * (at - start), f"@{who}{words[at][len(noun) :]}"]
        return re.sub(r"\b(?:the|an?) (?=@)", "", " ".join(words)).split()

    def in_names(self, doer: int, words: Sequence[str]) -> str:
        """As written, but with names for "him" and for a "her" that is no possessive."""
        named = []
        for at, word in enumerate(words):
            is_object = word == "him" or (word == "her" and stripped(words[at:], False).words[:1] == ("her",))
            other = self._company.other(doer, word) if is_object else None
            named.append(word if other is None else f"@{other}")
        return self._company.in_names(named)

    def _owner(self, mention: Mention, user: int | None) -> str:
        """As someone's number, such as "@1's". Empty if it is not known."""
        if mention.whose not in POSSESSIVES:
            return mention.whose
        if user is None or mention.whose == "their":
            return ""
        owner = (
            user if self._company.is_own(user, mention.whose) else self._company.other(user, mention.whose)
        )
        return "" if owner is None else f"@{owner}'s"

    def _with_people(self, doer: int, words: Sequence[str], is_own: bool) -> Iterator[str]:
        for word in words:
            pronoun = word.removesuffix("'s")
            is_possessive = pronoun in POSSESSIVES and pronoun != word
            if word == f"@{doer}'s" or (is_possessive and is_own and self._company.is_own(doer, pronoun)):
                continue
            if is_possessive or word in ("him", "her", "them"):
                other = self._company.other(doer, pronoun)
                yield word if other is None else f"@{other}{word[len(pronoun) :]}"
            else:
                yield word
