"""Chooses the seat for someone who is to sit and then use a thing, where the words leave it open."""

import re
from dataclasses import replace
from itertools import pairwise

from core.motion.verbs.things.fetching import USED_SEATED
from core.program.planning.floor import distance
from core.program.planning.named_targets import in_words
from core.program.planning.step_builder import Named, Outcome, StepBuilder
from grammars.vocabulary import SET_ACTIONS, VERBS

SEATS_TRIED = 3
_ANYWHERE = re.compile(
    r"\b(?:sits?|takes? a seat)(?: down)?(?: (?:on|in) an? (\w+))?\s*(?:[,.;]|and\b|then\b|to\b)", re.I
)


def sit_by_it(plan: StepBuilder, first: int, text: str) -> None:
    """Of the seats nearest to the thing, the one with which the steps from `first` are soonest done."""
    errands = [n for n in range(first, len(plan.steps)) if VERBS[plan.steps[n].verb].legs]
    if not (plan.foresee and (said := _ANYWHERE.search(text)) and (pair := list(pairwise(errands))[-1:])):
        return
    sit, use = (plan.steps[n] for n in pair[0])
    if sit.verb != "sit" or set(sit.args) != {"on"} or use.verb not in USED_SEATED:
        return
    if isinstance(best := plan.foresee(plan.steps), str) or not (thing := _used(plan, best)):
        return
    seats = [each for each in plan.things if each.role == "seat" and said[1] in (None, "seat", each.kind)]
    for seat in sorted(seats, key=lambda each: distance(each.place, thing.place))[:SEATS_TRIED]:
        steps, english = list(plan.steps), SET_ACTIONS["sit_on"].format(thing=in_words(seat.name))
        steps[pair[0][0]] = replace(sit, args={"on": seat.name}, english=english)
        if not isinstance(tried := plan.foresee(steps), str) and tried.ticks < best.ticks:
            plan.steps, best = steps, tried
    plan.place, plan.heading, plan.posture = best.place, best.heading, best.posture


def _used(plan: StepBuilder, outcome: Outcome) -> Named | None:
    return next(
        (each for each in plan.things if each.name in outcome.moved[-1:] and each.whose == "free"), None
    )
