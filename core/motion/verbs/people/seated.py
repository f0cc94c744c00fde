"""Two people come within reach of each other without anyone leaving a seat."""

import math
from functools import partial

from core.body.rotations import wrap
from core.body.skeleton import Array
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import facing, spot_near
from core.motion.verbs.feet.travel import arrive
from core.motion.verbs.people.meeting import NOTICE_TICKS, ask_to_move, stand_in
from core.program.schema import Beat

BESIDE_A_TABLE = math.radians(72)
COMES_OVER_M = 2.4
"""Someone standing within this of a sitter goes to them. To anyone further off, the sitter goes."""


def have_them_come(
    sheet: GoalTracks, beat: Beat, start: float, who: str, shoulders: Array, apart_m: float
) -> float:
    """Someone standing near steps up to the sitter, whose `shoulders` are there. Returns when they have."""
    scenery, theirs = sheet.scenery, stand_in(sheet, who)
    goal, other = theirs.scenery.me.to_own(scenery.me.to_world(shoulders)), scenery.world.people[who]
    # They find their way by where the sitter was as the move began.
    has_moved = scenery.me.support != scenery.seat
    if (
        has_moved
        or other.posture != "stand"
        or math.dist(goal[:2], theirs.footwork.station[:2]) > COMES_OVER_M
    ):
        return start
    front = scenery.me.heading + sheet.footwork.station[2] - theirs.scenery.me.heading
    if sheet.footwork.perch and sheet.footwork.perch.back_m:
        # The table is before them, so the other comes to their side.
        bearing = float(wrap(facing(goal, theirs.footwork.station) - front))
        front += math.copysign(BESIDE_A_TABLE, bearing)
    try:
        spot = spot_near(theirs, goal, [apart_m, apart_m + 0.1, apart_m + 0.2], "them", front, within=0.95)
    except Refusal:
        return start
    walk = partial(_walk_up, Beat(beat.id, "walk_to", {}), spot, facing(spot, goal), start + NOTICE_TICKS)
    return ask_to_move(sheet, who, walk).footwork.free_at - 2 * NOTICE_TICKS


def _walk_up(beat: Beat, spot: Array, heading: float, tick: float, sheet: GoalTracks) -> None:
    footwork = sheet.footwork
    footwork.free_at = arrive(sheet, beat, max(tick, footwork.free_at), spot, heading, "them")
