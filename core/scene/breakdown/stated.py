"""Turns a deed that is stated in an act's own wording into what the rules would make of a clause."""

from dataclasses import replace

from core.scene.breakdown.acts import ACTS, acts_of
from core.scene.breakdown.clauses import Clause
from core.scene.breakdown.company import Company
from core.scene.breakdown.frames import Fit
from core.scene.breakdown.mentions import PLACES, Mention, as_a_prop, stripped, thing_called
from core.scene.breakdown.predicates import Predicates, Reckoning
from core.scene.breakdown.wordings import CARRIES_IN, Stated
from core.scene.breakdown.words import GARMENT_PARTS, PARTS

_IN_HAND = acts_of("fetches", "keeps", "lets_go", "hands_on")


def reckoned(stated: Stated, doer: int, company: Company, predicates: Predicates) -> tuple[Clause, Reckoning]:
    """Where several acts share a wording, as sitting on a chair and on a table do, the rules choose."""
    act, blanks = "enter" if stated.act == CARRIES_IN else stated.act, stated.blanks
    thing, place = (_mention(blanks.get(each, ""), company) for each in ("thing", "place"))
    words = stated.words
    for number in sorted(company.known, key=lambda each: -len(company.name(each))):
        words = words.replace(company.name(number), f"@{number}")
    clause = Clause((f"@{doer}",), tuple(words.removeprefix("is ").split()), meanwhile=stated.meanwhile)
    ruled = predicates.reckon(doer, clause)
    if (
        ruled
        and len(ruled.fit.acts) == 1
        and ruled.fit.acts[0] in ACTS
        and ACTS[ruled.fit.acts[0]].says == ACTS[act].says
    ):
        act = act if stated.is_a_position and not ACTS[ruled.fit.acts[0]].opens else ruled.fit.acts[0]
    part = blanks.get("part", "")
    fit = Fit(
        (act,),
        thing and (as_a_prop(thing) if act in _IN_HAND or thing.role == "worn" else thing),
        place and (as_a_prop(place) if place.role == "worn" else place),
        company.number(blanks["who"]) if "who" in blanks else None,
        GARMENT_PARTS.get(part, part) if act == "adjust" else PARTS.get(part, part),
    )
    return replace(clause, is_a_state=stated.is_a_position), Reckoning(fit, stripped(clause.words))


def hindrance(found: Reckoning) -> str:
    """Why it can't be done, if it can't."""
    thing = found.fit.thing
    is_fixed = thing is not None and thing.role not in ("held", "unknown", "worn", "spot")
    return "it can't be carried" * (is_fixed and found.fit.acts[0] in _IN_HAND)


def _mention(words: str, company: Company) -> Mention | None:
    """Of "the light switch" or "Nora's glass"."""
    if not words:
        return None
    owner, _, noun = ("", "", words[4:]) if words.startswith("the ") else words.rpartition("'s ")
    whose, whole, head = owner and f"@{company.number(owner)}'s", noun.replace(" ", "_"), noun.split()[-1]
    known = thing_called(whole, True) or thing_called(head, True)
    return replace(known or Mention(head, head, "", "spot" if head in PLACES else "unknown"), whose=whose)
