"""The cast: a card for each character, with two sliders for each persona that they carry."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.message import Message

from director.text.markup import spread
from director.widgets.rows import Rows
from director.widgets.sliders import DoseSlider, NeuronSlider, Slider, Slot


@dataclass(frozen=True)
class Carried:
    persona: str | None = None
    dose: float = 0.0
    recommended: tuple[float, float] | None = None
    kind: str = "neuron"
    """As `Persona.kind`."""


@dataclass(frozen=True)
class Member:
    who: str
    name: Content
    standing: str
    """Where they are in the turn: "next", "done"."""
    first: Carried
    second: Carried


class Nameplate(Rows):
    @dataclass
    class Clicked(Message):
        who: str

    def __init__(self, member: Member) -> None:
        super().__init__()
        self.member, self.in_focus = member, False

    def rows(self, width: int) -> list[Content]:
        mark = Content.styled("▸ " if self.in_focus else "  ", "$primary")
        return [spread(mark + self.member.name, Content.styled(f" {self.member.standing}", "$faint"), width)]

    def on_click(self) -> None:
        self.post_message(self.Clicked(self.member.who))


class Card(Vertical):
    def __init__(self, member: Member) -> None:
        super().__init__()
        slots = Slot(member.who), Slot(member.who, second=True)
        self.plate = Nameplate(member)
        self.neurons, self.doses = list(map(NeuronSlider, slots)), list(map(DoseSlider, slots))

    def compose(self) -> ComposeResult:
        yield from (self.plate, self.neurons[0], self.doses[0], self.neurons[1], self.doses[1])

    def show(self, member: Member, personas: tuple[str, ...]) -> None:
        self.plate.member, pair = member, (member.first, member.second)
        for at, carried in enumerate(pair):
            # The other slider's persona is passed over, and so is a "none" that would move it up.
            other = pair[1 - at].persona
            stops = (*[None] * (at == 1 or other is None), *(each for each in personas if each != other))
            self.neurons[at].show(carried.persona, carried.kind, stops)
            self.doses[at].show(carried.dose, carried.recommended, is_empty=carried.persona is None)
        # While it has the focus it stays, so that stepping through the personas can pass "none".
        is_shown = bool(member.second.persona) or self.neurons[1].has_focus or self.doses[1].has_focus
        self.neurons[1].display = self.doses[1].display = is_shown


class Cast(VerticalScroll, can_focus=False):
    BORDER_TITLE = "Cast"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", "Previous", show=False),
        Binding("down", "move(1)", "Next", show=False),
    ]

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.cards: dict[str, Card] = {}
        self._moving = ""

    def show(self, members: Sequence[Member], personas: tuple[str, ...], moving: str) -> None:
        """`moving` is the character in focus while no slider is."""
        for who in self.cards.keys() - {each.who for each in members}:
            self.cards.pop(who).remove()
        for member in members:
            if member.who not in self.cards:
                self.cards[member.who] = Card(member)
                self.mount(self.cards[member.who])
            self.cards[member.who].show(member, personas)
        moved, self._moving = moving != self._moving, moving
        self._mark()
        if moved and not self.has_focus_within:
            self.call_after_refresh(self.scroll_to_widget, self.cards[moving], animate=False)

    @property
    def slot(self) -> Slot:
        """What the dose keys act on."""
        focused = self.screen.focused
        return (
            focused.slot
            if isinstance(focused, Slider) and focused.slot.who in self.cards
            else Slot(self._moving)
        )

    @property
    def in_focus(self) -> str:
        return self.slot.who

    def enter(self) -> None:
        self.cards[self.in_focus].neurons[0].focus()

    def action_move(self, by: int) -> None:
        """To the slider above or below. At either end the focus stays, so the dose keys keep their target."""
        sliders = [each for each in self.query(Slider) if each.display]
        at = next((n for n, each in enumerate(sliders) if each is self.screen.focused), 0)
        sliders[min(max(at + by, 0), len(sliders) - 1)].focus()

    def _mark(self) -> None:
        for who, card in self.cards.items():
            card.plate.in_focus = who == self.in_focus
            card.plate.redraw()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self._mark()
        self.scroll_to_widget(self.cards[self.in_focus], animate=False)

    def on_descendant_blur(self) -> None:
        self._mark()
