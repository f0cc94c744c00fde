"""Opening the desk."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from core.base.errors import BadInput
from director.commands.common.options import Debug, Model, Profile, Style


def desk(
    scene: Annotated[Path | None, Argument(metavar="[SCENE]", readable=False)] = None,
    profile: Profile = None,
    model: Model = None,
    debug: Debug = False,
) -> None:
    """Open the desk on a scene, or on a study's folder. The word `desk` may be left out."""
    from core.models.weights.profiles import named_profile

    named_profile(profile, model)
    if scene is not None:
        from core.lab.study.folder import is_study, showings
        from core.scene.record.database import require_scene

        if not scene.exists() and Path(f"{scene}.scene").is_file():
            scene = Path(f"{scene}.scene")
        if is_study(scene):
            showings(scene)
        elif scene.exists():
            require_scene(scene)
    _require_terminal("desk")
    from director.app import open_desk

    open_desk(scene, profile, model)


def sandbox(
    look: Annotated[
        str | None, Argument(metavar="[LOOK]", help="A look's name, a .toml file, or a character's model.")
    ] = None,
    style: Style = None,
    debug: Debug = False,
) -> None:
    """Try looks, styles and motions, and save a look of your own."""
    from core.body.lookbook import look_or_file

    chosen = look_or_file(look, style)
    _require_terminal("sandbox")
    from director.app import open_desk

    open_desk(sandbox=chosen)


def _require_terminal(what: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput(
            f"The {what} needs a terminal. `director --help` lists the commands that work without one."
        )
