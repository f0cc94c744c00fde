"""Fits the quick actions: how fast the body moves in each, and how long its quickest stroke takes."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from core.body.body import REFERENCE_LEG_M
from core.body.rotations import length
from core.body.skeleton import SIGN, Array
from core.lab.fitting.takes import Take, TooFew, run_slices
from core.motion.tracks.figures import FIGURES
from core.world.curves import TICKS_PER_S, blur

ACTIONS: Mapping[str, tuple[str, str]] = {
    "slap": (r"\bslap|high five", "hands"),
    "shove": (r"\bshov(e|ing)\b|pushing (a )?swing", "hands"),
    "throw": (r"\bthrow|\btoss|angrily grab", "hands"),
    "stumble": (r"stumble|stagger|\bpushes\b", "feet"),
    "fall": (r"fall on|pull fall|\bfalls\b|collapse", "hips"),
    "pull": (r"\bpulls \w by", "hips"),
}
"""The words that pick each one's takes, and the part whose stroke is timed."""
BACK_M, SHOULDER_M, NECK_M = 0.5, 0.19, 0.2
ARM_M = {"upper_arm": 0.28, "forearm": 0.26, "hand": 0.09}
"""Of the body that programs are written for."""
STROKE = 0.2
"""A stroke lasts while the part has this share of its top speed."""


def fit(takes: Iterable[Take]) -> dict[str, Any]:
    """An action that no take shows keeps its figures. Raises `TooFew`."""
    found, takes = {}, list(takes)
    for action, (words, part) in ACTIONS.items():
        if own := [places_of(take) for take in takes if take.shows(words) and len(take.ticks) > 4]:
            found[action] = {
                **{name: _limits(each[name] for each in own) for name in ("feet", "body")},
                "stroke_s": round(float(np.median([_stroke_s(each[part]) for each in own])), 2),
            }
    if not found:
        raise TooFew
    return {**FIGURES.get("haste", {}), **found}


def places_of(take: Take) -> dict[str, Array]:
    """[F, N, 3] in metres. `feet`, `body` and `hands` are from the path, as the `pops` check has them."""
    turns, motion = take.turns, take.motion
    hips, feet, path = (
        REFERENCE_LEG_M * take.track(each) for each in (motion.hips, motion.feet, motion.path * [1, 1, 0])
    )
    neck = hips + BACK_M * (turns["pelvis"] + turns["chest"])[..., 2] / 2
    hands = [
        neck
        + sign * SHOULDER_M * turns["chest"][..., 0]
        - sum(metres * turns[f"{part}.{side}"][..., 2] for part, metres in ARM_M.items())
        for side, sign in SIGN.items()
    ]
    body = [hips, path, neck + NECK_M * turns["head"][..., 2], *hands]
    return {
        "feet": feet,
        "body": np.stack(body, 1),
        "hands": np.stack(hands, 1),
        "hips": (hips + path)[:, None],
    }


def _limits(takes: Iterable[Array]) -> list[float]:
    """Metres in a tick, and metres a second squared: the most that any take has."""
    step, jolt = np.max([[length(np.diff(each, n, axis=0)).max() for n in (1, 2)] for each in takes], axis=0)
    return [round(float(step), 2), float(round(jolt * TICKS_PER_S**2))]


def _stroke_s(places: Array) -> float:
    speeds = length(np.diff(blur(places, 1), axis=0))
    peak, point = np.unravel_index(speeds.argmax(), speeds.shape)
    stroke = next(
        each
        for each in run_slices(speeds[:, point] >= STROKE * speeds.max())
        if each.start <= peak < each.stop
    )
    return (stroke.stop - stroke.start) / TICKS_PER_S
