"""Where caches and the user's data live, and how a file is written so that a crash never leaves half."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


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
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
