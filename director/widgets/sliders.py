"""The two sliders of a character: which neuron is pushed, and how hard."""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from core.models.personas.push import MAX_DOSE, nearest_dose
from director.text.markup import fitted, one_line
from director.widgets.rows import Rows

LABEL_CELLS = 9
VALUE_CELLS = 6
NEGATIVE_SHARE = 0.3
"""Of the track, left of dose 0. Most doses are positive, so they get more room."""
DOSE_STEP, FINE_DOSE_STEP = 0.05, 0.02
FINE_BELOW = 0.3
"""A persona whose whole range lies under this dose moves in fine steps."""


class Slot(NamedTuple):
    """A character's first persona, or their second."""

    who: str
    second: bool = False


def _in_range(dose: float) -> float:
    return nearest_dose(round(dose, 2))


class Slider(Rows, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", "Less", show=False),
        Binding("right", "step(1)", "More", show=False),
    ]

    def __init__(self, slot: Slot) -> None:
        super().__init__()
        self.slot = slot

    def label(self, text: str, sign: str = "") -> Content:
        return Content.styled(
            f"{sign:>2}{text}".ljust(LABEL_CELLS), "$primary" if self.has_focus else "$faint"
        )


class NeuronSlider(Slider):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "search", "Search", show=False)]

    @dataclass
    class Changed(Message):
        slot: Slot
        persona: str | None

    @dataclass
    class SearchAsked(Message):
        slot: Slot

    persona: str | None = None
    _kind = "neuron"
    _stops: tuple[str | None, ...] = (None,)

    def show(self, persona: str | None, kind: str, stops: tuple[str | None, ...]) -> None:
        """`kind` is "neuron", "blend" or "vector", and `stops` are the personas that the arrows pass."""
        self.persona, self._kind, self._stops = persona, kind, stops or (persona,)
        self.redraw()

    def rows(self, width: int) -> list[Content]:
        room = max(width - LABEL_CELLS - 4, 1)
        name = one_line(self.persona or "none", "" if self.persona else "$muted")
        name = fitted(name.pad_left(max(room - name.cell_length, 0) // 2), room)
        return [
            Content.assemble(
                self.label(self._kind, "&" * self.slot.second), ("◂ ", "$muted"), name, (" ▸", "$muted")
            )
        ]

    def action_step(self, by: int) -> None:
        stops = self._stops
        at = stops.index(self.persona) if self.persona in stops else 0
        self.persona = stops[(at + by) % len(stops)]
        self.post_message(self.Changed(self.slot, self.persona))

    def action_search(self) -> None:
        self.post_message(self.SearchAsked(self.slot))

    def on_click(self, event: events.Click) -> None:
        if event.x >= self.size.width - 3:
            self.action_step(1)
        elif event.x > LABEL_CELLS + 1:
            self.action_search()
        elif event.x >= LABEL_CELLS - 1:
            self.action_step(-1)


class DoseSlider(Slider):
    """The track marks 0, and is heavy over the recommended range. Its scale is the root: doses are small."""

    @dataclass
    class Changed(Message):
        slot: Slot
        dose: float

    dose = 0.0
    recommended: tuple[float, float] | None = None
    """None where nobody has measured one."""
    is_empty = True
    """There is no persona to give a dose of."""

    def show(self, dose: float, recommended: tuple[float, float] | None, is_empty: bool) -> None:
        self.dose, self.recommended, self.is_empty = dose, recommended, is_empty
        self.redraw()

    @property
    def _last(self) -> int:
        return max(self.size.width - LABEL_CELLS - VALUE_CELLS - 1, 1)

    @property
    def _zero(self) -> int:
        return round(NEGATIVE_SHARE * self._last)

    def _reach(self, side: float) -> int:
        """The cells from dose 0 to the track's end on that side, negative to the left."""
        return -self._zero if side < 0 else self._last - self._zero

    def _cell(self, dose: float) -> int:
        return self._zero + round(math.sqrt(abs(dose) / MAX_DOSE) * self._reach(dose))

    def _dose_at(self, cell: int) -> float:
        away = cell - self._zero
        return math.copysign((away / (self._reach(away) or 1)) ** 2 * MAX_DOSE, away)

    def rows(self, width: int) -> list[Content]:
        if self.is_empty:
            dash = "–".rjust(VALUE_CELLS), "$faint"
            return [Content.assemble(self.label("dose"), ("┄" * (self._last + 1), "$rule"), dash)]
        track, over = [("─", "$rule")] * (self._last + 1), False
        if self.recommended:
            low, high = map(self._cell, self.recommended)
            track[low : high + 1] = [("━", "$success")] * (high + 1 - low)
            over = abs(self.dose) > self._strongest
        track[self._zero] = "┼", "$muted"
        knob = "▲" if self.dose > 0 else "▼"
        track[self._cell(self.dose)] = (knob, "$warning") if over else ("●", "$text")
        value = f"{self.dose:.2f}".rjust(VALUE_CELLS), "$warning" if over else ""
        return [Content.assemble(self.label("dose"), *track, value)]

    @property
    def _strongest(self) -> float:
        """The size of the strongest dose that is known to work."""
        return max(map(abs, self.recommended or (MAX_DOSE,)))

    def action_step(self, by: int) -> None:
        self._ask(self.stepped(by))

    def stepped(self, by: int) -> float:
        """A step never passes over 0, so the keys can always turn a push off."""
        step = FINE_DOSE_STEP if self._strongest <= FINE_BELOW else DOSE_STEP
        dose = _in_range(self.dose + by * step)
        return 0.0 if dose * self.dose < 0 else dose

    def _ask(self, dose: float) -> None:
        self.dose = _in_range(dose)
        self.post_message(self.Changed(self.slot, self.dose))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if LABEL_CELLS <= event.x <= LABEL_CELLS + self._last:
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self.app.mouse_captured is self:
            self._ask(self._dose_at(event.x - LABEL_CELLS))

    def on_mouse_up(self) -> None:
        self.release_mouse()
