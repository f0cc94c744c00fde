"""The inputs of a persona search, and the thirteen built-in searches. Nothing here loads a model."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from core.base.errors import BadInput, unknown
from core.base.text_files import read_text
from core.models.personas.persona import persona_name
from core.scene.record.limits import MAX_LINE, limited
from grammars.vocabulary import MOODS

FEWEST_LINES, MOST_LINES = 3, 200
_HERE = Path(__file__).parent


class Moment(NamedTuple):
    situation: str
    heard: str
    """The line that is to be answered."""


@dataclass(frozen=True)
class Search:
    name: str
    lines: tuple[str, ...]
    """Such as the persona would say."""
    mood: str = ""
    """That the body should show, if any."""
    about: str = ""
    single: bool = False
    """Whether only one neuron will do, and no blend."""


def search_for(
    name: str,
    lines: Iterable[str] | None = None,
    mood: str | None = None,
    about: str = "",
    single: bool = False,
) -> Search:
    """Checked. With no `lines`, those of the shipped persona of that name, and by default its mood."""
    name = persona_name(name)
    if lines is None:
        if name not in shipped_personas():
            raise BadInput(
                f"{name!r} needs example lines. These have their own: {', '.join(shipped_personas())}."
            )
        row = shipped_personas()[name]
        lines, about = shipped_lines(name), about or row["about"]
        mood = row.get("mood") if mood is None else mood
    said = tuple(dict.fromkeys(limited(each, "An example line", MAX_LINE) for each in lines if each.strip()))
    if not FEWEST_LINES <= len(said) <= MOST_LINES:
        raise BadInput(
            f"Give {FEWEST_LINES} to {MOST_LINES} different example lines, one a line, not {len(said):,}. "
            "A dozen or more work best."
        )
    if (mood := (mood or "").strip().lower()) not in ("", "none", *MOODS):
        raise BadInput(unknown("mood", mood, MOODS))
    about = limited(about, "A line about a persona", MAX_LINE, may_be_empty=True)
    return Search(name, said, "" if mood == "none" else mood, about, single)


def read_lines(file: Path) -> list[str]:
    """With plain spaces: the no-break ones of a web page would reach the model as other tokens."""
    return [" ".join(line.split()) for line in read_text(file).split("\n")]


@cache
def shipped_personas() -> Mapping[str, Mapping[str, str]]:
    return tomllib.loads((_HERE / "personas.toml").read_text(encoding="utf-8"))


def shipped_lines(name: str) -> list[str]:
    """Of one of the thirteen, or the `plain` ones."""
    return (_HERE / "examples" / f"{name}.txt").read_text(encoding="utf-8").splitlines()


@cache
def moments(use: Literal["finder", "judge"]) -> tuple[Moment, ...]:
    return tuple(Moment(*each) for each in _situations()[use])


def flat_lines() -> list[str]:
    return _situations()["flat"]


@cache
def _situations() -> Mapping[str, Any]:
    return tomllib.loads((_HERE / "situations.toml").read_text(encoding="utf-8"))
