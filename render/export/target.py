"""Checks early that an export's output file can be written, and never leaves it half written."""

import errno
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from core.base.errors import BadInput, DirectorError, Missing, unknown
from core.base.outputs import writing
from core.scene.record.database import is_database

SUFFIXES = (".glb", ".gltf", ".blend", ".fbx", ".bvh", ".mp4", ".gif", ".png", ".pdf", ".srt", ".fountain")
LEAST_FREE_BYTES = 100_000
"""With less free than this, no export is worth starting."""


def check_target(file: Path, suffixes: Sequence[str] = SUFFIXES) -> str:
    """The file's suffix, in lower case. Raises `BadInput` or `Missing` if nothing can be exported there."""
    suffix, offered = file.suffix.lower(), ", ".join(suffixes)
    with explaining(f"Can't export to {file}"):
        if file.is_dir():
            raise BadInput(f"{file} is a folder. Name a file that ends in one of {offered}.")
        if is_database(file):
            raise BadInput(f"{file} is a scene, and an export would overwrite it. Choose another name.")
        if not suffix:
            raise BadInput(f"{file} has no suffix to choose the format by. Add one of {offered}.")
        if suffix not in suffixes:
            raise BadInput(f"Can't export to {file}: {unknown('format', suffix, suffixes)}")
        if not file.parent.is_dir():
            raise BadInput(f"Can't export to {file}: there is no folder {file.parent}.")
        if not os.access(file.parent, os.W_OK | os.X_OK):
            raise BadInput(f"Can't export to {file}: the folder {file.parent} is not writable.")
        if is_full(file.parent):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    return suffix


def is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < LEAST_FREE_BYTES


@contextmanager
def explaining(failure: str) -> Iterator[None]:
    """Turn the system's refusals into a message that begins with `failure`."""
    try:
        yield
    except OSError as error:
        raise _explained(failure, error) from error


@contextmanager
def drafting(files: Sequence[Path], force: bool) -> Iterator[list[Path]]:
    """As `core.base.outputs.writing`, with a message for whatever the system refuses."""
    with explaining(f"Can't export to {files[0]}"), writing(files, force) as drafts:
        yield drafts


def _explained(failure: str, error: OSError) -> DirectorError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Missing(f"{failure}: the disk is full. Free some space and try again.")
    kind = Missing if error.errno in (errno.EIO, errno.EFBIG) else BadInput
    return kind(f"{failure}: {(error.strerror or str(error)).lower()}.")
