"""Parses clauses about a hand on a body, and the emotes. They need a scene, and match a clause whole."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from core.program.english.clause import MORE, Clause
from core.program.english.legs import person
from core.program.english.readers import read_by_first
from core.program.english.things import mentioned
from core.program.planning import actions, named_targets
from core.program.planning.step_builder import Named, Other, StepBuilder
from grammars.vocabulary import EMOTES, VERBS, touch_in_words

LETTING_GO_S = 0.5
_WHO = r"(?P<who>@\d|them)"
_HOWS = {
    "touch": "touch|feel",
    "pat": "pat",
    "rub": "rub|stroke|wipe|dab|dry|massage|caress|ruffle",
    "squeeze": "squeeze",
    "poke": "poke|prod",
    "punch": "punch",
}
_ALSO_CALLED = {"lips": "mouth", "lip": "mouth", "brow": "forehead", "temple": "forehead", "eye": "eyes"}
_ALSO_CALLED |= {"belly": "stomach", "thigh": "leg", "jaw": "chin"}
_GESTURES = "rub (?:neck|chin|eyes)|stroke chin|(?:wipe|dry|dab) eyes?"
"""Each has a gesture of its own, which a free hand makes."""
_FOR_TWO: Mapping[str, tuple[str, Mapping[str, Any]]] = {
    f"(?:poke|prod) {_WHO}": ("lay_hand", {"how": "poke", "part": "arm"}),
    f"take {_WHO} arm": ("lay_hand", {"how": "hold", "part": "arm"}),
    f"push {_WHO} away": ("lay_hand", {"how": "push", "part": "chest"}),
    f"high 5 {_WHO}|give (?:@\\d|them) high 5": ("interact", {"how": "high_five"}),
    f"clink (?:glass|glasses|cups?|mugs?)(?: with {_WHO})?": ("interact", {"how": "clink"}),
    f"(?:nudge|elbows?) {_WHO}(?: with elbow)?": ("interact", {"how": "nudge"}),
    f"whisper (?:to|in|into) {_WHO}(?: ear)?": ("interact", {"how": "whisper"}),
    f"(?:put|slip|wrap)s? arm around {_WHO}(?: shoulders?)?": ("interact", {"how": "arm_round"}),
    f"(?:rest|lay|lean|put) head (?:on|against) {_WHO} shoulder": ("interact", {"how": "rest_head"}),
    f"kiss {_WHO} hand": ("interact", {"how": "kiss_hand"}),
}


def read_touch(clause: Clause, plan: StepBuilder) -> bool:
    if not read_by_first((_emote, _for_two, _on_a_part), clause, plan):
        return False
    # "Gently" is how all of these are done.
    clause.text, clause.pace = "", 1.0 if "gently" in clause.said else clause.pace
    return True


def _whole(clause: Clause, pattern: str) -> re.Match[str] | None:
    return re.fullmatch(rf"(?:{pattern})(?: with hands?)?(?: again)?", clause.text)


def _do(
    plan: StepBuilder, verb: str, other: Other | None = None, thing: Named | None = None, **args: Any
) -> str:
    if thing:
        args["using" if other else "target"] = thing.name
    words = named_targets.in_words(thing.name).replace("{", "{{").replace("}", "}}") if thing else ""
    return named_targets.do(
        plan, verb, touch_in_words(verb, args).replace("{thing}", words), other=other, **args
    )


def _thing_in(words: str | None, plan: StepBuilder) -> Named | None:
    """If the words are a thing's name and no more. Of several alike, their own comes first."""
    named = Clause("", words or "")
    found = mentioned(named, plan, "held")
    return min(found, key=lambda each: each.whose != "mine") if found and not named.text else None


def _on_a_part(clause: Clause, plan: StepBuilder) -> str | None:
    hows = "|".join(f"(?P<{how}>{words})" for how, words in _HOWS.items())
    found = _whole(
        clause,
        rf"(?:{hows}) (?:{_WHO} (?P<on>on |in )?)?(?P<part>\w+)(?: together)?(?: with (?P<thing>.+?))??",
    ) or _whole(clause, rf"(?P<hold>hold|press) (?P<thing>.+) (?:to|against) (?:{_WHO} )?(?P<part>\w+)")
    if not found:
        return None
    said = found.groupdict()
    how, thing = next(each for each in (*_HOWS, "hold") if said.get(each)), _thing_in(said["thing"], plan)
    verb = "lay_hand" if said["who"] else "touch_self"
    word, parts = _ALSO_CALLED.get(said["part"], said["part"]), VERBS[verb].args["part"].choices
    part = next((each for each in (word, word.removesuffix("s"), f"{word}s") if each in parts), None)
    if not part or (said["thing"] and not thing):
        return None
    if said["who"]:
        if (part, thing) == ("shoulder", None) and (how == "touch" or said.get("on")):
            return None  # The verb `touch`.
        how = "touch" if how == "hold" else how
        return _do(plan, verb, person(clause, plan), thing, part=part, how=how, side=clause.one_side)
    is_a_gesture = not thing and clause.has(_GESTURES) and len(_held(plan)) < 2
    is_a_call = how == "hold" and part == "ear" and clause.has("(?:tele)?phone")
    if is_a_gesture or is_a_call or how not in VERBS[verb].args["how"].choices:
        return None
    return _do(plan, verb, thing=thing, part=part, how=how, side=clause.one_side)


def _held(plan: StepBuilder) -> list[str]:
    """For each full hand, after the steps so far, what is in it."""
    return [name for _, name in now.holding] if (now := plan.outcome()) else []


def _for_two(clause: Clause, plan: StepBuilder) -> str | None:
    if _whole(clause, f"lets? go of {_WHO}(?: hands?| arm| wrist| shoulders?)?|lets? (?:@\\d|them) go"):
        # Every hold ends by itself.
        if not plan.steps:
            plan.add("idle", "waits")
            clause.seconds = LETTING_GO_S
        return ""
    if _whole(clause, f"help {_WHO} up") and (other := person(replace(clause), plan)) and other.is_standing:
        actions.act(plan, "turn_to", other)
        return ""
    for pattern, (verb, args) in _FOR_TWO.items():
        # A hard push is a shove.
        if plan.others and _whole(clause, pattern) and replace(clause).take_amount() != MORE:
            clause.take_amount()
            return _do(plan, verb, person(clause, plan) or actions.imagined(plan), **args)
    return None


def _emote(clause: Clause, plan: StepBuilder) -> str | None:
    for name, data in EMOTES.items():
        if not (found := _whole(clause, f"(?:{data['reads']})(?: (?:at|to|toward) (?P<at>.+))?")):
            continue
        if (amount := clause.take_amount()) != MORE and clause.text == "breathe":
            return None
        aimed = Clause("", found["at"] or "")
        other, things = person(aimed, plan), mentioned(aimed, plan)
        if aimed.text:
            return None
        target, called = (other.id, other.name) if other else (None, "")
        if things and not other:
            target, called = things[0].name, named_targets.in_words(things[0].name)
        if other and data["arms"] != "none" and abs(plan.off(other.place)) > 30:
            actions.act(plan, "turn_to", other)
        times = min(clause.take_times() or 0, int(VERBS["emote"].args["times"].high)) or None
        args = {"name": name, "target": target, "side": clause.one_side, "times": times, "amount": amount}
        return _made_possible(plan, data["does"] + f" at {called}" * bool(called), args)
    return None


def _made_possible(plan: StepBuilder, english: str, args: Mapping[str, Any]) -> str:
    """After getting up and putting things down, as far as need be. The verb itself takes no step."""
    held = [each for each in plan.things if each.name in _held(plan)]
    for count, gets_up in product(range(len(held) + 1), (False, True)):
        trial = plan.copy()
        if gets_up:
            trial.take_posture("stand")
        for thing in held[:count]:
            named_targets.act(trial, "put_down", [thing])
        if not (why := named_targets.attempt(trial, "emote", english, **args)):
            plan.adopt(trial)
            break
    return why
