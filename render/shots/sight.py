"""Estimates what cameras can see, with spheres standing in for bodies and boxes for the set."""

from collections.abc import Sequence

import numpy as np

from core.body.rotations import TINY
from core.body.skeleton import Array
from render.shots import scenery
from render.shots.blocking import Blocking
from render.shots.figures import HEAD_BALL, IS_ARM
from render.shots.framing import Setups
from render.shots.shot import looking

OWN_HAND = 0.25
"""How much it counts that someone hides their own face: a gasp is best seen from the front."""
_ACROSS = np.linspace(-0.9, 0.9, 7)


class Sight:
    """Everyone's balls in the pictures of C cameras at T moments, where the top is 1 from the middle."""

    def __init__(self, blocking: Blocking, setups: Setups, moments: Array, first: int, aspect: float) -> None:
        self._blocking, self._moments, self._aspect = blocking, moments, aspect
        self._cast = list(blocking.figures)
        self._places, targets = setups.at(moments - first)
        self._axes, self._lenses = looking(self._places, targets), setups.lenses[:, None, None]
        centres, radii = blocking.balls
        shape = len(setups.lenses), len(moments), *radii.shape
        seen = self._project(centres[moments].reshape(len(moments), -1, 3), radii.ravel())
        self._x, self._y, self._depth, self._radius = (each.reshape(shape) for each in seen)

    def _project(self, points: Array, radii: Array | float) -> tuple[Array, ...]:
        """[C, T, N] from [T, N, 3]. What is behind the camera is far out of the picture."""
        x, y, back = np.moveaxis((points - self._places[:, :, None]) @ self._axes, -1, 0)
        depth = np.maximum(-back, 0.05)
        scale = 1 / (depth * self._lenses)
        found = np.where(back < 0, x * scale, 1e3), y * scale, depth, radii * scale
        return tuple(each.astype(np.float32) for each in found)

    def others(self, who: str) -> Array:
        """[P, B]: the balls that are not theirs."""
        return np.outer([each != who for each in self._cast], np.ones_like(IS_ARM))

    def depth(self, who: str) -> Array:
        return self._depth[:, :, self._cast.index(who), HEAD_BALL]

    def head_share(self, who: str) -> Array:
        """[C, T]: of the picture's height."""
        return self._radius[:, :, self._cast.index(who), HEAD_BALL]

    def frames(self, track: Array, radius: float) -> Array:
        """[C, T]: whether any of a ball is in the picture."""
        x, y, _, reach = (each[..., 0] for each in self._project(track[self._moments, None], radius))
        return np.asarray((np.abs(x) - reach < self._aspect) & (np.abs(y) - reach < 1))

    def shows(self, track: Array, radius: float) -> Array:
        """The same, if its middle is behind nothing."""
        is_behind = scenery.is_blocked(self._blocking.solids, self._places, track[self._moments])
        return np.asarray(self.frames(track, radius) & ~is_behind)

    def shows_any(self, people: Sequence[str]) -> Array:
        """[C]: whether any part of these people is ever in the picture."""
        rows = [who in people for who in self._cast]
        x, y, radius = (each[:, :, rows] for each in (self._x, self._y, self._radius))
        return np.asarray(
            ((np.abs(x) - radius < self._aspect) & (np.abs(y) - radius < 1)).any(axis=(1, 2, 3))
        )

    def hidden(self, track: Array, radius: float, balls: Array, thing: str | None = None) -> Array:
        """[C, T]: about what share of a ball is out of the picture, behind these balls or behind the set."""
        x, y, depth, reach = self._project(track[self._moments, None], radius)
        gaps = np.hypot(self._x[:, :, balls] - x, self._y[:, :, balls] - y) - self._radius[:, :, balls]
        covers = np.where(self._depth[:, :, balls] < depth, (reach - gaps) / (2 * reach), 0)
        outside = (np.maximum(np.abs(x) - self._aspect, np.abs(y) - 1) + reach) / (2 * reach)
        solids = self._blocking.solids
        solids = solids.only([name != thing for name in solids.names])
        behind = scenery.is_blocked(solids, self._places, track[self._moments])
        return np.asarray(np.clip(np.max([covers.max(axis=2, initial=0), outside[..., 0], behind], 0), 0, 1))

    def face_hidden(self, who: str) -> Array:
        figure = self._blocking.figures[who]
        others, own = (
            np.minimum(1.5 * self.hidden(figure.face, 0.8 * figure.radius, balls), 1)
            for balls in (self.others(who), ~self.others(who) & IS_ARM)
        )
        return np.asarray(np.maximum(others, OWN_HAND * own))

    def crowding(self, people: tuple[str, ...], main: str | None = None) -> Array:
        """[C, T]: about what share of the picture is taken by others who stand before its subject."""
        rows = [who not in people for who in self._cast]
        x, y, depth, radius = (each[:, :, rows] for each in (self._x, self._y, self._depth, self._radius))
        wide = np.minimum(x + radius, self._aspect) - np.maximum(x - radius, -self._aspect)
        high = np.minimum(y + radius, 1) - np.maximum(y - radius, -1)
        is_before = depth < self.depth(main or people[0])[..., None, None] - 0.2
        areas = np.maximum(wide, 0) * np.maximum(high, 0) * is_before
        return np.minimum(np.sqrt(areas.sum(axis=(2, 3)) / (4 * self._aspect)) / 2, 1)

    def bystanders(self, people: tuple[str, ...], main: str) -> Array:
        """[C, T]: how many other heads are halved by the picture's edge, or grow out of the subject's."""
        x, y, radius = (each[..., HEAD_BALL] for each in (self._x, self._y, self._radius))
        me, rows = [self._cast.index(main)], [who not in people for who in self._cast]
        is_halved = np.abs(np.maximum(np.abs(x) - self._aspect, np.abs(y) - 1)) < radius
        is_merged = np.abs(x - x[..., me]) < 1.3 * (radius + radius[..., me])
        return np.asarray((is_halved | is_merged)[..., rows].sum(axis=2))

    def furnished(self, depths: Array) -> Array:
        """[C]: the share of the picture, above its foot, that has furniture well before these depths."""
        middle = len(self._moments) // 2
        grid = np.array([(x * self._aspect, y) for x in _ACROSS for y in (-0.35, 0.25, 0.8)])
        own = np.concatenate([grid * self._lenses, -np.ones((len(self._lenses), len(grid), 1))], axis=2)
        rays = own @ self._axes[:, middle].transpose(0, 2, 1) * (0.7 * depths[:, None, None])
        starts = self._places[:, middle, None]
        return np.asarray(
            scenery.is_blocked(self._blocking.solids, starts, starts + rays + TINY).mean(axis=1)
        )
