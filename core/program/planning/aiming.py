"""Builds the steps that look, point or reach in a direction relative to how the character now stands.

`degrees` is a bearing, left positive, and `rise` is 1 for up, 0 for level and −1 for down.
"""

from core.program.planning.actions import REACH_HOLD_FRAMES, WIDEST_POINT_DEG
from core.program.planning.floor import spot_in_words
from core.program.planning.step_builder import StepBuilder, hand_in_words

FAR_M = 6.0
"""A look or a point in a direction aims this far off, so that it keeps its direction during a walk."""
HIGHEST_REACH = 0.31
"""Above or below the shoulder, as a share of the body's height."""


def look_toward(plan: StepBuilder, degrees: float, rise: float) -> None:
    height = max(plan.eye_height_m + 1.3 * rise, 0) if plan.posture != "lie" else 4
    plan.look(plan.toward(degrees, 1.5 if rise else FAR_M, height))


def point_toward(plan: StepBuilder, degrees: float, rise: float, side: str | None) -> None:
    if abs(degrees) > WIDEST_POINT_DEG and plan.posture == "stand":
        plan.turn(degrees)
        degrees = 0
    target = plan.toward(degrees, 1.2 if rise else FAR_M, max(0.87 * plan.eye_height_m + 1.6 * rise, 0))
    for index, each in enumerate("LR" if side == "both" else [side]):
        english = f"points at {spot_in_words(target)}{hand_in_words(each)}"
        plan.add("point_at", english, together=index > 0, side=each, target=target)


def reach_toward(
    plan: StepBuilder, degrees: float, rise: float, side: str | None, height_m: float | None = None
) -> bool:
    """Returns whether `height_m`, which overrules `rise`, is within reach. If not, the hand goes near."""
    shoulder, most = plan.eye_height_m - 0.12 * plan.height_m, HIGHEST_REACH * plan.height_m
    wanted = height_m - shoulder if height_m else (0.29 * rise - 0.06 * (rise == 0)) * plan.height_m
    lift = min(max(wanted, -most), most)
    ahead = max((0.34 * plan.height_m) ** 2 - lift**2, 0) ** 0.5
    for index, each in enumerate("LR" if side == "both" else [side or ("L" if degrees > 0 else "R")]):
        aside = 20 if each == "L" else -20
        target = plan.toward(max(min(degrees, 60), -60) + aside, ahead, max(shoulder + lift, 0.05))
        english = f"reaches to {spot_in_words(target)}{hand_in_words(each)}"
        plan.add("reach", english, together=index > 0, side=each, target=target, hold=REACH_HOLD_FRAMES)
    return lift == wanted
