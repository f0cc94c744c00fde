"""Chooses between the model's and the rules' readings of a direction, and marks what to check."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.models.messages.requests import Answer
from core.scene.breakdown.reader import Reader
from core.scene.breakdown.sheet import Reading
from core.scene.breakdown.wordings import NO_MOVEMENT, Stated, movements, stated_in

SURE, CONFIRMS, LIKELY = 0.6, 0.5, 0.02
"""How probable the model must find its answer: to overrule the rules with no mark, to agree with them with
no mark, and to overrule them at all. A long answer is less probable, and is more often wrong too."""


def weighed(reader: Reader, blank: Reading, answer: Answer | None) -> Reading:
    """Both are tried on copies of the reader, which then takes in the one that is chosen."""
    stated = stated_in(answer.words, reader.names) if answer else []
    if not answer or not (stated or answer.words == NO_MOVEMENT):
        return reader.by_rules(blank)
    one, other = reader.copy(), reader.copy()
    restated = other.as_stated(ruled := one.by_rules(blank), stated)
    if _seen(ruled) == _seen(restated) and one.properties.opening_in_hand >= other.properties.opening_in_hand:
        reading = reader.by_rules(blank, is_confirmed := answer.probability >= CONFIRMS)
        unsure = ("the model is not sure of it",) * (not is_confirmed)
        return replace(reading, doubts=reading.doubts or _loose(stated) or unsure)
    is_weak = answer.probability < (SURE if _is_closer(ruled, restated) else LIKELY)
    if is_weak and not ruled.mark:
        return replace(reader.by_rules(blank), doubts=(f"the model reads it as: {restated}",))
    reading = reader.as_stated(ruled, stated)
    rival = [f"the model is not sure, and the rules read it as: {ruled}"] * (answer.probability < SURE)
    return replace(reading, doubts=(*(reading.doubts or _loose(stated)), *rival))


def _is_closer(ruled: Reading, restated: Reading) -> bool:
    """Whether the rules keep more of the text: a deed that the model leaves out, or the writer's verbs."""
    ours, theirs = movements(ruled), movements(restated)
    if [each.who for each in ours] != [each.who for each in theirs]:
        return bool(theirs) and {*_seen(restated)[0]} < {*_seen(ruled)[0]}
    words = re.findall(r"\w+", ruled.text.lower())
    own, other = (sum(each.told.split()[0] in words for each in deeds) for deeds in (ours, theirs))
    return own > other


def _seen(reading: Reading) -> tuple[list[str], bool]:
    return [str(replace(each, manner="")) for each in movements(reading)], bool(reading.undone)


def _loose(stated: Sequence[Stated]) -> tuple[str, ...]:
    return tuple(f"“{each.words}” is the nearest movement that we have" for each in stated if each.is_loose)
