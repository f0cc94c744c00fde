import numpy as np
import pytest

from core.world.speech import Speech, Word, estimate_speech
from render.sound.sampling import RATE
from render.voices.placing import placed
from render.voices.recording import Recording


def recorded(line):
    """Each word is a steady sound of 0.15 s, as loud as its number."""
    words = tuple(Word(text, 0.35 + 0.2 * n, 0.5 + 0.2 * n) for n, text in enumerate(line.split()))
    samples = np.zeros(2 * RATE, np.int16)
    for number, word in enumerate(words, 1):
        samples[round(word.start_s * RATE) : round(word.end_s * RATE)] = number
    return Recording(samples, Speech(line, words, ()))


def heard_s(recording, word):
    return np.flatnonzero(recording.samples == word + 1)[[0, -1]] / RATE


@pytest.mark.parametrize("start_s", [0, 1.5])
def test_the_sound_starts_and_resumes_when_the_take_s_words_do(start_s):
    planned = estimate_speech("So … I thought you knew.")
    planned = planned.later(start_s - planned.start_s).resumed(3, start_s + 4)
    said = placed(recorded(planned.line), planned)
    assert (heard_s(said, 0)[0], heard_s(said, 4)[0]) == pytest.approx((start_s, start_s + 4), abs=1e-3)
    for number, word in enumerate(said.speech.words):
        assert heard_s(said, number) == pytest.approx([word.start_s, word.end_s], abs=1e-3)


def test_a_quick_voice_is_still_speaking_when_it_is_cut_off():
    planned = estimate_speech("Everything considered, I certainly—")
    assert heard_s(placed(recorded(planned.line), planned), 3)[1] == pytest.approx(planned.end_s, abs=1e-3)
