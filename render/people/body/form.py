"""The bare body that everything is fitted to: Anny's mesh, with the look's face sculpted into it."""

from functools import cached_property

import numpy as np

from core.body.anatomy import SKIN_VERTICES, Anatomy
from core.body.body import Body
from core.body.look import Face
from core.body.rotations import length, unit
from core.body.skeleton import BONES, INDEX, SIGN, Array
from grammars.vocabulary import ARKIT_SHAPES
from render.people.body import assets
from render.people.body.modelling import linear, ramp, split
from render.people.body.surface import Surface

REFERENCE_SKULL_M = np.array([0.076, 0.183, 0.116])
"""From between the eyes to the side, the back and the top of the head that hair is designed on."""
REFERENCE_FACE_M = 0.0304
"""From between the eyes to each eye, on that head."""
SCULPTS = {
    "eyes": {"eyes/{}-eye-height2": 1.0, "eyes/{}-eye-height1": 0.5, "eyes/{}-eye-height3": 0.5},
    "nose": {"nose/nose-scale-horiz": 0.6, "nose/nose-scale-depth": 0.6, "nose/nose-scale-vert": 0.4},
    "lips": {"mouth/mouth-upperlip-volume": 0.8, "mouth/mouth-lowerlip-volume": 0.8},
    "jaw": {"chin/chin-bones": 0.8, "chin/chin-width": 0.5},
    "cheeks": {"cheek/{}-cheek-volume": 0.6, "cheek/{}-cheek-bones": 0.5},
}
"""The targets behind each of a face's numbers. Each comes as "-incr" and as "-decr"."""
AT_EASE = {"mouth/mouth-angles-up": 0.55}
"""Anny's resting mouth droops, which would make every neutral line look glum."""
LIPS_CLOSED = 0.025
"""It is also a little open: this much of `jawOpen`."""
BROW_GAIN = 1.35
"""Brows carry an expression in a small picture, so they rise further than Anny's."""
LIDS_OVERLAP = 1.08


class Form:
    """In Anny's A-pose."""

    def __init__(self, body: Body, anatomy: Anatomy) -> None:
        self.body, self.look, self.scale, self._anatomy = body, body.look, body.scale, anatomy
        self.eyes = self.joint("eye.L") * [0, 1, 1]
        self.face_scale = float(self.joint("eye.L")[0] / REFERENCE_FACE_M)
        self._points = anatomy.vertices + self.face_scale * _sculpted(body.look.face, len(anatomy.vertices))
        self._weights = np.zeros((len(self._points), len(BONES)))
        np.put_along_axis(self._weights, anatomy.bones, anatomy.weights, axis=1)
        self._moves = self.face_scale * anatomy.shapes.swapaxes(0, 1)
        for side in SIGN:
            self._fit_blink(side)
            self._free_shoulder(side)
        self._moves[:, [name.startswith(("browInner", "browOuter")) for name in ARKIT_SHAPES]] *= BROW_GAIN
        self._points[:SKIN_VERTICES] -= (
            LIPS_CLOSED * self._moves[:SKIN_VERTICES, ARKIT_SHAPES.index("jawOpen")]
        )
        self.skin = _with_soft_cheeks(self.group("body"))

    def joint(self, bone: str) -> Array:
        return self._anatomy.joints[INDEX[bone]]

    def group(self, name: str) -> Surface:
        """The skin or one of Anny's helper shapes, in the colour of the skin."""
        used, triangles = np.unique(split(self._anatomy.quads[name]), return_inverse=True)
        moves = self._moves[used]
        colours = np.tile(linear(self.look.skin), (len(used), 1))
        return Surface(
            self._points[used],
            triangles.reshape(-1, 3),
            self._weights[used],
            colours,
            moves if moves.any() else None,
        )

    @cached_property
    def skull(self) -> Array:
        """This head over the reference head, along each axis."""
        points = self._points[:SKIN_VERTICES] - self.eyes
        return points[points[:, 2] > 0.02 * self.face_scale].max(axis=0) / REFERENCE_SKULL_M

    def on_head(self, points: Array) -> Array:
        """Points of this head, as on the reference head, from between the eyes."""
        return (points - self.eyes) / self.skull

    def from_head(self, points: Array) -> Array:
        return points * self.skull + self.eyes

    def _free_shoulder(self, side: str) -> None:
        """Anny's arm pulls on the skin nearly to the neck, and heaps it up as it hangs. Here it lets go."""
        arm, joint = INDEX[f"upperarm01.{side}"], self.joint(f"upperarm01.{side}")
        out = (self._points - joint) / self.scale
        along = out @ unit(self.joint(f"lowerarm01.{side}") - joint)
        freed = self._weights[:, arm] * ramp(along, 0.0, -0.085) * ramp(out[:, 2], -0.04, 0.02)
        self._weights[:, arm] -= freed
        self._weights[:, INDEX[f"shoulder01.{side}"]] += freed

    def _fit_blink(self, side: str) -> None:
        """Eyes differ in height and the blink does not, so it is scaled until these lids meet."""
        eye, blink = self.joint(f"eye.{side}"), ARKIT_SHAPES.index(f"eyeBlink{_SIDES[side]}")
        roots = []
        for lid in (2, 1):
            lashes = np.unique(self._anatomy.quads[f"{side.lower()}-eyelashes-{lid}"])
            off = self._points[lashes] - eye
            roots.append(lashes[(length(off) + 2 * np.abs(off[:, 0])).argmin()])
        gap = np.subtract(*self._points[roots, 2])
        closing = -np.subtract(*self._moves[roots, blink, 2])
        self._moves[:, blink] *= np.clip(LIDS_OVERLAP * gap / closing, 0.6, 1.8)


_SIDES = {"L": "Left", "R": "Right"}


def _with_soft_cheeks(skin: Surface) -> Surface:
    """Anny's smile leaves lumps in the cheeks, so it is blurred everywhere but at the lips."""
    assert skin.moves is not None
    smiles = [name.startswith(("mouthSmile", "mouthDimple")) for name in ARKIT_SHAPES]
    moves = skin.moves[:, smiles].reshape(len(skin.points), -1)
    lips = ramp(skin.smoothed(assets.mask("lips"), 4), 0.02, 0.3)[:, None]
    skin.moves[:, smiles] = (lips * moves + (1 - lips) * skin.smoothed(moves, 7)).reshape(len(moves), -1, 3)
    return skin


def _sculpted(face: Face, vertices: int) -> Array:
    amounts = dict(AT_EASE)
    for feature, targets in SCULPTS.items():
        lean = getattr(face, feature)
        for target, share in targets.items():
            for side in "lr":
                amounts[target.format(side) + ("-incr" if lean > 0 else "-decr")] = abs(lean) * share
    return np.sum(
        [amount * assets.sculpt(name, vertices) for name, amount in amounts.items() if amount], axis=0
    )
