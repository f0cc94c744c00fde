"""Whatever the desk has to say can be read to its end."""

import re
from dataclasses import replace

import pytest

from core.models.personas.catalog import own_file, save_persona
from core.models.personas.persona import Persona
from core.models.personas.push import Neuron
from core.models.weights.profiles import find_profile
from director.desk.notices import SHORT_S, tell
from director.screens.confirm import Confirm
from tests.director.driving import FULL, SMALL, make_scene, seated

pytestmark = pytest.mark.usefixtures("steady")


def words(count):
    return [f"word{n}" for n in range(count)]


def seen(seat):
    return re.findall(r"word\d+", seat.text)


async def read_to_the_end(seat):
    found = seen(seat)
    await seat.press("end")
    await seat.until(lambda: seat.app.screen.box.is_vertical_scroll_end)
    return list(dict.fromkeys(found + seen(seat)))


@pytest.mark.parametrize("size", [FULL, SMALL], ids=["full", "small"])
async def test_what_a_take_skips_is_shown_whole(size):
    async with seated(make_scene(turns=1), size) as seat:
        take = seat.desk.selection.shown
        for count, is_whole in (45, True), (200, False):
            sentence = replace(take.sentence, unsupported=(" ".join(words(count)),))
            seat.desk.viewing.visit(replace(take, sentence=sentence))
            await seat.drain()
            assert (seen(seat) == words(count)) == is_whole != ("! shows the rest" in seat.text)
        await seat.press("!")
        assert set(await read_to_the_end(seat)) == set(words(200))


async def test_a_long_message_or_question_can_be_read_in_a_small_window():
    async with seated(None, SMALL) as seat:
        tell(seat.app, " ".join(words(130)))
        await seat.until(lambda: seen(seat))
        assert seen(seat) == words(130) and next(iter(seat.app._notifications)).timeout > 10 * SHORT_S

        tell(seat.app, " ".join(words(250)))
        await seat.until(lambda: "! shows the rest" in seat.text)
        await seat.press("!")
        assert await read_to_the_end(seat) == words(250)

        await seat.press("escape")
        await seat.app.push_screen(Confirm("Sure?", " ".join(words(250)), "go on"))
        await seat.drain()
        assert await read_to_the_end(seat) == words(250)


async def test_the_cast_pane_says_when_a_persona_is_a_blend(tmp_path, monkeypatch):
    monkeypatch.setenv("DIRECTOR_DATA", str(tmp_path / "data"))
    model = find_profile(None, None).speaker
    save_persona(own_file(model), model, Persona("wry", (Neuron(3, 4, 1), Neuron(5, 6, 1))))
    async with seated(make_scene("Sam:wry", "Maya:upbeat")) as seat:
        await seat.tap_at_once("3", "down", "down", "&", *"wry", "enter")
        rows = re.findall(r"(&?\w+) +◂ +(\w+)", seat.text)
        assert rows == [("blend", "wry"), ("neuron", "upbeat"), ("&blend", "wry")]
