"""The options that several commands share."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Argument, Option

from core.base.errors import BadInput

Number = TypeVar("Number", int, float)

SceneFile = Annotated[Path, Argument(metavar="SCENE", help="The scene file.", readable=False)]
Json = Annotated[bool, Option("--json", help="Print one JSON value, and nothing else, on stdout.")]
# `main` reads this one itself, since it also covers errors in the arguments.
Debug = Annotated[bool, Option("--debug", help="Show the traceback of an error.")]
Force = Annotated[
    bool, Option("--force", help="Replace a file that director did not write, or that has changed since.")
]
Profile = Annotated[
    str | None,
    Option(
        "--profile", metavar="NAME", help="large, small, medium, tiny or qwen. `doctor` says the default."
    ),
]
Model = Annotated[
    str | None, Option("--model", metavar="NAME", help="Any causal language model, by hub name or folder.")
]
Look = Annotated[
    str | None,
    Option(
        "--look",
        metavar="LOOK",
        help="A name from `director looks`, a .toml file, or your own .vrm, .glb, .gltf or .fbx.",
    ),
]
Style = Annotated[
    str | None, Option("--style", metavar="STYLE", help="body, flat, toy, faceted, cinema, ink or storybook.")
]
Set = Annotated[str, Option("--set", metavar="NAME", help="A name from `director sets`, or a .toml file.")]
AnySet = Annotated[
    str | None,
    Option(
        "--set",
        metavar="NAME",
        help="A name from `director sets`, or a .toml file. By default a script chooses, or none.",
    ),
]
Scenes = Annotated[
    str | None,
    Option("--scenes", metavar="N-M", help="Take only these scenes of the script, such as 3-5 or 1,4."),
]
Time = Annotated[str | None, Option("--time", metavar="TIME", help="Light the set by day or by night.")]
Scheduler = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="A Dask scheduler whose workers have director installed."),
]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="The same seed gives the same takes.")]


def listed(values: Sequence[str] | None) -> list[str]:
    """Of an option that may be repeated, or hold several values with commas between them."""
    return [each.strip() for value in values or () for each in value.split(",") if each.strip()]


def numbers(values: Sequence[str] | None, option: str, kind: Callable[[str], Number]) -> list[Number]:
    try:
        return list(map(kind, listed(values)))
    except ValueError:
        what = "whole numbers" if kind is int else "numbers"
        raise BadInput(
            f"{option} takes {what} with commas between them, not {','.join(values or ())[:60]!r}."
        ) from None


def by_name(
    values: Sequence[str] | None, option: str, names: Sequence[str], what: str = "TEXT"
) -> dict[str, str]:
    """Of an option that takes NAME=TEXT once for each of some characters. A name may hold a `=` itself."""
    texts = {}
    for value in values or ():
        openings = ((name, re.match(rf"\s*{re.escape(name.strip())}\s*=", value, re.I)) for name in names)
        found = max(((each.end(), name) for name, each in openings if each), default=None)
        if found is None:
            raise BadInput(f"{option} takes NAME={what} with a name from the cast, not {value[:60]!r}.")
        texts[found[1]] = value[found[0] :]
    return texts
