"""The timing and placement of a library motion as it plays on one body."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from core.body.body import Body
from core.body.rotations import about_z
from core.body.skeleton import SIGN, Array
from core.motion.capture.motion import Motion
from core.motion.capture.sittings import Sitting, seated_share
from core.motion.tracks.footwork import Footstep, Footwork
from core.world.curves import SAME_TICK, TICKS_PER_S, ease

GATHER_TICKS = 8
"""The motion gathers speed from a standstill over this long, and loses it again at its end."""
POSING_TICKS, POSING_TICKS_PER_LEG = 7, 30
"""Before it moves and after it stops, the body changes pose. That takes longer the lower the hips are."""
KEY_TICKS = 2
"""Between the keys of the path."""


@dataclass(frozen=True, eq=False)
class Playing:
    motion: Motion
    body: Body
    station: Array
    """x, y and heading of the motion's origin."""
    start: float
    played: float
    """How much of the motion is played, in ticks, as are the rest."""
    gather: float = 0.0
    posing: tuple[float, float] = (0.0, 0.0)
    skipped: float = 0.0
    """How much of the motion's beginning is not played."""
    sittings: tuple[Sitting, ...] = ()
    """Those for which the motion has been warped to a seat."""

    def blended(self, most: float, stops: Array | None = None) -> "Playing":
        """From the body's own pose and back to it, cut short if it would take over `most` ticks.

        `stops` [F] marks the motion's frames at which it may be cut.
        """
        per_tick = self.motion.fps / TICKS_PER_S

        def posing(played: float) -> float:
            tick = np.array([self.skipped + played])
            height = self.motion.at(self.motion.hips, tick / TICKS_PER_S)[0, 2]
            # A seated body has only its limbs and its back to move.
            height = 0.7 if seated_share(self.sittings, tick * per_tick)[0] > 0.5 else height
            return POSING_TICKS + POSING_TICKS_PER_LEG * max(0.9 - float(height), 0)

        played, first = self.played, posing(0)
        while played > 1 and first + played + GATHER_TICKS + posing(played) > most:
            played = max(min(played - 1, most - first - GATHER_TICKS - POSING_TICKS), 1)
        if stops is not None:
            ticks = np.flatnonzero(stops) / per_tick - self.skipped
            played = max(ticks[ticks <= played + SAME_TICK].max(initial=0), SAME_TICK)
        return replace(self, played=played, gather=GATHER_TICKS, posing=(first, posing(played)))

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
        return (self.skipped + run(since) - run(since - self.played)) / TICKS_PER_S

    def tick_of(self, frame: float) -> float:
        """When one of the motion's frames is shown. One that is not played counts as the nearest that is."""
        ticks = np.linspace(self.start + self.posing[0], self.end - self.posing[1], round(self.played) + 9)
        return float(np.interp(frame / self.motion.fps, self.seconds(ticks), ticks))

    def seated(self, ticks: Array) -> Array:
        """From 0 to 1, how far the body is on a seat."""
        return seated_share(self.sittings, self.seconds(ticks) * self.motion.fps)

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


def follow(footwork: Footwork, playing: Playing, stations: Callable[[Array], Array]) -> None:
    """Take the path through the `stations` of the motion's ticks, and the compiler's feet with it, unseen."""
    footwork.rest_until(playing.start)
    ticks = np.linspace(playing.start, playing.end, math.ceil((playing.end - playing.start) / KEY_TICKS) + 1)
    way = stations(ticks)
    # A walk may have ended a little off the motion's start.
    way += (footwork.station - way[0]) * (1 - playing.share(ticks, leaving=(-2, -1)))[:, None]
    for tick, station in zip(ticks, way, strict=True):
        footwork.path.key(tick, station)
    footwork.station, footwork.underway = footwork.path.last, None
    first, last = playing.start + playing.leads[0], playing.end - playing.leads[1]
    ticks = np.linspace(first, max(last, first + SAME_TICK), max(2, round((last - first) / KEY_TICKS)))
    for (lift, land), station in zip(
        pairwise(ticks), [*stations(ticks)[1:-1], footwork.station], strict=True
    ):
        for side in SIGN:
            footwork.steps[side].append(Footstep(lift, land, footwork.plant(side, station), 0))
