"""A `Manner` is how one person behaves just now: their feeling, their energy and their own habits, mixed."""

import hashlib
import math
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from core.body.skeleton import Array
from core.motion.tracks.base_tracks import attitude
from core.motion.tracks.figures import FIGURES, drawn
from core.program.moods import shown
from core.world.world import USUAL_ENERGY, Presence

MANNERS: Mapping[str, Mapping[str, Any]] = tomllib.loads(
    Path(__file__).with_name("manners.toml").read_text(encoding="utf-8")
)
BY_ENERGY = {
    "restless": (0.15, 1, 1.5),
    "emphasis": (0.2, 1, 1.5),
    "reach": (0.5, 1, 1.4),
    "gestures": (0.03, 1, 1.6),
    "both_hands": (0, 1, 2.5),
    "agrees": (0.2, 1, 1.3),
    "disagrees": (0.2, 1, 1.3),
    "tempo": (0.8, 1, 1.1),
}
"""What each is multiplied by with no energy, the usual energy and the most."""
PERSONAL = {"tempo": 0.1, "reach": 0.2, "restless": 0.15, "feet_apart": 0.2, "on_one_leg": 0.1}
PERSONAL_HEIGHT_DEG = 12
"""How far one person differs from another, either way."""
LEFT_HANDED = 0.15
CHOICES = ("rests", "seats", "strokes")


@dataclass(frozen=True)
class Manner:
    """manners.toml says what each field means."""

    hand: str
    """The one that talks."""
    side: str
    """Towards which they turn and look away. It is the audience's, as an actor's would be."""
    carriage: Array
    """Their own way of standing, whatever they feel."""
    bearing: Array
    startle: Array
    away: Array
    on_one_leg: float
    feet_apart: float
    tempo: float
    restless: float
    reach: float
    height: float
    gestures: float
    both_hands: float
    emphasis: float
    agrees: float
    disagrees: float
    looks_away: float
    rests: Mapping[str, float]
    seats: Mapping[str, float]
    strokes: Mapping[str, float]


def manner_of(person: Presence, feeling: Mapping[str, float]) -> Manner:
    shares = shown(feeling)
    shares["neutral"] = max(1 - sum(shares.values()), 0)
    rows = [({**MANNERS["neutral"], **MANNERS[mood]}, share) for mood, share in shares.items()]
    hand = "L" if _habit(person, "hand") < LEFT_HANDED else "R"
    side = "R" if math.sin(person.heading) > 0.4 * _habit(person, "side") - 0.2 else "L"
    mixed: dict[str, Any] = {}
    for name, usual in MANNERS["neutral"].items():
        if name in CHOICES:
            options = dict.fromkeys(option for row, _ in rows for option in row[name])
            # The strongest mood decides most, so that a clear feeling does not borrow another's pose.
            mixed[name] = {
                option: sum(share**2 * row[name].get(option, 0) for row, share in rows)
                * (0.3 + 1.4 * _habit(person, option))
                for option in options
            }
        elif isinstance(usual, dict):
            mixed[name] = sum(share * attitude(side, **row[name]) for row, share in rows)
        else:
            mixed[name] = sum(share * np.asarray(row[name], dtype=float) for row, share in rows)
    for name, factors in BY_ENERGY.items():
        mixed[name] *= np.interp(person.energy, (0, USUAL_ENERGY, 1), factors)
    for name, spread in PERSONAL.items():
        mixed[name] *= 1 + spread * (2 * _habit(person, name) - 1)
    mixed["height"] += PERSONAL_HEIGHT_DEG * (2 * _habit(person, "height") - 1)
    fitted = {
        part: drawn(FIGURES["stance"][f"{part}_deg"], 0.2 + 0.6 * _habit(person, part))
        for part in ("chest_nod", "head_nod", "shrug")
    }
    mixed["carriage"] = attitude(
        side,
        pelvis=(0, 12 * _habit(person, "hips") - 6, 0),
        chest=(max(fitted["chest_nod"], -1), 8 * _habit(person, "chest") - 4, 0),
        head=(fitted["head_nod"], 0, 0),
        shrugs=fitted["shrug"] + np.array([1, -1]) * _habit(person, "shoulders"),
        elbows=[12 * _habit(person, f"elbow {each}") - 5 for each in "LR"],
    )
    mixed["bearing"] += attitude(side, head=(0, 0, 3 * _habit(person, "tilt")))
    return Manner(hand, side, **mixed)


def _habit(person: Presence, what: str) -> float:
    """From 0 to 1, and always the same for one character."""
    digest = hashlib.blake2s(f"{person.name} {person.body.look.name} {what}".encode(), digest_size=4).digest()
    return int.from_bytes(digest) / 2**32


def choose(
    rng: np.random.Generator, weights: Mapping[str, float], among: Collection[str], otherwise: str
) -> str:
    odds = np.array([weights.get(name, 0) for name in among], dtype=float)
    return list(among)[rng.choice(len(odds), p=odds / odds.sum())] if odds.sum() > 1e-3 else otherwise


def is_unlike(weights: Mapping[str, float], name: str) -> bool:
    """Whether someone with these likings would hardly ever choose that."""
    return weights.get(name, 0) < 0.12 * max(weights.values())
