"""Draws one picture of people in a set: shadows, the people, the set, the sky, then what glows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.body.rotations import about_z, unit
from core.body.skeleton import Array
from core.motion.things import Set
from render import light, matte
from render.camera import Camera
from render.canvas import MAX_CONTACTS, SHADERS, Canvas, Setting
from render.gl import GL, Mesh, Program
from render.light import Finish
from render.people.modelling import grids
from render.scenery import STILL, Batch, Scenery, matrix_of
from render.sets.decor import reach_of
from render.sets.lamps import Lamp
from render.sets.lighting import KEY_SHARE, SUN_SHARE, VOID, Source, source_of
from render.targets import ShadowMap, projection

MOST_LAMPS, LAMP_GAIN = 10, 1.5
SHADOW_BLUR_TEXELS, SHADOW_TEXELS = 0.9, {100: 512, 500: 1024, 10_000: 2048}
"""The map's size, by the most pixels that a picture is high."""
HALO, CONTACT_HEIGHT_M = 0.3, 0.006
CORNERS = np.array([[-1, -1], [1, -1], [-1, 1], [1, 1]])


@dataclass(frozen=True, eq=False)
class Dressing:
    """A set at one moment."""

    stage: Set
    scenery: Scenery
    poses: Mapping[str, Array]
    """The place and quaternion of each thing that can move and is to be seen."""

    def shown(self, camera: Camera, frame: int) -> list[tuple[Batch, Array]]:
        eye = camera.places[frame], camera.targets[frame]
        return [each for each in self.scenery.placed(self.poses) if each[0].like.shown(*eye)]


class SetCanvas:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._programs = canvas, dict[tuple[str, ...], Program]()
        self._shadow_map, self._still_map = ShadowMap(), ShadowMap()
        self._still: tuple[tuple[object, ...], Source] | None = None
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
        (width, height), room = camera.size, dressing.stage.room
        texels = next(count for most, count in SHADOW_TEXELS.items() if height <= most)
        source = self._cast_shadows(casters, dressing, setting, texels)
        lamps = _lamps(dressing, camera.targets[frame])
        rig = light.lights(setting.light, camera.axes[frame])
        shared = {
            "to_picture": projection(camera, frame),
            "camera": camera.places[frame],
            "shadow_blur": SHADOW_BLUR_TEXELS / texels,
            "shadow_texel": 4 / texels / float(source.fit[2]),
            **_source_uniforms(source),
            **_lamp_uniforms(lamps, source, rig["key"]),
            **rig,
            "key": KEY_SHARE * rig["key"],
        }
        self._canvas.picture.begin(camera.size, VOID)
        players = [
            self._program("player", "player", *["TWO_TONES"] * bool(each.flatness)) for _, each in people
        ]
        for program in set(players):
            program.use(mark=setting.mark, mark_colour=light.MARK_COLOUR, **shared)
        for program, (mesh, finish) in zip(players, people, strict=True):
            program.use(finish=np.array([finish.flatness, finish.shade, finish.grain]))
            mesh.draw()
            self._canvas.outline(mesh, finish, camera, frame)

        back = setting.background
        sky = {"horizon": VOID if room else back.horizon, "zenith": VOID if room else back.zenith}
        program = self._program("set", "set")
        program.use(reach_m=reach_of(dressing.stage), **shared, **sky)
        GL.glEnable(GL.GL_CULL_FACE)
        for batch, to_world in dressing.shown(camera, frame):
            program.use(to_world=to_world)
            batch.mesh.draw()
        GL.glDisable(GL.GL_CULL_FACE)
        if not room:
            to_ray = camera.axes[frame] * [camera.lenses[frame] * width / height, camera.lenses[frame], 1]
            self._program("floor", "sky").use(to_ray=to_ray, **sky)
            self._canvas.screen.draw()
        self._draw_spots(setting.contacts, lamps, camera, frame)
        return self._canvas.picture.read()

    def matte(
        self, people: Mapping[int, Mesh], camera: Camera, frame: int, dressing: Dressing | None
    ) -> np.ndarray:
        """[height, width] codes. `people` are by their place in the cast, and painted red on the face."""
        drawn = [
            (mesh, STILL, matte.body_code(number), matte.body_code(number) + 1)
            for number, mesh in people.items()
        ]
        shown = dressing.shown(camera, frame) if dressing else []
        drawn += [(batch.mesh, to_world, matte.SET, matte.SET) for batch, to_world in shown]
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
                code, face_code = [matte.INSIDE] * 2 if culled == GL.GL_FRONT else codes
                program.use(to_world=to_world, code=code, face_code=face_code)
                mesh.draw()
        GL.glDisable(GL.GL_CULL_FACE)
        return self._canvas.picture.read()[..., 0].copy()

    def _program(self, vertex: str, fragment: str, *switches: str) -> Program:
        """Each is compiled when it is first needed."""
        key = vertex, fragment, *switches
        if key not in self._programs:
            defines = {
                "SHADOW_LOOKUP": (SHADERS / "lookup.frag").read_text(),
                "LAMPLIGHT": (SHADERS / "lamps.vert").read_text(),
                "MOST_LAMPS": MOST_LAMPS,
                **dict.fromkeys(switches, 1),
            }
            self._programs[key] = Program(
                str(SHADERS / f"{vertex}.vert"), str(SHADERS / f"{fragment}.frag"), defines
            )
        return self._programs[key]

    def _cast_shadows(
        self, casters: Sequence[Mesh], dressing: Dressing, setting: Setting, texels: int
    ) -> Source:
        """The furniture's are drawn once, and copied for each frame."""
        program, key = self._program("caster", "shadow"), (dressing.scenery, setting.light, texels)
        if self._still is None or self._still[0] != key:
            self._still = key, source_of(dressing.stage, dressing.scenery.pieces, setting.light)
            self._still_map.begin(texels)
            program.use(to_world=STILL, **_source_uniforms(self._still[1]))
            for batch, _ in dressing.scenery.placed({}):
                if batch.like.casts and batch.like.name != self._still[1].lamp:
                    batch.mesh.draw()
        self._shadow_map.begin(texels, self._still_map)
        carried = [
            each
            for each in dressing.scenery.placed(dressing.poses)
            if each[0].like.moves and each[0].like.casts
        ]
        # The map is a mirror image, so what is kept is each one's far side, which can't shade its near one.
        GL.glEnable(GL.GL_CULL_FACE)
        for mesh, to_world in [
            *((each, STILL) for each in casters),
            *((batch.mesh, at) for batch, at in carried),
        ]:
            program.use(to_world=to_world)
            mesh.draw()
        GL.glDisable(GL.GL_CULL_FACE)
        return self._still[1]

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


def _lamps(dressing: Dressing, target: Array) -> dict[str, Lamp]:
    """In the world, by name: those that give most light where the camera looks."""
    found = {}
    for piece in dressing.scenery.pieces:
        if (lamp := piece.lamp) and (not piece.moves or piece.name in dressing.poses):
            pose = dressing.poses.get(piece.name)
            turn = about_z(piece.heading) if pose is None else matrix_of(pose)[:3, :3]
            place = turn @ lamp.place + (piece.place if pose is None else pose[:3])
            aim = None if lamp.aim is None else turn @ lamp.aim
            found[piece.name] = Lamp(place, lamp.colour, lamp.radius_m, aim, lamp.halo_m)
    order = sorted(
        found, key=lambda name: (1 + np.square(found[name].place - target).sum()) / found[name].colour.max()
    )
    return {name: found[name] for name in order[:MOST_LAMPS]}


def _source_uniforms(source: Source) -> dict[str, Any]:
    return {"source": source.place, "source_axes": source.axes, "source_fit": source.fit}


def _lamp_uniforms(lamps: Mapping[str, Lamp], source: Source, key: Array) -> dict[str, Any]:
    others = [lamp for name, lamp in lamps.items() if name != source.lamp]
    main = lamps.get(source.lamp or "")
    sun = (*SUN_SHARE * key * (source.lamp is None), 0)
    return {
        "source_light": np.array([*LAMP_GAIN * main.colour, main.radius_m**2] if main else sun),
        "lamp_count": len(others),
        "lamp_places": [(*each.place, each.radius_m**2) for each in others],
        "lamp_colours": [(*LAMP_GAIN * each.colour, 0) for each in others],
        "lamp_aims": [(0, 0, 0, 1) if each.aim is None else (*each.aim, 0.35) for each in others],
    }
