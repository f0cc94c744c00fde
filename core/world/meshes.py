"""A user's glTF or OBJ mesh as plain arrays, named by their digest. A scene keeps its own copy of each."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from core.base.errors import BadInput
from core.base.mesh_files.cache import keep_mesh, mesh_file
from core.base.mesh_files.parts import (
    MOST_BYTES,
    MOST_TRIANGLES,
    TOO_MANY,
    Part,
    linear_to_srgb,
    srgb_to_linear,
)
from core.base.mesh_files.textures import Texture, packed, require_sound
from core.body.skeleton import Array
from core.program.schema import Vector
from core.world.things import KINDS

SUFFIXES = (".glb", ".gltf", ".obj")
THINNEST_M = 0.001
"""A flat mesh is given this thickness."""


@dataclass(frozen=True, eq=False)
class Texturing:
    textures: tuple[Texture, ...]
    slots: np.ndarray
    """[T]: the texture that each triangle has, or −1."""
    uv: Array
    """[V, 2], from a texture's top left."""


@dataclass(frozen=True, eq=False)
class Triangles:
    points: Array
    """[V, 3], Z up, within the unit box that stands on the origin."""
    triangles: np.ndarray
    colours: Array
    """[V, 3] sRGB from 0 to 1; empty if the file has none. A texture multiplies them."""
    texturing: Texturing | None = None


def import_mesh(file: Path) -> tuple[str, Vector]:
    """Its digest, and its width, depth and height in the file's own units. Both formats have Y up."""
    if file.suffix.lower() not in SUFFIXES:
        raise BadInput(f"{file} is no mesh: give a {', '.join(SUFFIXES)} file")
    if not file.is_file() or file.stat().st_size > MOST_BYTES:
        raise BadInput(f"{file} is missing, or over the limit of {MOST_BYTES // 1_000_000} MB")
    from core.base.mesh_files.gltf import read_gltf
    from core.base.mesh_files.obj import read_obj

    try:
        whole = _joined(read_obj(file) if file.suffix.lower() == ".obj" else read_gltf(file))
    except BadInput as error:
        raise BadInput(f"{file} can't be read as a mesh: {error}") from error
    except Exception as error:  # Each parser and decoder fails in its own way.
        cause = f"it is broken, or is no {file.suffix} file ({type(error).__name__})"
        raise BadInput(f"{file} can't be read as a mesh: {cause}") from error
    points = whole.points[:, [0, 2, 1]] * [1, -1, 1]
    size = np.ptp(points, axis=0)
    size = np.maximum(size, min(THINNEST_M, THINNEST_M * size.max()))
    arrays = (points - points.min(axis=0)) / size - [0.5, 0.5, 0], whole.triangles, whole.colours
    stream = io.BytesIO()
    shape = (each.astype(kind) for each, kind in zip(arrays, ("f4", "i4", "f4"), strict=True))
    np.savez_compressed(stream, *shape, **_stored(whole.texturing))
    return keep_mesh(stream.getvalue()), tuple(np.maximum(size, THINNEST_M).round(4).tolist())


def _stored(texturing: Texturing | None) -> dict[str, Any]:
    if texturing is None:
        return {}
    files = {f"texture_{n}": np.frombuffer(each.file, "u1") for n, each in enumerate(texturing.textures)}
    wraps = np.array([each.wrap for each in texturing.textures])
    return {"wraps": wraps, "slots": texturing.slots.astype("i2"), "uv": texturing.uv.astype("f4"), **files}


def _texturing(arrays: Mapping[str, np.ndarray], mesh: Triangles) -> Texturing | None:
    """As `_stored` left it."""
    if "wraps" not in arrays:
        return None
    wraps, slots, uv = (
        arrays["wraps"].ravel().tolist(),
        arrays["slots"].astype(int),
        arrays["uv"].astype(float),
    )
    textures = tuple(Texture(arrays[f"texture_{n}"].tobytes(), wrap) for n, wrap in enumerate(wraps))
    require_sound(textures)
    if (slots.shape, uv.shape) != ((len(mesh.triangles),), (len(mesh.points), 2)):
        raise ValueError("the textures are another mesh's")
    if not -1 <= slots.min() <= slots.max() < len(textures):
        raise ValueError("a triangle has no texture")
    return Texturing(textures, slots, uv)


def _joined(parts: list[Part]) -> Triangles:
    """One mesh with sRGB colours, in the file's axes and units, without any unused points."""
    parts = [each for each in parts if len(each.triangles)]
    if not parts:
        raise BadInput("it has no triangles")
    if sum(len(each.triangles) for each in parts) > MOST_TRIANGLES:
        raise BadInput(TOO_MANY)
    plain = srgb_to_linear(np.array(list(bytes.fromhex(KINDS["mesh"].colour[1:]))) / 255)
    points, triangles, colours, uv, count = [], [], [], [], 0
    for part in parts:
        used, corners = np.unique(part.triangles, return_inverse=True)
        points.append(part.points[used])
        triangles.append(count + corners.reshape(-1, 3))
        colours.append(
            np.broadcast_to(plain if part.colours is None else part.colours, part.points.shape)[used]
        )
        uv.append(np.zeros((len(used), 2)) if part.uv is None else part.uv[used])
        count += len(used)
    whole = np.concatenate(points)
    if not (np.isfinite(whole).all() and np.ptp(whole, axis=0).any()):
        raise BadInput("its points are not numbers, or are all in one place")
    painted = any(each.colours is not None for each in parts)
    shown = linear_to_srgb(np.nan_to_num(np.concatenate(colours))) if painted else np.zeros((0, 3))
    pictures = list(dict.fromkeys(each.picture for each in parts if each.picture))
    slots = [
        np.full(len(each.triangles), pictures.index(each.picture) if each.picture else -1) for each in parts
    ]
    texturing = Texturing(packed(pictures), np.concatenate(slots), np.nan_to_num(np.concatenate(uv)))
    return Triangles(whole, np.concatenate(triangles), shown, texturing if pictures else None)


def mesh_bytes(digest: str) -> bytes:
    load_mesh(digest)
    return mesh_file(digest).read_bytes()


def load_mesh(digest: str) -> Triangles:
    try:
        with mesh_file(digest).open("rb") as stream, np.load(stream, allow_pickle=False) as arrays:
            if sum(each.file_size for each in arrays.zip.infolist()) > MOST_BYTES:
                raise ValueError("larger than any mesh")
            found = Triangles(*(arrays[f"arr_{column}"] for column in range(3)))
            found = replace(found, texturing=_texturing(arrays, found))
        if not 0 <= found.triangles.min() <= found.triangles.max() < len(found.points):
            raise ValueError("a triangle has no corner")
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise BadInput("A mesh of this set is missing or damaged. Open the scene again.") from error
    return found
