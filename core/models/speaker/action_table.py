"""Which of the vocabulary's actions go together in one move, and how distance counts against one."""

from grammars.vocabulary import ALL_ACTIONS, MOODS

ARMS_LENGTH_M, SEATED_ERRAND = 1.0, 0.03
"""What is left of the weight of an action that someone would have to leave their seat for."""
FAR_M = 2.0
"""A thing this much further off is a third as likely."""


def _family(*names: str) -> frozenset[str]:
    return frozenset(kind for kind, action in ALL_ACTIONS.items() if set(names) & set(action.families))


FEELINGS = {
    mood: frozenset(kind for kind in ALL_ACTIONS if mood in ALL_ACTIONS[kind].shows) for mood in MOODS
}
"""The actions that show each mood, and look wrong without it."""
ERRANDS, TRAVELS, POSTURES = _family("errand"), _family("travel"), _family("posture")
_RIVALS = (_family("face"), _family("gaze", "travel", "posture", "errand"), _family("hands"))
"""The actions in each of these use the same part of the body."""
_GLUM = FEELINGS["sad"] | FEELINGS["angry"] | FEELINGS["exhausted"] | {"afraid"}


def go_together(one: str, other: str) -> bool:
    """Whether one move can hold both: they use different parts of the body, and show no opposite feelings."""
    pair = {one, other}
    return not any(pair <= rivals for rivals in _RIVALS) and not (pair & FEELINGS["happy"] and pair & _GLUM)
