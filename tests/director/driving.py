"""Sitting at the desk in a test: pressing keys, waiting for what they start, and reading the screen."""

import asyncio
import time
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path

from textual import events
from textual._context import visible_screen_stack
from textual.keys import _character_to_key, key_to_character

from core import Casting, Production, finish
from director.app import DirectorApp
from director.screens.desk import Desk
from director.screens.editor import Editor
from director.screens.theatre import Playhouse
from director.widgets.thumbnails import Thumbnails
from tests.scripted import ScriptedModels

FULL, SMALL = (120, 40), (80, 24)
SCENE = Path("cafe.scene")
PATIENCE_S = 300
"""Only a broken test waits this long, or the first build of the bodies."""


def make_scene(*cast, turns=0, situation="A café at closing time.", path=SCENE, **options):
    castings = [
        each if isinstance(each, Casting) else Casting.parse(each) for each in cast or ("Sam:upbeat", "Maya")
    ]
    with Production.create(path, situation, castings, seed=7, models=ScriptedModels, **options) as production:
        if turns:
            finish(production.run(turns))
    return path


class Seat:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def desk(self):
        return next(each for each in self.app.screen_stack if isinstance(each, Desk))

    @property
    def production(self):
        return self.app.session.production

    @property
    def scene(self):
        return self.production.scene

    @property
    def models(self):
        return self.production._crew.models

    @property
    def text(self):
        """The screen's characters, notices included."""
        # Textual sets this as it paints. Without it, a dialog that awaits a repaint has nothing behind it.
        visible_screen_stack.set(self.app._background_screens)
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()) + "\n"

    @property
    def notices(self):
        return "\n".join(each.message for each in self.app._notifications)

    async def tap(self, *keys):
        """Press keys, and wait for nothing that they start."""
        for key in keys:
            await self.tap_at_once(key)

    async def tap_at_once(self, *keys):
        """As they come over a slow link: all together."""
        self.send(*keys)
        await self.drain()

    def send(self, *keys):
        for key in keys:
            name = _character_to_key(key) if len(key) == 1 else key
            self.app._driver.send_message(events.Key(name, key if len(key) == 1 else key_to_character(key)))

    async def press(self, *keys):
        for key in keys:
            await self.tap(key)
            await self.settle()

    async def type(self, text):
        await self.tap_at_once(*text)
        await self.settle()

    async def paste(self, text):
        self.app._driver.send_message(events.Paste(text))
        await self.drain()
        await self.settle()

    async def click(self, widget, offset):
        await self.pilot.click(widget, offset)
        await self.settle()

    async def click_on(self, words):
        row, line = next((n, line) for n, line in enumerate(self.text.splitlines()) if words in line)
        await self.click(None, (line.index(words), row))

    async def drain(self):
        """Until no message is on its way anywhere."""
        quiet, rounds, deadline = 0, count(1), time.monotonic() + PATIENCE_S
        while quiet < 3:
            assert self.app._exception is None and time.monotonic() < deadline
            await asyncio.sleep(0.002)
            # A round trip to every widget is costly. While something is known to wait, it is only a nudge.
            if not self._is_waiting() or next(rounds) % 10 == 0:
                await self.pilot._wait_for_screen()
            quiet = 0 if self._is_waiting() else quiet + 1

    def _is_waiting(self):
        nodes = [
            self.app,
            *(node for each in self.app.screen_stack for node in each.walk_children(with_self=True)),
        ]
        waiting = self.app.typeahead.waiting or any(
            node.message_queue_size or node._next_callbacks for node in nodes
        )
        return waiting or self.app.screen._callbacks or self.app.screen._layout_required

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert self.app._exception is None and time.monotonic() < deadline, self.text
            await asyncio.sleep(0.005)
        await self.drain()

    def _is_busy(self):
        screen = self.app.screen
        desks = [each for each in self.app.screen_stack if isinstance(each, Desk)]
        jobs = [job for each in desks for job in (each.jobs, each.warm_up, each.resting)]
        saving = any(each.doses.unsaved for each in desks)
        previewing = isinstance(screen, Editor) and screen.previewed != screen.editor.text
        return self.app.is_opening or previewing or any(each.label for each in jobs) or saving

    async def settle(self):
        while self._is_busy():
            await self.until(lambda: not self._is_busy())

    async def freeze(self, frame=30):
        """Stop every stage in view at one frame, and wait for its pictures."""
        stages = next(
            (each.stages for each in self.app.screen_stack[::-1] if isinstance(each, Playhouse)), ()
        )
        for stage in stages:
            stage.clock.seek(frame)
            stage.wake()
        await self.until(lambda: all(stage.is_still for stage in stages))
        await self.until(lambda: not self._awaits_pictures())

    def _awaits_pictures(self):
        """A list stops waiting for a moment whenever it looks again, so only a repaint tells."""
        for each in (lists := self.app.screen.query(Thumbnails)):
            if each.is_on_screen:
                each.refresh()
        self.app.screen._compositor.render_strips()
        return any(each.awaits_pictures for each in lists)

    async def edit(self, program):
        await self.press("e")
        self.app.screen.editor.rewrite(program)
        await self.drain()
        await self.settle()


@asynccontextmanager
async def seated(scene=SCENE, size=FULL, settings=None, graphics=None, **options):
    app = DirectorApp(scene, settings, graphics, **{"models": ScriptedModels, **options})
    async with app.run_test(size=size, notifications=True) as pilot:
        seat = Seat(app, pilot)
        await seat.drain()
        await seat.settle()
        yield seat
