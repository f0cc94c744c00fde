"""What is known of each thing that can be held: its shape, its grips, its uses and how it is carried."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from core.body.rotations import about_x, about_y, about_z, length, unit
from core.body.skeleton import Array
from core.world.solids import Solids
from core.world.things import KINDS, Thing

_TABLE = tomllib.loads(Path(__file__).with_name("props.toml").read_text(encoding="utf-8"))
ONE_HAND_M = 0.12
"""A user's mesh that is wider than this takes two hands."""
POCKET_M = 0.25
"""Nothing longer fits in a pocket."""
SKIN_M, CAPSULE_SAMPLES = 0.06, 9
"""The spacing of the points that stand for a surface, and how many stand for a capsule's axis."""
OPEN = np.radians(136)
"""Between the halves of an open book."""
FOLDED = np.radians(176)
"""How far the upper half of a letter turns to lie on the lower."""


@dataclass(frozen=True, eq=False)
class Grip:
    """How a left hand has it, in the thing's own frame."""

    hold: str
    """The shape of the hand, from `core/motion/solve/arms/holds.toml`."""
    at: Array
    normal: Array
    """From the hand into the thing."""
    fingers: Array
    """The way that they lie along it."""


@dataclass(frozen=True, eq=False)
class Carry:
    """Where a left hand keeps it, or brings it to use it."""

    origin: str | None
    """A spot of the body, or None for a point of the other thing that it is used on."""
    offset: Array
    point: Array
    """Of the thing. It goes to the origin and the offset."""
    turn: Array
    turns_hand: bool
    """Whether `turn` is the hand's, from hanging. Otherwise it is the thing's, from resting."""


@dataclass(frozen=True, eq=False)
class Prop:
    """In metres, in the frame in which it rests: from the middle of its underside, with Z up."""

    uses: tuple[str, ...]
    hands: int
    part: str
    """Any piece that moves by itself: a book's `cover`, a letter's `flap`, a plate's `morsel`."""
    flat: bool
    """No finger gets under it, so it is lifted from above and then turned in the hand."""
    symmetry: int
    """How many turns about Z leave it looking the same."""
    falls: Array
    """The turn in which it comes to rest if it is dropped or thrown."""
    grips: Mapping[str, Grip]
    """`main`, and for a thing that takes two hands, `second`."""
    points: Mapping[str, Array]
    poses: Mapping[str, Carry]
    middles: Array
    halves: Array
    rounded: Array
    """[N, 3] each. Its shape is so many boxes, whose edges are rounded in the axes marked true."""

    @cached_property
    def middle(self) -> Array:
        """The point of its axis at the height of its grip. It turns about this in the hand."""
        return self.grips["main"].at * [0, 0, 1]

    @cached_property
    def is_even(self) -> bool:
        """Whether it takes two hands in the same grip, which then reach for it together."""
        return self.hands == 2 and np.allclose(self.grips["second"].at, self.grips["main"].at)

    @cached_property
    def _radii(self) -> Array:
        return np.where(self.rounded, self.halves, np.inf).min(axis=1)

    def distances(self, points: Array) -> Array:
        """[...]: from points [..., 3] to its surface, under 0 inside it."""
        found = []
        for middle, half, rounded, radius in zip(
            self.middles, self.halves, self.rounded, self._radii, strict=True
        ):
            beyond = np.abs(points - middle) - half
            if rounded.any():
                curved = _outside(beyond[..., rounded] + radius) - radius
                beyond = np.concatenate([curved[..., None], beyond[..., ~rounded]], axis=-1)
            found.append(_outside(beyond))
        return np.min(found, axis=0)

    @cached_property
    def skin(self) -> Array:
        """[P, 3]: points on its surface, for finding what it runs into."""
        found = []
        for middle, half, rounded, radius in zip(
            self.middles, self.halves, self.rounded, self._radii, strict=True
        ):
            counts = np.clip(np.ceil(2 * half / SKIN_M), 1, 24).astype(int) + 1 + rounded * (half > 0.02)
            shares = np.stack(np.meshgrid(*(np.linspace(-1, 1, n) for n in counts)), axis=-1).reshape(-1, 3)
            points = half * shares[np.abs(shares).max(axis=1) == 1]
            if rounded.any():
                core = np.where(rounded, np.clip(points, radius - half, half - radius), points)
                points = core + unit(points - core) * np.minimum(length(points - core), radius)[:, None]
            found.append(middle + points)
        return np.concatenate(found)

    def depths(self, places: Array, turns: Array, ends: Array, radii: Array) -> Array:
        """[..., F, C]: how far capsules [..., F, C, 2, 3] are inside it, at places [..., F, 3] and turns."""
        own = (ends - places[..., None, None, :]) @ turns[..., None, :, :]
        along = np.linspace(0, 1, CAPSULE_SAMPLES)[:, None]
        return radii - self.distances(own[..., :1, :] + along * np.diff(own, axis=-2)).min(axis=-1)

    def surface(self, places: Array, turns: Array) -> Array:
        """[..., P, 3]: its `skin`, at places [..., 3] and turns [..., 3, 3]."""
        return places[..., None, :] + self.skin @ np.swapaxes(turns, -1, -2)


def sunk(points: Array, solids: Solids, room_m: float = 0.0) -> Array:
    """[..., N]: how far a surface [..., P, 3] must go to clear each solid, even one that it pierces."""
    inside, heights = room_m - solids.across(points), points[..., 2, None] - solids.centres[:, 2]
    up, down = (
        (solids.halves[:, 2] + room_m + way * heights).max(axis=-2, where=inside > 0, initial=-1)
        for way in (-1, 1)
    )
    return np.min([up, down, inside.max(axis=-2)], axis=0)


def _outside(beyond: Array) -> Array:
    return length(np.maximum(beyond, 0)) + np.minimum(beyond.max(axis=-1), 0)


@cache
def turned(words: str) -> Array:
    """The rotation for such as "z50 x-20": those turns in degrees, in that order, about fixed axes."""
    turn = np.eye(3)
    for word in words.split():
        turn = {"x": about_x, "y": about_y, "z": about_z}[word[0]](np.radians(float(word[1:]))) @ turn
    return turn


def can(thing: Thing, use: str) -> bool:
    return thing.role == "held" and use in prop_of(thing).uses


def uses_of(kind: str) -> tuple[str, ...]:
    """None for a kind that is no prop's."""
    return tuple(_prop(kind, KINDS[kind].size, True).uses) if kind in _TABLE and kind in KINDS else ()


def part_of(thing: Thing) -> str:
    """The name of the track of its `part`. It has a space in it, which no thing's name has."""
    return f"{thing.name} {prop_of(thing).part}"


def whole_of(name: str) -> str:
    """The thing whose track, or whose part's, has this name."""
    return name.partition(" ")[0]


def prop_of(thing: Thing) -> Prop:
    """Any other kind that a set lets people hold is taken as a box or as a glass would be."""
    if thing.kind in _TABLE:
        return _prop(thing.shape if thing.shape in _TABLE else thing.kind, thing.size, True)
    return _prop("box" if thing.size[0] > ONE_HAND_M else "glass", thing.size, False)


@lru_cache(maxsize=256)
def _prop(kind: str, size: tuple[float, ...], is_itself: bool) -> Prop:
    like = _TABLE.get(_TABLE[kind].get("like", ""), {})
    row: dict[str, Any] = {**like, **_TABLE[kind]}
    grips = {
        name: Grip(
            each["hold"],
            np.multiply(each["at"], size),
            *(unit(np.array(each[way], float)) for way in ("normal", "fingers")),
        )
        for name, each in row["grips"].items()
    }
    points = {name: np.multiply(each, size) for name, each in row.get("points", {}).items()}
    poses = {
        name: Carry(
            each.get("from"),
            np.array(each.get("offset", (0, 0, 0)), float),
            points[each["point"]] if "point" in each else grips["main"].at,
            turned(each.get("hand") or each["turn"]),
            "hand" in each,
        )
        for name, each in (_TABLE["any"]["poses"] | like.get("poses", {}) | row.get("poses", {})).items()
    }
    parts = row.get("parts", [{}])
    whole = {"x": (-0.5, 0.5), "y": (-0.5, 0.5), "z": (0, 1)}
    spans = np.array([[each.get(axis, whole[axis]) for axis in whole] for each in parts]) * np.c_[[*size]]
    return Prop(
        tuple(use for use in row.get("uses", ()) if is_itself and (use != "pocket" or max(size) <= POCKET_M)),
        row.get("hands", 1),
        row.get("part", ""),
        row.get("flat", False),
        row.get("symmetry", 1),
        turned(row.get("falls", "")),
        grips,
        points,
        poses,
        spans.mean(axis=-1),
        np.ptp(spans, axis=-1) / 2,
        np.array([[each.get("round", axis) != axis for axis in whole] for each in parts]),
    )
