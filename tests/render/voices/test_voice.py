from dataclasses import replace
from itertools import combinations

import pytest

from core.base.errors import BadInput
from core.body.lookbook import find_look
from core.world.speech import estimate_speech
from render.voices import shelf
from render.voices.dubbing import Dubbing
from render.voices.voice import CORI, JOHN, LJSPEECH, Voice, cast_voices
from tests.render.export import scenes


def cast(*looks, **chosen):
    return list(cast_voices({f"c{n}": find_look(look) for n, look in enumerate(looks)}, chosen).values())


@pytest.mark.parametrize(
    "looks",
    [
        ["sam"] * 8,
        ["maya"] * 8,
        ["toddler"] * 8,
        ["old_man", "smith", "death", "teenager", "boy", "lady", "old_woman", "child"],
    ],
)
def test_eight_people_sound_unlike_each_other_and_a_newcomer_changes_nobody(looks):
    voices = cast(*looks)
    assert all(a.model != b.model or abs(a.pitch - b.pitch) >= 1 for a, b in combinations(voices, 2))
    assert cast(*looks[:5]) == voices[:5]
    assert [Voice.parse(str(each)) for each in voices] == voices


def test_a_voice_suits_its_look():
    (sam,), (old,), (maya,), (boy,) = map(cast, ("sam", "old_man", "maya", "boy"))
    assert sam.model == old.model == JOHN and old.pace < sam.pace
    assert maya.model == boy.model != JOHN and boy.pitch >= maya.pitch + 2
    assert {each.model for each in cast("maya", "woman")} == {LJSPEECH, CORI}


def test_others_keep_clear_of_a_chosen_voice():
    (usual,) = cast("sam")
    first, second = cast("sam", "maya", c1=usual)
    assert second == usual and abs(first.pitch - usual.pitch) >= 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("jon", "did you mean 'john'"),
        ("john+9", "at most 8"),
        ("cori@0", "0.5 to 2"),
        ("../a", "is no voice"),
    ],
)
def test_a_bad_voice_is_refused(text, message):
    with pytest.raises(BadInput, match=message):
        shelf.find_voice(text)


def test_a_folder_of_ones_own_comes_first_and_nothing_is_fetched_unasked(tmp_path, monkeypatch):
    monkeypatch.setenv("DIRECTOR_VOICES", str(tmp_path))
    for name in ("mine.onnx", "mine.onnx.json", f"{JOHN}.onnx", f"{JOHN}.onnx.json", "half.onnx"):
        (tmp_path / name).touch()
    assert shelf.find_voice("mine-1.5@1.1") == Voice("mine", -1.5, 1.1)
    assert shelf.model_file(JOHN).parent == tmp_path and shelf.why_silent([JOHN, "mine"]) is None
    assert "half is not in" in shelf.why_silent(["half"])
    assert "`director voices download xx_XX-nobody-low`" in shelf.why_silent(["xx_XX-nobody-low"])


def test_someone_recast_keeps_the_voice_of_their_look_in_earlier_moves():
    earlier = replace(scenes.move(1, a="sam"), speech=estimate_speech("Hello."))
    now = {"a": find_look("maya")}
    assert Dubbing([earlier], now, {}).models() == [JOHN]
    assert Dubbing([earlier], now, {"a": Voice(CORI)}).models() == [CORI]
