"""Computes the camera for each frame of a performance. It needs only NumPy, so any process can use it."""

import math
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from core.base.errors import BadInput, unknown
from core.body.rotations import Z, cross, dot, length, unit
from core.body.skeleton import INDEX, Array
from core.body.styles import REALISTIC
from core.world.clip import Clip
from core.world.performance import Performance
from render.light import BACKGROUNDS, LIGHTS
from render.shots.empty_set import empty_shot
from render.shots.figures import ahead, head_size, outline, steady
from render.shots.scenery import is_blocked, is_on_set, obstacles
from render.shots.shot import Shot, looking
from render.shots.subject import subject_of

Size = tuple[int, int]
"""Width and height in pixels."""
Kind = Literal["stage", "front", "side", "face"]
KINDS: tuple[Kind, ...] = get_args(Kind)

LENS = math.tan(math.radians(12))
"""Half the picture's height over its distance: a long lens, which is kind to faces."""
TILTS_DEG = {"stage": 9.0, "front": 6.0, "side": 6.0, "face": 2.0}
TILT_RANGE_DEG = (0.0, 80.0)
ZOOM_RANGE = (0.25, 8.0)
FILL = 0.95
"""The share of the picture that the people may take up."""
ROOM_RAD = math.radians(30)
MOST_CLEAR = 0.5
FLESH_M = 0.09
FACE_SPANS_M = {16: 0.2, 48: 0.25, 120: 0.32}
"""How much a close-up takes in, by its height in pixels: a tiny one has no room for hair."""
FACE_ASIDE_DEG, FACE_LAG_M = 8, 0.025


@dataclass(frozen=True)
class View:
    """`stage` shows everyone. `front`, `side` and `face` show one character, and nobody in their way."""

    kind: Kind = "stage"
    who: str | None = None
    """A character's id; by default the mover, or an unseen mover's listener. The stage favours them."""
    orbit_deg: float = 0.0
    """Round the subject, to the camera's right. A front view at 180 shows the back."""
    tilt_deg: float = 0.0
    """Upward, from the view's own height."""
    zoom: float = 1.0
    """Above 1 is closer, and closes in on the character's head."""
    follow: bool = False
    """Travel with the character, instead of taking in their whole path."""
    clear_right: float = 0.0
    """The share of the picture's width, up to a half, that people are kept out of: room for an inset."""
    mark: tuple[str, str] | None = None
    """A character's id and a bone: the body is tinted round that joint. `Camera.project` finds its pixel."""
    least_height_m: float = 0.0
    """The picture has room for someone so tall, so that a change of height shows."""
    by_height: bool = False
    """The picture is fitted to that height alone, however narrow it is, so that people can be compared."""
    light: str | None = None
    background: str | None = None
    """These two are the set's own unless they are given."""
    shots: tuple[Shot, ...] = ()
    """The move's own, from `plan_shots`. The stage is then seen through them, whatever the orbit and zoom."""

    def check(self, performance: Performance) -> None:
        """Raise `BadInput` if this is no view of that performance."""
        if self.kind not in KINDS:
            raise BadInput(unknown("view", self.kind, KINDS))
        if self.light is not None and self.light not in LIGHTS:
            raise BadInput(unknown("light", self.light, LIGHTS))
        if self.background is not None and self.background not in BACKGROUNDS:
            raise BadInput(unknown("background", self.background, BACKGROUNDS))
        if self.subject(performance) not in performance.clips:
            raise BadInput(unknown("character", self.subject(performance), performance.clips))
        if self.mark and self.mark[1] not in INDEX:
            raise BadInput(unknown("bone", self.mark[1], INDEX))
        if not math.isfinite(
            self.orbit_deg + self.tilt_deg + self.zoom + self.clear_right + self.least_height_m
        ):
            raise BadInput("A view's numbers must be finite.")
        edges = [0, *(edge for shot in self.shots for edge in (shot.first, shot.end)), performance.frames]
        if self.shots and edges[::2] != edges[1::2]:
            raise BadInput(f"These shots do not cover the {performance.frames} frames of this move.")

    def subject(self, performance: Performance) -> str:
        return subject_of(performance) if self.who is None else self.who

    def shown(self, performance: Performance) -> list[str]:
        return performance.on_stage if self.kind == "stage" else [self.subject(performance)]


@dataclass(frozen=True, eq=False)
class Camera:
    places: Array
    """[F, 3]"""
    axes: Array
    """[F, 3, 3]: its columns point to the picture's right, to its top, and back at the camera."""
    targets: Array
    """[F, 3]: the point in the middle of the picture."""
    size: Size
    lenses: Array
    """[F]: half the picture's height over its distance, which is the tangent of half the field of view."""

    def project(self, frame: int, point: Array) -> tuple[float, float] | None:
        """A world point's pixel, from the left and from the top; None if it is out of the picture."""
        right, up, back = (point - self.places[frame]) @ self.axes[frame]
        if back >= 0:
            return None
        width, height = self.size
        scale = height / 2 / (self.lenses[frame] * -back)
        x, y = width / 2 + right * scale, height / 2 - up * scale
        return (float(x), float(y)) if 0 <= x < width and 0 <= y < height else None

    def pixel_m(self, frame: int) -> float:
        """How much one pixel covers at the target."""
        distance = np.linalg.norm(self.places[frame] - self.targets[frame])
        return float(2 * self.lenses[frame] * distance / self.size[1])


def aim(performance: Performance, view: View, size: Size) -> Camera:
    """The camera that `Studio.frames` uses for the same arguments."""
    view.check(performance)
    if view.shots and view.kind == "stage":
        return _through(view, size)
    if view.kind == "stage" and not performance.on_stage:
        return _through(replace(view, shots=(empty_shot(performance, None, size[0] / size[1]),)), size)
    clip, aspect = performance.clips[view.subject(performance)], size[0] / size[1]
    zoom = float(np.clip(view.zoom, *ZOOM_RANGE))
    tilt = math.radians(np.clip(TILTS_DEG[view.kind] + view.tilt_deg, *TILT_RANGE_DEG))
    bearings = _bearings(performance, view, aspect) + math.radians(view.orbit_deg)
    axes = _axes(np.broadcast_to(bearings, len(clip)), tilt)
    head = steady(_head(clip), clip.fps / 3 if view.kind == "face" else clip.fps)
    if view.kind == "face":
        # However fast the head goes, the camera is never far behind.
        head = _head(clip) + FACE_LAG_M * np.tanh((head - _head(clip)) / FACE_LAG_M)
        span = float(np.interp(min(size), list(FACE_SPANS_M), list(FACE_SPANS_M.values())))
        bigger = head_size(clip.body)
        targets = head - 0.16 * bigger * (max(FACE_SPANS_M.values()) - span) * Z
        distance = span * bigger / 2 / LENS / min(aspect * 1.2, 1)
    else:
        travel = steady(clip.posed.place("root") * [1, 1, 0], clip.fps) * view.follow
        framed = [clip] if view.follow else [performance.clips[who] for who in view.shown(performance)]
        cloud = np.concatenate([outline(each) for each in framed], axis=1) - travel[:, None]
        tallest = cloud[0].mean(axis=0) * [1, 1, 0] + view.least_height_m * Z
        held = (
            np.array([tallest, tallest * [1, 1, 0] - FLESH_M * Z])
            if view.by_height
            else np.vstack([*cloud, tallest])
        )
        centre, distance = _fit(held, axes[0], aspect, view.clear_right)
        targets = centre + travel
        closing = max(0.0, 1 - zoom**-1.6)
        targets = targets + closing * (head - targets)
    return Camera(targets + axes[:, :, 2] * distance / zoom, axes, targets, size, np.full(len(clip), LENS))


def _through(view: View, size: Size) -> Camera:
    """A wide shot keeps clear of an inset. A closer one needs none."""
    tracks, aspect = [], size[0] / size[1]
    for shot in view.shots:
        clear = float(np.clip(view.clear_right, 0, MOST_CLEAR)) * (shot.kind == "wide")
        lens = shot.lens * max(shot.least_aspect / (aspect * (1 - clear)), 1)
        places, targets = shot.track()
        aside = clear * lens * aspect * length(places - targets)[:, None] * looking(places, targets)[:, :, 0]
        tracks.append((places, targets + aside, np.full(shot.frames, lens)))
    places, targets, lenses = (np.concatenate(each) for each in zip(*tracks, strict=True))
    return Camera(places, looking(places, targets), targets, size, lenses)


def _axes(bearings: Array, tilt: float) -> Array:
    """A camera at bearing b looks into the face of someone whose heading is b."""
    level = np.stack([np.sin(bearings), -np.cos(bearings), np.zeros_like(bearings)], axis=-1)
    back = level * math.cos(tilt) + Z * math.sin(tilt)
    right = unit(cross(Z, back))
    return np.stack([right, cross(back, right), back], axis=-1)


def _bearings(performance: Performance, view: View, aspect: float) -> Array:
    clip = performance.clips[view.subject(performance)]
    if view.kind == "stage":
        return np.array(_stage_bearing(performance, clip, aspect, view.clear_right))
    if view.kind == "face":
        # Half way between the head and the chest, so that a turn of the head still shows.
        way = steady(ahead(clip, "head") + ahead(clip, "spine01"), clip.fps)
        return np.arctan2(way[:, 0], -way[:, 1]) + math.radians(FACE_ASIDE_DEG)
    return np.array(clip.path[0, 2] - (math.pi / 2 if view.kind == "side" else 0))


def _stage_bearing(performance: Performance, speaker: Clip, aspect: float, clear_right: float) -> float:
    """The best of a ring of places: the speaker's face seen, nobody hidden, everyone large."""
    bearings = np.radians(np.arange(-180, 180, 6.0))
    axes = _axes(bearings, math.radians(TILTS_DEG["stage"]))
    moments = np.linspace(0, len(speaker) - 1, 8).astype(int)
    clips = [
        each for who, each in performance.clips.items() if who in performance.on_stage or each is speaker
    ]
    cloud = np.concatenate([outline(clip)[moments] for clip in clips], axis=1).reshape(-1, 3)
    fits = [_fit(cloud, each, aspect, clear_right) for each in axes]
    distances = np.array([distance for _, distance in fits])
    places = np.array([centre for centre, _ in fits]) + axes[:, :, 2] * distances[:, None]
    heads = np.stack([_head(clip)[moments] for clip in clips])
    sight = heads - places[:, None, None]
    depth = -dot(sight, axes[:, None, None, :, 2])
    across = dot(sight, axes[:, None, None, :, 0]) * distances[:, None, None] / depth
    overlap = np.clip(1 - np.abs(across[:, :, None] - across[:, None]) / 0.65, 0, 1)
    hidden = (overlap * (depth[:, :, None] > depth[:, None])).max(axis=2).mean(axis=2)
    chests = np.stack([clip.posed.place("spine02")[moments] for clip in clips])
    solids = obstacles(performance.start)
    furniture = solids.only([name != "wall" for name in solids.names])
    behind = is_blocked(furniture, places[:, None, None], chests).mean(axis=2)
    me = clips.index(speaker)
    facing = -dot(unit(sight[:, me]), ahead(speaker, "head")[moments])
    score = (
        # Three quarters on is as good as full face.
        2 * np.minimum(facing, 0.85 if len(clips) == 1 else 0.48).mean(axis=1)
        - 3 * hidden[:, me]
        - 2 * hidden.mean(axis=1)
        - np.log(distances)
        # The audience sits at −Y. Keeping to its side keeps left and right the same from move to move.
        + 0.35 * np.minimum(np.cos(bearings - 0.02), 0.88 if len(clips) == 1 else 1)
        - 2.5 * behind[:, me]
        - behind.mean(axis=1)
        # From the side a room has a wall taken away, and is no longer the room that the audience knows.
        - 2.0 * np.maximum(np.abs(bearings) - ROOM_RAD, 0) * bool(performance.start.set.things)
        - 2.0 * ~is_on_set(performance.start.set, places * [1, 1, 0] + Z)
        + 0.002 * np.minimum(np.abs(np.degrees(bearings)), 24)
    )
    return float(bearings[score.argmax()])


def _fit(cloud: Array, axes: Array, aspect: float, clear_right: float) -> tuple[Array, float]:
    """The target and the least distance at which every point, and its flesh, is in the picture."""
    flat, depth = np.split(cloud @ axes, [2], axis=1)
    # The slopes of the picture's edges: left and bottom, then right and top.
    before = FILL * LENS * np.array([aspect, 1])
    after = before * [1 - 2 * np.clip(clear_right, 0, MOST_CLEAR), 1]
    flesh = np.array([FLESH_M, FLESH_M / 2])
    low, high = (flat - depth * before).min(axis=0) - flesh, (flat + depth * after).max(axis=0) + flesh
    back = max(((high - low) / (before + after)).max(), depth.max() + 1)
    middle = (depth.max() + depth.min()) / 2
    return axes @ np.array([*(high + low + (before - after) * back) / 2, middle]), float(back - middle)


def _head(clip: Clip) -> Array:
    behind = head_size(clip.body) * np.array(
        [0, 0.03, -0.008 if clip.body.look.style == REALISTIC else 0.004]
    )
    return clip.posed.carry("head", clip.body.joint("eye.L") * [0, 1, 1] + behind)
