"""The table of commands, and running one.

A command imports what it needs as it runs, so `--help` and the desk start at once.
"""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from core.base.errors import BadInput, DirectorError, Missing, nearest
from core.base.mesh_files.converters import offer_converter
from director.commands import (
    catalog,
    desk,
    doctor,
    examples,
    motions,
    programs,
    scenes,
    scripts,
    serve,
    sets,
    shots,
    twin,
    voices,
)
from director.commands.collisions import find_collision
from director.commands.common.terminal import ReaderLeft, print_json, say, tell
from director.commands.research import lab, neurons, study

INTERRUPTED = 130
PIPE_CLOSED = 141
_TAKES_A_VALUE = ("--profile", "--model", "--style")

# `render` offers this too as it is imported, but most commands start quicker without it.
offer_converter(".fbx", "render.avatars.fbx:to_glb")

app = typer.Typer(
    help="Direct a scene in the terminal.\n\n`director [SCENE]` opens the desk. Exit status: 0 done, "
    "1 a check failed, 2 bad input, 3 something missing on this machine.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS: Mapping[str, Callable[..., int | None]] = {
    "desk": desk.desk,
    "new": scenes.new,
    "example": examples.example,
    "breakdown": scripts.breakdown,
    "update": scripts.update,
    "run": scenes.run,
    "show": scenes.show,
    "twin": twin.twin,
    "shots": shots.shots,
    "shot": shots.shot,
    "check": programs.check,
    "animate": programs.animate,
    "export": programs.export,
    "floor": sets.floor,
    "looks": catalog.looks,
    "sets": sets.sets,
    "sandbox": desk.sandbox,
    "sheets": catalog.sheets,
    "study": study.study,
    "train": lab.train,
    "eval": lab.evaluate,
    "doctor": doctor.doctor,
    "mcp": serve.mcp,
}
for _name, _command in _COMMANDS.items():
    app.command(_name)(_command)
app.add_typer(neurons.neurons, name="neurons")
app.add_typer(motions.motions, name="motions")
app.add_typer(voices.voices, name="voices")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"director {version('director')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    pass


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        status = app(_routed(arguments), prog_name="director", standalone_mode=False) or 0
    except (KeyboardInterrupt, typer.Abort):
        status = INTERRUPTED
    except ReaderLeft:
        return PIPE_CLOSED
    except Exception as error:
        if "--debug" in arguments:
            sys.excepthook(type(error), error, error.__traceback__)
        return _fail(_explained(error), "--json" in arguments)
    if status == INTERRUPTED:
        tell("Stopped. What was made up to now is saved.")
    return int(status)


def _routed(arguments: list[str]) -> list[str]:
    """The arguments with a command first: the one named after any leading options, or else the desk."""
    names = [*_COMMANDS, "neurons", "motions", "voices"]
    words = (n for n, word in enumerate(arguments) if not word.startswith("-"))
    first = next((n for n in words if n == 0 or arguments[n - 1] not in _TAKES_A_VALUE), None)
    if first is None:
        return arguments if {"-h", "--help", "--version"} & set(arguments) else ["desk", *arguments]
    word = arguments[first]
    if word == "new":
        return _cast_spread([*arguments[first:], *arguments[:first]])
    if word in names:
        return [*arguments[first:], *arguments[:first]]
    if word.isalpha() and not os.path.lexists(word) and not Path(f"{word}.scene").is_file():
        hint = f"did you mean {close!r}?" if (close := nearest(word, names)) else "see `director --help`."
        raise BadInput(f"{word[:60]!r} is neither a command nor a scene file; {hint}")
    return ["desk", *arguments]


def _cast_spread(arguments: list[str]) -> list[str]:
    """`--cast Sam Maya` as two options. Only once SCENE has come, or it would be taken for a name."""
    if "--cast" not in arguments or arguments[1].startswith("-"):
        return arguments
    spread: list[str] = []
    for word in arguments:
        is_another = spread[-2:-1] == ["--cast"] and not word.startswith("-")
        spread += ["--cast", word] if is_another else [word]
    return spread


def _explained(error: Exception) -> DirectorError:
    if isinstance(error, DirectorError):
        return error
    if isinstance(error, typer.TyperException):
        context = getattr(error, "ctx", None)
        cause, command = error.format_message(), context.command_path if context else "director"
        return BadInput(f"{cause}{'' if cause.endswith(('.', '?', ')')) else '.'} See `{command} --help`.")
    if isinstance(error, OSError):
        return DirectorError(f"{error.filename or 'The system refused'}: {error.strerror or error}.")
    if collision := find_collision():
        return Missing(collision)
    return DirectorError(
        f"A fault in director itself ({type(error).__name__}: {error}). --debug shows where."
    )


def _fail(error: DirectorError, as_json: bool) -> int:
    tell(f"director: {error}")
    if as_json:
        with suppress(ReaderLeft, DirectorError):
            print_json({"ok": False, "error": str(error), "exit_status": error.exit_status})
    return error.exit_status
