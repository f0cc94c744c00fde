from pathlib import Path

import pytest

from tests.director.driving import seated

SCRIPT = "INT. KITCHEN - NIGHT\n\nSAM (31) juggles.\n\nMAYA\n(nods)\nHi.\n\nEXT. PARK - DAY\n\nSAM\nOh.\n"


def test_a_script_is_listed_and_a_scene_is_corrected_and_updated_with_no_model(director):
    Path("a.fountain").write_text(SCRIPT)
    listed = director("breakdown", "a.fountain", "--list", "--json").json
    assert [(each["number"], each["set"], each["cast"]) for each in listed["scenes"]] == [
        (1, "kitchen", ["Maya", "Sam"]),
        (2, "park", ["Sam"]),
    ]
    assert [each["mark"] for each in listed["scenes"][0]["directions"]] == ["impossible", None]
    assert "kept in a scene" in director("breakdown", "a.fountain", "--read", "1=Sam waves").err
    made = director(
        "new", "s.scene", "--script", "a.fountain", "--scenes", "1", "--profile", "tiny", "--json"
    ).json
    assert (made["set"], [each["age_years"] for each in made["cast"]]) == ("kitchen", [29, 31])
    assert "→ Sam waves (corrected)" in director("breakdown", "s.scene", "--read", "1=Sam waves").out
    Path("a.fountain").write_text(SCRIPT.replace("Hi.", "Hi.\n\nSAM\nWell."))
    assert "makes the other 3" in director("update", "s.scene", "--script", "a.fountain").out
    assert "takes a number" in director("breakdown", "s.scene", "--set", "park").err


@pytest.mark.usefixtures("own_folder")
async def test_the_desk_shows_each_direction_beside_its_reading_and_takes_a_correction():
    Path("a.fountain").write_text(SCRIPT)
    async with seated(Path("new.scene")) as seat:
        await seat.press("tab", "tab", "tab", "tab", *"a.fountain", "enter", "escape", "O")
        assert "SAM (31) juggles." in seat.text and "no such movement" in seat.text
        await seat.press("n", "enter", "ctrl+u", "ctrl+k", *"Sam flies", "enter")
        assert "can't be read that way" in seat.text
        await seat.press("ctrl+u", *"Sam waves", "enter")
        assert "Sam waves (corrected)" in seat.text


def test_a_run_says_what_it_could_not_act(director):
    Path("a.fountain").write_text("SAM juggles.\n\nSAM\nOh.\n")
    director("new", "s.scene", "--script", "a.fountain", "--profile", "tiny")
    assert "In the script, 1 direction " in director("run", "s.scene").err
