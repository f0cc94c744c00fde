"""Matches a clause against the rows of `frames.toml`."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from core.scene.breakdown.acts import table
from core.scene.breakdown.mentions import PIECES, PLACES, STORES, Mention, Stripped, as_a_prop
from core.scene.breakdown.phrases import PRONOUNS, Phrase, parsings
from core.scene.breakdown.words import CLASSES, GARMENT_PARTS, LISTS, PARTS, WORDS, base_forms, verbs_in
from core.world.worn import GARMENTS

ANY_VERB = "*"
_FURNITURE = ("seat", "surface", "fixed", "door")
_SURENESS = {"unknown": 0.6, "spot": 0.5, "abstract": 0.4}
"""An idiom is preferred to a frame whose thing is as vague as this."""
_ROOMS = frozenset(WORDS["words"]["room"].strip("()").split("|"))


@dataclass(frozen=True)
class Slot:
    links: tuple[str, ...]
    """Its prepositions. It has none if it is an object."""
    types: tuple[str, ...]
    fills: str = ""
    is_optional: bool = False
    is_a_particle: bool = False


@dataclass(frozen=True)
class Frame:
    rank: int
    slots: tuple[Slot, ...]
    acts: tuple[str, ...]
    is_a_stand_in: bool
    is_any_verb: bool

    @cached_property
    def small_words(self) -> list[tuple[str, ...]]:
        """The prepositions or particles of each slot that must have one."""
        needed = (each for each in self.slots if not each.is_optional)
        return [each.links or each.types for each in needed if each.links or each.is_a_particle]


@dataclass(frozen=True)
class Fit:
    """What a clause is read as."""

    acts: tuple[str, ...]
    thing: Mention | None = None
    place: Mention | None = None
    who: int | None = None
    part: str = ""
    weight: float = 0
    """How many of the clause's words it accounts for."""
    is_a_stand_in: bool = False
    is_any_verb: bool = False
    left_out: tuple[Phrase, ...] = ()
    """The phrases that say where something goes or comes from, and that it has no slot for."""
    rank: int = 0
    """Of its row."""


@cache
def frames_by_verb() -> Mapping[str, list[Frame]]:
    found = defaultdict(list)
    for rank, (row, acts) in enumerate(table("frames").items()):
        verbs, _, slots = row.partition(":")
        is_a_stand_in = acts.endswith("?")
        names, is_any_verb = tuple(acts.rstrip("?").split()), is_a_stand_in and verbs == ANY_VERB
        frame = Frame(rank, tuple(map(_slot, slots.split())), names, is_a_stand_in, is_any_verb)
        for verb in dict.fromkeys(verbs_in(verbs)):
            found[verb].append(frame)
    return dict(found)


def frame_for(said: Stripped) -> Fit | None:
    """The first row that fits. `said` opens with a verb."""
    frames = _frames_of(said.words[0])
    firsts = (_first_fit(frames, each) for each in parsings(said))
    return min(filter(None, firsts), key=lambda each: (each.is_a_stand_in, each.rank), default=None)


@lru_cache(maxsize=20_000)
def _frames_of(word: str) -> list[Frame]:
    verbs = (*base_forms(word), ANY_VERB)
    ranked = {each.rank: each for verb in verbs for each in frames_by_verb().get(verb, ())}
    return [ranked[rank] for rank in sorted(ranked)]


def _first_fit(frames: Sequence[Frame], phrases: Sequence[Phrase]) -> Fit | None:
    small_words = {each.link or each.word for each in phrases}
    likely = (frame for frame in frames if not any(map(small_words.isdisjoint, frame.small_words)))
    return next(filter(None, (_fitted(frame, phrases) for frame in likely)), None)


def _slot(text: str) -> Slot:
    links, _, rest = text.lstrip("?").rpartition(">")
    fills, _, types = rest.partition("=") if rest.startswith(("thing=", "place=")) else ("", "", rest)
    if types[0] == "+":
        return Slot((), tuple(types[1:].split("|")), "", text[0] == "?", is_a_particle=True)
    return Slot(tuple(filter(None, links.split("|"))), tuple(types.split(",")), fills, text[0] == "?")


def _fitted(frame: Frame, phrases: Sequence[Phrase]) -> Fit | None:
    filled, left = list[tuple[Slot, Phrase]](), list(phrases)
    for slot in frame.slots:
        taken = next(((each, as_) for each in _open_to(slot, left) if (as_ := _as_type(slot, each))), None)
        if taken:
            left.remove(taken[0])
            filled.append((slot, taken[1]))
        elif not slot.is_optional:
            return None
    if any(each.is_needed for each in left):
        return None
    fit = Fit(frame.acts, is_a_stand_in=frame.is_a_stand_in, is_any_verb=frame.is_any_verb, rank=frame.rank)
    for slot, phrase in filled:
        fit = _filled(fit, slot, phrase)
    goals = (each for each in left if each.link in LISTS["goals"])
    fit = replace(
        fit, left_out=tuple(each for each in goals if each.thing or (each.who, each.owner) != (None, None))
    )
    # As for an idiom, the particles on the way to its last phrase count.
    is_vague = fit.thing is not None and not fit.thing.kind
    last = max(
        (at for at, each in enumerate(phrases) if each.link and each not in left and not is_vague), default=0
    )
    return replace(
        fit, weight=fit.weight + sum(each in left and not each.is_a_noun for each in phrases[:last])
    )


def _open_to(slot: Slot, phrases: Sequence[Phrase]) -> list[Phrase]:
    """Objects are taken in their order."""
    if slot.links:
        return [each for each in phrases if each.link in slot.links]
    bare = [each for each in phrases if not each.link]
    objects = [each for each in bare if each.is_a_noun and each.is_needed]
    return objects[:1] + [each for each in bare if not each.is_a_noun or each.word in CLASSES["measure"]]


@lru_cache(maxsize=50_000)
def _as_type(slot: Slot, phrase: Phrase) -> Phrase | None:
    """The phrase as the slot takes it: a coat or a picture may have become a prop, and a corner a spot."""
    if slot.is_a_particle:
        return phrase if not phrase.is_a_noun and phrase.word in slot.types else None
    ways = [phrase]
    if (
        phrase.thing
        and not (slot.types == ("spot",) and phrase.thing.role == "worn")
        and (prop := as_a_prop(phrase.thing)) != phrase.thing
    ):
        ways.append(replace(phrase, thing=prop))
    if phrase.is_a_noun and not (
        phrase.thing or phrase.word in PARTS or phrase.word in PRONOUNS or phrase.word[0] == "@"
    ):
        role = "spot" if phrase.word in PLACES else "unknown" if phrase.word in PIECES else "abstract"
        ways.append(replace(phrase, thing=Mention(phrase.word, phrase.word, "", role)))
    return next((each for each in ways for name in slot.types if _is(name, each)), None)


def _is(name: str, phrase: Phrase) -> bool:
    name, _, detail = name.partition(".")
    if name[0] == "'":
        return phrase.word == name[1:]
    if name in ("mine", "theirs"):
        # "Takes her coat" takes the coat, and "takes her sleeve" takes hold of her.
        is_worn = (
            name == "theirs"
            and _has_role(phrase, "worn")
            and (bool(phrase.link) or not _is_carriable(phrase))
        )
        is_a_part = phrase.word in PARTS and phrase.is_a_noun and not phrase.thing
        is_named = phrase.word == detail.lstrip("=") or PARTS.get(phrase.word) == detail
        return (phrase.owner is None) == (name == "mine") and (is_named if detail else is_a_part or is_worn)
    if name in _TYPES:
        return _TYPES[name](phrase) and (not detail or GARMENT_PARTS.get(phrase.word) == detail)
    if name in CLASSES:
        return phrase.word in CLASSES[name] and (name != "cloth" or _has_role(phrase, "held"))
    return phrase.thing is not None and name in (phrase.thing.kind, phrase.thing.role)


def _has_role(phrase: Phrase, *roles: str) -> bool:
    return phrase.thing is not None and phrase.thing.role in roles


def _is_carriable(phrase: Phrase) -> bool:
    return phrase.thing is not None and as_a_prop(phrase.thing).role == "held"


def _is_being_worn(phrase: Phrase) -> bool:
    """ "his coat" and "the collar" are, and "a coat" is not."""
    is_owned = phrase.thing is not None and bool(phrase.thing.whose)
    return _has_role(phrase, "worn") and (is_owned or not _is_carriable(phrase))


def _is_a_pocket(phrase: Phrase) -> bool:
    return phrase.word in CLASSES["pocket"] or _has_role(phrase, "worn")


_TYPES: Mapping[str, Callable[[Phrase], bool]] = {
    "who": lambda each: each.who is not None,
    "self": lambda each: each.word == "self",
    "held": lambda each: _has_role(each, "held", "unknown"),
    "prop": lambda each: _has_role(each, "held"),
    "furniture": lambda each: _has_role(each, *_FURNITURE),
    "spot": lambda each: _has_role(each, *_FURNITURE, "held", "unknown", "spot"),
    "any": lambda each: (
        _has_role(each, *_FURNITURE, "held", "unknown") or (_has_role(each, "spot") and bool(each.link))
    ),
    "store": lambda each: each.thing is not None and each.thing.kind in STORES,
    "garment": lambda each: each.thing is not None and each.thing.kind in GARMENTS,
    "worn": lambda each: _is_being_worn(each) and each.owner is None,
    "their_worn": lambda each: _has_role(each, "worn") and each.owner is not None,
    "pocket": lambda each: _is_a_pocket(each) and each.owner is None,
    "their_pocket": lambda each: _is_a_pocket(each) and each.owner is not None,
    "word": lambda each: _has_role(each, "abstract", "spot"),
    "site": lambda each: _has_role(each, "spot"),
    "room": lambda each: each.word in _ROOMS,
}


def _filled(fit: Fit, slot: Slot, phrase: Phrase) -> Fit:
    words = 1 + len(phrase.link.split("_")) * bool(phrase.link)
    fit = replace(
        fit, weight=fit.weight + words * _SURENESS.get(phrase.thing.role if phrase.thing else "", 1)
    )
    if slot.fills:
        fit = replace(fit, thing=phrase.thing) if slot.fills == "thing" else replace(fit, place=phrase.thing)
    if fit.who is None:
        fit = replace(fit, who=phrase.owner if phrase.who is None else phrase.who)
    if (_has_role(phrase, "worn") or _is("garment", phrase)) and not (fit.part or slot.fills or phrase.owner):
        return replace(fit, part=GARMENT_PARTS.get(phrase.word, "clothes"))
    return replace(fit, part=PARTS.get(phrase.word, fit.part)) if phrase.is_a_noun and not slot.fills else fit
