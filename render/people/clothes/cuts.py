"""The measurements (sewing pattern) of each top, shared by all figure styles."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from core.body.wardrobe import SLOTS

BELT_TOP_M = 0.108
"""Above the hip joints."""


@dataclass(frozen=True)
class Pattern:
    """Lengths are in metres on the reference body."""

    sleeve: float
    """Where it ends: 1 at the elbow, 2 at the wrist."""
    cuff_m: float = 0.018
    hem_m: float = 0.02
    """The width of the band at the bottom."""
    above_hips_m: float = 0.015
    scoop_m: float = 0.0
    """How far the neckline drops at the front."""
    collar: bool = False
    ribbed: bool = False
    """The cuffs and the hem are drawn in."""
    front: Literal["plain", "placket", "buttons", "v", "open", "lapels"] = "plain"
    pockets: bool = False

    @property
    def tucked(self) -> bool:
        """It ends at the top of a belt."""
        return self.above_hips_m >= BELT_TOP_M


PATTERNS: Mapping[str, Pattern] = {
    "t_shirt": Pattern(0.58, above_hips_m=0.025, scoop_m=0.004),
    "polo": Pattern(0.62, collar=True, front="placket"),
    "shirt": Pattern(
        1.92, cuff_m=0.05, hem_m=0, above_hips_m=BELT_TOP_M, collar=True, front="buttons", pockets=True
    ),
    "blouse": Pattern(1.45, cuff_m=0.03, hem_m=0, above_hips_m=BELT_TOP_M, scoop_m=0.03, front="placket"),
    "sweater": Pattern(1.92, cuff_m=0.05, hem_m=0.045, above_hips_m=0.05, scoop_m=0.008, ribbed=True),
    "dress": Pattern(0.5, hem_m=0, above_hips_m=BELT_TOP_M, scoop_m=0.028),
    "sailor_dress": Pattern(1.9, cuff_m=0.04, hem_m=0, above_hips_m=BELT_TOP_M, scoop_m=0.006),
    "robe": Pattern(1.92, cuff_m=0.03, hem_m=0, above_hips_m=BELT_TOP_M),
    "coat": Pattern(1.92, cuff_m=0.06, hem_m=0, above_hips_m=0.085, collar=True, front="lapels"),
    "cardigan": Pattern(1.9, cuff_m=0.045, hem_m=0.04, above_hips_m=0.005, ribbed=True, front="v"),
    "jacket": Pattern(1.9, cuff_m=0.04, above_hips_m=0.01, collar=True, front="open", pockets=True),
}
OUTER = SLOTS["over"]
