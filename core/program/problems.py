"""The errors in a program. They are collected, so that all can be reported at once."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.base.errors import BadInput


@dataclass(frozen=True)
class Problem:
    where: str
    """A line ("line 4") or a path ("beats[1].args.deg")."""
    message: str


class BadProgram(BadInput):
    """A program that can't be read or compiled."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(f"{each.where}: {each.message}" for each in self.problems)
