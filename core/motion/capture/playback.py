"""The timing and placement of a library motion as it plays on one body."""

from dataclasses import dataclass

import numpy as np

from core.body.body import Body
from core.body.rotations import about_z
from core.body.skeleton import Array
from core.motion.capture.motion import Motion
from core.world.curves import TICKS_PER_S, ease

GATHER_TICKS = 8
"""The motion gathers speed from a standstill over this long, and loses it again at its end."""
POSING_TICKS, POSING_TICKS_PER_LEG = 7, 30
"""Before it moves and after it stops, the body changes pose. That takes longer the lower the hips are."""


@dataclass(frozen=True, eq=False)
class Playing:
    motion: Motion
    body: Body
    station: Array
    """x, y and heading of its start."""
    start: float
    played: float
    """How much of the motion is played, in ticks, as are the rest."""
    gather: float = 0.0
    posing: tuple[float, float] = (0.0, 0.0)

    @classmethod
    def blended(cls, motion: Motion, body: Body, station: Array, start: float, most: float) -> "Playing":
        """From standing and back to it, cut short if it would take over `most` ticks."""

        def posing(tick: float) -> float:
            height = motion.at(motion.hips, np.array([tick / TICKS_PER_S]))[0, 2]
            return POSING_TICKS + POSING_TICKS_PER_LEG * max(0.9 - float(height), 0)

        played, first = motion.seconds * TICKS_PER_S, posing(0)
        while played > 1 and first + played + GATHER_TICKS + posing(played) > most:
            played = max(min(played - 1, most - first - GATHER_TICKS - POSING_TICKS), 1)
        return cls(motion, body, station, start, played, GATHER_TICKS, (first, posing(played)))

    @property
    def end(self) -> float:
        return self.start + sum(self.posing) + self.played + self.gather

    @property
    def leads(self) -> tuple[float, float]:
        """How long it takes to blend in, and out."""
        first, last = (each + min(self.gather, (self.gather + self.played) / 2) for each in self.posing)
        return first, last

    def seconds(self, ticks: Array) -> Array:
        """The motion's own time at these ticks."""

        def run(since: Array) -> Array:
            gathering = np.clip(since, 0, self.gather)
            return gathering**2 / (2 * self.gather or 1) + np.maximum(since - self.gather, 0)

        since = ticks - self.start - self.posing[0]
        return (run(since) - run(since - self.played)) / TICKS_PER_S

    def share(
        self, ticks: Array, entering: tuple[float, float] = (0, 1), leaving: tuple[float, float] = (0, 1)
    ) -> Array:
        """From 0 to 1, how far it has taken over. A part may use only some of each blend."""
        if not self.gather:
            return np.ones(len(ticks))
        ways = (ticks - self.start) / self.leads[0], (self.end - ticks) / self.leads[1]
        first, last = (ease((u - a) / (b - a)) for u, (a, b) in zip(ways, (entering, leaving), strict=True))
        return first * last

    def path(self, ticks: Array) -> Array:
        own = self.motion.at(self.motion.path, self.seconds(ticks))
        return self.station + self.scaled(own * [1, 1, 0]) + own * [0, 0, 1]

    def scaled(self, offsets: Array) -> Array:
        """From the motion's leg lengths and axes to this body's metres in the character's frame."""
        return self.body.leg * offsets @ about_z(self.station[2]).T
