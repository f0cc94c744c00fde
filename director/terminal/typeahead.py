"""Keeps key presses in order when they arrive in a burst, as they do over a slow connection.

Textual sends each key to whatever has the focus as it arrives. So `enter` can overtake the words typed
before it, and the words meant for a dialog can reach the desk as commands before that dialog is up.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NoReturn

from textual.app import App
from textual.events import Event
from textual.message_pump import MessagePump

PATIENCE_S = 2.0
"""A widget that closes may never answer."""
MAX_ROUNDS = 6


class Typeahead:
    def __init__(self, app: App, deliver: Callable[[Event], Awaitable[None]]) -> None:
        self.waiting = 0
        """How many keys have not yet been dealt with."""
        self._app, self._deliver = app, deliver
        self._keys: asyncio.Queue[Event] = asyncio.Queue()

    def add(self, key: Event) -> None:
        self.waiting += 1
        self._keys.put_nowait(key)

    async def run(self) -> NoReturn:
        try:
            while True:
                self._app.call_later(self._deliver, await self._keys.get())
                await _caught_up(self._app)
                await self._settle()
                self.waiting -= 1
        finally:
            # The app is closing, and will deal with none of them.
            self.waiting = 0

    async def _settle(self) -> None:
        """Follow the key up from the focus, and then whatever it set off, until the focus stays put."""
        before = None
        for _ in range(MAX_ROUNDS):
            path = self._path()
            for node in path:
                await _caught_up(node)
            if before == path == self._path():
                return
            before = path

    def _path(self) -> list[MessagePump]:
        screens = self._app.screen_stack
        return list((screens[-1].focused or screens[-1]).ancestors_with_self) if screens else []


async def _caught_up(node: MessagePump) -> None:
    """Until it has handled all that it has been sent so far."""
    done = asyncio.Event()
    if node.call_later(done.set):
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_S):
                await done.wait()
