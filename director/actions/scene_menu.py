"""What is done to the scene as a whole: exporting it, its sound and word filter, and leaving it."""

import re
import threading
from pathlib import Path

from core.base.errors import stop_if
from core.base.outputs import WouldOverwrite
from core.base.progress import finish
from core.body.styles import STYLES
from core.motion.capture import library
from director.actions.base import Hint
from director.actions.scene_group import SceneGroup
from director.commands.common.exporting import (
    check_scene_files,
    check_target,
    choose_voices,
    parse_voices,
    scene_footage,
    turns_in,
    voices_json,
    voices_of,
)
from director.desk.notices import caution
from director.screens.confirm import Confirm
from director.screens.form import Field, Form, Values
from director.screens.new_scene import typed_path
from director.screens.start import Start
from render.film.footage import Exported, Filming, parse_size
from render.voices.shelf import SIZES_MB, absent, download_voices, has_piper

EACH, IN_PLACE = "for each character", "in place"
FORMATS = {
    ".mp4": "a film",
    ".glb": "glTF, for engines and the web",
    ".pdf": "a storyboard, with a shot list",
    ".gif": "a small film, with no sound",
    ".srt": "the film's subtitles",
    ".fountain": "a screenplay",
    ".blend": "Blender",
    ".fbx": "FBX",
    ".gltf": "glTF, as text",
    f".glb {EACH}": "clips with root motion",
    f".fbx {EACH}": "clips with root motion",
    f".glb {EACH}, {IN_PLACE}": "no root motion",
    f".fbx {EACH}, {IN_PLACE}": "no root motion",
    ".bvh": "the motion alone, a file for each person",
    ".png": "a storyboard, or from Cycles a still",
}
RENDERERS = {"opengl": "OpenGL, as the stage is", "cycles": "Blender's Cycles, which is slow"}
_ONE_VOICE = re.compile(r"(.*?=[^=,]*|.+?)(?:,|$)")


class SceneMenu(SceneGroup):
    def export(self) -> None:
        self.require_free()
        if not self.selection.moves:
            raise Hint("There is nothing to export until a take has been accepted.")
        cast = ", ".join(f"{each['name']}={each['voice']}" for each in voices_json(self.production))
        fields = {
            "file": Field("File", str(self.scene.path.with_suffix(""))),
            "format": Field(
                "Format", choices={suffix: f"{suffix}: {words}" for suffix, words in FORMATS.items()}
            ),
            "style": Field("Style", choices={"": "as each is cast", **{name: name for name in STYLES}}),
            "turns": Field("Turns", placeholder="all of this branch, or such as 2-5"),
            "size": Field("Size", placeholder="the format's own, or such as 1280x720"),
            "renderer": Field("Drawn by", choices=RENDERERS),
            "sound": Field("Sound", choices=self._sounds()),
            "voices": Field("Voices", placeholder=cast),
        }
        self.ask(Form("Export", "export", fields, check=self._check), self._export)

    def _sounds(self) -> dict[str, str]:
        silent = {"silent": "none, only subtitles"}
        if not has_piper():
            return {"voices": "effects only: Piper is not installed", **silent}
        if not (lacking := absent(each.model for each in voices_of(self.production).values())):
            return {"voices": "voices and effects", "dry": "voices, with no effects", **silent}
        size = sum(SIZES_MB.get(each, max(SIZES_MB.values())) for each in lacking)
        return {
            "voices": "effects only: the voices are not here yet",
            "download": f"voices too: download them ({size} MB)",
            **silent,
        }

    def _check(self, values: Values) -> None:
        check_target(_target(values), _filming(values), force=True)
        turns_in(self.production, values["turns"])
        parse_voices(_voices(values), {each.id: each.name for each in self.scene.company})

    def _export(self, values: Values, force: bool = False) -> None:
        """Asks, and starts again with `force`, if a file that is in the way is not as director wrote it."""
        file = _target(values)
        jobs, studio, warnings = self.desk.jobs, self.desk.session.studio, list[str]()
        choose_voices(self.production, _voices(values))
        models = [each.model for each in voices_of(self.production).values() if values["sound"] == "download"]

        def write(cancel: threading.Event) -> Exported:
            if not force:
                check_scene_files(self.production, file, values["turns"], _filming(values))
            for progress in download_voices(models):
                stop_if(cancel)
                jobs.report(progress)
            footage = finish(
                scene_footage(self.production, values["style"], values["turns"], cancel), jobs.report
            )
            return studio.export_footage(
                footage, file, _filming(values), jobs.report, cancel, warnings.append, force=force
            )

        def attempt(cancel: threading.Event) -> Exported | WouldOverwrite:
            try:
                return write(cancel)
            except WouldOverwrite as refusal:
                return refusal

        def say(made: Exported | WouldOverwrite) -> None:
            if isinstance(made, WouldOverwrite):
                what, it = ("file", "it") if len(made.files) == 1 else ("files", "them")
                question = Confirm(f"Replace the {what}?", made.cause, f"replace {it}")
                self.ask(question, lambda _: self._export(values, force=True))
                return
            wrote = f"Wrote {', '.join(map(str, made.files))}"
            if warnings:
                caution(self.desk.app, f"{wrote}. {' '.join(warnings[:3])}")
            else:
                self.tell(wrote)

        jobs.call(f"Exporting {file.name}", attempt, say)
        self.presenter.show_state()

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

    def mute(self) -> None:
        speaker = self.desk.session.loudspeaker
        speaker.toggle()
        if speaker.is_muted:
            self.tell("The sound is off.")
        elif speaker.has_voices is False:
            self.tell("The sound is on, but there are no voices. `director doctor` says how to get them.")
        else:
            self.tell(f"The sound is on{', but there is no sound device' * (speaker.has_device is False)}.")

    def word_filter(self) -> None:
        self.production.set_word_filter(on := not self.scene.settings.word_filter)
        self.presenter.show_state()
        self.tell("The word filter is on." if on else "The word filter is off: some neurons write slurs.")

    def scenes(self) -> None:
        self.require_free()
        self.desk.session.remember()
        self.desk.app.post_message(Start.Asked())


def _target(values: Values) -> Path:
    """A suffix that was typed beats the one that was chosen."""
    file = typed_path(values["file"], "the file to write")
    return file if file.suffix.lower() in FORMATS else Path(f"{file}{values['format'].split()[0]}")


def _filming(values: Values) -> Filming:
    return Filming(
        parse_size(values["size"]),
        values["renderer"],
        silent=values["sound"] == "silent",
        effects=values["sound"] != "dry",
        per_character=EACH in values["format"],
        root_motion=IN_PLACE not in values["format"],
    )


def _voices(values: Values) -> list[str]:
    """A name may hold a comma, and a voice may not."""
    return [each for each in _ONE_VOICE.findall(values["voices"]) if each.strip()]
