"""Finds the calibration pose that converters put before a capture's first real frame."""

from collections.abc import Mapping

import numpy as np

from core.body.rotations import angle_between, length
from core.body.skeleton import SIGN, Array
from core.motion.capture.recording import Recording

JUMP = 0.12
"""In leg lengths: a first step this much longer than the next ones is a cut."""
FROZEN, CALM, SNAP = 0.02, 0.3, 5.0
"""In leg lengths a second. A performer who lowers their arms from a T-pose is slower than `SNAP`."""
EASING_S = 0.35
"""The longest that a converter takes to blend from the pose into the motion."""
POSED_WITHIN = np.radians(15)


def calibration_frames(recording: Recording, joints: Mapping[str, int]) -> int:
    """How many opening frames are a calibration pose, held or easing out. Lengths are in leg lengths."""
    steps = length(np.diff(recording.places[:5], axis=0)).max(axis=1)
    cut = int(len(steps) > 1 and steps[0] > JUMP + 3 * steps[1:].max())
    if not (_is_t_pose(recording.places[0], joints) or _is_rest_pose(recording, joints)):
        return cut
    places = recording.places[:, list(joints.values())] - recording.places[:, [joints["hip.L"]]]
    speeds = length(np.diff(places, axis=0)).max(axis=1) * recording.fps
    held, span = int(np.argmax(speeds > FROZEN)), max(1, round(EASING_S * recording.fps))
    easing, after = speeds[held : held + span], speeds[held + span : held + 2 * span]
    if len(after) < 2 or easing.max() < max(SNAP, 2 * np.median(after)):
        return cut
    peak = held + int(np.argmax(easing))
    now, following = speeds[peak:-1], speeds[peak + 1 :]
    # The blend is over once the body is as calm as it stays, or has slowed down and stopped braking.
    over = (now < CALM + 1.5 * np.median(after)) | ((now < 0.15 * speeds[peak]) & (now < 1.5 * following))
    return max(cut, peak + int(np.argmax(over)))


def _is_t_pose(places: Array, joints: Mapping[str, int]) -> bool:
    across = places[joints["shoulder.L"]] - places[joints["shoulder.R"]]
    arms = [
        sign * (places[joints[f"{joint}.{side}"]] - places[joints[f"shoulder.{side}"]])
        for side, sign in SIGN.items()
        for joint in ("elbow", "wrist")
    ]
    return bool(angle_between(np.array(arms), across).max() < POSED_WITHIN)


def _is_rest_pose(recording: Recording, joints: Mapping[str, int]) -> bool:
    """Whether no joint is turned against another on the first frame."""
    turns = recording.turns[0, list(joints.values())]
    return bool(np.abs(turns - turns[0]).max() < 0.02)
