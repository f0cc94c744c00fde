"""What the living base asks of one body. The passes start from this, and add the beats to it."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core.body.skeleton import SIGN, Array
from core.motion.tracks.arm_goals import Aim
from core.motion.tracks.key_blending import Keys, Phrase
from core.world.curves import Curve, ease
from grammars.vocabulary import ARKIT_SHAPES

# The columns of an attitude: the hips' shift left and back, then the angles of the pelvis, the chest and the
# head, each from the path's axes, then how far each shoulder is raised and each elbow bent, left first.
HIPS, PELVIS, CHEST, HEAD = slice(0, 2), slice(2, 5), slice(5, 8), slice(8, 11)
SHRUGS, ELBOWS = slice(11, 13), slice(13, 15)
COLUMNS = 15
MIRROR = np.diag([-1.0, 1, *[1, -1, -1] * 3, 1, 1, 1, 1])[[*range(11), 12, 11, 14, 13]]
"""An attitude times this has left and right swapped."""


def attitude(side: str = "L", **degrees: Any) -> Array:
    """From any of `pelvis`, `chest`, `head`, `shrugs` and `elbows`. For side R it is mirrored."""
    parts = {"pelvis": PELVIS, "chest": CHEST, "head": HEAD, "shrugs": SHRUGS, "elbows": ELBOWS}
    columns = np.zeros(COLUMNS)
    for name, value in degrees.items():
        columns[parts[name]] = np.radians(value)
    return columns if SIGN[side] > 0 else columns @ MIRROR


class Movements:
    """A track that is a sum of eased steps. They may overlap, and between them it is quite still."""

    def __init__(self, first: Array) -> None:
        self.first = self.last = first
        self._steps: list[tuple[float, float, Array]] = []

    def move(self, start: float, ticks: float, by: Array) -> None:
        self._steps.append((start, ticks, by))
        self.last = self.last + by

    def go(self, start: float, ticks: float, to: Array) -> None:
        self.move(start, ticks, to - self.last)

    def accent(self, peak: float, rise: float, fall: float, by: Array, hold: float = 0) -> None:
        """There and back."""
        self.move(peak - rise, rise, by)
        self.move(peak + hold, fall, -by)

    def at(self, ticks: Array) -> Array:
        track = np.tile(self.first, (len(ticks), 1))
        if self._steps:
            starts, lengths, steps = map(np.array, zip(*self._steps, strict=True))
            track += ease((ticks[:, None] - starts) / lengths) @ steps
        return track


@dataclass(frozen=True)
class Crossing:
    """One leg laid over the other."""

    side: str
    angles: Array
    """How far the thigh is lifted, swung across and turned out, and the knee straightened."""
    share: Curve


@dataclass
class BaseTracks:
    """The first five are attitudes."""

    stance: Movements = field(default_factory=lambda: Movements(np.zeros(COLUMNS)))
    """The weight on one leg."""
    seat: Movements = field(default_factory=lambda: Movements(np.zeros(COLUMNS)))
    bearing: Movements = field(default_factory=lambda: Movements(np.zeros(COLUMNS)))
    """What a feeling does to the way that they hold themselves."""
    sway: Movements = field(default_factory=lambda: Movements(np.zeros(COLUMNS)))
    accents: Movements = field(default_factory=lambda: Movements(np.zeros(COLUMNS)))
    """Nods, shrugs and the like."""
    eyes: Movements = field(default_factory=lambda: Movements(np.zeros(2)))
    """How far down and left they look of whoever they attend to."""
    blinks: list[float] = field(default_factory=list)
    face: Movements = field(default_factory=lambda: Movements(np.zeros(len(ARKIT_SHAPES))))
    arms: dict[str, Keys[Aim]] = field(default_factory=lambda: {side: [] for side in SIGN})
    fingers: dict[str, list[Phrase[Array]]] = field(default_factory=lambda: {side: [] for side in SIGN})
    crossing: Crossing | None = None
    free: Array | float = 1.0
    """[F] from 0 to 1: how far the beats leave the legs and the trunk to the base."""
    lively: Array | float = 1.0
    """[F]: 0 while they are to keep still."""
    history: dict[str, list[tuple[float, Any]]] = field(default_factory=dict)
    """Each change to a field of the `Demeanour`, with its tick, in order."""

    def note(self, tick: float, **fields: Any) -> None:
        for name, value in fields.items():
            self.history.setdefault(name, []).append((tick, value))

    def noted(self, tick: float) -> dict[str, Any]:
        return {
            name: changes[at - 1][1]
            for name, changes in self.history.items()
            if (at := bisect_right(changes, tick, key=lambda change: change[0]))
        }
