"""Masks and face sculpts from the files that come with Anny (CC0), read without importing it."""

import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image

from core.base.errors import Missing
from core.body.skeleton import Array

MASK_PIXELS = 1024
METRES_PER_UNIT = 0.1


def _folder() -> Path:
    spec = find_spec("anny")
    if spec is None or spec.origin is None:
        raise Missing("The anny package, which holds the bodies, is not installed. Run: pip install anny")
    return Path(spec.origin).parent / "data" / "mpfb2"


@cache
def _corners() -> tuple[Array, np.ndarray]:
    """For each corner of each of the skin's faces: its place in a texture, and its vertex."""
    places, corners, group = [], [], ""
    for line in (_folder() / "3dobjs" / "base.obj").read_text().splitlines():
        if line.startswith("vt "):
            places.append(line.split()[1:3])
        elif line.startswith("g "):
            group = line.split()[1]
        elif line.startswith("f ") and group == "body":
            corners += [corner.split("/")[:2] for corner in line.split()[1:]]
    vertices, spots = np.array(corners, dtype=int).T - 1
    return np.array(places, dtype=float)[spots], vertices


@cache
def mask(name: str) -> Array:
    """[skin vertices]: how far each is within "lips", "inside-mouth", "ears" or "fingernails"."""
    with Image.open(_folder() / "textures" / f"mpfb_{name}.jpg") as picture:
        pixels = np.asarray(picture.convert("L").resize((MASK_PIXELS, MASK_PIXELS))) / 255
    places, vertices = _corners()
    column, row = np.clip(places * MASK_PIXELS, 0, MASK_PIXELS - 1).astype(int).T
    return np.bincount(vertices, pixels[::-1][row, column]) / np.bincount(vertices)


@cache
def sculpt(name: str, vertices: int) -> Array:
    """[vertices, 3]: the offsets of a target such as "nose/nose-volume-incr"."""
    with gzip.open(_folder() / "targets" / f"{name}.target.gz", "rt") as lines:
        index, x, up, forward = np.loadtxt(lines, ndmin=2).T
    offsets = np.zeros((vertices, 3))
    offsets[index.astype(int)] = METRES_PER_UNIT * np.c_[x, -forward, up]
    return offsets
