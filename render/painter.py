"""What runs in the picture process: it poses the figures and has them drawn."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.body.body import Body
from core.body.look import Look
from core.body.skeleton import INDEX, Array
from core.motion.clip import Posed
from core.motion.performance import Performance
from render.camera import Size, View, aim
from render.canvas import Canvas, Setting
from render.gl import Mesh
from render.people.figure import dress
from render.people.puppet import Puppet

CELLS_M = {0.026: 0.04, 0.012: 0.025, 0.007: 0.012}
"""The cell that vertices are merged in, by the least that a pixel must cover for it not to show."""
KEPT_MESHES = 24
MARK_RADIUS_M = 0.13
POOL_MARGIN_M = 4.0
CONTACTS = (("foot.L", 0.2), ("foot.R", 0.2), ("toe3-1.L", 0.16), ("toe3-1.R", 0.16), ("root", 0.6))
"""The bones that darken the floor when they are near it, and the radius of each one's spot."""


@dataclass(frozen=True)
class _Actor:
    puppet: Puppet
    mesh: Mesh


class Painter:
    def __init__(self) -> None:
        self._canvas = Canvas()
        self._actors: dict[tuple[Look, float, bool, int], _Actor] = {}

    def prepare(self, bodies: Sequence[Body]) -> Iterator[None]:
        for body in bodies:
            dress(body)
            yield

    def frames(
        self, performance: Performance, frames: Sequence[int], size: Size, view: View
    ) -> Iterator[np.ndarray]:
        camera = aim(performance, view, size)
        posed = {who: performance.clips[who].posed for who in view.shown(performance)}
        faces = {who: performance.face(who) for who in posed}
        cell_m = next((cell for least, cell in CELLS_M.items() if camera.pixel_m(0) >= least), 0.0)
        actors = self._cast({who: each.body for who, each in posed.items()}, cell_m, view.kind == "face")
        pool = _pool(list(posed.values()))
        for frame in frames:
            for who, each in posed.items():
                actor = actors[who]
                actor.puppet.pose(each.places[frame], each.turns[frame], faces[who][frame], actor.mesh.data)
                actor.mesh.upload()
            shaded = np.concatenate([each.places[frame] for each in posed.values()])
            if view.kind == "face":
                shaded = camera.targets[frame] + 0.12 * np.array([[1, 1, 1], [-1, -1, -1], [1, -1, -1]])
            contacts = np.concatenate([_contacts(each, frame) for each in posed.values()])
            setting = Setting(shaded, pool, contacts, _mark(view, posed, frame))
            yield self._canvas.draw([actor.mesh for actor in actors.values()], camera, frame, setting)

    def _cast(self, bodies: Mapping[str, Body], cell_m: float, close_up: bool) -> dict[str, _Actor]:
        """Meshes are kept, the least lately used going first. Two people of one look need one each."""
        while len(self._actors) > KEPT_MESHES:
            self._actors.pop(next(iter(self._actors))).mesh.delete()
        cast: dict[str, _Actor] = {}
        looks: list[Look] = []
        for who, body in bodies.items():
            key = body.look, cell_m, close_up, looks.count(body.look)
            looks.append(body.look)
            actor = self._actors.pop(key, None)
            if actor is None:
                puppet = Puppet(dress(body), cell_m, close_up)
                actor = _Actor(puppet, Mesh(puppet.triangles, puppet.paint))
            cast[who] = self._actors[key] = actor
        return cast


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
