"""What a stage plays: one move, or many in a row."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import accumulate, zip_longest

from core.production import Production
from core.scene.record.take import Take
from core.world.performance import Performance
from director.playback.coverage import Coverage
from render.shots import Shot


@dataclass(eq=False)
class Plan:
    """The director's camera for one move. The projector makes it, since that takes a moment."""

    make: Callable[[], tuple[Shot, ...]]
    made: tuple[Shot, ...] | None = None

    def fulfil(self) -> None:
        self.made = self.make()


@dataclass(frozen=True, eq=False)
class Transitions:
    """What the record says of a move's two ends. It is read when the move is first shown."""

    production: Production
    take: Take
    coverage: Coverage | None

    @cached_property
    def fades_out(self) -> bool:
        return self.production.fades_out(self.take)

    @cached_property
    def outgoing(self) -> "Spool | None":
        """The move that it dissolves from."""
        if self.production.transition(self.take) != "dissolve":
            return None
        earlier = self.production.move_before(self.take)
        return Spool.of_take(self.production, earlier, self.coverage) if earlier else None


@dataclass(frozen=True)
class Spool:
    """One performance, which is loaded only when it is about to be seen."""

    key: Hashable
    """Spools with one key have the same pictures."""
    frames: int = field(compare=False)
    fps: int = field(compare=False)
    load: Callable[[], Performance | None] = field(compare=False)
    take: Take | None = field(default=None, compare=False)
    plan: "Plan | None" = field(default=None, compare=False)
    transitions: Transitions | None = field(default=None, compare=False)

    @classmethod
    def of_take(
        cls,
        production: Production,
        take: Take,
        coverage: Coverage | None = None,
        following: Take | None = None,
    ) -> "Spool":
        """All of it, or as much as plays before the `following` move."""
        frames = take.frames_before(following)
        following = following if frames < take.report.frames else None
        plan = Plan(partial(coverage.shots, take, following)) if coverage else None
        load = partial(production.performance, take, following)
        key, ends = (take.id, frames) if following else take.id, Transitions(production, take, coverage)
        return cls(key, frames, take.report.fps, load, take, plan, ends)

    @classmethod
    def of_performance(cls, performance: Performance, take: Take | None = None) -> "Spool":
        return cls(object(), performance.frames, performance.fps, lambda: performance, take)


class Playlist:
    def __init__(self, spools: Iterable[Spool] = ()) -> None:
        self.spools = tuple(spools)
        self.starts = list(accumulate((spool.frames for spool in self.spools), initial=0))

    @classmethod
    def of_takes(
        cls, production: Production, takes: Iterable[Take], coverage: Coverage | None = None
    ) -> "Playlist":
        """Moves that follow one another. Those that never compiled are left out."""
        moves = [take for take in takes if take.playable]
        pairs = zip_longest(moves, moves[1:])
        return cls(Spool.of_take(production, take, coverage, following) for take, following in pairs)

    @property
    def frames(self) -> int:
        return self.starts[-1]

    def at(self, frame: int) -> tuple[int, int]:
        """Which spool plays at a frame of the reel, and its own frame. Past the end, the last one holds."""
        frame = min(frame, self.frames - 1)
        index = bisect_right(self.starts, frame) - 1
        return index, frame - self.starts[index]
