"""Listing the sets, and changing a scene's floor plan."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from core.base.errors import BadInput
from director.commands.common.options import Debug, Json, SceneFile, Time, numbers
from director.commands.common.terminal import print_json, say, table, tell, watch

if TYPE_CHECKING:
    from core.scene.staging.floor_plan import FloorPlan

_ADD = "KIND@X,Y[,DEG] or NAME=KIND@X,Y[,DEG]. KIND may be a .glb, .gltf or .obj file."
_PLACE = "NAME@X,Y[,DEG] moves a thing or a person; NAME@SEAT seats someone."


def sets_json() -> list[dict[str, Any]]:
    """A file that is no set is left out, with a warning."""
    from core.world.set_files import read_set, set_files, set_to_json

    found = []
    for file in set_files().values():
        try:
            found.append(set_to_json(read_set(file)))
        except BadInput as error:
            tell(f"warning: {error}")
    return found


def sets(as_json: Json = False, debug: Debug = False) -> None:
    """List the sets, and what is in them."""
    found = sets_json()
    if as_json:
        print_json(found)
    else:
        say(
            table(
                [
                    (each["name"], ", ".join(thing["name"] for thing in each["things"]) or "a bare floor")
                    for each in found
                ]
            )
        )


def floor(
    scene: SceneFile,
    set_name: Annotated[str | None, Option("--set", metavar="NAME", help="Change to this set first.")] = None,
    time: Time = None,
    add: Annotated[list[str] | None, Option(metavar="THING", help=_ADD)] = None,
    place: Annotated[list[str] | None, Option(metavar="NAME@WHERE", help=_PLACE)] = None,
    mark: Annotated[list[str] | None, Option(metavar="NAME@X,Y", help="Set a named mark.")] = None,
    remove: Annotated[
        list[str] | None, Option(metavar="NAME", help="A thing or a mark; a person goes out.")
    ] = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Show a scene's floor plan, or change it. Metres: x to the right, y away from the audience."""
    from core.production import Production
    from core.world.set_files import set_or_file

    changes = bool(set_name or time or add or place or mark or remove)
    with Production.open(scene, read_only=not changes) as production:
        plan = watch(production.floor_plan())
        if changes:
            plan = plan.in_set(set_or_file(set_name)) if set_name else plan
            watch(
                production.rearrange(
                    changed(plan.at_time(time), add or [], place or [], mark or [], remove or [])
                )
            )
            plan = watch(production.floor_plan())
    if as_json:
        print_json(plan.to_json())
    else:
        names = plan.all_names
        say(
            table([(name, "{:.2f}, {:.2f}".format(*plan.where(name)), plan.describe(name)) for name in names])
        )


def changed(
    plan: "FloorPlan",
    add: list[str],
    place: list[str],
    mark: list[str],
    remove: list[str],
    path: Callable[[str], Path] = Path,
) -> "FloorPlan":
    for name in remove:
        plan = plan.remove(name)
    for text in add:
        what, at = _parted(text, "--add")
        name, _, kind = what.rpartition("=")
        x, y, *facing = _spot(at, "--add")
        plan = plan.add(path(kind) if "." in kind else kind, x, y, name=name or None, facing=sum(facing))
    for text in mark:
        name, at = _parted(text, "--mark")
        plan = plan.mark(name, *_spot(at, "--mark")[:2])
    for text in place:
        name, at = _parted(text, "--place")
        plan = plan.move(name, *_spot(at, "--place")) if "," in at else plan.seat(name, at)
    return plan


def _parted(text: str, option: str) -> tuple[str, str]:
    name, _, at = text.rpartition("@")
    if not (name.strip() and at.strip()):
        raise BadInput(f"{option} takes NAME@X,Y, such as chair@1.2,0.5, not {text[:60]!r}.")
    return name.strip(), at.strip()


def _spot(text: str, option: str) -> list[float]:
    if len(found := numbers([text], option, float)) not in (2, 3):
        raise BadInput(f"{option} takes X,Y or X,Y,DEGREES after the @, not {text[:60]!r}.")
    return found
