"""The sandbox: motions on the left, a player, and the look's settings."""

import threading
from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from core.body.build import build_body
from core.body.look import SIZE_RANGES, Look, Sizes
from core.body.lookbook import MAX_NAME, all_looks, look_name, own_files, save_look
from core.checks.report import Report
from core.scene.operations.sandbox import Tryout, repertoire
from core.scene.record.events import Event
from core.world.performance import Performance
from core.world.world import LONE
from director.config.keys import PLAYER_KEYS, SANDBOX_KEYS, bindings
from director.config.settings import Settings
from director.desk.jobs import Jobs
from director.desk.notices import complain, explain, introduce, tell
from director.playback.playlist import Playlist, Spool
from director.playback.projector import Projector
from director.sandbox.dials import Setup, dials
from director.screens.form import Field, Form, Values
from director.screens.theatre import Playhouse
from director.terminal.graphics import Graphics
from director.text.markup import joined, one_line, plain
from director.widgets.dial_list import DialList
from director.widgets.key_bar import KeyBar
from director.widgets.title_bar import TitleBar

Tried = tuple[Tryout, Performance, Report, float]
"""With the height that the picture leaves room for."""


class Sandbox(Playhouse[None]):
    AUTO_FOCUS = "DialList"
    BINDINGS: ClassVar[list[BindingType]] = bindings(*SANDBOX_KEYS, *PLAYER_KEYS)

    def __init__(
        self,
        projector: Projector,
        graphics: Graphics,
        settings: Settings,
        look: Look,
        on_cast: Callable[[Look], object],
    ) -> None:
        """`on_cast` is given a look that has been saved, or that ships."""
        super().__init__(projector, graphics)
        found, self._problems = all_looks()
        self._looks, self._pieces = {**found, look.name: look}, repertoire()
        self._settings, self._on_cast = settings, on_cast
        self.stage, self.title_bar = self.new_stage(), TitleBar()
        self.stage.can_focus = False
        self.dial_list = DialList(dials(self._looks, bool(look.avatar)), Setup(Tryout(look)))
        self.pieces = OptionList(id="pieces")
        self.jobs = Jobs(self, self._hear, self._end)
        self.shown: Tryout | None = None
        """What the stage is playing."""
        self._asked: Tryout | None = None
        self._is_close = False
        self._avatar = look.avatar
        """The one that the dials are for."""

    def compose(self) -> ComposeResult:
        self.pieces.border_title = "Motions"
        for index, piece in enumerate(self._pieces):
            if not index or piece.group != self._pieces[index - 1].group:
                self.pieces.add_option(Option(Content.styled(piece.group, "bold $faint"), disabled=True))
            self.pieces.add_option(Option(one_line(f" {piece.name.replace('_', ' ')}"), str(index)))
        yield self.title_bar
        yield Horizontal(self.pieces, Vertical(self.stage, id="player"), self.dial_list, id="boards")
        names = "stop", "save_look", "cast_look", "colour", "face", "orbit_right", "zoom_in", "play", "help"
        yield KeyBar(self._settings, *names, stop="back")

    def on_mount(self) -> None:
        self.pieces.highlighted = 1
        self.stage.announce(plain("Setting the stage…", "$faint"))
        self.stage.clock.looping = True
        self.stage.set_up(follow=True)
        self._try()
        if self._problems:
            complain(self.app, "\n".join(self._problems))
        else:
            introduce(self.app, self.dial_list.setup.look)

    def on_unmount(self) -> None:
        self.jobs.stop()

    def on_dial_list_changed(self) -> None:
        if (look := self.dial_list.setup.look).avatar != self._avatar:
            self._avatar = look.avatar
            self.dial_list.offer(dials(self._looks, bool(look.avatar)))
            introduce(self.app, look)
        self._come_close(self.dial_list.dial.close_up)
        self._try()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list is self.pieces and event.option_id:
            self.dial_list.show(self.dial_list.setup.trying(piece=self._pieces[int(event.option_id)]))
            self._come_close(False)
            self._try()

    def _come_close(self, close: bool) -> None:
        """Only as the subject changes, so that a face mode that was chosen by hand is kept."""
        if close != self._is_close:
            self._is_close, self.stage.face_mode = close, "close-up" if close else "inset"

    def _try(self) -> None:
        """Changes that come while one is being compiled are caught up with together."""
        setup = self.dial_list.setup
        self.stage.set_up(light=setup.light, background=setup.background)
        if self.jobs.label is None and setup.tryout != self._asked:
            self._asked = tryout = setup.tryout

            def perform(cancel: threading.Event) -> Tried:
                unsized = build_body(tryout.look.but(sizes=Sizes()), self.jobs.report, cancel)
                return tryout, *tryout.perform(), unsized.height * SIZE_RANGES["height"][1]

            self.jobs.call("Trying it out", perform, self._play)

    def _play(self, tried: Tried) -> None:
        tryout, performance, report, room_m = tried
        clock, goes_on = self.stage.clock, self.shown is not None and self.shown.piece == tryout.piece
        frame, playing = clock.frame * goes_on, clock.playing or not goes_on
        self.shown = tryout
        self.stage.set_up(least_height_m=room_m)
        self.stage.show(Playlist([Spool.of_performance(performance)]), play=False)
        clock.seek(frame)
        if playing:
            clock.play()
        height = one_line(f"{performance.clips[LONE].body.height:.2f} m", "$muted")
        failed = one_line(f"✗ {', '.join(report.failed)}", "$error")
        self.title_bar.show(
            joined(
                Content.styled("Sandbox", "bold $primary"),
                one_line(tryout.look.name),
                height,
                one_line(tryout.piece.about, "$faint"),
            ),
            one_line("✓ every check passes", "$success") if report.ok else failed,
        )
        self._try()

    def _hear(self, event: Event) -> None:
        for progress in self.jobs.progress.values():
            self.stage.announce(plain(progress.text, "$faint"))

    def _end(self, error: Exception | None) -> None:
        if error:
            self.shown = None
            self.stage.announce(plain(explain(error), "$error"))
            self._try()

    # Commands ---------------------------------------------------------------------------------------

    def colour(self) -> None:
        if not self.dial_list.recolour():
            tell(
                self.app,
                "Choose the skin, the face, the hair or something that is worn, to change its colour.",
            )

    def save_look(self, then: Callable[[Look], object] | None = None) -> None:
        look = self.dial_list.setup.look
        is_own = look.name in own_files()

        def save(values: Values) -> None:
            saved = save_look(
                look, values["name"], overwrite=is_own and look_name(values["name"]) == look.name
            )
            self._looks[saved.name] = saved
            self.dial_list.offer(dials(self._looks, bool(saved.avatar)))
            self.dial_list.show(self.dial_list.setup.trying(look=saved))

        def saved(values: Values | None) -> None:
            if values:
                self._try()
                tell(self.app, f"Saved as {own_files().get(self.dial_list.setup.look.name)}")
                if then:
                    then(self.dial_list.setup.look)

        note = "Keep the name to replace it, or give another for a copy." if is_own else ""
        name = Field("Name", look.name if is_own else f"my {look.name}"[:MAX_NAME], limit=MAX_NAME)
        self.app.push_screen(Form("Save the look", "save", {"name": name}, note=note, check=save), saved)

    def cast_look(self) -> None:
        look = self.dial_list.setup.look
        if all_looks()[0].get(look.name) == look:
            self._on_cast(look)
        else:
            self.save_look(self._on_cast)

    def stop(self) -> None:
        self.dismiss(None)
