"""A user's character in OpenGL: one buffer of vertices, drawn material by material."""

import ctypes
from collections.abc import Iterable

import numpy as np
from PIL import Image

from core.base.mesh_files.textures import REPEAT, Picture
from core.body.body import Body
from core.body.skeleton import BONES
from render.avatars.drive import rigged
from render.avatars.puppet import AvatarPuppet
from render.draw.gl import GL, IMAGE_UNIT, Mesh, Program, bind_image, delete_image, new_image
from render.light import TOON, Finish
from render.people.secondary_motion import Acted

LIGHT_TRIANGLES = 12_000
"""A character with no more than this is always drawn whole."""
CELLS_M, CELL_PIXELS, FINE_SHARE = (0.028, 0.019, 0.012, 0.007, 0.004), 2.4, 0.35
BLENDED = -1.0
"""In place of a cutoff, for the shaders."""
_WHITE = Picture(Image.new("RGB", (1, 1), "white"), REPEAT)


class Images:
    """The textures that are in OpenGL. A character's meshes of every detail share them."""

    def __init__(self) -> None:
        self._names: dict[Picture, int] = {}

    def bind(self, picture: Picture) -> None:
        if picture not in self._names:
            self._names[picture] = new_image(picture.image, picture.wrap)
        bind_image(self._names[picture])

    def keep_only(self, pictures: Iterable[Picture | None]) -> None:
        for picture in self._names.keys() - {*pictures}:
            delete_image(self._names.pop(picture))


class CoatedMesh(Mesh):
    """`draw` gives only its solid triangles, for shadows and mattes. `draw_coats` gives the picture."""

    def __init__(self, puppet: AvatarPuppet, images: Images) -> None:
        solid = puppet.triangles[puppet.solid]
        super().__init__(np.r_[solid, puppet.triangles], puppet.paint)
        self.add_uv(puppet.uv)
        self._solid, self._coats, self._images = len(solid), puppet.coats, images
        self._firsts = self._solid + np.searchsorted(puppet.coat_of, np.arange(len(puppet.coats) + 1))

    def draw(self) -> None:
        self._draw_rows(0, self._solid)

    def draw_coats(self, program: Program) -> None:
        for coat, first, end in zip(self._coats, self._firsts, self._firsts[1:], strict=False):
            self._images.bind(coat.picture or _WHITE)
            program.use(
                image=IMAGE_UNIT,
                alpha=np.array([coat.opacity, BLENDED if coat.cutoff is None else coat.cutoff]),
            )
            (GL.glDisable if coat.is_two_sided else GL.glEnable)(GL.GL_CULL_FACE)
            self._draw_rows(int(first), int(end))
        GL.glDisable(GL.GL_CULL_FACE)

    def _draw_rows(self, first: int, end: int) -> None:
        self._bind()
        GL.glDrawElements(GL.GL_TRIANGLES, 3 * (end - first), GL.GL_UNSIGNED_INT, ctypes.c_void_p(12 * first))


class AvatarMesh:
    """As `FigureMesh`, for a user's character."""

    def __init__(self, body: Body, cells_m: tuple[float, float], images: Images) -> None:
        self._body, self.puppet = body, AvatarPuppet(rigged(body), *cells_m)
        self.mesh, coats = CoatedMesh(self.puppet, images), self.puppet.coats
        is_toon = np.mean([coats[each].is_toon for each in self.puppet.coat_of[::16]] or [False]) > 0.5
        self.finish = TOON if is_toon else Finish()

    def pose(self, acting: Acted, frame: int) -> Mesh:
        self.puppet.pose(acting.places[frame], acting.turns[frame], acting.face[frame], self.mesh.data)
        self.mesh.upload()
        return self.mesh

    def at_rest(self) -> None:
        """Fills the mesh's data, and sends nothing."""
        rig = self.puppet.rig
        pivots = rig.pivots + self._body.joint("head") - rig.modelled[BONES.index("head")]
        self.puppet.pose(
            np.r_[self._body.joints, pivots], np.eye(3), np.zeros(len(rig.face.morphs)), self.mesh.data
        )


def avatar_cell(pixel_m: float) -> float:
    """The largest cell in which a body's vertices can be merged unseen, when a pixel covers so much."""
    return next((each for each in CELLS_M if each <= CELL_PIXELS * pixel_m), 0.0)


def cells_for(body: Body, cell_m: float) -> tuple[float, float]:
    """The cells of the body, and of the head and fingers."""
    if sum(len(each.triangles) for each in rigged(body).surfaces) <= LIGHT_TRIANGLES:
        return 0.0, 0.0
    cell_m = min(cell_m, CELLS_M[0] * body.scale)
    return cell_m, FINE_SHARE * cell_m
