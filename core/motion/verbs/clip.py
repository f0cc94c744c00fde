"""Playing a motion from the library."""

import math
from itertools import pairwise

import numpy as np

from core.base.errors import BadInput
from core.body.rotations import from_angles, to_angles
from core.body.skeleton import INDEX, NECK, SIGN, SPINE, Array
from core.motion.capture.library import load_motion
from core.motion.capture.motion import Motion
from core.motion.capture.playback import Playing
from core.motion.capture.retarget import Retarget
from core.motion.solve import trunk
from core.motion.solve.gaze import Gaze
from core.motion.tracks.footwork import Footstep
from core.motion.tracks.goal_tracks import TRUNK_COLUMNS, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.pose_buffer import Pose
from core.motion.verbs.postures import change_posture
from core.program.problems import BadProgram, Problem
from core.program.schema import Beat, ClipSettings, Program
from core.world.curves import SAME_TICK, TICKS_PER_S
from grammars.vocabulary import FRAME_RATES

KEY_TICKS = 2
"""Between the keys of the path."""


def bare_program(motion: Motion, name: str, fps: int | None = None) -> Program:
    """Plays a motion that is in no library, whole and unblended. It can't be written as text or JSON."""
    fitting = [rate for rate in FRAME_RATES if abs(math.remainder(motion.fps, rate)) < 0.2]
    fps = fps or max(fitting or FRAME_RATES)
    beat = Beat("b0", "clip", {"name": name, "motion": motion}, start=0)
    return Program(clip=ClipSettings(fps, round(motion.seconds * fps) + 1), beats=(beat,))


def clip(sheet: GoalTracks, beat: Beat, start: float) -> float:
    footwork = sheet.footwork
    start = change_posture(footwork, start, "stand")
    if motion := beat.args.get("motion"):
        playing = Playing(motion, sheet.body, footwork.station, start, motion.seconds * TICKS_PER_S)
    else:
        try:
            motion = load_motion(beat.args["name"])
        except BadInput as error:
            raise BadProgram([Problem(f"beats[{sheet.program.beats.index(beat)}]", str(error))]) from None
        playing = Playing.blended(motion, sheet.body, footwork.station, start, sheet.lasting(beat, math.inf))
    sheet.captures.append(playing)
    _follow(sheet, playing)
    # With the trunk taken, talking adds no gestures of the hands.
    sheet.trunk.append(Phrase(start, [((start + playing.end) / 2, np.zeros(TRUNK_COLUMNS))], playing.end))
    return max(playing.end, start + sheet.lasting(beat, 0))


def _follow(sheet: GoalTracks, playing: Playing) -> None:
    """Take the path along the motion's, and the compiler's own feet with it, unseen, to where it ends."""
    footwork = sheet.footwork
    footwork.rest_until(playing.start)
    ticks = np.linspace(playing.start, playing.end, math.ceil((playing.end - playing.start) / KEY_TICKS) + 1)
    for tick, station in zip(ticks, playing.path(ticks), strict=True):
        footwork.path.key(tick, station)
    footwork.station, footwork.underway = footwork.path.last, None
    first, last = playing.start + playing.leads[0], playing.end - playing.leads[1]
    ticks = np.linspace(first, max(last, first + SAME_TICK), max(2, round((last - first) / KEY_TICKS)))
    for (lift, land), station in zip(
        pairwise(ticks), [*playing.path(ticks)[1:-1], footwork.station], strict=True
    ):
        for side in SIGN:
            footwork.steps[side].append(Footstep(lift, land, footwork.plant(side, station), 0))


def play_over(pose: Pose, sheet: GoalTracks, gaze: Gaze, ticks: Array) -> None:
    parts = []
    for playing in sheet.captures:
        # One that is not blended is all that there is.
        inside = (ticks > playing.start) & (ticks < playing.end) | (not playing.gather)
        if inside.any():
            part = Pose(pose.body, pose.path[inside])
            part.pelvis, part.local = pose.pelvis[inside], pose.local[inside]
            parts.append((inside, retarget := Retarget(playing, part, sheet, ticks[inside])))
            retarget.trunk()
            pose.pelvis[inside], pose.local[inside] = part.pelvis, part.local
    spine, neck = _attention(pose, sheet, gaze, ticks)
    for inside, retarget in parts:
        part, share = retarget.pose, retarget.share[:, None]
        for bones, shares, turn in ((SPINE, trunk.SPINE_SHARES, spine), (NECK, trunk.NECK_SHARES, neck)):
            columns = [INDEX[bone] for bone in bones]
            played = part.local[:, columns]
            part.spread(bones, from_angles(share * turn[inside]), shares)
            part.local[:, columns] = part.local[:, columns] @ played
        retarget.legs()
        retarget.arms()
        pose.pelvis[inside], pose.local[inside] = part.pelvis, part.local


def _attention(pose: Pose, sheet: GoalTracks, gaze: Gaze, ticks: Array) -> tuple[Array, Array]:
    """The angles that looking, nodding and talking add to the motion's own spine and neck."""
    again, goals = Gaze(sheet, ticks, gaze.partner, pose.posed()), len(sheet.goals)
    carriage, own = trunk.carry(sheet, ticks, 0), to_angles(pose.get(NECK))
    carriage.spine, carriage.head = np.zeros_like(own), own.copy()
    again.turn_head_and_chest(carriage)
    trunk.move_head(carriage, sheet, ticks)
    # The first look at the goal tracks has already said where the gaze should get to.
    del sheet.goals[goals:]
    gaze.attention = again.attention
    return carriage.spine, np.clip(carriage.head, *trunk.NECK_LIMITS) - own
