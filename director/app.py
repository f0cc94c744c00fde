"""The Textual app. It connects the screens, and opens the scene only after the first screen is drawn."""

import asyncio
import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from core.base.errors import DirectorError
from core.lab.study.folder import is_study
from core.models.weights.profiles import LARGE, SMALL, Profile
from core.scene.record.writer_lock import Busy
from director.config.keys import APP_KEYS, bindings
from director.config.recent import recall, remember_theme
from director.config.settings import Settings, config_file, read_settings
from director.config.themes import DARK, LIGHT, THEMES
from director.desk.notices import HasNotices, caution, complain, fit_toast, tell
from director.desk.palette import KeyCommands, Palette
from director.desk.situations import Wish
from director.screens.confirm import Confirm
from director.screens.help import Help
from director.screens.notices import Notices
from director.screens.start import Start
from director.screens.study import choose_run
from director.terminal.graphics import Graphics, detect_graphics
from director.terminal.typeahead import Typeahead
from director.text.markup import one_line

if TYPE_CHECKING:
    from core.body.look import Look
    from core.models.client import ModelSource
    from director.desk.download import Download
    from director.desk.session import Session
    from director.playback.projector import Projector

SWITCH_S = 0.001
DESK_DEPTH = 2
"""The desk lies on the screen that the app begins with."""


def open_desk(
    scene: Path | None = None,
    profile: str | None = None,
    model: str | None = None,
    sandbox: "Look | None" = None,
) -> None:
    """Run the app until it is quit. Raises `DirectorError` if the named scene can't be opened."""
    settings = read_settings(config_file())
    graphics = detect_graphics(settings.pictures)
    # Compiling runs on a thread, and a key must not wait long for its turn at the interpreter.
    sys.setswitchinterval(SWITCH_S)
    app = DirectorApp(scene, settings, graphics, sandbox, profile=profile, model=model)
    if refusal := app.run():
        raise refusal
    if app.return_code:
        raise DirectorError("The desk stopped on the error above. The scene is saved.")


class DirectorApp(App[Exception]):
    TITLE = "director"
    CSS_PATH: ClassVar = ["desk.tcss", "screens.tcss"]
    COMMANDS: ClassVar = {KeyCommands}
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings("switch_theme", "notices", "help"),
        *bindings("palette", "quit", priority=True),
    ]

    def __init__(
        self,
        scene: Path | None = None,
        settings: Settings | None = None,
        graphics: Graphics | None = None,
        sandbox: "Look | None" = None,
        **options: Any,
    ) -> None:
        """`options` go to `Production`: the profile, the model, or a source of models."""
        super().__init__()
        self.settings = settings or Settings()
        self.session: Session | None = None
        self._scene, self._graphics, self._sandbox = scene, graphics or Graphics(), sandbox
        self._projector: Projector | None = None
        """The sandbox's, while no scene is open."""
        self._options: dict[str, Any] = {"profile": None, "model": None, **options}
        self._download: Download | None = None
        """That of a scene which was left before its model had come."""
        self.is_opening = False
        self._last_notice = ""
        self.typeahead = Typeahead(self, self._deliver)
        self.animation_level = "none"
        for theme in THEMES.values():
            self.register_theme(theme)
        self.theme = self.settings.theme or THEMES.get(recall().theme, DARK).name

    def compose(self) -> ComposeResult:
        yield Static(one_line(f"Opening {self._scene.name}…" if self._scene else ""), id="opening")

    def on_mount(self) -> None:
        self.set_keymap(self.settings.keys)
        self.run_worker(self.typeahead.run)
        if threading.current_thread() is threading.main_thread() and not self.is_headless:
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)
            asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, self._hang_up)
        if self.settings.problems:
            complain(self, "\n".join(self.settings.problems))
        if self._scene and os.path.lexists(self._scene):
            if is_study(self._scene):
                self.offer_scenes()
            self.call_after_refresh(self.open_scene, Wish(self._scene))
        else:
            self.offer_scenes(new=self._scene)
            if self._sandbox:
                self.call_after_refresh(self.on_start_sandbox_asked)
            self.call_after_refresh(threading.Thread(target=_load_desk, daemon=True).start)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.typeahead.add(event)
        else:
            await self._deliver(event)

    async def _deliver(self, event: events.Event) -> None:
        # As the app closes, its screens go before the last of its input.
        if self.screen_stack or not isinstance(event, events.InputEvent | events.Paste):
            await super().on_event(event)

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, Palette):
            self.push_screen(Palette())

    def action_do(self, name: str) -> None:
        assert name in APP_KEYS
        if name == "switch_theme":
            self.theme = (LIGHT if self.current_theme.dark else DARK).name
            remember_theme(self.theme)
        elif name == "help" and not isinstance(self.screen, Help):
            self.push_screen(Help(self.settings))
        elif name == "notices" and not isinstance(self.screen, Notices):
            self._show_notices()
        elif name == "palette":
            self.action_command_palette()
        elif name == "quit":
            self.exit()

    def notify(self, message: str, **options: Any) -> None:
        self._last_notice = message
        super().notify(fit_toast(message, self.size, self.settings.key("notices")), **options)

    def _show_notices(self) -> None:
        """Those of the screen's panes, and then the latest message, even if it has gone from the corner."""
        panes = (each for each in self.screen.walk_children(with_self=True) if isinstance(each, HasNotices))
        notices = [notice for pane in panes for notice in pane.notices()]
        latest = [f"The latest message: {self._last_notice}"] if self._last_notice else []
        self.clear_notifications()
        self.push_screen(Notices([*dict.fromkeys(notices), *latest]))

    # Opening and closing ----------------------------------------------------------------------------

    @property
    def _profile_named(self) -> str | None:
        """For the form of a new scene. A model that is named alone goes with `small`."""
        return self._options["profile"] or (SMALL.name if self._options["model"] else None)

    def offer_scenes(self, new: Path | None = None) -> None:
        """With `new`, straight to the form for a scene of that name."""
        self.push_screen(Start(self.settings, self._profile_named, self.session is not None, new))

    def on_start_asked(self) -> None:
        self.offer_scenes()

    def on_start_wished(self, event: Start.Wished) -> None:
        if self.session and event.wish.path.absolute() == self.session.production.scene.path.absolute():
            while len(self.screen_stack) > DESK_DEPTH:
                self.pop_screen()
        else:
            self.open_scene(event.wish)

    def on_start_sandbox_asked(self) -> None:
        from core.body.lookbook import DEFAULT_LOOK, find_look
        from director.playback.projector import Projector
        from director.screens.new_scene import NewScene
        from director.screens.sandbox import Sandbox
        from render import Studio

        def cast(look: "Look") -> None:
            # A name that matches a look takes it.
            names = ", ".join(dict.fromkeys([look.name.replace("_", " ").title(), "Maya"]))
            self.push_screen(NewScene(self._profile_named, None, self.open_scene, names))

        if not (self.session or self._projector):
            self._projector = Projector(Studio(), self._report)
        projector = self.session.projector if self.session else self._projector
        assert projector
        self.push_screen(
            Sandbox(projector, self._graphics, self.settings, self._sandbox or find_look(DEFAULT_LOOK), cast)
        )

    def open_scene(self, wish: Wish, read_only: bool = False) -> None:
        if wish.cast is None and is_study(wish.path):
            try:
                choose_run(self, wish.path, lambda run: self.on_start_wished(Start.Wished(run)))
            except DirectorError as error:
                complain(self, error)
        elif not (self.is_opening or self._offers_model(wish)):
            self._begin_opening(wish, read_only)

    def _offers_model(self, wish: Wish) -> bool:
        """Before the first new scene, ask whether to download `large`. The answer opens the scene."""
        if wish.cast is None:
            return False
        from core.models.default_model import answered, choose_model
        from director.screens.model_offer import ModelOffer

        def chosen(profile: Profile | None) -> None:
            if profile:
                self._begin_opening(replace(wish, profile=answered(profile).profile.name))

        if not choose_model(self._profile_named, can_ask=True).offers_large:
            return False
        if wish.profile in (None, LARGE.name):
            self.push_screen(ModelOffer(), chosen)
            return True
        if wish.profile == SMALL.name:
            answered(SMALL)
        return False

    def _begin_opening(self, wish: Wish, read_only: bool = False) -> None:
        self.is_opening = True
        self.run_worker(self._open(wish, read_only))

    async def _open(self, wish: Wish, read_only: bool) -> None:
        under_way = self._large_under_way()
        try:
            session = await asyncio.to_thread(self._begin_session, wish, read_only, under_way)
        except (DirectorError, OSError) as error:
            self._refuse(wish, error)
        else:
            await self._sit_down(session, under_way)
            if wish.example:
                await self.screen.run_action(f"act_out({wish.example!r})")
            elif wish.plays:
                await self.screen.run_action("do('play_scene')")
            if under_way and session.production.profile.speaker != LARGE.speaker:
                self._go_on_downloading(under_way)
        finally:
            self.is_opening = False

    async def _sit_down(self, session: "Session", under_way: "ModelSource | None") -> None:
        while len(self.screen_stack) > 1:
            await self.pop_screen()
        self._end_session(keep_model=under_way is not None)
        self.session = session
        await self.push_screen(_load_desk()(session))
        if not self.is_headless:
            # What was imported stays for good. Left in, it makes each full collection a visible pause.
            gc.freeze()

    def _begin_session(self, wish: Wish, read_only: bool, under_way: "ModelSource | None") -> "Session":
        _load_desk()
        from director.desk.session import Session, produce

        options = {**self._options, "models": partial(self._models, under_way)}
        production = produce(wish, read_only, self._warn, **options)
        session = Session.of(production, self.settings, self._graphics, read_only, self._report)
        session.remember()
        return session

    def _large_under_way(self) -> "ModelSource | None":
        """The open scene's models, if they are downloading `large`."""
        session = self.session
        if not session or session.production.profile.speaker != LARGE.speaker:
            return None
        desks = (each for each in self.screen_stack if isinstance(each, _load_desk()))
        is_downloading = any("download" in each.warm_up.progress for each in desks)
        return session.production.lend_model() if is_downloading else None

    def _models(self, under_way: "ModelSource | None", profile: Profile) -> "ModelSource":
        """For the scene that is being opened. One on `large` joins a download that has begun."""
        from core.models.client import Models

        if profile.speaker == LARGE.speaker:
            download, self._download = self._download, None
            if begun := under_way or (download and download.hand_back()):
                return begun
        return self._options.get("models", Models)(profile)

    def _go_on_downloading(self, models: "ModelSource") -> None:
        from director.desk.download import Download

        self._download = Download(
            models, lambda: self.call_later(tell, self, "large is downloaded."), self._report
        )
        tell(self, "The download of large goes on for as long as director is open.")

    def _report(self, error: DirectorError) -> None:
        """From any thread."""
        self.call_later(complain, self, error)

    def _warn(self, words: str) -> None:
        """From any thread."""
        self.call_later(caution, self, words)

    def _refuse(self, wish: Wish, error: Exception) -> None:
        named = len(self.screen_stack) == 1

        def answered(watch: bool | None) -> None:
            if watch:
                self.open_scene(wish, read_only=True)
            elif named:
                self.exit(error)

        if isinstance(error, Busy):
            question = f"{wish.path.name} is open in another director. Only one can change it at a time."
            self.push_screen(Confirm("Scene in use", question, "watch it as it is now"), answered)
        elif named:
            self.exit(error)
        else:
            complain(self, error)

    def _end_session(self, keep_model: bool = False) -> None:
        session, self.session = self.session, None
        projector, self._projector = self._projector, None
        if session:
            session.close(keep_model)
        if projector:
            projector.close()

    def on_unmount(self) -> None:
        self._end_session()
        if self._download:
            self._download.close()

    def _hang_up(self) -> None:
        """The terminal has gone, so nothing can be drawn or restored: save, close and leave."""
        for screen in self.screen_stack:
            with suppress(Exception):
                getattr(screen, "save_draft", bool)()
        with suppress(Exception):
            self._end_session()
        os._exit(128 + signal.SIGHUP)


def _load_desk() -> Any:
    """The desk's screen. With it come NumPy and all of `core`, which the first paint must not wait for."""
    return import_module("director.screens.desk").Desk
