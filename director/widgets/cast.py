"""The cast: a card for each character, with their two sliders."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.message import Message

from director.text import spread
from director.widgets.rows import Rows
from director.widgets.sliders import DoseSlider, NeuronSlider, Slider


@dataclass(frozen=True)
class Member:
    who: str
    name: Content
    standing: str
    """Where they are in the turn: "next", "done"."""
    persona: str | None
    dose: float
    recommended: tuple[float, float] | None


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
        self.plate, self.neuron, self.dose = (
            Nameplate(member),
            NeuronSlider(member.who),
            DoseSlider(member.who),
        )

    def compose(self) -> ComposeResult:
        yield from (self.plate, self.neuron, self.dose)

    def show(self, member: Member, personas: tuple[str, ...]) -> None:
        self.plate.member = member
        self.neuron.show(member.persona, personas)
        self.dose.show(member.dose, member.recommended)


class Cast(VerticalScroll, can_focus=False):
    BORDER_TITLE = "Cast"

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
    def in_focus(self) -> str:
        """The id of the character whom the dose keys act on."""
        focused = self.screen.focused
        return focused.who if isinstance(focused, Slider) and focused.who in self.cards else self._moving

    def enter(self) -> None:
        self.cards[self.in_focus].neuron.focus()

    def _mark(self) -> None:
        for who, card in self.cards.items():
            card.plate.in_focus = who == self.in_focus
            card.plate.redraw()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self._mark()
        self.scroll_to_widget(self.cards[self.in_focus], animate=False)

    def on_descendant_blur(self) -> None:
        self._mark()
