"""What is done to the scene as a whole: exporting it, its word filter, and leaving it for another."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING, cast

from core.body.styles import STYLES
from core.motion import library
from core.scene.events import finish
from director.actions.group import Group, Hint
from director.screens.confirm import Confirm
from director.screens.form import Field, Form, Values
from director.screens.new_scene import typed_path
from render.export.formats import check_target

if TYPE_CHECKING:
    from director.app import DirectorApp

FORMATS = {
    ".glb": "glTF, for engines and the web",
    ".blend": "Blender",
    ".fbx": "FBX",
    ".bvh": "the motion alone, a file for each person",
    ".png": "a contact sheet",
}


class Errands(Group):
    def export(self) -> None:
        self.require_free()
        if not self.desk.viewing.moves:
            raise Hint("There is nothing to export until a take has been accepted.")
        fields = {
            "file": Field("File", str(self.scene.path.with_suffix(""))),
            "format": Field(
                "Format", choices={suffix: f"{suffix}: {words}" for suffix, words in FORMATS.items()}
            ),
            "style": Field("Style", choices={"": "as each is cast", **{name: name for name in STYLES}}),
        }
        note = "Every accepted move of this branch goes in."
        self.ask(
            Form("Export", "export", fields, note=note, check=lambda values: check_target(_target(values))),
            self._confirm,
        )

    def _confirm(self, values: Values) -> None:
        file = _target(values)
        if file.exists():
            self.ask(
                Confirm("Replace the file?", f"{file} already exists.", "replace it"),
                lambda _: self._export(file, values["style"]),
            )
        else:
            self._export(file, values["style"])

    def _export(self, file: Path, style: str) -> None:
        jobs, studio = self.desk.jobs, self.desk.session.studio

        def write(cancel: threading.Event) -> list[Path]:
            restyled = finish(self.production.restyled(style, cancel), jobs.report) if style else []
            performances = [each for _, each in restyled] or self.production.performances()
            return studio.export(performances, self.scene.names, file, jobs.report, cancel)

        jobs.call(
            f"Exporting {file.name}", write, lambda files: self.tell(f"Wrote {', '.join(map(str, files))}")
        )
        self.desk.presenter.show_state()

    def keep_motion(self) -> None:
        if (program := self.require_take().program) is None:
            raise Hint("This take has no program to keep.")
        name = Field("Name", limit=library.MAX_NAME)
        form = Form(
            "Keep the motion",
            "keep",
            {"name": name},
            check=lambda values: library.save_program(program, values["name"]),
        )
        self.ask(form, lambda _: self.tell(f"Kept. The sandbox ({self.key('sandbox')}) lists it."))

    def word_filter(self) -> None:
        self.production.set_word_filter(on := not self.scene.settings.word_filter)
        self.desk.presenter.show_state()
        self.tell("The word filter is on." if on else "The word filter is off: some neurons write slurs.")

    def scenes(self) -> None:
        self.require_free()
        self.desk.session.remember()
        cast("DirectorApp", self.desk.app).offer_scenes()


def _target(values: Values) -> Path:
    """A suffix that was typed beats the one that was chosen."""
    file = typed_path(values["file"], "the file to write")
    return file if file.suffix.lower() in FORMATS else Path(f"{file}{values['format']}")
