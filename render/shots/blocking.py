"""Analyses one move for shot planning: who is where, who speaks to whom, and what blocks the view."""

from functools import cached_property

import numpy as np

from core.body.rotations import dot, from_quaternion, length, unit
from core.body.skeleton import Array
from core.world.performance import Performance
from render.shots import scenery
from render.shots.figures import Figure
from render.shots.subject import as_filmed, off_frame

CLEARANCE_M = 0.22
"""The least from a camera to anybody or anything."""
WAITING_M, WINGS_M = 0.3, 1.6
"""Whoever is this near to where they wait is off the stage: the second, unless their way in is short."""


class Blocking:
    def __init__(self, move: Performance) -> None:
        self.move, self.set, self.fps = as_filmed(move), move.start.set, move.fps
        self.figures = {who: Figure(move.clips[who]) for who in move.on_stage}
        self.off_frame = off_frame(move)
        held = {name for each in move.start.people.values() for name in each.holding.values()}
        self.solids = scenery.obstacles(move.start, frozenset({*move.things, *held}))
        self._forbidden = self.solids + scenery.swings(self.set, frozenset(move.things))

    @cached_property
    def speaking(self) -> Array:
        """[F]: from the first word of a line to its last."""
        said = [each.speech for each in self.move.lines]
        times = np.arange(self.move.frames) / self.fps
        return np.any([times < 0, *((times >= each.start_s) & (times < each.end_s) for each in said)], axis=0)

    @cached_property
    def unseen(self) -> list[tuple[str, int]]:
        """Whoever is not drawn before this move or after it, and the frame at which that would show."""
        ends = (self.move.start, 0), (self.move.end, self.move.frames - 1)
        return [
            (who, frame)
            for world, frame in ends
            for who in self.figures
            if who in world.people and not world.people[who].present
        ]

    @cached_property
    def is_in(self) -> dict[str, Array]:
        """[F] for each: whether they are to be seen: on the stage, and not on their way in or out."""
        found = {who: np.full(self.move.frames, who not in self.off_frame) for who in self.figures}
        for who, frame in self.unseen:
            spots = self.figures[who].clip.path[:, :2]
            if self.set.room:
                found[who] &= np.abs(spots[:, 0]) < self.set.room[0] / 2
                found[who] &= spots[:, 1] < self.set.room[1] / 2
            gone = length(spots - spots[frame])
            found[who] &= gone > np.clip(gone.max() / 2, WAITING_M, WINGS_M)
        return found

    @cached_property
    def partner(self) -> str | None:
        """Who is spoken to, or else whom the mover comes nearest to looking at."""
        if (me := self.figures.get(self.move.who)) is None:
            return None
        others = [who for who in self.figures if who != self.move.who and self.is_in[who].any()]
        if self.move.to in others:
            return self.move.to

        def regard(who: str) -> float:
            to = self.figures[who].head - me.head
            return float((dot(unit(to), me.ahead) - 0.15 * length(to)).mean())

        return max(others, key=regard, default=None)

    @property
    def pair(self) -> tuple[str, ...]:
        """The two whom the axis runs through, or nobody."""
        return (self.move.who, self.partner) if self.partner else ()

    @cached_property
    def balls(self) -> tuple[Array, Array]:
        """Everyone's, in the order of `figures`: centres [F, P, B, 3] and radii [P, B]."""
        centres, radii = zip(*(each.balls for each in self.figures.values()), strict=True)
        return np.stack(centres, axis=1).astype(np.float32), np.stack(radii).astype(np.float32)

    def is_free(self, places: Array) -> Array:
        """[...]: whether cameras are on the set, and clear of its things."""
        room = self._forbidden.distances(places).min(axis=-1, initial=CLEARANCE_M)
        return np.asarray(scenery.is_on_set(self.set, places) & (room >= CLEARANCE_M))

    def is_clear(self, places: Array, first: int) -> bool:
        """Whether a camera, at these places on the frames from `first`, is never in anybody or anything."""
        return self.is_apart(places, first) and bool(scenery.is_on_set(self.set, places).all())

    def is_apart(self, places: Array, first: int) -> bool:
        """The same, though it may be beyond the walls."""
        centres, radii = self.balls
        gaps = length(centres[first : first + len(places)] - places[:, None, None]) - radii
        spots = places if np.ptp(places, axis=0).any() else places[:1]
        return bool(self._forbidden.distances(spots).min(initial=gaps.min()) >= CLEARANCE_M)

    def thing(self, name: str) -> Array:
        """[F, 2, 3]: the middle of a thing's underside, and of its top."""
        thing = self.set.thing(name)
        assert thing, name
        place = self.move.start.things.get(name, (*thing.position, 0, 0, 0, 1))
        track = self.move.things.get(name, np.broadcast_to(place, (self.move.frames, 7)))
        up = from_quaternion(track[:, 3:])[:, :, 2]
        return np.stack([track[:, :3], track[:, :3] + thing.size[2] * up], axis=1)
