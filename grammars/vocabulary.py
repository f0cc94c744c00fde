"""Every name and range of the motion language, in one place.

The validator, the grammars, the editor's hints and the reference page all derive from these tables.
Lengths are metres, angles degrees, and durations frames at 24 fps unless a name says otherwise.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import resources
from typing import Any, Literal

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

# Verbs --------------------------------------------------------------------------------------------


@dataclass(frozen=True)
class Arg:
    """One argument of a verb.

    In a program a `floor` is (x, y), a `point` (x, y, z), `face` maps face keys to 0–1, and `poses`
    is a tuple of `PoseKey`. A `name` is a thing's, a mark's, a person's or a motion's, and a `floor` or a
    `point` may be one too. A `default` of None leaves the value to the style or the compiler.
    """

    kind: Literal["number", "integer", "choice", "flag", "floor", "point", "face", "poses", "name"]
    low: float = 0
    high: float = 0
    choices: tuple[str, ...] = ()
    default: Any = None
    required: bool = False


@dataclass(frozen=True)
class Verb:
    about: str
    args: Mapping[str, Arg] = field(default_factory=dict)
    frames: int | None = None
    """How long it lasts with no `dur`; None where its arguments decide."""
    legs: bool = False
    """The legs do one such verb at a time."""


_DISTANCE = Arg("number", 0.2, 50, required=True)
_FLOOR = Arg("floor", -MAX_REACH_M, MAX_REACH_M, required=True)
_POINT = Arg("point", -MAX_REACH_M, MAX_REACH_M, required=True)
_AMOUNT = Arg("number", 0, 1, default=1.0)
_SIDE = Arg("choice", choices=SIDES)
_EITHER_OR_BOTH = Arg("choice", choices=(*SIDES, "both"))
_MOOD = Arg("choice", choices=BEAT_MOODS)
_WALK = {"speed": Arg("number", 0.3, 1.8), "mood": _MOOD}
_RUN = {"speed": Arg("number", 1.8, 6), "mood": _MOOD}
_STAY = {"stay": Arg("flag", default=False)}
_SPAN = Arg("integer", 0, 240)
_NAME, _MAY_NAME = Arg("name", required=True), Arg("name")

VERBS: Mapping[str, Verb] = {
    "idle": Verb("Breathes, blinks and shifts weight.", frames=48),
    "walk": Verb("Walks straight ahead.", {"distance": _DISTANCE, **_WALK}, legs=True),
    "walk_to": Verb("Turns to a spot and walks there.", {"target": _FLOOR, **_WALK}, legs=True),
    "run": Verb("Runs straight ahead.", {"distance": _DISTANCE, **_RUN}, legs=True),
    "run_to": Verb("Turns to a spot and runs there.", {"target": _FLOOR, **_RUN}, legs=True),
    "turn": Verb(
        "Steps round; left is positive.", {"deg": Arg("number", -180, 180, required=True)}, legs=True
    ),
    "jump": Verb(
        "Jumps from both feet.",
        {"height": Arg("number", 0.1, 0.6, default=0.25), "distance": Arg("number", 0, 1.5, default=0.0)},
        legs=True,
    ),
    "crouch": Verb("Squats, holds and gets up.", _STAY, legs=True),
    "kneel": Verb("Kneels, holds and gets up.", _STAY, legs=True),
    "sit": Verb(
        "Sits on the floor, holds and gets up; or walks up to a seat, sits `on` it and stays.",
        {**_STAY, "on": _MAY_NAME},
        legs=True,
    ),
    "lie": Verb("Lies on the back, holds and gets up.", _STAY, legs=True),
    "stand": Verb("Gets up after `stay`.", legs=True),
    "look_at": Verb("Looks: eyes, then head, then chest.", {"target": _POINT, "amount": _AMOUNT}, 36),
    "express": Verb(
        "Makes a face, holds it and lets it go.",
        {"keys": Arg("face", 0, 1, FACE_KEYS, required=True), "onset": _SPAN, "apex": _SPAN, "offset": _SPAN},
        36,
    ),
    "hand": Verb(
        "Shapes a hand, which keeps the shape.",
        {
            "side": _EITHER_OR_BOTH,
            "shape": Arg("choice", choices=HAND_SHAPES, required=True),
            "amount": _AMOUNT,
        },
        12,
    ),
    "reach": Verb("Puts a palm on a point.", {"side": _SIDE, "target": _POINT, "hold": _SPAN}, 30),
    "point_at": Verb("Points a finger at a point.", {"side": _SIDE, "target": _POINT}, 36),
    "pose": Verb("Passes through poses, holds the last and returns.", {"keys": Arg("poses", required=True)}),
    "gesture": Verb(
        "Makes a named gesture.",
        {
            "name": Arg("choice", choices=tuple(GESTURES), required=True),
            "side": _EITHER_OR_BOTH,
            "amount": _AMOUNT,
            "times": Arg("integer", 1, 8),
        },
    ),
    "pick_up": Verb("Goes to a thing and takes it.", {"target": _NAME, "side": _SIDE}, legs=True),
    "put_down": Verb(
        "Puts what is held on a thing, or on the nearest surface.",
        {"target": _MAY_NAME, "on": _MAY_NAME},
        legs=True,
    ),
    "give": Verb(
        "Goes to someone and hands them what is held.", {"to": _NAME, "target": _MAY_NAME}, legs=True
    ),
    "shake_hands": Verb("Goes to someone and shakes their hand.", {"target": _NAME}, legs=True),
    "touch": Verb(
        "Goes to someone and lays a hand on their shoulder.", {"target": _NAME, "side": _SIDE}, legs=True
    ),
    "enter": Verb("Walks into the scene, by the door if there is one.", {"target": _MAY_NAME}, legs=True),
    "exit": Verb("Walks out of it.", {"target": _MAY_NAME}, legs=True),
    "clip": Verb("Plays a motion from the library.", {"name": _NAME}, legs=True),
}
SCENE_VERBS = ("pick_up", "put_down", "give", "shake_hands", "touch", "enter", "exit")
"""They need a set, or someone else."""

# Actions ------------------------------------------------------------------------------------------

ACTIONS: Mapping[str, str] = {
    "turn_to": "turns to {who}",
    "turn_away": "turns away from {who}",
    "approach": "walks up to {who}",
    "run_up": "runs up to {who}",
    "walk_away": "walks away from {who}",
    "pace": "paces",
    "look_at": "looks at {who}",
    "look_away": "looks away",
    "look_down": "looks down",
    "look_up": "looks up",
    "point_at": "points at {who}",
    "reach_to": "reaches out to {who}",
    "wait": "stands still",
    "jump": "jumps",
    "crouch": "crouches",
    "kneel": "kneels",
    "sit": "sits on the floor",
    "lie": "lies down",
    "stand": "stands up",
    "clench": "clenches a fist",
    "smile": "smiles",
    "laugh": "laughs",
    "frown": "frowns",
    "sad": "looks sad",
    "angry": "scowls",
    "surprised": "looks surprised",
    "afraid": "looks afraid",
    "thoughtful": "looks thoughtful",
    "tired": "looks tired",
    **{name: gesture["does"] for name, gesture in GESTURES.items()},
}
"""What a speaker may choose to do, by id, in English. `{who}` stands for another character."""
SET_ACTIONS: Mapping[str, str] = {
    "sit_on": "sits on {thing}",
    "pick_up": "picks up {thing}",
    "put_down": "puts down {thing}",
    "give": "gives {thing} to {who}",
    "shake_hands": "shakes hands with {who}",
    "touch": "puts a hand on {who}'s shoulder",
    "go_to": "walks over to {thing}",
    "look_toward": "looks at {thing}",
    "point_toward": "points at {thing}",
    "enter": "comes in",
    "exit": "leaves",
    "cross": "crosses the floor",
    "clip": "performs {motion}",
}
"""Those that depend on what is there, and are offered only while they can be done."""
