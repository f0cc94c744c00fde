"""A `Move` is one character's part in a turn: a line, some actions, and whom they address."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from core.world.speech import Speech, estimate_speech
from grammars.vocabulary import ACTIONS, SET_ACTIONS

AFTER_THE_LINE = -1
Unseen = Literal["off", "over"]
EXTENSIONS = {"off": "O.S.", "over": "V.O."}
"""How a screenplay marks each, after the speaker's name."""


@dataclass(frozen=True)
class Action:
    """One of `ACTIONS` or `SET_ACTIONS`, or, with no `kind`, a director's or a script's own `text`."""

    kind: str | None = None
    target: str | None = None
    """The id of the character that it is done to."""
    text: str = ""
    thing: str | None = None
    """The name of the thing, the mark or the motion that it is done with."""
    spot: tuple[float, ...] = ()
    """For a crossing: x, y and the facing in degrees, in the world."""
    at: int | None = None
    """Where a script puts it: after so many of `line.split()`, or `AFTER_THE_LINE`. None is with the line."""

    def english(self, names: Mapping[str, str]) -> str:
        """In words, given each character's name by id."""
        if self.kind is None:
            return self.text
        words, who = (self.thing or "").replace("_", " "), names.get(self.target or "", "someone")
        return (ACTIONS.get(self.kind) or SET_ACTIONS[self.kind]).format(
            who=who, thing=f"the {words}", motion=words
        )


@dataclass(frozen=True)
class Move:
    """`who`, `to` and `next` are character ids. With an empty line, the character only acts."""

    who: str
    to: str | None
    next: str | None
    line: str
    actions: tuple[Action, ...] = ()
    stresses: tuple[int, ...] = ()
    """The words that a script emphasises, as indexes into `line.split()`."""
    delivery: str | None = None
    """How the line is spoken: one of `DELIVERIES`."""
    unseen: Unseen | None = None
    """Heard and not seen. Those present hear a line that is `off` screen; only the audience hears one `over`
    the picture. Either way, someone who is outside stays there unless an action brings them in."""
    dual: bool = False
    """Whether the line is spoken at once with that of the move before."""
    asides: tuple[tuple[int, str], ...] | None = None
    """A script's own parentheticals, each after its `at`. None unless the move is just as a script has it."""
    extensions: tuple[str, ...] = ()
    """What a script has in brackets after the speaker's name, such as CONT'D."""

    def speech(self) -> Speech:
        """The line's timing, as far as it can be told with no voice."""
        return estimate_speech(self.line, self.stresses, self.delivery)

    @property
    def marks(self) -> str:
        """What follows the speaker's name in the record, such as " (O.S.)"."""
        return (f" ({EXTENSIONS[self.unseen]})" if self.unseen else "") + " (at once)" * self.dual

    def saying(self, line: str) -> "Move":
        """The move with this line. Its stresses belong to the old line, so they go if that changes."""
        return self if line == self.line else replace(self, line=line, stresses=(), asides=None)
