"""The figures that `director motions fit` found in captures of real people."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from core.world.curves import TICKS_PER_S

FILE = Path(__file__).with_name("figures.toml")
FIGURES: Mapping[str, Any] = tomllib.loads(FILE.read_text(encoding="utf-8"))
SHARES = (0.1, 0.3, 0.5, 0.7, 0.9)
"""A spread is five figures, with these shares of the captures below them."""


def drawn(spread: Sequence[float], share: float) -> float:
    """The figure that has `share` of the captures below it, within the spread's ends."""
    return float(np.interp(share, SHARES, spread))


def stroke_ticks(action: str) -> float:
    """How long the quickest stroke of one of the `haste` table's actions takes."""
    return float(FIGURES["haste"][action]["stroke_s"]) * TICKS_PER_S


def drawn_ticks(seconds: Sequence[float], share: float) -> float:
    return drawn(seconds, share) * TICKS_PER_S
