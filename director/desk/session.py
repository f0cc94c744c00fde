"""An open scene and its services. This is slow to import, so the app draws its first screen before that."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.base.errors import DirectorError
from core.body.avatar.look_fields import notes_on
from core.examples import find_example
from core.models.default_model import choose_model, should_ask_before_download
from core.models.personas.catalog import catalog
from core.production import Production
from core.scene.record.cast import Casting
from core.scene.record.take import Take
from core.scene.script import read_script_file
from core.world.set_files import EMPTY
from director.config.recent import Recent, remember_scene
from director.config.settings import Settings
from director.desk.situations import Wish
from director.playback.coverage import Coverage
from director.playback.loudspeaker import Loudspeaker
from director.playback.playlist import Playlist
from director.playback.projector import Projector
from director.terminal.graphics import Graphics
from director.text.breakdown import marks_text
from director.text.cast_colours import CastColours
from render.studio import Studio


def produce(wish: Wish, read_only: bool, warn: Callable[[str], None], **options: Any) -> Production:
    """Open the scene, or make it if the wish describes one. `options` are `Production`'s own.

    `warn` is told of a script's ambiguous rows, and of how each of the user's own characters was read.
    """
    if wish.example:
        return find_example(wish.example).create(wish.path, **options)
    if wish.cast is None:
        opened = Production.open(wish.path, read_only=read_only, **options)
        if not (options["profile"] or options["model"]) and should_ask_before_download(opened.profile):
            opened.withhold_download()
        return opened
    profile = choose_model(wish.profile or options["profile"], options["model"], can_ask=True).profile
    options["profile"] = profile.name
    known = {each.name for each in catalog(profile.speaker)}
    # A ready situation suggests personas, which not every model has.
    cast = [
        Casting(each.name, each.look, each.persona if each.persona in known else None, about=each.about)
        for each in wish.cast
    ]
    script = read_script_file(wish.script) if wish.script else None
    stage = None if script and wish.set == EMPTY else wish.set
    made = Production.create(
        wish.path, wish.situation, cast, set_name=stage, time=wish.time, script=script, **options
    )
    if notes := [f"{each.name}: {note}" for each in made.scene.cast for note in notes_on(each.look)]:
        warn("\n".join(notes))
    if (found := made.breakdown()) and (marked := marks_text(found)):
        warn(f"{marked} The breakdown shows which, and why.")
    if script and script.warnings:
        first, *rest = script.warnings
        warn(f"In the script, {first}." + " `director new --script` lists more such rows." * bool(rest))
    return made


@dataclass(frozen=True)
class Session:
    production: Production
    studio: Studio
    projector: Projector
    settings: Settings
    graphics: Graphics
    read_only: bool
    coverage: Coverage
    loudspeaker: Loudspeaker

    @classmethod
    def of(
        cls,
        production: Production,
        settings: Settings,
        graphics: Graphics,
        read_only: bool,
        on_trouble: Callable[[DirectorError], None],
    ) -> "Session":
        production.measure_shifts = True
        studio = Studio()
        return cls(
            production,
            studio,
            Projector(studio, on_trouble),
            settings,
            graphics,
            read_only,
            Coverage(production),
            Loudspeaker(production, is_muted="off" in (settings.sound, os.environ.get("DIRECTOR_SOUND"))),
        )

    @property
    def cast_colours(self) -> CastColours:
        scene = self.production.scene
        return CastColours(scene.names, scene.cast, scene.company)

    def playlist(self, *takes: Take) -> Playlist:
        return Playlist.of_takes(self.production, takes, self.coverage)

    def remember(self) -> None:
        scene = self.production.scene
        cast = ", ".join(each.name for each in scene.cast)
        remember_scene(
            Recent(str(Path(scene.path).absolute()), scene.settings.situation, cast, scene.committed)
        )

    def close(self, keep_model: bool = False) -> None:
        self.remember()
        self.loudspeaker.close()
        self.projector.close()
        self.production.close(keep_model)
