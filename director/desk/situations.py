"""The settings for a new scene, and the built-in situations that a new scene can start from."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import resources
from itertools import count
from pathlib import Path


@dataclass(frozen=True)
class Role:
    name: str
    about: str = ""
    persona: str | None = None
    look: str | None = None


@dataclass(frozen=True)
class Wish:
    """A scene to open or, with a `cast`, to make."""

    path: Path
    cast: tuple[Role, ...] | None = None
    situation: str = ""
    profile: str | None = None
    script: Path | None = None
    set: str = "empty"
    time: str | None = None
    example: str | None = None
    """A finished scene to act out there."""
    plays: bool = False
    """Whether to start playing the whole scene."""


def free_path(stem: str, suffix: str = ".scene") -> Path:
    """cafe.scene, or cafe-2.scene if that is taken."""
    paths = (Path(f"{stem}{f'-{number}' if number > 1 else ''}{suffix}") for number in count(1))
    return next(path for path in paths if not path.exists())


@dataclass(frozen=True)
class Situation:
    stem: str
    """What its scene file is called."""
    title: str
    text: str
    cast: tuple[Role, ...]
    set: str = "empty"


@cache
def situations() -> tuple[Situation, ...]:
    table = tomllib.loads(
        resources.files(__package__).joinpath("situations.toml").read_text(encoding="utf-8")
    )
    return tuple(
        Situation(
            stem,
            row["title"],
            row["situation"],
            tuple(Role(**each) for each in row["cast"]),
            row.get("set", "empty"),
        )
        for stem, row in table.items()
    )
