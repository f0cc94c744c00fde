"""How drapes move: they hang, trail and swing, and stay outside the body.

Each frame's hanging shape follows from that frame's pose alone, so a leg can never get to the wrong side of
the cloth, and a clip may begin in any pose. A damped spring after that shape gives the swing.
"""

import numpy as np

from core.body.rotations import Z, about_z, across, apply, cross, dot, inverse, length, unit
from core.body.skeleton import Array
from core.motion.clip import Posed
from render.people.parts import Drape, Figure

GRAVITY = 9.81
QUICKNESS = 1.45
"""Cloth swings this much faster than a pendulum of its length, as its weight is spread along it."""
DAMPING = 0.3
AIR_SHARE = 0.4
"""Of the damping, how much is against the air, which makes cloth trail. The rest is against the body."""
STEPS_A_FRAME = 4
TENT_SLOPE = 1.0
"""Cloth that something pushes out falls away from it at this slope."""
REACH_SHARE = 0.75
"""How far a point of the loosest cloth may stray from where it is carried, over the length above it."""
FLOOR_M = 0.006


def moving(figure: Figure, posed: Posed, fps: int) -> tuple[Array, Array]:
    """The places [F, bones, 3] and turns [F, bones, 3, 3] of all the figure's bones. Cloth starts at rest."""
    places, turns = [posed.places], [posed.turns]
    for drape in figure.drapes:
        points = swung(drape, posed, fps)
        turn = _frames(points, drape.closed) @ inverse(_frames(drape.points, drape.closed))
        places.append(points[:, 1:].reshape(len(points), -1, 3))
        turns.append(turn[:, 1:].reshape(len(points), -1, 3, 3))
    return np.concatenate(places, axis=1), np.concatenate(turns, axis=1)


def swung(drape: Drape, posed: Posed, fps: int) -> Array:
    """The drape's points [F, K, S, 3]."""
    bounds = _Bounds(drape, posed)
    sideways = posed.turn("root")[:, :, 0]
    cut = np.diff(drape.points, axis=0)
    upright = np.einsum("fij,ksj->fksi", about_z(np.arctan2(sideways[:, 1], sideways[:, 0])), cut)
    # Cloth stands out as it was cut only while what it hangs from is upright.
    upright[..., :2] *= bounds.upright[:, :1, :, None] ** 4
    fall = drape.looseness * upright + (1 - drape.looseness) * np.diff(bounds.carried, axis=1)
    hanging = bounds.carried.copy()
    for row in range(1, len(drape.points)):
        hanging[:, row] = bounds.kept(row, hanging[:, row - 1], hanging[:, row - 1] + fall[:, row - 1])
    points = _sprung(hanging, bounds.depth, AIR_SHARE * drape.looseness, fps)
    for row in range(1, len(drape.points)):
        points[:, row] = bounds.kept(row, points[:, row - 1], points[:, row])
    return points


class _Bounds:
    """Where each of a drape's points may be on each frame."""

    def __init__(self, drape: Drape, posed: Posed) -> None:
        self._drape, self._links = drape, length(np.diff(drape.points, axis=0))
        self.depth = np.concatenate([np.zeros_like(self._links[:1]), np.cumsum(self._links, axis=0)])
        used = np.flatnonzero(drape.carriers.any(axis=(0, 1)))
        turns, shape = posed.turns[:, used], (len(posed.turns), *drape.points.shape)
        shifts = posed.places[:, used] - apply(turns, posed.body.joints[used])
        weights = drape.carriers[..., used].reshape(-1, len(used))
        blended = (weights @ turns.reshape(*turns.shape[:2], 9)).reshape(*shape, 3)
        self.carried = apply(blended, drape.points) + (weights @ shifts).reshape(shape)
        outward = _frames(drape.points, drape.closed)[..., 2]
        self._outward = unit(apply(blended, outward))
        self.upright = np.abs(blended[..., 2, 2])
        # Cloth that is sat on, or lies in a lap, has little room to stray.
        self._reach = drape.slack + REACH_SHARE * drape.looseness**2 * self.depth * (
            1 - 0.9 * (1 - self.upright) * (drape.looseness < 1)
        )
        bones, centres = drape.ball_bones, drape.balls[:, :3]
        self._balls = posed.places[:, bones] + apply(
            posed.turns[:, bones], centres - posed.body.joints[bones]
        )
        near = np.abs(centres[:, 2] - drape.points[..., 2].mean(axis=1)[:, None]) < 2 * self._links.max()
        self._near = [np.flatnonzero(each) for each in near]
        # As it is cut it fits, whatever the balls say.
        self._spare = [
            np.maximum(self._depth_in(row, drape.points[None, row], outward[None, row], centres[None]), 0)
            for row in range(len(drape.points))
        ]

    def kept(self, row: int, above: Array, points: Array) -> Array:
        """A row's points [F, S, 3], each at its length from the one above, and in bounds."""
        carried, outward = self.carried[:, row], self._outward[:, row]
        for _ in range(3):
            off = above + unit(points - above) * self._links[row - 1, :, None] - carried
            points = carried + off * np.minimum(self._reach[:, row] / (length(off) + 1e-9), 1)[..., None]
            behind = dot(carried - points, outward) - self._drape.slack[row]
            within = self._depth_in(row, points, outward, self._balls) - self._spare[row]
            points = points + outward * np.maximum(np.maximum(behind, within), 0)[..., None]
            points[..., 2] = np.maximum(points[..., 2], FLOOR_M)
        return points

    def _depth_in(self, row: int, points: Array, outward: Array, balls: Array) -> Array:
        """[F, S]: how far each point must go outward to clear a tent over every ball."""
        near = self._near[row]
        if not len(near):
            return np.zeros(points.shape[:2])
        radii, to_ball = self._drape.balls[near, 3], balls[:, None, near] - points[:, :, None]
        ahead = (to_ball @ outward[..., None])[..., 0]
        aside = np.sqrt(np.maximum(np.einsum("fsni,fsni->fsn", to_ball, to_ball) - ahead**2, 0))
        rounded = np.minimum(aside, radii * TENT_SLOPE / np.hypot(1, TENT_SLOPE))
        return (ahead + np.sqrt(radii**2 - rounded**2) - TENT_SLOPE * (aside - rounded)).max(axis=2)


def _sprung(goal: Array, depth: Array, air: float, fps: int) -> Array:
    rate = QUICKNESS * np.sqrt(GRAVITY / np.maximum(depth, 0.08))[..., None]
    step = 1 / (fps * STEPS_A_FRAME)
    points, place, velocity = goal.copy(), goal[0], np.zeros_like(goal[0])
    for frame in range(1, len(goal)):
        pace = (goal[frame] - goal[frame - 1]) * fps
        for part in range(STEPS_A_FRAME):
            pull = goal[frame - 1] + pace * step * part - place
            velocity = velocity + step * rate * (rate * pull + 2 * DAMPING * ((1 - air) * pace - velocity))
            place = place + step * velocity
        points[frame, 1:] = place[1:]
    return points


def _frames(points: Array, closed: bool) -> Array:
    """[..., K, S, 3, 3]: at each point, as columns, the ways round the cloth, up it and out of it."""
    up = unit(1e-6 * Z - np.gradient(points, axis=-3))
    around = (
        np.roll(points, -1, axis=-2) - np.roll(points, 1, axis=-2) if closed else np.gradient(points, axis=-2)
    )
    around = unit(across(around, up))
    return np.stack([around, up, cross(around, up)], axis=-1)
