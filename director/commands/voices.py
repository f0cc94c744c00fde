"""Listing, downloading and casting voices."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Typer

from core.base.errors import Missing
from director.commands.common.options import Debug, Json, SceneFile
from director.commands.common.terminal import Meter, print_json, say, table, tell

voices = Typer(help="List, download and cast the voices of a film.", rich_markup_mode=None)


def _models_json() -> list[dict[str, Any]]:
    from render.voices.shelf import SIZES_MB, known_models, model_file
    from render.voices.voice import short_name

    return [
        {
            "name": short_name(model),
            "model": model,
            "file": str(file) if (file := model_file(model)) else None,
            "size_mb": round(file.stat().st_size / 1e6) if file else SIZES_MB.get(model),
        }
        for model in known_models()
    ]


@voices.command("list")
def list_voices(as_json: Json = False, debug: Debug = False) -> None:
    """List the voices' models, and say which are here."""
    from render.voices.shelf import MODELS, why_silent

    found = _models_json()
    if why := why_silent(MODELS.values()):
        tell(why)
    if as_json:
        print_json(found)
    else:
        say(table([(each["name"], each["model"], "here" if each["file"] else "not here") for each in found]))


@voices.command()
def download(
    models: Annotated[
        list[str] | None,
        Argument(
            metavar="[MODEL]...", help="As rhasspy/piper-voices names them. By default our three, 242 MB."
        ),
    ] = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Fetch voices from the Hugging Face hub."""
    from render.voices.shelf import MODELS, NO_PIPER, download_voices, find_voice, has_piper, model_file

    wanted = [find_voice(each).model for each in models or MODELS]
    if not has_piper():
        raise Missing(NO_PIPER)
    with Meter() as meter:
        for progress in download_voices(wanted):
            meter(progress)
    if as_json:
        print_json({"files": [str(model_file(each)) for each in wanted]})
    else:
        say(f"These voices are here, and work offline: {', '.join(wanted)}.")


@voices.command()
def cast(
    scene: SceneFile,
    choices: Annotated[
        list[str] | None,
        Argument(
            metavar="[NAME=VOICE]...", help="Such as Sam=john-2@0.9, or Sam=auto to leave it to the look."
        ),
    ] = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Show who has which voice, or choose. The scene keeps the choice."""
    from core.production import Production
    from director.commands.common.exporting import choose_voices, voices_json

    with Production.open(Path(scene), read_only=not choices) as production:
        choose_voices(production, choices or ())
        found = voices_json(production)
    if as_json:
        print_json(found)
    else:
        say(table([(each["name"], each["voice"], "chosen" * each["chosen"]) for each in found]))
