"""Matches a retargeted body's knee bends to the performer's.

Feet are placed by their soles. A foot that points down and is longer than the performer's puts its ankle
higher than theirs, which would fold the knee through every hop.
"""

from collections.abc import Mapping

import numpy as np

from core.body.rotations import length, unit
from core.body.skeleton import SIGN, Array
from core.motion.capture.floor import on_legs
from core.motion.capture.foot_lock import CLEAR_M
from core.motion.solve.legs.feet import Foot
from core.motion.tracks.pose_buffer import Pose
from core.world.curves import blur, ease

MOST_CHANGE, FREE_AT = 0.06, 0.04
"""In leg lengths: how far the hips or a foot may be moved, and how high a foot must be to move freely."""


def match_knees(pose: Pose, feet: Mapping[str, Foot], knees: Array, share: Array, radius: int) -> None:
    """Raise the pelvis, then move each foot that is in the air along its leg, towards these bends.

    `knees` is [F, 2] in radians, and `share` [F] says how much of the change to make. The pelvis's rise is
    smoothed over `radius` frames. `pose` and `feet` are changed in place.
    """
    body, posed = pose.body, pose.posed()
    most, thigh = MOST_CHANGE * body.leg, body.span("upperleg01.L", "lowerleg01.L")
    shin = body.leg - thigh
    wanted = np.sqrt(thigh**2 + shin**2 + 2 * thigh * shin * np.cos(knees))
    hips = np.stack([posed.place(f"upperleg01.{side}") for side in SIGN], axis=1)
    ankles = np.stack([feet[side].ankle for side in SIGN], axis=1)
    soles = np.column_stack([feet[side].sole(body, side)[..., 2].min(axis=1) for side in SIGN])
    share = share * on_legs(hips[..., 2].mean(axis=1) / body.leg, ankles[..., 2] / body.leg)

    # The lower foot decides, since the other is free to make up the rest.
    bearing = 1 - ease((soles - soles.min(axis=1, keepdims=True)) / (FREE_AT * body.leg))
    short = np.average(wanted - length(ankles - hips), axis=1, weights=bearing)
    rise = share * blur(np.clip(short, 0, most), radius)
    pose.pelvis[:, 2] += rise
    hips[..., 2] += rise[:, None]

    room = np.maximum(soles - CLEAR_M, 0)
    reach = np.clip(wanted - length(ankles - hips), -most, np.minimum(most, room / 2))
    reach *= share[:, None] * ease(room / (FREE_AT * body.leg))
    for n, side in enumerate(SIGN):
        feet[side].ankle += reach[:, [n]] * unit(ankles - hips)[:, n]
