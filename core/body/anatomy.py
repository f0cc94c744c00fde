"""Anny's mesh and joints for one set of proportions, cached as plain arrays.

Ordinary starts read the cache and import neither anny nor torch. A miss builds in another process.
"""

import hashlib
import threading
import time
import zipfile
import zlib
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from core.base.errors import stop_if
from core.base.files import cache_dir
from core.base.progress import OnProgress, Progress, quietly
from core.base.worker import Worker
from core.body.look import Proportions
from core.body.lookbook import looks
from core.body.skeleton import Array

SKIN_VERTICES = 13_380
"""The body is the first so many vertices; Anny's helper shapes follow."""
CACHE_VERSION = 2
FIRST_BUILD_S = 130
"""About how long Anny's first load takes on two cores. It reports no progress, so the bar is an estimate."""
TICK_S = 0.5


@dataclass(frozen=True, eq=False)
class Anatomy:
    """In Anny's A-pose: Z up, facing −Y, bare soles at Z = 0."""

    vertices: Array
    """[V, 3]"""
    joints: Array
    """[B, 3]"""
    bones: NDArray[np.intp]
    """[V, 4]: the bones that move each vertex, the strongest first."""
    weights: Array
    """[V, 4], each row summing to 1."""
    shapes: NDArray[np.float32]
    """[52, V, 3]: each ARKit shape's offsets. They are the same for any proportions."""
    quads: Mapping[str, NDArray[np.intp]]
    """[Q, 4] by group: "body", and helpers such as "tights", "skirt", "hair", "l-eye" and "tongue"."""


def cache_file(proportions: Proportions) -> Path:
    digest = hashlib.sha256(proportions.model_dump_json().encode()).hexdigest()[:16]
    return cache_dir("bodies") / f"v{CACHE_VERSION}-{digest}.npz"


def is_built(proportions: Proportions) -> bool:
    return cache_file(proportions).exists()


def load_anatomy(
    proportions: Proportions, on_progress: OnProgress = quietly, cancel: threading.Event | None = None
) -> Anatomy:
    """From the cache, which is filled first if it is missing or damaged."""
    file = cache_file(proportions)
    try:
        return _read(file)
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        file.unlink(missing_ok=True)
    _build_while_reporting(proportions, on_progress, cancel)
    return _read(file)


def _read(file: Path) -> Anatomy:
    """Kept, since a slider asks for the same one again and again, and all of a look's styles share it."""
    stat = file.stat()
    return _read_version(file, stat.st_mtime_ns, stat.st_size)


_shapes: dict[int, NDArray[np.float32]] = {}
"""By checksum. They are most of a file, and the same in each."""


@lru_cache(maxsize=32)
def _read_version(file: Path, *_: int) -> Anatomy:
    with file.open("rb") as stream, np.load(stream, allow_pickle=False) as arrays:
        quads = {name.removeprefix("quads."): arrays[name] for name in arrays if name.startswith("quads.")}
        if (checksum := arrays.zip.getinfo("shapes.npy").CRC) not in _shapes:
            _shapes[checksum] = arrays["shapes"]
        own = {name: arrays[name] for name in ("vertices", "joints", "bones", "weights")}
        return Anatomy(quads=quads, shapes=_shapes[checksum], **own)


def _build_while_reporting(
    proportions: Proportions, on_progress: OnProgress, cancel: threading.Event | None
) -> None:
    first = not any(cache_dir("anny").rglob("build_compact*"))
    text = "Building the bodies: about two minutes, once" if first else "Building a body"
    stop, began = threading.Event(), time.monotonic()
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(_build, proportions, stop)
        try:
            while not job.done() and not (cancel and cancel.is_set()):
                spent = (time.monotonic() - began) / FIRST_BUILD_S
                on_progress(Progress("body", text, min(spent, 0.99) if first else None))
                wait([job], TICK_S)
        finally:
            stop.set()
        job.result()
    on_progress(Progress("body", "The bodies are built", 1.0))


def _build(proportions: Proportions, stop: threading.Event) -> None:
    """Loading Anny is the cost, so the shipped looks are built along with the one asked for."""
    lock = FileLock(cache_dir() / "anny.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=TICK_S)
        except Timeout:
            stop_if(stop)
    worker = Worker("body", "core.body.anny_build:AnnyBuild", {"ANNY_CACHE_DIR": str(cache_dir("anny"))})
    try:
        for each in (proportions, *(look.proportions for look in looks().values())):
            if not is_built(each):
                worker.call("write", each, cache_file(each), cancel=stop)
    finally:
        worker.close()
        lock.release()
