"""Parses clauses in which something is worked on with the hands, or held up or out. They need a scene."""

import re
from dataclasses import replace

from core.program.english.clause import Clause
from core.program.english.legs import person
from core.program.english.things import mentioned
from core.program.planning import actions, named_targets
from core.program.planning.step_builder import Named, Other, StepBuilder
from grammars.vocabulary.handwork import OTHERWISE, handwork_in_words

_WORDS = {
    "wipe": "(?:wipe|mop|clean|polish(?:es|ing)?|dusts?)(?: down| up)?",
    "scrub": "scrub",
    "wash": "wash(?: up)?",
    "sweep": "sweep(?: up)?",
    "work": "works? (?:on|at)",
    "sort": "sort(?: through| out)?",
    "count": "counts?(?: out)?",
    "wrap": "wrap(?: up)?",
    "turn_over": "turn over|turn(?= .+ over$)",
    "twist": "twist",
    "shake": "shake(?: out)?",
    "smooth": "smooth(?: out| down)?",
    "straighten": "straighten",
    "tap": "tap(?: on| at)?",
    "drum": "drum(?: fingers)? on",
    "bang": "bangs?(?: fist)? on",
    "touch": "touch",
    "rummage": "rummage (?:in|through)",
    "type": "type (?:on|at)",
    "stir": "stir",
    "chop": "chop(?: up)?",
    "cut": "cut(?:s|ting)?(?: up)?",
    "peel": "peel",
    "iron": "iron",
    "flip": "flip",
    "tear": "tears?(?: up)?",
    "crumple": "crumple(?: up)?",
    "fold": "fold(?: up)?",
    "flap": "flap",
    "sniff": "(?:sniff|smell)(?: at)?",
    "blow": "blows? on",
    "light": "lights?",
    "spray": "spray",
    "hold_up": "hold up|hold(?= .+ up(?: (?:to|for) .+)?$)",
    "hold_out": "hold out|hold(?= .+ out(?: (?:to|for|toward) .+)?$)",
    "hold_to": "hold(?= .+ to )",
    "show": "show",
    "point": "(?:point|aim)(?= .+ at )",
    "turn": "turn(?= .+ to(?:ward)? )",
    "clutch": "clutch",
}
"""For each `how`, the words that open a clause."""
_OPENING = "^(?:(?:s?he|i|they|is|still|just|start|begin|keep|continue|to) )*"
_LINK = re.compile(r"(?<!\S)(with|to|toward|at|for)(?!\S)")
_ADDS_NOTHING = {"clutch": "(?:to|against) chest", **dict.fromkeys(("tear", "fold"), "in (?:half|2)")}
_FOR_SOMEONE = ("hold_up", "hold_out", "hold_to", "show", "point", "turn")
_ELSEWHERE = (
    "on|onto|in|into|off|from|against|around|across|under|for|at|to|toward|away|open"
    "|hands?|arms?|fingers?|head|face|eyes|nose|mouth|hair|shoulders?"
)
"""With one of these beside the thing, something else is meant: "wipes her hands on the towel"."""


def read_handwork(clause: Clause, plan: StepBuilder) -> bool:
    found = (how for how, words in _WORDS.items() if clause.take(f"{_OPENING}(?:{words})"))
    if plan.scene is None or (how := next(found, None)) is None:
        return False
    clause.drop(_ADDS_NOTHING.get(how, "(?:with|in) hands?$"))
    first, link, second, *_ = *_LINK.split(clause.text, maxsplit=1), "", ""
    near, far = (replace(clause, text=each.strip()) for each in (first, second))
    is_bare = bool(near.take(OTHERWISE[how].split()[-1] + "s?")) if how in OTHERWISE else False
    things = [] if is_bare else _things(near, plan)
    near.drop({"turn_over": "over", "hold_up": "up", "hold_out": "out"}.get(how, "up|out"))
    is_bare |= how == "sweep" and not (things or near.left_over)
    if not (things or is_bare) or near.has(_ELSEWHERE) or _is_another_verb(how, clause, things):
        return False
    other, tool, to = person(near, plan), None, None
    if link == "with":
        tool = next(iter(_things(far, plan, "held")), None)
    elif how in (*_FOR_SOMEONE, "spray"):
        to = person(far, plan) or next(iter(mentioned(far, plan)), None)
        if not link and how in ("show", "hold_out"):
            to = other or actions.addressee(plan)
    if how in ("point", "turn", "hold_to") and to is None:
        return False
    clause.text = f"{near.text} {far.text}".strip()
    clause.trouble = _do(clause, plan, how, things, tool, to) or clause.trouble
    return True


def _things(clause: Clause, plan: StepBuilder, *roles: str) -> list[Named]:
    """Their own comes first. "It" is the last thing that was named, or else what they hold."""
    if found := [each for each in mentioned(clause, plan, *roles) if each.role != "mark"]:
        is_one_of_a_kind = found[0].name != found[0].kind and found[0].name.split("_")[0] in clause.said
        return found[:1] if is_one_of_a_kind else sorted(found, key=lambda each: each.whose != "mine")
    if not clause.take("it"):
        return []
    return [*plan.targets(), *(each for each in plan.things if each.whose == "mine")][:1]


def _is_another_verb(how: str, clause: Clause, things: list[Named]) -> bool:
    """To bang on a door is to knock."""
    is_knock = how == "bang" or (how == "tap" and re.search(r"\btap\w* (?:on|at)\b", clause.said))
    return bool(is_knock and things[0].kind in ("door", "window"))


def _do(
    clause: Clause,
    plan: StepBuilder,
    how: str,
    things: list[Named],
    tool: Named | None,
    to: Other | Named | None,
) -> str:
    """Returns why it can't be done, if it can't."""
    if how == "fold" and not named_targets.do(plan, "fold", "folds {thing}", things[:1]):
        return ""
    if how == "show" and things[0].role != "held":
        return named_targets.act(plan, "point_toward", things)
    aim, whom = (to.id, to.name) if isinstance(to, Other) else _both_names(to)
    (used, used_in_words), times = _both_names(tool), clause.take_times()
    counted, refusals = {None: "", 1: " once", 2: " twice"}.get(times, f" {times} times"), []
    args = {"how": how, "tool": used, "to": aim, "times": times}
    for name, words in [_both_names(each) for each in things] or [(None, None)]:
        english = handwork_in_words(how, words, used_in_words, whom) + counted
        if not (why := named_targets.attempt(plan, "handle", english, target=name, **args)):
            return ""
        refusals.append(why)
    return refusals[0]


def _both_names(thing: Named | None) -> tuple[str | None, str | None]:
    """In a program, and in English."""
    return (thing.name, named_targets.in_words(thing.name)) if thing else (None, None)
