"""Draws one picture: a shadow map, the people, then the floor behind them."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from core.body.skeleton import Array
from render import light
from render.camera import Camera, Size
from render.gl import GL, Mesh, Program, new_texture, open_context, pyrender
from render.light import Background, Finish, Light

SHADERS = Path(__file__).with_name("shaders")
MAX_CONTACTS = 40
SHADOW_BLUR_TEXELS = 1.35
OUTLINE_PIXELS = (0.45, 2.6)
SMALL_PIXELS = 8_000
"""A picture of up to this many is drawn finer, and sharpened."""
SHARPEN = ImageFilter.UnsharpMask(radius=0.8, percent=60, threshold=0)
"""Only its darkening is kept: that brings out eyes and limbs, and leaves no halo."""


@dataclass(frozen=True, eq=False)
class Setting:
    """What one frame needs besides its people and its camera."""

    shaded: Array
    """[N, 3]: points that the shadow map must hold."""
    pool: Array
    """The x and y of the lit floor's centre, and its radius."""
    contacts: Array
    """[N, 4]: dark spots where people meet the floor: x, y, one over the radius squared, darkness."""
    mark: Array
    """A place and a radius, within which people are tinted."""
    light: Light
    background: Background


class Canvas:
    def __init__(self) -> None:
        self._context = open_context()
        defines = {"SHADOW_LOOKUP": (SHADERS / "lookup.frag").read_text(), "MAX_CONTACTS": MAX_CONTACTS}
        self._shadow, self._person, self._outline, self._floor = (
            Program(str(SHADERS / f"{name}.vert"), str(SHADERS / f"{name}.frag"), defines)
            for name in ("shadow", "person", "outline", "floor")
        )
        self._screen = Mesh(np.array([[0, 1, 2]]), np.zeros((3, 4)))
        self._screen.data[:, :2] = [[-1, -1], [3, -1], [-1, 3]]
        self._screen.upload()
        self._picture, self._shadow_map = _Picture(), _ShadowMap()
        GL.glEnable(GL.GL_DEPTH_TEST)

    def draw(
        self, people: Sequence[tuple[Mesh, Finish]], camera: Camera, frame: int, setting: Setting
    ) -> np.ndarray:
        """[height, width, 3] bytes."""
        (width, height), place, axes = camera.size, camera.places[frame], camera.axes[frame]
        lights = light.lights(setting.light, axes)
        texels = int(np.clip(2 ** round(math.log2(height * 2.2)), 256, 2048))
        to_shadow, texel_m = light.shadow_box(lights["to_key"], setting.shaded, 0.16, texels)
        self._shadow_map.begin(texels)
        self._shadow.use(to_shadow=to_shadow)
        GL.glEnable(GL.GL_CULL_FACE)
        for mesh, _ in people:
            mesh.draw()
        GL.glDisable(GL.GL_CULL_FACE)

        self._picture.begin(camera.size)
        shared = {"camera": place, "to_shadow": to_shadow, "shadow_blur": SHADOW_BLUR_TEXELS / texels}
        to_picture = _to_picture(camera, frame)
        self._person.use(
            to_picture=to_picture,
            shadow_texel_m=texel_m,
            mark=setting.mark,
            mark_colour=light.MARK_COLOUR,
            **shared,
            **lights,
        )
        for mesh, finish in people:
            self._person.use(finish=np.array([finish.flatness, finish.shade, finish.grain]))
            mesh.draw()
            if finish.outline_m:
                # A line keeps to between a part of a pixel and a few, however near the figure is.
                width_m = np.clip(finish.outline_m, *np.multiply(OUTLINE_PIXELS, camera.pixel_m(frame)))
                self._outline.use(to_picture=to_picture, camera=place, outline_m=float(width_m))
                mesh.draw()

        contacts = list(setting.contacts[:MAX_CONTACTS])
        self._floor.use(
            to_ray=axes * [camera.lenses[frame] * width / height, camera.lenses[frame], 1],
            pool=setting.pool,
            contacts=contacts,
            contact_count=len(contacts),
            **shared,
            tile_m=light.TILE_M,
            **asdict(setting.background),
        )
        self._screen.draw()
        return self._picture.read()


def _to_picture(camera: Camera, frame: int) -> Array:
    place, axes = camera.places[frame], camera.axes[frame]
    distance = float(np.linalg.norm(place - camera.targets[frame]))
    lens = pyrender.PerspectiveCamera(2 * math.atan(camera.lenses[frame]), distance / 20, 3 * distance + 50)
    view = np.eye(4)
    view[:3, :3], view[:3, 3] = axes.T, -place @ axes
    return lens.get_projection_matrix(*camera.size) @ view


class _Picture:
    """Drawn larger and then reduced. In software that costs less than pyrender's own multisampled target."""

    def __init__(self) -> None:
        self._size, self._fine = (0, 0), 1
        self._target, self._buffers = GL.glGenFramebuffers(1), GL.glGenRenderbuffers(2)

    def begin(self, size: Size) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._target)
        self._fine = 3 if size[0] * size[1] <= SMALL_PIXELS else 2
        full = size[0] * self._fine, size[1] * self._fine
        if full != self._size:
            self._size = full
            kinds = (GL.GL_RGBA8, GL.GL_COLOR_ATTACHMENT0), (GL.GL_DEPTH_COMPONENT24, GL.GL_DEPTH_ATTACHMENT)
            for buffer, (kind, slot) in zip(self._buffers, kinds, strict=True):
                GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
                GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, kind, *full)
                GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, slot, GL.GL_RENDERBUFFER, buffer)
        GL.glViewport(0, 0, *full)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)

    def read(self) -> np.ndarray:
        pixels = GL.glReadPixels(0, 0, *self._size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
        picture = Image.frombytes("RGB", self._size, pixels, "raw", "RGBX", 0, -1).reduce(self._fine)
        return np.array(ImageChops.darker(picture, picture.filter(SHARPEN)) if self._fine == 3 else picture)


class _ShadowMap:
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

    def begin(self, texels: int) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._target)
        if texels != self._texels:
            self._texels = texels
            depth, flat = GL.GL_DEPTH_COMPONENT, GL.GL_TEXTURE_2D
            GL.glTexImage2D(flat, 0, GL.GL_DEPTH_COMPONENT32F, texels, texels, 0, depth, GL.GL_FLOAT, None)
            GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, flat, self._texture, 0)
            GL.glDrawBuffer(GL.GL_NONE)
            GL.glReadBuffer(GL.GL_NONE)
        GL.glViewport(0, 0, texels, texels)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
