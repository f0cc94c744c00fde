"""Reads a Wavefront OBJ file and its materials."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from trimesh.exchange.obj import load_obj

from core.base.text_files import to_text
from core.body.skeleton import Array
from core.world.mesh_files.parts import Part, read_beside, srgb_to_linear, texture_colours


class _Beside:
    """Hands trimesh the files that the OBJ names: the MTL by index, and its textures by `get`."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self.from_blender = False

    def __getitem__(self, name: str) -> str:
        text = to_text(self.get(name))
        self.from_blender = bool(re.match(r"\s*#\s*Blender\b", text))
        return text

    def get(self, name: str) -> bytes:
        return read_beside(self._file, name)


def read_obj(file: Path) -> list[Part]:
    """A material or a texture that is missing leaves its part without a colour."""
    beside, parts = _Beside(file), []
    text = re.sub(r"(?m)^ +| *#.*| +$", "", re.sub(r"[ \t]+", " ", to_text(file.read_bytes())))
    for found in load_obj(io.StringIO(text), resolver=beside).get("geometry", {}).values():
        mesh = trimesh.Trimesh(found["vertices"], found["faces"], process=False)
        triangles = np.asarray(mesh.faces)
        parts.append(Part(np.asarray(mesh.vertices), triangles, _colours(found, triangles, beside)))
    return parts


def _colours(found: dict[str, Any], triangles: np.ndarray, beside: _Beside) -> Array | None:
    """OBJ names no colour space. Its colours are sRGB by custom, but Blender writes `Kd` as linear."""
    material = found["visual"] and found["visual"].material
    # Where there is no material, trimesh makes up one whose image came from no file.
    if material and material.image and "file_path" in material.image.info and found["visual"].uv is not None:
        return texture_colours(material.image, found["visual"].uv[:, :2] * [1, -1] + [0, 1], triangles)
    if (painted := found.get("vertex_colors")) is not None:
        return srgb_to_linear(painted[:, :3] / (255 if painted.max() > 1.5 else 1))
    if material and "kd" in material.kwargs:
        diffuse = np.resize(material.kwargs["kd"], 3)
        return diffuse if beside.from_blender else srgb_to_linear(diffuse)
    return None
