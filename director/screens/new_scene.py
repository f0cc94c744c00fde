"""The forms that create and open a scene. They stay open after an error, so nothing typed is lost."""

import os
from collections.abc import Callable
from pathlib import Path

from core.base.errors import BadInput
from core.models.default_model import choose_model
from core.models.weights.profiles import LARGE, PROFILES
from core.scene.record.limits import MAX_SITUATION
from core.world.set_files import set_files
from core.world.time_of_day import TIMES
from director.desk.situations import Role, Wish, free_path
from director.screens.form import Field, Form, Values

SUFFIX = ".scene"


def typed_path(text: str, what: str) -> Path:
    if not text.strip() or "\0" in text:
        raise BadInput(f"Name {what}.")
    return Path(os.path.expanduser(text.strip()))  # noqa: PTH111 (Path's own raises on an unknown user)


class NewScene(Form):
    def __init__(
        self, profile: str | None, file: Path | None, on_wish: Callable[[Wish], None], cast: str = "Sam, Maya"
    ) -> None:
        models = {name: f"{name}: {each.about}" for name, each in PROFILES.items()}
        choice = choose_model(profile, can_ask=True)
        fields = {
            "situation": Field("Situation", "", "Where are they, and what is at stake?", MAX_SITUATION),
            "cast": Field("Cast", cast, "Names, with commas between them"),
            "set": Field("Set", choices={name: name.replace("_", " ") for name in set_files()}),
            "time": Field("Time", choices={"": "the set's own", **{each: each for each in TIMES}}),
            "script": Field("Script", "", "Optional: a Fountain, Final Draft or NAME: line file"),
            "profile": Field(
                "Model", (LARGE if choice.offers_large else choice.profile).name, choices=models
            ),
            "file": Field("File", str(file or free_path("untitled"))),
        }
        note = "A script brings its own cast and lines. Personas and looks are chosen at the desk."
        super().__init__("New scene", "begin", fields, note=note, check=lambda values: on_wish(_wish(values)))

    def submit(self, values: Values) -> None:
        """The app takes this form away once the scene is open."""


def _wish(values: Values) -> Wish:
    path = typed_path(values["file"], "the scene's file")
    script = typed_path(values["script"], "a script") if values["script"].strip() else None
    names = [] if script else [name.strip() for name in values["cast"].split(",")]
    cast = tuple(Role(name) for name in names if name)
    return Wish(
        path if path.suffix else Path(f"{path}{SUFFIX}"),
        cast,
        values["situation"],
        values["profile"],
        script,
        values["set"],
        values["time"] or None,
    )


class OpenScene(Form):
    def __init__(self, on_wish: Callable[[Wish], None]) -> None:
        here = sorted(each.name for each in Path().glob(f"*{SUFFIX}"))
        super().__init__(
            "Open a scene",
            "open",
            {"file": Field("File", "", f"The path of a {SUFFIX} file")},
            note=f"In this folder: {', '.join(here[:12])}" if here else "",
            check=lambda values: on_wish(Wish(typed_path(values["file"], "a scene's file"))),
        )

    def submit(self, values: Values) -> None:
        """The app takes this form away once the scene is open."""
