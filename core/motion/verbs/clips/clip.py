"""Playing a motion from the library."""

import math
from dataclasses import replace

import numpy as np

from core.base.errors import BadInput
from core.body.rotations import from_angles, to_angles
from core.body.skeleton import INDEX, NECK, SPINE, Array
from core.motion.capture.library import load_motion
from core.motion.capture.motion import Motion
from core.motion.capture.playback import Playing, follow
from core.motion.capture.retarget import Retarget
from core.motion.capture.sittings import find_sittings
from core.motion.solve import trunk
from core.motion.solve.gaze import Gaze
from core.motion.tracks.goal_tracks import TRUNK_COLUMNS, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.pose_buffer import Pose
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.clips.clip_seats import play_seated
from core.motion.verbs.postures.postures import change_posture
from core.program.problems import BadProgram, Problem
from core.program.schema import Beat, ClipSettings, Program
from core.world.curves import TICKS_PER_S
from grammars.vocabulary import FRAME_RATES


def bare_program(motion: Motion, name: str) -> Program:
    """Plays a motion that is in no library, whole and unblended. It can't be written as text or JSON."""
    fitting = [fps for fps in FRAME_RATES if abs(math.remainder(motion.fps, fps)) < 0.2]
    fps = max(fitting or FRAME_RATES)
    beat = Beat("b0", "clip", {"name": name, "motion": motion, "bare": True}, start=0)
    return Program(clip=ClipSettings(fps, round(motion.seconds * fps) + 1), beats=(beat,))


def clip(sheet: GoalTracks, beat: Beat, start: float) -> float:
    footwork, is_bare = sheet.footwork, "bare" in beat.args
    try:
        motion = beat.args.get("motion") or load_motion(beat.args["name"])
    except BadInput as error:
        raise BadProgram([Problem(f"beats[{sheet.program.beats.index(beat)}]", str(error))]) from None
    whole, most = motion.seconds * TICKS_PER_S, sheet.lasting(beat, math.inf)
    playing = Playing(motion, sheet.body, footwork.station, start, whole)
    playing = playing if is_bare else playing.blended(most)
    reached = playing.played * motion.fps / TICKS_PER_S
    if sittings := [each for each in find_sittings(motion) if each.lowering < reached]:
        playing, end = play_seated(sheet, beat, start, motion, sittings)
    elif "on" in beat.args:
        raise Refusal(f"the motion {beat.args['name']!r} does not sit on a seat, so it takes no `on`")
    else:
        start = change_posture(footwork, start, "stand")
        playing = replace(playing, station=footwork.station, start=start)
        follow(footwork, playing, playing.path)
        end = playing.end
    sheet.captures.append(playing)
    # With the trunk taken, talking adds no gestures of the hands.
    middle = (playing.start + playing.end) / 2
    sheet.trunk.append(Phrase(playing.start, [(middle, np.zeros(TRUNK_COLUMNS))], playing.end))
    return max(end, playing.start + sheet.lasting(beat, 0))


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
        retarget.fingers()
        pose.pelvis[inside], pose.local[inside] = part.pelvis, part.local


def _attention(pose: Pose, sheet: GoalTracks, gaze: Gaze, ticks: Array) -> tuple[Array, Array]:
    """The angles that looking, nodding and talking add to the motion's own spine and neck."""
    again, goals = Gaze(sheet, ticks, gaze.partner, pose.posed()), len(sheet.goals)
    carriage, own = trunk.carry(sheet, ticks, 0), to_angles(pose.get(NECK))
    carriage.spine, carriage.head = np.zeros_like(own), own.copy()
    trunk.move_head(carriage, sheet, ticks, again.turn_head_and_chest(carriage))
    # The first look at the goal tracks has already said where the gaze should get to.
    del sheet.goals[goals:]
    gaze.attention = again.attention
    return carriage.spine, np.clip(carriage.head, *trunk.NECK_LIMITS) - own
