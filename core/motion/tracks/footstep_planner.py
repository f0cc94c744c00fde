"""Footstep planning: where each foot lands, from where the feet are to where they are wanted.

A step has an effort, which is 1 at the most that a person easily does: so far ahead, back or sideways, or
with the toes so far apart or together. The planner tries a few numbers of steps, with either foot first and
turning either way. It moves the footprints of each to spread the effort evenly, near the way and clear of
obstacles, and keeps the row that is quickest for its effort. Turning as one sets off, shorter steps round a
corner, curving in to arrive, and a sidestep to somewhere close all follow from that.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from core.body.rotations import Z, length, wrap
from core.body.skeleton import SIGN, Array
from core.motion.tracks.footwork import OTHER, STANCE_WIDTH, TOE_OUT, Footwork
from core.motion.tracks.gait_figures import BACKSTEP, SIDESTEP, TOE_IN, WIDEST_OPENING
from core.motion.tracks.paths import Way
from core.world.solids import Solids

EASY, HARDEST, STRAIN = 1.05, 1.1, 12.0
"""Past the first effort a step costs steeply more, and the second is the most that it should take."""
OPENING = WIDEST_OPENING / HARDEST
# As shares of the leg's length.
PAST, CROSSING, CROSSING_PAST = 0.55, 0.05, 0.1
"""A foot goes a little across towards the other's line, and further once it is this far past it."""
THIGHS = 0.58, 0.74
"""Their radius over half the hips' width: slim ones leave room for all of that, and thick ones for none."""
TOES_IN_WIDEN = 0.12
"""For each radian."""
STRAY, SQUEEZE = 0.55, 0.05
"""It costs a step to be this far from the way, or this short of room."""
FOOT_ROOM = 0.2
"""Round the middle of a foot."""

DAWDLING, KEEP_GOING = 0.5, 1.6
"""A step in mid-walk that is less than this share of a full one costs so much for what it lacks."""
SWERVE = math.radians(85)
"""It costs a step to turn this far in any step but the first. That spreads a turn over several."""
TRACK_WIDTH = 0.62
"""Under way, the ankles are this share of the hip joints' width apart."""
USUAL_TURN = math.radians(70)
"""In a step, for a first guess."""
COUNTS, TRIES = 4, 4
"""So many numbers of steps are tried at once, and more if none of them will do."""
ROUNDS, SETTLED = 12, 0.02
"""The most rounds of improvement, and the gain in steps below which they end."""
FREE_FOOT_FIRST, RIGHT_FOOT_FIRST = 3.0, 0.02
"""In steps: what it is worth to begin with the foot that is further out of place, for each metre, or else the
right one."""


@dataclass(frozen=True)
class Footprint:
    side: str
    plant: Array


@dataclass(frozen=True)
class Trip:
    way: Way
    end: Array
    """x, y and heading of the last station, which may be a little off the way."""
    windings: Sequence[tuple[float, float]]
    """Each way of turning to try: whole turns, in radians, to add to the way's headings and the end's."""
    longest: Callable[[int], Array]
    """The lengths that so many steps have when they are straight and easy."""
    obstacles: Solids
    room: float
    """Wanted round the body, where the way has as much."""
    agility: float = 1.0
    """The share of a walker's turn that a full step can make."""


def plan_footsteps(footwork: Footwork, trip: Trip, sides: Sequence[str]) -> list[Footprint]:
    """Each foot in turn, beginning with one of `sides`. The last one lands beside the trip's end."""
    way, count = trip.way, max(1, int(trip.way.length / trip.longest(1000).max()))
    while trip.longest(count).sum() * HARDEST < way.length:
        count += 1
    turning = abs(way.heading(0) - footwork.path.last[2]) + abs(trip.end[2] - way.heading(way.length))
    count += int((turning + way.bends) / (2.5 * USUAL_TURN))
    found = []
    for fewest in range(count, count + TRIES * COUNTS, COUNTS):
        rows = _Rows(footwork, trip, sides, range(fewest, fewest + COUNTS))
        found.append(rows.best())
        is_easy, _, footprints = found[-1]
        if is_easy and (len(footprints) < fewest + COUNTS - 1 or len(found) > 1):
            break
    return min(found, key=lambda each: each[1])[2]


class _Rows:
    """Rows of footprints laid end to end, so that all are improved at once.

    A footprint is the ankle's x and y, and a heading without the toe-out. A row begins with the standing
    foot, and its first and last footprints are fixed. A step joins two footprints of a row.
    """

    def __init__(self, footwork: Footwork, trip: Trip, sides: Sequence[str], counts: range) -> None:
        self.trip, self.body = trip, footwork.body
        thighs = self.body.capsules["thigh.L"].radius / self.body.joint("upperleg01.L")[0]
        self.crossing_past = float(np.interp(thighs, THIGHS, (CROSSING_PAST, 0)))
        self.obstacles = trip.obstacles.near(trip.way.at(np.arange(0, trip.way.length + 0.5, 0.5)), 1.2)
        rows = [
            self._guess(footwork, side, count, *winding)
            for count in counts
            for side in sides
            for winding in trip.windings
        ]
        self.prints, signs, along, self.longest = (np.concatenate(each) for each in zip(*rows, strict=True))
        self.counts = np.array([len(row[-1]) for row in rows])
        self.row_of = np.repeat(np.arange(len(rows)), self.counts + 1)
        self.last = np.cumsum(self.counts + 1) - 1
        self.first = self.last - self.counts
        self.landing = np.delete(np.arange(len(signs)), self.first)
        self.signs, self.along = signs[self.landing], (along[self.landing - 1] + along[self.landing]) / 2
        self.swerves = np.where(
            np.isin(self.landing, self.first + 1) & (not footwork.underway), 0, 1 / SWERVE
        )
        self.keeps_going = KEEP_GOING * ~np.isin(self.landing, np.r_[self.first + 1, self.last])
        astray = {
            SIGN[side]: length((footwork.last_plant(side) - footwork.plant(side, footwork.station))[:2])
            for side in SIGN
        }
        self.bonus = [FREE_FOOT_FIRST * astray[s] - RIGHT_FOOT_FIRST * s for s in signs[self.first + 1]]
        if len(self.obstacles):
            self.marks = np.linspace(0, trip.way.length, int(trip.way.length / 0.1) + 2)
            self.rooms = np.minimum(self.obstacles.clearance(trip.way.at(self.marks)), trip.room)
            self.end_room = float(self.obstacles.clearance(trip.end[:2]))

    def _guess(
        self, footwork: Footwork, side: str, count: int, winding: float, end_winding: float
    ) -> tuple[Array, Array, Array, Array]:
        """Footprints along the way, their sides as signs, how far along each is, and the longest steps."""
        trip, numbers, longest = self.trip, np.arange(count + 1), self.trip.longest(count)
        signs, end = -SIGN[side] * (-1.0) ** numbers, trip.end + end_winding * Z
        standing = footwork.last_plant(OTHER[side]) - [0, 0, signs[0] * TOE_OUT]
        standing[2] = footwork.path.last[2] + wrap(standing[2] - footwork.path.last[2])
        along = np.r_[0, np.cumsum(longest)] * trip.way.length / longest.sum()
        headings = trip.way.headings(along) + winding
        turn = max(USUAL_TURN, abs(end[2] - standing[2]) / count)
        for heading, steps in ((standing[2], numbers), (end[2], numbers[::-1])):
            headings = np.clip(headings, heading - turn * steps, heading + turn * steps)
        out = signs * TRACK_WIDTH * self.body.stance
        prints = np.c_[trip.way.at(along) + out[:, None] * _left(headings), headings]
        last = footwork.plant("L" if signs[-1] > 0 else "R", end)
        prints[0], prints[-1] = standing, (*last[:2], end[2])
        return prints, signs, along, longest

    def best(self) -> tuple[bool, float, list[Footprint]]:
        """Whether no step of the best row is too hard, its cost and its footprints."""
        prints, share = self.prints, np.ones(len(self.counts))
        cost, efforts, change = self._newton(prints)
        for _ in range(ROUNDS):
            tried = prints + share[self.row_of, None] * change
            new_cost, new_efforts, new_change = self._newton(tried)
            is_better, gains = new_cost < cost, np.abs(cost - new_cost)
            kept = is_better[self.row_of, None]
            prints, change = np.where(kept, tried, prints), np.where(kept, new_change, change)
            cost, efforts = np.minimum(cost, new_cost), np.where(is_better, new_efforts, efforts)
            share = np.where(is_better, np.minimum(2 * share, 1.4), 0.35 * share)
            if not (gains > SETTLED)[self.counts + cost - 4 * gains <= (self.counts + cost).min()].any():
                break
        excess = np.maximum(efforts - HARDEST, 0)
        total = self.counts + cost - self.bonus + 30 * excess
        row = int(total.argmin())
        steps = np.flatnonzero(self.row_of[self.landing] == row)
        footprints = [
            Footprint("L" if sign > 0 else "R", place + sign * TOE_OUT * Z)
            for sign, place in zip(self.signs[steps], prints[self.landing[steps]], strict=True)
        ]
        return not excess[row], float(total[row]), footprints

    def _newton(self, prints: Array) -> tuple[Array, Array, Array]:
        """Each row's cost in steps and its hardest effort, and a Gauss-Newton change to each footprint."""
        from scipy.linalg import solveh_banded

        before, after = prints[self.landing - 1], prints[self.landing]
        parts, slopes = self._efforts(before, after)
        squared, weight = (parts**2).sum(axis=1), 0.85 * self.longest / self.longest.max()
        pull = np.einsum("sp,spv->sv", parts, slopes)
        # At this cost, one more step is worth taking about where the efforts pass 1.
        over = np.maximum(squared - EASY**2, 0)
        costs, stiffness = (
            weight * squared**2 / 3 + STRAIN * over**2,
            4 / 3 * weight * squared + 4 * STRAIN * over,
        )
        gradient = stiffness[:, None] * pull
        hessian = (stiffness + 0.02)[:, None, None] * (slopes.swapaxes(1, 2) @ slopes)
        hessian += (
            (8 / 3 * weight + 8 * STRAIN * (over > 0))[:, None, None] * pull[:, :, None] * pull[:, None]
        )
        dawdling = self.keeps_going * (parts[:, 0] < DAWDLING)
        dawdle = dawdling * (parts[:, 0] - DAWDLING), dawdling[:, None] * slopes[:, 0]
        parts, slopes = (
            np.concatenate([most, more[:, None]], axis=1)
            for most, more in zip(self._straying(before, after), dawdle, strict=True)
        )
        costs += (parts**2).sum(axis=1)
        gradient += 2 * np.einsum("sp,spv->sv", parts, slopes)
        hessian += 2 * slopes.swapaxes(1, 2) @ slopes

        columns = 3 * (self.landing[:, None] - 1) + np.arange(6)
        cells = (_LOWER[0] - _LOWER[1]) * prints.size + columns[:, _LOWER[1]]
        bands = np.bincount(cells.ravel(), hessian[:, *_LOWER].ravel(), 6 * prints.size).reshape(6, -1)
        fixed = np.r_[self.first, self.last]
        bands[0].reshape(-1, 3)[fixed] = 1e12
        downhill = -np.bincount(columns.ravel(), gradient.ravel(), prints.size)
        change = solveh_banded(bands, downhill, lower=True, check_finite=False).reshape(-1, 3)
        change[fixed] = 0
        starts = self.first - np.arange(len(self.first))
        return np.add.reduceat(costs, starts), np.sqrt(np.maximum.reduceat(squared, starts)), change

    def _efforts(self, before: Array, after: Array) -> tuple[Array, Array]:
        """[S, 3]: each step's effort ahead, sideways and in turning. [S, 3, 6]: by its two footprints."""
        leg, signs, hips = self.body.leg, self.signs, 2 * self.body.stance
        left, line = _left((before[:, 2] + after[:, 2]) / 2), (after - before)[:, :2]
        forward = left[:, ::-1] * [1, -1]
        ahead, out = (line * forward).sum(axis=1), signs * (line * left).sum(axis=1)
        opening = signs * (after - before)[:, 2]
        slopes = np.zeros((len(signs), 3, 6))
        slopes[:, 0, 3:5], slopes[:, 1, 3:5] = forward, signs[:, None] * left
        slopes[:, :2, :2] = -slopes[:, :2, 3:5]
        slopes[:, 0, 2] = slopes[:, 0, 5] = signs * out / 2
        slopes[:, 1, 2] = slopes[:, 1, 5] = -signs * ahead / 2
        slopes[:, 2, 2], slopes[:, 2, 5] = -signs, signs

        # Once one foot is well past the other, it keeps to a narrower track, and may go further across.
        past = np.clip(ahead / (PAST * leg), 0, 1)
        past_slopes = ((past > 0) & (past < 1))[:, None] * slopes[:, 0] / (PAST * leg)
        narrowing, toes = hips * (STANCE_WIDTH - TRACK_WIDTH), TOES_IN_WIDEN * leg * (opening < 0)
        spread = out - hips * STANCE_WIDTH + narrowing * past + toes * opening * (1 - past)
        slopes[:, 1] += (narrowing - toes * opening)[:, None] * past_slopes
        slopes[:, 1] += (toes * (1 - past))[:, None] * slopes[:, 2]
        across = leg * (CROSSING + self.crossing_past * past**3)
        slopes[:, 1] -= (np.minimum(spread, 0) / across * leg * self.crossing_past * 3 * past**2)[
            :, None
        ] * past_slopes

        agility = 1 + (self.trip.agility - 1) * self.longest / self.longest.max()
        limits = np.column_stack(
            [
                np.where(ahead > 0, self.longest, np.minimum(BACKSTEP * leg, self.longest)),
                np.where(spread > 0, np.minimum(SIDESTEP * leg, self.longest), across),
                np.where(opening > 0, OPENING, TOE_IN) * agility,
            ]
        )
        return np.column_stack([ahead, spread, opening]) / limits, slopes / limits[..., None]

    def _straying(self, before: Array, after: Array) -> tuple[Array, Array]:
        """As `_efforts`: how far each step swerves, strays from the way, and is short of room."""
        way, leg, middle = self.trip.way, self.body.leg, (before + after)[:, :2] / 2
        forward = _left(way.headings(self.along) - np.pi / 2)
        along = self.along + ((middle - way.at(self.along)) * forward).sum(axis=1)
        left = _left(way.headings(along))
        parts, slopes = np.zeros((len(middle), 5)), np.zeros((len(middle), 5, 6))
        parts[:, 0] = (after - before)[:, 2] * self.swerves
        slopes[:, 0, 2], slopes[:, 0, 5] = -self.swerves, self.swerves
        parts[:, 1] = ((middle - way.at(along)) * left).sum(axis=1) / (STRAY * leg)
        slopes[:, 1, :2] = slopes[:, 1, 3:5] = left / (2 * STRAY * leg)
        if len(self.obstacles):
            # The body as the foot lands, the body as it passes that foot, and the middle of the foot.
            inward = -self.signs[:, None] * TRACK_WIDTH * self.body.stance * _left(after[:, 2])
            foot = after[:, :2] + FOOT_ROOM / 2 * leg * _left(after[:, 2] - np.pi / 2)
            spots = np.stack([middle, after[:, :2] + inward, foot], axis=1)
            along = along[:, None] + ((spots - middle[:, None]) * forward[:, None]).sum(axis=2)
            wanted = np.interp(along, self.marks, self.rooms)
            wanted = np.minimum(wanted, self.end_room + length(spots - self.trip.end[:2]) / 2)
            wanted[:, 2] = FOOT_ROOM * leg
            lacking = wanted - self.obstacles.clearance(spots)
            rooms = self.obstacles.clearance(spots[lacking > 0, None] + [[0, 0], [1e-3, 0], [0, 1e-3]])
            parts[:, 2:] = np.maximum(lacking, 0) / (SQUEEZE * leg)
            slopes[:, 2:, 3:5][lacking > 0] = (rooms[:, :1] - rooms[:, 1:]) / (1e-3 * SQUEEZE * leg)
            slopes[:, 2] /= 2
            slopes[:, 2, :2] = slopes[:, 2, 3:5]
        return parts, slopes


_LOWER = np.tril_indices(6)


def _left(headings: Array) -> Array:
    """[N, 2]: to the left of each heading."""
    return np.column_stack([np.cos(headings), np.sin(headings)])
