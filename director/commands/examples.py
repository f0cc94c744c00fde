"""Making one of the finished scenes that ship."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from director.commands.common.options import Debug, Json, Model, Profile
from director.commands.common.terminal import print_json, say, table, watch


def example(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="With none, they are listed.")] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="SCENE", help="By default NAME.scene.")
    ] = None,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Make a finished scene to watch, export or continue. Loads no model."""
    from core.examples import examples, find_example

    if name is None:
        rows = [
            {"name": each.name, "title": each.title, "situation": each.situation}
            for each in examples().values()
        ]
        if as_json:
            print_json(rows)
        else:
            say(table([(each["name"], each["situation"]) for each in rows]))
        return
    from director.commands.common.views import scene_json

    found = find_example(name)
    with found.create(
        path := output or Path(f"{found.name}.scene"), profile=profile, model=model
    ) as production:
        watch(found.act_out(production))
        if as_json:
            print_json(scene_json(production))
        else:
            say(f"Made {path}. Open it at the desk, or export it to .mp4.")
