"""Real voices on a short conversation."""

import numpy as np
import pytest

from core.body.rotations import length
from render.sound.sampling import RATE
from render.voices.voice import JOHN, LJSPEECH, Voice
from tests.render.test_shots import world
from tests.render.voices.landing import conversation, dubbed, from_loudest_s, gaps_s, loudness, misses

VOICES = {"c0": Voice(JOHN), "c1": Voice(LJSPEECH)}
SCRIPT = (
    ("happy\nsay", "Considering everything, it was a remarkable mistake."),
    ("angry\nsay", "I only wanted to explain the arrangements—"),
    ("angry\nsay", "Forget the apology. Tomorrow we begin again."),
    ("neutral\nwalk_to target=counter", "I never said it was a good idea."),
    *(("neutral\nsay", line) for line in ("No.", "I only wanted to explain the arrangements.")),
    *(("neutral\nsay", line) for line in ("I—", "Wait —", "So… --", "No.")),
)


@pytest.fixture(scope="module")
def film(voices):
    takes = conversation(world(), *SCRIPT)
    return takes, *dubbed(takes, VOICES)


def test_a_stress_is_on_the_words_own_syllable_where_its_vowel_is_loudest(film):
    recording = film[2][0]
    stresses_s = dict(zip((word.text for word in recording.speech.words), recording.stresses_s, strict=True))
    assert stresses_s["everything,"] < 0.15 < min(stresses_s[each] for each in ("Considering", "mistake."))
    assert np.median(np.abs([each for recording in film[2] for each in from_loudest_s(recording)])) < 0.05


def test_strokes_and_nods_land_on_the_spoken_stresses(film):
    takes, voiced, recordings, _ = film
    after, before = (
        [found for each in zip(takes, shown, recordings, strict=True) for found in misses(*each)]
        for shown in (voiced, takes)
    )
    assert {kind for kind, _ in after} == {"nod", "stroke"}
    assert np.mean([abs(late) <= 2 for _, late in after]) >= 0.9
    assert np.mean([abs(late) <= 2 for _, late in before]) < 0.6


def test_voicing_adds_no_dead_air_and_every_move_still_joins(film):
    takes, voiced, _, _ = film
    assert (gaps_s(voiced) < np.maximum(gaps_s(takes), 0) + 0.06).all()
    assert min(move.frames - take.frames for take, move in zip(takes, voiced, strict=True)) < -5
    for take, move in zip(takes, voiced, strict=True):
        for who, clip in take.clips.items():
            assert length(move.clips[who].posed.places[[0, -1]] - clip.posed.places[[0, -1]]).max() < 1e-4


def test_a_line_that_ends_in_a_dash_is_cut_off_in_mid_word(film):
    _, voiced, recordings, sound = film
    cut = round((voiced[0].frames + voiced[1].frames) * RATE / voiced[0].fps)
    level = loudness(sound)
    assert abs(voiced[1].speech.end_s - voiced[1].seconds) < 0.05 and voiced[2].speech.start_s < 0.05
    assert level[cut - RATE // 8 : cut].max() > 0.03 and abs(sound[cut - 1]) < 0.002
    last, ended = (recordings[number].speech.words[-1] for number in (1, 5))
    assert last.end_s - last.start_s < 0.85 * (ended.end_s - ended.start_s)
    assert [word.text for word in recordings[1].speech.words] == SCRIPT[1][1].split()


def test_the_shortest_lines_can_be_cut_off(film):
    for move in film[1][6:9]:
        assert len(move.speech.words) == 1 and abs(move.speech.end_s - move.seconds) < 0.05
        assert np.isfinite(move.clips[move.who].posed.places).all()


def test_a_held_cup_stays_in_the_hand_at_any_pace(voices):
    takes = conversation(world(), ("neutral\npick_up target=cup", ""), SCRIPT[0], SCRIPT[0])[1:]
    voiced = dubbed(takes, {"c0": Voice(JOHN, 0, 0.5), "c1": Voice(JOHN, 0, 2)})[0]
    for take, move in zip(takes, voiced, strict=True):
        (side,) = move.end.people["c0"].holding
        was, now = (
            length(each.things["cup"][:, :3] - each.clips["c0"].posed.spot(f"palm.{side}"))
            for each in (take, move)
        )
        assert was.min() - 0.001 < now.min() and now.max() < was.max() + 0.001
        assert move.speech.end_s < move.seconds
