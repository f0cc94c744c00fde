"""What a speaker may choose to do: the verbs' own actions, the gestures, and those listed here."""

from collections.abc import Mapping

from grammars.vocabulary.body import GESTURES
from grammars.vocabulary.rows import Action
from grammars.vocabulary.verbs import VERBS

_STAGED: Mapping[str, Action] = {
    "turn_to": Action("turns to {who}", 0.15, ("travel",), reorients=True),
    "turn_away": Action("turns away from {who}", 0.4, ("travel",), shows=("angry",), reorients=True),
    "approach": Action("walks up to {who}", 1.0, ("travel",), reorients=True),
    "run_up": Action("runs up to {who}", 0.01, ("travel",), reorients=True),
    "walk_away": Action("walks away from {who}", 0.15, ("travel",), reorients=True),
    "pace": Action("paces", 0.4, ("travel",), shows=("nervous",), reorients=True),
    "look_at": Action("looks at {who}", 2.0, ("gaze",)),
    "look_away": Action("looks away", 1.0, ("gaze",)),
    "look_down": Action("looks down", 1.0, ("gaze",), shows=("sad", "nervous")),
    "look_up": Action("looks up", 0.4, ("gaze",)),
    "point_at": Action("points at {who}", 1.0, ("hands",)),
    "reach_to": Action("reaches out to {who}", 1.0, ("hands",)),
    "wait": Action("stands still", 0.15, ("travel",)),
}
"""Their steps depend on where everyone stands, and `core/program/planning/actions.py` works them out."""
_FEELINGS: Mapping[str, Action] = {
    "clench": Action("clenches a fist", 1.0, ("hands",), shows=("angry",)),
    "smile": Action("smiles", 2.0, ("face",), shows=("happy", "proud", "confident")),
    "laugh": Action("laughs", 0.4, ("face",), shows=("happy",)),
    "frown": Action("frowns", 0.4, ("face",), shows=("sad", "angry", "nervous")),
    "sad": Action("looks sad", 0.4, ("face",), shows=("sad",)),
    "angry": Action("scowls", 1.0, ("face",), shows=("angry",)),
    "surprised": Action("looks surprised", 1.0, ("face",)),
    "afraid": Action("looks afraid", 1.0, ("face",), shows=("nervous",)),
    "thoughtful": Action("looks thoughtful", 1.0, ("face",)),
    "tired": Action("looks tired", 0.4, ("face",), shows=("exhausted", "sleepy")),
}
_GESTURES: Mapping[str, Action] = {
    name: Action(
        gesture["does"],
        gesture.get("weight", 1.0),
        ("hands", gesture["also_uses"]) if "also_uses" in gesture else ("hands",),
        tuple(gesture.get("shows", ())),
    )
    for name, gesture in GESTURES.items()
}

ACTION_VERBS: Mapping[str, str] = {kind: name for name, verb in VERBS.items() for kind in verb.actions}
"""The verb of each action that is declared with one."""
ALL_ACTIONS: Mapping[str, Action] = {
    **_STAGED,
    **{kind: VERBS[name].actions[kind] for kind, name in ACTION_VERBS.items()},
    **_FEELINGS,
    **_GESTURES,
}
ACTIONS: Mapping[str, str] = {kind: each.english for kind, each in ALL_ACTIONS.items() if not each.when}
"""The English of those that are always on offer, by id. `{who}` stands for another character."""
SET_ACTIONS: Mapping[str, str] = {kind: each.english for kind, each in ALL_ACTIONS.items() if each.when}
"""The same for those that depend on what is there, and are offered only while they can be done."""
