"""Immutable snapshots of a scene as it stands on one branch."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from core.base.errors import BadInput, unknown
from core.scene.record.cast import Character, name_key
from core.scene.record.take import Take

FPS = 24
_COMING_IN = {"fade": "Fade in", "dissolve": "Dissolve to"}


@dataclass(frozen=True)
class Settings:
    """What holds for every branch of a scene."""

    situation: str
    profile: str
    model: str
    seed: int
    set: str = "empty"
    """The one that it opened in."""
    fps: int = FPS
    word_filter: bool = True


@dataclass(frozen=True)
class Note:
    """A part of a turn that is no move."""

    kind: Literal["direction", "note", "listens", "joins", "recast", "floor", "cut", "fade_out"]
    who: str | None = None
    text: str = ""
    """A direction's or a private note's words, the name of a new look, or a cut's heading."""
    set: str = ""
    transition: str = ""
    cast: tuple[str, ...] = ()
    """These three are a cut's: the name of its set, how it comes in, and the ids of those in it."""
    written: str = ""
    """A script's own words for a cut's transition, or for a fade-out."""

    @property
    def heading(self) -> str:
        """Of a cut."""
        return self.text or self.set.replace("_", " ").upper()

    def english(self, names: Mapping[str, str]) -> str:
        name = names.get(self.who or "", "")
        return {
            "direction": self.text,
            "note": f"Privately, to {name}: {self.text}" if self.text else f"{name}'s note is taken back.",
            "listens": f"{name} only listens.",
            "joins": f"{name} joins the scene.",
            "floor": "The floor plan changes.",
            "recast": f"{name} now has the look {self.text}.",
            "cut": f"{_COMING_IN.get(self.transition, 'Cut to')}: {self.heading}",
            "fade_out": "Fade out.",
        }[self.kind]


@dataclass(frozen=True)
class Turn:
    """Numbered from 1."""

    number: int
    entries: tuple[Take | Note, ...] = ()

    @property
    def moves(self) -> tuple[Take, ...]:
        return tuple(entry for entry in self.entries if isinstance(entry, Take))


@dataclass(frozen=True)
class Branch:
    name: str
    turns: int
    """How many it has committed."""
    is_current: bool


@dataclass(frozen=True)
class Scene:
    """Where the directing stands. Its size does not grow: `Production.turns` reads the committed turns."""

    path: Path
    settings: Settings
    cast: tuple[Character, ...]
    """Those who are in the scene since its last cut."""
    company: tuple[Character, ...]
    """They and everyone whom a cut on this branch has left behind."""
    names: Mapping[str, str]
    """By id, for everyone on any branch."""
    branch: str
    turn: Turn
    """The turn being made, with what has been accepted so far."""
    take: Take | None
    """The take under review."""
    waiting: tuple[str, ...]
    """The ids of those still to move in this turn, the next one first."""
    can_undo: bool
    can_redo: bool
    script_left: int
    """How many of the script's lines are still to come."""
    outside: tuple[str, ...]
    """The ids of those who have left or have yet to come in."""
    notes: Mapping[str, str]
    """The private notes that wait for their characters' next moves, by id."""

    @property
    def committed(self) -> int:
        return self.turn.number - 1

    @property
    def can_commit(self) -> bool:
        return not self.waiting and self.take is None

    @property
    def is_deserted(self) -> bool:
        """Whether everyone has left before this turn, so that nothing can happen in it."""
        return self.can_commit and not self.turn.entries

    def character(self, who: str) -> Character:
        """By id, or else by name in any letter case, from the whole `company`."""
        found = [each for each in self.company if each.id == who]
        found += [each for each in self.company if name_key(each.name) == name_key(who)]
        if not found:
            raise BadInput(unknown("character", who, (each.name for each in self.company)))
        return found[0]

    def in_cast(self, who: str) -> Character:
        """As `character`, for someone who has to be in the scene now."""
        if (found := self.character(who)) not in self.cast:
            raise BadInput(f"{found.name} is not in the scene since its last cut. Add them to it first.")
        return found
