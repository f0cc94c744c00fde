"""Adds the details of a garment to its mesh: turned edges, bands, seams, pockets and buttons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.body.skeleton import Array
from render.people.body.modelling import grid
from render.people.body.surface import Surface, joined

Edge = Callable[[Surface], Array]
"""For each vertex of any surface on the body, about how many metres it is within one edge of a garment."""


@dataclass(frozen=True, eq=False)
class Garment:
    kind: str
    surface: Surface
    edges: Sequence[Edge]
    roughness: float = 0.9

    def within(self, surface: Surface) -> Array:
        """[V]: how many metres each vertex of another surface is inside all of this garment's edges."""
        return np.min([edge(surface) for edge in self.edges], axis=0)


def cut_out(cloth: Surface, edges: Sequence[Edge]) -> Surface:
    for edge in edges:
        cloth = cloth.cut(edge(cloth))
    return cloth


def lifted(cloth: Surface, metres: Array | float) -> Surface:
    return cloth.at(cloth.points + cloth.normals() * np.reshape(metres, (-1, 1)))


def dyed(cloth: Surface, colour: Array) -> Surface:
    return replace(cloth, colours=cloth.colours * colour)


def turned_in(cloth: Surface, depth_m: float, normals: Array | None = None) -> Surface:
    """With a wall from every edge in towards the body, which gives it thickness and hides its inside."""
    normals = cloth.normals() if normals is None else normals
    walls = [cloth]
    for loop in cloth.loops():
        wall = cloth.picked(np.tile(loop, 2), grid(2, len(loop), closed=True)[:, ::-1])
        inner = np.repeat([0, 1], len(loop))
        walls.append(
            wall.at(wall.points - np.tile(normals[loop], (2, 1)) * depth_m * inner[:, None]).shaded(
                0.8 - 0.5 * inner
            )
        )
    return joined(walls)


def band(cloth: Surface, edges: Sequence[Edge], along: Edge, width_m: float, lift_m: float) -> Surface:
    """A raised strip along one edge of a garment: a cuff, a hem or a neckband."""
    strip = lifted(cloth, lift_m)
    strip = cut_out(strip.cut(width_m - along(strip)), [_eased(edge) for edge in edges])
    return turned_in(strip, 1.6 * lift_m)


def _eased(edge: Edge) -> Edge:
    """A band wraps the edge that it finishes."""
    return lambda surface: edge(surface) + 0.0006


def patch(cloth: Surface, corners: Array, lift_m: float, side: float = -1, rows: int = 6) -> Surface:
    """A piece sewn on. `corners` [4, 2] are its X and Z: the top two, then the two beneath them."""
    top, bottom = (np.linspace(corners[row], corners[row + 1], 7) for row in (0, 2))
    return turned_in(cloth.stuck(np.linspace(top, bottom, rows), grid(rows, 7), lift_m, side), 1.3 * lift_m)


def seam(cloth: Surface, line: Array, width_m: float, side: float = -1) -> Surface:
    """A thin line through points [N, 2] of X and Z."""
    steps = np.linspace(0, len(line) - 1, 8 * len(line))
    path = np.stack([np.interp(steps, np.arange(len(line)), each) for each in line.T], axis=1)
    sideways = np.gradient(path, axis=0)[:, ::-1] * [1, -1]
    sideways *= width_m / 2 / np.linalg.norm(sideways, axis=1, keepdims=True)
    return cloth.stuck(np.stack([path - sideways, path + sideways], axis=1), grid(len(path), 2), 0.0008, side)


def buttons(
    cloth: Surface, x: float, heights: Array, radius_m: float, lift_m: float, colour: Array
) -> Surface:
    turn = np.linspace(0, 2 * np.pi, 8, endpoint=False)
    disc = radius_m * np.array([1, 0.85, 0.02])[:, None, None] * np.c_[np.cos(turn), np.sin(turn)]
    lifts = lift_m + np.array([[0], [0.002], [0.002]])
    return joined(
        [cloth.stuck(disc + np.array([x, z]), grid(3, 8, closed=True), lifts) for z in heights]
    ).painted(colour)
