"""What runs in the picture process: it poses the figures and has them drawn."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from core.body.body import Body
from core.body.look import Look
from core.body.skeleton import INDEX, Array
from core.body.styles import REALISTIC
from core.motion.clip import Clip, Posed
from core.motion.performance import Performance
from render.camera import Size, View, aim
from render.canvas import Canvas, Setting
from render.gl import Mesh
from render.light import BACKGROUNDS, FINISHES, LIGHTS, Finish
from render.people.acting import Acted, acted
from render.people.figure import dress
from render.people.parts import Figure
from render.people.puppet import Puppet

CELLS_M = {0.026: 0.04, 0.012: 0.025, 0.007: 0.012}
"""The cell that vertices are merged in, by the least that a pixel must cover for it not to show."""
KEPT_MESHES, KEPT_FIGURES = 24, 8
MARK_RADIUS_M = 0.13
POOL_MARGIN_M = 4.0
CONTACTS = (("foot.L", 0.2), ("foot.R", 0.2), ("toe3-1.L", 0.16), ("toe3-1.R", 0.16), ("root", 0.6))
"""The bones that darken the floor when they are near it, and the radius of each one's spot."""


class _Actor:
    def __init__(self, puppet: Puppet) -> None:
        self.puppet, self.mesh = puppet, Mesh(puppet.triangles, puppet.paint)
        self._last: tuple[int, Acted] | None = None

    def act(self, clip: Clip, face: Array) -> Acted:
        """A clip is asked for a few frames at a time, and its cloth is swung only once."""
        key = hash(tuple(each.tobytes() for each in (clip.path, clip.pelvis, clip.rotations, face)))
        if self._last is None or self._last[0] != key:
            self._last = key, acted(self.puppet.figure, clip, face)
        return self._last[1]


class Painter:
    def __init__(self) -> None:
        self._canvas = Canvas()
        self._actors: dict[tuple[Look, float, bool, int], _Actor] = {}
        self._figures: dict[Look, Figure] = {}

    def prepare(self, bodies: Sequence[Body]) -> Iterator[None]:
        for body in bodies:
            self._figure(body)
            yield

    def frames(
        self, performance: Performance, frames: Sequence[int], size: Size, view: View
    ) -> Iterator[np.ndarray]:
        camera = aim(performance, view, size)
        posed = {who: performance.clips[who].posed for who in view.shown(performance)}
        cell_m = next((cell for least, cell in CELLS_M.items() if camera.pixel_m(0) >= least), 0.0)
        actors = self._cast({who: each.body for who, each in posed.items()}, cell_m, view.kind == "face")
        acting = {
            who: actor.act(performance.clips[who], performance.face(who)) for who, actor in actors.items()
        }
        people = [
            (each.mesh, FINISHES.get(each.puppet.figure.body.look.style, Finish()))
            for each in actors.values()
        ]
        pool, light, background = (
            _pool(list(posed.values())),
            LIGHTS[view.light],
            BACKGROUNDS[view.background],
        )
        for frame in frames:
            for who, each in acting.items():
                actor = actors[who]
                actor.puppet.pose(each.places[frame], each.turns[frame], each.face[frame], actor.mesh.data)
                actor.mesh.upload()
            shaded = np.concatenate([each.places[frame] for each in posed.values()])
            if view.kind == "face":
                shaded = camera.targets[frame] + 0.4 * size[1] * camera.pixel_m(frame) * np.array(
                    [[1, 1, 1], [-1, -1, -1], [1, -1, -1]]
                )
            contacts = np.concatenate([_contacts(each, frame) for each in posed.values()])
            setting = Setting(shaded, pool, contacts, _mark(view, posed, frame), light, background)
            yield self._canvas.draw(people, camera, frame, setting)

    def _cast(self, bodies: Mapping[str, Body], cell_m: float, close_up: bool) -> dict[str, _Actor]:
        """Meshes are kept, the least lately used going first. Two people of one look need one each."""
        while len(self._actors) > KEPT_MESHES:
            self._actors.pop(next(iter(self._actors))).mesh.delete()
        cast: dict[str, _Actor] = {}
        looks: list[Look] = []
        for who, body in bodies.items():
            # A style's mesh is light already, and merging would ruin the layers of its face.
            detail = (cell_m, close_up) if body.look.style == REALISTIC else (0.0, False)
            key = body.look, *detail, looks.count(body.look)
            looks.append(body.look)
            actor = self._actors.pop(key, None)
            if actor is None:
                actor = _Actor(Puppet(self._figure(body), *detail))
            cast[who] = self._actors[key] = actor
        return cast

    def _figure(self, body: Body) -> Figure:
        self._figures[body.look] = self._figures.pop(body.look) if body.look in self._figures else dress(body)
        while len(self._figures) > KEPT_FIGURES:
            del self._figures[next(iter(self._figures))]
        return self._figures[body.look]


def _pool(people: Sequence[Posed]) -> Array:
    paths = np.concatenate([each.place("root")[:, :2] for each in people])
    low, high = paths.min(axis=0), paths.max(axis=0)
    return np.array([*(low + high) / 2, np.linalg.norm(high - low) + POOL_MARGIN_M])


def _contacts(posed: Posed, frame: int) -> Array:
    places = posed.places[frame, [INDEX[bone] for bone, _ in CONTACTS]]
    radii = np.array([radius for _, radius in CONTACTS]) * posed.body.scale
    darkness = 0.36 * np.clip(1.25 - places[:, 2] / (1.7 * radii), 0, 1)
    return np.c_[places[:, :2], radii**-2, darkness]


def _mark(view: View, posed: Mapping[str, Posed], frame: int) -> Array:
    if view.mark is None or view.mark[0] not in posed:
        return np.array([0.0, 0, -100, 0])
    who, bone = view.mark
    trunk = bone.startswith(("root", "pelvis", "spine", "head"))
    return np.array(
        [*posed[who].place(bone)[frame], MARK_RADIUS_M * posed[who].body.scale * (1 + 0.6 * trunk)]
    )
