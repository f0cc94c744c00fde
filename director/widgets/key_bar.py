"""The bottom row: the keys that matter here, each of which can be clicked."""

from collections.abc import Collection, Sequence

from textual.content import Content
from textual.style import Style

from director.keys import APP_KEYS, KEYS
from director.settings import Settings
from director.text import joined, one_line, spread
from director.widgets.rows import Rows

GAP = "  "


def key_hint(settings: Settings, name: str, label: str | None = None, lit: bool = True) -> Content:
    """n next"""
    hint = Content.assemble(
        one_line(settings.key(name), "bold $primary" if lit else "$faint"),
        one_line(f" {label or KEYS[name].label}", "$text" if lit else "$faint"),
    )
    return hint.stylize(
        Style.from_meta({"@click": f"{'app' if name in APP_KEYS else 'screen'}.do('{name}')"})
    )


class KeyBar(Rows):
    def __init__(self, settings: Settings, *names: str, **labels: str) -> None:
        """`labels` replace the usual words for some keys. The last names give way where there is no room."""
        super().__init__()
        self.auto_links = False
        self._settings, self._names, self._labels = settings, names, labels
        self._idle: Collection[str] = ()

    def show(self, names: Sequence[str], idle: Collection[str] = ()) -> None:
        """The `idle` keys have nothing to act on just now."""
        self._names, self._idle = tuple(names), idle
        self.refresh()

    def rows(self, width: int) -> list[Content]:
        pinned = [name for name in self._names if name in APP_KEYS]
        right = joined(*(self._hint(name) for name in pinned), by=GAP)
        left = Content()
        for name in (each for each in self._names if each not in pinned):
            longer = joined(left, self._hint(name), by=GAP)
            if longer.cell_length + right.cell_length + len(GAP) > width:
                break
            left = longer
        return [spread(left, right, width)]

    def _hint(self, name: str) -> Content:
        return key_hint(self._settings, name, self._labels.get(name), name not in self._idle)
