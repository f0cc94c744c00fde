"""Every name and range of the motion language, in one place.

The validator, the grammars, the speaker's offers, the checker, the camera, the editor's hints and the
reference page all derive from these tables. Lengths are metres, angles degrees, and durations frames at
24 fps, unless a name says otherwise.
"""

from grammars.vocabulary.actions import ACTION_VERBS, ACTIONS, ALL_ACTIONS, SET_ACTIONS
from grammars.vocabulary.body import (
    ARKIT_SHAPES,
    BEAT_MOODS,
    BODY_WORDS,
    CHANNELS,
    CONTROLS,
    DIRECTIONS,
    EXPRESSIONS,
    FACE_KEYS,
    FINGERS,
    FRAME_RATES,
    GESTURES,
    HAND_SHAPES,
    HEAD_ROT_LIMITS,
    KEY_EASES,
    KEY_MODES,
    LANDMARKS,
    MAX_BEATS,
    MAX_BLEND,
    MAX_FRAMES,
    MAX_KEYS,
    MAX_POSE_KEYS,
    MAX_REACH_M,
    MOODS,
    PLAIN_BODY_WORDS,
    POSTURES,
    SIDES,
    STYLE,
    Range,
)
from grammars.vocabulary.rows import FLOOR_DIRECTIONS, Arg, Condition, Verb
from grammars.vocabulary.sound import DELIVERIES, SOUNDS
from grammars.vocabulary.touch_verbs import EMOTES, TOUCH_VERBS, touch_in_words
from grammars.vocabulary.verbs import VERBS

__all__ = [
    "ACTIONS",
    "ACTION_VERBS",
    "ALL_ACTIONS",
    "ARKIT_SHAPES",
    "BEAT_MOODS",
    "BODY_WORDS",
    "CHANNELS",
    "CONTROLS",
    "DELIVERIES",
    "DIRECTIONS",
    "EMOTES",
    "EXPRESSIONS",
    "FACE_KEYS",
    "FINGERS",
    "FLOOR_DIRECTIONS",
    "FRAME_RATES",
    "GESTURES",
    "HAND_SHAPES",
    "HEAD_ROT_LIMITS",
    "KEY_EASES",
    "KEY_MODES",
    "LANDMARKS",
    "MAX_BEATS",
    "MAX_BLEND",
    "MAX_FRAMES",
    "MAX_KEYS",
    "MAX_POSE_KEYS",
    "MAX_REACH_M",
    "MOODS",
    "PLAIN_BODY_WORDS",
    "POSTURES",
    "SET_ACTIONS",
    "SIDES",
    "SOUNDS",
    "STYLE",
    "TOUCH_VERBS",
    "VERBS",
    "Arg",
    "Condition",
    "Range",
    "Verb",
    "touch_in_words",
]
