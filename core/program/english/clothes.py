"""Parses clauses in which something is put on, taken off or adjusted."""

import re
from collections.abc import Mapping

from core.program.english.clause import Clause
from core.program.english.legs import person
from core.program.english.readers import read_by_first
from core.program.english.things import mentioned
from core.program.planning import named_targets
from core.program.planning.step_builder import Named, StepBuilder

_WHO = r"(?:@\d|them)"
_ADJUSTS = "adjust(?:s|ed|ing)?|straighten"
_PARTS: Mapping[str, str] = {
    "tie": "tie",
    "collar": "collar",
    "sleeves": "sleeves?|cuffs?",
    "buttons": "buttons?",
    "laces": "(?:shoe)?laces?",
    "hat": "hat|cap",
    "glasses": "glasses|spectacles",
    "belt": "belt",
    "clothes": "clothes|coat|jacket|shirt|dress|skirt",
}


def read_clothes(clause: Clause, plan: StepBuilder) -> bool:
    return read_by_first((_adjust, _put_on, _take_off), clause, plan)


def _adjust(clause: Clause, plan: StepBuilder) -> str | None:
    if not clause.take(_ADJUSTS):
        return None
    if not (part := next((part for part, words in _PARTS.items() if clause.take(words)), None)):
        return None
    other = person(clause, plan)
    says = f"adjusts {{who}}'s {part}" if other else f"adjusts the {part}"
    return named_targets.do(plan, "adjust", says, other=other, part=part)


def _garments(clause: Clause, plan: StepBuilder) -> list[Named]:
    """The things that the clause names, which then stand as "it" in its text."""
    before = clause.text.split()
    if things := mentioned(clause, plan, "held"):
        after = clause.text.split()
        at = next((n for n, word in enumerate(after) if word != before[n]), len(after))
        clause.text = " ".join([*after[:at], "it", *after[at:]])
        return things
    clause.text = re.sub(r"\b(put|take|pull|slip) them\b", r"\1 it", clause.text)
    return plan.targets("held")[:1]


def _put_on(clause: Clause, plan: StepBuilder) -> str | None:
    if not clause.has("put|pull|slip|wrap|drape") or not (things := _garments(clause, plan)):
        return None
    if clause.take(rf"(?:put|wrap|drape)s? it (?:on|over|a?round)(?= {_WHO}(?: head| shoulders?| neck)?$)"):
        clause.drop("head|shoulders?|neck")
        return named_targets.do(plan, "put_on", "puts {thing} on {who}", things, person(clause, plan))
    if not clause.take("(?:put|pull|slip)s? (?:(?:back )?on it|it (?:back )?on(?: again)?$)"):
        return None
    return named_targets.do(plan, "put_on", "puts on {thing}", things)


def _take_off(clause: Clause, plan: StepBuilder) -> str | None:
    if not clause.has("take|pull|slip|removes?") or not (things := _garments(clause, plan)):
        return None
    if clause.take(f"take it off(?= {_WHO}$)|take off(?= @\\d it$)"):
        why = named_targets.do(plan, "take_off", "takes {thing} off {who}", things, person(clause, plan))
        # What they only hold is taken from them, which another reader does.
        return None if why and things[0].whose == "theirs" and not things[0].is_worn else why
    if clause.take("(?:take|pull|slip)s? (?:off it|it off(?: again)?$)") or (
        any(each.is_worn for each in things) and clause.take("removes? it$")
    ):
        return named_targets.do(plan, "take_off", "takes off {thing}", things)
    return None
