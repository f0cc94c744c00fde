"""The style that each mood gives a body, and how several moods mix."""

import re
from collections.abc import Mapping

from core.program.schema import Program
from grammars.vocabulary import MOODS, STYLE

NEUTRAL: Mapping[str, float] = {name: span.neutral for name, span in STYLE.items()}
DEFAULT_STRENGTH = 0.8
"""For a plan that names a mood and no number."""


def _style(text: str) -> dict[str, float]:
    return {name: float(value) for name, value in (pair.split("=") for pair in text.split())}


MOOD_STYLES: Mapping[str, Mapping[str, float]] = {
    "neutral": {},
    "sleepy": _style("""speed_ms=0.55 cadence_spm=72 sway_cm=4.6 hip_bob_cm=1.1 chest_twist_deg=5 lean_deg=-1
        arm_swing=0.3 arm_lag_f=6 neck_overlap_f=8 lift_cm=2.5 heel_up_deg=10 toe_off_deg=28 elbow_bend_deg=8
        spine_curve_deg=8 shoulder_drop_deg=12 head_drop_deg=16 lid_droop=0.6 jaw_slack=0.12 blink_rate_pm=22
        blink_len=2.8 breath_depth=1.6"""),
    "sneaky": _style("""speed_ms=0.6 cadence_spm=74 sway_cm=2 hip_bob_cm=2.6 hip_twist_deg=4 chest_twist_deg=4
        lean_deg=18 arm_swing=0.25 finger_curl=0.5 shoulder_fwd_deg=28 lift_cm=14 heel_up_deg=4 toe_off_deg=36
        spine_curve_deg=16 shoulder_drop_deg=-9 head_drop_deg=-14 elbow_bend_deg=60 lid_droop=0.25
        brow_knit=0.25 blink_rate_pm=7 breath_depth=0.5"""),
    "exhausted": _style("""speed_ms=0.5 cadence_spm=70 sway_cm=4.4 hip_bob_cm=2 hip_twist_deg=4 chest_twist_deg=7
        lean_deg=14 arm_swing=0.45 arm_lag_f=7 neck_overlap_f=6 finger_curl=0.2 shoulder_fwd_deg=30 lift_cm=2
        heel_up_deg=8 toe_off_deg=24 spine_curve_deg=30 shoulder_drop_deg=20 head_drop_deg=12 elbow_bend_deg=5
        lid_droop=0.45 brow_knit=0.2 jaw_slack=0.25 blink_len=2 breath_depth=3"""),
    "sad": _style("""speed_ms=0.62 cadence_spm=76 sway_cm=2.4 hip_bob_cm=1 hip_twist_deg=4 chest_twist_deg=3
        lean_deg=5 arm_swing=0.2 arm_lag_f=4 shoulder_fwd_deg=27 lift_cm=3 heel_up_deg=12 toe_off_deg=30
        spine_curve_deg=17 shoulder_drop_deg=15 head_drop_deg=28 elbow_bend_deg=9 lid_droop=0.3 brow_knit=0.2
        blink_rate_pm=11 blink_len=1.6 breath_depth=1.4"""),
    "confident": _style("""speed_ms=1.3 cadence_spm=100 sway_cm=3.2 hip_bob_cm=2 hip_twist_deg=10 chest_twist_deg=16
        lean_deg=2 arm_swing=1.25 shoulder_fwd_deg=4 lift_cm=6 heel_up_deg=25 spine_curve_deg=-4
        shoulder_drop_deg=3 head_drop_deg=-4 elbow_bend_deg=22 blink_rate_pm=11"""),
    "nervous": _style("""speed_ms=0.9 cadence_spm=124 sway_cm=1.2 hip_bob_cm=0.9 hip_twist_deg=3 chest_twist_deg=3
        lean_deg=5 arm_swing=0.2 arm_lag_f=0 neck_overlap_f=1 finger_curl=0.6 shoulder_fwd_deg=26 lift_cm=3.5
        heel_up_deg=13 toe_off_deg=32 spine_curve_deg=8 shoulder_drop_deg=-10 head_drop_deg=7 elbow_bend_deg=54
        brow_knit=0.35 blink_rate_pm=36 blink_len=0.7 breath_depth=1.7"""),
    "angry": _style("""speed_ms=1.45 cadence_spm=120 sway_cm=2.2 hip_bob_cm=2.2 hip_twist_deg=7 chest_twist_deg=14
        lean_deg=13 arm_swing=1.2 arm_lag_f=0 neck_overlap_f=0 finger_curl=1 shoulder_fwd_deg=22 lift_cm=7
        heel_up_deg=26 spine_curve_deg=4 shoulder_drop_deg=-7 head_drop_deg=3 elbow_bend_deg=32 brow_knit=0.9
        blink_rate_pm=8 blink_len=0.8 breath_depth=2"""),
    "happy": _style("""speed_ms=1.2 cadence_spm=112 sway_cm=3.2 hip_bob_cm=3 hip_twist_deg=10 chest_twist_deg=13
        lean_deg=2 arm_swing=1.5 arm_lag_f=2.5 neck_overlap_f=4 finger_curl=0.15 shoulder_fwd_deg=9 lift_cm=9
        heel_up_deg=25 toe_off_deg=48 spine_curve_deg=-3 shoulder_drop_deg=-3 head_drop_deg=-8 elbow_bend_deg=28
        breath_depth=1.2"""),
    "proud": _style("""speed_ms=0.95 cadence_spm=84 sway_cm=2.8 hip_bob_cm=1.5 hip_twist_deg=8 chest_twist_deg=11
        lean_deg=0 arm_swing=0.7 finger_curl=0.45 shoulder_fwd_deg=-3 lift_cm=7 heel_up_deg=22
        spine_curve_deg=-7 shoulder_drop_deg=4 head_drop_deg=-14 elbow_bend_deg=18 lid_droop=0.15
        blink_rate_pm=9 blink_len=1.3 breath_depth=1.4"""),
}
"""Each mood at full strength. What it leaves out stays neutral."""

_PLAN = re.compile(rf"\s*({'|'.join(MOODS)})\b(?:\s+at\s+(\d*\.?\d+))?", re.IGNORECASE)


def mixed_style(weights: Mapping[str, float]) -> dict[str, float]:
    """The values that leave neutral when moods are mixed by `weights`, which sum to at most 1."""
    style = {}
    for name, neutral in NEUTRAL.items():
        shift = sum(
            share * (MOOD_STYLES[mood].get(name, neutral) - neutral) for mood, share in weights.items()
        )
        if abs(shift) >= 0.01 * (STYLE[name].high - STYLE[name].low):
            style[name] = round(neutral + shift, 2)
    return style


def plan_mood(plan: str) -> tuple[str, float]:
    """The mood that a plan opens with and its strength: "sad at 0.6: walk" gives ("sad", 0.6)."""
    found = _PLAN.match(plan)
    if not found:
        return "neutral", 0.0
    return found[1].lower(), min(float(found[2] or DEFAULT_STRENGTH), 1.0)


def full_style(program: Program) -> dict[str, float]:
    """All 25 values of a program's style."""
    mood, strength = plan_mood(program.plan)
    return {**NEUTRAL, **(mixed_style({mood: strength}) if program.style is None else program.style)}
