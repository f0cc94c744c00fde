"""Chooses the seat for a captured sit, and as much of the motion as can be played around that seat."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.body.collision import ARM
from core.body.rotations import length
from core.body.skeleton import Array
from core.motion.capture.motion import Motion
from core.motion.capture.playback import Playing
from core.motion.capture.retarget import Retarget
from core.motion.capture.seat_warp import Seated, performers_seat_m, warped
from core.motion.capture.sittings import STOOL, Sitting, seated_share
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.pose_buffer import Pose
from core.motion.tracks.seating import HEELS_CLEAR_M, Fit
from core.motion.tracks.world_view import Refusal, WorldView
from core.motion.verbs.postures.seats import perch_on
from core.motion.verbs.postures.tables import LEAST_SCOOT_M, table_at
from core.world.curves import TICKS_PER_S, cover, runs
from core.world.things import Thing

MOST_TRIED = 4
"""Of the nearest seats."""
MISFIT_COSTS, CUT_COSTS_M = 6.0, 3.0
"""A metre between the seat's height and the performer's is as bad as this many metres of walking to it."""
HANGING_MISFIT_M = 0.3
CUT_ROOM_M, ARM_ROOM_M = 0.24, 0.4
"""From the seat, for a body that is stopped in mid-stride; and from anything else, for one that turns."""
TRIAL_TICKS = 2
"""Between the poses that are tried against the furniture."""
GRAZE_M = 0.012
TRIALS, SHIN_LEVER, SPREAD_POSES = 3, 2.0, 5
"""A foot goes forward by so many times its shin's depth in the seat, and eases there over so many poses."""
SITS_ON = ("pelvis", "belly", "thigh.L", "thigh.R")
TRIED_PARTS = (*SITS_ON, "ribs", "chest", "head", "shin.L", "shin.R")
ARMS = tuple(f"{part}.{side}" for part in ARM for side in "LR")


@dataclass(frozen=True, eq=False)
class Placement:
    """A motion that is warped to its seats, with its origin at `station`."""

    motion: Motion
    station: Array
    seats: tuple[Seated, ...]
    first: int
    last: int
    """The frames that can be played."""
    stops: Array
    """[F] of bool: where it could be cut short, on a seat or standing clear of the furniture."""
    ends_seated: bool
    """Whether the whole motion does."""

    @property
    def sittings(self) -> tuple[Sitting, ...]:
        return tuple(each.sitting for each in self.seats)

    @property
    def opening(self) -> Seated:
        """The first that is played."""
        return next(each for each in self.seats if each.sitting.last >= self.first)

    def seat_at(self, frame: float) -> Seated | None:
        return next((each for each in self.seats if each.sitting.share(np.array(frame)) > 0.5), None)


def placements(
    sheet: GoalTracks, motion: Motion, sittings: Sequence[Sitting], name: str, on: str | None
) -> list[Placement]:
    """The best first. There is at least one, or else this raises `Refusal`."""
    scenery, body, here = sheet.scenery, sheet.body, sheet.footwork.station[:2]
    free = _free_seats(scenery, name, on)

    def cost(seat: Thing) -> float:
        misfit = abs(seat.position[2] + (seat.seat_m or 0) - performers_seat_m(body, sittings[0]))
        # Feet that would dangle are a worse fit than knees that are a little high.
        misfit += HANGING_MISFIT_M * (Fit.of(body, seat).dangle[1] > 0 and sittings[0].hips[2] < STOOL)
        return float(length(scenery.place(seat)[:2] - here)) + MISFIT_COSTS * misfit

    # Whoever is seated keeps their seat.
    own = [each for each in free if sheet.footwork.perch and each.name == scenery.seat]
    costs: dict[Placement, float] = {}
    refusals = []
    for seat in own or sorted(free, key=cost)[:MOST_TRIED]:
        if len(costs) > 1 and cost(seat) > min(costs.values()):
            break
        try:
            found = _placed(sheet, motion, sittings, seat, free)
        except Refusal as refusal:
            refusals.append(str(refusal))
            continue
        lost = 1 - (found.last - found.first) / (len(motion.path) - 1)
        costs[found] = cost(seat) + CUT_COSTS_M * (lost + (found.first > sittings[0].lowering))
    if not costs:
        raise Refusal(refusals[0])
    return sorted(costs, key=costs.__getitem__)


def _free_seats(scenery: WorldView, name: str, on: str | None) -> list[Thing]:
    seats = [scenery.thing(on)] if on else scenery.world.set.of("seat")
    if not seats:
        raise Refusal(f"the motion {name!r} sits on a seat, and this set has none. Use a set such as cafe")
    sitters = {each.support: each.name for who, each in scenery.world.people.items() if who != scenery.who}

    def fault(seat: Thing) -> str:
        if seat.role != "seat":
            return f"{seat.words} is not a seat"
        if seat.name in sitters:
            return f"{sitters[seat.name] or 'someone'} is sitting on {seat.words}"
        table = table_at(scenery, seat, Fit.of(scenery.me.body, seat))
        if table and table.back_m >= LEAST_SCOOT_M and seat.name != scenery.seat:
            return f"{seat.words} is too close to {table.thing.words}"
        return (
            "" if Fit.of(scenery.me.body, seat).can_get_on(scenery.me.body) else f"{seat.words} is too high"
        )

    if not (free := [each for each in seats if not fault(each)]):
        faults = ", and ".join(map(fault, seats[:MOST_TRIED]))
        raise Refusal(f"the motion {name!r} needs a free seat, but {faults}")
    return free


def _placed(
    sheet: GoalTracks, motion: Motion, sittings: Sequence[Sitting], seat: Thing, free: Sequence[Thing]
) -> Placement:
    def seated(sitting: Sitting, seat: Thing) -> Seated:
        heading = sheet.scenery.heading(seat)
        # Someone who comes back to a stool may face any way on it.
        if seat.kind == "stool" and sitting is not sittings[0]:
            heading = station[2] + sitting.heading
        return Seated(sheet.body, sitting, seat, perch_on(sheet.scenery, seat), heading)

    seats, frames = [seated(sittings[0], seat)], np.arange(len(motion.path))
    station, blocked = seats[0].station, np.zeros(len(frames), dtype=bool)
    for later in sittings[1:]:
        near = [each for thing in (seat, *free) if (each := seated(later, thing)).is_within_reach(station)]
        if not near:
            blocked[later.lowering + 1 :] = True
            break
        seats.append(near[0])
    playing, collides = _tried(sheet, motion, station, seats)
    share = seated_share(playing.sittings, frames)
    # A captured way of sitting down can't get a short body on to a high seat.
    blocked |= collides | (share < 1) & any(each.perch.fit.hops and not each.own.hops for each in seats)
    stops = ~blocked & ((share == 1) | (share == 0) & _has_room(sheet, playing, seat))

    def seated_frames(run: Array) -> int:
        return int(np.sum(share[slice(*run)] == 1))

    ends_seated = sittings[-1].last == frames[-1]
    if not seated_frames(clear := max(runs(~blocked), key=seated_frames, default=np.zeros(2, dtype=int))):
        raise Refusal(f"there is no room for this motion on {seat.words}")
    usable = frames[slice(*clear)][stops[slice(*clear)]]
    last = usable[share[usable] == 1][-1] if ends_seated else usable[-1]
    return Placement(playing.motion, station, tuple(seats), int(usable[0]), int(last), stops, ends_seated)


def _has_room(sheet: GoalTracks, playing: Playing, seat: Thing) -> Array:
    """[F] of bool: whether someone could stand on the motion's path, with their arms at their sides."""
    frames, solids, scale = len(playing.motion.path), sheet.scenery.obstacles, sheet.body.scale
    spots = playing.path(np.linspace(0, playing.end, frames))[:, :2]
    least = np.r_[HEELS_CLEAR_M, np.full(frames - 2, CUT_ROOM_M), HEELS_CLEAR_M] * scale
    others = solids.only([name != seat.name for name in solids.names])
    return np.asarray((solids.clearance(spots) > least) & (others.clearance(spots) > ARM_ROOM_M * scale))


def _tried(
    sheet: GoalTracks, motion: Motion, station: Array, seats: Sequence[Seated]
) -> tuple[Playing, Array]:
    """The motion on its seats, and [F] of bool: it is in the furniture or in somebody.

    A shin that is in the seat itself has its foot put further forward.
    """
    body, sittings, whole = sheet.body, tuple(each.sitting for each in seats), motion.seconds * TICKS_PER_S
    ticks, frames = (
        np.linspace(0, whole, math.ceil(whole / TRIAL_TICKS) + 2),
        np.linspace(0, whole, len(motion.path)),
    )
    radii, forward = np.array([body.capsules[part].radius for part in TRIED_PARTS]), 0 * motion.planted
    for _ in range(TRIALS):
        playing = Playing(warped(motion, station, seats, forward), body, station, 0, whole, sittings=sittings)
        pose = Pose(body, playing.path(ticks))
        retarget = Retarget(playing, pose, sheet, ticks, fps=TICKS_PER_S / ticks[1])
        retarget.trunk()
        retarget.legs()
        posed, solids = pose.posed(), sheet.scenery.obstacles.near(pose.path, 1.5 * body.leg)
        depths = solids.depths(np.stack([posed.capsule(part) for part in TRIED_PARTS], axis=1), radii)
        is_seat = np.isin(solids.names, [each.seat.name for each in seats])
        depths[:, : len(SITS_ON), is_seat] = 0
        shins = depths[:, -2:, is_seat].max(axis=2, initial=0) * (retarget.seated > 0)[:, None]
        if shins.max() < GRAZE_M:
            break
        needed = SHIN_LEVER * cover(shins * (shins > GRAZE_M / 2), SPREAD_POSES)
        forward = forward + np.column_stack([np.interp(frames, ticks, each) for each in needed.T])
    retarget.arms()
    posed, radii = pose.posed(), np.array([body.capsules[part].radius for part in ARMS])
    arms = solids.depths(np.stack([posed.capsule(part) for part in ARMS], axis=1), radii)
    # A seated hand may rest on the seat or its arm.
    arms *= (retarget.seated < 1)[:, None, None]
    deepest = np.concatenate([depths, arms], axis=1).max(axis=(1, 2), initial=0)
    return playing, np.interp(frames, ticks, deepest) > GRAZE_M
