"""Mixes each move's voices, effects and room tone, so that the moves join into one track."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import minimum_filter1d, uniform_filter1d

from core.body.skeleton import Array
from core.world.performance import Performance
from render.film.transitions import brightness, transition_frames
from render.sound.acoustics import Voiced, close_up, in_the_set, through_a_wall
from render.sound.ambience import Ambience, room_tone
from render.sound.foley import RECIPES, Hit
from render.sound.sampling import RATE
from render.sound.spot_effects import SPOT_EFFECTS
from render.sound.spotting import hits_of
from render.sound.synthesis import gain, layered, rms

FULL_SCALE = np.iinfo(np.int16).max
KNEE, CEILING = 0.7, 0.89
"""Above the first, peaks are rounded off towards the second, which leaves the encoder 1 dB to overshoot."""
ONSET_S, CUT_S = 0.0003, 0.02
"""A sound rises over the first, and fades over the second if it is cut off, so that it does not click."""
UNDER_DB, DUCKING_S = 12, 0.3
"""While a line is spoken, all else is kept this far below it, as measured over that long."""
SPOKEN = 0.1
"""A line is being spoken where it has this share of its greatest loudness."""


def sound_of(hit: Hit, rng: np.random.Generator) -> Array:
    sound = hit.strength * (SPOT_EFFECTS if hit.is_called else RECIPES)[hit.name](rng, hit)
    sound = through_a_wall(sound) if hit.is_off else sound
    return sound * _ramp(len(sound), ONSET_S)


def effects_of(move: Performance) -> Array:
    """From the move's start. The last of them may ring on past its end."""
    rng = np.random.default_rng(round(move.start.time_s * RATE))
    sounds = layered(*((hit.at_s, sound_of(hit, rng)) for hit in hits_of(move)))
    return in_the_set(sounds, move.start.set)


def limited(sound: Array) -> NDArray[np.int16]:
    """As 16-bit samples that never clip."""
    over = np.maximum(np.abs(sound) - KNEE, 0)
    rounded = sound - np.sign(sound) * (over - (CEILING - KNEE) * np.tanh(over / (CEILING - KNEE)))
    return np.asarray(np.round(rounded * FULL_SCALE), dtype=np.int16)


class Soundtrack:
    """Give it moves in order. It holds only what rings on from one into the next."""

    def __init__(self, effects: bool = True) -> None:
        self._effects = effects
        self._frames = self._samples = 0
        self._ambience: Ambience | None = None
        self._ringing: Array = np.zeros(0)
        self._speaking: Array = np.zeros(0)
        self._ducked = 1.0

    def mix(self, move: Performance, voices: Sequence[Voiced], is_last: bool = False) -> NDArray[np.int16]:
        """The move's samples at `RATE`, as many as it lasts."""
        self._frames += move.frames
        # Counted from the film's start, so that rounding never adds up.
        count = round(self._frames * RATE / move.fps) - self._samples
        spoken = layered(*(self._placed(each, move) for each in voices), self._speaking, np.zeros(count))
        sound, self._speaking = spoken[:count], spoken[count:]
        if self._effects:
            bed = self._bed(move, count)
            sound = sound + bed * self._ducking(bed, sound)
        self._samples += count
        return limited(sound * _ramp(count, CUT_S)[::-1] if is_last else sound)

    def rest(self) -> NDArray[np.int16]:
        """What still rings after the last move."""
        return limited(layered(self._ringing, self._speaking))

    def _placed(self, voice: Voiced, move: Performance) -> Array:
        """A voice-over is close and dry, and a voice off is beyond the wall."""
        if voice.unseen:
            return close_up(voice.sound) if voice.unseen == "over" else through_a_wall(voice.sound)
        return in_the_set(voice.sound, move.start.set) if self._effects else voice.sound

    def _bed(self, move: Performance, count: int) -> Array:
        """The effects and the room tone. They are cut, faded and dissolved as the picture is."""
        ambience = Ambience.of(move.start.set)
        tone, earlier = room_tone(ambience, self._samples, count), self._ringing
        if move.transition or ambience != self._ambience:
            coming = _ramp(
                count, transition_frames(move) / move.fps if move.transition == "dissolve" else CUT_S
            )
            leaving = layered(earlier, room_tone(self._ambience, self._samples, count))[:count]
            tone, earlier = tone * coming, leaving * (1 - coming)
        whole = layered(effects_of(move), tone, earlier)
        self._ringing, self._ambience = (whole[:0], None) if move.fades_out else (whole[count:], ambience)
        levels = [brightness(move, frame) for frame in range(move.frames)]
        return whole[:count] * np.interp(np.arange(count) * move.fps / RATE, range(move.frames), levels)

    def _ducking(self, bed: Array, voices: Array) -> Array:
        """The gain that keeps the bed under the voices, sample by sample."""
        width = round(DUCKING_S * RATE)
        beds, loudness = (np.sqrt(uniform_filter1d(each**2, width).clip(1e-12)) for each in (bed, voices))
        is_spoken = loudness > max(SPOKEN * loudness.max(), 1e-3)
        wanted = np.where(is_spoken, np.minimum(rms(voices[is_spoken]) * gain(-UNDER_DB) / beds, 1), 1)
        gains = uniform_filter1d(minimum_filter1d(wanted, width // 2), width // 2)
        gains += (self._ducked - gains) * (1 - _ramp(len(bed), DUCKING_S / 2))
        self._ducked = float(gains[-1])
        return np.asarray(gains)


def _ramp(count: int, seconds: float) -> Array:
    return np.minimum(np.arange(count) / (seconds * RATE), 1)
