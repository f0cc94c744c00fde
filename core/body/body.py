"""The body model for motion and the checks: joints, soles, landmarks and collision capsules, with no mesh."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.body.look import Look
from core.body.skeleton import INDEX, Array, rebound

REFERENCE_HEIGHT_M = 1.79
REFERENCE_LEG_M = 0.87
"""The body that programs are written for, and its leg from hip to ankle."""
LEAST_STANCE_M = 0.07


@dataclass(frozen=True, eq=False)
class Spot:
    """A place on the surface that rides on a bone, with its outward normal, both as at rest."""

    bone: str
    place: Array
    normal: Array


@dataclass(frozen=True, eq=False)
class Capsule:
    """All within `radius` of a segment that rides on a bone; `ends` [2, 3] are as at rest."""

    bone: str
    ends: Array
    radius: float


@dataclass(frozen=True, eq=False)
class Body:
    """All in the canonical rest pose (see `skeleton`), with the undersides of the shoes at Z = 0."""

    look: Look
    height: float
    """Barefoot."""
    joints: Array
    """[B, 3]"""
    bind: Array
    """[B, 3, 3]: the rotation that takes each bone from the pose of its mesh to the canonical rest pose."""
    spots: Mapping[str, Spot]
    """The soles ("heel.L", "ball_in.L", "ball_out.L", "tip.L"), the palms, and the landmarks."""
    capsules: Mapping[str, Capsule]

    def joint(self, bone: str) -> Array:
        return self.joints[INDEX[bone]]

    def span(self, upper: str, lower: str) -> float:
        """The distance between two joints at rest."""
        return float(np.linalg.norm(self.joint(upper) - self.joint(lower)))

    @cached_property
    def scale(self) -> float:
        """This body's lengths over those of the body that programs are written for."""
        return self.height / REFERENCE_HEIGHT_M

    @cached_property
    def leg(self) -> float:
        return self.span("upperleg01.L", "foot.L")

    @cached_property
    def arm(self) -> float:
        return self.span("upperarm01.L", "wrist.L")

    @cached_property
    def stance(self) -> float:
        """How far to the side each foot's steps are reckoned from: under the hip, if the shoes leave room.

        Anny's hip joints are wide apart. Those of most rigs are not, and their shoes may be broad.
        """
        hip = float(self.joint("foot.L")[0])
        inside = hip - float(self.spots["ball_in.L"].place[0])
        return max(hip, 1.2 * inside + LEAST_STANCE_M * self.scale) if self.look.avatar else hip

    @cached_property
    def foot(self) -> float:
        """From the heel to the ball."""
        return float(self.spots["heel.L"].place[1] - self.spots["ball_in.L"].place[1])

    @cached_property
    def seat_m(self) -> float:
        """From the hip joints down to what they sit on."""
        return 1.15 * self.capsules["thigh.L"].radius

    @cached_property
    def spread(self) -> Array:
        """[B, 3]: the joints in Anny's A-pose, with the shoes on the floor."""
        found = rebound(self.joints, self.bind.swapaxes(1, 2))
        return found + [0, 0, 1] * (self.joint("foot.L") - found[INDEX["foot.L"]])

    @cached_property
    def eye_height(self) -> float:
        return float(self.joint("eye.L")[2])
