"""Moves a speaker's strokes, nods and brows on to the syllables that the voice stresses.

Only their head, face and free arms are retimed, so that feet, seats and held things keep their contacts.
"""

from dataclasses import replace

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import maximum_filter1d

from core.body.rotations import angle_between, length
from core.body.skeleton import INDEX, NECK, SIGN, Array, descendants
from core.motion.base.gesturing import PEAK_S
from core.world.curves import cover
from core.world.performance import Performance
from core.world.pockets import is_pocketed
from core.world.props import prop_of
from grammars.vocabulary import VERBS
from render.voices.placing import same_words
from render.voices.recording import Recording
from render.voices.retime import mixed, turned

RATES = (0.2, 2.4)
"""The slowest and the fastest that a gesture is played in order to land."""
YIELDS_S = 0.3
"""An arm passes between the body's time and the voice's over twice this."""
MOVES_MS, RAISED = 0.25, np.radians(55)
"""Once the hips move this fast, only an arm whose elbow is bent this far is taken to be gesturing."""
IN_HAND_M = 0.25
TOUCHED = {"thing", "person", "door"}


def accented(voiced: Performance, take: Performance, source: Array, recording: Recording) -> Performance:
    """`voiced` is the `take` as it is shown, and `source` [F] has the take's frame for each of its own."""
    if voiced.frames < 4:
        return voiced
    own, clip = take.clips[take.who], voiced.clips[take.who]
    timely, rotations = _timely(take, recording, source), clip.rotations.copy()
    head = descendants(NECK[0])
    rotations[:, head] = turned(own.rotations[:, head], timely)
    for side in SIGN:
        arm, free = descendants(f"clavicle.{side}"), mixed(_freedom(take, side), source)
        frames = np.maximum.accumulate(source + free * (timely - source))
        rotations[:, arm] = turned(own.rotations[:, arm], frames)
    face = mixed(own.face, timely)
    return replace(voiced, clips={**voiced.clips, take.who: replace(clip, rotations=rotations, face=face)})


def landings(take: Performance, recording: Recording) -> list[tuple[float, float]]:
    """For each stress, the seconds at which the take's gesture peaks, and at which the voice has it."""
    assert take.speech
    stresses_s = dict(zip(recording.speech.words, recording.stresses_s, strict=True))
    return [
        (word.start_s + PEAK_S, said.start_s + stresses_s[said])
        for word, said in same_words(take.speech, recording.speech)
        if word.stressed
    ]


def _timely(take: Performance, recording: Recording, source: Array) -> Array:
    """[F]: the take's frames in the voice's time. It leaves `source` only while the line is said."""
    fps, last, speech = take.fps, len(source) - 1, recording.speech
    margin = 2 * YIELDS_S * fps
    first = int(np.clip(speech.start_s * fps - margin, 1, last - 2))
    end = int(np.clip(speech.end_s * fps + margin, first + 1, last - 1))
    knots: list[tuple[float, float]] = [(frame, source[frame]) for frame in range(first + 1)]
    for peak_s, stress_s in landings(take, recording):
        (since, was), frame = knots[-1], stress_s * fps
        if since + 1 < frame < end - 1:
            least, most = was + np.multiply(RATES, frame - since)
            latest, earliest = source[end] - np.multiply(RATES, end - frame)
            wanted = np.clip(np.clip(peak_s * fps, earliest, latest), least, most)
            knots += [(frame, wanted)] * bool(wanted < source[end])
    knots += [(frame, source[frame]) for frame in range(end, last + 1)]
    return np.clip(PchipInterpolator(*np.transpose(knots))(np.arange(last + 1)), 0, take.frames - 1)


def _freedom(take: Performance, side: str) -> Array:
    """[F] from 0 to 1: 0 while the arm holds or touches something, or swings with the legs."""
    clip, frames = take.clips[take.who], np.arange(take.frames)
    shoulder, elbow, wrist = (
        clip.posed.places[:, INDEX[f"{bone}.{side}"]] for bone in ("upperarm01", "lowerarm01", "wrist")
    )
    hips = clip.posed.place("root")
    moves = length(np.diff(hips, axis=0, prepend=hips[:1])) * take.fps > MOVES_MS
    radius = round(YIELDS_S * take.fps)
    bend = maximum_filter1d(angle_between(elbow - shoulder, wrist - elbow), 3 * radius)
    is_tied = moves & (bend < RAISED)
    is_tied |= frames < take.carried.get(take.who, 0)
    for span in take.spans:
        if TOUCHED & set(VERBS[span.verb].needs) or span.verb == "reach":
            is_tied |= (frames >= span.start) & (frames < span.end) & ~moves
    for name, track in take.things.items():
        thing = take.start.set.thing(name)
        if thing and thing.role == "held" and np.ptp(track, axis=0).any():
            gaps = length(track[:, :3] - clip.posed.spot(f"palm.{side}"))
            is_tied |= (gaps < IN_HAND_M + prop_of(thing).middle[2]) & ~is_pocketed(take, name)
    for goal in take.goals:
        # Someone else may take their hand.
        if goal.other == take.who:
            is_tied |= (frames >= goal.first) & (frames <= goal.last)
    return 1 - cover(is_tied.astype(float), radius)
