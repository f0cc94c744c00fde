"""Finds who is related by blood, so that a family can look like one."""

import re

from core.body.look import Look
from core.scene.breakdown.sheet import Breakdown

_KIN = re.compile(
    r"(?:\b(?:his|her|their)|\w['’]s) (?:(?:big|little|older|elder|younger|twin|kid|baby|teenage) )?"
    r"(?:(?:grand)?(?:mother|father|son|daughter)|mum|mom|dad|brother|sister|uncle|aunt|niece|nephew)\b"
    r"(?!['’-])",
    re.I,
)


def families_of(found: Breakdown) -> list[set[str]]:
    """By name. "Her brother DENNIS" is kin to whoever the direction before was about."""
    families, last = list[set[str]](), tuple[str, ...]()
    for reading in found.readings:
        if kin := _KIN.search(reading.text):
            others = (each.other for each in reading.deeds if each.other)
            is_the_subject = kin.start() == 0
            family = {*reading.about, *(last[:1] if is_the_subject else others)}
            joined = [each for each in families if each & family]
            families = [*(each for each in families if each not in joined), family.union(*joined)]
        last = reading.about or last
    return [each for each in families if len(each) > 1]


def resembling(look: Look, relative: Look) -> Look:
    ancestry = {name: getattr(relative.proportions, name) for name in ("african", "asian", "caucasian")}
    return look.but(skin=relative.skin, eyes=relative.eyes, proportions=look.proportions.but(**ancestry))
