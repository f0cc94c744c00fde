"""Where caches and the user's data live, and how a file is written so that a crash never leaves half."""

import os
import secrets
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

_SWEEPER = 'trap "" HUP INT TERM; read -r _ || command -p rm -rf -- "$1" || command -p rm -rf -- "$1"'
"""Waits for its input to close, and removes a path. A child that is still ending can foil the first try."""


def cache_dir(*parts: str) -> Path:
    """A folder, made if need be, in the user's cache. `DIRECTOR_CACHE` moves the whole cache."""
    root = os.environ.get("DIRECTOR_CACHE") or platformdirs.user_cache_dir("director")
    folder = Path(root, *parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def data_dir(*parts: str) -> Path:
    """A place among what the user has made and would miss. `DIRECTOR_DATA` moves it all."""
    return Path(os.environ.get("DIRECTOR_DATA") or platformdirs.user_data_dir("director"), *parts)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path beside `target`, with its suffix, that becomes `target` only if the block succeeds."""
    draft = target.with_name(f".{secrets.token_hex(4)}.part{target.suffix}")
    with _removed_if_killed(draft):
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield a new folder among the system's temporary files. It goes when the block or the process ends."""
    folder = tempfile.TemporaryDirectory(prefix="director-")
    with _removed_if_killed(Path(folder.name)), folder:
        yield Path(folder.name)


@contextmanager
def _removed_if_killed(path: Path) -> Iterator[None]:
    """If this process ends inside the block, by any signal, a shell that outlives it removes `path`."""
    with subprocess.Popen(
        ["/bin/sh", "-c", _SWEEPER, "sh", path.absolute()],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as sweeper:
        try:
            yield
        finally:
            sweeper.kill()
