"""One character's part in a turn."""

from collections.abc import Mapping
from dataclasses import dataclass

from grammars.vocabulary import ACTIONS


@dataclass(frozen=True)
class Action:
    """One of the vocabulary's `ACTIONS`, or, with no `kind`, a director's or a script's own `text`."""

    kind: str | None = None
    target: str | None = None
    """The id of the character that it is done to."""
    text: str = ""

    def english(self, names: Mapping[str, str]) -> str:
        """In words, given each character's name by id."""
        if self.kind is None:
            return self.text
        return ACTIONS[self.kind].replace("{who}", names.get(self.target or "", "someone"))


@dataclass(frozen=True)
class Move:
    """`who`, `to` and `next` are character ids. With an empty line, the character only acts."""

    who: str
    to: str | None
    next: str | None
    line: str
    actions: tuple[Action, ...] = ()
