"""Every attempt at every move, newest first, with why the rejected ones failed."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.style import Style
from textual.widgets import Static

from core.scene.record.take import Take
from director.config.keys import PLAYER_KEYS, TAKES_KEYS, bindings
from director.desk.notices import tell
from director.desk.session import Session
from director.playback.playlist import Spool
from director.screens.compare import Compare
from director.screens.theatre import Theatre
from director.text import labels
from director.text.highlighting import highlighted_text
from director.text.markup import joined, plain
from director.widgets.key_bar import KeyBar
from director.widgets.scores import Scores
from director.widgets.stream import Tints
from director.widgets.take_list import TakeList
from director.widgets.title_bar import TitleBar

FILTERS = ("all", "accepted", "rerolled", "twin", "rejected")
TAKES_AT_ONCE = 40
"""The older ones are read behind the screen's first paint."""


@dataclass(frozen=True)
class Wanted:
    deed: Literal["revive", "edit"]
    take: Take


class Page(VerticalScroll):
    """The take's program. A click on it leaves the arrows with the list."""

    FOCUS_ON_CLICK = False


class Takes(Theatre[Wanted]):
    AUTO_FOCUS = "TakeList"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings(*TAKES_KEYS, *PLAYER_KEYS),
        Binding("left", "filter_by(-1)", "Previous filter", show=False),
        Binding("right", "filter_by(1)", "Next filter", show=False),
    ]

    def __init__(self, session: Session, at: Take | None, tints: Tints) -> None:
        super().__init__(session)
        self._at, self._tints, self._filter = at, tints, 0
        self._takes = self.production.takes(last=TAKES_AT_ONCE)[::-1]
        self.list = TakeList(
            session.projector,
            partial(Spool.of_take, self.production),
            session.graphics.blocks,
            session.cast_colours,
        )
        self.stage, self.scores = self.new_stage(), Scores()
        self.stage.directed = True
        self._title, self._program = TitleBar(), Static()

    def compose(self) -> ComposeResult:
        yield self._title
        with Horizontal():
            yield self.list
            with Vertical(id="detail"):
                yield self.stage
                yield Horizontal(Page(self._program, id="page"), self.scores, id="facts")
        names = "stop", "revive", "edit", "compare", "filter", "why", "play", "help"
        yield KeyBar(self.session.settings, *names, stop="back")

    def on_mount(self) -> None:
        self.stage.can_focus = False
        self._list(self._at)
        if len(self._takes) == TAKES_AT_ONCE:
            reading = self.new_jobs()
            reading.call("Reading the takes", lambda _: self.production.takes(), self._read)

    def _read(self, takes: list[Take]) -> None:
        self._takes, at = takes[::-1], self.list.take
        listed = self._at is None or any(each.id == self._at.id for each in self.list.takes)
        self._list(at if listed else self._at)

    def _matching(self, status: str) -> list[Take]:
        return [each for each in self._takes if status in ("all", each.status)]

    def _list(self, at: Take | None) -> None:
        self.list.show(self._matching(FILTERS[self._filter]), at)
        tabs = (
            Content.styled(
                f" {name} {len(self._matching(name))} ",
                "bold reverse $primary" if n == self._filter else "$muted",
            ).stylize(Style.from_meta({"@click": f"screen.filter_by({n - self._filter})"}))
            for n, name in enumerate(FILTERS)
        )
        self._title.show(Content.assemble(("Takes  ", "bold $primary"), *tabs, ("  ← →", "$faint")))

    def action_filter_by(self, step: int) -> None:
        self._filter = (self._filter + step) % len(FILTERS)
        self._list(self.list.take)

    def on_take_list_visited(self, event: TakeList.Visited) -> None:
        take = event.take
        self.scores.show_take(take)
        self.scores.highlighted = None
        self._program.update(highlighted_text(labels.program_digest(take)) if take else "")
        self.query_one("#page").border_title = joined("Program", f"by {take.program_by}" if take else None)
        self.stage.border_title = f"Take #{take.id}" if take else "Take"
        if take and take.playable:
            self.stage.show(self.session.playlist(take))
        else:
            self.stage.announce(plain("This program never compiled." if take else "", "$error"))

    def notices(self) -> list[str]:
        take = self.list.take
        return [*take.reasons, *take.sentence.unsupported] if take else []

    # Keys -------------------------------------------------------------------------------------------

    def stop(self) -> None:
        if self.list.has_focus:
            self.dismiss(None)
        else:
            self.list.focus()

    def filter(self) -> None:
        self.action_filter_by(1)

    def why(self) -> None:
        self.scores.choose_next()

    def revive(self) -> None:
        if self.list.take:
            self.dismiss(Wanted("revive", self.list.take))

    def edit(self) -> None:
        if self.list.take:
            self.dismiss(Wanted("edit", self.list.take))

    def compare(self) -> None:
        marked, take = self.list.marked, self.list.take
        self.list.marked = None if marked else take
        self.list.refresh()
        if marked and take and marked.id != take.id:
            self.app.clear_notifications()
            self.app.push_screen(Compare(self.session, marked, take, self._tints))
        elif take and not marked:
            tell(
                self.app,
                f"Marked. Go to another take, and press {self.session.settings.key('compare')} again.",
            )
