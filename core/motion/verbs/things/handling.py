"""A palm that goes to a point, such as a handle or another hand, stays there and comes back."""

from dataclasses import dataclass, replace

import numpy as np

from core.body.skeleton import Array
from core.motion.solve.arms.carrying import CARRYING
from core.motion.tracks.arm_goals import Aim, Angles, Moving, Touch
from core.motion.tracks.goal_tracks import GoalTracks, Stretch
from core.motion.tracks.key_blending import Keys, Phrase
from core.motion.verbs.things.hands import roughly

LIFT_TICKS, REACH_TICKS = 10, 13
VIA_TICKS, EDGE_M = 8, 0.08
TUCKED = Angles(forward=-14, out=16, twist=0, elbow=104, roll=0, flex=0, sway=0)
"""With the elbow back, a hand comes up past something close ahead."""
BY_THE_CHEST = Angles(forward=-22, out=26, twist=-5, elbow=122)


@dataclass(frozen=True)
class Hold:
    """A palm that goes to a point, stays there and comes back."""

    side: str
    palm: Array
    normal: Array
    """Of what it meets."""
    start: float
    there: float
    leaves: float
    end: float
    moving: Moving | None = None
    via: Array | None = None
    """From the point to one that the palm passes on its way there and back."""

    @property
    def middle(self) -> float:
        return (self.there + self.leaves) / 2

    def write(self, sheet: GoalTracks, fingers: Array | None) -> None:
        """The hand is lifted first and last, which takes it over the edge of a table."""
        aim = Touch(None, tuple(self.palm), tuple(self.normal), "forward", moving=self.moving)
        keys: list[tuple[float, Aim | None]] = [(self.there, aim), (self.leaves, aim)]
        reaching = Phrase(self.start, keys, self.end)
        if self.via is not None:
            near = replace(aim, place=tuple(self.palm + self.via))
            keys = [(self.there - VIA_TICKS, near), *keys, (self.leaves + VIA_TICKS, replace(near))]
        if self.palm[2] > 0.6 * sheet.body.joint("root")[2]:
            lifted = CARRYING if self.via is None else TUCKED
            if sheet.scenery.furniture.distances(_before(sheet, self.side)).min(initial=1) < EDGE_M:
                lifted = BY_THE_CHEST
            keys = [(self.start + LIFT_TICKS, lifted), *keys, (self.end - LIFT_TICKS, lifted)]
        sheet.arms[self.side].append(Phrase(self.start, keys, self.end, handling=True))
        sheet.stretches.append(Stretch(self.side, reaching, tuple(self.palm), True, False, self.moving))
        if fingers is not None:
            held = [(self.there - 4, fingers), (self.there + 1, fingers)]
            sheet.fingers[self.side].append(Phrase(self.start, held, self.middle + 3, handling=True))


def _before(sheet: GoalTracks, side: str) -> Array:
    """Where that hand would be, with the forearm level."""
    return roughly(sheet, sheet.body.joint(f"upperarm01.{side}") + sheet.body.arm * np.array([0, -0.7, -0.6]))


def is_under_a_table(sheet: GoalTracks, side: str) -> bool:
    """Where a table has no room for a hand, that one rests on the thigh though the other lies on top."""
    if not (perch := sheet.footwork.perch) or not perch.back_m:
        return False
    aim = perch.hands and perch.hands[side == "R"]
    return not (isinstance(aim, Touch) and aim.bone is None)


def over_the_edge(sheet: GoalTracks, side: str, start: float, keys: Keys[Aim], end: float) -> Keys[Aim]:
    """A hand that lies under a table comes up by the chest on its way to these keys, and back."""
    if not is_under_a_table(sheet, side):
        return keys
    first, last = start + 0.55 * (keys[0][0] - start), end - 0.55 * (end - keys[-1][0])
    return [(first, BY_THE_CHEST), *keys, (last, BY_THE_CHEST)]
