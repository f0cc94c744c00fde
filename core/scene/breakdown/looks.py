"""Makes a look follow a script's words: "NORA (50s, cardigan over nurse's scrubs)"."""

import re

import numpy as np

from core.body.look import Look, Worn
from core.body.wardrobe import SLOT_OF, wearing
from core.scene.breakdown.mentions import NOUNS
from core.scene.breakdown.people import described
from core.scene.breakdown.sheet import Person
from core.scene.record.traits import Traits

_AGES = {2: 0.04, 8: 0.33, 11: 0.43, 16: 0.62, 23: 0.72, 30: 0.78, 42: 0.81, 55: 0.85, 75: 0.91, 90: 0.98}
"""The body builder's `age` for an age in years, as the shipped looks have it."""
NEAR_ENOUGH = 0.025
"""A body whose `age` is this near is kept, since a new one takes a while to build."""
_GREYING = {50: 0.0, 60: 0.55, 72: 1.0}
_GREY = (0xB9, 0xB7, 0xB2)
_HAIR = {"blonde?|fair": "#c9a55c", "red|ginger|auburn": "#8f4526", "gr[ae]y(?:ing)?|silver|white": "#b9b7b2"}
_STYLES = {
    "bald|shaved head": "bald",
    "balding": "receding",
    "ponytail": "ponytail",
    "pigtails|braids": "pigtails",
}
_STYLES |= {"bun": "bun", "afro": "afro", "curl[sy]": "curls", "crew ?cut|buzz ?cut": "crew_cut"}


def traits_of(person: Person) -> Traits:
    years = (
        None if person.age is None else range(person.age - person.age // 6, person.age + person.age // 4 + 1)
    )
    return Traits(person.sex, years or person.years)


def says_how_one_looks(words: str) -> bool:
    person, garments = described(Person(""), words), "|".join((*NOUNS["clothes"], *_STYLES, "hair", "beard"))
    return bool(person.sex or person.age or person.years or re.search(rf"\b(?:{garments})\b", words.lower()))


def tailored(look: Look, person: Person) -> Look:
    """`look` is the nearest of those that ship."""
    gender = {"she": 1.0, "he": 0.0}.get(person.sex or "", look.proportions.gender)
    if abs(gender - look.proportions.gender) >= 0.5:
        hair = look.hair.but(kind="ponytail" if gender else "short")
        look = look.but(
            proportions=look.proportions.but(gender=gender),
            hair=hair,
            face=look.face.but(beard=0, moustache=False),
        )
    if person.age is not None:
        look = _aged(look, person.age)
    return _groomed(_clothed(look, person.about.lower()), person.about.lower())


def _aged(look: Look, years: int) -> Look:
    age = round(float(np.interp(years, list(_AGES), list(_AGES.values()))), 2)
    if abs(age - look.proportions.age) > NEAR_ENOUGH:
        look = look.but(proportions=look.proportions.but(age=age))
    now, was = (
        float(np.interp(each, list(_GREYING), list(_GREYING.values()))) for each in (years, look.age_years)
    )
    share, colour = max(now - was, 0), bytes.fromhex(look.hair.colour[1:])
    mixed = bytes(round(own + share * (grey - own)) for own, grey in zip(colour, _GREY, strict=True))
    return look.but(age_years=years, hair=look.hair.but(colour=f"#{mixed.hex()}"))


def _clothed(look: Look, about: str) -> Look:
    for words, garments in NOUNS["clothes"].items():
        if not (found := re.search(rf"(?<![\w-])(?:{words})(?![\w-])", about)):
            continue
        before = " ".join(about[: found.end()].split(",")[-1].split()[-3:])
        if re.search(r"\bno\b|without", before):
            continue
        said = next(
            (colour for names, colour in NOUNS["colours"].items() if re.search(rf"\b(?:{names})\b", before)),
            None,
        )
        parts = [each.split(":") for each in garments.split()]
        for kind, usual in parts:
            colour = said if said and usual == parts[0][1] else usual
            look = wearing(look, SLOT_OF[kind], Worn(kind=kind, colour=colour))
            # A jacket that came with the look would hide what the script names.
            if SLOT_OF[kind] == "top" and not _names_an_overgarment(about):
                look = wearing(look, "over", None)
    return look


def _names_an_overgarment(about: str) -> bool:
    over = (
        words for words, garments in NOUNS["clothes"].items() if SLOT_OF[garments.split(":")[0]] == "over"
    )
    return bool(re.search(rf"\b(?:{'|'.join(over)})\b", about))


def _groomed(look: Look, about: str) -> Look:
    for words, colour in _HAIR.items():
        if re.search(rf"\b(?:{words})[- ](?:hair|curls|bun|bob|beard)", about):
            look = look.but(hair=look.hair.but(colour=colour))
    for words, kind in _STYLES.items():
        if re.search(rf"\b(?:{words})\b", about):
            look = look.but(hair=look.hair.but(kind=kind))
    beard = (
        1.0
        if re.search(r"\bbeard", about)
        else 0.4
        if re.search("stubbl|unshaven", about)
        else look.face.beard
    )
    return look.but(
        face=look.face.but(beard=beard, moustache=look.face.moustache or bool(re.search("mo?ustache", about)))
    )
