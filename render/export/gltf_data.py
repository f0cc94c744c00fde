"""Builds a glTF file. It takes arrays, keeps them on disk, and returns their accessor indices."""

import base64
import shutil
import struct
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
import pygltflib as gl
from numpy.typing import ArrayLike, NDArray

from core.base.errors import BadInput
from core.base.mesh_files.textures import Texture
from render.export.move_keys import Keys

_COMPONENTS = {"u1": gl.UNSIGNED_BYTE, "u2": gl.UNSIGNED_SHORT, "u4": gl.UNSIGNED_INT, "f4": gl.FLOAT}
_TYPES = {(): gl.SCALAR, (2,): gl.VEC2, (3,): gl.VEC3, (4,): gl.VEC4, (4, 4): gl.MAT4}
UNLIT = "KHR_materials_unlit"
MOST_BYTES = 4_000_000_000
"""A .glb gives its length in 32 bits."""
DATA_URI, BASE64_BYTES = "data:application/octet-stream;base64,", 3 << 18
HELD_UNTIL = 0.05
"""In frames before a cut. Times are 32-bit, and must still differ some hours in."""


class Document:
    """A glTF under construction. `gltf` is pygltflib's tree; the numbers go through the methods here."""

    def __init__(self, folder: Path) -> None:
        """The numbers wait in a nameless file in that folder."""
        self.gltf = gl.GLTF2(asset=gl.Asset(generator="director"), scene=0, scenes=[gl.Scene(name="Scene")])
        self._data, self._size = tempfile.TemporaryFile(dir=folder), 0  # noqa: SIM115
        self._over_zeros: list[gl.Accessor] = []
        self._textures: dict[tuple[bytes, int], int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._data.close()

    def node(self, node: gl.Node) -> int:
        return appended(self.gltf.nodes, node)

    def using(self, extension: str) -> str:
        if extension not in self.gltf.extensionsUsed:
            self.gltf.extensionsUsed.append(extension)
        return extension

    def array(
        self, values: ArrayLike, kind: str = "f4", target: int | None = None, bounded: bool = False
    ) -> int:
        """An accessor for [N], [N, 2 to 4] or [N, 4, 4] values, stored as the NumPy type `kind`."""
        array = np.asarray(values).astype(f"<{kind}")
        accessor = _accessor(array, kind, bounded)
        accessor.bufferView = self._view(array, target)
        return appended(self.gltf.accessors, accessor)

    def reserve(self, count: int, shape: tuple[int, ...]) -> int:
        """An accessor for `count` floats or vectors of them, which `fill` gives a part at a time."""
        accessor = _accessor(np.zeros((0, *shape)), "f4", bounded=False)
        accessor.count, accessor.bufferView = count, self._space(4 * count * int(np.prod(shape)))
        return appended(self.gltf.accessors, accessor)

    def fill(self, accessor: int, row: int, values: NDArray) -> None:
        """Write [rows, N] values, after `row` rows of that width."""
        view = self.gltf.bufferViews[self.gltf.accessors[accessor].bufferView]
        self._data.seek(view.byteOffset + 4 * row * values.shape[1])
        self._data.write(values.astype("<f4").tobytes())

    def sparse(self, count: int, rows: ArrayLike, vectors: ArrayLike) -> int:
        """An accessor for `count` vectors, which are zero but for those in the ascending `rows`."""
        indices, whole = np.asarray(rows, dtype=f"<{index_kind(count)}"), np.zeros((count, 3), dtype="<f4")
        whole[indices] = np.reshape(vectors, (-1, 3))
        accessor = _accessor(whole, "f4", bounded=True)
        self._over_zeros.append(accessor)
        if len(indices):
            accessor.sparse = gl.Sparse(
                count=len(indices),
                indices=gl.AccessorSparseIndices(
                    bufferView=self._view(indices), componentType=_COMPONENTS[index_kind(count)]
                ),
                values=gl.AccessorSparseValues(bufferView=self._view(whole[indices])),
            )
        return appended(self.gltf.accessors, accessor)

    def texture(self, texture: Texture) -> int:
        """Its image is stored once, however many things have it."""
        if (key := (texture.file, texture.wrap)) not in self._textures:
            image = self.image(texture.file, f"image/{texture.kind}")
            sampler = appended(self.gltf.samplers, gl.Sampler(wrapS=texture.wrap, wrapT=texture.wrap))
            self._textures[key] = appended(self.gltf.textures, gl.Texture(source=image, sampler=sampler))
        return self._textures[key]

    def image(self, file: bytes, mime_type: str, name: str | None = None) -> int:
        view = self._view(np.frombuffer(file, "u1"))
        return appended(self.gltf.images, gl.Image(bufferView=view, mimeType=mime_type, name=name))

    def save(self, file: Path) -> None:
        """As a .glb, or as a .gltf that has its buffer inside it."""
        self._add_zeros()
        self._data.truncate(self._size)
        self._data.seek(0)
        with file.open("wb") as stream:
            (self._write_text if file.suffix.lower() == ".gltf" else self._write_binary)(stream)

    def _json(self, uri: str | None) -> bytes:
        self.gltf.buffers = [gl.Buffer(byteLength=self._size, uri=uri)]
        return self.gltf.gltf_to_json(separators=(",", ":"), indent=None).encode()

    def _write_binary(self, stream: BinaryIO) -> None:
        """pygltflib's own writer needs the whole buffer in memory, twice."""
        text = self._json(None)
        text += b" " * (-len(text) % 4)
        stream.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + self._size, len(text), b"JSON"))
        stream.write(text + struct.pack("<I4s", self._size, b"BIN"))
        shutil.copyfileobj(self._data, stream)

    def _write_text(self, stream: BinaryIO) -> None:
        before, opening, after = self._json(DATA_URI).partition(f'"uri":"{DATA_URI}'.encode())
        stream.write(before + opening)
        while piece := self._data.read(BASE64_BYTES):
            stream.write(base64.b64encode(piece))
        stream.write(after)

    def _add_zeros(self) -> None:
        """One view of zeros under all sparse accessors. glTF needs none, but assimp and Godot 3 do."""
        if self._over_zeros:
            zeros = np.zeros((max(each.count for each in self._over_zeros), 3), dtype="<f4")
            view = self._view(zeros, gl.ARRAY_BUFFER)
            self.gltf.bufferViews[view].byteStride = zeros.strides[0]
            for accessor in self._over_zeros:
                accessor.bufferView = view

    def _view(self, array: NDArray, target: int | None = None) -> int:
        self._data.seek(self._size)
        view = self._space(array.nbytes, target)
        self._data.write(array.tobytes())
        return view

    def _space(self, size: int, target: int | None = None) -> int:
        if self._size + size > MOST_BYTES:
            raise BadInput("This scene is too long for glTF, which holds at most 4 GB.")
        view = gl.BufferView(buffer=0, byteOffset=self._size, byteLength=size, target=target)
        self._size += size + -size % 4
        return appended(self.gltf.bufferViews, view)


class Timeline:
    """One animation of the file. A track has a key on every frame that it covers.

    It has one more just before each of the `cuts`, so that nothing is seen to slide to its new place.
    """

    def __init__(self, document: Document, fps: int, cuts: Sequence[int] = (), name: str = "Scene") -> None:
        self._cuts = np.array(cuts, dtype=int)
        self._document, self._animation, self._fps = document, gl.Animation(name=name), fps
        self._times: dict[tuple[int, int], int] = {}
        self._outputs: dict[tuple[int, str], int] = {}
        document.gltf.animations.append(self._animation)

    def key(
        self,
        node: int,
        path: str,
        values: NDArray,
        interpolation: str = gl.ANIM_LINEAR,
        first: int = 0,
        frames: int | None = None,
    ) -> None:
        """`values` [frames, N] begin on frame `first`. With `frames`, they are a part of a track so long."""
        span = (first, first + len(values)) if frames is None else (0, frames)
        cuts = self._cuts[(span[0] < self._cuts) & (self._cuts < span[1])]
        if (node, path) not in self._outputs:
            self._add_track(node, path, values.shape[1], interpolation, span, cuts)
        rows = cuts[(first < cuts) & (cuts <= first + len(values))] - first
        values = np.insert(values, rows, values[rows - 1], axis=0) if len(rows) else values
        self._document.fill(self._outputs[node, path], first - span[0] + int((cuts <= first).sum()), values)

    def key_all(self, keys: Keys, first: int = 0, frames: int | None = None) -> None:
        for (node, path), values in keys.items():
            self.key(node, path, values, gl.ANIM_STEP if path == "scale" else gl.ANIM_LINEAR, first, frames)

    def _add_track(
        self, node: int, path: str, width: int, interpolation: str, span: tuple[int, int], cuts: NDArray
    ) -> None:
        if span not in self._times:
            frames = np.insert(np.arange(*span, dtype=float), cuts - span[0], cuts - HELD_UNTIL)
            self._times[span] = self._document.array(frames / self._fps, bounded=True)
        count, reserve = span[1] - span[0] + len(cuts), self._document.reserve
        output = reserve(count * width, ()) if path == "weights" else reserve(count, (width,))
        self._outputs[node, path] = output
        sampler = gl.AnimationSampler(input=self._times[span], interpolation=interpolation, output=output)
        target = gl.AnimationChannelTarget(node=node, path=path)
        channel = gl.AnimationChannel(sampler=appended(self._animation.samplers, sampler), target=target)
        self._animation.channels.append(channel)

    def show(self, node: int, shown: NDArray) -> None:
        """Core glTF has no visibility; a scale of zero is how it hides a thing."""
        if not shown.all():
            self.key(node, "scale", np.outer(shown, np.ones(3)), gl.ANIM_STEP)


def appended(items: list, item: object) -> int:
    """Append, and give the place that glTF refers to the item by."""
    items.append(item)
    return len(items) - 1


def index_kind(count: int) -> str:
    """The smallest type that numbers so many vertices. Its top value is reserved."""
    return "u2" if count < 2**16 else "u4"


def _accessor(array: NDArray, kind: str, bounded: bool) -> gl.Accessor:
    accessor = gl.Accessor(componentType=_COMPONENTS[kind], count=len(array), type=_TYPES[array.shape[1:]])
    accessor.byteOffset = None
    if bounded:
        rows = array.reshape(len(array), -1)
        accessor.min, accessor.max = rows.min(axis=0).tolist(), rows.max(axis=0).tolist()
    return accessor
