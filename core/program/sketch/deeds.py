"""Reads a sketch's line that names a thing or a person, or whose verb needs nothing but its declaration."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from core.program.planning import actions, named_targets
from core.program.planning.step_builder import StepBuilder
from core.program.problems import BadProgram, Problem
from core.program.sketch.lines import Line, as_written
from grammars.shorthand import ADDRESSEE, OPTIONS
from grammars.vocabulary import VERBS

_PLACES = ("floor", "wall")
"""Every room has them, and they are no things of its set."""


def do_deed(plan: StepBuilder, line: Line) -> None:
    """With the first of the things that its names may mean. Raises `BadProgram` if none will do."""
    specs = VERBS[line.verb].args
    args = {name: value for name, value in line.options.items() if name in specs}
    args |= {
        name: ADDRESSEE
        for name, arg in specs.items()
        if arg.required and arg.names == "person" and name not in args
    }
    if line.verb == "step":
        args = {name: arg.default for name, arg in specs.items()} | args
    if missing := next((name for name, arg in specs.items() if arg.required and name not in args), None):
        raise BadProgram([Problem(line.verb, f"it needs a {missing}")])
    if plan.scene is None and (line.has_names or set(VERBS[line.verb].needs) - {"line"}):
        raise BadProgram([Problem(line.verb, "a lone figure has nothing and nobody to do that with")])
    named = [name for name in args if OPTIONS[line.verb][name].kind == "name"]
    meant = [list(_meanings(plan, args[name], specs[name].names == "motion")) for name in named]
    why = f"one of {', '.join(args[name] for name in named)} is not here"
    for names in product(*meant):
        chosen = args | dict(zip(named, names, strict=True))
        if not (why := named_targets.attempt(plan, line.verb, _english(line.verb, chosen), **chosen)):
            return
    raise BadProgram([Problem(line.verb, why)])


def _meanings(plan: StepBuilder, word: str, is_a_motion: bool) -> Iterator[str]:
    """The very thing or person so called, or else the things of that kind, nearest first."""
    if is_a_motion:
        yield from filter(None, [plan.find_motion(word.replace("_", " "))])
        return
    things = named_targets.nearest_first(plan, plan.things)
    people = [each.id for each in plan.others.values() if word in map(as_written, (each.name, each.id))]
    if word == ADDRESSEE and (other := actions.addressee(plan)):
        people.append(other.id)
    called = [each.name for each in things if as_written(each.name) == word]
    alike = [each.name for each in things if word in (each.kind, each.role)]
    yield from [*called, *people] or alike or [word] * (word in _PLACES)


def _english(verb: str, args: dict[str, Any]) -> str:
    declared = VERBS[verb]
    if declared.english and not declared.needs:
        return declared.english.says.format(**dict.fromkeys(declared.args, "") | args).strip()
    action = declared.actions.get(verb)
    if action and not args and "{" not in action.english:
        return action.english
    return " ".join([verb.replace("_", " "), *(str(each).replace("_", " ") for each in args.values())])
