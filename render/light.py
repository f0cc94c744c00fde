"""Lights, backgrounds and finishes. The lights travel with the camera, so a face is never in the dark."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from core.body.rotations import Z, cross, unit
from core.body.skeleton import Array
from core.world.things import Set

Three = tuple[float, float, float]


@dataclass(frozen=True)
class Light:
    """Each lamp is a direction (to the camera's right, up, and towards the camera) and a linear colour."""

    key: tuple[Three, Three]
    fill: tuple[Three, Three]
    rim: tuple[Three, Three]
    sky: Three
    ground: Three
    lamps: Literal["on", "off", "pools"] = "on"
    """In the dark each lamp makes a pool of light, and by day none is lit."""
    sun: float = 0.55
    """In a set, the share of the key's colour that comes from above the audience and casts shadows."""


@dataclass(frozen=True)
class Background:
    """Colours as shown on screen."""

    boards: Three
    shade: Three
    horizon: Three
    zenith: Three
    tiles: float = 0.0
    """How strongly the floor is chequered."""


@dataclass(frozen=True)
class Finish:
    """How a style's surfaces take the light."""

    flatness: float = 0.0
    """0 is lit as a solid; 1 has two tones."""
    shade: float = 0.0
    """How much darker the second tone is."""
    grain: float = 0.0
    """How widely the two are stippled into each other."""
    outline_m: float = 0.0


LIGHTS: Mapping[str, Light] = {
    "studio": Light(
        ((-0.68, 0.85, 0.66), (0.9, 0.85, 0.79)),
        ((0.8, 0.1, 0.7), (0.17, 0.19, 0.24)),
        ((0.75, 0.45, -0.55), (0.95, 0.97, 1.1)),
        (0.38, 0.41, 0.47),
        (0.25, 0.23, 0.22),
    ),
    "overcast": Light(
        ((-0.2, 1.3, 0.8), (0.38, 0.39, 0.4)),
        ((0.3, 0.1, 1), (0.2, 0.2, 0.21)),
        ((0.75, 0.6, -0.55), (0.3, 0.3, 0.33)),
        (0.72, 0.75, 0.8),
        (0.4, 0.4, 0.4),
    ),
    "sunset": Light(
        ((-1, 0.36, 0.5), (1.35, 0.8, 0.42)),
        ((0.8, 0.2, 0.7), (0.14, 0.13, 0.26)),
        ((0.75, 0.3, -0.55), (0.9, 0.6, 0.9)),
        (0.3, 0.27, 0.4),
        (0.26, 0.17, 0.14),
    ),
    "moonlight": Light(
        ((0.7, 0.9, 0.55), (0.42, 0.55, 0.82)),
        ((-0.8, -0.1, 0.7), (0.16, 0.1, 0.05)),
        ((-0.75, 0.45, -0.55), (0.7, 0.9, 1.4)),
        (0.13, 0.17, 0.3),
        (0.06, 0.07, 0.11),
        "pools",
    ),
    "indoors": Light(
        ((-0.55, 1.0, 0.75), (0.86, 0.72, 0.55)),
        ((0.8, 0.1, 0.7), (0.13, 0.13, 0.17)),
        ((0.75, 0.45, -0.55), (0.85, 0.66, 0.45)),
        (0.33, 0.32, 0.35),
        (0.29, 0.22, 0.17),
    ),
    "night": Light(
        ((-0.5, 0.6, 0.8), (1.05, 0.82, 0.62)),
        ((0.8, 0.1, 0.7), (0.07, 0.1, 0.2)),
        ((0.75, 0.45, -0.55), (0.4, 0.62, 1.2)),
        (0.09, 0.135, 0.29),
        (0.08, 0.085, 0.13),
        "pools",
    ),
    "lamplight": Light(
        ((-0.5, 0.7, 0.8), (0.86, 0.66, 0.46)),
        ((0.8, 0.1, 0.7), (0.06, 0.075, 0.14)),
        ((0.75, 0.45, -0.55), (0.36, 0.46, 0.85)),
        (0.085, 0.1, 0.175),
        (0.085, 0.075, 0.095),
        "pools",
        0.12,
    ),
    "daylight": Light(
        ((-0.62, 0.95, 0.7), (0.86, 0.81, 0.72)),
        ((0.8, 0.1, 0.7), (0.13, 0.15, 0.19)),
        ((0.75, 0.45, -0.55), (0.75, 0.8, 0.92)),
        (0.5, 0.53, 0.58),
        (0.42, 0.38, 0.34),
        "off",
        0.5,
    ),
    "sunshine": Light(
        ((-0.7, 0.9, 0.72), (0.95, 0.86, 0.7)),
        ((0.8, 0.1, 0.7), (0.1, 0.13, 0.19)),
        ((0.75, 0.45, -0.55), (0.7, 0.8, 0.95)),
        (0.42, 0.5, 0.62),
        (0.34, 0.34, 0.28),
        "off",
        0.85,
    ),
}
BACKGROUNDS: Mapping[str, Background] = {
    "stage": Background((0.87, 0.82, 0.75), (0.72, 0.72, 0.78), (0.74, 0.77, 0.8), (0.53, 0.62, 0.72), 0.028),
    "paper": Background((0.96, 0.93, 0.87), (0.86, 0.84, 0.85), (0.96, 0.93, 0.87), (0.96, 0.93, 0.87)),
    "meadow": Background((0.62, 0.73, 0.45), (0.7, 0.78, 0.82), (0.84, 0.9, 0.86), (0.5, 0.72, 0.9)),
    "day": Background((0.8, 0.78, 0.72), (0.7, 0.74, 0.84), (0.8, 0.87, 0.93), (0.44, 0.66, 0.92)),
    "dusk": Background((0.62, 0.45, 0.42), (0.66, 0.64, 0.8), (0.95, 0.68, 0.5), (0.42, 0.35, 0.56)),
    "night": Background((0.24, 0.28, 0.38), (0.6, 0.62, 0.72), (0.13, 0.16, 0.25), (0.04, 0.05, 0.12), 0.04),
}
SKIES = {
    "night": "night",
    "moonlight": "night",
    "lamplight": "night",
    "sunset": "dusk",
    "daylight": "day",
    "sunshine": "day",
}
"""The background that goes with each light that tells the time of day."""
FINISHES: Mapping[str, Finish] = {
    "flat": Finish(1, 0.2),
    "ink": Finish(1, 0.36, outline_m=0.006),
    "storybook": Finish(0.8, 0.42, grain=0.55),
}
"""The styles that are not simply lit."""
TOON = Finish(0.7, 0.24)
"""For a user's character whose materials are unlit, as a VRM's are."""
TILE_M = 0.5
MARK_COLOUR = np.array([1.0, 0.01, 0.25])
SHADOW_DEPTH_M = 30.0


def background_of(stage: Set, light: str | None = None, background: str | None = None) -> Background:
    """What lies beyond a set, and shows in its windows. `light` and `background` replace the set's own.

    A light that tells the time of day brings its own sky: always in a room's windows, and in the open air
    unless the set has chosen a background.
    """
    follows_light = stage.room or stage.background == Set.background
    sky = SKIES.get(light or stage.light) if follows_light else None
    return BACKGROUNDS[background or sky or stage.background]


def lights(light: Light, camera_axes: Array) -> dict[str, Any]:
    """The shader's uniforms for a camera."""
    right = camera_axes[:, 0]
    level = np.stack([right, Z, cross(right, Z)])
    found = {"sky": np.array(light.sky), "ground": np.array(light.ground)}
    for name, (direction, colour) in {"key": light.key, "fill": light.fill, "rim": light.rim}.items():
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
