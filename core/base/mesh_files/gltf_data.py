"""A glTF file's JSON and arrays, decompressed (Draco, meshopt) and dequantized."""

import base64
import json
import struct
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any
from urllib.parse import unquote

import DracoPy
import meshopt
import numpy as np

from core.base.errors import BadInput
from core.base.mesh_files.parts import MOST_BYTES
from core.base.text_files import to_text

Json = Mapping[str, Any]
DRACO, MESHOPT = "KHR_draco_mesh_compression", ("EXT_meshopt_compression", "KHR_meshopt_compression")
_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def extension(owner: Json, *names: str) -> Json:
    """The first of these extensions that a glTF object has, or an empty one."""
    return next((owner["extensions"][name] for name in names if name in owner.get("extensions", {})), {})


class GltfData:
    """Nothing is decoded until it is asked for."""

    def __init__(self, text: bytes, beside: Callable[[str], bytes] | None = None) -> None:
        """`beside` reads a file that this one names. Without it, the file must hold all that it needs."""
        self._beside, self._binary = beside, b""
        if text.startswith(b"glTF"):
            version, size, json_size = struct.unpack_from("<3I", text, 4)
            if version != 2:
                raise BadInput(f"it is glTF {version}; export it as glTF 2")
            if size > len(text):
                raise BadInput(f"it is cut short, at {len(text):,} of {size:,} bytes")
            text, self._binary = text[20 : 20 + json_size], text[28 + json_size :]
        self.json: Json = json.loads(to_text(text))
        self._buffer, self.view = cache(self._read_buffer), cache(self._read_view)

    def linked(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        if self._beside is None:
            raise BadInput(f"it needs {uri[:80]}, which it does not hold")
        return self._beside(unquote(uri))

    def _read_buffer(self, index: int) -> bytes:
        buffer = self.json["buffers"][index]
        return self.linked(buffer["uri"]) if "uri" in buffer else self._binary

    def _read_view(self, index: int) -> bytes:
        view = self.json["bufferViews"][index]
        packed = extension(view, *MESHOPT)
        span = packed or view
        first = span.get("byteOffset", 0)
        data = self._buffer(span["buffer"])[first : first + span["byteLength"]]
        if len(data) < span["byteLength"]:
            raise BadInput("its binary data is cut short")
        if not packed:
            return data
        count, stride = packed["count"], packed["byteStride"]
        _require_room(count * stride)
        return meshopt.decode_gltf_buffer(data, count, stride, packed["mode"], packed.get("filter")).tobytes()

    def _rows(self, place: Json, count: int, width: int, component: int) -> np.ndarray:
        kind, index = np.dtype(_TYPES[component]), place["bufferView"]
        strides = self.json["bufferViews"][index].get("byteStride") or width * kind.itemsize, kind.itemsize
        return np.ndarray((count, width), kind, self.view(index), place.get("byteOffset", 0), strides)

    def accessor(self, index: int, decoded: np.ndarray | None = None) -> np.ndarray:
        """[N, width] floats. `decoded` holds its values if they came from Draco."""
        about = self.json["accessors"][index]
        count, width, component = about["count"], _WIDTHS[about["type"]], about["componentType"]
        _require_room(4 * count * width)
        if decoded is None and "bufferView" in about:
            decoded = self._rows(about, count, width, component)
        values = np.zeros((count, width)) if decoded is None else decoded.reshape(-1, width).astype(float)
        if sparse := about.get("sparse"):
            where = self._rows(sparse["indices"], sparse["count"], 1, sparse["indices"]["componentType"])
            values[where[:, 0]] = self._rows(sparse["values"], sparse["count"], width, component)
        if about.get("normalized"):
            return np.maximum(values / np.iinfo(_TYPES[component]).max, -1)
        return values

    def primitive(self, primitive: Json) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Its attributes by name, and its vertex indices [N]."""
        decoded, indices = {}, None
        if packed := extension(primitive, DRACO):
            mesh = DracoPy.decode(self.view(packed["bufferView"]))
            by_id = {each["unique_id"]: each["data"] for each in mesh.attributes}
            decoded, indices = {name: by_id[at] for name, at in packed["attributes"].items()}, mesh.faces
        found = {name: self.accessor(at, decoded.get(name)) for name, at in primitive["attributes"].items()}
        if indices is None and "indices" in primitive:
            indices = self.accessor(primitive["indices"])
        return found, np.arange(len(found["POSITION"])) if indices is None else np.ravel(indices).astype(int)


def _require_room(size: int) -> None:
    if size > MOST_BYTES:
        raise BadInput(f"unpacked, it is over the limit of {MOST_BYTES // 1_000_000} MB")
