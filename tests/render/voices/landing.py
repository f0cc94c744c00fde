"""How far a speaker's gestures fall from the stresses of their voice, measured on the clips and the sound."""

from contextlib import closing
from itertools import pairwise

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.signal import butter, find_peaks, sosfiltfilt

from core.body.rotations import angle_between, inverse, to_angles
from core.motion.base.gesturing import PEAK_S
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.world.speech import estimate_speech
from render.sound.sampling import RATE
from render.sound.soundtrack import Soundtrack
from render.voices.dubbing import Dubbing

OF_A_STRESS = 2.5
"""In frames. A peak of the take that is further than this from a stress is some other movement."""
LEAST = {"nod": np.radians(1), "stroke": np.radians(4)}


def conversation(world, *script):
    """Each of the script is a program's beats and a line. The first two people take turns."""
    moves, pair = [], list(world.people)[:2]
    for number, (beats, line) in enumerate(script):
        before, (who, to) = moves[-1] if moves else None, pair[:: -1 if number % 2 else 1]
        world = world if before is None else before.handoff.world if before.handoff else before.end
        moves.append(
            compile_program(read_program(beats), who, world, estimate_speech(line), to, before=before)
        )
    return [*(a.before(b.start.time_s) for a, b in pairwise(moves)), moves[-1]]


def dubbed(moves, voices):
    """The voiced moves, each one's recording, and the whole sound."""
    looks = {who: clip.body.look for who, clip in moves[0].clips.items()}
    with closing(Dubbing(moves, looks, voices)) as dubbing:
        frames = dubbing.record(lambda _: None, print)
        soundtrack = Soundtrack(effects=False)
        track = [soundtrack.mix(move, dubbing.voices(number)) for number, move in enumerate(dubbing.moves)]
        voiced, recordings = list(dubbing.moves), [dubbing._dub(move).recordings[move.who] for move in moves]
    assert frames == sum(each.frames for each in voiced)
    return voiced, recordings, np.concatenate(track) / 2**15


def _tracks(move):
    posed = move.clips[move.who].posed
    yield "nod", to_angles(inverse(posed.turn("spine01")) @ posed.turn("head"))[:, 0]
    for side in "LR":
        shoulder, elbow, wrist = (
            posed.place(f"{bone}.{side}") for bone in ("upperarm01", "lowerarm01", "wrist")
        )
        yield "stroke", -angle_between(elbow - shoulder, wrist - elbow)


def misses(take, voiced, recording):
    """For each nod and stroke that the take has on a stress: its kind, and how many frames late it is shown.

    A nod peaks where the head is lowest, and a stroke where the elbow is straightest.
    """
    said = [
        word.start_s + stress
        for word, stress in zip(recording.speech.words, recording.stresses_s, strict=True)
        if word.stressed
    ]
    planned = [word.start_s + PEAK_S for word in take.speech.words if word.stressed]
    for (kind, before), (_, after) in zip(_tracks(take), _tracks(voiced), strict=True):
        was, now = (
            find_peaks(before, prominence=LEAST[kind])[0],
            find_peaks(after, prominence=LEAST[kind] / 2)[0],
        )
        for planned_s, said_s in zip(planned, said, strict=True):
            if (np.abs(was - planned_s * take.fps) <= OF_A_STRESS).any():
                yield kind, min(now - said_s * take.fps, key=abs, default=np.inf)


def loudness(sound):
    return np.sqrt(np.maximum(uniform_filter1d(sound**2, RATE // 100), 0))


def from_loudest_s(recording):
    """For each stress, the time from it to the loudest moment of the vowels' band within 0.13 s of it."""
    band = sosfiltfilt(butter(4, [300, 2500], "band", fs=RATE, output="sos"), recording.samples / 2**15)
    power, reach = uniform_filter1d(band**2, RATE // 25), round(0.13 * RATE)
    for word, stress_s in zip(recording.speech.words, recording.stresses_s, strict=True):
        at = round((word.start_s + stress_s) * RATE)
        if word.stressed:
            yield (max(at - reach, 0) + power[max(at - reach, 0) : at + reach].argmax() - at) / RATE


def gaps_s(moves):
    """Between each line and the next."""
    return np.array([a.seconds - a.speech.end_s + b.speech.start_s for a, b in pairwise(moves)])
