from contextlib import closing

import numpy as np
import pytest

from core.base.errors import Missing
from render.sound.sampling import RATE
from render.voices.recording import Booth
from render.voices.voice import JOHN, Voice

LINE = "Mr. Bell paid 42… for a map! 😀 [[b]]"


@pytest.fixture(scope="module")
def booth(voices):
    with closing(Booth()) as opened:
        yield opened


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DIRECTOR_CACHE", str(tmp_path))


def loudness(recording, start_s, end_s):
    return recording.samples[round(start_s * RATE) : round(end_s * RATE)].std() / 2**15


def pitch_hz(recording):
    windows = recording.samples[: len(recording.samples) // 1200 * 1200].reshape(-1, 1200).astype(float)
    loud = windows[windows.std(axis=1) > np.quantile(windows.std(axis=1), 0.75)]
    return np.median([RATE / (80 + np.correlate(each, each, "full")[1279:1600].argmax()) for each in loud])


def test_words_are_timed_where_they_are_heard(booth):
    said = booth.record(LINE, Voice(JOHN))
    words = {each.text: each for each in said.speech.words}
    assert list(words) == [each for each in LINE.split() if each != "😀"]
    assert all(loudness(said, each.start_s, each.end_s) > 0.02 for each in words.values())
    assert loudness(said, 0, words["Mr."].start_s - 0.1) < 0.005
    assert loudness(said, words["map!"].end_s + 0.1, words["[[b]]"].start_s - 0.1) < 0.005
    assert words["42…"].end_s - words["42…"].start_s > 3 * (words["a"].end_s - words["a"].start_s)
    in_map = [
        each.shape for each in said.speech.visemes if words["map!"].start_s < each.at_s < words["map!"].end_s
    ]
    assert in_map[0] == in_map[-1] == "closed" and "ah" in in_map


def test_pitch_and_pace_are_independent(booth):
    own, high, slow = (booth.record("All men are alone.", Voice(JOHN, *how)) for how in ((), (5,), (0, 0.7)))
    assert 12 * np.log2(pitch_hz(high) / pitch_hz(own)) == pytest.approx(5, abs=2)
    assert high.speech.end_s == pytest.approx(own.speech.end_s, rel=0.12)
    assert slow.speech.end_s > 1.15 * own.speech.end_s


def test_a_line_is_made_once_and_a_damaged_one_again_with_the_same_timing(booth, tmp_path):
    first = booth.record("Not again.", Voice(JOHN))
    assert np.array_equal(booth.record("Not again.", Voice(JOHN)).samples, first.samples)
    (kept,) = (tmp_path / "voices").iterdir()
    kept.write_bytes(kept.read_bytes()[:999])
    assert booth.record("Not again.", Voice(JOHN)).speech == first.speech


def test_an_english_voice_does_not_spell_out_other_alphabets(booth):
    assert booth.record("你好。Привет!", Voice(JOHN)) is None


def test_a_damaged_model_is_named(booth, tmp_path, monkeypatch):
    monkeypatch.setenv("DIRECTOR_VOICES", str(tmp_path))
    for name in ("torn.onnx", "torn.onnx.json"):
        (tmp_path / name).write_text("{")
    with pytest.raises(Missing, match=r"torn\.onnx is damaged"):
        booth.record("Hello.", Voice("torn"))
