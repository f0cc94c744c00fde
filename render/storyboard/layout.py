"""What a storyboard's picture and its PDF share: the rows of panels, their words and their colours."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from render.film.cues import printable
from render.film.lettering import Colour
from render.storyboard.panels import FADE_OUT, Panel, Setup, clock

PAPER, INK, FAINT, ACCENT, ACTION = (
    (250, 248, 243),
    (30, 30, 34),
    (112, 110, 106),
    (176, 72, 34),
    (32, 78, 128),
)
Words = tuple[str, Colour]


@dataclass(frozen=True)
class Cell:
    setup: Setup
    panel: Panel

    @property
    def is_first(self) -> bool:
        return self.panel is self.setup.panels[0]

    @property
    def time(self) -> str:
        """A shot's first panel has the shot's start and length, and any other its own moment."""
        if self.is_first:
            return f"{clock(self.setup.start_s)} · {self.setup.seconds:.1f} s"
        return clock(self.panel.at_s)

    def title(self, is_closer: bool) -> str:
        return f"Shot {self.panel.label}{' · detail' * is_closer}"

    @property
    def notes(self) -> list[Words]:
        is_last = self.setup.fades_out and self.panel is self.setup.panels[-1]
        found = (self.setup.framing * self.is_first, FAINT), *told(self.panel), (FADE_OUT * is_last, ACCENT)
        return [(printable(words), ink) for words, ink in found if words]


def told(panel: Panel) -> list[Words]:
    return [(panel.action, ACTION), *((f"{name}: {words}", INK) for name, words in panel.lines)]


def rows_of(setups: Sequence[Setup], across: int) -> Iterator[tuple[str, list[Cell]]]:
    """Each row's panels, and the transition and heading that go above it. A heading starts a new row."""
    slug, row = "", list[Cell]()
    for cell in (Cell(setup, panel) for setup in setups for panel in setup.panels):
        opens = printable(cell.setup.slug) * cell.is_first
        if row and (opens or len(row) == across):
            yield slug, row
            row = []
        slug = slug if row else opens
        row.append(cell)
    yield slug, row
