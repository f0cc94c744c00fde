"""The grammar of a sketch, as outlines terms made from `shorthand.py`."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from outlines.types.dsl import Regex, Term

from grammars.move import one_of
from grammars.program import MAX_PHRASES, MAX_POSE_PARTS
from grammars.shorthand import MAX_LINES, MOVEMENTS, OPTIONS, PARTS, TOGETHER
from grammars.terms import all_of, any_of, list_of, value_of
from grammars.vocabulary import GESTURES

_NAME = Regex(r"[^\s=]{1,60}")


def sketch_grammar(
    verbs: Collection[str] = MOVEMENTS.keys(),
    gestures: Collection[str] = GESTURES.keys(),
    names: bool = False,
) -> Term:
    """Up to eight lines, with no line end after the last."""
    line = any_of(_line(verb, gestures, names) for verb in OPTIONS if verb in verbs)
    return line + all_of(one_of(("\n", f"\n{TOGETHER} ")), line).at_most(MAX_LINES - 1)


def _line(verb: str, gestures: Collection[str], names: bool) -> Term:
    terms = []
    for name, arg in OPTIONS[verb].items():
        if arg.kind == "name":
            terms += [all_of(f" {name}=", _NAME).optional()] * names
            continue
        known = replace(arg, choices=tuple(each for each in arg.choices if each in gestures))
        option = all_of(f" {name}=", value_of(known if name == "name" else arg))
        terms.append(option if arg.required else option.optional())
    if verb == "pose":
        terms.append(all_of(" ", list_of(any_of(map(_part, PARTS)), "; ", MAX_POSE_PARTS)))
    return all_of(verb, *terms)


def _part(part: str) -> Term:
    words = PARTS[part]
    if not isinstance(words, Mapping):
        return all_of(f"{part} ", one_of(words))
    phrase = any_of(all_of(f"{name} ", one_of(each)) for name, each in words.items())
    return all_of(f"{part} ", list_of(phrase, ", ", MAX_PHRASES))
