"""Samples one wording from a phrase pattern. `phrasings/words.toml` explains the notation."""

import re
import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from importlib import resources
from random import Random
from typing import Any, Literal

Tense = Literal["does", "do", "doing", "did"]
Meaning = dict[str, Any]
Slot = Callable[[Random, Meaning], str]

_TOKENS = re.compile(r"\{\w+\}|<[^>]*>|[()\[\]|]|[^()\[\]|{<]+")
_MARKED = re.compile(r"(\$he )?(\w+)~")
_CLOSERS = {"(": ")", "[": "]"}


@cache
def phrasings() -> dict[str, Any]:
    """All the files' tables as one."""
    merged: dict[str, Any] = {}
    for file in sorted(
        resources.files(__package__).joinpath("phrasings").iterdir(), key=lambda each: each.name
    ):
        _merge(merged, tomllib.loads(file.read_text(encoding="utf-8")))
    return merged


def _merge(into: dict[str, Any], more: Mapping[str, Any]) -> None:
    for name, value in more.items():
        if isinstance(value, dict):
            _merge(into.setdefault(name, {}), value)
        else:
            into[name] = into.get(name, []) + value if isinstance(value, list) else value


def draw(pattern: str, chance: Random, meaning: Meaning, slots: Mapping[str, Slot]) -> str:
    """A wording with its verbs still marked. What it means is added to `meaning`."""
    return _drawn(_parsed(pattern), chance, meaning, slots)


@cache
def _parsed(pattern: str) -> list[list[Any]]:
    """Alternatives, each a list of tokens and of further alternatives."""
    stack: list[tuple[str, list[list[Any]]]] = [("", [[]])]
    for token in _TOKENS.findall(pattern):
        closer, choices = stack[-1]
        if token in _CLOSERS:
            stack.append((_CLOSERS[token], [[]]))
        elif token == "|":
            choices.append([])
        elif token == closer:
            stack.pop()
            stack[-1][1][-1].append(choices + [[]] * len(choices) * (token == "]"))
        elif token in _CLOSERS.values():
            raise ValueError(f"stray {token} in {pattern!r}")
        else:
            choices[-1].append(token)
    if len(stack) > 1:
        raise ValueError(f"no {stack[-1][0]} in {pattern!r}")
    return stack[0][1]


def _drawn(choices: list[list[Any]], chance: Random, meaning: Meaning, slots: Mapping[str, Slot]) -> str:
    pieces = [""]
    for token in chance.choice(choices):
        if isinstance(token, list):
            pieces.append(_drawn(token, chance, meaning, slots))
        elif token.startswith("<"):
            name, _, value = token[1:-1].partition("=")
            meaning[name] = value
        elif token.startswith("{"):
            name = token[1:-1]
            if name in slots:
                pieces.append(slots[name](chance, meaning))
            else:
                pieces.append(draw(phrasings()["words"][name], chance, meaning, slots))
        else:
            # A mark after a group is for those of its choices that have none of their own.
            pieces.append(token.removeprefix("~") if "~" in pieces[-1] else token)
    return "".join(pieces)


def inflected(wording: str, tense: Tense) -> str:
    """A verb that has `$he` for its own subject is always finite."""
    finite: Tense = "did" if tense == "did" else "does"
    return _MARKED.sub(lambda verb: (verb[1] or "") + _form(verb[2], finite if verb[1] else tense), wording)


def _form(verb: str, tense: Tense) -> str:
    if tense == "do":
        return verb
    stem = verb + verb[-1] * (verb in phrasings()["spelling"]["doubled"].split())
    if tense == "doing":
        return "lying" if verb == "lie" else re.sub(r"(?<!e)e$", "", stem) + "ing"
    if tense == "did":
        return phrasings()["past"].get(verb) or re.sub(r"(?<![aeiou])y$", "i", stem).removesuffix("e") + "ed"
    if verb == "have":
        return "has"
    return re.sub(r"(?<![aeiou])y$", "ie", verb) + ("es" if re.search("(s|sh|ch|x|z|o)$", verb) else "s")
