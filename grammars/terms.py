"""Helpers that combine `outlines` grammar terms, and the term for an argument's value."""

from collections.abc import Callable, Iterable

from outlines.types.dsl import Alternatives, Sequence, String, Term

from grammars import vocabulary as v
from grammars.move import one_of
from grammars.numbers import integer, number

MAX_FACE_KEYS = 4
Number = Callable[[float, float], Term]
"""Makes the term for the numbers from a low to a high."""


def all_of(*parts: Term | str) -> Term:
    return Sequence([String(part) if isinstance(part, str) else part for part in parts])


def any_of(terms: Iterable[Term]) -> Term:
    return Alternatives(list(terms))


def list_of(item: Term, between: str, most: int) -> Term:
    return item + all_of(between, item).at_most(most - 1)


def vector(*limits: float, number: Number = number) -> Term:
    first, *rest = (number(-limit, limit) for limit in limits)
    return all_of(first, *(all_of(",", each) for each in rest))


def value_of(arg: v.Arg, number: Number = number, face_keys: int = MAX_FACE_KEYS) -> Term:
    match arg.kind:
        case "number":
            return number(arg.low, arg.high)
        case "integer":
            whole = integer(max(int(arg.low), 0), int(arg.high))
            return any_of([whole, all_of("-", integer(1, -int(arg.low)))]) if arg.low < 0 else whole
        case "flag":
            return one_of(("true", "false"))
        case "floor" | "point":
            return vector(*[arg.high] * (2 if arg.kind == "floor" else 3), number=number)
        case "face":
            return list_of(all_of(one_of(arg.choices), ":", number(arg.low, arg.high)), ",", face_keys)
    return one_of(arg.choices)
