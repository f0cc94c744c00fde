"""With the real bodies and the real renderer."""

import numpy as np
import pytest

from core.base.files import data_dir
from core.body.look import SIZE_RANGES
from core.body.lookbook import find_look, own_files
from core.body.wardrobe import Outfit
from core.scene.operations.sandbox import Tryout, repertoire
from director.sandbox.dials import Setup, dials
from director.screens.sandbox import Sandbox
from grammars.vocabulary import GESTURES, VERBS
from tests.director.driving import FULL, SMALL, make_scene, seated
from tests.rehearsal import shape

pytestmark = pytest.mark.usefixtures("own_folder")


async def seen(seat):
    """The picture at one frame, once the sandbox has caught up."""
    box = next(each for each in seat.app.screen_stack if isinstance(each, Sandbox))
    await seat.until(lambda: box.shown == box.dial_list.setup.tryout and box.jobs.label is None)
    await seat.freeze(10)
    framing, frame = box.stage.painted[0]
    return box._projector.picture(framing, frame)[1].astype(int)


async def choose(seat, label):
    dial_list = seat.app.screen.dial_list
    dial_list.highlighted = next(
        at
        for at, dial in dial_list._dials.items()
        if dial.label == label and (label != "legs" or dial.is_slider)
    )
    await seat.drain()


def test_every_verb_and_gesture_is_offered_and_passes():
    pieces = repertoire()
    assert {each.name for each in pieces} == {*VERBS, *GESTURES, "sit on"} - {"gesture", "clip"}
    for piece in (each for each in pieces if each.group == "Verbs"):
        assert Tryout(find_look("sam"), piece).perform()[1].ok, piece.name


def test_blinking_speech_and_strength_reach_the_face():
    look = find_look("sam")
    plain, staring = (Tryout(look, blinking=on).perform()[0] for on in (True, False))
    assert shape(plain, "eyeBlinkLeft").max() > 0.9 > 0.3 > shape(staring, "eyeBlinkLeft").max()
    assert (
        shape(Tryout(look, speaking=True).perform()[0], "jawOpen").max() > 0.3 > shape(plain, "jawOpen").max()
    )
    assert shape(
        Tryout(look, expression="smile", strength=0.5).perform()[0], "mouthSmileLeft"
    ).min() == pytest.approx(0.45)


@pytest.mark.parametrize("name", ["sam", "lady", "death"])
def test_every_dial_holds_every_value_that_it_is_given(name):
    first = Setup(Tryout(find_look(name)))
    for dial in (
        each
        for some in dials({each: find_look(each) for each in ("sam", "lady", "death")}).values()
        for each in some
    ):
        for value in dial.values:
            setup = dial.put(first, value)
            assert dial.get(setup) == value, dial.label
            assert Outfit.of(setup.look)


@pytest.mark.parametrize("size", [FULL, SMALL], ids=["full", "small"])
async def test_a_look_is_made_saved_and_cast_in_a_new_scene(size):
    async with seated(None, size, sandbox=find_look("boy", "toy")) as seat:
        await seat.until(lambda: isinstance(seat.app.screen, Sandbox))
        before = await seen(seat)
        assert "every check passes" in seat.text and "walk" in seat.text
        for label in (
            ("height", "headwear", "background") if size == SMALL else (*SIZE_RANGES, "expression", "light")
        ):
            await choose(seat, label)
            await seat.press("right", "right")
            after = await seen(seat)
            assert np.abs(after - before).max() > 20, label
            before = after
        await seat.press("C", "ctrl+u", *"Sam", "enter")
        assert "is a look that ships" in seat.text
        await seat.press("ctrl+u", *"Big Kid", "enter")
        assert find_look("big kid").sizes.height == 1.1
        await seat.press(*"A yard.", "enter")
        assert (seat.scene.cast[0].name, seat.scene.cast[0].look) == ("Big Kid", find_look("big_kid"))


async def test_from_the_desk_a_motion_is_kept_and_a_character_recast(monkeypatch):
    monkeypatch.setattr("director.actions.warm_up.LOOK_AHEAD_EVERY_S", 1e6)
    data_dir("looks").mkdir()
    data_dir("looks", "torn.toml").write_text("skin = ")
    async with seated(make_scene("Sam", "Maya")) as seat:
        await seat.press("n", "M", *"my move", "enter", "S")
        assert "torn.toml is not a look" in seat.notices
        await seen(seat)
        await seat.press("tab", "end")
        await seen(seat)
        assert seat.app.screen.shown.piece.name == "my_move"
        await seat.press("tab")
        await seat.click_on("body")
        await choose(seat, "hair")
        await seat.press("c", "C", "enter", "enter")
        saved = find_look("my_sam")
        assert (saved.style, seat.scene.cast[0].look) == ("cinema", saved)
        assert saved.hair.colour != find_look("sam").hair.colour
        own_files()["my_sam"].unlink()
        await seat.press("a")
        assert seat.production.performances()[-1].clips["c1"].body.look == saved
