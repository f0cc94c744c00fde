"""Draws one picture of the empty stage: a shadow map, the people, then the floor behind them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from core.body.skeleton import Array
from render import light
from render.camera import Camera
from render.draw.avatar_meshes import CoatedMesh
from render.draw.framebuffers import Picture, ShadowMap, projection
from render.draw.gl import GL, Mesh, Program, open_context
from render.light import Background, Finish, Light
from render.sets.lighting import MOST_LAMPS

SHADERS = Path(__file__).with_name("shaders")
SNIPPETS = {"SHADOW_LOOKUP": "lookup.frag", "LAMPLIGHT": "lamps.vert", "COAT_LOOKUP": "coat.frag"}
"""The files that are pasted into shaders in place of these words."""
MAX_CONTACTS = 40
SHADOW_BLUR_TEXELS = 1.35
OUTLINE_PIXELS = (0.45, 2.6)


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
        self._programs: dict[tuple[str, ...], Program] = {}
        self._shadow, self._outline, self._floor = (
            self.program(each, each) for each in ("shadow", "outline", "floor")
        )
        self.screen = Mesh(np.array([[0, 1, 2]]), np.zeros((3, 4)))
        self.screen.data[:, :2] = [[-1, -1], [3, -1], [-1, 3]]
        self.screen.upload()
        self.picture, self._shadow_map = Picture(), ShadowMap()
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

        self.picture.begin(camera.size)
        shared = {"camera": place, "to_shadow": to_shadow, "shadow_blur": SHADOW_BLUR_TEXELS / texels}
        to_picture = projection(camera, frame)
        uniforms = {
            "to_picture": to_picture,
            "shadow_texel_m": texel_m,
            "mark": setting.mark,
            **shared,
            **lights,
        }
        self.draw_people("person", people, camera, frame, uniforms)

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
        self.screen.draw()
        return self.picture.read()

    def program(self, vertex: str, fragment: str, *switches: str) -> Program:
        """Each is compiled when it is first needed."""
        key = vertex, fragment, *switches
        if key not in self._programs:
            defines = {
                **{name: (SHADERS / file).read_text() for name, file in SNIPPETS.items()},
                "MAX_CONTACTS": MAX_CONTACTS,
                "MOST_LAMPS": MOST_LAMPS,
                **dict.fromkeys(switches, 1),
            }
            self._programs[key] = Program(
                str(SHADERS / f"{vertex}.vert"), str(SHADERS / f"{fragment}.frag"), defines
            )
        return self._programs[key]

    def draw_people(
        self,
        shader: str,
        people: Sequence[tuple[Mesh, Finish]],
        camera: Camera,
        frame: int,
        uniforms: Mapping[str, Any],
    ) -> None:
        programs = [
            self.program(
                shader,
                shader,
                *["TWO_TONES"] * bool(finish.flatness and shader == "player"),
                *["COATED"] * isinstance(mesh, CoatedMesh),
            )
            for mesh, finish in people
        ]
        for program in set(programs):
            program.use(mark_colour=light.MARK_COLOUR, **uniforms)
        for program, (mesh, finish) in zip(programs, people, strict=True):
            program.use(finish=np.array([finish.flatness, finish.shade, finish.grain]))
            if isinstance(mesh, CoatedMesh):
                mesh.draw_coats(program)
            else:
                mesh.draw()
            self._outline_of(mesh, finish, camera, frame)

    def _outline_of(self, mesh: Mesh, finish: Finish, camera: Camera, frame: int) -> None:
        if finish.outline_m:
            # A line keeps to between a part of a pixel and a few, however near the figure is.
            width_m = float(np.clip(finish.outline_m, *np.multiply(OUTLINE_PIXELS, camera.pixel_m(frame))))
            self._outline.use(
                to_picture=projection(camera, frame), camera=camera.places[frame], outline_m=width_m
            )
            mesh.draw()
