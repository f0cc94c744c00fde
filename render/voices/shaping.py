"""Gives a synthesized line its tone, and fits it to a take. It runs in the voice process.

Pitch and length are changed by Praat's overlap-add. Where Praat is not installed, they stay as they are.
"""

from importlib.util import find_spec
from itertools import pairwise

import numpy as np
from scipy.fft import irfft, rfft
from scipy.signal import istft, stft

from core.body.skeleton import Array
from core.world.speech import Speech
from render.sound.sampling import RATE
from render.sound.synthesis import band, gain, layered, rms, times, wander
from render.voices.placing import same_words
from render.voices.tones import Tone

PITCH_RANGE_HZ = (60, 550)
WIDEST_STRAY = 9
"""In semitones from a line's middle pitch. Beyond it is a creak, or a mistake of the tracker's."""
TREMOR_HZ, TREMOR_DEPTH = 6.0, 0.25
"""The second is the share of the loudness that goes with each semitone of tremor."""
WINDOW, FORMANT_SAMPLES = 512, 42
"""A spectrum's ripples are formants up to this quefrency, and the voice's own harmonics beyond it."""
WHISPER_HZ, EDGE_HZ = 450, 1300
PHRASE_GAP_S, MARGIN_S = 0.1, 0.1
STRETCHES = (0.65, 1.4)


def shaped(sound: Array, tone: Tone) -> Array:
    """With the tone's pitch and timbre. Its length stays, and its level is the caller's to set."""
    rng, seconds = np.random.default_rng(len(sound)), len(sound) / RATE
    rate = TREMOR_HZ * (0.75 + 0.5 * wander(rng, seconds, 3))
    waver = tone.tremor * np.sin(2 * np.pi * np.cumsum(rate) / RATE) * (0.5 + wander(rng, seconds, 2))
    if (tone.pitch, tone.range, tone.tremor) != (0, 1, 0) and find_spec("parselmouth"):
        sound = _intoned(sound, tone, waver)
    if tone.breath:
        sound = np.sqrt(1 - tone.breath) * sound + np.sqrt(tone.breath) * _unvoiced(sound, rng)
    sound = sound + (gain(tone.edge_db) - 1) * band(sound, EDGE_HZ)
    return np.asarray(sound * (1 + TREMOR_DEPTH * waver))


def _intoned(sound: Array, tone: Tone, waver: Array) -> Array:
    from parselmouth import Sound
    from parselmouth.praat import call

    manipulation = call(Sound(sound, RATE), "To Manipulation", 0.01, *PITCH_RANGE_HZ)
    tier = call(manipulation, "Extract pitch tier")
    if not call(tier, "Get number of points"):
        return sound
    moments, hz = call(call(tier, "Down to TableOfReal", "Hertz"), "To Matrix").values.T
    middle = np.median(hz)
    strays = np.clip(12 * np.log2(hz / middle), -WIDEST_STRAY, WIDEST_STRAY)
    semitones = tone.pitch + tone.range * strays + np.interp(moments, times(len(sound) / RATE), waver)
    call(tier, "Remove points between", 0, len(sound) / RATE)
    for at_s, each in zip(moments, middle * 2 ** (semitones / 12), strict=True):
        call(tier, "Add point", at_s, max(each, PITCH_RANGE_HZ[0]))
    call([manipulation, tier], "Replace pitch tier")
    made = call(manipulation, "Get resynthesis (overlap-add)").values[0]
    return layered(made, 0 * sound)[: len(sound)]


def _unvoiced(sound: Array, rng: np.random.Generator) -> Array:
    """Noise, filtered from moment to moment by the sound's own formants."""
    framing = {"nperseg": WINDOW, "noverlap": 3 * WINDOW // 4}
    spectra, breath = (stft(each, **framing)[2] for each in (sound, rng.standard_normal(len(sound))))
    cepstra = irfft(np.log(np.abs(spectra) + 1e-7), axis=0)
    cepstra[FORMANT_SAMPLES : 1 - FORMANT_SAMPLES] = 0
    formants = np.exp(rfft(cepstra, axis=0).real)
    made = band(istft(formants * breath, **framing)[1][: len(sound)], WHISPER_HZ)
    return made * rms(sound) / max(rms(made), 1e-9)


def fitted(sound: Array, spoken: Speech, planned: Speech) -> Array:
    """Each phrase moved to where the take has it, and made as long, as far as it still sounds natural."""
    if not (pairs := same_words(planned, spoken)):
        return sound
    stops = [n for n in range(1, len(pairs)) if pairs[n][0].start_s - pairs[n - 1][0].end_s > PHRASE_GAP_S]
    cuts = [(pairs[n - 1][1].end_s + pairs[n][1].start_s) / 2 for n in stops]
    cuts = [max(pairs[0][1].start_s - MARGIN_S, 0), *cuts, len(sound) / RATE]
    phrases = []
    for (first, end), (from_s, to_s) in zip(pairwise([0, *stops, len(pairs)]), pairwise(cuts), strict=True):
        (wanted, said), (last_wanted, last_said) = pairs[first], pairs[end - 1]
        stretch = (last_wanted.end_s - wanted.start_s) / max(last_said.end_s - said.start_s, 1e-3)
        phrase = sound[round(from_s * RATE) : round(to_s * RATE)]
        longer = _lengthened(phrase, float(np.clip(stretch, *STRETCHES)))
        lead_s = (said.start_s - from_s) * len(longer) / max(len(phrase), 1)
        phrases.append((wanted.start_s - lead_s, longer))
    return layered(*phrases)


def _lengthened(sound: Array, stretch: float) -> Array:
    if len(sound) < 4 * RATE / PITCH_RANGE_HZ[0] or not find_spec("parselmouth"):
        return sound
    from parselmouth import Sound

    return np.asarray(Sound(sound, RATE).lengthen(*PITCH_RANGE_HZ, stretch).values[0])
