"""A character's surfaces as they are drawn: upright, in metres, with their colours, textures and alpha."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import numpy as np

from core.base.mesh_files.gltf import paint_of, picture_of
from core.base.mesh_files.gltf_data import extension
from core.base.mesh_files.gltf_model import Surface
from core.base.mesh_files.textures import MOST_PIXELS, Picture
from core.body.avatar.loading import RiggedModel
from core.body.rotations import apply, cross, inverse, length, unit
from core.body.skeleton import Array

CLAY = np.array([0.62, 0.58, 0.54])
"""For a surface that has no colour, or whose texture is missing."""
ROUGHNESS = 0.5, 0.9
"""Its maps are not drawn, and without them a glossy surface looks wet."""
TOON = ("KHR_materials_unlit", "VRMC_materials_mtoon")
KEPT = 4


@dataclass(frozen=True, eq=False)
class Coat:
    """One surface, and its material."""

    surface: Surface
    points: Array
    normals: Array
    colours: Array
    """[V, 3], linear. The picture multiplies them."""
    picture: Picture | None
    uv: Array
    roughness: float
    opacity: float
    cutoff: float | None
    """The alpha under which nothing is drawn. None if it is blended."""
    is_two_sided: bool
    is_toon: bool
    solid: np.ndarray
    """[T] of bool: the triangles that are mostly opaque, and so cast shadows."""


@lru_cache(maxsize=KEPT)
def coats_of(rig: RiggedModel) -> tuple[Coat, ...]:
    """Their pictures together have at most `MOST_PIXELS`."""
    data, pixels = rig.model.data, 0

    def picture_at(source: int, wrap: int, cuts_out: bool) -> Picture | None:
        nonlocal pixels
        if found := picture_of(data, source, wrap, cuts_out):
            # Each may take half of what is left, so that the first, which are the body's, stay sharp.
            room = max((MOST_PIXELS - pixels) / 2, 256**2)
            if (shrink := math.ceil(math.sqrt(math.prod(found.image.size) / room))) > 1:
                found = Picture(found.image.reduce(shrink), found.wrap)
            pixels += math.prod(found.image.size)
        return found

    return tuple(map(partial(_coat, rig, cache(picture_at)), rig.surfaces))


def _coat(rig: RiggedModel, picture_at: Callable[[int, int, bool], Picture | None], surface: Surface) -> Coat:
    primitive, count = surface.primitive, len(surface.points)
    material = rig.model.json["materials"][primitive["material"]] if "material" in primitive else {}
    about, mode = material.get("pbrMetallicRoughness", {}), material.get("alphaMode", "OPAQUE")
    colours, picture, uv = paint_of(rig.model.data, primitive, surface.attributes, picture_at)
    if colours is None or (picture is None and np.min(colours) == 1):
        colours = CLAY
    uv, points = np.zeros((count, 2)) if uv is None else np.nan_to_num(uv), rig.placed(surface.points)
    opacity = 1.0 if mode == "OPAQUE" else float(about.get("baseColorFactor", [1] * 4)[3])
    return Coat(
        surface,
        points,
        _normals(rig, surface, points),
        np.broadcast_to(np.nan_to_num(colours).clip(0, 1), (count, 3)),
        picture,
        uv,
        float(np.clip(about.get("roughnessFactor", 1), *ROUGHNESS)),
        opacity,
        None if mode == "BLEND" else float(material.get("alphaCutoff", 0.5)) * (mode == "MASK"),
        bool(material.get("doubleSided", not material)),
        any(each in material.get("extensions", {}) for each in TOON)
        or bool(extension(rig.model.json, "VRM")),
        opacity * _alphas(picture, uv[surface.triangles]) > 0.5,
    )


def _normals(rig: RiggedModel, surface: Surface, points: Array) -> Array:
    """The file's, or else those of its triangles."""
    a, b, c = points[surface.triangles.T]
    faces = np.repeat(cross(b - a, c - a), 3, axis=0)
    normals = np.column_stack([np.bincount(surface.triangles.ravel(), each, len(points)) for each in faces.T])
    if "NORMAL" in surface.attributes:
        x, y, z = np.moveaxis(surface.axes.astype(float), -1, 0)
        # The cofactors turn a normal rightly under any scale, and need no inverse.
        cofactors = inverse(np.stack([cross(y, z), cross(z, x), cross(x, y)], axis=1))
        handed = np.sign(np.sum(x * cross(y, z), axis=1))[:, None]
        own = handed * unit(
            apply(cofactors / np.abs(cofactors).max(), np.nan_to_num(surface.attributes["NORMAL"]))
        )
        normals = np.where(length(own)[:, None] > 0.5, own @ rig.bones.axes.T, normals)
    return unit(normals)


def _alphas(picture: Picture | None, corners: Array) -> Array:
    """[T]: the mean alpha of each triangle, from its UVs [T, 3, 2]."""
    if picture is None or picture.image.mode != "RGBA":
        return np.ones(len(corners))
    alpha, middles = np.asarray(picture.image.getchannel("A")), corners.mean(axis=1, keepdims=True)
    u, v = np.moveaxis(np.concatenate([middles, (middles + corners) / 2], axis=1) % 1, -1, 0)
    return (
        alpha[(v * (alpha.shape[0] - 1)).astype(int), (u * (alpha.shape[1] - 1)).astype(int)].mean(axis=1)
        / 255
    )
