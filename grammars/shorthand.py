"""The sketch: a program's beats as the small animator writes them, a beat a line.

    walk steps=3 toward=left
    with gesture name=wave side=L
    pose arms dir up; trunk side right
    give target=red_book to=maya

It is the text form without what a small model can't work out. Directions count from how the body then
stands, lengths of time are seconds, and `with` starts a beat together with the one before. A name is
in lower case, with `_` for a space.
"""

from collections.abc import Mapping

from grammars.vocabulary import BODY_WORDS, FACE_KEYS, PLAIN_BODY_WORDS, SIDES, TOUCH_VERBS, VERBS, Arg, Verb
from grammars.vocabulary.clothes_verbs import CLOTHES_VERBS
from grammars.vocabulary.footing_verbs import FOOTING_VERBS
from grammars.vocabulary.stowing_verbs import STOWING_VERBS

PLANNED_ONLY = ("hide", "fold", "handle", *CLOTHES_VERBS, *FOOTING_VERBS, *STOWING_VERBS, *TOUCH_VERBS)
"""The verbs that no animator is taught."""
MAX_LINES = 8
TOGETHER = "with"
BOTH_ARMS = "arms"
ADDRESSEE = "them"
VARY, IMPROVISE = "vary: ", "improvise: "
"""Before staged English. The first leaves the hand, size and pace open, and the second the order too."""
BEARINGS = {"ahead": 0, "left": 90, "right": -90, "behind": 180, "ahead_left": 45, "ahead_right": -45}
PACES = {"slow": 0.65, "fast": 1.5}


def _choice(*choices: str, required: bool = False) -> Arg:
    return Arg("choice", choices=choices, required=required)


_NAME = Arg("name")
_METRES = Arg("number", 0, 50)
_SECONDS, _PACE = {"seconds": Arg("number", 0.2, 20)}, {"pace": _choice(*PACES)}
_TIMES = {"times": Arg("integer", 1, 8)}
_SIDE = {"side": _choice(*SIDES, "both")}
_FLOOR = dict.fromkeys(("ahead", "behind", "left", "right"), _METRES)
_AIM = {
    "target": _NAME,
    # "there" is the last point that was aimed at.
    "toward": _choice(*(each for each in BEARINGS if each != "behind"), "up", "down", "there"),
    **_FLOOR,
    "height": _METRES,
}


def _travel(gait: str) -> dict[str, Mapping[str, Arg]]:
    args = VERBS[gait].args
    manner = {"speed": args["speed"], "mood": args["mood"]}
    how_far = {"distance": Arg("number", args["distance"].low, 50), "steps": Arg("integer", 1, 30)}
    toward = {"toward": _choice(*BEARINGS, "home")}
    return {
        gait: {**how_far, **toward, **manner, **_SECONDS},
        f"{gait}_to": {"target": _NAME, **_FLOOR, **manner},
    }


def _arguments(verb: Verb) -> dict[str, Arg]:
    """A name may be left out, for the rules to find."""
    return {name: _NAME if arg.kind == "name" else arg for name, arg in verb.args.items()}


def _declared(verb: Verb) -> dict[str, Arg]:
    seconds, pace = _SECONDS if verb.timing != "own" else {}, _PACE if verb.timing == "paced" else {}
    return {**_arguments(verb), **seconds, **pace}


MOVEMENTS: Mapping[str, Mapping[str, Arg]] = {
    **_travel("walk"),
    **_travel("run"),
    "turn": {"deg": Arg("integer", -720, 720, required=True), **_PACE},
    "jump": {**VERBS["jump"].args, **_TIMES},
    **{each: {"stay": VERBS[each].args["stay"], **_TIMES, **_SECONDS} for each in ("crouch", "kneel", "lie")},
    "sit": {**_arguments(VERBS["sit"]), **_TIMES, **_SECONDS},
    "stand": {},
    "idle": _declared(VERBS["idle"]),
    "look_at": {**_AIM, **_SECONDS},
    "point_at": {**_AIM, **_SIDE, **_SECONDS},
    "reach": {**_AIM, **_SIDE},
    "express": {
        "key": _choice(*FACE_KEYS, required=True),
        "amount": Arg("number", 0.1, 1),
        **_TIMES,
        **_SECONDS,
    },
    "hand": {"shape": VERBS["hand"].args["shape"], **_SIDE},
    "gesture": {**VERBS["gesture"].args, **_SECONDS, **_PACE},
    "pose": {**_TIMES, **_SECONDS, **_PACE},
}
"""The verbs that have a shorthand. The others are deeds, whose options are their arguments."""
OPTIONS: Mapping[str, Mapping[str, Arg]] = {
    **MOVEMENTS,
    **{
        name: _declared(verb)
        for name, verb in VERBS.items()
        if name not in (*MOVEMENTS, *PLANNED_ONLY) and "sound" not in verb.needs
    },
}
"""Each verb's options, in the order in which they are written. A pose's body words follow them.

A sound is no work of an animator's, so a sketch can't hold one.
"""
PARTS: Mapping[str, Mapping[str, tuple[str, ...]] | tuple[str, ...]] = {
    BOTH_ARMS: BODY_WORDS["arm.L"],
    **BODY_WORDS,
    **{part: words for part, words in PLAIN_BODY_WORDS.items() if part != "posture"},
}
