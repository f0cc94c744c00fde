"""Exports the two takes of a comparison as one picture or film."""

import threading
from pathlib import Path

from textual.screen import Screen

from core.base.outputs import WouldOverwrite
from core.scene.record.take import Take
from director.commands.common.comparing import check_pair_target, halves_of
from director.desk.jobs import Jobs
from director.desk.notices import caution, tell
from director.desk.session import Session
from director.screens.confirm import Confirm
from director.screens.form import Field, Form, Values
from director.screens.new_scene import typed_path
from render.film.footage import Filming, parse_size

FORMATS = {".mp4": "a film, with no sound", ".gif": "a small film", ".png": "a picture of this moment"}


class PairExport:
    def __init__(
        self, screen: Screen, session: Session, jobs: Jobs, takes: tuple[Take, Take], at_s: float
    ) -> None:
        """A picture shows the moment `at_s`. Raises `BadInput` if a take has nothing to show."""
        self._app, self._studio, self._jobs, self._at_s = screen.app, session.studio, jobs, at_s
        self._scene, self._halves = session.production.scene.path, halves_of(session.production, *takes)
        self._name = f"{self._scene.with_suffix('')}-{takes[0].id}-{takes[1].id}"

    def ask(self) -> None:
        fields = {
            "file": Field("File", self._name),
            "format": Field(
                "Format", choices={suffix: f"{suffix}: {words}" for suffix, words in FORMATS.items()}
            ),
            "size": Field("Size", placeholder="the format's own, or such as 1280x720"),
        }
        form = Form(
            "Export side by side",
            "export",
            fields,
            check=lambda values: check_pair_target(*self._chosen(values), True, self._scene),
        )
        self._app.push_screen(form, lambda values: self._write(*self._chosen(values)) if values else None)

    def _chosen(self, values: Values) -> tuple[Path, Filming]:
        """A suffix that was typed beats the one that was chosen."""
        file = typed_path(values["file"], "the file to write")
        file = file if file.suffix.lower() in FORMATS else Path(f"{file}{values['format']}")
        return file, Filming(
            parse_size(values["size"]), at_s=self._at_s if file.suffix.lower() == ".png" else None
        )

    def _write(self, file: Path, filming: Filming, force: bool = False) -> None:
        """Asks, and starts again with `force`, if the file that is there is not as director wrote it."""
        warnings: list[str] = []

        def attempt(cancel: threading.Event) -> WouldOverwrite | None:
            try:
                self._studio.export_pair(
                    self._halves, file, filming, self._jobs.report, cancel, warnings.append, force=force
                )
            except WouldOverwrite as refusal:
                return refusal
            return None

        def say(refusal: WouldOverwrite | None) -> None:
            if refusal:
                question = Confirm("Replace the file?", refusal.cause, "replace it")
                self._app.push_screen(question, lambda yes: self._write(file, filming, True) if yes else None)
            elif warnings:
                caution(self._app, f"Wrote {file}. {' '.join(warnings)}")
            else:
                tell(self._app, f"Wrote {file}")

        self._jobs.call(f"Exporting {file.name}", attempt, say)
