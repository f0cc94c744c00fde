"""Checks that there is enough free memory or disk space before a large load or download."""

import shutil
from pathlib import Path

import psutil

from core.base.errors import Missing

GB = 1e9


def require_memory(needed_gb: float, what: str) -> None:
    free = psutil.virtual_memory().available / GB
    if free < needed_gb:
        raise Missing(
            f"{what} needs {needed_gb:.1f} GB of memory, and {free:.1f} GB is free. Close other programs."
        )


def require_disk(needed_gb: float, folder: Path, what: str) -> None:
    existing = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    free = shutil.disk_usage(existing).free / GB
    if free < needed_gb:
        raise Missing(f"{what} needs {needed_gb:.1f} GB of disk in {folder}, and {free:.1f} GB is free.")
