"""Checks that the body reaches the targets that its program set."""

import numpy as np

from core.body.rotations import Y, about_z, angle_between, from_quaternion, inverse, length, to_vector
from core.body.skeleton import Array
from core.checks.report import Finding, nearest_its_limit
from core.checks.subject import CM, Subject, in_words
from core.world.performance import Goal
from grammars.vocabulary import ARKIT_SHAPES

PLACE_CM, PALM_CM, GAZE_DEG = 25, 5, 25
CONTACTS = (
    "seat",
    "grip",
    "meet",
    "lean",
    "hop",
    "haste",
    "use",
    "pocket",
    "handle",
    "knock",
    "sound",
    "touch",
)
"""Goals that are another check's, or that ask for nothing."""
PIN_CM, PIN_DEG, PIN_WEIGHT = 0.5, 0.5, 0.01


def targets(subject: Subject) -> Finding:
    findings = []
    for goal in (each for each in subject.goals if each.kind not in CONTACTS):
        misses, limit, unit, bone, detail = _misses(subject, goal)
        first = max(goal.first, 0) + subject.lead_in
        frame = first + int(np.argmin(misses[first : goal.last + subject.lead_in + 1]))
        findings.append(Finding(float(misses[frame]), limit, unit, frame, bone, detail=detail))
    return nearest_its_limit(findings or [Finding(0.0, PLACE_CM, "cm", detail="no targets")])


def _misses(subject: Subject, goal: Goal) -> tuple[Array, float, str, str, str]:
    """The miss on every frame, its limit and unit, the bone, and what it is in words."""
    posed, value, name = subject.posed, np.array(goal.value), goal.subject
    match goal.kind:
        case "place":
            return CM * length(subject.path[:, :2] - value), PLACE_CM, "cm", "root", "short of the spot"
        case "palm":
            palm = f"palm.{name}"
            return (
                CM * length(posed.spot(palm) - value),
                PALM_CM,
                "cm",
                f"wrist.{name}",
                f"the {in_words(palm)} misses",
            )
        case "gaze":
            line = value[:3] - posed.place("eye.L")
            # A look of less than the full amount need only go that share of the way from straight ahead.
            excused = (1 - value[3]) * angle_between(line, about_z(subject.path[:, 2]) @ -Y)
            miss = np.maximum(angle_between(line, posed.turn("eye.L") @ -Y) - excused, 0)
            return np.degrees(miss), GAZE_DEG, "deg", "head", "the gaze misses"
        case "pin_place":
            return CM * length(posed.place(name) - value), PIN_CM, "cm", name, f"the pin on {name} is missed"
        case "pin_turn":
            above = posed.turn(goal.parent) if goal.parent else about_z(subject.path[:, 2])
            miss = length(to_vector(inverse(above @ from_quaternion(value)) @ posed.turn(name)))
            return np.degrees(miss), PIN_DEG, "deg", name, f"the pin on {name} is missed"
    weights = subject.face[:, ARKIT_SHAPES.index(name)]
    return np.abs(weights - value[0]), PIN_WEIGHT, "weight", "head", f"the pin on {name} is missed"
