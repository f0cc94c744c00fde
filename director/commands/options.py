"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

SceneFile = Annotated[Path, Argument(metavar="SCENE", help="The scene file.", readable=False)]
Json = Annotated[bool, Option("--json", help="Print one JSON value, and nothing else, on stdout.")]
# `main` reads this one itself, since it also covers errors in the arguments.
Debug = Annotated[bool, Option("--debug", help="Show the traceback of an error.")]
Profile = Annotated[
    str | None, Option("--profile", metavar="NAME", help="tiny, small (the default), medium or qwen.")
]
Model = Annotated[
    str | None, Option("--model", metavar="NAME", help="Any causal language model, by hub name or folder.")
]
Look = Annotated[str | None, Option("--look", metavar="LOOK", help="The body: see `director looks`.")]
Set = Annotated[str, Option("--set", metavar="NAME", help="Where it happens.")]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="The same seed gives the same takes.")]
