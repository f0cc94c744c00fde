"""What the mesh readers share: the parts that they give, their limits, and how colours are read."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.base.errors import BadInput
from core.base.mesh_files.textures import Picture

MOST_BYTES, MOST_TRIANGLES = 100_000_000, 200_000
TOO_MANY = f"it has more than the limit of {MOST_TRIANGLES:,} triangles"


@dataclass(frozen=True, eq=False)
class Part:
    """The triangles of one material."""

    points: np.ndarray
    """[V, 3], in the file's units, with Y up."""
    triangles: np.ndarray
    """[T, 3], anticlockwise from outside."""
    colours: np.ndarray | None
    """Linear RGB, [V, 3] or [3] for the whole part. None if the file gives it no colour."""
    picture: Picture | None = None
    """Its texture, by which the colours are multiplied."""
    uv: np.ndarray | None = None
    """[V, 2], from the top left of that."""


def srgb_to_linear(colours: np.ndarray) -> np.ndarray:
    return np.where(colours <= 0.04045, colours / 12.92, ((np.maximum(colours, 0) + 0.055) / 1.055) ** 2.4)


def linear_to_srgb(colours: np.ndarray) -> np.ndarray:
    colours = np.clip(colours, 0, 1)
    return np.where(colours <= 0.0031308, 12.92 * colours, 1.055 * colours ** (1 / 2.4) - 0.055)


def places_beside(mesh: Path, name: str) -> list[Path]:
    """Where a file that a mesh names may be. Meshes get shared, so that is in the mesh's folder or below."""
    folder, name = mesh.parent.resolve(), name.strip().replace("\\", "/")
    # Exporters often write the path that a texture had on the artist's machine.
    paths = ((folder / name).resolve(), (folder / Path(name).name).resolve())
    return [path for path in paths if path.is_relative_to(folder)]


def read_beside(mesh: Path, name: str) -> bytes:
    """The first of `places_beside` that is a file."""
    for path in filter(Path.is_file, places_beside(mesh, name)):
        if path.stat().st_size > MOST_BYTES:
            raise BadInput(f"{name.strip()[:80]} is over the limit of {MOST_BYTES // 1_000_000} MB")
        return path.read_bytes()
    raise BadInput(f"it needs {name.strip()[:80]}, which is not in its folder")
