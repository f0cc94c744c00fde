"""Plays two takes side by side, with a shared clock and camera."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from core.scene.record.take import Take
from director.config.keys import PLAYER_KEYS, bindings
from director.desk.session import Session
from director.playback.clock import Clock
from director.screens.theatre import Theatre
from director.text import labels
from director.text.markup import joined, one_line, plain
from director.text.program_diff import differences
from director.widgets.key_bar import KeyBar
from director.widgets.stage import Stage
from director.widgets.stream import Stream, Tints
from director.widgets.title_bar import TitleBar


class Compare(Theatre[None]):
    AUTO_FOCUS = "#programs"
    BINDINGS: ClassVar[list[BindingType]] = bindings("stop", *PLAYER_KEYS)

    def __init__(self, session: Session, left: Take, right: Take, tints: Tints) -> None:
        super().__init__(session)
        self.takes, self._tints, self._clock = (left, right), tints, Clock()
        for _ in self.takes:
            self.new_stage(self._clock).can_focus = False

    def compose(self) -> ComposeResult:
        left, right = self.takes
        twins = right.twin_of == left.id or left.twin_of == right.id
        about = (
            "the same seed, with the push and without" if twins else f"take #{left.id} and take #{right.id}"
        )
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
        names = "stop", "play", "step", "loop", "orbit_right", "zoom_in", "face", "help"
        yield KeyBar(self.session.settings, *names, stop="back")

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

    def stop(self) -> None:
        self.dismiss(None)
