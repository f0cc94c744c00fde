"""The parts that sounds are made of: noise, ringing modes, envelopes and filters. Full scale is 1."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.random import Generator
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq

from core.body.skeleton import Array
from render.sound.sampling import RATE

FILTER_TAIL = 1024


def times(seconds: float) -> Array:
    return np.arange(max(round(seconds * RATE), 1)) / RATE


def gain(db: float) -> float:
    return float(10 ** (db / 20))


def rms(sound: Array) -> float:
    return float(np.sqrt(np.mean(np.square(sound)))) if len(sound) else 0.0


def peaking(sound: Array, db: float) -> Array:
    """With its highest sample at that level."""
    return sound * gain(db) / max(float(np.abs(sound).max()), 1e-9)


def _response(count: int, low: float, high: float, order: int) -> Array:
    hz = np.maximum(rfftfreq(count, 1 / RATE), 1e-3)
    return np.asarray(((1 + (low / hz) ** (2 * order)) * (1 + (hz / high) ** (2 * order))) ** -0.5)


def band(sound: Array, low: float = 0, high: float = np.inf, order: int = 2) -> Array:
    """What lies between these frequencies, with no delay."""
    count = next_fast_len(len(sound) + FILTER_TAIL, real=True)
    return np.asarray(irfft(rfft(sound, count) * _response(count, low, high, order), count)[: len(sound)])


def noise(rng: Generator, seconds: float, low: float = 0, high: float = np.inf, order: int = 2) -> Array:
    """With a root mean square of 1. Its end joins its start, so it can be looped."""
    count = len(times(seconds))
    made = irfft(rfft(rng.standard_normal(count)) * _response(count, low, high, order), count)
    return np.asarray(made / max(rms(made), 1e-9))


def decay(seconds: float, attack_s: float = 0.001) -> Array:
    """An envelope that falls by 60 dB in that time."""
    at = times(seconds)
    return np.asarray(np.minimum(at / attack_s, 1) * 1e-3 ** (at / seconds))


def gate(seconds: float, rise_s: float, fall_s: float) -> Array:
    """An envelope that rises, holds and falls."""
    at = times(seconds)
    return np.asarray(np.clip(np.minimum(at / rise_s, (at[-1] - at) / fall_s), 0, 1))


def burst(rng: Generator, seconds: float, low: float, high: float, attack_s: float = 0.001) -> Array:
    """Noise that dies away, as from a blow. Its peak is about 1."""
    return noise(rng, seconds, low, high) * decay(seconds, attack_s) / 2


def ring(hz: Sequence[float] | Array, seconds: float) -> Array:
    """A struck body. Each higher mode is weaker, and dies sooner."""
    at = times(seconds)
    modes = (
        np.sin(2 * np.pi * each * at) * 1e-3 ** (at / seconds * (1 + 0.4 * number)) / (1 + 0.6 * number)
        for number, each in enumerate(hz)
        if each < RATE / 2
    )
    return np.asarray(sum(modes, np.zeros(len(at))) * np.minimum(at / 0.0004, 1))


def tone(hz: Array, harmonics: Iterable[float] = (1,)) -> Array:
    """`hz` has the frequency at each sample, and `harmonics` the strength of each multiple of it."""
    phase = 2 * np.pi * np.cumsum(hz) / RATE
    return np.asarray(sum(each * np.sin(number * phase) for number, each in enumerate(harmonics, 1)))


def wander(rng: Generator, seconds: float, hz: float) -> Array:
    """From 0 to 1, at random, changing about so often. It can be looped."""
    count = max(round(seconds * hz), 2)
    return np.interp(times(seconds) / seconds * count, np.arange(count), rng.random(count), period=count)


def layered(*sounds: Array | tuple[float, Array]) -> Array:
    """Their sum. Each starts at once, or at the second that comes with it."""
    placed = [each if isinstance(each, tuple) else (0.0, each) for each in sounds]
    starts = [round(at_s * RATE) for at_s, _ in placed]
    ends = (start + len(sound) for start, (_, sound) in zip(starts, placed, strict=True))
    whole = np.zeros(max([0, *ends]))
    for start, (_, sound) in zip(starts, placed, strict=True):
        sound = sound[max(-start, 0) :]
        whole[max(start, 0) :][: len(sound)] += sound
    return whole


def convolved(sound: Array, response: Array) -> Array:
    whole = len(sound) + len(response) - 1
    count = next_fast_len(whole, real=True)
    return np.asarray(irfft(rfft(sound, count) * rfft(response, count), count)[:whole])
