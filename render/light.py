"""The lights and the backdrop. The lights travel with the camera, so a face is never in the dark."""

from typing import Any

import numpy as np

from core.body.rotations import Z, cross, unit
from core.body.skeleton import Array

# Directions are to the camera's right, up, and towards the camera. Colours are linear.
KEY = (-0.68, 0.85, 0.66), (0.9, 0.85, 0.79)
FILL = (0.8, 0.1, 0.7), (0.17, 0.19, 0.24)
RIM = (0.75, 0.45, -0.55), (0.95, 0.97, 1.1)
SKY, GROUND = (0.38, 0.41, 0.47), (0.25, 0.23, 0.22)

# These are as shown on screen.
BACKDROP = {
    "boards": np.array([0.87, 0.82, 0.75]),
    "shade": np.array([0.72, 0.72, 0.78]),
    "horizon": np.array([0.74, 0.77, 0.8]),
    "zenith": np.array([0.53, 0.62, 0.72]),
    "tile_m": 0.5,
}
MARK_COLOUR = np.array([1.0, 0.01, 0.25])
SHADOW_DEPTH_M = 30.0


def lights(camera_axes: Array) -> dict[str, Any]:
    """The shader's uniforms for a camera."""
    right = camera_axes[:, 0]
    level = np.stack([right, Z, cross(right, Z)])
    found = {"sky": np.array(SKY), "ground": np.array(GROUND)}
    for name, (direction, colour) in {"key": KEY, "fill": FILL, "rim": RIM}.items():
        found |= {f"to_{name}": unit(np.array(direction) @ level), name: np.array(colour)}
    return found


def shadow_box(to_key: Array, cloud: Array, margin_m: float, texels: int) -> tuple[Array, float]:
    """The matrix from the world into a shadow map that holds `cloud`, and the size of a texel in metres.

    The box grows and moves in whole steps, or the edges of shadows would crawl.
    """
    right = unit(cross(Z, to_key))
    axes = np.stack([right, cross(to_key, right), -to_key])
    seen = cloud @ axes.T
    low, high = seen.min(axis=0), seen.max(axis=0)
    half = 1.25 ** np.ceil(np.log((high - low)[:2].max() / 2 + margin_m) / np.log(1.25))
    texel = 2 * half / texels
    centre = np.round((low + high) / 2 / texel) * texel
    scale = 1 / np.array([half, half, SHADOW_DEPTH_M + (high - low)[2]])
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = axes * scale[:, None], -centre * scale
    return matrix, float(texel)
