"""Measures a recorded line with Praat: its loudness, pitch and pace."""

from typing import NamedTuple

import numpy as np
import parselmouth

from render.sound.sampling import RATE
from render.sound.synthesis import rms


class Heard(NamedTuple):
    db: float
    """Root mean square over the words, against full scale."""
    hz: float
    range: float
    """Between the pitch's quartiles, in semitones."""
    voiced: float
    """The share of the words' time."""
    words_per_s: float


def heard(recording):
    speech = recording.speech
    sound = np.concatenate(
        [recording.sound[round(each.start_s * RATE) : round(each.end_s * RATE)] for each in speech.words]
    )
    hz = parselmouth.Sound(sound, RATE).to_pitch_ac(0.01, 60, pitch_ceiling=500).selected_array["frequency"]
    voiced, pace = np.mean(hz > 0), len(speech.words) / (speech.end_s - speech.start_s)
    if voiced < 0.2:
        return Heard(20 * np.log10(rms(sound)), 0, 0, voiced, pace)
    semitones = 12 * np.log2(hz[hz > 0])
    spread = np.ptp(np.percentile(semitones, (25, 75)))
    return Heard(20 * np.log10(rms(sound)), np.median(hz[hz > 0]), spread, voiced, pace)


def misordered(found):
    """What is not as it should be, among the `Heard` of a plain line and of some deliveries."""
    plain, whisper, shout, tears, flat = map(found.get, ("plain", "whisper", "shout", "tearful", "flat"))
    holds = {
        "loudness": whisper.db + 5 < tears.db < plain.db - 2 and shout.db > plain.db + 5,
        "pitch": shout.hz > max(tears.hz, 1.2 * plain.hz) and tears.hz > flat.hz,
        "pace": max(tears.words_per_s, whisper.words_per_s) < plain.words_per_s < shout.words_per_s,
        "a whisper is unvoiced": whisper.voiced < 0.15 and plain.voiced > 0.45,
        "a flat line is level": flat.range < 0.5 * plain.range,
    }
    return [name for name, is_so in holds.items() if not is_so]
