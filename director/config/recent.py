"""What the app remembers between runs: recent scenes and the theme. Losing it loses nothing else."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import platformdirs

from core.base.files import replacing

MAX_RECENT = 12


@dataclass(frozen=True)
class Recent:
    path: str
    situation: str
    cast: str
    turns: int


@dataclass(frozen=True)
class Memory:
    theme: str = ""
    recent: tuple[Recent, ...] = ()


def _file() -> Path:
    return Path(os.environ.get("DIRECTOR_CONFIG") or platformdirs.user_state_dir("director"), "memory.json")


def recall() -> Memory:
    """Scenes that have gone from the disk are left out. A damaged file is as good as none."""
    try:
        data = json.loads(_file().read_bytes())
        recent = (
            Recent(str(each["path"]), str(each["situation"]), str(each["cast"]), int(each["turns"]))
            for each in data["recent"]
        )
        return Memory(str(data["theme"]), tuple(each for each in recent if os.path.isfile(each.path)))  # noqa: PTH113
    except (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError):
        return Memory()


def remember_scene(scene: Recent) -> None:
    memory = recall()
    others = [each for each in memory.recent if each.path != scene.path]
    _write(replace(memory, recent=(scene, *others)[:MAX_RECENT]))


def remember_theme(theme: str) -> None:
    _write(replace(recall(), theme=theme))


def _write(memory: Memory) -> None:
    with suppress(OSError):
        _file().parent.mkdir(parents=True, exist_ok=True)
        with replacing(_file()) as draft:
            draft.write_text(json.dumps(asdict(memory), indent=1), encoding="utf-8")
