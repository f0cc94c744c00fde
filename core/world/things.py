"""A set and the things in it, as values. A thing faces −Y at heading 0, as a person does."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from core.program.schema import Vector

Role = Literal["seat", "surface", "held", "fixed", "flat", "door"]
"""`held` can be picked up; `flat` is in nobody's way."""


@dataclass(frozen=True)
class Kind:
    role: Role
    size: Vector
    """Width, depth and height, in metres."""
    colour: str
    seat_m: float | None = None
    light: float = 0.0
    """How brightly it shines, where a reading lamp is 1."""
    above_floor_m: float = 0.0


KINDS: Mapping[str, Kind] = {
    "chair": Kind("seat", (0.44, 0.44, 0.88), "#7a5236", 0.46),
    "armchair": Kind("seat", (0.94, 0.74, 0.92), "#7f4a44", 0.4),
    "stool": Kind("seat", (0.36, 0.36, 0.62), "#8a6240", 0.62),
    "bench": Kind("seat", (1.4, 0.44, 0.84), "#4f6048", 0.45),
    "sofa": Kind("seat", (2.16, 0.82, 0.86), "#46626e", 0.42),
    "bed": Kind("seat", (2.05, 1.4, 1.05), "#5f7896", 0.48),
    "steps": Kind("seat", (1.3, 1.4, 0.85), "#9a958c", 0.34),
    "table": Kind("surface", (1.2, 0.75, 0.74), "#8a6240"),
    "round_table": Kind("surface", (0.66, 0.66, 0.74), "#e2dccf"),
    "counter": Kind("surface", (2.0, 0.55, 0.98), "#3f5c58"),
    "desk": Kind("surface", (1.6, 0.75, 0.74), "#6b4a30"),
    "cabinet": Kind("surface", (1.35, 0.6, 0.9), "#7d9a8c"),
    "dresser": Kind("surface", (1.1, 0.45, 0.84), "#8a6240"),
    "fireplace": Kind("surface", (1.3, 0.32, 1.05), "#d8d0c0"),
    "television": Kind("fixed", (0.9, 0.4, 1.1), "#23262b"),
    "washer": Kind("fixed", (0.6, 0.6, 0.86), "#ecebe6"),
    "bin": Kind("fixed", (0.36, 0.36, 0.65), "#7d858c"),
    "sink": Kind("fixed", (0.9, 0.6, 1.15), "#7d9a8c"),
    "stove": Kind("fixed", (0.62, 0.6, 1.15), "#e9e4d6"),
    "fridge": Kind("fixed", (0.7, 0.66, 1.72), "#e9e4d6"),
    "cupboard": Kind("fixed", (1.3, 0.32, 0.7), "#e4dfd2", above_floor_m=1.55),
    "wardrobe": Kind("fixed", (1.15, 0.56, 2.0), "#8a6240"),
    "filing_cabinet": Kind("fixed", (0.48, 0.58, 1.3), "#6f7d80"),
    "bottle_shelf": Kind("fixed", (2.6, 0.26, 2.3), "#4a2e20", light=0.5),
    "computer": Kind("fixed", (0.54, 0.36, 0.44), "#33363d"),
    "coat_stand": Kind("fixed", (0.46, 0.46, 1.8), "#8a6a45"),
    "tree": Kind("fixed", (3.4, 3.4, 5.0), "#55803c"),
    "hedge": Kind("fixed", (3.0, 0.7, 1.1), "#47703c"),
    "flowers": Kind("fixed", (1.6, 0.5, 0.45), "#d4576a"),
    "fence": Kind("fixed", (2.0, 0.09, 0.95), "#ece7dc"),
    "post": Kind("fixed", (0.2, 0.2, 2.7), "#ece7dc"),
    "table_lamp": Kind("fixed", (0.26, 0.26, 0.46), "#f1dfb4", light=0.4),
    "shelf": Kind("fixed", (1.0, 0.3, 1.85), "#5f4530"),
    "plant": Kind("fixed", (0.45, 0.45, 1.25), "#4f7d4a"),
    "lamp": Kind("fixed", (0.36, 0.36, 1.62), "#f1dfb4", light=1.0),
    "lantern": Kind("fixed", (0.26, 0.26, 3.0), "#23262b", light=4.0),
    "wall": Kind("fixed", (3.0, 0.12, 2.8), "#cfc6b4"),
    "mesh": Kind("fixed", (1.0, 1.0, 1.0), "#a8a39a"),
    "door": Kind("door", (1.0, 0.12, 2.1), "#5a6f66"),
    "window": Kind("flat", (1.3, 0.16, 1.3), "#ece7dc", light=1.2, above_floor_m=0.9),
    "picture": Kind("flat", (0.7, 0.16, 0.5), "#5c7f94", above_floor_m=1.4),
    "pendant": Kind("flat", (0.34, 0.34, 0.2), "#c9803f", light=1.0, above_floor_m=2.25),
    "wall_lamp": Kind("flat", (0.18, 0.24, 0.26), "#f1dfb4", light=0.5, above_floor_m=1.85),
    "mirror": Kind("flat", (0.6, 0.16, 0.85), "#c79a4a", above_floor_m=1.1),
    "clock": Kind("flat", (0.34, 0.16, 0.34), "#54392a", above_floor_m=1.95),
    "roof": Kind("flat", (6.0, 2.6, 0.26), "#ece7dc", above_floor_m=2.7),
    "deck": Kind("flat", (6.0, 3.0, 0.0035), "#9a7a56"),
    "path": Kind("flat", (4.0, 1.5, 0.003), "#b8ad98"),
    "rug": Kind("flat", (2.6, 1.8, 0.002), "#9a5a48"),
    "cup": Kind("held", (0.078, 0.078, 0.095), "#f2efe8"),
    "bottle": Kind("held", (0.07, 0.07, 0.28), "#3f6b48"),
    "candle": Kind("held", (0.09, 0.09, 0.22), "#f1e8cf", light=0.12),
    "book": Kind("held", (0.04, 0.15, 0.21), "#8a2f2f"),
    "guitar": Kind("held", (0.36, 0.1, 1.0), "#c58a45"),
    "mug": Kind("held", (0.082, 0.082, 0.102), "#3f6f8a"),
    "glass": Kind("held", (0.068, 0.068, 0.12), "#d99a3a"),
    "plate": Kind("held", (0.22, 0.22, 0.035), "#f2efe8"),
    "apple": Kind("held", (0.072, 0.072, 0.076), "#b5342c"),
    "letter": Kind("held", (0.15, 0.21, 0.003), "#f6f1e2"),
    "envelope": Kind("held", (0.16, 0.11, 0.005), "#ead9b0"),
    "phone": Kind("held", (0.07, 0.145, 0.01), "#33405a"),
    "keys": Kind("held", (0.058, 0.1, 0.009), "#c79a4a"),
    "pen": Kind("held", (0.011, 0.14, 0.011), "#1f2c4d"),
    "cigarette": Kind("held", (0.009, 0.085, 0.009), "#f4f1ea"),
    "knife": Kind("held", (0.031, 0.28, 0.016), "#3a2a20"),
    "coat": Kind("held", (0.25, 0.38, 0.05), "#6b5d48"),
    "hat": Kind("held", (0.23, 0.23, 0.09), "#4a4038"),
    "glasses": Kind("held", (0.05, 0.128, 0.012), "#2b2d33"),
    "scarf": Kind("held", (0.13, 0.36, 0.03), "#a8383a"),
    "apron": Kind("held", (0.2, 0.3, 0.02), "#e4dcc8"),
    "shoes": Kind("held", (0.16, 0.25, 0.07), "#3a2e28"),
    "gloves": Kind("held", (0.104, 0.21, 0.019), "#4a3226"),
    "bag": Kind("held", (0.12, 0.32, 0.33), "#8a5230"),
    "box": Kind("held", (0.27, 0.27, 0.2), "#b98d58"),
    "umbrella": Kind("held", (0.07, 0.07, 0.85), "#27405c"),
    "broom": Kind("held", (0.28, 0.06, 1.25), "#d2b060"),
}


@dataclass(frozen=True)
class Shape:
    """A prop that has its own mesh and size, and is otherwise treated as one of its kind."""

    kind: str
    size: Vector
    colour: str


SHAPES: Mapping[str, Shape] = {
    "cloth": Shape("letter", (0.17, 0.24, 0.006), "#5f86a8"),
    "newspaper": Shape("letter", (0.19, 0.25, 0.005), "#dedad0"),
    "photo": Shape("envelope", (0.14, 0.1, 0.003), "#f6f3ea"),
    "money": Shape("envelope", (0.15, 0.07, 0.004), "#8fae86"),
    "folder": Shape("book", (0.024, 0.18, 0.25), "#c9a45f"),
    "laptop": Shape("book", (0.024, 0.18, 0.25), "#a4a9b0"),
    "remote": Shape("phone", (0.048, 0.16, 0.014), "#2b2d33"),
    "bowl": Shape("plate", (0.17, 0.17, 0.048), "#5f86a8"),
    "pan": Shape("plate", (0.22, 0.22, 0.05), "#3a3d44"),
    "cake": Shape("plate", (0.22, 0.22, 0.08), "#f0d4d8"),
    "sandwich": Shape("apple", (0.076, 0.076, 0.06), "#e2bd7f"),
    "ball": Shape("apple", (0.072, 0.072, 0.072), "#c4d046"),
    "tin": Shape("mug", (0.07, 0.07, 0.11), "#b5342c"),
    "pot": Shape("bottle", (0.11, 0.11, 0.19), "#b9c0c6"),
    "bouquet": Shape("bottle", (0.14, 0.14, 0.3), "#d4405a"),
    "spoon": Shape("pen", (0.028, 0.15, 0.011), "#c4c9cf"),
    "utensil": Shape("knife", (0.06, 0.28, 0.016), "#3a2a20"),
    "torch": Shape("knife", (0.04, 0.19, 0.04), "#2b2d33"),
    "cushion": Shape("box", (0.3, 0.3, 0.12), "#b8695a"),
    "suitcase": Shape("bag", (0.12, 0.36, 0.33), "#5a3a28"),
    "basket": Shape("bag", (0.15, 0.32, 0.33), "#c39a5c"),
}


@dataclass(frozen=True)
class Thing:
    name: str
    kind: str
    position: Vector
    """The middle of its underside; for a seat, the floor under the middle of its surface."""
    heading: float
    size: Vector
    colour: str
    seat_m: float | None = None
    light: float = 0.0
    role: Role = "fixed"
    mesh: str | None = None
    """The digest under which its triangles are kept."""
    inside: str | None = None
    """The thing that it starts in, out of sight."""
    shape: str | None = None
    """One of `SHAPES`, if it does not look like the rest of its kind."""

    @property
    def usual_size(self) -> Vector:
        return SHAPES[self.shape].size if self.shape else KINDS[self.kind].size

    @property
    def seat(self) -> tuple[float, float]:
        """The width and depth of a seat's surface."""
        wide, deep, _ = self.size
        match self.kind:
            case "armchair":
                return 0.72 * wide, 0.7 * deep
            case "sofa":
                return 0.85 * wide, 0.64 * deep
            case "bed":
                return 0.62 * wide, deep
            case "steps":
                return wide, min(0.36, 0.4 * deep)
        return wide, deep

    @property
    def words(self) -> str:
        return f"the {self.name.replace('_', ' ')}"


@dataclass(frozen=True)
class Set:
    name: str = "empty"
    things: tuple[Thing, ...] = ()
    marks: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """Named spots on the floor."""
    about: str = ""
    room: Vector | None = None
    """The width, depth and height of three walls round the origin. The fourth, at −Y, is the audience's."""
    walls: str = "#cfc6b4"
    floor: str | None = None
    light: str = "studio"
    background: str = "stage"
    flooring: str | None = None
    wall_finish: str | None = None
    """With none, a room has boards and panelled walls, and the open air has paving, and brick or stone."""
    weather: str | None = None
    """ "rain", which is heard in a film."""

    def thing(self, name: str) -> Thing | None:
        return next((each for each in self.things if key(each.name) == key(name)), None)

    def of(self, role: Role) -> list[Thing]:
        return [each for each in self.things if each.role == role]


def key(name: str) -> str:
    """Names match whatever their letter case, and with spaces, hyphens and underscores alike."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())
