"""The command palette's entries: every key of the screen beneath it, found by its words."""

from collections.abc import Iterator
from functools import partial
from typing import Protocol, cast

from textual.binding import Binding
from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from director.config.keys import APP_KEYS, KEYS, Key
from director.config.settings import Settings
from director.screens.leaving import LeftOnce
from director.text.markup import one_line

KEY_CELLS = 8


class HasSettings(Protocol):
    """What the palette needs of its app."""

    settings: Settings


class Palette(CommandPalette, LeftOnce[None]):
    pass


class KeyCommands(Provider):
    def _keys(self) -> Iterator[Key]:
        bound = {each.id for each in self.screen.BINDINGS if isinstance(each, Binding)} | set(APP_KEYS)
        return (key for name, key in KEYS.items() if name in bound and name != "palette")

    def _row(self, key: Key, about: Content) -> Content:
        pressed = cast(HasSettings, self.app).settings.key(key.id)
        return one_line(pressed.ljust(KEY_CELLS), "bold $primary") + about

    def _command(self, key: Key) -> partial:
        return partial(
            self.app.run_action, f"do('{key.id}')", self.app if key.id in APP_KEYS else self.screen
        )

    async def discover(self) -> Hits:
        for key in self._keys():
            yield DiscoveryHit(self._row(key, Content(key.about)), self._command(key), key.about)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for key in self._keys():
            if score := matcher.match(key.about):
                yield Hit(score, self._row(key, matcher.highlight(key.about)), self._command(key), key.about)
