"""Reduces a mesh's vertex colours to a few flat colours, for programs that ignore vertex colours."""

import numpy as np
from numpy.typing import NDArray

from core.body.rotations import cross, length
from core.body.skeleton import Array
from render.people.parts import Part

LEVELS = 10
DISTINCT = 0.16
"""How far a colour's tone must be from the others' to get a swatch."""
LIGHTNESS_WEIGHT = 0.4
NEAR_BLACK = 0.1


def swatches(part: Part, most: int) -> tuple[Array, NDArray[np.intp]]:
    """Up to `most` colours [N, 3], the most widespread first, and the nearest of them to each triangle."""
    a, b, c = part.vertices[part.triangles].swapaxes(0, 1)
    # Square roots are roughly as the eye sees; the median corner keeps a triangle on an edge to one side.
    shades = np.sqrt(np.median(part.colours[part.triangles], axis=1))
    bins = np.unique((shades * LEVELS).astype(int), axis=0, return_inverse=True)[1].ravel()
    unmatched, tones = length(cross(b - a, c - a)), _tones(shades)
    chosen: list[Array] = []
    while len(chosen) < most and unmatched.any():
        widest = bins == np.bincount(bins, unmatched).argmax()
        chosen.append(np.average(shades[widest], axis=0, weights=unmatched[widest]))
        unmatched[length(tones - _tones(chosen[-1])) < DISTINCT] = 0
    return np.square(chosen), length(tones[:, None] - _tones(np.array(chosen))).argmin(axis=1)


def _tones(shades: Array) -> Array:
    """Hue counts for more than lightness, so that lips get a swatch and a painted shadow doesn't."""
    lightness = shades.mean(axis=-1, keepdims=True)
    return np.concatenate(
        [(shades - lightness) / (lightness + NEAR_BLACK), LIGHTNESS_WEIGHT * lightness], axis=-1
    )
