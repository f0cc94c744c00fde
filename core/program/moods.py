"""The style that each mood gives a body, and how several moods mix."""

import re
import tomllib
from collections.abc import Mapping
from importlib import resources

from core.program.schema import Program
from grammars.vocabulary import MOODS, STYLE

NEUTRAL: Mapping[str, float] = {name: span.neutral for name, span in STYLE.items()}
DEFAULT_STRENGTH = 0.8
"""For a plan that names a mood and no number."""
MOOD_STYLES: Mapping[str, Mapping[str, float]] = tomllib.loads(
    resources.files("core.program").joinpath("moods.toml").read_text(encoding="utf-8")
)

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
