"""Puts a body in the posture in which the last move left it."""

from contextlib import suppress

from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.held_pose import LIE
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.lean import settle_against
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.postures.seat_fit import sit_down
from core.motion.verbs.postures.seats import perch_on
from core.motion.verbs.postures.settling import assume

LONG_AGO = -1000


def resume_posture(sheet: GoalTracks) -> None:
    scenery, me = sheet.scenery, sheet.scenery.me
    if seat := scenery.seat:
        sit_down(sheet.footwork, LONG_AGO, perch_on(scenery, scenery.thing(seat)))
    elif me.demeanour.leaning and me.posture == "stand":
        settle_against(sheet, LONG_AGO, me.demeanour.leaning)
    else:
        is_prone = me.posture == "lie" and me.tail is not None and me.tail.posed.turn("root")[-1, 2, 1] > 0
        change_posture(sheet.footwork, LONG_AGO, "prone" if is_prone else me.posture)
    pose = LIE if scenery.seat and me.posture == "lie" else me.demeanour.pose
    if pose and (pose == LIE) == (me.posture == "lie") and (scenery.seat or me.posture == "sit"):
        # A pose for which a change to the set has left no room is given up.
        with suppress(Refusal):
            assume(sheet, LONG_AGO / 2, pose, me.demeanour.pose_on)
