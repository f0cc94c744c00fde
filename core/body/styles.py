"""The figure styles and their bone proportions. Their meshes are in `render.people.styles`."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.base.errors import BadInput, unknown

REALISTIC = "body"
STYLED_THUMB = (0.35, 0.72, 1.15)
"""A thumb at rest stands far off the palm, which on a figure looks like a claw. These draw it in."""


@dataclass(frozen=True)
class Style:
    """Multiples of a real adult's measures. `neck`, `trunk`, `legs` and `arms` are lengths."""

    about: str
    head: float = 1.0
    neck: float = 1.0
    trunk: float = 1.0
    legs: float = 1.0
    arms: float = 1.0
    shoulders: float = 1.0
    hips: float = 1.0
    thickness: float = 1.0
    """Of the trunk."""
    limbs: float = 1.0
    """Their girth."""
    hands: float = 1.0
    feet: float = 1.0


# fmt: off
STYLES: Mapping[str, Style] = {
    REALISTIC: Style("a real body, in cloth"),
    "flat": Style("cut-paper shapes in flat colour",
        head=1.25, trunk=0.96, legs=1.04, shoulders=0.98, hips=0.84, hands=0.86, feet=0.9),
    "toy": Style("squat and glossy, with mitten hands",
        head=1.85, neck=1.1, trunk=0.68, legs=0.55, arms=0.68, shoulders=0.98, hips=0.88, thickness=0.82,
        limbs=0.96, hands=0.72, feet=0.82),
    "faceted": Style("carved in planes, with a smooth face", head=1.2, hips=0.88, hands=0.98),
    "cinema": Style("a bigger head, full limbs and a simple face",
        head=1.34, neck=0.9, trunk=0.94, legs=0.94, arms=0.95, shoulders=0.92, hips=0.88, limbs=1.1,
        hands=0.95),
    "ink": Style("an outlined comic strip, with hose limbs",
        head=1.6, neck=1.1, trunk=0.8, legs=0.86, arms=0.88, shoulders=0.8, hips=0.74, thickness=0.92,
        limbs=0.7, hands=0.98, feet=1.08),
    "storybook": Style("long and bell-shaped, shaded in grain",
        head=1.36, neck=1.3, trunk=0.9, legs=1.06, shoulders=0.84, hips=0.82, thickness=0.92, limbs=0.85,
        hands=0.8, feet=0.8),
}
# fmt: on


def style_name(name: str) -> str:
    """The style's name as it is stored, from any letter case or a plural."""
    said = name.strip().lower()
    if found := next((each for each in STYLES if said in (each, f"{each}s")), None):
        return found
    raise BadInput(unknown("style", name, STYLES))
