"""The only importer of pyrender and OpenGL, with the workarounds they need. Import it in a worker only."""

import ctypes
import os
import sys
import types
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from PIL import Image

from core.base.errors import Missing

NO_GL = (
    "There are no pictures, because OpenGL could not start ({cause}). To mend that on Debian or Ubuntu: "
    "sudo apt-get install libegl1 libgl1 libgl1-mesa-dri. On Fedora: sudo dnf install mesa-libEGL "
    "mesa-libGL mesa-dri-drivers. On Arch: sudo pacman -S mesa."
)
IMAGE_UNIT, UV_LOCATION = 1, 7
"""The shadow map has the first texture unit, and pyrender the locations before this."""


def _no_gl(error: Exception) -> Missing:
    return Missing(NO_GL.format(cause=f"{type(error).__name__}: {' '.join(str(error).split())}"[:90]))


def _mend() -> None:
    if sys.platform == "linux":
        # EGL needs no display. macOS has none, and there pyrender opens a hidden window.
        os.environ["PYOPENGL_PLATFORM"] = "egl"
    # NumPy 2 dropped this name, and pyrender's viewer wants a display as soon as it is imported.
    vars(np).setdefault("infty", np.inf)
    sys.modules["pyrender.viewer"] = types.SimpleNamespace(Viewer=None)  # type: ignore[assignment]


@contextmanager
def _without(*names: str) -> Iterator[None]:
    """Inside the block these modules import as empty ones, unless they have been imported already."""
    blanks = {name: types.ModuleType(name) for name in names if name not in sys.modules}
    sys.modules.update(blanks)
    try:
        yield
    finally:
        for name in blanks:
            del sys.modules[name]


try:
    _mend()
    # They are half of this process's start, and serve only pyrender's scene graph, which is not used.
    with _without("trimesh", "trimesh.transformations", "networkx"):
        import pyrender
    from OpenGL import GL
    from OpenGL.raw.GL.VERSION import GL_1_1
    from pyrender.shader_program import ShaderProgram
except Exception as error:  # A missing library shows as anything from OSError to AttributeError.
    raise _no_gl(error) from error

__all__ = [
    "GL",
    "IMAGE_UNIT",
    "Mesh",
    "Program",
    "bind_image",
    "delete_image",
    "new_image",
    "new_texture",
    "open_context",
    "pyrender",
]


def open_context() -> Any:
    """An offscreen renderer, whose context stays current for as long as it is kept."""
    try:
        return pyrender.OffscreenRenderer(1, 1)
    except Exception as error:
        raise _no_gl(error) from error


def new_texture() -> int:
    """`glGenTextures`, whose plain form the PyOpenGL that pyrender pins breaks on Python 3.13."""
    names = np.zeros(1, dtype=np.uint32)
    GL_1_1.glGenTextures(1, names)
    return int(names[0])


def new_image(image: Image.Image, wrap: int) -> int:
    """A texture for `bind_image`, with mipmaps."""
    name, flat, pixels = new_texture(), GL.GL_TEXTURE_2D, np.asarray(image.convert("RGBA"))
    bind_image(name)
    GL.glActiveTexture(GL.GL_TEXTURE0 + IMAGE_UNIT)
    GL.glTexImage2D(flat, 0, GL.GL_RGBA8, *image.size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
    GL.glGenerateMipmap(flat)
    GL.glTexParameteri(flat, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_LINEAR)
    for way in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
        GL.glTexParameteri(flat, way, wrap)
    GL.glActiveTexture(GL.GL_TEXTURE0)
    return name


def bind_image(name: int) -> None:
    GL.glActiveTexture(GL.GL_TEXTURE0 + IMAGE_UNIT)
    GL.glBindTexture(GL.GL_TEXTURE_2D, name)
    GL.glActiveTexture(GL.GL_TEXTURE0)


def delete_image(name: int) -> None:
    GL_1_1.glDeleteTextures(1, np.array([name], dtype=np.uint32))


class Program:
    """A pair of shaders. `defines` are pasted into their text."""

    def __init__(self, vertex: str, fragment: str, defines: dict[str, Any]) -> None:
        self._program = ShaderProgram(vertex, fragment, defines=defines)
        self._program._add_to_context()
        self._places: dict[str, int] = {}

    def use(self, **uniforms: Any) -> None:
        """pyrender's own setter hides its errors, and knows neither mat3 nor arrays."""
        self._program._bind()
        for name, value in uniforms.items():
            if name not in self._places:
                self._places[name] = GL.glGetUniformLocation(self._program._program_id, name)
            if self._places[name] < 0:
                continue
            place, numbers = self._places[name], np.ascontiguousarray(value, dtype=np.float32)
            if isinstance(value, int):
                GL.glUniform1i(place, value)
            elif isinstance(value, list):
                GL.glUniform4fv(place, len(value), numbers)
            elif numbers.ndim == 2:
                getattr(GL, f"glUniformMatrix{len(numbers)}fv")(place, 1, GL.GL_TRUE, numbers)
            else:
                getattr(GL, f"glUniform{len(numbers)}fv")(place, 1, numbers)


class Mesh:
    """A pyrender primitive whose vertices can move: pyrender itself would upload a new one each frame."""

    def __init__(self, triangles: np.ndarray, paint: np.ndarray, fronts: int = 0) -> None:
        """The first `fronts` triangles are never drawn from behind."""
        self.triangles, self._fronts = triangles, fronts
        self._some: int | None = None
        self._uv: int | None = None
        self._image: int | None = None
        self.data = np.zeros((len(paint), 10), dtype=np.float32)
        """[V, 10]: place, normal, colour and roughness. `upload` sends it."""
        self.data[:, 6:] = paint
        self._primitive = pyrender.Primitive(
            self.data[:, :3], self.data[:, 3:6], color_0=paint, indices=triangles
        )
        self._primitive._add_to_context()

    def upload(self) -> None:
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._primitive._buffers[0])
        GL.glBufferSubData(GL.GL_ARRAY_BUFFER, 0, self.data.nbytes, self.data)

    def add_uv(self, uv: np.ndarray) -> None:
        """[V, 2], from an image's top left."""
        self._uv = GL.glGenBuffers(1)
        self._bind()
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._uv)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, 4 * uv.size, np.ascontiguousarray(uv, "f4"), GL.GL_STATIC_DRAW)
        GL.glVertexAttribPointer(UV_LOCATION, 2, GL.GL_FLOAT, GL.GL_FALSE, 0, ctypes.c_void_p(0))
        GL.glEnableVertexAttribArray(UV_LOCATION)

    def add_texture(self, image: Image.Image, wrap: int, uv: np.ndarray) -> None:
        self.add_uv(uv)
        self._image = new_image(image, wrap)

    @property
    def is_textured(self) -> bool:
        return self._image is not None

    def _bind(self) -> None:
        self._primitive._bind()
        if self._image:
            bind_image(self._image)

    def draw(self) -> None:
        self._bind()
        first = 0 if not self._fronts or GL.glIsEnabled(GL.GL_CULL_FACE) else 3 * self._fronts
        if first:
            GL.glEnable(GL.GL_CULL_FACE)
            GL.glDrawElements(GL.GL_TRIANGLES, first, GL.GL_UNSIGNED_INT, None)
            GL.glDisable(GL.GL_CULL_FACE)
        rest = self._primitive.indices.size - first
        GL.glDrawElements(GL.GL_TRIANGLES, rest, GL.GL_UNSIGNED_INT, ctypes.c_void_p(4 * first))

    def draw_some(self, triangles: np.ndarray) -> None:
        if not len(triangles):
            return
        self._bind()
        self._some = self._some or GL.glGenBuffers(1)
        indices = np.ascontiguousarray(triangles, dtype=np.uint32)
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, self._some)
        GL.glBufferData(GL.GL_ELEMENT_ARRAY_BUFFER, indices.nbytes, indices, GL.GL_STREAM_DRAW)
        GL.glDrawElements(GL.GL_TRIANGLES, indices.size, GL.GL_UNSIGNED_INT, None)
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, self._primitive._buffers[-1])

    def delete(self) -> None:
        for buffer in filter(None, (self._some, self._uv)):
            GL.glDeleteBuffers(1, [buffer])
        if self._image:
            delete_image(self._image)
        self._primitive.delete()
