"""A kind of shot that is wanted, before a place has been found for the camera."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wish:
    kind: str
    people: tuple[str, ...]
    cost: float = 0.0
    """What it counts against it that it is not the first choice."""
    thing: str | None = None
    during: tuple[int, int] | None = None
    """The frames that it is framed for, if not all of its own."""
    face: float = 1.0
    """How much it needs the speaker's face."""
    hands: bool = True
    """Whether the mover's raised hands must be in the picture."""
    establishes: bool = False
    """Whether it must show the place as well as its people."""

    def within(self, first: int, end: int) -> tuple[int, int]:
        start, stop = self.during or (first, end)
        return (max(start, first), min(stop, end)) if start < end and stop > first else (first, end)
