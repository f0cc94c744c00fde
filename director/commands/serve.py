"""Starting the server for assistants."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from core.base.errors import BadInput
from director.commands.common.options import Debug, Json, Model, Profile


def mcp(
    folder: Annotated[
        Path, Argument(metavar="[FOLDER]", help="The only folder that it touches.", readable=False)
    ] = Path(),
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Serve these operations to an assistant, over MCP on stdio."""
    from core.models.default_model import choose_model
    from director.commands.assistant.server import build_server
    from director.commands.assistant.workspace import Workspace
    from director.commands.common.choosing import announced

    if not folder.is_dir():
        raise BadInput(f"There is no folder {folder} to serve.")
    announced(choose_model(profile, model))
    with Workspace(folder, profile, model) as workspace:
        build_server(workspace).run("stdio")
