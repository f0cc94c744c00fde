"""The shape parameters of each figure style. The styles' proportions are in `core.body.styles`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from render.people.clothes.drapes import Drapery

Five = tuple[float, float, float, float, float]


@dataclass(frozen=True)
class Head:
    """A ball, squared and tapered. Its width and depth are over its height."""

    width: float
    depth: float
    squareness: float = 2.0
    """2 is round, and more is nearer a box."""
    jaw: float = 0.2
    """How much it narrows to the chin."""
    cheeks: float = 0.0
    chin: float = 0.2
    """How far that comes forward."""
    ears: float = 0.2


@dataclass(frozen=True)
class Features:
    """In radians on the head's ball."""

    eye: tuple[float, float]
    """Half its width and half its height."""
    apart: float
    level: float
    iris: float
    """Over the eye's half width."""
    nose: Literal["wedge", "ball", "bridge"]
    nose_size: float
    mouth: float
    """Half its width."""
    drop: float = 0.5
    """From the eyes to the mouth."""
    brow: float = 0.026
    lash: float = 0.022
    ringed: bool = False
    """The eyes are outlined all the way round."""
    blush: float = 0.3


@dataclass(frozen=True)
class Manner:
    head: Head
    features: Features
    trunk: tuple[float, float, float, float]
    """The widths at the hips, the waist, the ribs and the chest, over the body's."""
    arm: Five
    """The radii at the shoulder, above the elbow, at it, below it and at the wrist, over the upper arm's."""
    leg: Five
    """The same from the hip to the ankle, over the thigh's."""
    hand: Literal["fingers", "glove", "mitten"]
    shoe: tuple[float, float, float]
    """Its width over the foot's, the height of its toe over the ankle's, and how pointed it is."""
    drapery: Drapery
    sleeve: float = 0.0
    """How much wider a cuff is than the wrist, over the upper arm's radius."""
    trouser: float = 0.0
    squareness: float = 2.2
    """Of the trunk, seen from above."""
    slope: float = 0.35
    """Of the shoulders."""
    neck: float = 1.0
    bend: float = 0.16
    """The share of a limb's upper half over which its joint curves."""
    straight: bool = False
    """Outlines run straight from one measure to the next."""
    faceted: bool = False
    roughness: float = 0.85

    def sides(self, smooth: int) -> int:
        """Round something that takes so many to look smooth."""
        return max(smooth // 5 * 2, 4) if self.faceted else smooth


MANNERS: Mapping[str, Manner] = {
    "flat": Manner(
        Head(0.8, 0.86, squareness=2.3, jaw=0.2, chin=0.3, ears=0.19),
        Features((0.15, 0.14), 0.4, -0.03, 0.84, "wedge", 1.15, 0.29, 0.52, brow=0.032, blush=0.45),
        trunk=(1.0, 0.92, 1.04, 1.14),
        arm=(1.2, 1.0, 0.84, 0.66, 0.44),
        leg=(1.12, 0.92, 0.68, 0.48, 0.27),
        hand="mitten",
        shoe=(0.74, 0.42, 0.7),
        drapery=Drapery(flare=1.6, folds=0),
        squareness=2.5,
        slope=0.2,
        neck=0.8,
        bend=0.1,
        straight=True,
    ),
    "toy": Manner(
        Head(0.96, 0.92, squareness=2.55, jaw=0.0, cheeks=0.0, chin=0.04, ears=0.17),
        Features(
            (0.14, 0.175), 0.4, -0.12, 0.98, "ball", 0.62, 0.21, 0.4, brow=0.022, lash=0.014, blush=0.75
        ),
        trunk=(1.1, 1.26, 1.22, 1.1),
        arm=(1.08, 1.08, 1.05, 1.02, 0.98),
        leg=(1.05, 1.0, 0.95, 0.92, 0.9),
        hand="mitten",
        shoe=(1.42, 0.95, 0.0),
        drapery=Drapery(flare=1.9, folds=0.5),
        slope=0.25,
        neck=1.15,
        bend=0.24,
        roughness=0.34,
    ),
    "faceted": Manner(
        Head(0.8, 0.88, squareness=2.2, jaw=0.12, chin=0.28),
        Features((0.165, 0.125), 0.4, -0.02, 0.7, "wedge", 1.0, 0.3, 0.52, brow=0.034, blush=0.2),
        trunk=(1.06, 1.0, 1.1, 1.14),
        arm=(1.42, 1.25, 0.95, 1.08, 0.66),
        leg=(1.15, 1.12, 0.76, 0.84, 0.48),
        hand="fingers",
        shoe=(1.08, 0.6, 0.3),
        drapery=Drapery(flare=1.2, folds=0.8, fineness=1),
        sleeve=0.08,
        trouser=0.14,
        straight=True,
        faceted=True,
    ),
    "cinema": Manner(
        Head(0.84, 0.9, squareness=2.15, jaw=0.12, cheeks=0.04, chin=0.24),
        Features((0.18, 0.165), 0.39, -0.06, 0.8, "bridge", 0.95, 0.29, 0.5, brow=0.03),
        trunk=(1.06, 1.04, 1.08, 1.08),
        arm=(1.06, 1.04, 0.86, 0.9, 0.58),
        leg=(1.02, 1.0, 0.72, 0.74, 0.42),
        hand="fingers",
        shoe=(1.08, 0.66, 0.12),
        drapery=Drapery(flare=1.2, folds=1.1),
        sleeve=0.1,
        trouser=0.17,
        roughness=0.7,
    ),
    "ink": Manner(
        Head(0.86, 0.86, jaw=0.0, cheeks=0.08, chin=0.12, ears=0.21),
        Features((0.17, 0.23), 0.29, 0.0, 0.68, "ball", 1.1, 0.36, 0.56, brow=0.024, ringed=True, blush=0.0),
        trunk=(1.1, 1.3, 1.22, 1.0),
        arm=(1.08, 1.0, 1.0, 1.0, 1.0),
        leg=(1.25, 0.86, 0.74, 0.72, 0.72),
        hand="glove",
        shoe=(1.2, 0.95, 0.0),
        drapery=Drapery(flare=1.9, folds=0.9),
        sleeve=0.15,
        trouser=0.1,
        squareness=2.0,
        slope=0.55,
        neck=0.62,
        bend=0.2,
    ),
    "storybook": Manner(
        Head(0.82, 0.84, jaw=0.24, cheeks=0.08, chin=0.22, ears=0.17),
        Features(
            (0.175, 0.135), 0.47, -0.16, 0.7, "bridge", 0.66, 0.22, 0.46, brow=0.015, lash=0.028, blush=0.95
        ),
        trunk=(1.1, 1.1, 1.06, 1.0),
        arm=(0.98, 0.9, 0.8, 0.76, 0.52),
        leg=(1.15, 0.95, 0.68, 0.62, 0.33),
        hand="fingers",
        shoe=(0.86, 0.5, 0.85),
        drapery=Drapery(flare=2.3, folds=1.3),
        sleeve=0.85,
        trouser=0.95,
        squareness=2.0,
        slope=0.72,
        neck=0.66,
    ),
}
