"""Coloured triangles, and the few forms that a set is put together from. Z is up, and the front is −Y."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from core.base.mesh_files.textures import Texture
from core.body.rotations import Z, about_z, between, cross, length, unit
from core.body.skeleton import Array
from core.world.meshes import Texturing
from render.people.body.modelling import grid, grids

Span = tuple[float, float]
CELL_M = 0.3
"""Light is worked out at the vertices, so a large face is cut into cells of about this size."""
SMOOTH_COS = 0.6
"""A turned profile is creased where it bends further than this."""


@dataclass(frozen=True, eq=False)
class Model:
    points: Array
    """[V, 3]"""
    normals: Array
    triangles: np.ndarray
    """[T, 3], anticlockwise from the only side that is drawn."""
    colours: Array
    """[V, 3], linear."""
    glows: np.ndarray
    """[V]: true where the colour is the surface's own light, and takes no other."""
    texturing: Texturing | None = None
    """Only a user's mesh has any. `joined` does not keep it."""

    @classmethod
    def of(cls, points: Array, normals: ArrayLike, triangles: np.ndarray, colours: ArrayLike) -> "Model":
        """Normals and colours are broadcast over `points` [..., 3]."""
        normals, colours = (np.broadcast_to(each, points.shape).reshape(-1, 3) for each in (normals, colours))
        return cls(points.reshape(-1, 3), normals, triangles, colours, np.zeros(len(normals), dtype=bool))

    def __add__(self, other: "Model") -> "Model":
        return joined([self, other])

    def at(self, x: float = 0, y: float = 0, z: float = 0, heading: float = 0) -> "Model":
        turned = self.turned(about_z(heading)) if heading else self
        return replace(turned, points=turned.points + np.array([x, y, z]))

    def turned(self, rotation: Array) -> "Model":
        return replace(self, points=self.points @ rotation.T, normals=self.normals @ rotation.T)

    def scaled(self, by: ArrayLike) -> "Model":
        return replace(self, points=self.points * by, normals=unit(self.normals / by))

    def glowing(self, glows: bool = True) -> "Model":
        return replace(self, glows=np.full(len(self.points), glows))

    def tinted(self, by: ArrayLike) -> "Model":
        return replace(self, colours=self.colours * by)

    def flipped(self) -> "Model":
        return replace(self, normals=-self.normals, triangles=self.triangles[:, ::-1])

    def only(self, triangles: np.ndarray) -> "Model":
        used, corners = np.unique(self.triangles[triangles], return_inverse=True)
        points, normals, colours = (each[used] for each in (self.points, self.normals, self.colours))
        own = self.texturing and replace(
            self.texturing, slots=self.slots[triangles], uv=self.texturing.uv[used]
        )
        return Model(points, normals, corners.reshape(-1, 3), colours, self.glows[used], own)

    @property
    def slots(self) -> np.ndarray:
        """[T]: the texture that each triangle has, or −1."""
        return self.texturing.slots if self.texturing else np.full(len(self.triangles), -1)

    def by_texture(self) -> Iterator[tuple[np.ndarray, Texture | None]]:
        """Each set of triangles, as a mask [T], that has one texture or none."""
        for slot in np.unique(self.slots):
            yield self.slots == slot, self.texturing.textures[slot] if self.texturing and slot >= 0 else None


def joined(models: Iterable[Model]) -> Model:
    """Earlier ones are drawn first: what stands in front should come first, and spare the rest its pixels."""
    parts = [Model.of(np.zeros((0, 3)), Z, np.zeros((0, 3), dtype=int), 0.0), *models]
    starts = np.cumsum([0, *(len(each.points) for each in parts)])
    points, normals, colours, glows = (
        np.concatenate([getattr(each, name) for each in parts])
        for name in ("points", "normals", "colours", "glows")
    )
    triangles = np.concatenate([each.triangles + at for each, at in zip(parts, starts, strict=False)])
    return Model(points, normals, triangles, colours, glows)


def about(middle: float, size: float) -> Span:
    return middle - size / 2, middle + size / 2


def steps(span: Span, cell_m: float = CELL_M, most: int = 48) -> Array:
    return np.linspace(*span, min(max(round(abs(span[1] - span[0]) / cell_m), 1), most) + 1)


@cache
def _grid(rows: int, columns: int) -> np.ndarray:
    return grid(rows, columns)


def box(x: Span, y: Span, z: Span, colour: Array, rounding: float = 0.0, cell_m: float = 0.5) -> Model:
    low, high = np.sort([x, y, z], axis=1).T
    radius = min(rounding, 0.49 * (high - low).min())
    edge = radius * np.array([0, 0.55] if radius > 0.02 else [0] if radius else [])
    cuts = [
        np.r_[a + edge, steps((a + radius, b - radius), cell_m), b - edge[::-1]]
        for a, b in zip(low, high, strict=True)
    ]
    faces = []
    for axis in range(3):
        across, along = (axis + 1) % 3, (axis + 2) % 3
        for side, level in ((-1, low[axis]), (1, high[axis])):
            points = np.full((len(cuts[along]), len(cuts[across]), 3), level)
            points[..., across], points[..., along] = cuts[across][::side], cuts[along][:, None]
            normals = side * np.eye(3)[axis]
            if radius:
                core = np.clip(points, low + radius, high - radius)
                normals = unit(points - core)
                points = core + radius * normals
            faces.append(Model.of(points, normals, _grid(*points.shape[:2]), colour))
    return joined(faces)


def lathe(profile: Sequence[Span], colour: Array, sides: int = 16) -> Model:
    """Radii and heights, up the outside and down the inside. A colour for all, or for each of them."""
    line = np.array(profile, dtype=float)
    out = unit(np.diff(line, axis=0)[:, ::-1] * [1, -1])
    rows: list[tuple[int, Array]] = [(0, out[0])]
    for row, (before, after) in enumerate(pairwise(out), 1):
        rows += (
            [(row, unit(before + after))] if before @ after > SMOOTH_COS else [(row, before), (row, after)]
        )
    rows.append((len(out), out[-1]))
    index, normals = np.array([row for row, _ in rows]), np.array([normal for _, normal in rows])
    turn = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    ring = np.c_[np.cos(turn), np.sin(turn), 0 * turn]
    points, normals = (each[:, None, :1] * ring + each[:, None, 1:] * Z for each in (line[index], normals))
    colours = np.broadcast_to(colour, (len(line), 3))[index, None]
    model = Model.of(points, normals, grid(len(rows), sides, closed=True), colours)
    a, b, c = model.points[model.triangles.T]
    return model.only(length(cross(b - a, c - a)) > 1e-12)


def ball(radius: float, colour: Array, sides: int = 10) -> Model:
    rise = np.linspace(0, np.pi, sides // 2 + 2)
    return lathe([(radius * np.sin(each), -radius * np.cos(each)) for each in rise], colour, sides)


def rod(start: ArrayLike, end: ArrayLike, radii: Span, colour: Array, sides: int = 7) -> Model:
    """Open at its ends, which are to be sunk into something."""
    along = np.subtract(end, start, dtype=float)
    if along[2] < 0:
        return rod(end, start, radii[::-1], colour, sides)
    upright = lathe([(radii[0], 0), (radii[1], max(float(length(along)), 1e-4))], colour, sides)
    return upright.turned(between(Z, unit(along + 1e-9 * Z))).at(*np.asarray(start, dtype=float))


def panel(xs: ArrayLike, zs: ArrayLike, y: float, colour: Array) -> Model:
    """Upright, and cut at these ascending places. `colour` may be [rows, 1, 3], for a gradient."""
    points = np.stack(np.broadcast_arrays(np.asarray(xs), y, np.asarray(zs)[:, None]), axis=-1).astype(float)
    return Model.of(points, [0.0, -1, 0], _grid(*points.shape[:2]), colour)


def patches(corners: Array, y: float, colours: Array) -> Model:
    """Upright rectangles [N, (left, right, bottom, top)], with colours to broadcast to [N, 2, 2, 3]."""
    points = np.stack(np.broadcast_arrays(corners[:, None, :2], y, corners[:, 2:, None]), axis=-1)
    return Model.of(points, [0.0, -1, 0], grids(len(corners), 2, 2), colours)


def fan(outline: ArrayLike, y: float, colour: Array) -> Model:
    """Upright. `outline` [N, (x, z)] runs anticlockwise, and all of it is in sight of its first point."""
    points = np.insert(np.asarray(outline, dtype=float), 1, y, axis=1)
    second = np.arange(1, len(points) - 1)
    return Model.of(points, [0.0, -1, 0], np.c_[0 * second, second, second + 1], colour)


def disc(x: float, z: float, radius: float, y: float, colour: Array) -> Model:
    turn = np.linspace(0, 2 * np.pi, 18, endpoint=False)
    return fan(np.c_[x + radius * np.cos(turn), z + radius * np.sin(turn)], y, colour)


def laid(model: Model) -> Model:
    """What was drawn upright, on its back: its heights become Y, and its front is up."""
    return model.turned(np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]))


def surround(x: Span, z: Span, y: Span, wide: float, colour: Array, sill: bool = True) -> Model:
    """A frame of four bars, or with no `sill` three, just inside these edges."""
    bars = [box((x[0], x[0] + wide), y, z, colour), box((x[1] - wide, x[1]), y, z, colour)]
    for level in [(z[1] - wide, z[1]), (z[0], z[0] + wide)][: 1 + sill]:
        bars.append(box((x[0] + wide, x[1] - wide), y, level, colour))
    return joined(bars)
