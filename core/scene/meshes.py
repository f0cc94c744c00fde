"""A user's glTF or OBJ mesh as plain arrays, named by their digest. A scene keeps its own copy of each."""

import hashlib
import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.body.skeleton import Array
from core.errors import BadInput
from core.files import cache_dir, replacing
from core.program.schema import Vector

SUFFIXES = (".glb", ".gltf", ".obj")
MOST_BYTES, MOST_TRIANGLES = 100_000_000, 200_000


@dataclass(frozen=True, eq=False)
class Triangles:
    points: Array
    """[V, 3], Z up, within the unit box that stands on the origin."""
    triangles: np.ndarray
    colours: Array
    """[V, 3] from 0 to 1, as on screen; empty if the file has none."""


def import_mesh(file: Path) -> tuple[str, Vector]:
    """Its digest and its size. Both formats have Y up, and are taken to be in metres."""
    if file.suffix.lower() not in SUFFIXES:
        raise BadInput(f"{file} is no mesh: give a {', '.join(SUFFIXES)} file")
    if not file.is_file() or file.stat().st_size > MOST_BYTES:
        raise BadInput(f"{file} is missing, or over the limit of {MOST_BYTES // 1_000_000} MB")
    import trimesh

    try:
        parts = [
            each
            for each in trimesh.load_scene(file).dump()
            if isinstance(each, trimesh.Trimesh) and len(each.faces)
        ]
        for part in (each for each in parts if each.visual.kind == "texture"):
            paint = (
                part.visual.material.main_color
                if part.visual.uv is None
                else part.visual.to_color().vertex_colors
            )
            part.visual = trimesh.visual.ColorVisuals(
                part, vertex_colors=np.broadcast_to(paint, (len(part.vertices), 4))
            )
        whole = trimesh.util.concatenate(parts)
        points = np.asarray(whole.vertices)[:, [0, 2, 1]] * [1, -1, 1]
    except Exception as error:  # Each of its readers fails in its own way.
        raise BadInput(f"{file} can't be read as a mesh ({type(error).__name__})") from error
    if not parts or not np.isfinite(points).all() or len(whole.faces) > MOST_TRIANGLES:
        raise BadInput(f"{file} must have 1 to {MOST_TRIANGLES:,} triangles, at finite places")
    size = np.maximum(np.ptp(points, axis=0), 1e-3)
    colours = (
        np.asarray(whole.visual.vertex_colors)[:, :3] / 255 if whole.visual.defined else np.zeros((0, 3))
    )
    arrays = (points - points.min(axis=0)) / size - [0.5, 0.5, 0], np.asarray(whole.faces), colours
    stream = io.BytesIO()
    np.savez_compressed(
        stream, *(each.astype(kind) for each, kind in zip(arrays, ("f4", "i4", "f4"), strict=True))
    )
    return keep_mesh(stream.getvalue()), tuple(size.round(4).tolist())


def mesh_file(digest: str) -> Path:
    if not re.fullmatch(r"[0-9a-f]{24}", digest):
        raise BadInput("A stored mesh is damaged.")
    return cache_dir("meshes") / f"{digest}.npz"


def keep_mesh(data: bytes) -> str:
    """In the cache, where the process that draws can find it. Returns its digest."""
    digest = hashlib.sha256(data).hexdigest()[:24]
    cache_dir("meshes").mkdir(parents=True, exist_ok=True)
    with replacing(mesh_file(digest)) as draft:
        draft.write_bytes(data)
    return digest


def mesh_bytes(digest: str) -> bytes:
    load_mesh(digest)
    return mesh_file(digest).read_bytes()


def load_mesh(digest: str) -> Triangles:
    try:
        with mesh_file(digest).open("rb") as stream, np.load(stream, allow_pickle=False) as arrays:
            if sum(each.file_size for each in arrays.zip.infolist()) > MOST_BYTES:
                raise ValueError("larger than any mesh")
            found = Triangles(*(arrays[f"arr_{column}"] for column in range(3)))
        if not 0 <= found.triangles.min() <= found.triangles.max() < len(found.points):
            raise ValueError("a triangle has no corner")
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise BadInput("A mesh of this set is missing or damaged. Open the scene again.") from error
    return found
