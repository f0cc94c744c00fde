"""Draws one picture of people in a set: shadows, the people, the set, the sky, then what glows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.body.rotations import unit
from core.body.skeleton import Array
from core.world.things import Set
from render import light
from render.camera import Camera
from render.draw import id_pass
from render.draw.backdrop import Backdrop, footprints
from render.draw.canvas import MAX_CONTACTS, Canvas, Setting
from render.draw.framebuffers import ShadowMap, projection
from render.draw.gl import GL, IMAGE_UNIT, Mesh, Program
from render.draw.set_meshes import STILL, Batch, SetMeshes
from render.light import Background, Finish
from render.people.body.modelling import grids
from render.sets.decor import reach_of
from render.sets.garden import lawn_haze
from render.sets.lamps import Lamp
from render.sets.lighting import (
    KEY_SHARE,
    MOST_LAMPS,
    VOID,
    Source,
    lamp_uniforms,
    lamps_at,
    source_of,
)
from render.sets.worked import Switched

SHADOW_BLUR_TEXELS, SHADOW_TEXELS = 0.9, {100: 512, 500: 1024, 10_000: 2048}
"""The map's size, by the most pixels that a picture is high."""
HALO, CONTACT_HEIGHT_M = 0.3, 0.006
CORNERS = np.array([[-1, -1], [1, -1], [-1, 1], [1, 1]])


@dataclass(frozen=True, eq=False)
class Dressing:
    """A set at one moment."""

    stage: Set
    scenery: SetMeshes
    poses: Mapping[str, Array]
    """The place and quaternion of each thing that can move and is to be seen."""
    parked: frozenset[str] = frozenset()
    """Those of them that keep still throughout the move."""
    switched: Switched = ()

    def moves(self, batch: Batch) -> bool:
        return batch.like.moves and batch.like.name not in self.parked

    def shown(self, camera: Camera, frame: int) -> list[tuple[Batch, Array]]:
        eye = camera.places[frame], camera.targets[frame]
        return [each for each in self.scenery.placed(self.poses) if each[0].like.shown(*eye)]


class SetCanvas:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._program = canvas, canvas.program
        self._shadow_map, self._still_map = ShadowMap(), ShadowMap()
        self._still: tuple[tuple[object, ...], Source] | None = None
        self._backdrop = Backdrop()
        count = MAX_CONTACTS + MOST_LAMPS
        self._spots = Mesh(grids(count, 2, 2), np.zeros((4 * count, 4)))

    def draw(
        self,
        people: Sequence[tuple[Mesh, Finish]],
        casters: Sequence[Mesh],
        camera: Camera,
        frame: int,
        setting: Setting,
        dressing: Dressing,
    ) -> np.ndarray:
        """[height, width, 3] bytes. `casters` stand in for everyone's shadows."""
        texels = next(count for most, count in SHADOW_TEXELS.items() if camera.size[1] <= most)
        carried = [
            (batch.mesh, at)
            for batch, at in dressing.scenery.placed(dressing.poses)
            if dressing.moves(batch) and batch.like.casts
        ]
        moving = [*((each, STILL) for each in casters), *carried]
        source = self._cast_shadows(moving, dressing, setting, texels)
        lamps = lamps_at(dressing.scenery.pieces, dressing.poses, camera.targets[frame])
        rig, back = light.lights(setting.light, camera.axes[frame]), setting.background
        far = (VOID, VOID) if dressing.stage.room else (back.horizon, back.zenith)
        is_lawn = dressing.stage.flooring == "grass" and not dressing.stage.room
        shared = {
            "to_picture": projection(camera, frame),
            "camera": camera.places[frame],
            "shadow_blur": SHADOW_BLUR_TEXELS / texels,
            "shadow_texel": 4 / texels / float(source.fit[2]),
            "reach_m": reach_of(dressing.stage),
            "horizon": lawn_haze(back) if is_lawn else far[0],
            "zenith": lawn_haze(back) if is_lawn else far[1],
            **source.uniforms,
            **lamp_uniforms(lamps, source, setting.light.sun * rig["key"]),
            **rig,
            "key": KEY_SHARE * rig["key"],
        }
        shown = dressing.shown(camera, frame)
        for program in {self._set_program(batch) for batch, _ in shown}:
            program.use(image=IMAGE_UNIT, **shared)
        fixed = [each for each in shown if not dressing.moves(each[0])]

        def draw_fixed(shadows: ShadowMap) -> None:
            shadows.use()
            self._draw_set(fixed)
            if not dressing.stage.room:
                self._draw_sky(camera, frame, back)
            self._shadow_map.use()

        key = (
            [(batch, at.tobytes()) for batch, at in fixed],
            self._still and self._still[0],
            camera.size,
            [np.asarray(each).tobytes() for each in shared.values()],
        )
        backdrop = self._backdrop.of(key, camera.size, VOID, lambda: draw_fixed(self._still_map))
        self._canvas.picture.begin(camera.size, VOID, over=backdrop)
        self._canvas.draw_people("player", people, camera, frame, {"mark": setting.mark, **shared})
        self._draw_set([each for each in shown if dressing.moves(each[0])])
        if backdrop:
            shadows = footprints(
                (mesh.data[:, :3] @ at[:3, :3].T + at[:3, 3] for mesh, at in moving), source, texels
            )
            self._draw_set(fixed, lambda batch, at: self._backdrop.touched(batch, at, source, shadows))
        else:
            draw_fixed(self._shadow_map)
        self._draw_spots(setting.contacts, lamps, camera, frame)
        return self._canvas.picture.read()

    def matte(
        self, people: Mapping[int, Mesh], camera: Camera, frame: int, dressing: Dressing | None
    ) -> np.ndarray:
        """[height, width] codes. `people` are by their place in the cast, and painted red on the face."""
        drawn = [
            (mesh, STILL, id_pass.body_code(number), id_pass.body_code(number) + 1)
            for number, mesh in people.items()
        ]
        shown = dressing.shown(camera, frame) if dressing else []
        drawn += [(batch.mesh, to_world, id_pass.SET, id_pass.SET) for batch, to_world in shown]
        self._canvas.picture.begin(camera.size, smooth=False)
        program = self._program("matte", "matte")
        program.use(to_picture=projection(camera, frame))
        GL.glEnable(GL.GL_CULL_FACE)
        for culled in (GL.GL_FRONT, GL.GL_BACK):
            GL.glCullFace(culled)
            # Where a back and a front lie in one place, the front is what shows.
            GL.glPolygonOffset(1, 4)
            (GL.glEnable if culled == GL.GL_FRONT else GL.glDisable)(GL.GL_POLYGON_OFFSET_FILL)
            for mesh, to_world, *codes in drawn:
                code, face_code = [id_pass.INSIDE] * 2 if culled == GL.GL_FRONT else codes
                program.use(to_world=to_world, code=code, face_code=face_code)
                mesh.draw()
        GL.glDisable(GL.GL_CULL_FACE)
        return self._canvas.picture.read()[..., 0].copy()

    def _set_program(self, batch: Batch) -> Program:
        return self._program("set", *(("textured", "TEXTURED") if batch.mesh.is_textured else ("set",)))

    def _cast_shadows(
        self, moving: Sequence[tuple[Mesh, Array]], dressing: Dressing, setting: Setting, texels: int
    ) -> Source:
        """The furniture's are drawn once, and copied for each frame."""
        program, placed = self._program("caster", "shadow"), dressing.scenery.placed(dressing.poses)
        still = [(batch, at) for batch, at in placed if batch.like.casts and not dressing.moves(batch)]
        key = dressing.scenery, setting.light, texels, [(batch, at.tobytes()) for batch, at in still]
        if self._still is None or self._still[0] != key:
            self._still = key, source_of(dressing.stage, dressing.scenery.pieces, setting.light)
            self._still_map.begin(texels)
            program.use(to_world=STILL, **self._still[1].uniforms)
            for batch, to_world in still:
                program.use(to_world=to_world)
                batch.mesh.draw()
        self._shadow_map.begin(texels, self._still_map)
        # The map is a mirror image, so what is kept is each one's far side, which can't shade its near one.
        GL.glEnable(GL.GL_CULL_FACE)
        for mesh, to_world in moving:
            program.use(to_world=to_world)
            mesh.draw()
        GL.glDisable(GL.GL_CULL_FACE)
        return self._still[1]

    def _draw_set(
        self,
        batches: Sequence[tuple[Batch, Array]],
        again: Callable[[Batch, Array], np.ndarray] | None = None,
    ) -> None:
        """Whole, or only the triangles that are to be drawn `again` over themselves."""
        GL.glEnable(GL.GL_CULL_FACE)
        GL.glDepthFunc(GL.GL_LEQUAL)
        for batch, to_world in batches:
            self._set_program(batch).use(to_world=to_world)
            if again:
                batch.mesh.draw_some(again(batch, to_world))
            else:
                batch.mesh.draw()
        GL.glDepthFunc(GL.GL_LESS)
        GL.glDisable(GL.GL_CULL_FACE)

    def _draw_sky(self, camera: Camera, frame: int, back: Background) -> None:
        lens, aspect = camera.lenses[frame], camera.size[0] / camera.size[1]
        to_ray = camera.axes[frame] * [lens * aspect, lens, 1]
        self._program("floor", "sky").use(to_ray=to_ray, horizon=back.horizon, zenith=back.zenith)
        self._canvas.screen.draw()

    def _draw_spots(self, contacts: Array, lamps: Mapping[str, Lamp], camera: Camera, frame: int) -> None:
        data = self._spots.data.reshape(-1, 4, 10)
        data[:], data[..., 3:5] = 0, CORNERS
        for spot, (x, y, tightness, darkness) in zip(data[:MAX_CONTACTS], contacts, strict=False):
            spot[:, :2], spot[:, 2], spot[:, 9] = (
                [x, y] + CORNERS * tightness**-0.5,
                CONTACT_HEIGHT_M,
                darkness,
            )
        for spot, lamp in zip(data[MAX_CONTACTS:], lamps.values(), strict=False):
            # In front of its own shade, which would hide it.
            centre = lamp.place + 0.3 * lamp.halo_m * unit(camera.places[frame] - lamp.place)
            spot[:, :3] = centre + lamp.halo_m * CORNERS @ camera.axes[frame][:, :2].T
            spot[:, 6:9] = HALO * lamp.colour / lamp.colour.max()
        self._spots.upload()
        self._program("spot", "spot").use(to_picture=projection(camera, frame))
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        GL.glDepthMask(False)
        self._spots.draw()
        GL.glDepthMask(True)
        GL.glDisable(GL.GL_BLEND)
