"""Plays two takes side by side, with a shared clock and camera."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from core.base.errors import Cancelled
from core.base.progress import Progress
from core.scene.record.events import Event
from core.scene.record.take import Take
from director.config.keys import PLAYER_KEYS, bindings
from director.desk.jobs import Jobs
from director.desk.notices import complain, tell
from director.desk.session import Session
from director.playback.clock import Clock
from director.screens.export_pair import PairExport
from director.screens.theatre import Theatre
from director.text import labels
from director.text.markup import joined, one_line, plain
from director.text.program_diff import differences
from director.widgets.key_bar import KeyBar
from director.widgets.stage import Stage
from director.widgets.stream import Stream, Tints
from director.widgets.title_bar import TitleBar


class Compare(Theatre[bool]):
    """If the other kind of twin is asked for, it answers whether that one should keep the line."""

    AUTO_FOCUS = "#programs"
    BINDINGS: ClassVar[list[BindingType]] = bindings("stop", "twin", "export", *PLAYER_KEYS)

    def __init__(
        self, session: Session, left: Take, right: Take, tints: Tints, *, offers_other_twin: bool = False
    ) -> None:
        super().__init__(session)
        self.takes, self._tints, self._clock = (left, right), tints, Clock()
        self._offers_other_twin, self._jobs = offers_other_twin, Jobs(self, self._show_job, self._end_job)
        for _ in self.takes:
            self.new_stage(self._clock).can_focus = False

    def compose(self) -> ComposeResult:
        left, right = self.takes
        about = f"take #{left.id} and take #{right.id}"
        if twin := next(
            (one for one, other in ((left, right), (right, left)) if one.twin_of == other.id), None
        ):
            about = f"the same {'line' if twin.keeps_line else 'seed'}, with the push and without"
        yield TitleBar(joined(Content.styled("Compare", "bold $primary"), one_line(about, "$muted")))
        with Horizontal(id="pair"):
            for take, stage in zip(self.takes, self.stages, strict=True):
                stream = Stream(self.session.settings, tints=self._tints)
                stream.show(take, self.session.cast_colours)
                side = Vertical(stage, stream, classes="side")
                side.border_title = self._heading(take)
                yield side
        texts = [labels.program_digest(take) for take in self.takes]
        with VerticalScroll(id="programs") as programs, Horizontal():
            programs.border_title = (
                "The programs are the same" if texts[0] == texts[1] else "Program differences"
            )
            yield from (Static(differences(*texts)), Static(differences(*reversed(texts))))
        names = "export", "play", "step", "loop", "orbit_right", "zoom_in", "face", "help"
        other = "let the line differ" if right.keeps_line else "keep the line"
        offered = ["twin"] * self._offers_other_twin
        yield KeyBar(self.session.settings, "stop", *offered, *names, stop="back", twin=other)

    def _heading(self, take: Take) -> Content:
        verdict = (
            one_line(f"✓ {take.report.score:.2f}", "$success")
            if take.report.ok
            else one_line("✗ fails", "$error")
        )
        push = one_line(take.steering.text() if take.push else "dose 0", "bold")
        return joined(f"#{take.id}", self.session.cast_colours.name(take.who), push, verdict)

    def on_mount(self) -> None:
        for take, stage in zip(self.takes, self.stages, strict=True):
            if take.playable:
                stage.show(self.session.playlist(take))
            else:
                stage.announce(plain("This program never compiled.", "$error"))
        self._clock.load(max(stage.playlist.frames for stage in self.stages), self.takes[0].report.fps)
        self._clock.looping = True
        self._clock.play()

    def on_stage_touched(self, event: Stage.Touched) -> None:
        for stage in self.stages:
            stage.view, stage.face_mode = event.stage.view, event.stage.face_mode
            stage.wake()

    def twin(self) -> None:
        if self._offers_other_twin and self._is_free():
            self.dismiss(not self.takes[1].keeps_line)

    def export(self) -> None:
        if self._is_free():
            at_s = self._clock.frame / self.takes[0].report.fps
            PairExport(self, self.session, self._jobs, self.takes, at_s).ask()

    def stop(self) -> None:
        if self._jobs.label:
            self._jobs.stop()
        else:
            self.dismiss(None)

    def on_unmount(self) -> None:
        self._jobs.stop()

    def _is_free(self) -> bool:
        if self._jobs.label:
            stop = self.session.settings.key("stop")
            tell(self.app, f"{self._jobs.label}. Wait a moment, or press {stop} to stop it.")
        return not self._jobs.label

    def _show_job(self, event: Event | None) -> None:
        done = f"Exporting {event.fraction or 0:.0%}" if isinstance(event, Progress) else ""
        title = self.query_one(TitleBar)
        title.show(title.left, one_line(done, "$primary"))

    def _end_job(self, error: Exception | None) -> None:
        self._show_job(None)
        if isinstance(error, Cancelled):
            tell(self.app, "Stopped.")
        elif error:
            complain(self.app, error)
