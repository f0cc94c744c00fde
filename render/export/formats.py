"""The door to the exports. Each format's libraries are imported only when it is asked for."""

import threading
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

from core.errors import BadInput
from core.motion.clip import Posed
from core.motion.performance import Performance
from core.progress import OnProgress, Progress, quietly
from render.export import blender_process
from render.export.reel import splice
from render.export.target import check_target as check_place
from render.film.encoding import ffmpeg
from render.film.footage import Filming

_WRITERS = {".glb": "gltf", ".bvh": "bvh", ".blend": "blender", ".fbx": "blender"}
"""The module of this package whose `write` makes each format."""


def check_target(file: Path, filming: Filming | None = None) -> str:
    """The file's suffix in lower case, or the error that an export to it is sure to meet. It is quick."""
    suffix, filming = check_place(file), filming or Filming()
    filming.check(file)
    if _WRITERS.get(suffix) == "blender" or filming.renderer == "cycles":
        blender_process.command()
    if suffix in (".mp4", ".gif"):
        ffmpeg()
    return suffix


def is_3d(file: Path) -> bool:
    return file.suffix.lower() in _WRITERS


def write(
    performances: Sequence[Performance],
    names: Mapping[str, str],
    file: Path,
    on_progress: OnProgress = quietly,
    cancel: threading.Event | None = None,
) -> list[Path]:
    """Export moves, end to end, in the format that the suffix names. `names` are the characters', by id.

    Returns the files written: `file`, and for a .bvh one more beside it for each further person.
    After a failure or a cancel, earlier files are as they were.
    """
    suffix = check_target(file)
    if suffix not in _WRITERS:
        raise BadInput(f"A {suffix} is no 3D file: export it through the studio.")
    reel = splice(performances, names)
    on_progress(Progress("export", f"Writing {file.name}"))
    return import_module(f"render.export.{_WRITERS[suffix]}").write(reel, file, cancel)


def blender_posed(performance: Performance, cancel: threading.Event | None = None) -> dict[str, Posed]:
    """Everyone's joints, by id, as Blender evaluates the baked clip frame by frame."""
    from render.export.blender import evaluate

    return evaluate(splice([performance], {}), cancel)
