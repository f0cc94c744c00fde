"""One writer to a scene, by a lock that ends with its process and leaves nothing beside the file."""

import fcntl
import os
import struct
from contextlib import ExitStack
from pathlib import Path

from core.errors import BadInput
from core.files import cache_dir

LOCKED_BYTE = 1 << 50
"""Far from the bytes that SQLite locks."""

_held: set[tuple[int, int]] = set()


class Busy(BadInput):
    """Another director is writing to the scene."""


def lock_for_writing(path: Path) -> ExitStack:
    """Hold the scene until the result is closed. Raises `Busy`."""
    busy = Busy(
        f"{path} is open in another director. Close it there first; `show` and `export` work meanwhile."
    )
    status = path.stat()
    key = status.st_dev, status.st_ino
    # Asked first, because closing any descriptor of a file drops this process's SQLite locks on it.
    if key in _held:
        raise busy
    with ExitStack() as stack:
        try:
            _lock(path, key, stack)
        except BlockingIOError:
            raise busy from None
        _held.add(key)
        stack.callback(_held.discard, key)
        return stack.pop_all()


def _lock(path: Path, key: tuple[int, int], stack: ExitStack) -> None:
    if hasattr(fcntl, "F_OFD_SETLK"):
        scene = stack.enter_context(path.open("r+b"))
        fcntl.fcntl(
            scene, fcntl.F_OFD_SETLK, struct.pack("hhqqi", fcntl.F_WRLCK, os.SEEK_SET, LOCKED_BYTE, 1, 0)
        )
    else:
        # On macOS a lock on the file itself would shut SQLite out too.
        marker = stack.enter_context((cache_dir("locks") / f"{key[0]}-{key[1]}").open("ab"))
        fcntl.flock(marker, fcntl.LOCK_EX | fcntl.LOCK_NB)
