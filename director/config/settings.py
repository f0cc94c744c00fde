"""Reads the user's `config.toml`: the theme, pictures, sound, prefetching and key bindings."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs
from textual.binding import Binding
from textual.keys import Keys

from core.base.errors import BadInput, unknown
from core.base.text_files import decode, read_bytes
from director.config.keys import (
    APP_KEYS,
    DESK_KEYS,
    EDITOR_KEYS,
    KEYS,
    PLAYER_KEYS,
    SANDBOX_KEYS,
    TAKES_KEYS,
    shown,
)
from director.config.themes import THEMES
from director.terminal.graphics import BLOCKS

CHOICES = {
    "theme": tuple(THEMES),
    "pictures": ("auto", "cells", *BLOCKS),
    "work_ahead": ("on", "off"),
    "sound": ("on", "off"),
}
_MODIFIERS = re.compile(r"^((ctrl|alt|shift|meta|super)\+)+")
_NAMED_KEYS = {key.value for key in Keys} | {name for key in KEYS.values() for name in key.keys.split(",")}
_SCREENS = (DESK_KEYS, (*TAKES_KEYS, *PLAYER_KEYS), EDITOR_KEYS, (*SANDBOX_KEYS, *PLAYER_KEYS))
"""Keys that are live at the same time."""


@dataclass(frozen=True)
class Settings:
    theme: str | None = None
    pictures: str = "auto"
    work_ahead: str = "on"
    sound: str = "on"
    keys: Mapping[str, str] = field(default_factory=dict)
    problems: tuple[str, ...] = ()
    """What was wrong in the file. Everything else in it still holds."""

    def key(self, name: str) -> str:
        """What to press for one of `KEYS`."""
        return shown(self.keys.get(name, KEYS[name].keys))


def config_file() -> Path:
    """`DIRECTOR_CONFIG` names another folder for it."""
    return Path(os.environ.get("DIRECTOR_CONFIG") or platformdirs.user_config_dir("director"), "config.toml")


def read_settings(file: Path) -> Settings:
    try:
        table = tomllib.loads(decode(read_bytes(file)) if file.exists() else "")
    except (BadInput, OSError, ValueError, RecursionError) as error:
        return Settings(problems=(f"{file} can't be read: {error}",))
    problems: list[str] = []
    keys = _keys(table.pop("keys", {}), problems)
    chosen = {}
    for name, written in table.items():
        value = ("on" if written else "off") if isinstance(written, bool) else written
        if name not in CHOICES:
            problems.append(unknown("setting", name, (*CHOICES, "keys")))
        elif str(value).lower() not in CHOICES[name]:
            problems.append(unknown(name, str(value), CHOICES[name]))
        else:
            chosen[name] = value.lower()
    return Settings(**chosen, keys=keys, problems=tuple(f"{file.name}: {each}" for each in problems))


def _keys(table: Any, problems: list[str]) -> dict[str, str]:
    if not isinstance(table, dict):
        problems.append('keys is a table: write [keys], and then lines such as next = "N".')
        return {}
    keys = {}
    for name, value in table.items():
        if name not in KEYS:
            problems.append(unknown("command", name, KEYS))
        elif spelled := _spelled(value):
            keys[name] = spelled
        else:
            problems.append(f'{name} = {value!r} names no key. Write one such as "N", "f2" or "ctrl+n".')
    # Dropping one remap brings its old key back, which may clash in its turn.
    while clash := _clash(keys):
        name, other = clash
        problems.append(f"{name} can't have {shown(keys.pop(name))}, which is the key for {other}.")
    return keys


def _spelled(value: Any) -> str | None:
    """Keys, separated by commas, as Textual names them."""
    if not isinstance(value, str):
        return None
    keys = [key.strip() for key in (["comma"] if value == "," else value.split(","))]
    if not all(_is_key(_MODIFIERS.sub("", key)) for key in keys):
        return None
    return ",".join(binding.key for binding in Binding.make_bindings([Binding(",".join(keys), "")]))


def _is_key(key: str) -> bool:
    return key in _NAMED_KEYS or (len(key) == 1 and unicodedata.category(key)[0] in "LNPS")


def _clash(remapped: Mapping[str, str]) -> tuple[str, str] | None:
    def keys(name: str) -> set[str]:
        return set(remapped.get(name, KEYS[name].keys).split(","))

    live = [(*screen, *APP_KEYS) for screen in _SCREENS]
    pairs = ((name, other) for name in remapped for screen in live if name in screen for other in screen)
    return next(((name, other) for name, other in pairs if name != other and keys(name) & keys(other)), None)
