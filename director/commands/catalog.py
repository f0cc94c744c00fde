"""The commands that list the available looks and draw model sheets."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from core.base.progress import OnProgress
from director.commands.common.options import Debug, Force, Json, Look, Style
from director.commands.common.terminal import Meter, print_json, say, table, tell


def looks_json(on_progress: OnProgress) -> list[dict[str, Any]]:
    """Heights are measured on the bodies, so the first call on a machine builds them."""
    from core.body.build import build_body
    from core.body.lookbook import all_looks

    found, problems = all_looks()
    for problem in problems:
        tell(f"warning: {problem}")
    return [
        {
            "name": name,
            "age_years": look.age_years,
            "height_m": round(build_body(look, on_progress).height, 3),
            "style": look.style,
        }
        for name, look in found.items()
    ]


def looks(as_json: Json = False, debug: Debug = False) -> None:
    """List the looks."""
    with Meter() as meter:
        found = looks_json(meter)
    if as_json:
        print_json(found)
    else:
        say(
            table(
                [(each["name"], f"{each['age_years']} years", f"{each['height_m']:.2f} m") for each in found]
            )
        )


def sheets(
    names: Annotated[
        list[str] | None,
        Argument(
            metavar="[SHEET]...", help="bodies, styles, figures, expressions or wardrobe. By default, all."
        ),
    ] = None,
    output: Annotated[Path, Option("-o", "--output", metavar="FOLDER", help="Where the pictures go.")] = Path(
        "sheets"
    ),
    force: Force = False,
    look: Look = None,
    style: Style = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Draw model sheets of the people: from the front, the side and the back, and in motion."""
    from core.base.outputs import protect_inputs
    from director.commands.common.exporting import files_read
    from director.commands.common.looks import look_given
    from render import Studio

    protect_inputs(output.glob("*.png"), files_read(look=look))
    with Studio() as studio, Meter() as meter:
        files = [
            str(each)
            for each in studio.model_sheets(
                output, names or (), look_given(look) if look else None, style, meter, force=force
            )
        ]
    if as_json:
        print_json({"files": files})
    else:
        say("\n".join(f"Wrote {file}" for file in files))
