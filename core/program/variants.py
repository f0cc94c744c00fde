"""The other ways in which a beat can go about its verb, for when the usual one fails the checks."""

from dataclasses import dataclass

BERTH_M = 0.12


@dataclass(frozen=True)
class Variant:
    berth_m: float = 0.0
    """They keep this much further than usual from the furniture and from people, where there is room."""
    swaps_hands: bool = False
    """They pick things up with the hand that they would not have chosen."""
    passes_over: int = 0
    """So many of the best places to stand are passed over."""


VARIANTS = (
    Variant(),
    Variant(BERTH_M),
    Variant(BERTH_M, passes_over=1),
    Variant(swaps_hands=True),
    Variant(BERTH_M, swaps_hands=True, passes_over=2),
)
"""By a beat's `variant`."""
