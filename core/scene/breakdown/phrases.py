"""Sorts the words after a verb into its objects, its prepositional phrases and its particles."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.scene.breakdown.mentions import PREPOSITIONS, Mention, Stripped
from core.scene.breakdown.words import CLASSES, PARTS

_LINKS = (
    "in front of", "as far as", "out of", "next to", "away from", "across from"
)  # fmt: skip
_SAME_LINKS = {"on to": "onto", "in to": "into", "upon": "on", "underneath": "under", "off of": "off"}
_SAME_LINKS |= {
    "close to": "near",
    "atop": "on",
    "on top of": "on",
    "alongside": "beside",
    "beneath": "under",
    "within": "in",
}
_PREPOSITIONS = PREPOSITIONS - {"away", "aside"} | {each.replace(" ", "_") for each in _LINKS}
PRONOUNS = ("self", "it", "him", "her", "them", "one", "another", "something")
"""Those that are left stand for nobody and nothing that we know."""
_BOTH = frozenset(("up", "down", "on", "off", "out", "over", "in", "around", "round", "across", "along"))
"""Prepositions that may also be particles: "puts on the hat", but "sits on the chair"."""


@dataclass(frozen=True)
class Phrase:
    """A person, a thing or any other word, with the preposition before it."""

    link: str
    word: str
    thing: Mention | None = None
    who: int | None = None
    """The person that it is."""
    owner: int | None = None
    """Whose it is, if it is not the doer's."""
    is_a_noun: bool = True
    is_needed: bool = False
    """Whether a reading must account for it."""


def parsings(said: Stripped) -> Iterator[tuple[Phrase, ...]]:
    """The phrases as they stand, and then with the first preposition as a particle before an object."""
    yield _with_objects(phrases := tuple(_phrases(said)))
    first = next((at for at, each in enumerate(phrases) if each.is_a_noun), None)
    if first is not None and (link := phrases[first].link) in _BOTH:
        particle = Phrase("", link, is_a_noun=False, is_needed=link not in ("up", "down", "out", "off"))
        yield _with_objects(
            (*phrases[:first], particle, replace(phrases[first], link=""), *phrases[first + 1 :])
        )


def _with_objects(phrases: Sequence[Phrase]) -> tuple[Phrase, ...]:
    """The first noun is an object unless it has a preposition, and so is a thing right after a person."""
    marked = list(phrases)
    at = next(
        (at for at, each in enumerate(marked) if each.is_a_noun and (each.link or not _is_a_measure(each))),
        None,
    )
    if at is not None and not marked[at].link:
        is_double = marked[at].who is not None and any(
            each.thing and not each.link for each in marked[at + 1 : at + 2]
        )
        marked[at : at + 1 + is_double] = (
            replace(each, is_needed=True) for each in marked[at : at + 1 + is_double]
        )
    return tuple(marked)


def _is_a_measure(phrase: Phrase) -> bool:
    return phrase.word in CLASSES["measure"] and phrase.word not in PARTS


def _phrases(said: Stripped) -> Iterator[Phrase]:
    link, owner = "", None
    for word in _joined(said.words[1:]):
        if word.endswith("'s"):
            owner = int(word[1:-2]) if word[0] == "@" else None
        elif word in _PREPOSITIONS:
            yield from _particle(link)
            link = word
        elif word[0] == "#":
            thing = said.mentions[int(word[1:].split(":")[0])]
            yield Phrase(link, thing.noun, thing, owner=owner)
            link, owner = "", None
        elif word[0] == "@":
            yield Phrase(link, word, who=int(word[1:]))
            link, owner = "", None
        elif word in said.nouns or word in PRONOUNS or word in PARTS or word in CLASSES["floor"]:
            yield Phrase(link, word, owner=owner)
            link, owner = "", None
        else:
            yield from _particle(link)
            yield from _particle(word)
            link = ""
    yield from _particle(link)


def _particle(word: str) -> Iterator[Phrase]:
    yield from (Phrase("", each, is_a_noun=False) for each in word.split("_") if each)


def _joined(words: Sequence[str]) -> list[str]:
    """With one word for each preposition of several."""
    text = f" {' '.join(words)} "
    for each, same in (*_SAME_LINKS.items(), *((each, each.replace(" ", "_")) for each in _LINKS)):
        text = text.replace(f" {each} ", f" {same} ")
    return text.split()
