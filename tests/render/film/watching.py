"""Reads a finished film back as a player does, and measures how far its sound is from its mouths."""

import subprocess
from dataclasses import replace
from itertools import islice

import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe
from scipy.ndimage import uniform_filter1d
from scipy.signal import butter, sosfiltfilt

from render.camera import View, aim
from render.shots import plan_shots

HEARD_RATE = 16_000
VOWEL_BAND_HZ = (400, 3000)
MOUTH_RADIUS_M = 0.04
LEAST_RADIUS_PIXELS = 4
"""A smaller mouth is lost in the encoder's noise, and then matches a neighbouring syllable as well."""
LAGS_S = np.arange(-0.3, 0.3001, 0.004)


def run_ffmpeg(*arguments):
    return subprocess.run([get_ffmpeg_exe(), "-nostdin", *map(str, arguments)], capture_output=True)


def described(film):
    return run_ffmpeg("-i", film).stderr.decode()


def pictures(film, size, first=0, end=10**9, fps=24):
    chosen = f"fps={fps}:start_time=0,trim=start_frame={first}:end_frame={end}"
    out = run_ffmpeg(
        "-i", film, "-vf", chosen, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"
    )
    return np.frombuffer(out.stdout, np.uint8).reshape(-1, size[1], size[0], 3)


def sound(film):
    """From time 0, as the file's own timestamps place it."""
    placed = f"aresample={HEARD_RATE}:async=1:min_hard_comp=0.001:first_pts=0"
    return np.frombuffer(run_ffmpeg("-i", film, "-af", placed, "-f", "f32le", "-").stdout, np.float32)


def shifted(film, seconds, file):
    """The same film with its sound so much later."""
    late = ("-itsoffset", seconds, "-i", film)
    run_ffmpeg("-i", film, *late, "-map", "0:v", "-map", "1:a", "-c", "copy", "-y", file).check_returncode()
    return file


def readable(moves, size):
    """The numbers of the moves whose speaker's mouth is large enough to measure, for most of the line."""
    for number, (move, shots) in enumerate(zip(moves, plan_shots(moves, size[0] / size[1]), strict=True)):
        camera, spoken = aim(move, View(shots=shots), size), range(round(move.speech.end_s * move.fps))
        if np.median([MOUTH_RADIUS_M / camera.pixel_m(frame) for frame in spoken]) >= LEAST_RADIUS_PIXELS:
            yield number


def mouth_seen(studio, film, size, moves, number):
    """The times of a move's frames in the film, and how far each one's mouth is from a silent one.

    The pixels round the speaker's mouth are compared with the same frame drawn with no speech at all.
    """
    move, start = moves[number], sum(each.frames for each in moves[:number])
    view = View(shots=next(islice(plan_shots(moves, size[0] / size[1]), number, None)))
    camera, mouth = aim(move, view, size), move.clips[move.who].posed.spot("mouth")
    frames = range(min(round((move.speech.end_s + 0.3) * move.fps), move.frames))
    filmed = pictures(film, size, start, start + len(frames), move.fps)
    silent = studio.frames(replace(move, speech=None), frames, size, view)
    openness = np.zeros(len(frames))
    for frame, (one, other) in enumerate(zip(filmed, silent, strict=True)):
        if seen := camera.project(frame, mouth[frame]):
            radius = max(MOUTH_RADIUS_M / camera.pixel_m(frame), 1.5)
            patch = tuple(slice(max(round(at - radius), 0), round(at + radius)) for at in seen[::-1])
            openness[frame] = np.abs(one[patch].astype(float) - other[patch]).mean()
    for shot in view.shots:
        if len(part := openness[shot.first : shot.end]):
            part -= part.mean()
    return (start + np.array(frames)) / move.fps, openness


def sound_lag_s(film, times, openness):
    """By how much the vowels' loudness follows the mouth, and how well the two then agree, up to 1."""
    vowels = sosfiltfilt(butter(2, VOWEL_BAND_HZ, "band", fs=HEARD_RATE, output="sos"), sound(film))
    loudness = np.maximum(uniform_filter1d(vowels**2, HEARD_RATE // 25), 0) ** 0.3
    heard = (
        loudness[np.clip(((times + lag) * HEARD_RATE).astype(int), 0, len(loudness) - 1)] for lag in LAGS_S
    )
    fits = [np.corrcoef(each, openness)[0, 1] for each in heard]
    return float(LAGS_S[np.argmax(fits)]), float(max(fits))
