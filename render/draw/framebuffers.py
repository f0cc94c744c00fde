"""The OpenGL framebuffers: one for the picture and one for the shadow map."""

import math

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from core.body.skeleton import Array
from render.camera import Camera, Size
from render.draw.gl import GL, new_texture, pyrender
from render.light import Three

SMALL_PIXELS = 8_000
"""A picture of up to this many is drawn finer, and sharpened."""
SHARPEN = ImageFilter.UnsharpMask(radius=0.8, percent=60, threshold=0)
"""Only its darkening is kept: that brings out eyes and limbs, and leaves no halo."""


def projection(camera: Camera, frame: int) -> Array:
    place, axes = camera.places[frame], camera.axes[frame]
    distance = float(np.linalg.norm(place - camera.targets[frame]))
    lens = pyrender.PerspectiveCamera(2 * math.atan(camera.lenses[frame]), distance / 20, 3 * distance + 50)
    view = np.eye(4)
    view[:3, :3], view[:3, 3] = axes.T, -place @ axes
    return lens.get_projection_matrix(*camera.size) @ view


class Picture:
    """Drawn larger and then reduced. In software that costs less than pyrender's own multisampled target."""

    def __init__(self) -> None:
        self._size, self._fine = (0, 0), 1
        self._target, self._buffers = GL.glGenFramebuffers(1), GL.glGenRenderbuffers(2)

    def begin(
        self, size: Size, blank: Three = (0, 0, 0), smooth: bool = True, over: "Picture | None" = None
    ) -> None:
        """Blank, or as a copy of another of this size."""
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._target)
        self._fine = (3 if size[0] * size[1] <= SMALL_PIXELS else 2) if smooth else 1
        full = size[0] * self._fine, size[1] * self._fine
        if full != self._size:
            self._size = full
            kinds = (GL.GL_RGBA8, GL.GL_COLOR_ATTACHMENT0), (GL.GL_DEPTH_COMPONENT24, GL.GL_DEPTH_ATTACHMENT)
            for buffer, (kind, slot) in zip(self._buffers, kinds, strict=True):
                GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
                GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, kind, *full)
                GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, slot, GL.GL_RENDERBUFFER, buffer)
        GL.glViewport(0, 0, *full)
        both = GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT
        if over is None:
            GL.glClearColor(*blank, 1)
            GL.glClear(both)
        else:
            _copy(over._target, self._target, full, both)

    def read(self) -> np.ndarray:
        pixels = GL.glReadPixels(0, 0, *self._size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
        picture = Image.frombytes("RGB", self._size, pixels, "raw", "RGBX", 0, -1).reduce(self._fine)
        return np.array(ImageChops.darker(picture, picture.filter(SHARPEN)) if self._fine == 3 else picture)


class ShadowMap:
    def __init__(self) -> None:
        self._texels = 0
        self._target, self._texture = GL.glGenFramebuffers(1), new_texture()
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._texture)
        for name, value in (
            (GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR),
            (GL.GL_TEXTURE_MAG_FILTER, GL.GL_LINEAR),
            (GL.GL_TEXTURE_WRAP_S, GL.GL_CLAMP_TO_BORDER),
            (GL.GL_TEXTURE_WRAP_T, GL.GL_CLAMP_TO_BORDER),
            (GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE),
        ):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, name, value)
        GL.glTexParameterfv(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_BORDER_COLOR, np.ones(4, dtype=np.float32))

    def begin(self, texels: int, over: "ShadowMap | None" = None) -> None:
        """Empty, or as a copy of another of this size."""
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._target)
        self.use()
        if texels != self._texels:
            self._texels = texels
            depth, flat = GL.GL_DEPTH_COMPONENT, GL.GL_TEXTURE_2D
            GL.glTexImage2D(flat, 0, GL.GL_DEPTH_COMPONENT32F, texels, texels, 0, depth, GL.GL_FLOAT, None)
            GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, flat, self._texture, 0)
            GL.glDrawBuffer(GL.GL_NONE)
            GL.glReadBuffer(GL.GL_NONE)
        GL.glViewport(0, 0, texels, texels)
        if over is None:
            GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        else:
            _copy(over._target, self._target, (texels, texels), GL.GL_DEPTH_BUFFER_BIT)

    def use(self) -> None:
        """Have the shaders read this one."""
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._texture)


def _copy(source: int, target: int, size: Size, buffers: int) -> None:
    GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, source)
    GL.glBlitFramebuffer(0, 0, *size, 0, 0, *size, buffers, GL.GL_NEAREST)
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, target)
