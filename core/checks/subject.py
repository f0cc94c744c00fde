"""The input of every check: one body's compiled motion in world space, and its program's goals."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.body.body import Body
from core.body.rotations import about_z
from core.body.skeleton import SIGN, Array
from core.motion.solve.legs.feet import SOLE
from core.world.clip import Posed
from core.world.performance import Goal, Span
from core.world.solids import Solids
from core.world.things import Thing
from grammars.vocabulary import VERBS

TOUCHING_M, SEAT_GIVES_M = 0.004, 0.02
CM = 100
SOLE_SPOTS = tuple(f"{name}.{side}" for side in SIGN for name in SOLE)


@dataclass(frozen=True, eq=False)
class Subject:
    """The frames begin with the last of the move before, so that the join is checked too."""

    posed: Posed
    path: Array
    face: Array
    fps: int
    lead_in: int
    """How many frames belong to the move before."""
    style: Mapping[str, Array]
    """Frame by frame, with angles in radians."""
    spans: tuple[Span, ...] = ()
    goals: tuple[Goal, ...] = ()
    bent: tuple[Span, ...] = ()
    """When the program bends the trunk on purpose."""
    solids: Solids = field(default_factory=lambda: Solids.of([]))
    """Those that keep still."""
    moved: Mapping[Thing, Array] = field(default_factory=dict)
    """The poses [F, 7] of each chair, door and window that does not."""
    seats: tuple[Thing, ...] = ()
    """Those that they sit on at some time."""
    company: Mapping[str, tuple[str, Posed]] = field(default_factory=dict)
    """The others' names and joints by id, without the lead-in."""
    meetings: tuple[Goal, ...] = ()
    """When two people's hands are meant to be together."""
    props: Mapping[str, tuple[Thing, Array]] = field(default_factory=dict)
    """Each thing that can be held, or its part, and its track [F, 7] without the lead-in."""
    stowed: Mapping[str, np.ndarray] = field(default_factory=dict)
    """[F] by name: whether each of those is inside another thing, and out of sight."""

    @property
    def body(self) -> Body:
        return self.posed.body

    def __len__(self) -> int:
        return len(self.path)

    def during(self, spans: tuple[Span, ...] | list[Span], margin: int = 0) -> np.ndarray:
        """[F] of bool."""
        inside = np.zeros(len(self), dtype=bool)
        for span in spans:
            inside[max(span.start + self.lead_in - margin, 0) : span.end + self.lead_in + margin + 1] = True
        return inside

    def places(self, seat: Thing) -> Array:
        """[F, 3]"""
        return self.moved[seat][:, :3] if seat in self.moved else np.tile(seat.position, (len(self), 1))

    @cached_property
    def athletic(self) -> np.ndarray:
        """[F] of bool: in a run, a jump or a captured motion."""
        hops = [Span("", "jump", goal.first, goal.last) for goal in self.goals if goal.kind == "hop"]
        return self.during([*(span for span in self.spans if VERBS[span.verb].athletic), *hops], margin=2)

    @cached_property
    def sitting(self) -> Array:
        """[F, 3]: the point that they would sit on."""
        hips = (self.posed.place("upperleg01.L") + self.posed.place("upperleg01.R")) / 2
        return hips - [0, 0, self.body.seat_m]

    @cached_property
    def seated(self) -> np.ndarray:
        """[F] of bool: a seat is under them, and bears them."""
        found = np.zeros(len(self), dtype=bool)
        for seat in self.seats:
            off = np.abs(
                (self.sitting - self.places(seat)) @ about_z(seat.heading) - [0, 0, seat.seat_m or 0]
            )
            found |= (off < [seat.seat[0] / 2, seat.seat[1] / 2, SEAT_GIVES_M]).all(axis=1)
        return found

    @cached_property
    def leant_on(self) -> np.ndarray:
        """[F] of bool: they are meant to be leaning on something."""
        leans = [Span("", "lean", goal.first, goal.last) for goal in self.goals if goal.kind == "lean"]
        return self.during(leans, margin=self.lead_in)

    @cached_property
    def supports(self) -> Solids:
        """What they lean on."""
        names = {goal.thing for goal in self.goals if goal.kind == "lean"}
        return self.solids.only([name in names for name in self.solids.names])

    @cached_property
    def support_gaps(self) -> Array:
        """[F, C]: from each capsule to what they lean on."""
        radii = np.array([capsule.radius for capsule in self.body.capsules.values()])
        ends = np.stack(list(self.capsules.values()), axis=1)
        return -self.supports.depths(ends, radii).max(axis=-1, initial=-1)

    @cached_property
    def captured(self) -> np.ndarray:
        """[F] of bool: a motion of the library is playing."""
        return self.during([span for span in self.spans if span.verb == "clip"], margin=2)

    @cached_property
    def soles(self) -> Array:
        """[F, 8, 3], in the order of `SOLE_SPOTS`."""
        return np.stack([self.posed.spot(name) for name in SOLE_SPOTS], axis=1)

    @cached_property
    def capsules(self) -> Mapping[str, Array]:
        return {name: self.posed.capsule(name) for name in self.body.capsules}

    @cached_property
    def undersides(self) -> Array:
        """[F, C, 2, 3]: the lowest point at each end of each capsule."""
        radii = np.array([capsule.radius for capsule in self.body.capsules.values()])
        return np.stack(list(self.capsules.values()), axis=1) - radii[:, None, None] * [0, 0, 1]


def worst(values: Array) -> tuple[float, int, int]:
    """The largest of [F, N] values, no less than 0, with its frame and its column."""
    frame, column = np.unravel_index(np.argmax(values), values.shape)
    return max(float(values[frame, column]), 0.0), int(frame), int(column)


def in_words(name: str) -> str:
    """ "upper_arm.L" as "left upper arm"."""
    part, _, side = name.partition(".")
    return {"L": "left ", "R": "right ", "": ""}[side] + part.replace("_", " ")
