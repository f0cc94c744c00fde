"""The cast's sliders and keys."""

import time
from pathlib import Path

import pytest
from PIL import Image

from core.models.messages.requests import Token
from core.models.personas.catalog import own_file
from core.models.weights.profiles import find_profile
from director.screens.compare import Compare
from director.widgets.stream import tinted
from tests.director.driving import make_scene, seated

pytestmark = pytest.mark.usefixtures("steady")


def steering(seat):
    return [(each.persona, each.dose) for each in seat.scene.cast]


async def test_brackets_and_arrows_steer_the_character_in_focus():
    async with seated(make_scene()) as seat:
        await seat.press("]", "]", "[")
        assert steering(seat) == [("upbeat", 0.45), (None, 0)]
        await seat.press("3", "down", "down", "]")
        assert "Maya has no persona" in seat.notices and "0.05" not in seat.text
        await seat.press("right", "[", "down", "left")
        assert steering(seat) == [("upbeat", 0.45), ("bleak", 0.5)]
        await seat.press("up", "left")
        assert steering(seat)[1] == (None, 0)


async def test_the_dose_stops_at_0_on_its_way_to_a_negative_push():
    async with seated(make_scene()) as seat:
        seat.production.set_dose("c1", 0.07)
        await seat.press("n", "[", "[")
        assert str(steering(seat)[0][1]) == "0.0" and "-0.00" not in seat.text
        await seat.press("[", "[", "r")
        take = seat.scene.take
        assert take.dose == -0.1 and "upbeat -0.10" in seat.text
        assert take.push and all(each.dose < 0 for each in take.push.directions)


async def test_a_move_takes_the_dose_that_was_set_just_before_it(monkeypatch):
    async with seated(make_scene()) as seat:
        save = seat.production.set_dose
        monkeypatch.setattr(seat.production, "set_dose", lambda *values: (time.sleep(0.1), save(*values)))
        await seat.type("]]]n")
        assert seat.scene.take.dose == 0.55


async def test_the_search_takes_a_persona_or_any_neuron_in_range():
    async with seated(make_scene()) as seat:
        await seat.press("/")
        await seat.type("ble")
        await seat.press("enter")
        assert steering(seat)[0] == ("bleak", 0.6)
        await seat.press("3", "enter")
        await seat.type("L99N1+")
        await seat.press("enter")
        assert "out of range" in seat.text
        await seat.press("ctrl+u")
        await seat.type("l3n77-")
        await seat.press("enter")
        assert steering(seat)[0][0] == "L3N77-" and "L3N77-" in seat.text


async def test_the_mouse_works_the_sliders_and_the_keys():
    async with seated(make_scene()) as seat:
        card = seat.desk.cast.cards["c1"]
        await seat.click(card.doses[0], (card.doses[0].size.width - 7, 0))
        assert steering(seat)[0] == ("upbeat", 3) and "▲  3.00" in seat.text
        await seat.click(card.doses[0], (9, 0))
        assert steering(seat)[0] == ("upbeat", -3) and "▼" in seat.text and " -3.00" in seat.text
        await seat.click_on("┼")
        assert steering(seat)[0] == ("upbeat", 0)
        await seat.click(card.neurons[0], (9, 0))
        assert steering(seat)[0] == ("bleak", 0.6)
        await seat.click_on("n next")
        assert seat.scene.take.persona == "bleak"


async def test_a_second_persona_gets_sliders_of_its_own():
    async with seated(make_scene()) as seat:
        await seat.press("&")
        assert "Most lines exclaim" not in seat.text
        await seat.press("down", "enter", "3", "down", "down", "]", "n")
        assert seat.scene.take.steering == ("upbeat", 0.4, "bleak", 0.65) and "+ bleak 0.65" in seat.text
        await seat.press("3", "left", "left")
        assert seat.scene.cast[0].steering == ("upbeat", 0.4, "bleak", 0.65)
        await seat.press("down", "down", "right")
        assert seat.scene.cast[0].steering == ("upbeat", 0.4, None, 0)


async def test_a_persona_is_found_from_typed_lines_and_given():
    async with seated(make_scene()) as seat:
        await seat.press("P")
        await seat.type("Grumpy")
        await seat.press("down", "down", "right", "down")
        await seat.type("Go.")
        await seat.press("enter", "ctrl+s")
        assert "not 1" in seat.text
        await seat.tap_at_once(*"No.", "enter", *"[b]Bah.")
        await seat.press("escape", "P", "ctrl+s")
        assert seat.models.asked[0].lines == ("Go.", "No.", "[b]Bah.") and seat.models.asked[0].mood
        assert "“[b]Bah.”" in seat.text
        await seat.press("enter")
        assert steering(seat)[0] == ("grumpy", 0.5)
        await seat.press("P", "ctrl+s")
        assert "called grumpy already" in seat.text and len(seat.models.asked) == 1
        await seat.press("ctrl+s")
        assert len(seat.models.asked) == 2


async def test_a_damaged_catalog_does_not_stop_the_desk():
    scene, file = make_scene(), own_file(find_profile().speaker)
    file.parent.mkdir()
    file.write_text("[")
    async with seated(scene) as seat:
        await seat.press("]", "/")
        assert "can't be read" in seat.notices and steering(seat)[0] == ("upbeat", 0.45)


async def test_d_plays_the_same_seed_at_dose_0_alongside():
    async with seated(make_scene()) as seat:
        await seat.press("n")
        take = seat.scene.take
        await seat.press("d")
        assert isinstance(seat.app.screen, Compare)
        pushed, plain = seat.app.screen.takes
        assert (pushed, plain.seed, plain.dose) == (take, take.seed, 0)
        await seat.press(">", ".")
        assert len({(stage.view, stage.clock.frame) for stage in seat.app.screen.stages}) == 1
        await seat.press("escape")
        assert seat.scene.take == take and seat.desk.selection.shown == take


async def test_d_again_keeps_the_line_and_x_exports_both():
    async with seated(make_scene()) as seat:
        await seat.press("n", "d", "d")
        pushed, plain = seat.app.screen.takes
        assert plain.move == pushed.move and plain.dose == 0 and "the same line" in seat.text
        (file := Path(f"cafe-{pushed.id}-{plain.id}.png")).write_text("mine")
        await seat.press("x", "down", "left", "enter")
        assert "already exists" in seat.text and file.read_text() == "mine"
        await seat.press("y")
        await seat.until(lambda: f"Wrote {file}" in seat.notices)
        assert Image.open(file).size == (1280, 720)
        await seat.press("d")
        assert seat.app.screen.takes[1].move != pushed.move and len(seat.production.takes()) == 3


def test_a_word_is_tinted_by_how_far_the_push_moved_it():
    words = tinted(
        [Token(0, "a", None), Token(0, " b", 0.1), Token(0, " c", 0.6), Token(0, " d", 3), Token(0, " e", -3)]
    )
    styles = {words.plain[span.start : span.end]: span.style for span in words.spans}
    assert styles == {"c": "on $primary 18%", "d": "underline on $primary 50%", "e": "on $secondary 50%"}


async def test_renaming_recasting_and_adding_characters():
    async with seated(make_scene(turns=1)) as seat:
        await seat.press("C", "ctrl+u")
        await seat.type("Maya")
        await seat.press("enter")
        assert "can't both be called" in seat.text
        await seat.press("ctrl+u")
        await seat.type("Saul")
        await seat.press("down", "down", "right", "enter")
        assert "Saul → Maya" in seat.text and seat.scene.cast[0].look.name != "sam"
        await seat.press("A")
        await seat.type("Noor")
        await seat.press("enter")
        await seat.freeze()
        assert len(seat.desk.cast.cards) == len(seat.desk.stage.playlist.spools[0].load().clips) == 3
        await seat.press("u")
        assert len(seat.desk.cast.cards) == 2


async def test_the_word_filter_can_be_turned_off():
    async with seated(make_scene()) as seat:
        await seat.press("F", "n")
        assert not seat.models.cues[-1].filtered and "filter off" in seat.text
