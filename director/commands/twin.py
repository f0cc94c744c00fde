"""Making a take's twin at dose 0, and exporting the two side by side."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from core.base.errors import BadInput
from director.commands.common.options import Debug, Force, Json, SceneFile
from director.commands.common.terminal import Meter, print_json, say, tell, watch

if TYPE_CHECKING:
    from core.production import Production
    from core.scene.record.take import Take

_TAKE = "Its number, as `director show --takes` prints it. By default the last pushed move."
_OUTPUT = "Write both side by side, as a .png, .mp4 or .gif."


def twin(
    scene: SceneFile,
    take: Annotated[int | None, Argument(metavar="[TAKE]", help=_TAKE)] = None,
    keep_line: Annotated[
        bool, Option("--keep-line", help="Keep the line and actions, so that only the body differs.")
    ] = False,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help=_OUTPUT, readable=False)
    ] = None,
    force: Force = False,
    size: Annotated[str | None, Option(metavar="WxH", help="Of both halves together, such as 720p.")] = None,
    at: Annotated[float | None, Option(metavar="SECONDS", help="The moment that a .png shows.")] = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Make a take again with the same seed at dose 0, to see what the persona changed."""
    from core.production import Production
    from director.commands.common.comparing import check_pair_target, halves_of
    from director.commands.common.views import move_text
    from render import Studio
    from render.film.footage import Filming, parse_size

    filming, warnings = Filming(parse_size(size), at_s=at), list[str]()
    if output:
        check_pair_target(output, filming, force, scene)
    elif size or at is not None:
        raise BadInput("--size and --at are for a picture or a film. Name one with -o FILE.")
    with Production.open(scene) as production:
        pushed = _last_pushed(production) if take is None else production.take(take)
        plain, names = watch(production.twin(pushed, keep_line=keep_line)), production.scene.names
        halves = halves_of(production, pushed, plain) if output else None
    if output and halves:
        with Studio() as studio, Meter() as meter:
            studio.export_pair(halves, output, filming, meter, warn=warnings.append, force=force)
    for warning in warnings:
        tell(f"warning: {warning}")
    files = [str(output)] if output else []
    if as_json:
        print_json(
            {
                "take": pushed.to_json(names),
                "twin": plain.to_json(names),
                "files": files,
                "warnings": warnings,
            }
        )
        return
    for each in (pushed, plain):
        say(f"Take {each.id} · {each.status_text}\n{move_text(each, names)}")
    if output:
        say(f"Wrote {output}.")


def _last_pushed(production: "Production") -> "Take":
    """The take under review counts as the last move."""
    scene = production.scene
    moves = [take for turn in (*production.turns(), scene.turn) for take in turn.moves]
    if found := next((each for each in (scene.take, *reversed(moves)) if each and each.push), None):
        return found
    raise BadInput(f"{scene.path} has no move that was made with a persona, so dose 0 would change nothing.")
