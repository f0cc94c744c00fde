"""Breaking a script down, correcting that, and following a revision."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from core.base.errors import BadInput
from director.commands.common.options import Debug, Json, Model, Profile, SceneFile, Scenes
from director.commands.common.terminal import print_json, say, tell, watch

if TYPE_CHECKING:
    from core.scene.breakdown.sheet import Breakdown

_FILE = "A .fountain or .fdx file, a play as text, or a scene that was made from one."
_READ = "Correct direction N, as in 12='Nora shoves Dennis'. With nothing after the = it is read afresh."
_CAST = "Correct a person, with a look's name or as in Nora='a woman of 55 in a red coat'."
_SET = "Correct scene N's set, time or weather, as in 2=porch or 2='park, night, rain'."


def breakdown(
    script: Annotated[Path, Argument(metavar="SCRIPT", help=_FILE, readable=False)],
    listing: Annotated[bool, Option("--list", help="Only list the scenes. It loads no model.")] = False,
    scenes: Scenes = None,
    read: Annotated[list[str] | None, Option(metavar="N=TEXT", help=_READ)] = None,
    cast: Annotated[list[str] | None, Option(metavar="NAME=TEXT", help=_CAST)] = None,
    sets: Annotated[list[str] | None, Option("--set", metavar="N=NAME", help=_SET)] = None,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Show how a script's scenes and directions are read, or correct that in a scene."""
    from core.scene.record.database import is_database
    from director.commands.common.breakdown_views import breakdown_json, breakdown_text, pairs
    from director.text.breakdown import rewritten_text

    corrections = pairs(read, "--read", int), pairs(cast, "--cast", str), pairs(sets, "--set", int)
    if not is_database(script):
        if any(corrections):
            raise BadInput(
                "Corrections are kept in a scene. Make one with `director new SCENE --script FILE`, "
                "and then correct that: `director breakdown SCENE --read …`."
            )
        found = _of_a_file(script, scenes, listing, profile, model)
    else:
        from core.production import Production
        from director.commands.common.choosing import ask_before_download

        if scenes:
            raise BadInput(
                "--scenes chooses from a script's file. `director update` changes a scene's choice."
            )
        only_reads = listing and not any(corrections)
        with Production.open(script, profile=profile, model=model, read_only=only_reads) as production:
            if (before := production.breakdown()) is None:
                raise BadInput(
                    f"{script} has no breakdown. `director new --script FILE` makes a scene that has."
                )
            if before.questions and not listing:
                ask_before_download(production, is_named=bool(profile or model))
            if any(corrections):
                tell(f"Corrected. {rewritten_text(watch(production.correct(*corrections)))}")
            if not listing:
                watch(production.read_script())
            found = production.breakdown() or before
    if as_json:
        print_json(breakdown_json(found))
    else:
        say("\n".join(breakdown_text(found, directions=not listing)))


def update(
    scene: SceneFile,
    script: Annotated[Path, Option(metavar="FILE", help="The revised script.", readable=False)],
    scenes: Scenes = None,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Bring a scene up to its revised script. Unchanged moves keep their takes."""
    from core.production import Production
    from core.scene.script import read_script_file
    from director.commands.common.views import scene_json
    from director.text.breakdown import rewritten_text

    written = read_script_file(script)
    for warning in written.warnings:
        tell(f"warning: {script}: {warning}.")
    with Production.open(scene, profile=profile, model=model) as production:
        done = watch(production.update(written, scenes))
        if as_json:
            print_json({**scene_json(production), "updated": vars(done)})
        else:
            left = production.scene.script_left
            say(
                f"Updated {scene}: {rewritten_text(done)}"
                + f" `director run` makes the other {left}." * bool(left)
            )


def _of_a_file(
    file: Path, scenes: str | None, listing: bool, profile: str | None, model: str | None
) -> "Breakdown":
    from core.scene.breakdown.screenplay import Screenplay
    from core.scene.script import read_script_file

    screenplay = Screenplay(read_script_file(file).only(scenes))
    for warning in screenplay.script.warnings:
        tell(f"warning: {file}: {warning}.")
    if listing or not screenplay.breakdown.questions:
        return screenplay.breakdown
    from core.scene.pipeline.standalone import read_screenplay
    from director.commands.common.choosing import settle_model

    return watch(read_screenplay(screenplay, settle_model(profile, model))).breakdown
