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
"""To put the back to where there is room."""
_WHO = r"(?:@\d|them)"


def read_declared(clause: Clause, plan: StepBuilder) -> bool:
    for name, verb in VERBS.items():
        if verb.english is None or not clause.has(verb.english.reads.replace("{who}", _WHO)):
            continue
        if "person" in verb.needs and not plan.others:
            continue
        args = _arguments(clause, plan, name)
        clause.drop(verb.english.uses.replace("{who}", _WHO))
        other = person(clause, plan) or actions.imagined(plan) if "person" in verb.needs else None
        why = named_targets.do(plan, name, verb.english.says, other=other, **args)
        if why and {"dir", "distance"} <= verb.args.keys():
            why = _where_there_is_room(plan, name, args, why)
        clause.trouble = why or clause.trouble
        return True
    return False


def _where_there_is_room(plan: StepBuilder, verb: str, args: dict[str, Any], why: str) -> str:
    """A single step may be shorter, and one back may go on a slant or aside. Any other way is noted."""
    length, english = VERBS[verb].args["distance"], VERBS[verb].english
    assert english
    do = partial(named_targets.do, plan, verb, english.says)
    asked = args.get("distance", length.default)
    for metres in (round(share * asked, 2) for share in SHORTER):
        if metres >= length.low and not do(**args | {"distance": metres}):
            return "" if asked < 2 * length.default else why
    gives_ground = (
        args.get("dir") or VERBS[verb].args["dir"].default
    ) == "back" and asked < 2 * length.default
    for degrees in TURNS_DEG if gives_ground else ():
        (trial := plan.copy()).turn(degrees)
        if not named_targets.do(trial, verb, english.says, **args):
            vars(plan).update(vars(trial))
            return ""
    for way in ("left", "right"):
        if not do(**args | {"dir": way}):
            return "" if gives_ground else why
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
