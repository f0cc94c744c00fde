"""Lays one leg of a seated body over the other."""

import numpy as np

from core.body.rotations import about_x, about_z, inverse
from core.body.skeleton import INDEX, SIGN, Array
from core.motion.solve.legs.ik import swivel_leg, swivel_line
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.pose_buffer import Pose
from core.world.curves import ease

OVER = np.radians(9)
"""On its way the thigh rises this much higher, and the knee straightens, to clear the other knee."""
FOOT_DROOPS, KNEE_IN = np.radians([22, 17])


def cross_leg(pose: Pose, side: str, angles: Array, share: Array) -> None:
    """`angles` are as in `Crossing`. The leg rises and straightens first, and only then goes across."""
    lift, across, turn_out, straighten = np.moveaxis(angles, -1, 0)
    rising, going = ease(share / 0.5), ease((share - 0.25) / 0.65)
    swinging = ease((share - 0.08) / 0.4)
    arch = OVER * np.sin(np.pi * share) ** 2
    pelvis, thigh = pose.local[:, 0], INDEX[f"upperleg01.{side}"]
    moved = about_z(-SIGN[side] * across * going) @ about_x(-lift * rising - arch)
    pose.local[:, thigh] = (
        inverse(pelvis) @ moved @ pelvis @ pose.local[:, thigh] @ about_z(SIGN[side] * turn_out * going)
    )
    pose.local[:, INDEX[f"lowerleg01.{side}"]] @= about_x(
        lift * rising * (1 - swinging) - (straighten + 3.5 * arch) * swinging
    )
    pose.local[:, INDEX[f"foot.{side}"]] @= about_x(FOOT_DROOPS * going)
    under = OTHER[side]
    swivel_leg(pose, under, SIGN[under] * (KNEE_IN * going)[:, None] * swivel_line(pose, under, len(going)))
