"""Chooses the exporter by file suffix. Each format's libraries are imported only when it is used."""

import re
import threading
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

from core.base.errors import BadInput, stop_if
from core.base.outputs import check_replaceable
from core.base.progress import OnProgress, Progress, quietly
from core.world.clip import Posed
from core.world.performance import Performance
from render.export import blender_process
from render.export.reel import Reel, splice
from render.export.target import check_target as check_place
from render.export.target import drafting
from render.film.encoding import ffmpeg
from render.film.footage import Filming

_WRITERS = {".glb": "gltf", ".gltf": "gltf", ".bvh": "bvh", ".blend": "blender", ".fbx": "blender"}
"""The module of this package whose `write` makes each format, into the drafts that it is given."""


def check_target(file: Path, filming: Filming | None = None, force: bool = False) -> str:
    """The file's suffix in lower case, or the error that an export to it is sure to meet. It is quick."""
    suffix, filming = check_place(file), filming or Filming()
    filming.check(file)
    if _WRITERS.get(suffix) == "blender" or filming.renderer == "cycles":
        blender_process.command()
    if suffix in (".mp4", ".gif"):
        ffmpeg()
    check_replaceable([] if filming.per_character else [file], force)
    return suffix


def is_3d(file: Path) -> bool:
    return file.suffix.lower() in _WRITERS


def write(
    performances: Sequence[Performance],
    names: Mapping[str, str],
    file: Path,
    on_progress: OnProgress = quietly,
    cancel: threading.Event | None = None,
    *,
    force: bool = False,
    filming: Filming | None = None,
) -> list[Path]:
    """Export moves, end to end, in the format that the suffix names. `names` are the characters', by id.

    Returns the files written, which are those of `files_for`.
    After a failure or a cancel, earlier files are as they were. `force` replaces files that are not ours.
    """
    suffix = check_target(file, filming := filming or Filming(), force=True)
    if suffix not in _WRITERS:
        raise BadInput(f"A {suffix} is no 3D file: export it through the studio.")
    reel = splice(performances, names)
    files, writer = files_for(reel, file, filming), f"render.export.{_WRITERS[suffix]}"
    for each in files:
        check_place(each, (suffix, ".json"))
    with drafting(files, force) as drafts:
        on_progress(Progress("export", f"Writing {file.name}"))
        if filming.per_character:
            from render.export import per_character

            per_character.write(reel, writer, files, drafts, filming.root_motion, cancel)
        else:
            import_module(writer).write(reel, drafts, cancel)
        stop_if(cancel)
    return files


def files_for(reel: Reel, file: Path, filming: Filming) -> list[Path]:
    """`file`, and for a .bvh one beside it for each further person: `cafe.bvh`, `cafe.2-Maya.bvh`.

    An export for each character writes only files beside `file`.
    """
    if filming.per_character:
        from render.export import per_character

        return per_character.files_for(reel, file)
    files = [file]
    for place, role in enumerate(reel.roles[1:] if file.suffix.lower() == ".bvh" else (), start=2):
        letters = re.sub(r"\W+", "_", role.name).strip("_")
        files.append(file.with_name(f"{file.stem}.{place}{'-' if letters else ''}{letters}{file.suffix}"))
    return files


def blender_posed(performance: Performance, cancel: threading.Event | None = None) -> dict[str, Posed]:
    """Everyone's joints, by id, as Blender evaluates the baked clip frame by frame."""
    from render.export.blender import evaluate

    return evaluate(splice([performance], {}), cancel)
