"""Schedules someone's beats, after whoever stands in their only way has stepped clear."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial

import numpy as np

from core.body.rotations import Y, about_z, length
from core.body.skeleton import Array
from core.motion.schedule import BlockedProgram, schedule
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.paths import route
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import facing
from core.motion.verbs.feet.flow import uses_legs
from core.motion.verbs.feet.travel import arrive, half_width
from core.motion.verbs.people.meeting import NOTICE_TICKS, ask_to_move, stand_in
from core.motion.verbs.places.outline import is_indoors
from core.program.problems import BadProgram
from core.program.schema import Beat
from core.world.performance import Span

AWAY_M = np.arange(0.5, 2.6, 0.2)
PASSING_M, STANDING_M = 0.9, 0.5
"""The room that they look for: from the way that is needed, and from anything else."""
SPOTS_TRIED, EARLY_TICKS = 8, 14


def scheduled(fresh: Callable[[], GoalTracks]) -> tuple[GoalTracks, tuple[Span, ...]]:
    """On the last sheet that `fresh` gives. Raises `BadProgram`."""
    try:
        return (sheet := fresh()), schedule(sheet)
    except BlockedProgram:
        people, me = sheet.scenery.before.people, sheet.scenery.who
        up = [who for who, each in people.items() if who != me and each.present and each.posture == "stand"]
        for movers in [[who] for who in up] + [up] * (len(up) > 1):
            with suppress(BadProgram, Refusal):
                lane, sheet = _lane(fresh(), movers), fresh()
                _clear(sheet, movers, lane)
                return sheet, schedule(sheet)
        raise


def _lane(sheet: GoalTracks, without: Collection[str]) -> Array:
    """Spots [N, 3] of the world by which they would go if those people were not there."""
    sheet.scenery.overlook(without)
    schedule(sheet)
    stations = sheet.footwork.path.at(np.arange(0, max(sheet.footwork.path.ends, 0) + 3, 2))
    return sheet.scenery.me.to_world(stations * [1, 1, 0])


def _clear(sheet: GoalTracks, movers: Collection[str], lane: Array) -> None:
    """Those who are near the lane leave it, and the legs wait for that."""
    first = next(filter(uses_legs, sheet.program.beats), sheet.program.beats[0])
    taken = lane
    for who in movers:
        theirs = stand_in(sheet, who)
        them = theirs.scenery.me
        if length(them.to_own(lane)[:, :2]).min() < PASSING_M:
            spot = them.to_world([*_spot_clear_of(theirs, them.to_own(taken)[:, :2]), 0])
            theirs = ask_to_move(sheet, who, partial(_go, spot, lane[length(lane - spot).argmin()]))
            sheet.footwork.free_at = max(sheet.footwork.free_at, theirs.footwork.free_at - EARLY_TICKS)
            sheet.shared.add(first.id)
            taken = np.vstack([taken, spot])


def _spot_clear_of(theirs: GoalTracks, taken: Array) -> Array:
    here, obstacles = theirs.footwork.station, theirs.scenery.obstacles
    spots = (here + np.multiply.outer(AWAY_M, about_z(np.radians(np.arange(0, 360, 15))) @ -Y)).reshape(-1, 3)
    spots = spots[is_indoors(theirs.scenery, spots, STANDING_M), :2]
    lacking = np.maximum(PASSING_M - length(spots[:, None] - taken).min(axis=1), 0)
    lacking += 2 * np.maximum(STANDING_M - obstacles.clearance(spots), 0)
    for spot in spots[np.argsort(10 * lacking + length(spots - here[:2]))[:SPOTS_TRIED]]:
        if route(obstacles, here[:2], spot, half_width(theirs.body)) is not None:
            return spot
    raise Refusal("there is nowhere to make way")


def _go(spot: Array, faced: Array, theirs: GoalTracks) -> None:
    """Both are in the world. If another in the same move has since shut them in, they stay."""
    footwork, (spot, faced) = theirs.footwork, theirs.scenery.me.to_own(np.array([spot, faced]))[:, :2]
    with suppress(Refusal):
        start, walk = max(NOTICE_TICKS, footwork.free_at), Beat("way", "walk_to", {})
        footwork.free_at = arrive(theirs, walk, start, spot, facing(spot, faced), "the side")
