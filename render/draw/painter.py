"""The picture worker's main object, which poses the figures and draws frames."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from core.body.body import Body
from core.body.look import Look
from core.body.skeleton import INDEX, Array
from core.world.clip import Posed
from core.world.performance import Performance
from core.world.things import Set
from core.world.worn import in_look, looks_of
from render.camera import Camera, Size, View, aim
from render.draw.canvas import Canvas, Setting
from render.draw.figure_meshes import (
    COARSEST,
    Actor,
    FigureMeshes,
    film_detail,
    in_picture,
    masked,
    plain_detail,
)
from render.draw.id_pass import Matte
from render.draw.set_canvas import Dressing, SetCanvas
from render.draw.set_meshes import SetMeshes
from render.light import LIGHTS, background_of
from render.people.secondary_motion import Acted
from render.sets.decor import Piece, pieces_of
from render.sets.worked import dimmed, switched_at, worked_in
from render.shots.empty_set import PLACE

MARK_RADIUS_M = 0.13
POOL_MARGIN_M = 4.0
CONTACTS = (("foot.L", 0.2), ("foot.R", 0.2), ("toe3-1.L", 0.16), ("toe3-1.R", 0.16), ("root", 0.6))
"""The bones that darken the floor when they are near it, and the radius of each one's spot."""


class Painter:
    def __init__(self) -> None:
        self._canvas, self._troupe = Canvas(), FigureMeshes()
        self._set_canvas = SetCanvas(self._canvas)
        self._scenery: SetMeshes | None = None

    def prepare(self, bodies: Sequence[Body]) -> Iterator[None]:
        for body in bodies:
            self._troupe.prepare(body)
            yield

    def frames(
        self, performance: Performance, frames: Sequence[int], size: Size, view: View
    ) -> Iterator[np.ndarray]:
        camera, stage = aim(performance, view, size), performance.start.set
        posed = {who: performance.clips[who].posed for who in view.shown(performance)}
        pool = _pool(list(posed.values())) if posed else np.array([0, 0, POOL_MARGIN_M])
        light, background = (
            LIGHTS[view.light or stage.light],
            background_of(stage, view.light, view.background),
        )
        for frame, bodies, acting, actors, dressing in self._staged(performance, frames, camera, view):
            people = [(each.pose(acting[who], frame), each.finish) for who, each in actors.items()]
            shaded = np.concatenate([each.places[frame] for each in posed.values()] or [PLACE])
            if view.kind == "face":
                shaded = camera.targets[frame] + 0.4 * size[1] * camera.pixel_m(frame) * np.array(
                    [[1, 1, 1], [-1, -1, -1], [1, -1, -1]]
                )
            contacts = np.concatenate(
                [_contacts(each, frame) for each in posed.values()] or [np.zeros((0, 4))]
            )
            lit = dimmed(light, stage, dressing.switched) if dressing else light
            setting = Setting(shaded, pool, contacts, _mark(view, posed, frame), lit, background)
            if dressing is None:
                yield self._canvas.draw(people, camera, frame, setting)
                continue
            casters = [
                each.mesh if each is actors.get(who) else each.pose(acting[who], frame)
                for who, each in self._troupe.cast(
                    bodies, dict.fromkeys(bodies, COARSEST), quick=True
                ).items()
            ]
            yield self._set_canvas.draw(people, casters, camera, frame, setting, dressing)

    def mattes(
        self, performance: Performance, frames: Sequence[int], size: Size, view: View
    ) -> Iterator[Matte]:
        camera, cast = aim(performance, view, size), tuple(performance.clips)
        for frame, bodies, acting, actors, dressing in self._staged(performance, frames, camera, view):
            people = {
                cast.index(who): masked(each, bodies[who], acting[who], frame) for who, each in actors.items()
            }
            yield Matte(self._set_canvas.matte(people, camera, frame, dressing), cast)

    def _staged(
        self, performance: Performance, frames: Sequence[int], camera: Camera, view: View
    ) -> Iterator[tuple[int, dict[str, Body], dict[str, Acted], dict[str, Actor], Dressing | None]]:
        """Each frame, everyone as they are dressed in it, who is to be drawn, and the set if there is one."""
        posed = {who: performance.clips[who].posed for who in view.shown(performance)}
        looks = {who: looks_of(performance, who) for who in posed}

        @cache
        def played(who: str, look: Look) -> tuple[Body, Acted]:
            clip = in_look(performance.clips[who], look)
            return clip.body, self._troupe.act(clip, performance.face(who))

        stage = performance.start.set
        worked = worked_in([performance], stage)
        lights = [switched_at(performance, worked, frame) for frame in frames]
        pieces = pieces_of(stage, view.light, view.background, worked, lights[0] if lights else ())
        movers = [each for each in pieces if each.moves]
        drawn = {each.name: each.seen(performance, list(posed)) for each in movers}
        tracks = {each.name: each.track(performance) for each in movers}
        parked = frozenset(name for name, track in tracks.items() if not np.ptp(track, axis=0).any())
        shots = [slice(each.first, each.end) for each in view.shots] or [slice(0, performance.frames)]
        is_film = bool(pieces or view.shots)
        for frame, switched in zip(frames, lights, strict=True):
            scenery = self._set_up(stage, pieces_of(stage, view.light, view.background, worked, switched))
            now = {who: played(who, each[frame]) for who, each in looks.items()}
            bodies, acting = {who: now[who][0] for who in now}, {who: now[who][1] for who in now}
            if is_film:
                shot = next(each for each in shots if frame < each.stop)
                # On the empty stage it is these same meshes that cast shadows into the picture.
                seen = [who for who, each in bodies.items() if in_picture(each, acting[who], camera, frame)]
                details = {} if scenery else dict.fromkeys(posed, COARSEST)
                details |= {who: film_detail(posed[who], camera, shot, view.kind == "face") for who in seen}
            else:
                details = {
                    who: plain_detail(each, camera, view.kind == "face") for who, each in bodies.items()
                }
            poses = {name: track[frame] for name, track in tracks.items() if drawn[name][frame]}
            dressing = Dressing(stage, scenery, poses, parked, switched) if scenery else None
            yield frame, bodies, acting, self._troupe.cast(bodies, details, is_film), dressing

    def _set_up(self, stage: Set, pieces: tuple[Piece, ...]) -> SetMeshes | None:
        """The last set is kept."""
        if not pieces:
            return None
        if self._scenery and self._scenery.pieces is not pieces:
            self._scenery.delete()
            self._scenery = None
        self._scenery = self._scenery or SetMeshes(stage, pieces)
        return self._scenery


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
