"""The limits of a program, and the names of moods, styles, controls, body words and gestures."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Any

FRAME_RATES = (24, 25, 30)
MAX_FRAMES = 1440
MAX_BEATS = 64
MAX_KEYS = 512
MAX_POSE_KEYS = 8
MAX_BLEND = 48
MAX_REACH_M = 100.0
"""No coordinate of a target is further than this from the start."""

MOODS = ("sleepy", "sneaky", "exhausted", "sad", "confident", "nervous", "angry", "happy", "proud")
"""A plan's moods, beside `neutral`."""
BEAT_MOODS = ("neutral", "tired", "confident", "sneaky", "happy", "angry", "sad")
SIDES = ("L", "R")
HAND_SHAPES = ("relaxed", "fist", "point", "open", "grip")
POSTURES = ("stand", "crouch", "kneel", "sit", "lie")


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    neutral: float


STYLE: Mapping[str, Range] = {
    "speed_ms": Range(0.3, 1.8, 0.98),
    "cadence_spm": Range(70, 140, 90),
    "hip_bob_cm": Range(0, 5, 1.6),
    "sway_cm": Range(0, 5, 2.8),
    "hip_twist_deg": Range(0, 15, 7),
    "chest_twist_deg": Range(0, 20, 9),
    "lean_deg": Range(-10, 20, 5),
    "arm_swing": Range(0, 1.5, 1),
    "arm_lag_f": Range(0, 8, 2),
    "neck_overlap_f": Range(0, 8, 3),
    "finger_curl": Range(0, 1, 0.3),
    "shoulder_fwd_deg": Range(-10, 30, 16),
    "lift_cm": Range(2, 15, 5),
    "heel_up_deg": Range(0, 30, 20),
    "toe_off_deg": Range(0, 50, 42),
    "spine_curve_deg": Range(-10, 35, 0),
    "shoulder_drop_deg": Range(-10, 25, 0),
    "head_drop_deg": Range(-20, 35, 0),
    "elbow_bend_deg": Range(0, 60, 16),
    "lid_droop": Range(0, 0.7, 0),
    "brow_knit": Range(0, 1, 0),
    "jaw_slack": Range(0, 0.5, 0),
    "blink_rate_pm": Range(4, 40, 15),
    "blink_len": Range(0.6, 3, 1),
    "breath_depth": Range(0, 3, 1),
}


def _sided(*stems: str, sides: tuple[str, ...] = ("Left", "Right")) -> tuple[str, ...]:
    return tuple(stem + side for stem in stems for side in sides)


ARKIT_SHAPES = tuple(
    sorted(
        (
            *_sided("browDown", "browOuterUp", "cheekSquint", "eyeBlink", "eyeSquint", "eyeWide"),
            *_sided("eyeLookDown", "eyeLookIn", "eyeLookOut", "eyeLookUp", "jaw", "mouth", "noseSneer"),
            *_sided("mouthDimple", "mouthFrown", "mouthLowerDown", "mouthPress", "mouthSmile"),
            *_sided("mouthStretch", "mouthUpperUp"),
            *_sided("mouthRoll", "mouthShrug", sides=("Lower", "Upper")),
            *("browInnerUp", "cheekPuff", "jawForward", "jawOpen", "tongueOut"),
            *("mouthClose", "mouthFunnel", "mouthPucker"),
        )
    )
)
"""The 52 face shapes, in the order of a clip's face weights."""
EXPRESSIONS = ("smile", "laugh", "sad", "angry", "surprised", "afraid", "thoughtful", "tired")
FACE_KEYS = ("blink", "brows_up", "frown", "jaw_open", *EXPRESSIONS, *ARKIT_SHAPES)

# Keys ---------------------------------------------------------------------------------------------

FINGERS = ("thumb", "f_index", "f_middle", "f_ring", "f_pinky")
KEY_MODES = ("abs", "add")
KEY_EASES = ("auto_clamped", "linear", "constant")
CHANNELS: Mapping[str, tuple[float, float]] = {
    "rot": (-360, 360),
    "loc": (-MAX_REACH_M, MAX_REACH_M),
    "curl": (0, 1),
    "spread": (-25, 25),
    "value": (0, 1),
}
"""Each channel's range. `rot` and `loc` take three numbers, the others one."""
HEAD_ROT_LIMITS = (70, 80, 70)

_LR = (".L", ".R")
CONTROLS: Mapping[str, tuple[str, ...]] = {
    **dict.fromkeys(("root", "torso", *_sided("hand_ik", "foot_ik", sides=_LR)), ("loc", "rot")),
    **dict.fromkeys(("hips", "chest", "neck", "head"), ("rot",)),
    **dict.fromkeys(_sided("shoulder", "upper_arm_fk", "forearm_fk", "hand_fk", "palm", sides=_LR), ("rot",)),
    **dict.fromkeys(_sided("thigh_fk", "shin_fk", "foot_fk", "toe_fk", sides=_LR), ("rot",)),
    **dict.fromkeys(_sided("foot_heel_ik", "toe_ik", sides=_LR), ("rot",)),
    **dict.fromkeys(_sided("upper_arm_ik_target", "thigh_ik_target", sides=_LR), ("loc",)),
    **dict.fromkeys(_sided(*FINGERS, sides=_LR), ("curl", "spread")),
    **dict.fromkeys(_sided(*(f"{each}.0{n}" for each in FINGERS for n in (1, 2, 3)), sides=_LR), ("rot",)),
    **dict.fromkeys(FACE_KEYS, ("value",)),
}
"""Each control that a key can name, and its channels."""

# Body words ---------------------------------------------------------------------------------------

_AXES = (("up", "down"), ("forward", "back"), ("out", "across"))
DIRECTIONS = (
    *(word for axis in _AXES for word in axis),
    *(f"{a}_{b}" for one in _AXES for other in _AXES if one != other for a in one for b in other),
)
_SIDED_LANDMARKS = ("hip", "ear", "knee", "upper_arm", "elbow")
LANDMARKS = (
    *("chest", "face", "mouth", "chin", "forehead", "head_top", "back_of_head", "belly"),
    *_SIDED_LANDMARKS,
    *_sided(*_SIDED_LANDMARKS, sides=_LR),
)
"""Where a palm can lie. With no side, a hip, ear or knee is the hand's own, and an arm is the other."""

_ARM_WORDS = {
    "dir": DIRECTIONS,
    "upper": DIRECTIONS,
    "forearm": DIRECTIONS,
    "elbow": ("straight", "bent", "tight"),
    "level": ("low", "waist", "chest", "head", "above"),
    "hand": LANDMARKS,
    "palm": DIRECTIONS,
    "fingers": DIRECTIONS,
    "shape": (*HAND_SHAPES, "flat", "thumb"),
}
BODY_WORDS: Mapping[str, Mapping[str, tuple[str, ...]]] = {
    "arm.L": _ARM_WORDS,
    "arm.R": _ARM_WORDS,
    "head": {
        "turn": ("left", "right", "ahead"),
        "pitch": ("up", "down", "level"),
        "tilt": ("left", "right", "level"),
    },
    "trunk": {
        "bend": ("forward", "back", "upright"),
        "side": ("left", "right", "none"),
        "twist": ("left", "right", "none"),
    },
}
"""Parts that take phrases: `{"arm.L": {"upper": "forward"}}`."""
PLAIN_BODY_WORDS: Mapping[str, tuple[str, ...]] = {
    "hands": ("together", "apart"),
    "shoulders": ("up", "level"),
    "posture": POSTURES,
}
"""Parts that take one word: `{"hands": "apart"}`."""

GESTURES: Mapping[str, Mapping[str, Any]] = tomllib.loads(
    resources.files("grammars").joinpath("gestures.toml").read_text(encoding="utf-8")
)
"""Each gesture by name; `gestures.toml` explains the fields."""
