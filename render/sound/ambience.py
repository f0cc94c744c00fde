"""A set's room tone, as a loop. It follows from what the set has, so a user's own set gets one too."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from core.body.skeleton import Array
from core.world.things import Set
from core.world.time_of_day import time_of
from render.sound.sampling import RATE
from render.sound.spot_effects import tick
from render.sound.synthesis import burst, gain, gate, layered, noise, peaking, rms, times, tone, wander

LOOP_S = 20
GREENERY = {"tree", "hedge", "flowers"}


@dataclass(frozen=True)
class Ambience:
    is_room: bool
    is_night: bool
    rains: bool
    is_green: bool
    hums: bool
    ticks: bool

    @classmethod
    def of(cls, stage: Set) -> "Ambience | None":
        """None for a bare stage in dry weather."""
        if not (stage.room or stage.things or stage.flooring or stage.weather):
            return None
        kinds = {each.kind for each in stage.things}
        return cls(
            stage.room is not None,
            time_of(stage) == "night" or stage.background == "night",
            stage.weather == "rain",
            stage.flooring == "grass" or bool(kinds & GREENERY),
            bool(kinds & {"fridge", "computer", "bottle_shelf"}),
            "clock" in kinds,
        )


def room_tone(ambience: Ambience | None, first: int, count: int) -> Array:
    """So many samples, from that one of the scene on."""
    if ambience is None:
        return np.zeros(count)
    return _loop(ambience).take(np.arange(first, first + count), mode="wrap").astype(float)


@lru_cache(4)
def _loop(ambience: Ambience) -> Array:
    """Levels are root mean squares, in dB below full scale. A spoken line's is −18."""
    rng, night = np.random.default_rng(1), ambience.is_night
    if ambience.is_room:
        parts = [_at(noise(rng, LOOP_S, 60, 400, 1), -61 if night else -58)]
        parts += [] if night else [_at(_swelling(rng, 70, 350), -56)]
    else:
        parts = [_at(_swelling(rng, 90, 700 if ambience.is_green else 300), -52 if night else -47)]
        if ambience.is_green and not ambience.rains:
            parts.append(_at(_crickets(rng), -51) if night else _at(_birds(rng), -50))
    if ambience.rains:
        parts.append(_at(_rain(rng, 1400), -48) if ambience.is_room else _at(_rain(rng, 7000), -41))
    if ambience.hums:
        parts.append(_at(tone(np.full(LOOP_S * RATE, 60.0), (0.4, 1, 0.3, 0.3)), -59))
    if ambience.ticks:
        parts.append(peaking(layered(*((at_s, tick(rng, bool(at_s % 2))) for at_s in range(LOOP_S))), -42))
    whole, loop = layered(*parts), LOOP_S * RATE
    whole[: len(whole) - loop] += whole[loop:]
    return whole[:loop].astype(np.float32)


def _at(sound: Array, db: float) -> Array:
    return sound * gain(db) / rms(sound)


def _swelling(rng: Generator, low: float, high: float) -> Array:
    """Wind, or far traffic."""
    return noise(rng, LOOP_S, low, high) * (0.5 + wander(rng, LOOP_S, 0.4))


def _rain(rng: Generator, high: float) -> Array:
    """A hiss, and single drops. A room keeps out what is above `high`."""
    drops = [burst(rng, 0.02, high / 3, high * rng.uniform(0.6, 1.3)) for _ in range(12)]
    moments = rng.uniform(0, LOOP_S, 60 * LOOP_S)
    patter = layered(*((at_s, 7 * rng.random() ** 4 * drops[rng.integers(12)]) for at_s in moments))
    return layered(noise(rng, LOOP_S, high / 9, high) * (0.8 + 0.3 * wander(rng, LOOP_S, 0.5)), patter)


def _birds(rng: Generator) -> Array:
    calls = [np.zeros(LOOP_S * RATE)]
    for start_s in np.arange(0, LOOP_S, 2.5) + rng.uniform(0, 1.5, 8):
        seconds, hz, loud = rng.uniform(0.06, 0.14), rng.uniform(2600, 4200), rng.uniform(0.4, 1)
        sweep = hz + rng.uniform(-900, 1100) * np.sin(2.2 * times(seconds) / seconds)
        chirp = loud * tone(sweep, (1, 0.08)) * gate(seconds, 0.015, 0.03)
        calls.append(layered(*((start_s + 1.6 * seconds * n, chirp) for n in range(rng.integers(2, 6)))))
    return layered(*calls)


def _crickets(rng: Generator) -> Array:
    at = times(LOOP_S)
    return layered(
        *(
            loud * np.sin(2 * np.pi * hz * at) * np.sin(np.pi * 30 * at) ** 2 * _chirping(rng, at, often)
            for hz, often, loud in ((4300, 2.1, 1), (4750, 1.65, 0.5))
        )
    )


def _chirping(rng: Generator, at: Array, often: float) -> Array:
    return np.asarray(np.clip(3 * np.sin(2 * np.pi * (often * at + rng.random())) - 1.5, 0, 1))
