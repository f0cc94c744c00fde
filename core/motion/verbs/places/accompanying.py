"""Two people walk to one place together."""

from functools import partial

import numpy as np

from core.body.rotations import length
from core.body.skeleton import Array
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import facing, setting_off
from core.motion.verbs.feet.travel import arrive, half_width, want_place
from core.motion.verbs.people.meeting import ask_to_move, stand_in, station_of
from core.motion.verbs.places.outline import Outline, best_reachable, is_indoors
from core.program.schema import Beat
from core.world.solids import Solids

GAPS_M, ROOM_M, SIDE_BY_SIDE_M = np.arange(0.6, 2.2, 0.2), 0.42, 0.85
PASSING = 1.12
"""As they walk they keep this share of their two half widths apart."""
WAITS_TICKS = (3, 10, 18, 28, 40, 56, 80)


def accompany(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """The other sets off as soon as they can without the two running into each other."""
    scenery, target = sheet.scenery, Outline.of(sheet.scenery, beat.args["target"])
    who, other = scenery.person(beat.args["with"])
    mine, theirs = _spots(sheet, target, station_of(stand_in(sheet, who), sheet))
    end = arrive(sheet, beat, start, mine[:2], facing(mine, target.point), target.words)
    want_place(sheet, end, mine[:2])
    places = scenery.me.to_world(np.array([theirs, mine, target.point]))
    least = PASSING * (half_width(sheet.body) + half_width(other.body))
    for tick in (*(start + each for each in WAITS_TICKS if start + each < end), end):
        walk = partial(_walk, beat.id, tick, places, target.words, scenery.me.name)
        walk(trial := stand_in(sheet, who))
        ticks = np.arange(start, max(end, trial.footwork.free_at), 2)
        paths = (
            each.scenery.me.to_world(each.footwork.path.at(ticks) * [1, 1, 0]) for each in (sheet, trial)
        )
        if (apart := length(np.subtract(*paths))).min() >= min(least, apart[0] - 0.01):
            break
    return max(end, ask_to_move(sheet, who, walk).footwork.free_at)


def _spots(sheet: GoalTracks, target: Outline, theirs: Array) -> tuple[Array, Array]:
    """One for each, side by side."""
    scenery, (here, obstacles), (edges, out) = sheet.scenery, setting_off(sheet), target.edges()
    spots, gaps = (edges + GAPS_M[:, None, None] * out).reshape(-1, 3), np.repeat(GAPS_M, len(edges))
    fits = is_indoors(scenery, spots) & (obstacles.clearance(spots) > ROOM_M)
    spots, gaps = spots[fits], gaps[fits]
    if not len(spots):
        raise Refusal(f"there is no room near {target.words}")
    mine, others = (4 * gaps + length(spots[:, :2] - each[:2]) for each in (here, theirs))
    apart = length(spots[:, None] - spots)
    costs = np.where(apart >= SIDE_BY_SIDE_M, mine[:, None] + others + 4 * apart, np.inf)
    best = best_reachable(sheet, spots, costs.min(axis=1), f"near {target.words} for two")
    return spots[best], spots[costs[best].argmin()]


def _walk(beat: str, tick: float, places: Array, what: str, name: str, sheet: GoalTracks) -> None:
    """`places` are in the world: their own spot, their companion's, and what they go to."""
    scenery, footwork = sheet.scenery, sheet.footwork
    spot, (x, y, _), point = scenery.me.to_own(places)
    fences, radius = scenery.fences, half_width(sheet.body)
    scenery.fences = fences + Solids.of(
        [(name or "someone", (x, y, 2 * radius, 2 * radius, 0, 2), 0.0, radius)]
    )
    start = max(tick, footwork.free_at)
    footwork.free_at = arrive(sheet, Beat(beat, "walk_to"), start, spot[:2], facing(spot, point), what)
    scenery.fences = fences
