"""What we know of the vocabulary's actions beside their words. One that is not named here is ordinary."""

from grammars.vocabulary import ACTIONS, EXPRESSIONS, GESTURES, SET_ACTIONS


def _kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


WEIGHTS = {
    kind: weight
    for weight, kinds in {
        30.0: "stand",
        2.0: "nod shake_head smile look_at",
        0.4: "turn_away pace check_watch look_up laugh dismiss wag_finger stop raise_hand frown sad tired",
        0.15: "turn_to wait walk_away wave clap cheer facepalm beckon gasp shake_fist",
        0.04: "stretch yawn",
        0.01: "bow salute cover_ears jump run_up",
        0.002: "crouch kneel sit lie",
    }.items()
    for kind in _kinds(kinds)
}
"""How often each action is done in a conversation, where an ordinary one is 1."""
SET_WEIGHTS = {
    **{"sit_on": 9.0, "pick_up": 6.0, "put_down": 1.2, "give": 0.5, "look_toward": 0.8, "point_toward": 0.15},
    **{"go_to": 0.15, "clip": 0.3, "touch": 0.08, "shake_hands": 0.03, "exit": 0.002},
}
"""The same for all that is on offer of one kind, together. The nearer things get more of it."""
SEATED_WEIGHTS = {"stand": 0.25, "sit_on": 0.002}
"""Someone on a seat is there to stay a while."""
ARMS_LENGTH_M, SEATED_ERRAND = 1.0, 0.03
"""What is left of the weight of an action that someone would have to leave their seat for."""
FAR_M = 2.0
"""A thing this much further off is a third as likely."""
CUES = {
    "sit_on": _kinds("sit seat tired"),
    "shake_hands": _kinds("deal agreed congratulations meet"),
    "touch": _kinds("sorry worry"),
    "exit": _kinds("goodbye bye goodnight leaving"),
}
"""Words of a line that speak of an action, as a thing's name speaks of that thing."""

FEELINGS = {
    "happy": _kinds("smile laugh cheer clap thumbs_up jump"),
    "proud": _kinds("smile cheer hand_on_heart"),
    "confident": _kinds("smile thumbs_up hands_on_hips"),
    "sad": _kinds("sad frown sigh look_down hand_on_heart plead"),
    "angry": _kinds("angry frown clench shake_fist cross_arms hands_on_hips wag_finger facepalm turn_away"),
    "nervous": _kinds("afraid frown rub_neck look_around look_down plead pace"),
    "sneaky": _kinds("look_around lean_in"),
    "exhausted": _kinds("tired sigh rub_neck facepalm"),
    "sleepy": _kinds("tired yawn stretch"),
}
"""The actions that show each mood, and look wrong without it."""

FACES = frozenset(("frown", *EXPRESSIONS))
GAZES = frozenset(kind for kind in (*ACTIONS, *SET_ACTIONS) if kind.startswith("look_"))
ERRANDS = _kinds("sit_on pick_up put_down give shake_hands touch go_to exit clip")
TRAVELS = _kinds("turn_to turn_away approach run_up walk_away pace jump wait")
POSTURES = _kinds("stand crouch kneel sit lie")
FAMILIES = (
    FACES | _kinds("gasp yawn"),
    GAZES | TRAVELS | POSTURES | ERRANDS,
    frozenset(("point_at", "point_toward", "reach_to", "clench", *GESTURES)) | ERRANDS - {"sit_on", "go_to"},
)
_GLUM = FEELINGS["sad"] | FEELINGS["angry"] | FEELINGS["exhausted"] | {"afraid"}


def go_together(one: str, other: str) -> bool:
    """Whether one move can hold both: they use different parts of the body, and show no opposite feelings."""
    pair = {one, other}
    return not any(pair <= family for family in FAMILIES) and not (pair & FEELINGS["happy"] and pair & _GLUM)
