"""Builds a .glb's binary buffer: takes arrays, and returns their accessor indices."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pygltflib as gl
from numpy.typing import ArrayLike, NDArray

from core.base.errors import BadInput
from core.base.mesh_files.textures import Texture

_COMPONENTS = {"u1": gl.UNSIGNED_BYTE, "u2": gl.UNSIGNED_SHORT, "u4": gl.UNSIGNED_INT, "f4": gl.FLOAT}
_TYPES = {(): gl.SCALAR, (2,): gl.VEC2, (3,): gl.VEC3, (4,): gl.VEC4, (4, 4): gl.MAT4}
UNLIT = "KHR_materials_unlit"
MOST_BYTES = 4_000_000_000
"""A .glb gives its length in 32 bits."""
HELD_UNTIL = 0.05
"""In frames before a cut. Times are 32-bit, and must still differ some hours in."""


class Document:
    """A glTF under construction. `gltf` is pygltflib's tree; the numbers go through the methods here."""

    def __init__(self) -> None:
        self.gltf = gl.GLTF2(asset=gl.Asset(generator="director"))
        self._data = bytearray()
        self._over_zeros: list[gl.Accessor] = []
        self._textures: dict[tuple[bytes, int], int] = {}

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
        self._add_zeros()
        self.gltf.buffers = [gl.Buffer(byteLength=len(self._data))]
        self.gltf.set_binary_blob(self._data)
        self.gltf.save_binary(file)

    def _add_zeros(self) -> None:
        """One view of zeros under all sparse accessors. glTF needs none, but assimp and Godot 3 do."""
        if self._over_zeros:
            zeros = np.zeros((max(each.count for each in self._over_zeros), 3), dtype="<f4")
            view = self._view(zeros, gl.ARRAY_BUFFER)
            self.gltf.bufferViews[view].byteStride = zeros.strides[0]
            for accessor in self._over_zeros:
                accessor.bufferView = view

    def _view(self, array: NDArray, target: int | None = None) -> int:
        if len(self._data) + array.nbytes > MOST_BYTES:
            raise BadInput("This scene is too long for a .glb, which holds at most 4 GB.")
        view = gl.BufferView(buffer=0, byteOffset=len(self._data), byteLength=array.nbytes, target=target)
        self._data += array.tobytes() + bytes(-array.nbytes % 4)
        return appended(self.gltf.bufferViews, view)


class Timeline:
    """One animation of the file. A track has a key on every frame that it covers.

    It has one more just before each of the `cuts`, so that nothing is seen to slide to its new place.
    """

    def __init__(self, document: Document, fps: int, cuts: Sequence[int] = (), name: str = "Scene") -> None:
        self._cuts = np.array(cuts, dtype=int)
        self._document, self._animation, self._fps = document, gl.Animation(name=name), fps
        self._times: dict[tuple[int, int], int] = {}
        document.gltf.animations.append(self._animation)

    def key(
        self, node: int, path: str, values: NDArray, interpolation: str = gl.ANIM_LINEAR, first: int = 0
    ) -> None:
        """`values` [frames, N] begin on frame `first`."""
        span = first, first + len(values)
        rows = self._cuts[(span[0] < self._cuts) & (self._cuts < span[1])] - first
        if span not in self._times:
            frames = np.insert(np.arange(*span, dtype=float), rows, first + rows - HELD_UNTIL)
            self._times[span] = self._document.array(frames / self._fps, bounded=True)
        values = np.insert(values, rows, values[rows - 1], axis=0) if len(rows) else values
        output = self._document.array(values.ravel() if path == "weights" else values)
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
