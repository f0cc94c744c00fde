"""Generates candidate camera set-ups for a wanted shot: a ring of bearings, at a few heights and lenses."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from core.body.rotations import Z, about_z, apply, dot, length, unit
from core.body.skeleton import Array
from core.world.curves import ease
from core.world.props import prop_of
from render.shots.blocking import Blocking
from render.shots.empty_set import PLACE
from render.shots.figures import steady
from render.shots.shot import Shot, looking
from render.shots.wish import Wish


@dataclass(frozen=True)
class Size:
    fovs_deg: tuple[float, ...]
    """The best first. A longer lens backs away along the same line, and a shorter one fits a small room."""
    tilts_deg: tuple[float, ...]
    fill: tuple[float, float, float]
    """How far from the middle to the sides, the top and the bottom its subject may reach."""
    roam_m: float
    """A subject who moves further than this is followed."""
    ease: float = 1.0
    """How slowly the camera follows, where 1 is `STEADY_S`."""


CLOSE = Size((19, 14, 29, 42), (2,), (0.8, 0.88, 1.0), 0.2, 0.55)
SIZES = {
    "wide": Size((30, 22, 39, 50), (7, 16), (0.88, 0.8, 0.84), 2.2, 1.6),
    "two_shot": Size((25, 18, 35, 48), (5,), (0.76, 0.8, 1.0), 1.2),
    "over_shoulder": Size((13, 16, 23, 38), (3,), (0.95, 0.78, 1.0), 0.5),
    "medium": Size((23, 16, 33, 46), (5,), (0.85, 0.82, 1.0), 0.45),
    "close_up": CLOSE,
    "reaction": CLOSE,
    "insert": Size((20, 14, 30), (16, 34), (0.8, 0.7, 0.6), 0.6),
}
LENS_COSTS = np.array([0, 0.15, 0.35, 1.2])
RING_DEG = np.arange(-180, 180, 10.0)
SHOULDER_DEG = (12, 16, 20, 25, 31)
"""How far off the line between them a camera looks past one person at another."""
OVERHEAD_DEG = (42, 62)
"""The tilts for someone who lies on their back."""
LOOKING_ROOM = 0.3
"""A face is put this far from the middle, away from where it looks."""
NEAREST_M, HAND_M, TRACKED_M = 0.55, 0.11, 1.5
MOST_MOMENTS = 16
ARC_S = (1.4, 2.0)
"""The least and the most that a camera takes to arc across the axis."""


@dataclass(frozen=True, eq=False)
class Setups:
    """C cameras for the same frames."""

    places: Array
    targets: Array
    """[C, 3], before the drift."""
    lenses: Array
    costs: Array
    """[C]: for a lens, a height or a distance that is not the best."""
    drift: Array
    """[F, 3]: what the target moves by to follow its subject."""
    travels: Array
    """[C]: 1 if the camera goes along too, and 0 if it pans."""
    aspects: Array
    """[C]: the narrowest picture that holds the subject."""
    arcs: Array
    """[C]: how far round its target the camera starts, in radians, before it arcs to its place."""
    arcing: Array
    """[F]: how much of that arc is still to come."""

    @classmethod
    def of(cls, shot: Shot) -> "Setups":
        """One that stands still."""
        places, targets, none = np.array(shot.places), np.array(shot.targets), np.zeros(1)
        still = np.zeros((shot.frames, 3))
        return cls(places, targets, np.array([shot.lens]), none, still, none, none, none, still[:, 0])

    def only(self, rows: Array) -> "Setups":
        places, targets, lenses, costs = self.places, self.targets, self.lenses, self.costs
        kept = places[rows], targets[rows], lenses[rows], costs[rows]
        return Setups(*kept, self.drift, self.travels[rows], self.aspects[rows], self.arcs[rows], self.arcing)

    def at(self, frames: Array | slice) -> tuple[Array, Array]:
        """Places and targets [C, T, 3]."""
        drift = self.drift[frames]
        places = self.places[:, None] + self.travels[:, None, None] * drift
        targets = self.targets[:, None] + drift
        if (rows := np.flatnonzero(self.arcs)).size:
            turns = about_z(np.outer(self.arcs[rows], self.arcing[frames]))
            places[rows] = targets[rows] + apply(turns, places[rows] - targets[rows])
        return places, targets


def focus(blocking: Blocking, wish: Wish) -> Array:
    """[F, 3]: what a shot is about."""
    figure = blocking.figures[wish.people[0]]
    if wish.kind != "insert":
        return figure.face
    if wish.thing:
        thing = blocking.set.thing(wish.thing)
        bottom, top = np.moveaxis(blocking.thing(wish.thing), 1, 0)
        return bottom + (top - bottom) * (prop_of(thing).middle[2] / thing.size[2] if thing else 0.5)
    hands = figure.hands - figure.place("root")[:, None]
    return figure.hands[:, length(hands[:, :, :2] - hands[0, :, :2]).max(axis=0).argmax()]


def frame(blocking: Blocking, wish: Wish, first: int, end: int, aspect: float) -> Setups:
    size, main = SIZES[wish.kind], blocking.figures[wish.people[0]]
    drift = _drift(blocking, wish, first, end)
    cloud = _cloud(blocking, wish, first, end, drift)
    bearings, tilts = _angles(blocking, wish, first, end)
    roams = (0.0, 1.0) if length(np.ptp(drift, axis=0)) > TRACKED_M else (0.0,)
    rows = list(product(range(len(bearings)), range(len(tilts)), range(len(size.fovs_deg)), roams))
    which_bearing, which_tilt, which_lens = np.array(rows, dtype=int).T[:3]
    bearing, tilt = bearings[which_bearing], tilts[which_tilt]
    lenses = np.tan(np.radians(size.fovs_deg) / 2)[which_lens]
    back = np.stack([np.sin(bearing) * np.cos(tilt), -np.cos(bearing) * np.cos(tilt), np.sin(tilt)], axis=1)
    axes = looking(back, np.zeros(3))
    x, y, z = np.moveaxis((axes.transpose(0, 2, 1) @ cloud.T).astype(np.float32), 1, 0)
    side, top, bottom = (lenses[:, None] * share for share in np.multiply(size.fill, [aspect, 1, 1]))
    right, left = (x + side * z).max(axis=1), (x - side * z).min(axis=1)
    high, low = (y + top * z).max(axis=1), (y - bottom * z).min(axis=1)
    side, top, bottom = side[:, 0], top[:, 0], bottom[:, 0]
    away = np.max([(right - left) / (2 * side), (high - low) / (top + bottom), z.max(axis=1) + NEAREST_M], 0)

    start, stop = wish.within(first, end)
    centre = (focus(blocking, wish)[start:stop] - drift[start - first : stop - first]).mean(axis=0)
    distance = away - back @ centre
    across = (right + left) / 2
    if wish.kind != "insert" and len(wish.people) == 1:
        looks = np.clip(2.5 * axes[:, :, 0] @ main.ahead[first:end].mean(axis=0), -1, 1)
        across = axes[:, :, 0] @ centre + LOOKING_ROOM * looks * lenses * aspect * distance
    elif wish.kind == "over_shoulder":
        nearer = blocking.figures[wish.people[1]].head[first:end].mean(axis=0) - centre
        across = axes[:, :, 0] @ centre + np.sign(axes[:, :, 0] @ nearer) * 0.27 * lenses * aspect * distance
    across = np.clip(across, right - side * away, np.maximum(left + side * away, right - side * away))
    # Heads stay near the top, and any room to spare goes below them, where the subtitles are.
    spare = (top + bottom) * away - (high - low)
    up = high - top * away + spare * {"wide": 0.45, "insert": 0.5}.get(wish.kind, 0.1)
    places = (axes @ np.stack([across, up, away], axis=1)[:, :, None])[:, :, 0]

    snug = np.ptp(y, axis=1) / (top + bottom)
    travels = np.array([row[3] for row in rows])
    costs = LENS_COSTS[which_lens] + 0.5 * which_tilt + 0.2 * travels
    typical = away - z.mean(axis=1) if wish.kind in ("wide", "two_shot") else distance
    costs += 1.5 * np.maximum(np.log(typical / snug) - (0.25 if wish.kind == "wide" else 0.08), 0)
    # Someone who walks up to a camera that only pans outgrows the frame.
    costs += 2 * (1 - travels) * np.ptp(back @ drift.T, axis=1) / distance
    if wish.kind == "over_shoulder":
        off_middle = np.abs(axes[:, :, 0] @ centre - across) / (lenses * aspect * distance)
        costs += 4 * np.maximum(off_middle - 0.42, 0)
    slopes = np.abs(x - across[:, None]) / (away[:, None] - z)
    aspects = np.minimum(slopes.max(axis=1) / lenses / 0.92, aspect)
    arc_frames = float(np.clip(end - first - 1, *np.multiply(ARC_S, blocking.fps)))
    targets, arcing = (
        places - back * distance[:, None],
        1 - ease(np.arange(end - first) / arc_frames),
    )
    return Setups(places, targets, lenses, costs, drift, travels, aspects, 0 * costs, arcing)


def holds(blocking: Blocking, wish: Wish, shot: Shot, aspect: float) -> bool:
    """Whether a still shot has all that the wish asks for in its picture, and not much more."""
    cloud = _cloud(blocking, wish, shot.first, shot.end, np.zeros((shot.frames, 3)))
    places, axes = shot.poses()
    x, y, back = ((cloud - places[0]) @ axes[0]).T
    if back.max() >= 0:
        return False
    x, y = x / (-back * shot.lens * aspect), y / (-back * shot.lens)
    is_inside = np.abs(x).max() < 0.98 and y.max() < 0.98 and y.min() > -SIZES[wish.kind].fill[2] - 0.14
    return bool(is_inside and max(np.ptp(x), np.ptp(y)) > 1.2)


def _drift(blocking: Blocking, wish: Wish, first: int, end: int) -> Array:
    figure, size = blocking.figures[wish.people[0]], SIZES[wish.kind]
    track = focus(blocking, wish) if wish.kind == "insert" else figure.head
    if wish.kind in ("wide", "two_shot"):
        track = np.mean([blocking.figures[who].place("root") for who in wish.people], axis=0) * [1, 1, 0]
    # The camera lets people walk into its picture and out of it.
    inside = np.flatnonzero(blocking.is_in[wish.people[0]])
    if wish.during:
        inside = np.arange(*wish.within(first, end))
    if len(inside):
        track = track[np.clip(np.arange(len(track)), inside[0], inside[-1])]
    track = track[first:end]
    if length(np.ptp(track, axis=0)) <= size.roam_m or not len(inside):
        return np.zeros_like(track)
    track = steady(track, blocking.fps * size.ease)
    return np.asarray(track - (track.min(axis=0) + track.max(axis=0)) / 2)


def _cloud(blocking: Blocking, wish: Wish, first: int, end: int, drift: Array) -> Array:
    """[N, 3]: all that must be in the picture, as a camera that drifts would find it."""
    found = []
    for who in wish.people[:1] if wish.kind == "insert" else wish.people:
        frames = np.arange(*wish.within(first, end))
        is_in = blocking.is_in[who][frames]
        frames = frames[is_in] if is_in.any() else frames
        heights = blocking.figures[who].head[frames, 2]
        count = MOST_MOMENTS if who == wish.people[0] else MOST_MOMENTS // 3
        moments = frames[
            np.unique(
                [*np.linspace(0, len(frames) - 1, count).astype(int), heights.argmax(), heights.argmin()]
            )
        ]
        points = _points(blocking, wish, who, moments) - drift[moments - first, None]
        found.append(points.reshape(-1, 3))
    found += [PLACE] * wish.establishes
    return np.concatenate(found)


def _points(blocking: Blocking, wish: Wish, who: str, moments: Array) -> Array:
    figure = blocking.figures[who]
    skull, head = figure.skull[moments], figure.head[moments, None]
    if wish.kind == "wide":
        return figure.outline[moments]
    if wish.kind == "insert":
        around = focus(blocking, wish)[moments, None] + HAND_M * np.vstack([np.eye(3), -np.eye(3)])
        return np.concatenate([around, blocking.thing(wish.thing)[moments]], 1) if wish.thing else around
    if wish.kind == "over_shoulder" and who != wish.people[0]:
        return head + 0.7 * (skull[:, 1:] - head) * [1, 1, 0]
    down = unit(figure.place("spine03")[moments, None] - head)
    if wish.kind in ("close_up", "reaction"):
        return np.concatenate([skull, head + 2.25 * figure.radius * down], axis=1)
    if wish.kind == "over_shoulder" or figure.lies(moments):
        lowest = figure.place("spine03" if wish.kind == "over_shoulder" else "spine02")[moments, None]
    else:
        lowest = figure.place("spine05" if wish.kind == "medium" else "root")[moments, None]
    # Hands count once they are raised.
    hands = figure.hands[moments] + 0.05 * Z
    hands = (
        np.where(dot(hands - lowest, down)[..., None] < 0, hands, lowest)
        if who == blocking.move.who and wish.hands
        else lowest
    )
    shoulders = np.stack([figure.place(f"upperarm01.{side}")[moments] for side in "LR"], axis=1)
    return np.concatenate([skull, head + 3 * figure.radius * down, lowest, hands, shoulders], axis=1)


def _angles(blocking: Blocking, wish: Wish, first: int, end: int) -> tuple[Array, Array]:
    """A camera at bearing b looks into the face of someone whose heading is b."""
    main, tilts = blocking.figures[wish.people[0]], np.radians(SIZES[wish.kind].tilts_deg)
    if wish.kind == "over_shoulder":
        to = (blocking.figures[wish.people[1]].head - main.head)[first:end].mean(axis=0)
        line, rise = math.atan2(to[0], -to[1]), math.atan2(to[2], math.hypot(*to[:2]))
        return line + np.radians([*SHOULDER_DEG, *np.negative(SHOULDER_DEG)]), tilts + 0.8 * rise
    if wish.kind != "insert" and main.lies(slice(first, end)):
        shared = SIZES[wish.kind].tilts_deg[-1:] if wish.people[1:] else ()
        return np.radians(RING_DEG[::2]), np.radians([*shared, *OVERHEAD_DEG])
    if wish.kind in ("medium", "close_up", "reaction"):
        # Part of the way to their eyeline: down on a child who looks up, and up at a bowed head.
        tilts = tilts + 0.3 * math.asin(float(np.clip(main.ahead[first:end, 2].mean(), -0.6, 0.6)))
    return np.radians(RING_DEG), tilts
