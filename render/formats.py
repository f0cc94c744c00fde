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

_WRITERS = {".glb": "gltf", ".bvh": "bvh", ".blend": "blender", ".fbx": "blender"}
"""The module of this package whose `write` makes each format, into the drafts that it is given."""


def check_target(file: Path, filming: Filming | None = None, force: bool = False) -> str:
    """The file's suffix in lower case, or the error that an export to it is sure to meet. It is quick."""
    suffix, filming = check_place(file), filming or Filming()
    filming.check(file)
    if _WRITERS.get(suffix) == "blender" or filming.renderer == "cycles":
        blender_process.command()
    if suffix in (".mp4", ".gif"):
        ffmpeg()
    check_replaceable([file], force)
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
) -> list[Path]:
    """Export moves, end to end, in the format that the suffix names. `names` are the characters', by id.

    Returns the files written: `file`, and for a .bvh one more beside it for each further person.
    After a failure or a cancel, earlier files are as they were. `force` replaces files that are not ours.
    """
    suffix = check_target(file, force=True)
    if suffix not in _WRITERS:
        raise BadInput(f"A {suffix} is no 3D file: export it through the studio.")
    reel = splice(performances, names)
    files = files_for(reel, file)
    for each in files[1:]:
        check_place(each)
    with drafting(files, force) as drafts:
        on_progress(Progress("export", f"Writing {file.name}"))
        import_module(f"render.export.{_WRITERS[suffix]}").write(reel, drafts, cancel)
        stop_if(cancel)
    return files


def files_for(reel: Reel, file: Path) -> list[Path]:
    """`file`, and for a .bvh one beside it for each further person: `cafe.bvh`, `cafe.2-Maya.bvh`."""
    files = [file]
    for place, role in enumerate(reel.roles[1:] if file.suffix.lower() == ".bvh" else (), start=2):
        letters = re.sub(r"\W+", "_", role.name).strip("_")
        files.append(file.with_name(f"{file.stem}.{place}{'-' if letters else ''}{letters}{file.suffix}"))
    return files


def blender_posed(performance: Performance, cancel: threading.Event | None = None) -> dict[str, Posed]:
    """Everyone's joints, by id, as Blender evaluates the baked clip frame by frame."""
    from render.export.blender import evaluate

    return evaluate(splice([performance], {}), cancel)
