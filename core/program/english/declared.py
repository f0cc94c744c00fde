"""Parses the verbs whose English patterns are declared in the vocabulary. No verb is named here."""

from functools import partial
from typing import Any

from core.program.english.clause import NUMBER, Clause
from core.program.english.legs import LARGE, SMALL, length_m, limited, person
from core.program.planning import actions, named_targets
from core.program.planning.step_builder import ADULT_HEIGHT_M, StepBuilder
from grammars.vocabulary import VERBS

SHORTER = (0.7, 0.4)
TURNS_DEG = (30, -30, 55, -55)
"""Before a step that has no room to go straight."""
BEHIND_DEG = 135
_WHO = r"(?:@\d|them)"


def read_declared(clause: Clause, plan: StepBuilder) -> bool:
    for name, verb in VERBS.items():
        if verb.english is None or not clause.has(verb.english.reads.replace("{who}", _WHO)):
            continue
        if "person" in verb.needs and not plan.others:
            continue
        is_either_side = not clause.has("left|right")
        args = _arguments(clause, plan, name)
        clause.drop(verb.english.uses.replace("{who}", _WHO))
        other = person(clause, plan) or actions.imagined(plan) if "person" in verb.needs else None
        why = named_targets.do(plan, name, verb.english.says, other=other, **args)
        if why and {"dir", "distance"} <= verb.args.keys():
            why = _where_there_is_room(plan, name, args, why, is_either_side)
        clause.trouble = why or clause.trouble
        return True
    return False


def _where_there_is_room(
    plan: StepBuilder, verb: str, args: dict[str, Any], why: str, is_either_side: bool
) -> str:
    """A single step may be shorter, on a slant, or to either side. Anything else is only the nearest."""
    length, english = VERBS[verb].args["distance"], VERBS[verb].english
    assert english
    do = partial(named_targets.do, plan, verb, english.says)
    asked = args.get("distance", length.default)
    for metres in (round(share * asked, 2) for share in SHORTER):
        if metres >= length.low and not do(**args | {"distance": metres}):
            return "" if asked < 2 * length.default else why
    way, is_single = args.get("dir") or VERBS[verb].args["dir"].default, asked < 2 * length.default
    for degrees in TURNS_DEG if is_single and way in ("back", "forward") else ():
        (trial := plan.copy()).turn(degrees)
        if not named_targets.do(trial, verb, english.says, **args):
            plan.adopt(trial)
            return ""
    if is_single and way == "forward" and plan.posture == "stand":
        plan.gesture("lean_in")
        return why
    off = plan.off(actions.imagined(plan).place)
    gives_ground = way == "back" and bool(plan.others) and abs(off) < BEHIND_DEG
    asides: list[dict[str, Any]] = [args | {"dir": side} for side in ("left", "right")]
    if any(not do(**aside) for aside in asides[:: -1 if gives_ground and off > 0 else 1]):
        # A step back is to give ground to someone, which one aside does too.
        return "" if is_single and (gives_ground or (is_either_side and way == "left")) else why
    return why


def _arguments(clause: Clause, plan: StepBuilder, verb: str) -> dict[str, Any]:
    args: dict[str, Any] = {}
    for name, arg in VERBS[verb].args.items():
        if arg.words:
            args[name] = next((choice for choice, words in arg.words.items() if clause.drop(words)), None)
        elif name == "side" and clause.side in arg.choices:
            args[name] = clause.side
        elif name == "amount" and (amount := clause.take_amount()):
            args[name] = amount
        elif name == "distance" and (metres := _distance(clause, plan, arg.default)) is not None:
            args[name] = limited(clause, metres, verb, name)
    return args


def _distance(clause: Clause, plan: StepBuilder, step_m: float) -> float | None:
    """A length, or a number of steps. The argument's default is the length of an adult's step."""
    if (metres := length_m(clause)) is not None:
        return metres
    size = 0.6 if clause.drop(SMALL) or clause.take_smallness() else 1.3 if clause.drop(LARGE) else 1
    count = float(counted[1]) if (counted := clause.take(NUMBER)) else 1
    count /= 2 if clause.drop("half") else 1
    return count * size * step_m * plan.height_m / ADULT_HEIGHT_M
