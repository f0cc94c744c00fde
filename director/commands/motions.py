"""The commands that import motions, list the motion library and request motions from Kimodo."""

from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from core.base.errors import BadInput
from director.commands.common.options import Debug, Force, Json, listed, numbers
from director.commands.common.terminal import print_json, say, table, tell, watch

if TYPE_CHECKING:
    from core.motion.capture.library import Kept

SHOWN_CHARACTERS, SHOWN_FILES = 200, 10

motions = Typer(help="Import, list and order captured motion.", rich_markup_mode=None)

Name = Annotated[str | None, Option("--name", metavar="NAME", help="What `clip name=NAME` will call it.")]


def _summary(kept: "Kept") -> str:
    return f"{kept.name}: {kept.seconds:.1f} s, and goes {kept.travel_m:.1f} m from its start"


@motions.command("import")
def import_motions(
    paths: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="A .bvh, a .bvh.gz, Kimodo's .npz, or a folder.", readable=False),
    ],
    name: Name = None,
    description: Annotated[
        str, Option("--description", "--about", metavar="TEXT", help="What it shows, for searching.")
    ] = "",
    mapping: Annotated[
        list[str] | None, Option("--map", metavar="ROLE=JOINT", help="Such as knee.L=Bone12. Repeat it.")
    ] = None,
    up: Annotated[str | None, Option(metavar="AXIS", help="y or z, if it was worked out wrongly.")] = None,
    start: Annotated[float, Option(metavar="S", help="Leave out what comes before this second.")] = 0.0,
    end: Annotated[float | None, Option(metavar="S", help="Leave out what comes after it.")] = None,
    as_json: Json = False,
    debug: Debug = False,
) -> int:
    """Add motion files, or folders of them, to the library. A bad file does not stop the others."""
    from core.motion.capture.files import KINDS, motion_files
    from core.motion.capture.importing import Hints, import_file, names_for
    from core.motion.capture.joints import parse_mapping
    from core.motion.capture.kimodo_request import LONGEST_S
    from core.motion.capture.recording import WHOLE

    found = {path: motion_files(path) for path in paths}
    files = list(dict.fromkeys(file for each in found.values() for file in each))
    is_batch = len(paths) > 1 or files != paths
    if name and len(files) > 1:
        raise BadInput("--name is for one file. Several take the names of their files.")
    hints = Hints(
        parse_mapping(listed(mapping)), up and up.lower(), (start, WHOLE[1] if end is None else end)
    )
    rows: list[dict[str, Any]] = []

    def refuse(path: Path, why: str) -> None:
        if not is_batch or (len(paths) == 1 and not files):
            raise BadInput(why)
        tell(f"director: {why}")
        rows.append({"ok": False, "file": str(path), "error": why})

    for folder in (path for path, inside in found.items() if not inside):
        refuse(folder, f"{folder} has no motion file in it: {KINDS}")
    for file, own_name in zip(files, names_for(files), strict=True):
        try:
            kept, notes = import_file(file, name or own_name, description, hints)
        except BadInput as error:
            refuse(file, str(error))
            continue
        rows.append({"ok": True, "file": str(file), **kept.to_json(), "found": notes})
        if not as_json:
            say(f"Imported {_summary(kept)} ({'; '.join(notes)}).")
        if kept.seconds > LONGEST_S:
            tell(
                f"warning: {kept.name} may not fit in a program. A duration on its `clip` beat cuts it short."
            )
    if as_json:
        print_json(rows if is_batch else rows[0])
    elif is_batch:
        refused = [row["file"] for row in rows if not row["ok"]]
        but = f" Refused: {', '.join(refused[:SHOWN_FILES])}{', …' * (len(refused) > SHOWN_FILES)}"
        say(f"Imported {len(rows) - len(refused)} of {len(rows)}.{but * bool(refused)}")
    return 0 if all(row["ok"] for row in rows) else BadInput.exit_status


@motions.command("list")
def list_motions(
    words: Annotated[
        list[str] | None, Argument(metavar="[WORDS]...", help="Only motions that have them all.")
    ] = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """List the library, or search its names and descriptions."""
    from core.motion.capture.library import kept_motions, search, unreadable

    found = search(" ".join(words or ()))
    for why in unreadable():
        tell(f"warning: {why}")
    if as_json:
        print_json([kept.to_json() for kept in found])
    elif found:
        rows = [
            (
                each.name,
                f"{each.seconds:.1f} s",
                f"{each.travel_m:.1f} m",
                shorten(each.description, SHOWN_CHARACTERS),
            )
            for each in found
        ]
        say(table([("name", "lasts", "travels", "description"), *rows]))
    elif kept_motions():
        say("No motion has all of those words.")
    else:
        say("The library is empty. `director motions import FILE` adds to it.")


@motions.command("order")
def order_motion(
    prompt: Annotated[
        str, Argument(metavar="TEXT", help='"A person …". A full stop starts the next action.')
    ],
    name: Name = None,
    duration: Annotated[
        list[str] | None, Option(metavar="S[,S…]", help="In all, or for each sentence. By default 5 each.")
    ] = None,
    path: Annotated[
        list[str] | None, Option(metavar='"X,Y X,Y…"', help="Places to pass. Ahead is −Y, and left is +X.")
    ] = None,
    point: Annotated[
        list[str] | None,
        Option(
            metavar="LIMB@S=X,Y,Z", help="Where left_hand, right_hand, left_foot or right_foot is, and when."
        ),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Another seed is another order.")] = 0,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Have Kimodo generate a motion, and import it. The same order never runs twice."""
    from core.motion.capture.kimodo_request import make_order
    from core.motion.capture.kimodo_run import fulfil

    order = make_order(
        prompt, numbers(duration, "--duration", float), " ".join(path or ()), point or (), seed
    )
    for warning in order.warnings:
        tell(f"warning: {warning}")
    kept, ran = watch(fulfil(order, name))
    if as_json:
        print_json({"ok": True, **kept.to_json(), "generated": ran, "warnings": order.warnings})
    else:
        say(f"Imported {_summary(kept)}." if ran else f"That was ordered before, and is {_summary(kept)}.")


@motions.command("fit")
def fit_figures(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Captures of people.", readable=False)],
    out: Annotated[Path, Option("--out", "-o", metavar="FILE", help="Where to write.")] = Path(
        "figures.toml"
    ),
    force: Force = False,
    debug: Debug = False,
) -> None:
    """Fit how people stand, sit, talk, listen and walk to a folder of captures."""
    from core.base.outputs import check_replaceable, protect_inputs, writing
    from core.lab.fitting.fit import fit_folder
    from core.motion.capture.files import motion_files

    protect_inputs([out], motion_files(folder))
    check_replaceable([out], force)
    text, notes = watch(fit_folder(folder))
    with writing([out], force) as (draft,):
        draft.write_text(text, encoding="utf-8")
    for line in (*notes, f"Wrote {out}."):
        say(line)
