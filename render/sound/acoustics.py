"""Where a sound seems to be: in the room, beyond its wall, or close to the ear."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.body.skeleton import Array
from core.world.move import Unseen
from core.world.things import Set
from render.sound.synthesis import band, convolved, decay, gain, layered, noise

ECHO_S = {"carpet": 0.25, "tiles": 0.5}
USUAL_ECHO_S, FIRST_ECHO_S = 0.38, 0.012
IN_THE_ROOM_DB, NEXT_DOOR_DB = -19, -5
"""The reverberation, against the sound itself."""
WALL_HZ, WALL_DB = 1500, -5
CLOSE_HZ, CLOSE_DB = 220, -8
"""A microphone that is close adds this much of what is below that."""


@dataclass(frozen=True, eq=False)
class Voiced:
    """A line's sound, from the start of its move."""

    sound: Array
    unseen: Unseen | None = None


@lru_cache(8)
def _echo(seconds: float) -> Array:
    """An impulse response with unit energy."""
    tail = noise(np.random.default_rng(0), seconds, 150, 4000) * decay(seconds, 0.005)
    return layered((FIRST_ECHO_S, tail / np.linalg.norm(tail)))


def _with_echo(sound: Array, seconds: float, db: float) -> Array:
    return layered(sound, gain(db) * convolved(sound, _echo(seconds)))


def in_the_set(sound: Array, stage: Set) -> Array:
    """A room adds its reverberation, and the open air adds nothing."""
    if stage.room is None or not len(sound):
        return sound
    return _with_echo(sound, ECHO_S.get(stage.flooring or "", USUAL_ECHO_S), IN_THE_ROOM_DB)


def through_a_wall(sound: Array) -> Array:
    """Quieter, duller, and with the next room's reverberation. Words can still be made out."""
    return gain(WALL_DB) * _with_echo(band(sound, 0, WALL_HZ), 0.5, NEXT_DOOR_DB)


def close_up(sound: Array) -> Array:
    return sound + gain(CLOSE_DB) * band(sound, 0, CLOSE_HZ)
