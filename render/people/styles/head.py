"""A stylized figure's head. Its features are modelled on the unit sphere, then mapped to its shape."""

from dataclasses import replace

import numpy as np

from core.body.body import Body
from core.body.rotations import X, Y, cross, unit
from core.body.skeleton import SIGN, Array
from render.people.body.modelling import bump, grid, linear, ramp, rigid
from render.people.body.surface import Surface, joined
from render.people.hair.hats import Skull
from render.people.styles.lofts import SPECK, ball, between, squared, toward, wire
from render.people.styles.shapes import Features, Manner

BLUSH, SOCKET = np.array([1.0, 0.6, 0.58]), linear("#1d1b24")
GROWN_YEARS = 16
FACE_FILL = np.array([0, -0.6, 0.25])


class HeadShape:
    def __init__(self, body: Body, manner: Manner) -> None:
        self.look, self.manner, look = body.look, manner, body.look
        shape, face, capsule = manner.head, look.face, body.capsules["head"]
        self.youth = float(np.clip(1 - look.age_years / GROWN_YEARS, 0, 1))
        self.womanly = max(2 * look.proportions.gender - 1, 0)
        top, chin = capsule.ends[0, 2] + capsule.radius, body.spots["chin"].place[2]
        self.centre = np.array([0, capsule.ends[0, 1] + 0.08 * capsule.radius, (top + chin) / 2])
        plump = 1 + 0.1 * self.youth + 0.08 * (look.proportions.weight - 0.5)
        self.radii = (top - chin) / 2 * np.array([min(shape.width * plump, 1.08), shape.depth, 1])
        self._jaw = shape.jaw * (1 - 0.5 * self.youth) - 0.07 * face.jaw + 0.2 * face.skull
        self._cheeks = shape.cheeks + 0.05 * face.cheeks
        self.features = _features(manner.features, self)
        self.shoulders = (
            body.joint("upperarm01.L")[2] + body.capsules["upper_arm.L"].radius - self.centre[2]
        ) / self.radii[2]
        """Their height, on the unit ball."""
        self.skin = linear(look.skin)
        brows = self.features.level + self.features.eye[1] + 0.14
        self.skull = Skull(
            brows + 0.17,
            -1.0,
            12 if manner.faceted else 32,
            min(0.055 * body.height / self.radii[2], 0.8) ** 0.8,
        )

    def placed(self, points: Array, jaw: bool = True) -> Array:
        """Points [..., 3] of the unit ball, on the body. Hair and hats hang clear of the `jaw`."""
        shape = self.manner.head
        x, y, z = np.moveaxis(squared(points, shape.squareness), -1, 0)
        low = ramp(z, 0.15, -1.35) * (1 if jaw else 0.3)
        x = x * (1 - self._jaw * low + jaw * self._cheeks * bump(z, -0.45, 0.42))
        return self.centre + self.radii * np.stack(
            [x, y * (1 - 0.15 * low) - 1.2 * shape.chin * low, z], axis=-1
        )

    def shaped(self, surface: Surface, jaw: bool = True) -> Surface:
        points, moves = self.placed(surface.points, jaw), surface.moves
        if moves is not None:
            moves = self.placed(surface.points[:, None] + moves, jaw) - points[:, None]
        return replace(surface, points=points, moves=moves)

    def normals(self, points: Array) -> Array:
        """The head's own, under points of the unit ball, so that what is painted on it is lit as it is."""
        ways = unit(points)
        first = unit(cross(ways, np.array([0.1, 0.2, 0.97])))
        here = self.placed(ways)
        steps = (self.placed(unit(ways + 1e-3 * each)) - here for each in (first, cross(ways, first)))
        # Leant towards the front, they keep a shadow's edge off the features.
        return unit(unit(cross(*steps)) + ramp(ways[:, 1:2], 0.3, -0.6) * FACE_FILL)

    def complexion(self, points: Array) -> Array:
        """The skin's colours [V, 3] at points of the unit ball."""
        face, features, ways = self.look.face, self.features, unit(points)
        round_, up = np.abs(np.arctan2(ways[:, 0], -ways[:, 1])), np.arcsin(ways[:, 2])
        cheek = np.hypot(round_ - 0.62, 1.25 * (up - features.level + features.eye[1] + 0.17))
        blush = (
            features.blush
            * ramp(cheek, 0.27, 0.08)
            * (0.5 + 0.5 * max(self.youth, self.womanly))
            * (not face.skull)
        )
        colours = self.skin * (1 + blush[:, None] * (BLUSH - 1))
        stubble = (
            0.9
            * min(face.beard, 0.5)
            * ramp(up - features.level - 0.28 * round_**2, -0.3, -0.44)
            * ramp(round_, 1.5, 1.3)
        )
        return colours + stubble[:, None] * (0.5 * linear(self.look.hair.colour) + 0.12 * self.skin - colours)

    def ball(self) -> Surface:
        """Finer in front, where the face is."""
        even = np.linspace(-1, 1, 40, endpoint=False)
        round_, up = (
            np.pi * even * (0.55 + 0.45 * even**2),
            np.linspace(SPECK, np.pi - SPECK, 27)[:, None] - np.pi / 2,
        )
        points = toward(round_, up).reshape(-1, 3)
        # Behind the face it keeps inside the facets that cover it.
        points *= 1 - 0.1 * self.manner.faceted * ramp(points[:, 1:2] + 0.5 * points[:, 2:], 0.1, 0.6)
        return rigid(points, grid(27, 40, closed=True), "head", self.complexion(points))

    def nose_and_ears(self) -> Surface:
        pieces, size = [self._nose()], self.manner.head.ears * (1 + 0.2 * (self.look.age_years > 60))
        for sign in (
            SIGN.values() if not self.look.face.skull and self.look.hair.kind not in ("bob", "long") else ()
        ):
            at = toward(sign * 1.56, self.features.level - 0.1, 1.06)
            pieces.append(
                ball(at, size * np.array([0.72, 0.55, 1]), self.skin * BLUSH**0.25, self.manner.sides(12))
            )
            pieces.append(
                ball(
                    at + size * (0.16 * sign * X - 0.33 * Y),
                    size * np.array([0.42, 0.26, 0.6]),
                    self.skin * BLUSH * 0.7,
                    self.manner.sides(8),
                )
            )
        return joined(pieces)

    def _nose(self) -> Surface:
        features, sides = self.features, self.manner.sides(12)
        size, tip = features.nose_size, features.level - 0.58 * features.drop
        colour = self.skin * BLUSH**0.3
        if self.look.face.skull:
            path = toward(0, tip + np.array([0.14, 0.1, -0.02, -0.05]), 1.005)
            return wire(path, np.array([[0, 0], [0.015, 0.02], [0.085, 0.02], [0, 0]]), -Y, SOCKET, 4)
        if features.nose == "ball":
            return ball(toward(0, tip, 1 + 0.05 * size), size * np.array([0.15, 0.14, 0.12]), colour, sides)
        if features.nose == "wedge":
            top, end = toward(0, features.level - 0.02, 0.99), toward(0, tip, 1 + 0.22 * size)
            wings = toward(0.115 * size * np.array([-1, 1]), tip - 0.035, 0.985)
            points = np.array([top, wings[0], end, top, end, wings[1], wings[0], wings[1], end])
            return rigid(
                points,
                np.arange(9).reshape(3, 3),
                "head",
                np.repeat([[0.97], [0.74], [0.6]], 3, axis=0) * colour,
            )
        at = np.array([0, 0.2, 0.45, 0.65, 0.8, 0.92, 0.98, 1])
        path = toward(
            0,
            between([0, 1], [features.level + 0.08, tip - 0.09 * size], at, True),
            between([0, 0.8, 1], [0.96, 1 + 0.035 * size, 1.02], at),
        )
        radii = size * between(
            [0, 0.45, 0.8, 0.92, 1],
            [[0.04, 0.04], [0.07, 0.07], [0.135, 0.125], [0.125, 0.1], [0.03, 0.03]],
            at,
        )
        return wire(path, radii, -Y, self.skin + at[:, None] * (colour - self.skin), sides)


def _features(features: Features, head: HeadShape) -> Features:
    """A style's, on this person: the young have bigger eyes, set lower, and smaller noses."""
    face, youth = head.look.face, head.youth
    eyes = 1 + 0.2 * (face.eyes - 0.35) + 0.1 * youth + 0.04 * head.womanly - 0.1 * (head.look.age_years > 60)
    wide, high = (0.2, 0.21) if face.skull else (features.eye[0] * eyes**0.7, features.eye[1] * eyes)
    return replace(
        features,
        eye=(wide, high),
        apart=max(features.apart, 1.5 * wide),
        level=features.level - 0.09 * youth,
        drop=features.drop * (1 - 0.14 * youth),
        iris=0.36 if face.skull else features.iris,
        nose_size=features.nose_size * (1 + 0.35 * face.nose - 0.25 * youth - 0.1 * head.womanly),
        brow=features.brow * (1 + 0.45 * face.brows - 0.25 * head.womanly),
        mouth=max(features.mouth, 0.3 * face.skull) * (1 - 0.12 * youth),
    )
