"""An `Ask` is one action that a prompt requests, as data to check a clip against. It names no program."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from core.base.errors import BadInput, unknown
from core.base.text_files import read_text
from core.lab.judge.signs import SIGNS
from grammars.shorthand import MOVEMENTS, OPTIONS
from grammars.vocabulary import EXPRESSIONS, GESTURES, LANDMARKS, VERBS

_FLAT = ("ahead", "left", "right", "behind", "ahead_left", "ahead_right")
_AIMS = ("ahead", "left", "right", "up", "down", "ahead_left", "ahead_right")
MOVEMENT_WAYS = {
    **dict.fromkeys(("walk", "run"), (*_FLAT, "home")),
    "turn": ("left", "right", "around", "spin"),
    **dict.fromkeys(("look", "point", "reach"), _AIMS),
    **dict.fromkeys(("jump", "crouch", "kneel", "sit", "lie", "stand", "idle", "shoulders"), ()),
    "gesture": tuple(SIGNS["gesture"]),
    "face": (*EXPRESSIONS, "frown", "blink", "brows_up", "jaw_open"),
    "hand": ("fist", "open", "relaxed"),
    "arm": ("up", "forward", "out", "across", "back", "down", "head", "chest", "waist", "bent"),
    "touch": LANDMARKS,
    "head": ("left", "right", "up", "down", "tilt_left", "tilt_right"),
    "trunk": ("forward", "back", "left", "right", "twist_left", "twist_right"),
}
"""What can be told from one body's clip, and the ways of doing each. Left and right are its own."""
WAYS = {
    **{
        name: verb.args["dir"].choices if "dir" in verb.args else ()
        for name, verb in VERBS.items()
        if name in OPTIONS and name not in MOVEMENTS
    },
    **MOVEMENT_WAYS,
    "gesture": tuple(GESTURES),
}
"""The same for all that can be asked for."""
_NAMED = ("gesture", "face", "hand", "arm", "touch", "head", "trunk")


class Ask(BaseModel):
    """One thing to be done. What is None was not said, and is the animator's to choose."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, serialize_by_alias=True)

    do: str
    way: str | None = None
    """One of `WAYS[do]`. A direction counts from how the body stands when it gets to this ask."""
    at: tuple[float, float] | tuple[float, float, float] | None = None
    """Metres ahead and to the left of the starting place, and for a look, a point or a reach, a height."""
    side: Literal["L", "R", "both"] | None = None
    metres: float | None = Field(default=None, ge=0)
    """How far a walk, a run or a jump goes."""
    steps: int | None = Field(default=None, ge=1)
    height: float | None = Field(default=None, ge=0)
    """Of a jump."""
    deg: float | None = None
    """Of a turn; left is positive. With no `way`, 180 and 360 may go either way round."""
    times: int | None = Field(default=None, ge=1)
    seconds: float | None = Field(default=None, gt=0)
    pace: Literal["slow", "fast"] | None = None
    together: bool = False
    """It happens during the ask before, not after it."""
    target: str | None = None
    """The name of a thing or a person. So are the next three."""
    to: str | None = None
    into: str | None = None
    source: str | None = Field(default=None, alias="from")
    amount: float | None = Field(default=None, ge=0, le=1)
    """Near 1, a `close` is a slam."""

    @property
    def names(self) -> list[str]:
        return [each for each in (self.target, self.to, self.into, self.source) if each]

    @property
    def is_a_deed(self) -> bool:
        """Whether more than one body's clip is needed to judge it."""
        return (
            bool(self.names)
            or self.do not in MOVEMENT_WAYS
            or self.way not in (None, *MOVEMENT_WAYS[self.do])
        )

    @model_validator(mode="after")
    def _is_known(self) -> "Ask":
        if self.do not in WAYS:
            raise ValueError(unknown("action", self.do, WAYS))
        if self.way not in WAYS[self.do] and (self.way or (self.do in _NAMED and not self.target)):
            raise ValueError(unknown(f"way to {self.do}", self.way or "", WAYS[self.do]))
        return self


class Prompt(BaseModel):
    """A sentence for one person, who starts on their feet."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str = Field(min_length=1, max_length=2000)
    asks: tuple[Ask, ...]
    """Empty where the language has no way to do what the text says."""
    group: str = "all"
    """Figures are also given for each group."""
    held_out: tuple[str, ...] = ()
    """The clauses of `text` whose wording training must never see."""


def read_prompts(path: Path) -> list[Prompt]:
    """One JSON object a line."""
    lines = read_text(path).split("\n")
    prompts = []
    for number, line in enumerate(lines, 1):
        try:
            prompts += [Prompt.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            first = error.errors()[0]
            where = "".join(f"{each}: " for each in first["loc"])
            raise BadInput(f"{path}, line {number}: {where}{first['msg']}") from error
    if not prompts:
        raise BadInput(f"{path} holds no prompts.")
    return prompts


def prompt_lines(prompts: Iterable[Prompt]) -> str:
    rows = (json.dumps(each.model_dump(exclude_defaults=True), ensure_ascii=False) for each in prompts)
    return "".join(f"{row}\n" for row in rows)
