"""The sandbox's settings, one to a row: the arrows or the mouse change the chosen one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from director.sandbox.dials import Dial, Setup
from director.text.markup import fitted, one_line

LABEL_CELLS, VALUE_CELLS, SWATCH_CELLS = 12, 16, 3
TRACK_CELLS = VALUE_CELLS + SWATCH_CELLS - 5


class DialList(OptionList):
    BORDER_TITLE = "Look"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", "Previous", show=False),
        Binding("right,enter", "step(1)", "Next", show=False),
    ]

    @dataclass
    class Changed(Message):
        setup: Setup

    def __init__(self, dials: Mapping[str, Sequence[Dial]], setup: Setup) -> None:
        super().__init__()
        self.setup = setup
        self.offer(dials)

    def offer(self, dials: Mapping[str, Sequence[Dial]]) -> None:
        at, rows = self.highlighted, [each for heading, some in dials.items() for each in (heading, *some)]
        self._dials = {index: each for index, each in enumerate(rows) if isinstance(each, Dial)}
        self.set_options(
            Option(self._row(each))
            if isinstance(each, Dial)
            else Option(Content.styled(str(each), "bold $faint"), disabled=True)
            for each in rows
        )
        self.highlighted = at or 1

    def show(self, setup: Setup) -> None:
        self.setup = setup
        for index, dial in self._dials.items():
            if not (row := self._row(dial)).is_same(self.get_option_at_index(index).prompt):  # type: ignore[arg-type]
                self.replace_option_prompt_at_index(index, row)

    @property
    def dial(self) -> Dial:
        return self._dials[self.highlighted or 1]

    def action_step(self, by: int) -> None:
        self._ask(self.dial.stepped(self.setup, by))

    def recolour(self) -> bool:
        """Whether the chosen row has a colour to change."""
        colour = self.dial.colour or (self.dial if str(self.dial.values[0]).startswith("#") else None)
        if colour is None or colour.get(self.setup) is None:
            return False
        self._ask(colour.stepped(self.setup, 1))
        return True

    def _ask(self, setup: Setup) -> None:
        if setup != self.setup:
            self.show(setup)
            self.post_message(self.Changed(setup))

    def _row(self, dial: Dial) -> Content:
        label, value = Content.styled(f" {dial.label}".ljust(LABEL_CELLS), "$muted"), dial.get(self.setup)
        if dial.is_slider:
            knob = round(dial.place(self.setup) / (len(dial.values) - 1) * (TRACK_CELLS - 1))
            track = ("─" * knob, "$faint"), "●", ("─" * (TRACK_CELLS - 1 - knob), "$faint")
            return Content.assemble(label, *track, f" {value:.2f}")
        room = VALUE_CELLS - 4
        word = (
            Content.styled("█" * room, value) if value.startswith("#") else one_line(value.replace("_", " "))
        )
        colour = dial.colour and dial.colour.get(self.setup)
        return Content.assemble(
            label, ("◂ ", "$muted"), fitted(word, room), (" ▸", "$muted"), (" ██", colour) if colour else ""
        )

    def on_mouse_down(self, event: events.MouseDown) -> None:
        offset = event.get_content_offset(self)
        if offset is None or (index := offset.y + self.scroll_offset.y) not in self._dials:
            return
        self.highlighted, x = index, offset.x - LABEL_CELLS
        if x >= 0 and self.dial.is_slider:
            self.capture_mouse()
            self.on_mouse_move(event)
        elif x >= VALUE_CELLS:
            self.recolour()
        elif x >= 0:
            self.action_step(-1 if x < 3 else 1)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self.app.mouse_captured is self and self.dial.is_slider:
            share = (event.get_content_offset_capture(self).x - LABEL_CELLS) / (TRACK_CELLS - 1)
            values = self.dial.values
            self._ask(self.dial.put(self.setup, values[round(min(max(share, 0), 1) * (len(values) - 1))]))

    def on_mouse_up(self) -> None:
        self.release_mouse()
