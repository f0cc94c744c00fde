"""The default motion of an arm that no beat uses: it hangs, swings with the gait, or rests in a posture."""

from functools import lru_cache

import numpy as np

from core.body.body import Body
from core.body.rotations import Z, about_x, about_y, about_z, between, dot, unit
from core.body.skeleton import SIGN, Array
from core.body.wardrobe import wears_skirts
from core.motion.solve.arms.ik import through_aims
from core.motion.solve.arms.kinematics import ELBOW, ROLL, arm_angles, from_degrees
from core.motion.solve.arms.obstacles import ONE_FRAME, Obstacles, at_rest
from core.motion.solve.trunk import Carriage
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.base_tracks import ELBOWS
from core.motion.tracks.goal_tracks import GoalTracks
from core.world.curves import delayed

WALK_SWING, RUN_SWING = np.radians(19), np.radians(32)
ELBOW_SWING, RUN_ELBOW = np.radians(19), np.radians(92)
HANGING_WRIST = np.radians([-12, 6, 0])
STIR = np.radians(2)
AT_EASE_BACK, AT_EASE_OUT, AT_EASE_TWIST = np.radians([3.5, 1.5, 9])
AT_EASE_WRIST = np.radians([10, -9, 0])
"""Standing, the hands hang beside the thighs, further back and less turned in than in a walk."""
MOST_CROWDING = np.radians(8)
HIP_ROOM_M = 0.02
"""Between a hanging hand and the thigh, for clothes and for the hips' sway."""
SKIRT_ROOM_M = 0.05
"""The same, for someone in a skirt or a coat."""


def left_alone(around: Obstacles, sheet: GoalTracks, carriage: Carriage, ticks: Array) -> Array:
    """The arm's angles, [F, 7]."""
    angles, keys = _hanging(around, carriage, ticks), sheet.footwork.arms[around.side]
    if any(aim for _, aim in keys):
        angles = through_aims(keys, around, angles, ticks)
        stir = 1 + np.sin(2 * carriage.phase + SIGN[around.side])
        angles[:, [ELBOW, ROLL]] += np.outer(carriage.lying * stir, [5 * STIR, 4 * STIR]) / sheet.body.scale
    if any(aim for _, aim in sheet.base.arms[around.side]):
        angles = through_aims(sheet.base.arms[around.side], around, angles, ticks)
    return angles


@lru_cache(maxsize=64)
def _hanging_out(body: Body) -> float:
    """How far from the side this body's arms must hang to clear its hips."""
    outs, around = np.arange(4, 30), at_rest(body)
    poses = np.array([from_degrees(Angles(out=out, elbow=10)) for out in outs])[:, None]
    hands = around.arm.reach(poses, np.zeros(2))
    widest = max(
        body.capsules[name].ends[0, 0] + body.capsules[name].radius for name in ("pelvis", "thigh.L")
    )
    room = SKIRT_ROOM_M if wears_skirts(body.look) else HIP_ROOM_M
    clear = (hands.palm[:, 0, 0] > widest + room * body.scale) & (
        around.depth(hands, ONE_FRAME)[:, 0] < 0.002
    )
    return float(np.radians(outs[np.argmax(clear)] if clear.any() else outs[-1]))


def _crowding(around: Obstacles) -> Array:
    """[F]: how much further out an arm must hang, as the hips shift or the feet stand apart."""
    posed, body, side = around.posed, around.arm.body, around.side
    shoulder, hip, knee = (f"{bone}.{side}" for bone in ("upperarm01", "upperleg01", "lowerleg01"))
    thigh = 0.6 * posed.place(hip) + 0.4 * posed.place(knee)
    gap = dot(posed.place(shoulder) - thigh, unit(posed.turn("root")[..., 0] * [1, 1, 0]))
    usual = (body.joint(shoulder) - 0.6 * body.joint(hip) - 0.4 * body.joint(knee))[0]
    return np.clip(SIGN[side] * (usual - gap) / body.arm, 0, MOST_CROWDING)


def _hanging(around: Obstacles, carriage: Carriage, ticks: Array) -> Array:
    """Arms hang towards the floor however the chest leans, and swing against the legs."""
    style, running, everything = carriage.style, carriage.running, slice(None)
    stride = -SIGN[around.side] * carriage.stride * style["arm_swing"] ** (1 - 0.5 * running)
    lag = (style["arm_lag_f"] + 0.9) * (1 - 0.6 * running)
    swing, late = delayed(stride, ticks, lag), delayed(stride, ticks, lag + 3.5 - 2 * running)
    forward = swing * (WALK_SWING + running * (RUN_SWING - WALK_SWING)) - np.radians(3) * carriage.walking
    elbow = style["elbow_bend_deg"] + running * (RUN_ELBOW - style["elbow_bend_deg"])
    forward -= 0.22 * elbow
    elbow = elbow + ELBOW_SWING * late * (0.55 + 0.45 * np.tanh(2 * late))
    # Hanging arms are never quite still.
    phase = 1.5 * carriage.phase + SIGN[around.side]
    elbow = elbow + STIR * (0.5 + 1.7 * carriage.down) * (1 + np.sin(phase)) / around.arm.body.scale
    elbow = elbow + carriage.base[:, ELBOWS][:, int(around.side == "R")]
    out = _hanging_out(around.arm.body) + np.radians(2) * carriage.walking + np.radians(5) * running
    out = out - 0.25 * np.minimum(around.shrug[:, 0], 0) + 0.15 * STIR * (1 + np.cos(phase))
    standing = (1 - carriage.down) * (1 - carriage.walking) * (1 - running)
    out, forward = out + standing * (_crowding(around) + AT_EASE_OUT), forward - standing * AT_EASE_BACK
    down = unit(around.direction(-Z, everything) * (0.85 * (1 - carriage.seated))[:, None] - 0.15 * Z)
    twist = -np.radians(8) - 0.13 * elbow + standing * AT_EASE_TWIST
    upper = between(-Z, down) @ about_y(-out) @ about_x(-forward) @ about_z(twist)
    wrist = HANGING_WRIST + np.outer(swing - late, np.radians([0, 0, 12])) + np.outer(standing, AT_EASE_WRIST)
    return arm_angles(upper, elbow, wrist)
