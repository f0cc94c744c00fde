"""Caches the meshes of people at each level of detail, and chooses the level for a shot."""

from collections.abc import Mapping

import numpy as np

from core.body.body import Body
from core.body.look import Look
from core.body.skeleton import BONES, INDEX, Array
from core.body.styles import REALISTIC
from core.world.clip import Clip, Posed
from render.avatars.coats import coats_of
from render.avatars.drive import driven, rigged
from render.camera import Camera
from render.draw.avatar_meshes import AvatarMesh, Images, avatar_cell, cells_for
from render.draw.gl import Mesh
from render.light import FINISHES, Finish
from render.people.figure import dress
from render.people.parts import Figure, Part
from render.people.puppet import Puppet
from render.people.secondary_motion import Acted, acted

Detail = tuple[float, bool]
"""The cell that vertices are merged in, and whether the face is spared at the cost of the legs."""

CELLS_M = {0.026: 0.04, 0.012: 0.025, 0.007: 0.012}
"""That cell, by the least that a pixel must cover for it not to show."""
FILM_CELLS_M = {0.02: 0.04, 0.008: 0.025, 0.0011: 0.016}
"""The same for a film, which must be quick. If a pixel covers less than `SPARED_M`, the face is kept fine."""
SPARED_M = 0.0035
COARSEST: Detail = 0.04, False
KEPT_MESHES, KEPT_FIGURES, KEPT_CLIPS = 32, 8, 8
ORDER_CELL_M = 0.01
REACH_HEADS = 3.4
"""Nothing of a person is further from a bone than so many radii of their head."""


class FigureMesh:
    def __init__(self, figure: Figure, detail: Detail, quick: bool) -> None:
        self.puppet = Puppet(figure, *detail)
        triangles, fronts = self.puppet.triangles, 0
        if quick:
            closed = np.array([_is_closed(figure, part, detail[1]) for part in figure.parts])
            triangles = _by_neighbourhood(self.puppet)
            first = closed[self.puppet.part_of[triangles[:, 0]]]
            triangles, fronts = np.r_[triangles[first], triangles[~first]], int(first.sum())
        self.mesh = Mesh(triangles, self.puppet.paint, fronts)
        self.finish = FINISHES.get(figure.body.look.style, Finish())

    def pose(self, acting: Acted, frame: int) -> Mesh:
        self.puppet.pose(acting.places[frame], acting.turns[frame], acting.face[frame], self.mesh.data)
        self.mesh.upload()
        return self.mesh

    def at_rest(self) -> None:
        """Fills the mesh's data, and sends nothing."""
        self.puppet.pose(self.puppet.figure.rest_joints, np.eye(3), np.zeros(0), self.mesh.data)


Actor = FigureMesh | AvatarMesh


def masked(actor: Actor, body: Body, acting: Acted, frame: int) -> Mesh:
    """Posed, and red on the face alone until it is next posed."""
    actor.at_rest()
    data = actor.mesh.data
    x, y, z = ((data[:, :3] - body.joint("eye.L") * [0, 1, 1]) / body.capsules["head"].radius).T
    data[:, 6] = (np.abs(x) < 0.85) & (y < 0.35) & (z > -1.2) & (z < 0.5) & (data[:, 4] < 0.3)
    actor.pose(acting, frame)
    data[:, 6] = actor.puppet.paint[:, 0]
    return actor.mesh


class FigureMeshes:
    """A cache of people's meshes. The least recently used are dropped first."""

    def __init__(self) -> None:
        self._actors: dict[tuple[Look, tuple[float, float], bool, int], Actor] = {}
        self._images = Images()
        self._figures: dict[Look, Figure] = {}
        self._acted: dict[tuple[Look, int], Acted] = {}

    def cast(
        self, bodies: Mapping[str, Body], details: Mapping[str, Detail], quick: bool
    ) -> dict[str, Actor]:
        """Those who have a detail. Two people of one look need a mesh each."""
        if len(self._actors) > KEPT_MESHES:
            for key in list(self._actors)[:-KEPT_MESHES]:
                self._actors.pop(key).mesh.delete()
            avatars = (each.puppet for each in self._actors.values() if isinstance(each, AvatarMesh))
            self._images.keep_only(coat.picture for each in avatars for coat in each.coats)
        cast: dict[str, Actor] = {}
        looks = [body.look for body in bodies.values()]
        for number, (who, body) in enumerate(bodies.items()):
            if who not in details:
                continue
            twins = looks[:number].count(body.look)
            if body.look.avatar:
                key = body.look, (cells := cells_for(body, details[who][0])), False, twins
                actor = self._actors.pop(key, None) or AvatarMesh(body, cells, self._images)
            else:
                # A style's mesh is light already, and merging would ruin the layers of its face.
                detail = details[who] if body.look.style == REALISTIC else (0.0, False)
                key = body.look, detail, quick, twins
                actor = self._actors.pop(key, None) or FigureMesh(self.figure(body), detail, quick)
            cast[who] = self._actors[key] = actor
        return cast

    def prepare(self, body: Body) -> None:
        """Does the slow part of a body's first picture."""
        if body.look.avatar:
            coats_of(rigged(body))
        else:
            self.figure(body)

    def figure(self, body: Body) -> Figure:
        self._figures[body.look] = self._figures.pop(body.look) if body.look in self._figures else dress(body)
        while len(self._figures) > KEPT_FIGURES:
            del self._figures[next(iter(self._figures))]
        return self._figures[body.look]

    def act(self, clip: Clip, face: Array) -> Acted:
        """A clip is asked for a few frames at a time, and its cloth is swung only once."""
        digest = hash(tuple(each.tobytes() for each in (clip.path, clip.pelvis, clip.rotations, face)))
        key = clip.body.look, digest
        if key in self._acted:
            self._acted[key] = self._acted.pop(key)
        else:
            self._acted[key] = (
                driven(clip, face) if clip.body.look.avatar else acted(self.figure(clip.body), clip, face)
            )
        while len(self._acted) > KEPT_CLIPS:
            del self._acted[next(iter(self._acted))]
        return self._acted[key]


def _is_closed(figure: Figure, part: Part, is_near: bool) -> bool:
    """Whether its inside can't be seen. That of hair, a hat or a cape can, and from near so can a cuff's."""
    if figure.body.look.style != REALISTIC:
        return False
    is_loose = part.bones.max() >= len(BONES) or (part.bones[:, 0] == INDEX["head"]).any()
    return part.name in ("skin", "eyes", "shoes") or not (is_loose or is_near)


def _by_neighbourhood(puppet: Puppet) -> np.ndarray:
    """Its triangles along a Z-order curve. Software OpenGL then shades most vertices only once."""
    figure, data = puppet.figure, np.zeros((len(puppet.paint), 6), dtype=np.float32)
    puppet.pose(figure.rest_joints, np.eye(3), np.zeros(0), data)
    corners = data[puppet.triangles[:, 0], :3]
    cells = ((corners - corners.min(axis=0)) / ORDER_CELL_M).astype(np.int64)
    places = sum((cells >> bit & 1) @ (np.array([1, 2, 4]) << 3 * bit) for bit in range(9))
    return puppet.triangles[np.argsort(places, kind="stable")]


def plain_detail(body: Body, camera: Camera, close_up: bool) -> Detail:
    if body.look.avatar:
        return avatar_cell(camera.pixel_m(0)), False
    return next((cell for least, cell in CELLS_M.items() if camera.pixel_m(0) >= least), 0.0), close_up


def film_detail(posed: Posed, camera: Camera, shot: slice, close_up: bool) -> Detail:
    """For a whole shot, by the nearest that they come in it, so that it changes only at a cut."""
    depths = np.einsum(
        "fi,fi->f", camera.places[shot] - posed.places[shot, INDEX["head"]], camera.axes[shot, :, 2]
    )
    # Whoever is nearer than the subject is only a shoulder in its foreground.
    subject = np.linalg.norm(camera.places[shot] - camera.targets[shot], axis=1)
    pixel_m = float((2 * camera.lenses[shot] * np.maximum(depths, subject)).min()) / camera.size[1]
    if posed.body.look.avatar:
        return avatar_cell(pixel_m), False
    cell = next((cell for least, cell in FILM_CELLS_M.items() if pixel_m >= least), 0.01)
    return cell, close_up or pixel_m < SPARED_M


def in_picture(body: Body, acting: Acted, camera: Camera, frame: int) -> bool:
    right, up, back = ((acting.places[frame] - camera.places[frame]) @ camera.axes[frame]).T
    lens, aspect = camera.lenses[frame], camera.size[0] / camera.size[1]
    edges = [
        (side * each + slope * back) / np.hypot(1, slope)
        for each, slope in ((right, lens * aspect), (up, lens))
        for side in (-1, 1)
    ]
    # An avatar may have wings or a tail.
    reach = body.height / 2 if body.look.avatar else REACH_HEADS * body.capsules["head"].radius
    return bool((np.max(edges, axis=0) < reach).any())
