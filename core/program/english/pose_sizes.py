"""Sizes head and trunk poses. Body words have one fixed size, so other sizes are written as controls."""

from collections.abc import Mapping, Sequence
from typing import Any

from core.program.english.clause import LESS, Clause
from core.program.schema import PoseKey, Vector

_SIZES = {
    ("head", "pitch"): (0, "level", {"down": (12, 45), "up": (-12, -40)}),
    ("head", "turn"): (1, "ahead", {"left": (20, 70), "right": (-20, -70)}),
    ("head", "tilt"): (2, "level", {"left": (-8, -30), "right": (8, 30)}),
    ("trunk", "bend"): (0, "upright", {"forward": (15, 70), "back": (-7, -24)}),
    ("trunk", "twist"): (1, "none", {"left": (15, 45), "right": (-15, -45)}),
    ("trunk", "side"): (2, "none", {"left": (-9, -28), "right": (9, 28)}),
}
"""Each phrase's axis, its word at rest, and each other word's degrees: slight, and full."""
_CONTROLS: Mapping[str, Mapping[str, Vector]] = {
    "head": {"head": (1, 1, 1)},
    "trunk": {"chest": (0.45, 0.8, 1), "torso": (0.55, 0.2, 0)},
}
"""The controls that turn a part, and the share of each axis that they take."""


def sized(clause: Clause, part: str, words: Mapping[str, str]) -> dict[str, Any]:
    """The words, and where the clause says how far, their `degrees` about each axis."""
    stated, amount = clause.number("degree"), clause.take_amount()
    if not (clause.drop("way|far|all") or stated or amount):
        return dict(words)
    degrees = [0.0, 0.0, 0.0]
    for phrase, word in words.items():
        axis, _, sizes = _SIZES[part, phrase]
        slight, full = sizes[word]
        degrees[axis] = slight if amount == LESS else full
        if stated:
            degrees[axis] = full * min(stated / abs(full), 1)
        if stated and stated > abs(full):
            clause.trouble = f"the {part} goes at most {abs(full)}° that way"
    return {**words, "degrees": tuple(degrees)}


def pose_key(at: int, pose: Mapping[str, Any], earlier: Sequence[PoseKey]) -> PoseKey:
    """Controls add to words, and both last until they are changed, so each kind puts the other at rest."""
    spec, controls = dict(pose), dict[str, Any]()
    for part in (part for part in _CONTROLS if part in pose):
        degrees = pose[part].get("degrees")
        if degrees and any(part in key.spec for key in earlier):
            spec[part] = {phrase: _SIZES[part, phrase][1] for phrase in pose[part] if phrase != "degrees"}
        elif degrees:
            del spec[part]
        for control, shares in _CONTROLS[part].items():
            if degrees or any(control in key.set for key in earlier):
                turn = zip(degrees or (0, 0, 0), shares, strict=True)
                controls[control] = {"rot": tuple(round(angle * share, 1) + 0.0 for angle, share in turn)}
    return PoseKey(at, controls, spec)


def parts_of(key: PoseKey) -> set[str]:
    """The parts that a key moves, by words or by controls."""
    return {*key.spec, *(part for part, controls in _CONTROLS.items() if set(controls) & set(key.set))}
