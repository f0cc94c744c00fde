"""A motion program as immutable values. Whatever is held here has already been validated."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from grammars.vocabulary import VERBS

Vector = tuple[float, float, float]


@dataclass(frozen=True)
class ClipSettings:
    fps: int = 24
    frames: int | None = None
    """None makes the clip as long as its beats."""
    seed: int = 0
    variation: float = 0.3


@dataclass(frozen=True)
class PoseKey:
    """One key of a `pose` beat, `at` frames after the beat starts."""

    at: int
    set: Mapping[str, Mapping[str, Vector | float]] = field(default_factory=dict)
    """Control, then channel, then value."""
    spec: Mapping[str, Mapping[str, str] | str] = field(default_factory=dict)
    """Body words."""


@dataclass(frozen=True)
class Beat:
    """One verb in time. It has a `start` frame or comes `after` another beat's id, never both."""

    id: str
    verb: str
    args: Mapping[str, Any] = field(default_factory=dict)
    start: int | None = None
    after: str | None = None
    dur: int | None = None
    variant: int | None = None
    """Another way to go about it: an index of `core.program.variants.VARIANTS`."""

    def arg(self, name: str) -> Any:
        """The argument as written, or else the vocabulary's default."""
        return self.args.get(name, VERBS[self.verb].args[name].default)


@dataclass(frozen=True)
class Key:
    ctrl: str
    ch: str
    f: int
    v: Vector | float
    mode: str = "abs"
    ease: str = "auto_clamped"
    blend: int = 6
    hold: bool = False
    pin: bool = False


@dataclass(frozen=True)
class Primitive:
    """Style values that hold during one beat."""

    beat: str
    type: str
    params: Mapping[str, float]


@dataclass(frozen=True)
class Program:
    plan: str = "neutral"
    clip: ClipSettings = field(default_factory=ClipSettings)
    style: Mapping[str, float] | None = None
    """Empty is neutral. None leaves the style to the plan's mood."""
    beats: tuple[Beat, ...] = ()
    keys: tuple[Key, ...] = ()
    primitives: tuple[Primitive, ...] = ()
    props: Any = None
    """IK/FK switches, kept as written and otherwise ignored."""
