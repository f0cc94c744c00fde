"""What a script is made of, however it was written. Each `row` is where it starts in the file, from 1."""

import re
from dataclasses import dataclass

JOINER = "\u2060"
"""An invisible sign that the readers drop. An export puts it beside a sign that must stay plain text."""

SCENE_HEADING = re.compile(r"(?:int|ext|est|int\.?/ext|i/e)[. ]", re.IGNORECASE)
"""How a screenplay's scene heading begins."""

EDITING = re.compile(
    r"FADE (?:IN|OUT|TO \w+)[.:]?|CUT TO \w+\.?|(?:THE )?END\.?|\(?(?:MORE|CONTINUED):?\)?:?"
)
"""Rows that are about the film or the page, and not about what happens on the stage."""

Span = tuple[int, int]
"""The start and end of a slice of text."""


@dataclass(frozen=True)
class Title:
    row: int
    text: str


@dataclass(frozen=True)
class Heading:
    """Where and when a scene takes place."""

    row: int
    text: str


@dataclass(frozen=True)
class Direction:
    """A stage direction, which a screenplay calls action."""

    row: int
    text: str


@dataclass(frozen=True)
class Transition:
    row: int
    text: str


@dataclass(frozen=True)
class Parenthetical:
    """A direction inside a speech, without its brackets."""

    text: str


@dataclass(frozen=True)
class Spoken:
    """Words that are said, without their marks of emphasis."""

    text: str
    emphasis: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Dialogue:
    """One speech."""

    row: int
    who: str
    """As the script spells it."""
    parts: tuple[Spoken | Parenthetical, ...]
    extensions: tuple[str, ...] = ()
    """What stands in brackets after a screenplay's name, such as O.S."""
    dual: bool = False
    """Whether it is said at the same time as the speech before it."""


Element = Title | Heading | Direction | Transition | Dialogue


@dataclass(frozen=True, order=True)
class Doubt:
    """A row that could be read in two ways. `text` says which was taken, and how to get the other."""

    row: int
    text: str

    def __str__(self) -> str:
        return f"row {self.row}: {self.text}"


def quoted(text: str) -> str:
    """The start of a row, for a message."""
    return f"“{text if len(text) <= 40 else text[:39].rstrip() + '…'}”"
