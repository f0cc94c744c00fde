"""Checks that there is enough free memory or disk space before a large load or download."""

import shutil
from contextlib import suppress
from pathlib import Path

import psutil

from core.base.errors import Missing

GB = 1e9
CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def total_memory_gb() -> float:
    """The machine's, or a container's limit where that is less."""
    sizes = [psutil.virtual_memory().total]
    for file in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            sizes.append(int(file.read_text(encoding="ascii")))
    return min(sizes) / GB


def free_disk_gb(folder: Path) -> float:
    """The folder need not exist yet."""
    existing = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    return shutil.disk_usage(existing).free / GB


def require_memory(needed_gb: float, what: str) -> None:
    free = psutil.virtual_memory().available / GB
    if free < needed_gb:
        raise Missing(
            f"{what} needs {needed_gb:.1f} GB of memory, and {free:.1f} GB is free. Close other programs."
        )


def require_disk(needed_gb: float, folder: Path, what: str) -> None:
    if (free := free_disk_gb(folder)) < needed_gb:
        raise Missing(f"{what} needs {needed_gb:.1f} GB of disk in {folder}, and {free:.1f} GB is free.")
