"""The style and the face that each mood gives a body, and how several moods mix."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib import resources

import numpy as np

from core.program.schema import Program
from grammars.vocabulary import MOODS, STYLE

NEUTRAL: Mapping[str, float] = {name: span.neutral for name, span in STYLE.items()}
DEFAULT_STRENGTH = 0.8
"""For a plan that names a mood and no number."""
MOOD_STYLES: Mapping[str, Mapping[str, float]] = tomllib.loads(
    resources.files("core.program").joinpath("moods.toml").read_text(encoding="utf-8")
)
MOOD_FACES: Mapping[str, Mapping[str, float]] = {
    "sleepy": {"tired": 0.7},
    "sneaky": {"eyeSquintLeft": 1, "eyeSquintRight": 1, "thoughtful": 0.7},
    "exhausted": {"tired": 0.8},
    "sad": {"sad": 0.9},
    "confident": {"smile": 0.3},
    "nervous": {"afraid": 0.55},
    "angry": {"angry": 0.95},
    "happy": {"smile": 0.9, "brows_up": 0.2},
    "proud": {"mouthSmileLeft": 0.6, "noseSneerLeft": 0.6, "browOuterUpRight": 0.9, "blink": 0.2},
}
"""At full strength."""
FAINTEST_FACE = 0.08
UNSEEN, PLAIN = 0.08, 0.7
"""A mood with the first share does not show, and one with the second shows in full."""
UNEXPLAINED = 0.4
"""A style that no mix of moods comes this near to, as a share of its distance from neutral, has no mood."""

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


def moods_of(style: Mapping[str, float]) -> dict[str, float]:
    """The inverse of `mixed_style`, as near as there is one."""
    names, styles, unmixing = _mood_matrix()
    shift = _shift(style)
    shares = np.clip(shift @ unmixing, 0, 1)
    if np.linalg.norm(shares @ styles - shift) > UNEXPLAINED * np.linalg.norm(shift):
        return {}
    return {
        name: round(float(share), 2) for name, share in zip(names, shares, strict=True) if share > UNSEEN / 2
    }


def _shift(style: Mapping[str, float]) -> np.ndarray:
    return np.array(
        [
            (style.get(name, span.neutral) - span.neutral) / (span.high - span.low)
            for name, span in STYLE.items()
        ]
    )


@cache
def _mood_matrix() -> tuple[list[str], np.ndarray, np.ndarray]:
    styles = np.array([_shift(MOOD_STYLES[mood]) for mood in MOODS])
    return list(MOODS), styles, np.linalg.pinv(styles)


def shown(weights: Mapping[str, float]) -> dict[str, float]:
    """How much each mood shows. A likely one shows in full, where its bare probability would look faint."""
    shares = {
        mood: min((share - UNSEEN) / (PLAIN - UNSEEN), 1)
        for mood, share in weights.items()
        if share > UNSEEN and mood in MOOD_FACES
    }
    return {mood: share / max(sum(shares.values()), 1) for mood, share in shares.items()}


def mood_face(weights: Mapping[str, float]) -> dict[str, float]:
    face: dict[str, float] = {}
    for mood, share in shown(weights).items():
        for key, full in MOOD_FACES[mood].items():
            face[key] = face.get(key, 0) + share * full
    return {key: round(value, 2) for key, value in face.items() if value >= FAINTEST_FACE}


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
