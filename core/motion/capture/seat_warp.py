"""Motion warping for a captured sit: moves the performer's hips and feet to suit a real seat."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.body.body import Body
from core.body.rotations import about_z, length, wrap
from core.body.skeleton import Array
from core.motion.capture.motion import Motion
from core.motion.capture.sittings import Sitting
from core.motion.tracks.seating import HEELS_CLEAR_M, Fit, Perch
from core.world.curves import ease
from core.world.solids import boxes_of
from core.world.things import KINDS, Thing

SAME_SEAT, SAME_WAY = 0.45, math.radians(60)
"""A sitting can use a seat that is within so many leg lengths of the performer's, and turned by less."""
DANGLES_S = 0.3
"""Feet that can't reach the floor leave it this long after the seat takes the weight."""
REACH = 0.97
"""Of the leg, while seated."""
BESIDE_M = (0.03, 0.15)
"""Between these distances from a seat's side, a foot passes from being before the seat to being beside it."""


def performers_seat_m(body: Body, sitting: Sitting) -> float:
    """The height of the seat that would suit this body as the performer's suited them."""
    return float(sitting.hips[2] * body.leg + body.joint("foot.L")[2] - body.seat_m)


def stools_for(body: Body, sittings: Sequence[Sitting]) -> tuple[Thing, ...]:
    """The performer's seats, for this body, when the motion starts at the origin."""
    stools: list[Thing] = []
    kind = KINDS["stool"]
    for sitting in sittings:
        place, height = body.leg * sitting.hips * [1, 1, 0], performers_seat_m(body, sitting)
        if all(length(place - each.position) > SAME_SEAT * body.leg / 2 for each in stools):
            name = f"stool_{len(stools) + 1}" if stools else "stool"
            size = body.scale * kind.size[0], body.scale * kind.size[1], height
            at = tuple(place.tolist())
            stools.append(Thing(name, "stool", at, sitting.heading, size, kind.colour, height, role="seat"))
    return tuple(stools)


@dataclass(frozen=True, eq=False)
class Seated:
    """One sitting on one seat, in the character's frame."""

    body: Body
    sitting: Sitting
    seat: Thing
    perch: Perch
    heading: float

    @cached_property
    def own(self) -> Fit:
        """On a seat like this one, but of the performer's height."""
        height = performers_seat_m(self.body, self.sitting) - self.seat.position[2]
        return Fit.of(self.body, replace(self.seat, seat_m=height))

    @property
    def ahead(self) -> Array:
        return -about_z(self.heading)[:2, 1]

    @property
    def station(self) -> Array:
        """Where the motion's origin goes, so that the performer's feet are where this seat wants them."""
        heading = self.heading - self.sitting.heading
        hips = self.perch.hips + (self.perch.fit.feet_m - self.own.feet_m) * self.ahead
        return np.array([*(hips - self.body.leg * (about_z(heading) @ self.sitting.hips)[:2]), heading])

    def is_within_reach(self, station: Array) -> bool:
        """Whether the sitting comes near enough to the seat when the motion's origin is at `station`."""
        hips = station[:2] + self.body.leg * (about_z(station[2]) @ self.sitting.hips)[:2]
        turn = wrap(station[2] + self.sitting.heading - self.heading)
        return bool(length(hips - self.perch.hips) < SAME_SEAT * self.body.leg and abs(turn) < SAME_WAY)


def warped(motion: Motion, station: Array, seats: Sequence[Seated], forward: Array) -> Motion:
    """The motion with its hips on each seat, and its feet clear of it, when its origin is at `station`.

    `forward` [F, 2] puts each foot so many metres further from the seat.
    """
    for each in seats:
        motion = _onto(motion, station, each, forward)
    return motion


def _onto(motion: Motion, station: Array, seated: Seated, forward: Array) -> Motion:
    body, sitting, fit = seated.body, seated.sitting, seated.perch.fit
    frames, under = np.arange(len(motion.path)), motion.path * [1, 1, 0]
    share, turn = sitting.share(frames), about_z(station[2] - seated.heading)
    # The work is done in metres, from the floor under the seated hips, with the seat facing −Y.
    origin = np.array([*(station[:2] - seated.perch.hips), 0]) @ about_z(seated.heading)
    hips = body.leg * (under + motion.hips) @ turn.T + origin
    feet = body.leg * (under[:, None] + motion.feet) @ turn.T + origin

    height = body.joint("upperleg01.L")[2] - fit.drop_m - body.joint("foot.L")[2]
    hips += share[:, None] * ([0, 0, height] - hips[np.clip(frames, sitting.first, sitting.last)])
    back, up = np.subtract(fit.dangle, seated.own.dangle)
    lifted = _weight_on_seat(sitting, frames, DANGLES_S * motion.fps)[:, None] if up > 0 else share[:, None]
    feet[..., 1] += lifted * back
    feet[..., 2] = np.maximum(feet[..., 2] + lifted * up, 0)
    _within_reach(feet, height, share, body)
    near = sitting.share(frames, margin=DANGLES_S * motion.fps)
    _before_the_edge(feet, seated, share, near)
    feet[..., 1] -= near[:, None] * forward
    return replace(
        motion,
        hips=(hips - origin) @ turn / body.leg - under,
        feet=(feet - origin) @ turn / body.leg - under[:, None],
        planted=motion.planted * (feet[..., 2] < body.leg * motion.feet[..., 2] + 0.002),
    )


def _weight_on_seat(sitting: Sitting, frames: Array, over: float) -> Array:
    """[F]: 1 within the sitting, but for `over` frames after sitting down and before getting up."""
    down = (
        ease((frames - sitting.first) / over) if sitting.lowering < sitting.first else frames >= sitting.first
    )
    up = ease((sitting.last - frames) / over) if sitting.last < sitting.risen else frames <= sitting.last
    return 1.0 * down * up


def _within_reach(feet: Array, height: float, share: Array, body: Body) -> None:
    """Draw in a foot that is stretched out further than a leg reaches from a higher seat."""
    furthest = np.sqrt(np.maximum((REACH * body.leg) ** 2 - (height - feet[..., 2]) ** 2, 0.01))
    feet[..., 1] += share[:, None] * np.maximum(-feet[..., 1] - furthest, 0)


def _before_the_edge(feet: Array, seated: Seated, share: Array, near: Array) -> None:
    """Keep the heels clear of the seat's front. Once seated, they may tuck under one that stands on legs."""
    body, seat = seated.body, seated.seat
    edge = seat.seat[1] / 2 - seated.perch.fit.forward_m
    standing = tucked = edge + HEELS_CLEAR_M * body.scale
    if min(box[4] for box in boxes_of(seat)) > 0:
        knee = body.span("upperleg01.L", "lowerleg01.L")
        tucked = min(standing, knee - 2 * (knee - edge - body.capsules["shin.L"].radius))
    least = (standing + share * (tucked - standing))[:, None]
    beside = ease((np.abs(feet[..., 0]) - seat.size[0] / 2 - BESIDE_M[0]) / np.ptp(BESIDE_M))
    feet[..., 1] -= near[:, None] * (1 - beside) * np.maximum(least + feet[..., 1], 0)
