"""Reads a Wavefront OBJ file and its materials."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from trimesh.exchange.obj import load_obj

from core.base.mesh_files.parts import Part, read_beside, srgb_to_linear
from core.base.mesh_files.textures import Picture, reduced
from core.base.text_files import to_text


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
    beside, parts, pictures = _Beside(file), [], dict[str, Picture]()
    text = re.sub(r"(?m)^ +| *#.*| +$", "", re.sub(r"[ \t]+", " ", to_text(file.read_bytes())))
    for found in load_obj(io.StringIO(text), resolver=beside).get("geometry", {}).values():
        mesh = trimesh.Trimesh(found["vertices"], found["faces"], process=False)
        shape, material = (np.asarray(mesh.vertices), np.asarray(mesh.faces)), _material(found)
        # Where there is no material, trimesh makes up one whose image came from no file.
        file_path = material and material.image and material.image.info.get("file_path")
        if file_path and found["visual"].uv is not None:
            pictures[file_path] = pictures.get(file_path) or Picture(reduced(material.image))
            uv = found["visual"].uv[:, :2] * [1, -1] + [0, 1]
            parts.append(Part(*shape, np.ones(3), pictures[file_path], uv))
        else:
            parts.append(Part(*shape, _colours(found, beside)))
    return parts


def _material(found: dict[str, Any]) -> Any:
    return found["visual"] and found["visual"].material


def _colours(found: dict[str, Any], beside: _Beside) -> np.ndarray | None:
    """OBJ names no colour space. Its colours are sRGB by custom, but Blender writes `Kd` as linear."""
    material = _material(found)
    if (painted := found.get("vertex_colors")) is not None:
        return srgb_to_linear(painted[:, :3] / (255 if painted.max() > 1.5 else 1))
    if material and "kd" in material.kwargs:
        diffuse = np.resize(material.kwargs["kd"], 3)
        return diffuse if beside.from_blender else srgb_to_linear(diffuse)
    return None
