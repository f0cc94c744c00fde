"""A `Sentence` is what a character is to do: typed steps for the planner, and English for a model.

Positions are in the character's own coordinates.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from core.base.stored import NOT_STORED, from_stored, stored_fields
from core.program.schema import PoseKey
from grammars.vocabulary import VERBS


@dataclass(frozen=True)
class Step:
    """One thing done. Targets are in the frame that the character has as the move begins."""

    verb: str
    """One of the vocabulary's verbs."""
    args: Mapping[str, Any]
    """As a beat would hold them. The frames of a pose's keys are at 24 fps, before `pace`."""
    english: str
    together: bool = False
    """It happens during the step before, not after it."""
    pace: float = 1.0
    """Above 1 is quicker than usual."""
    seconds: float | None = None
    """How long it lasts, where that was said."""
    variant: int | None = None
    """As a beat's."""

    @property
    def needs_a_world(self) -> bool:
        """Whether it names a thing, a mark, a person or a motion, or leaves the scene."""
        named = any(isinstance(self.args.get(name), str) for name in ("target", "on"))
        return named or bool(VERBS[self.verb].needs)


@dataclass(frozen=True)
class Doubts:
    """What the rules found in the words, for whoever writes the program."""

    denied: frozenset[str] = frozenset()
    """What the words say is not done: face keys, `look`, `turn`, and `other` for the rest."""
    unknown: tuple[str, ...] = ()
    """The clauses whose wording the rules don't know. Empty if anything else is `unsupported`."""
    sure: tuple[Step, ...] = ()
    """The steps of the clauses that were read whole."""


@dataclass(frozen=True)
class Sentence:
    steps: tuple[Step, ...] = ()
    unsupported: tuple[str, ...] = ()
    """What was asked for and can't be done, each with the nearest thing that can."""
    moods: Mapping[str, float] = field(default_factory=dict)
    """The moods that the words themselves name ("sadly"), with their strengths."""
    doubts: Doubts = field(default=Doubts(), compare=False, metadata=NOT_STORED)
    """A sentence is staged afresh for each new program."""
    delivery: str | None = field(default=None, compare=False, metadata=NOT_STORED)
    """The move's own, or else the one that the words name. The move keeps it."""
    companions: tuple[str, ...] = field(default=(), compare=False, metadata=NOT_STORED)
    """The ids of those who leave with them. Staging gives each a part of their own."""

    @property
    def needs_a_world(self) -> bool:
        return any(step.needs_a_world for step in self.steps)

    @property
    def places_the_line(self) -> bool:
        """Whether the line waits for another step."""
        return any(step.verb == "say" for step in self.steps[1:])

    @property
    def english(self) -> str:
        """Such as "walks to a spot 1.2 m ahead while smiling, then waves"."""
        words = ""
        for step in self.steps:
            link = (" and meanwhile " if step.together else ", then ") if words else ""
            words += link + step.english
        return words or "stands still"

    def to_json(self) -> dict[str, Any]:
        steps = [{**stored_fields(step), "args": _to_json(step.args)} for step in self.steps]
        return {"steps": steps, "unsupported": list(self.unsupported), "moods": dict(self.moods)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Sentence":
        """The reverse of `to_json`."""
        steps = tuple(
            from_stored(Step, {**step, "args": _args(step["verb"], step["args"])}) for step in data["steps"]
        )
        return cls(steps, tuple(data["unsupported"]), dict(data["moods"]))


def _to_json(value: Any) -> Any:
    if isinstance(value, PoseKey):
        return _to_json(stored_fields(value))
    if isinstance(value, Mapping):
        return {name: _to_json(each) for name, each in value.items()}
    return [_to_json(each) for each in value] if isinstance(value, tuple) else value


def _tuples(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _tuples(each) for name, each in value.items()}
    return tuple(_tuples(each) for each in value) if isinstance(value, list) else value


def _args(verb: str, data: Mapping[str, Any]) -> dict[str, Any]:
    args = _tuples(data)
    return {"keys": tuple(from_stored(PoseKey, key) for key in args["keys"])} if verb == "pose" else args
