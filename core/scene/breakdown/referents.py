"""Puts people and things in place of the words that stand for them: "him", "it", "her mother", "her hand"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.scene.breakdown.company import Company
from core.scene.breakdown.mentions import BODY, POSSESSIVES, Mention, Stripped, as_a_prop, is_owner, stripped
from core.scene.breakdown.properties import Properties
from core.scene.record.traits import person_noun

CLAUSES_REMEMBERED = 4
"""How far back "it" may reach."""


class Referents:
    def __init__(self, company: Company, properties: Properties) -> None:
        self._company, self._properties = company, properties
        self._earlier: list[list[Mention]] = []
        """The things of the last clauses, the latest first."""

    def note(self, said: Stripped) -> None:
        """After a clause. If it is about a part of the body, "it" is no longer a prop."""
        things = [replace(each, whose="", is_new=False) for each in said.mentions]
        if "it" in said.words and self._earlier:
            self._earlier[0] += things
        elif things or BODY & {*said.words[1:]} - {"back", "eyes", "head"}:
            self._earlier = [things or [Mention("", "", "", "body")], *self._earlier][:CLAUSES_REMEMBERED]

    def hears(self, props: Sequence[Mention]) -> None:
        """After a line. "It" may be the last prop that the line names."""
        earlier = [each for each in self._earlier if each[0].role != "body"]
        self._earlier = [*([each] for each in props[-1:]), *earlier][:CLAUSES_REMEMBERED]

    def it(self, doer: int) -> list[Mention]:
        """What "it" may be, the likeliest first."""
        things: list[Mention] = []
        for each in self._earlier:
            if each[0].role == "body":
                return things
            things += each
        return [*things, *self._properties.held_by(self._company.people[doer].name)]

    def named(self, mention: Mention, user: int | None, act: str = "") -> str:
        whose = self._owner(mention, user)
        owner = self._company.people[int(whose[1:-2])].name if whose else None
        return self._properties.named(
            mention, owner, None if user is None else self._company.people[user].name, act
        )

    def variants(self, doer: int, said: Stripped) -> Iterator[Stripped]:
        """The words with each thing that "it" may be, with "her hand" as her own and as another's, and with
        a coat or a picture as a prop. The likeliest come first."""
        things = self.it(doer)
        pronouns = ("it", "one", *["them"] * (bool(things) and things[0].noun.endswith("s")))
        at = next((n for n, each in enumerate(said.words) if n and each in pronouns), 0)
        for thing in (*things * bool(at), None):
            words, mentions = list(said.words), (*said.mentions, *filter(None, [thing]))
            if thing:
                words[at] = thing.token(len(said.mentions))
            for each in dict.fromkeys((mentions, tuple(map(as_a_prop, mentions)))):
                for is_own in (True, False) if {*words} & {"his's", "her's"} else (True,):
                    people = self._with_people(doer, _with_tokens(words, each), is_own)
                    yield Stripped(tuple(people), each, said.adverbs)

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


def _with_tokens(words: Sequence[str], mentions: Sequence[Mention]) -> list[str]:
    """With each thing as `mentions` has it. A prop has no possessive before it."""
    tokens = [
        mentions[n := int(each[1:].split(":")[0])].token(n) if each[0] == "#" else each for each in words
    ]
    following = [*tokens[1:], ""]
    return [
        each
        for each, after in zip(tokens, following, strict=True)
        if not (each.endswith("'s") and ":held:" in after)
    ]
