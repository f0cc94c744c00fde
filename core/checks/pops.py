"""Checks for pops: sudden jumps between frames, in the pose or in the root's path."""

import numpy as np

from core.body.rotations import length, wrap
from core.body.skeleton import INDEX, SIGN
from core.checks.report import Finding, nearest_its_limit
from core.checks.subject import Subject, in_words, worst
from core.motion.tracks.figures import FIGURES
from core.world.performance import Span

REFERENCE_FPS = 24
# Metres in a frame at 24 fps, and metres a second squared.
FEET, OTHERS, ATHLETIC = (0.25, 150.0), (0.12, 60.0), (0.6, 420.0)
HEADING_DEG = 25

_SIDED = {"foot": "foot", "toe3-1": "toes", "lowerleg01": "knee", "upperarm01": "shoulder"}
_SIDED |= {"lowerarm01": "elbow", "wrist": "wrist", "finger3-1": "hand"}
PARTS = {"root": "pelvis", "spine01": "chest", "head": "head", "eye.L": "face"}
PARTS |= {f"{bone}.{side}": in_words(f"{name}.{side}") for bone, name in _SIDED.items() for side in SIGN}
_IS_FOOT = np.array([[bone.startswith(("foot", "toe"))] for bone in (*PARTS, "root")])


def pops(subject: Subject) -> Finding:
    floor = (subject.path * [1, 1, 0])[:, None]
    places = np.concatenate([subject.posed.places[:, [INDEX[bone] for bone in PARTS]] - floor, floor], axis=1)
    bones, names = [*PARTS, "root"], [*PARTS.values(), "path"]
    limits = np.where(subject.athletic[:, None, None], ATHLETIC, np.where(_IS_FOOT, FEET, OTHERS))
    for goal in (each for each in subject.goals if each.kind == "haste"):
        fitted, frames = FIGURES["haste"][goal.subject], subject.during([Span("", "", goal.first, goal.last)])
        limits[frames] = np.maximum(limits[frames], np.where(_IS_FOOT, fitted["feet"], fitted["body"]))
    steps, turns = (
        np.diff(places, axis=0, prepend=places[:1]),
        np.diff(subject.path[:, 2], prepend=subject.path[0, 2]),
    )
    jolts = np.zeros(steps.shape[:2])
    jolts[1:-1] = length(np.diff(places, n=2, axis=0)) * subject.fps**2

    pace, findings = subject.fps / REFERENCE_FPS, []
    for column, (values, unit, verb) in enumerate(
        ((length(steps) * pace, "m", "moves"), (jolts, "m/s²", "jolts"))
    ):
        _, frame, part = worst(values / limits[..., column])
        value, limit = float(values[frame, part]), float(limits[frame, part, column])
        findings.append(
            Finding(value, limit, unit, frame, bones[part], detail=f"the {names[part]} {verb} in one frame")
        )
    spin, frame, _ = worst(np.abs(np.degrees(wrap(turns)))[:, None] * pace)
    return nearest_its_limit(
        [*findings, Finding(spin, HEADING_DEG, "deg", frame, "root", detail="the path spins")]
    )
