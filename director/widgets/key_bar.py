"""The bottom row: the keys that matter here, each of which can be clicked."""

from collections.abc import Collection, Sequence

from textual.content import Content
from textual.style import Style

from director.config.keys import APP_KEYS, KEYS
from director.config.settings import Settings
from director.text.markup import joined, one_line, spread
from director.widgets.rows import Rows

GAP = "  "
LOUD, CALM, IDLE = ("bold $primary", "$text"), ("bold $text", "$muted"), ("$faint", "$faint")
"""The styles of a key and of its label."""


def key_hint(
    settings: Settings, name: str, label: str | None = None, styles: tuple[str, str] = LOUD
) -> Content:
    """n next"""
    hint = Content.assemble(
        one_line(settings.key(name), styles[0]),
        one_line(f" {label or KEYS[name].label}", styles[1]),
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
        self._styles = LOUD

    def show(self, names: Sequence[str], idle: Collection[str] = ()) -> None:
        """Under a guide, which is left to draw the eye. The `idle` keys have nothing to act on just now."""
        self._names, self._idle, self._styles = tuple(names), idle, CALM
        self.redraw()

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
        return key_hint(
            self._settings, name, self._labels.get(name), IDLE if name in self._idle else self._styles
        )
