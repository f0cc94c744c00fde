"""Turns a deed that is stated in an act's own wording into what the rules would make of a clause."""

from collections.abc import Sequence
from dataclasses import replace

from core.scene.breakdown.acts import ACTS, acts_of
from core.scene.breakdown.clauses import Clause
from core.scene.breakdown.company import Company
from core.scene.breakdown.frames import Fit
from core.scene.breakdown.mentions import BODY, PLACES, Mention, as_a_prop, is_worn, stripped, thing_called
from core.scene.breakdown.predicates import Predicates, Reckoning
from core.scene.breakdown.sheet import Deed
from core.scene.breakdown.wordings import CARRIES_IN, Stated
from core.scene.breakdown.words import CLASSES, GARMENT_PARTS, PARTS

_IN_HAND = acts_of("fetches", "keeps", "lets_go", "hands_on")
_TO_ONESELF = {"dress": "wear", "undress": "take_off", "touch_their": "touch_own", "rub_their": "rub_own"}
_NO_THINGS = frozenset((*PARTS, *CLASSES["floor"], *CLASSES["pocket"], *CLASSES["lights"], "time"))
_FURNITURE = ("seat", "surface", "fixed", "door")


def reckoned(
    stated: Stated, doer: int, company: Company, predicates: Predicates, ruled: Sequence[Deed]
) -> tuple[Clause, Reckoning]:
    """`ruled` are the deeds that the rules made of the same direction."""
    words, blanks = stated.words.removeprefix("is "), stated.blanks
    for number in sorted(company.known, key=lambda each: -len(company.name(each))):
        words = words.replace(company.name(number), f"@{number}")
    clause = Clause((f"@{doer}",), tuple(words.split()), "verb", stated.meanwhile, stated.is_a_position)
    act, part = _act(stated, predicates.reckon(doer, clause)), blanks.get("part", "")
    thing, place = (_mention(blanks.get(each, ""), company) for each in ("thing", "place"))
    if thing and (act in _IN_HAND or thing.role == "worn"):
        thing = _portable(thing)
    if "{place}" not in ACTS[act].says:
        # "Picks up the cup" leaves out that it was "from the counter".
        same = (
            each
            for each in ruled
            if (each.who, each.act, each.thing) == (stated.who, act, thing and thing.name)
        )
        place = next((thing_called(each.place, True) for each in same if each.place), None)
    fit = Fit(
        (act,),
        thing,
        place and (as_a_prop(place) if place.role == "worn" else place),
        company.number(blanks["who"]) if "who" in blanks else None,
        (GARMENT_PARTS if act == "adjust" else PARTS).get(part, part),
    )
    return clause, Reckoning(fit, stripped(clause.words))


def is_literal(stated: Stated) -> bool:
    """Not for "wipes the nose" or "lies on the floor", which have something else where a thing should be."""
    thing, place = (stated.blanks.get(each, "").rpartition(" ")[2] for each in ("thing", "place"))
    is_a_pocket = stated.act in ("take_from", "put_in") and (is_worn(place) or place in GARMENT_PARTS)
    if is_a_pocket or (thing in CLASSES["curtains"] and stated.act in ("open", "close")):
        return False
    return not any(each in _NO_THINGS and (each in BODY or not thing_called(each)) for each in (thing, place))


def hindrance(found: Reckoning) -> str:
    """Why it can't be done, if it can't."""
    is_fixed = found.fit.thing is not None and found.fit.thing.role in _FURNITURE
    return "furniture can't be carried" * (is_fixed and found.fit.acts[0] in _IN_HAND)


def _act(stated: Stated, ruled: Reckoning | None) -> str:
    """Where several acts share a wording, as sitting on a chair and on a table do, the rules choose."""
    act = "enter" if stated.act == CARRIES_IN else stated.act
    if stated.blanks.get("who") == stated.who:
        return _TO_ONESELF.get(act, act)
    theirs = ruled.fit.acts[0] if ruled and ruled.fit.acts else act
    is_alike = theirs in ACTS and ACTS[theirs].says == ACTS[act].says
    return theirs if is_alike and (ACTS[theirs].opens or not stated.is_a_position) else act


def _mention(words: str, company: Company) -> Mention | None:
    """Of "the light switch" or "Nora's glass"."""
    if not words:
        return None
    owner, _, noun = ("", "", words[4:]) if words.startswith("the ") else words.rpartition("'s ")
    whose, whole, head = owner and f"@{company.number(owner)}'s", noun.replace(" ", "_"), noun.split()[-1]
    known = thing_called(whole, True) or thing_called(head, True)
    if known and whole != head == known.kind and known.role == "held" and not thing_called(whole, True):
        # "The duffel bag" is not whatever bag was last used.
        known = replace(known, name=whole)
    return replace(known or Mention(head, head, "", "spot" if head in PLACES else "unknown"), whose=whose)


def _portable(thing: Mention) -> Mention:
    """A pump that is pocketed is no petrol pump. A mat is something flat, and a chair stays a chair."""
    thing = as_a_prop(thing)
    if thing.kind == "rug":
        return replace(thing, name=thing.noun, kind="letter", role="held")
    is_a_stand_in = thing.role in _FURNITURE and thing.kind not in thing.name and thing.role != "seat"
    return replace(thing, kind="", role="unknown") if is_a_stand_in else thing
