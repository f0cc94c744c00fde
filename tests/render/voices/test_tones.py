"""A delivery, or else a mood, is heard in the voice."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import parselmouth
import pytest

from core.world.curves import bridged_runs
from core.world.performance import Line
from core.world.speech import estimate_speech
from grammars.vocabulary import DELIVERIES, MOODS
from render.sound.sampling import RATE
from render.sound.synthesis import rms, tone
from render.voices.recording import Booth
from render.voices.shaping import fitted, shaped
from render.voices.tones import DELIVERY_TONES, MOOD_TONES, PLAIN, tone_for, tone_of
from render.voices.voice import LJSPEECH, Voice
from tests.render.test_shots import world
from tests.render.voices.hearing import heard, misordered
from tests.render.voices.landing import conversation, dubbed

LINE = "Go away. I mean it."


@pytest.fixture(scope="module")
def found(voices):
    """The film's own booth then finds its lines in the cache."""
    with closing(Booth()) as booth:
        booth.record("No.", Voice(LJSPEECH))
        return {
            name: heard(booth.record(LINE, Voice(LJSPEECH), tone_for(name, {})))
            for name in ("plain", "whisper", "shout", "tearful", "flat")
        }


def test_a_whisper_a_shout_and_tears_differ_in_loudness_pitch_and_pace(found):
    assert misordered(found) == []
    assert len(misordered(dict.fromkeys(found, found["plain"]))) == 5


def test_a_line_is_fitted_to_a_take_phrase_by_phrase(found):
    planned = estimate_speech(LINE, (), "tearful").later(0.5)
    with closing(Booth()) as booth:
        recording = booth.record(LINE, Voice(LJSPEECH))
    sound = fitted(recording.sound, recording.speech, planned)
    levels = np.array([rms(each) for each in sound[: len(sound) // 480 * 480].reshape(-1, 480)])
    heard_s = np.array(bridged_runs(levels > 0.01, bridge=12)) / 50
    first, second = planned.words[:2], planned.words[2:]
    assert heard_s[:, 0] == pytest.approx([first[0].start_s, second[0].start_s], abs=0.1)
    assert heard_s[:, 1] == pytest.approx([first[-1].end_s, second[-1].end_s], abs=0.25)


def test_tears_make_a_steady_note_higher_and_unsteady():
    note = tone(np.full(RATE, 200.0), (1, 0.6, 0.4, 0.3))

    def semitones(delivery):
        hz = parselmouth.Sound(shaped(note, DELIVERY_TONES[delivery]), RATE).to_pitch().selected_array
        return 12 * np.log2(hz["frequency"][hz["frequency"] > 0] / 200)

    tears, shout = map(semitones, ("tearful", "shout"))
    assert (tears.mean(), shout.mean()) == pytest.approx((3, 6.5), abs=0.3)
    assert tears.std() > 0.7 and shout.std() < 0.1


def test_a_mood_colours_a_line_that_has_no_delivery():
    assert (set(MOOD_TONES), set(DELIVERY_TONES)) == (set(MOODS), set(DELIVERIES))
    plain, sad = conversation(world(), ("neutral\nsay", "No."), ("sad\nsay", "No."))
    assert tone_of(plain, *plain.lines) == PLAIN and tone_of(sad, *sad.lines) == MOOD_TONES["sad"]
    assert tone_of(sad, Line(sad.who, estimate_speech("No.", (), "shout"))) == DELIVERY_TONES["shout"]


def test_both_lines_of_dual_dialogue_are_heard_and_move_their_mouths(found):
    (alone,) = conversation(world(), ("neutral\nsay", "No."))
    dual = replace(alone, alongside=(Line("c1", estimate_speech(LINE)),))
    (voiced,), _, sound = dubbed([dual], dict.fromkeys(("c0", "c1"), Voice(LJSPEECH)))
    longer, own = voiced.lines
    assert longer.speech.visemes != dual.alongside[0].speech.visemes and own.speech.end_s < 1
    last = longer.speech.words[-1]
    assert rms(sound[round(last.start_s * RATE) : round(last.end_s * RATE)]) > 0.01 and last.start_s > 1
