"""Checks whether the animator's steps agree with the planner's reading of the same sentence."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from core.program.planning.sentence import Sentence, Step
from grammars.vocabulary import VERBS

NEAR_M, NEARLY_M = 0.09, 0.3
"""English rounds each length to 10 cm. Ordinary words, such as "a long jump", leave more open."""
AIM_DEG = 37
"""Between two ways to look "to the left"."""
SHARE = 0.25
"""Of a speed, a pace, a strength or a length of time."""
EYES = (0.0, 0.0, 1.5)
_OPEN_TO_A_REROLL = ("side", "amount", "times", "hold")
_LENGTHS = ("distance", "height", "target")
_SAID_IN_MANY_WAYS = ("idle", "stand", "pose")


def agrees(written: Sentence, expected: Sentence) -> bool:
    return len(written.steps) == len(expected.steps) and all(
        one.together == other.together and same_step(one, other, exactly=False)
        for one, other in zip(written.steps, expected.steps, strict=True)
    )


def held_to(written: Sentence, sure: Sequence[Step]) -> Sentence | None:
    """`written` with the exact lengths of the steps that the rules are sure of. None if it lacks one."""
    steps, start = list(written.steps), 0
    for expected in (each for each in sure if each.verb not in _SAID_IN_MANY_WAYS):
        alike = (
            index for index in range(start, len(steps)) if same_step(steps[index], expected, exactly=False)
        )
        if (index := next(alike, None)) is None:
            return None
        if lengths := {name: value for name, value in expected.args.items() if name in _LENGTHS}:
            steps[index] = replace(
                steps[index], args={**steps[index].args, **lengths}, english=expected.english
            )
        start = index + 1
    return replace(written, steps=tuple(steps))


def same_step(written: Step, expected: Step, exactly: bool) -> bool:
    """`exactly` is for a scene, where a miscopied number could walk one person into another."""
    if written.verb != expected.verb:
        return False
    timing = (written.pace, expected.pace), (written.seconds or 0, expected.seconds or 0)
    if not all(math.isclose(*pair, rel_tol=SHARE) for pair in timing):
        return False
    for name, arg in VERBS[expected.verb].args.items():
        one, other = (step.args.get(name, arg.default) for step in (written, expected))
        # The amount of a deed decides what it is: a door is closed, or slammed.
        is_open = name in _OPEN_TO_A_REROLL and not (name == "amount" and VERBS[expected.verb].legs)
        if name == "hold" or (is_open and name not in expected.args) or one == other:
            continue
        if any(each is None or isinstance(each, str) for each in (one, other)):
            return False
        if not _same(name, one, other, expected, exactly):
            return False
    return True


def _same(name: str, one: Any, other: Any, expected: Step, exactly: bool) -> bool:
    near_m = NEAR_M if exactly else NEARLY_M
    match VERBS[expected.verb].args[name].kind, name:
        case "point", _ if expected.verb != "reach" and not (exactly and "a point" in expected.english):
            return _degrees_apart(one, other) <= AIM_DEG
        case "floor" | "point", _:
            return math.dist(one, other) <= near_m
        case "face", _:
            return one.keys() == other.keys() and all(abs(one[key] - other[key]) <= SHARE for key in one)
        case "poses", _:
            return [(key.set, key.spec) for key in one] == [(key.set, key.spec) for key in other]
        case "number", "distance":
            return abs(one - other) <= near_m
        case "number", "speed" | "amount" | "height":
            return math.isclose(one, other, rel_tol=SHARE)
    return False


def _degrees_apart(one: Any, other: Any) -> float:
    a, b, c = math.dist(EYES, one), math.dist(EYES, other), math.dist(one, other)
    return math.degrees(math.acos(min(max((a * a + b * b - c * c) / (2 * a * b or 1), -1), 1)))
