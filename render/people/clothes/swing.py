"""Animates hanging cloth, which trails and swings and stays outside the body.

Each frame's hanging shape depends only on that frame's pose, so a leg can never get to the wrong side of the
cloth, and a clip may begin in any pose. A damped spring that follows this shape gives the swing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from core.body.rotations import Z, about_z, across, apply, cross, dot, inverse, length, unit
from core.body.skeleton import INDEX, Array
from core.world.clip import Posed
from render.people.parts import Drape, Figure

GRAVITY = 9.81
QUICKNESS = 1.45
"""Cloth swings this much faster than a pendulum of its length, as its weight is spread along it."""
DAMPING = 0.42
AIR_SHARE = 0.3
"""Of the damping, how much is against the air, which makes cloth trail. The rest is against the body."""
STEPS_A_FRAME = 4
SHINS = ("lowerleg01.L", "lowerleg01.R")
ARMS = [INDEX[f"{bone}.{side}"] for bone in ("upperarm01", "lowerarm01", "wrist") for side in "LR"]
TENT_SLOPE, CALF_SLOPE = 1.0, 0.6
"""Cloth that something pushes out falls away from it at this slope."""
REACH_SHARE = 0.55
"""How far a point of the loosest cloth may stray from where it is carried, over the length above it."""
MOST_STRETCH = 2.2
HAND_M, DENT_M, DENT_SLOPE = 0.045, 0.2, 0.35
"""A hand keeps a skirt this far from its middle, in a dent of this radius and slope."""
FLOOR_M, CRUMPLED = 0.006, 0.4
"""Cloth that reaches the floor lies on it in folds, at this share of its length."""


@dataclass
class Spring:
    """A drape's goal, place and velocity on the last frame that was swung. At first it is at rest."""

    last: tuple[Array, Array, Array] | None = None


def moving(figure: Figure, posed: Posed, fps: int, springs: Sequence[Spring] = ()) -> tuple[Array, Array]:
    """The places [F, bones, 3] and turns [F, bones, 3, 3] of all the figure's bones.

    Cloth starts at rest, unless `springs`, one for each drape, carry it on from the frames before these.
    """
    places, turns = [posed.places], [posed.turns]
    for drape, spring in zip_longest(figure.drapes, springs):
        points = swung(drape, posed, fps, spring)
        turn = _frames(points, drape.closed) @ inverse(_frames(drape.points, drape.closed))
        places.append(points[:, 1:].reshape(len(points), -1, 3))
        turns.append(turn[:, 1:].reshape(len(points), -1, 3, 3))
    return np.concatenate(places, axis=1), np.concatenate(turns, axis=1)


def swung(drape: Drape, posed: Posed, fps: int, spring: Spring | None = None) -> Array:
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
    points = _sprung(hanging, bounds.depth, AIR_SHARE * drape.looseness, fps, spring or Spring())
    for row in range(1, len(drape.points)):
        points[:, row] = bounds.kept(row, points[:, row - 1], bounds.pressed(row, points[:, row]))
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
        # Under a level thigh it is drawn up to the leg, or it would hang through the seat.
        under = np.clip(-2.5 * self._outward[..., 2] - 1, 0, 1) * (drape.looseness < 1)
        self._slack = drape.slack * (1 - under)
        self.carried -= self._outward * (drape.slack * under)[..., None]
        # Cloth that is sat on, or lies in a lap, has little room to stray.
        self._reach = self._slack + REACH_SHARE * drape.looseness**2 * self.depth * (
            1 - 0.9 * (1 - self.upright) * (drape.looseness < 1)
        )
        bones, centres = drape.ball_bones, drape.balls[:, :3]
        self._balls = posed.places[:, bones] + apply(
            posed.turns[:, bones], centres - posed.body.joints[bones]
        )
        self._scale = posed.body.scale
        self._hands = np.concatenate([posed.capsule(f"hand.{side}") for side in "LR"], axis=1)
        self._behind = np.flatnonzero(outward[-1, :, 1] > 0.1)
        self._calves = [
            (np.flatnonzero(bones == INDEX[bone]), outward[-1, self._behind] @ inverse(posed.turn(bone)))
            for bone in SHINS
        ]
        near = np.abs(centres[:, 2] - drape.points[..., 2].mean(axis=1)[:, None]) < 2 * self._links.max()
        self._near = [np.flatnonzero(each) for each in near]
        # Cloth behind a thigh is kept off the calves in a pass of its own.
        behind_thigh = (outward[-1, :, 1] > 0.1) & (
            drape.points[..., 2] > 0.85 * posed.body.joint(SHINS[0])[2]
        )
        self._meets = ~(behind_thigh[..., None] & np.isin(bones, [INDEX[bone] for bone in SHINS]))
        # So is a cloak off the arms: pushed outward, it would be thrown over one that is raised.
        self._arms, self._back = np.isin(bones, ARMS), posed.turn("spine01")[:, None, :, 1]
        self._meets &= ~self._arms
        # As it is cut it fits, whatever the balls say.
        self._spare = [
            np.maximum(self._depth_in(row, points[None], outward[None, row], centres[None]), 0)
            for row, points in enumerate(drape.points)
        ]

    def pressed(self, row: int, points: Array) -> Array:
        """A row's points [F, S, 3], with a skirt pushed in by the hands. The legs may push it out again."""
        if self._drape.looseness == 1:
            return points
        outward, dent = self._outward[:, row], DENT_M * self._scale
        radii = np.full(self._hands.shape[1], HAND_M * self._scale)
        depths = _depths(points, -outward, self._hands, radii, DENT_SLOPE)
        near = np.clip(3 - 3 * length(points[:, :, None] - self._hands[:, None]) / dent, 0, 1)
        return points - outward * (depths * near).max(axis=2, initial=0)[..., None]

    def kept(self, row: int, above: Array, points: Array) -> Array:
        """A row's points [F, S, 3], each at its length from the one above, and in bounds."""
        carried, outward, links = self.carried[:, row], self._outward[:, row], self._links[row - 1]
        links = np.minimum(links, CRUMPLED * links + above[..., 2])[..., None]
        for _ in range(3):
            off = above + unit(points - above) * links - carried
            points = carried + off * np.minimum(self._reach[:, row] / (length(off) + 1e-9), 1)[..., None]
            behind = dot(carried - points, outward) - self._slack[:, row]
            within = self._depth_in(row, points, outward) - self._spare[row]
            points = points + outward * np.maximum(np.maximum(behind, within), 0)[..., None]
            points[..., 2] = np.maximum(points[..., 2], FLOOR_M)
        for _ in range(2 * (self._drape.looseness < 1)):
            points = points + outward * self._sag(row, above, points)[..., None]
        # A bent knee brings the calf up from the side that the cloth under the thigh faces.
        for calf, back in self._calves:
            centres, radii = self._balls[:, calf], self._drape.balls[calf, 3]
            within = _depths(points[:, self._behind], back, centres, radii, CALF_SLOPE).max(axis=2, initial=0)
            points[:, self._behind] += back * np.minimum(within, links[:, self._behind, 0])[..., None]
        if self._arms.any():
            centres, radii = self._balls[:, self._arms], self._drape.balls[self._arms, 3]
            within = _depths(points, self._back, centres, radii, TENT_SLOPE).max(axis=2, initial=0)
            points = points + self._back * within[..., None]
        stretch = length(points - above) / (MOST_STRETCH * self._links[row - 1])
        points = above + (points - above) / np.maximum(stretch, 1)[..., None]
        points[..., 2] = np.maximum(points[..., 2], FLOOR_M)
        return points

    def _sag(self, row: int, above: Array, points: Array) -> Array:
        """[F, S]: how far out each point must go for the cloth between it and its neighbours to clear too."""
        outward, spare = self._outward[:, row], self._spare[row]
        after = np.arange(1, points.shape[1] + 1)
        after[-1] = 0 if self._drape.closed else after[-1] - 1
        beside = self._depth_in(row, (points + points[:, after]) / 2, unit(outward + outward[:, after]))
        beside = beside - np.maximum(spare, spare[:, after])
        before = np.roll(beside, 1, axis=1) if self._drape.closed else np.c_[beside[:, :1], beside[:, :-1]]
        over = self._depth_in(row, (points + above) / 2, unit(outward + self._outward[:, row - 1]))
        over = (over - np.maximum(spare, self._spare[row - 1])) * (row > 1)
        return np.max([beside, before, over, 0 * over], axis=0)

    def _depth_in(self, row: int, points: Array, outward: Array, centres: Array | None = None) -> Array:
        """[F, S]: how far each point must go outward to clear every ball that it can meet."""
        near, centres = self._near[row], self._balls if centres is None else centres
        depths = _depths(points, outward, centres[:, near], self._drape.balls[near, 3], TENT_SLOPE)
        return depths.max(axis=2, initial=-1, where=self._meets[row][:, near])


def _depths(points: Array, outward: Array, centres: Array, radii: Array, slope: float) -> Array:
    """[F, S, balls]: how far each point must go outward to clear a tent over each ball."""
    along = outward @ centres.swapaxes(1, 2) - dot(points, outward)[..., None]
    squared = dot(centres, centres)[:, None] + dot(points, points)[..., None]
    aside = np.sqrt(np.maximum(squared - 2 * points @ centres.swapaxes(1, 2) - along**2, 0))
    rounded = np.minimum(aside, radii * slope / np.hypot(1, slope))
    return along + np.sqrt(radii**2 - rounded**2) - slope * (aside - rounded)


def _sprung(goal: Array, depth: Array, air: float, fps: int, spring: Spring) -> Array:
    rate = QUICKNESS * np.sqrt(GRAVITY / np.maximum(depth, 0.08))[..., None]
    step = 1 / (fps * STEPS_A_FRAME)
    points, (before, place, velocity) = goal.copy(), spring.last or (goal[0], goal[0], np.zeros_like(goal[0]))
    for frame in range(len(goal)):
        pace = (goal[frame] - before) * fps
        for part in range(STEPS_A_FRAME):
            pull = before + pace * step * part - place
            velocity = velocity + step * rate * (rate * pull + 2 * DAMPING * ((1 - air) * pace - velocity))
            place = place + step * velocity
        points[frame, 1:], before = place[1:], goal[frame]
    spring.last = before, place, velocity
    return points


def _frames(points: Array, closed: bool) -> Array:
    """[..., K, S, 3, 3]: at each point, as columns, the ways round the cloth, up it and out of it."""
    up = unit(1e-6 * Z - np.gradient(points, axis=-3))
    around = (
        np.roll(points, -1, axis=-2) - np.roll(points, 1, axis=-2) if closed else np.gradient(points, axis=-2)
    )
    around = unit(across(around, up))
    return np.stack([around, up, cross(around, up)], axis=-1)
