"""Poses a body in many ways at once, so that a verb can search for a pose before it writes one."""

from collections.abc import Mapping

import numpy as np

from core.body.rotations import about_z, apply
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.kinematics import arm_of
from core.motion.solve.legs.feet import Foot, place_foot
from core.motion.solve.legs.ik import overreach, solve_leg
from core.motion.solve.trunk import Carriage, rest_on_floor, set_trunk
from core.motion.tracks import base_tracks
from core.motion.tracks.footwork import Footwork
from core.motion.tracks.goal_tracks import HEAD, KNEES, PELVIS, SHIFT, SHRUGS, SPINE
from core.motion.tracks.pose_buffer import Pose
from core.world.clip import Posed

AT_LAST = np.array([1e5])


class Mannequin:
    """A body as its footwork leaves it: in that posture, and with its feet so placed under it."""

    def __init__(self, footwork: Footwork) -> None:
        self.body, self.station = footwork.body, footwork.station
        self.stands, self.is_perched = footwork.posture == "stand", footwork.perch is not None
        curves = footwork.spine, footwork.pelvis, footwork.shift, footwork.head
        self.rest = np.r_[np.concatenate([each.last for each in curves]), footwork.knees_out.last, [0] * 4]
        """In the columns of an exact pose."""
        self._down, self._seated, self._leaning = (
            footwork.down.last,
            footwork.seated.last,
            footwork.leaning.last,
        )
        back, self._feet = about_z(-self.station[2]), {}
        for side in SIGN:
            foot = place_foot(footwork, side, AT_LAST)
            self._feet[side] = Foot(
                apply(back, foot.ankle - self.station * [1, 1, 0]), back @ foot.turn, foot.toes
            )

    def posed(self, stations: Array, trunks: Array, arms: Mapping[str, Array]) -> Posed:
        """One frame for each row of `stations` [N, 3], exact poses [N, 17] and arm angles [N, 7]."""
        pose, heading, zero = Pose(self.body, stations), about_z(stations[:, 2]), np.zeros(len(stations))
        carriage = Carriage(
            *({}, zero, zero, zero, zero + self._down, zero, zero),
            *(trunks[:, SHIFT], trunks[:, PELVIS], trunks[:, SPINE], zero, trunks[:, HEAD], {}, zero),
            *(np.zeros((len(zero), base_tracks.COLUMNS)), zero, zero, zero + self._leaning),
        )
        set_trunk(pose, carriage)
        rest_on_floor(pose, zero + self._seated)
        feet = {
            side: Foot(
                stations * [1, 1, 0] + apply(heading, foot.ankle), heading @ foot.turn, zero + foot.toes
            )
            for side, foot in self._feet.items()
        }
        pose.pelvis[:, 2] -= np.maximum(overreach(pose, feet), 0) * self.stands
        for side in SIGN:
            solve_leg(pose, side, feet[side], trunks[:, KNEES])
        for side, angles in arms.items():
            arm_of(self.body).write(pose, side, angles, trunks[:, SHRUGS[side]])
        return pose.posed()
