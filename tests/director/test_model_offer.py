import threading
from pathlib import Path

import pytest

from core.base.errors import stop_if
from core.base.progress import Progress, quietly
from core.models.default_model import answered, choose_model
from core.models.weights.profiles import LARGE, SMALL
from director.desk.situations import Role, Wish
from director.screens.model_offer import ModelOffer
from tests.director.driving import SMALL as NARROW
from tests.director.driving import make_scene, seated
from tests.scripted import ScriptedModels

pytestmark = pytest.mark.usefixtures("steady", "machine")


def wish(name):
    return Wish(Path(name), (Role("Sam", persona="upbeat"),), "A café")


class Slow(ScriptedModels):
    """Its `large` downloads until `arrives` is set."""

    def __init__(self, profile):
        super().__init__(profile)
        self.is_downloaded, self.arrives, self.is_closed = profile != LARGE, threading.Event(), False

    def download(self, on_progress=quietly, cancel=None):
        on_progress(Progress("download", "Downloading", 0.1 if not self.is_downloaded else 1))
        while not (self.is_downloaded or self.arrives.wait(0.01)):
            stop_if(cancel)
        super().download()

    def close(self):
        self.is_closed = True


@pytest.mark.parametrize(("keys", "profile"), [(["enter"], LARGE), (["down", "enter"], SMALL)])
async def test_the_first_new_scene_says_the_size_and_offers_small_once(keys, profile):
    async with seated(None, NARROW) as seat:
        seat.app.open_scene(wish("a.scene"))
        await seat.drain()
        assert "Download 6.2 GB now" in seat.text and "small  A 0.7 GB model" in seat.text
        await seat.press("escape")
        assert not Path("a.scene").exists() and choose_model(can_ask=True).offers_large
        seat.app.open_scene(wish("a.scene"))
        await seat.drain()
        await seat.press(*keys)
        assert seat.production.profile == profile and seat.scene.cast[0].persona == "upbeat"
        seat.app.open_scene(wish("b.scene"))
        await seat.settle()
        assert (seat.scene.path.name, seat.production.profile) == ("b.scene", profile)


async def test_the_form_suggests_large_and_small_chosen_there_is_an_answer():
    async with seated(Path("new.scene")) as seat:
        assert "large: 6.2 GB" in seat.text
        await seat.type("A café")
        await seat.press("enter")
        assert isinstance(seat.app.screen, ModelOffer)
        await seat.press("escape", *["down"] * 5, "left", "enter")
        assert seat.production.profile == SMALL and not choose_model(can_ask=True).offers_large


async def test_opening_a_scene_on_large_downloads_nothing_unasked():
    async with seated(make_scene(profile="large"), models=Slow) as seat:
        assert "6.2 GB download" in " ".join(seat.text.replace("│", " ").split())
        await seat.press("escape")
        assert seat.models.calls == [] and not seat.desk.warm_up.label


async def test_the_download_goes_on_while_other_scenes_are_open():
    answered(LARGE)
    make_scene()

    async def opened(wished):
        seat.app.open_scene(wished)
        await seat.until(lambda: not seat.app.is_opening)

    async with seated(None, models=Slow) as seat:
        await opened(wish("a.scene"))
        large = seat.models
        for name in ("b.scene", "c.scene"):
            await seat.until(lambda: "download" in seat.desk.warm_up.progress)
            if name == "c.scene":
                await opened(Wish(Path("cafe.scene")))
                await seat.press("n")
                assert seat.scene.take and seat.production.profile == SMALL
            await opened(wish(name))
            assert seat.models is large and not large.is_closed
        await seat.until(lambda: "download" in seat.desk.warm_up.progress)
        await opened(Wish(Path("cafe.scene")))
        large.arrives.set()
        await seat.until(lambda: large.is_closed)
        assert large.calls == ["download"] and "large is downloaded" in seat.notices
