"""The scene so far, shown as a script. Selecting a move plays it on the stage."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from core.scene.record.scene import Note, Turn
from core.scene.record.take import Take
from director.text import labels
from director.text.cast_colours import CastColours
from director.text.markup import counted, joined, one_line, plain

EARLIER = "earlier"


class Record(OptionList):
    @dataclass
    class Visited(Message):
        take: Take

    @dataclass
    class Chosen(Message):
        take: Take

    class EarlierAsked(Message):
        """The turns before those shown are wanted."""

    BORDER_TITLE = "Record"

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._moves: dict[str, Take] = {}
        self._shown: object = None
        self._given: tuple[str, Sequence[Turn], CastColours] | None = None

    def show(self, situation: str, turns: Sequence[Turn], cast_colours: CastColours) -> None:
        """`turns` are the latest ones, and the last of them is still open."""
        # A take's id and status are all that tell it from another.
        entries = [[(e.id, e.status) if isinstance(e, Take) else e for e in turn.entries] for turn in turns]
        self._given, width = (situation, turns, cast_colours), self.scrollable_content_region.width
        shown = situation, turns[0].number, entries, cast_colours.names, cast_colours.colours, width
        if shown == self._shown:
            return
        self._shown = shown
        self._moves = {str(take.id): take for turn in turns for take in turn.moves}
        options = [Option(plain(situation, "italic $muted"), disabled=True)]
        if hidden := turns[0].number - 1:
            options.append(
                Option(Content.styled(f"\n↑ {counted(hidden, 'earlier turn')}", "$secondary"), EARLIER)
            )
        for turn in turns:
            heading = Content.styled(f"\nTurn {turn.number}", "bold $faint")
            options.append(Option(joined(heading, _open_mark(turn is turns[-1])), disabled=True))
            options += [_option(entry, cast_colours, width) for entry in turn.entries]
        at = self._moves.get(self.highlighted_option.id or "") if self.highlighted_option else None
        self.set_options(options)
        self.point_at(at)
        self.call_after_refresh(self._settle)

    def _settle(self) -> None:
        if self.highlighted is None:
            self.scroll_end(animate=False, immediate=True)
        else:
            self.scroll_to_highlight()

    def on_resize(self) -> None:
        if self._given:
            self.show(*self._given)
        self.call_after_refresh(self._settle)

    def point_at(self, take: Take | None) -> None:
        """Put the cursor on a move, or take it away, and tell nobody."""
        name = str(take.id) if take else ""
        index = self.get_option_index(name) if name in self._moves else None
        if index != self.highlighted:
            with self.prevent(OptionList.OptionHighlighted):
                self.highlighted = index
            self.call_after_refresh(self._settle)

    def enter(self) -> None:
        self.focus()
        if self.highlighted is None and self._moves:
            self.highlighted = self.get_option_index(list(self._moves)[-1])

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        event.stop()
        if event.option_id in self._moves:
            self.post_message(self.Visited(self._moves[event.option_id]))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        take = self._moves.get(event.option_id or "")
        self.post_message(self.Chosen(take) if take else self.EarlierAsked())


def _open_mark(is_open: bool) -> Content | None:
    return Content.styled("now", "$primary") if is_open else None


def _option(entry: Take | Note, cast_colours: CastColours, width: int) -> Option:
    if isinstance(entry, Note):
        return Option(plain(f"[{entry.english(cast_colours.names)}]", "italic $secondary"), disabled=True)
    who = cast_colours.address(entry.who, entry.move.to, entry.move.marks)
    if entry.flagged:
        heading = joined(who, Content.styled("⚑ fails", "bold $error"), by=" ")
    else:
        longest_first = labels.steering(entry), one_line(entry.steering.text("{}"), "$muted")
        headings = (joined(who, each, by=" ") for each in longest_first)
        heading = next((each for each in headings if each.cell_length <= width), who)
    done = labels.actions(entry, cast_colours)
    body = joined(plain(entry.move.line), plain(f"({done})" if done else "", "$muted"), by=" ")
    return Option(Content("\n").join([heading, body]), str(entry.id))
