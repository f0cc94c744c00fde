"""What runs in the voice process: Piper says a line, and tells how long it spent on each phoneme."""

import json
import re
import unicodedata
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig
from piper.patch_voice_with_alignment import add_alignment_output
from scipy.signal import resample_poly

from core.base.errors import Missing
from core.base.worker import stop_if_abandoned
from core.body.skeleton import Array
from core.world.speech import LEAD_IN_S, Speech, estimate_speech
from render.sound.sampling import RATE
from render.sound.synthesis import gain
from render.voices.alignment import Timed, broken_off, is_sound, speech_of, stresses_of
from render.voices.recording import Recording, faded
from render.voices.shaping import fitted, shaped
from render.voices.tones import PLAIN, Tone
from render.voices.voice import Voice

MODELS_HELD = 4
HEARD_EARLY_S = 0.015
"""Piper's voices sound a phoneme about this long before the place that they give it."""
SENTENCE_GAP_S = 0.3
RING_S, FADE_S = 0.12, 0.03
"""So much is kept before a sentence's first phoneme and after its last. Beyond that is only breath."""
LOUDNESS, MOST_PEAK = 0.13, 0.95
"""Every line is brought to the same root mean square over its louder half, unless that would clip.

Its tone then makes it louder or softer. A louder line has its peaks rounded off, as a strained voice does.
"""

_TITLE = re.compile(r"\b(Mr|Mrs|Ms|Dr|St|Prof)\.")
_TRAILING_OFF = re.compile(r"(?:\.{2,}|…)+(?=[^?!]|$)|—|--+")
_LOOSE_STOPS = re.compile(r"^(?:[\s,;:?!]|\.(?!\d))+|\s+(?=[,;:?!]|\.(?!\d))")
_STOPS = " ,;:.?!-"
RUN_ON_WORDS = 3
_MARKS = "'’.,;:?!-%$£€&+=/"


class Reader:
    def say(self, file: Path, line: str, voice: Voice, tone: Tone) -> Recording | None:
        """None if the voice can say nothing of the line."""
        piper = _load(file)
        is_english = piper.config.espeak_voice.startswith("en")
        words = [_sayable(word, is_english) for word in (line.lower() if line.isupper() else line).split()]
        count, is_cut_off = len(words), estimate_speech(line).is_cut_off and any(words)
        if is_cut_off:
            # The voice is given more to say, so that it neither slows down nor falls as at a sentence's end.
            words = [
                each.strip(_STOPS) if not any(map(_has_letters, words[at + 1 :])) else each
                for at, each in enumerate(words)
            ]
            words += [each.strip(_STOPS) for each in words if _has_letters(each)][:RUN_ON_WORDS]
        # Played faster a sound is higher, so it is made that much longer first.
        stretch = Fraction(RATE / piper.config.sample_rate / 2 ** (voice.pitch / 12)).limit_denominator(200)
        length = piper.config.length_scale * 2 ** (voice.pitch / 12) / (voice.pace * tone.pace)
        # With no chance in the phonemes' lengths, a line takes the same time whenever it is made.
        settings = SynthesisConfig(length_scale=length, noise_w_scale=0.0)
        gap_s = SENTENCE_GAP_S * tone.pauses / voice.pace
        sentences: list[tuple[float, Array]] = []
        said: list[Timed] = []
        for sentence in _phonemes(piper, " ".join(words)):
            stop_if_abandoned()
            phonemes = [each for each in sentence if each in piper.config.phoneme_id_map]
            if not any(map(is_sound, phonemes)):
                continue
            sound, timed = _sentence(piper, phonemes, settings, stretch)
            shift = (said[-1].end_s + gap_s if said else LEAD_IN_S) - timed[0].start_s
            said += [Timed(phoneme, start + shift, end + shift) for phoneme, start, end in timed]
            sentences.append((shift, sound))
        if not said:
            return None
        alone = ["".join(phoneme for each in _phonemes(piper, word) for phoneme in each) for word in words]
        said = broken_off(alone, count, said) if is_cut_off else said
        samples = _mixed(sentences, said[-1].end_s + RING_S * (not is_cut_off), tone)
        speech = speech_of(line, alone[:count], said)
        return Recording(faded(samples), speech, stresses_of(speech.words, said))

    def fitted(self, recording: Recording, planned: Speech) -> Array:
        return fitted(recording.sound, recording.speech, planned)


@lru_cache(MODELS_HELD)
def _load(file: Path) -> PiperVoice:
    options = onnxruntime.SessionOptions()
    # The arena would keep the memory of the longest line for good.
    options.enable_cpu_mem_arena = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        model = onnx.load(file, load_external_data=False)
        if len(model.graph.output) == 1:
            add_alignment_output(model)
        config = PiperConfig.from_dict(json.loads(Path(f"{file}.json").read_bytes()))
        return PiperVoice(onnxruntime.InferenceSession(model.SerializeToString(), options), config)
    except Exception as error:  # Each of the three libraries has errors of its own.
        raise Missing(
            f"{file} is damaged, or is no Piper voice ({type(error).__name__}). Replace it, or delete it."
        ) from error


def _has_letters(word: str) -> bool:
    return any(letter.isalnum() for letter in word)


def _sayable(word: str, is_english: bool) -> str:
    """Without what would be read out by name, as emoji are, or taken for phonemes, as `[[` is."""

    def is_said(letter: str) -> bool:
        if is_english and letter.isalnum():
            return unicodedata.name(letter, "").startswith(("LATIN", "DIGIT"))
        return letter in _MARKS or unicodedata.category(letter)[0] in "LNM"

    plain = _TRAILING_OFF.sub(", ", _TITLE.sub(r"\1", unicodedata.normalize("NFKC", word)))
    return "".join(letter if is_said(letter) else " " for letter in plain).replace("’", "'").strip()


def _phonemes(piper: PiperVoice, text: str) -> list[list[str]]:
    """By sentence. A stop that follows no word would be read out by name."""
    return piper.phonemize(_LOOSE_STOPS.sub("", text))


def _sentence(
    piper: PiperVoice, phonemes: list[str], settings: SynthesisConfig, stretch: Fraction
) -> tuple[Array, list[Timed]]:
    """Its sound at our rate, and its phonemes from the first that is heard to the last."""
    made, lengths = piper.phoneme_ids_to_audio(piper.phonemes_to_ids(phonemes), settings, True)
    sound = resample_poly(made, stretch.numerator, stretch.denominator)
    ends = np.cumsum(lengths) * float(stretch) / RATE - HEARD_EARLY_S
    # The ids are a start, then a blank before each phoneme, which is the first part of its sound.
    edges = ends[np.cumsum([0, *(len(piper.config.phoneme_id_map[each]) + 1 for each in phonemes)])].tolist()
    timed = [Timed(*each) for each in zip(phonemes, edges, edges[1:], strict=False)]
    heard = [number for number, each in enumerate(phonemes) if is_sound(each)]
    timed, times = timed[heard[0] : heard[-1] + 1], np.arange(len(sound)) / RATE
    inside = np.minimum(times - timed[0].start_s, timed[-1].end_s - times) + RING_S
    return sound * np.clip(inside / FADE_S, 0, 1), timed


def _mixed(sentences: list[tuple[float, Array]], seconds: float, tone: Tone) -> np.ndarray:
    track = np.zeros(round(seconds * RATE))
    for start_s, sound in sentences:
        start = round(start_s * RATE)
        part = sound[max(-start, 0) : len(track) - start]
        track[max(start, 0) :][: len(part)] += part
    if tone == PLAIN:
        track /= max(_loudness(track) / LOUDNESS, np.abs(track).max() / MOST_PEAK, 1e-6)
    else:
        track, wanted = shaped(track, tone), LOUDNESS * gain(tone.db)
        track *= wanted / _loudness(track)
        # Rounding takes some of the loudness away, which is made up for once.
        track = _rounded(track * wanted / _loudness(_rounded(track)))
    return np.round(track * np.iinfo(np.int16).max).astype(np.int16)


def _rounded(track: Array) -> Array:
    return MOST_PEAK * np.tanh(track / MOST_PEAK)


def _loudness(track: Array) -> float:
    block = RATE // 50
    powers = np.sort((track[: len(track) // block * block].reshape(-1, block) ** 2).mean(axis=1))
    return max(float(np.sqrt(powers[len(powers) // 2 :].mean())), 1e-7)
