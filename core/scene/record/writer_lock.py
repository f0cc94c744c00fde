"""The lock that gives a scene one writer at a time. It ends with its process, even after a kill.

The lock is not on the scene file itself, where on macOS and on NFS it would block SQLite's own locks. It is
on an empty file that is named for the scene's device and inode, which links and renames share.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from core.base.errors import BadInput, Missing

LOCKS = Path("/tmp")
"""Fixed, because two directors must agree on it, and an assistant's server gets another environment."""


class Busy(BadInput):
    """Another director is writing to the scene."""


@contextmanager
def lock_for_writing(path: Path) -> Iterator[None]:
    """Hold the scene against this user's other directors. Raises `Busy`. Any thread may release it."""
    status = path.stat()
    marker = LOCKS / f"director-{os.getuid()}-{status.st_dev}-{status.st_ino}.lock"
    lock = FileLock(marker, timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise Busy(
            f"{path} is open in another director. Close it there first; `show` and `export` work meanwhile."
        ) from None
    except OSError as error:
        raise Missing(f"{path} can't be locked, since {marker} can't be used: {error.strerror}.") from error
    try:
        yield
    finally:
        # Safe while it is held: filelock does not count a lock on a file that has been deleted.
        try:
            marker.unlink(missing_ok=True)
        finally:
            lock.release()
