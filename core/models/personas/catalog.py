"""Where a model's personas are kept: a shipped file under `catalogs/`, and the user's own."""

import hashlib
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, lru_cache, reduce
from pathlib import Path
from typing import Any

from core.base.errors import BadInput, unknown
from core.base.files import data_dir, replacing
from core.base.text_files import MAX_BYTES, read_text
from core.models.personas.persona import (
    STORED_KEYS,
    Persona,
    persona_from_stored,
    persona_name,
    persona_to_stored,
)
from core.models.personas.push import LayerVectors

FORMAT = 2
"""The highest that is read. A catalog keeps format 1 until it holds a persona that needs more."""
SHIPPED = Path(__file__).with_name("catalogs")


class Taken(BadInput):
    """A persona's name is in use."""


def catalog(model: str) -> tuple[Persona, ...]:
    """The personas of `model` (a `Profile.speaker`), by name. The user's own hide shipped ones."""
    personas = {**shipped(model), **read_catalog(own_file(model), model)}
    return tuple(personas[name] for name in sorted(personas))


@cache
def shipped(model: str) -> Mapping[str, Persona]:
    files = (file for file in SHIPPED.glob("*.toml") if file.stem == _stem(model))
    return next((_personas(file) for file in files if _table(file)["model"] == model), {})


def own_file(model: str) -> Path:
    digest = hashlib.sha256(model.encode(errors="replace")).hexdigest()[:8]
    return data_dir("catalogs", f"{_stem(model)[:60]}-{digest}.toml")


def read_catalog(file: Path, model: str) -> Mapping[str, Persona]:
    """Empty if there is no such file, or nothing in it."""
    if not file.exists() or not _table(file):
        return {}
    if (found := _table(file)["model"]) != model:
        raise BadInput(f"{file} holds the personas of {found}, not of {model}.")
    return _personas(file)


def require_free(file: Path, model: str, name: str) -> None:
    if name in read_catalog(file, model):
        raise Taken(f"{file} already has a persona {name!r}. Choose another name, or replace it.")


def save_persona(file: Path, model: str, persona: Persona, overwrite: bool = True) -> None:
    """Comments stay, and so do any keys of the user's own."""
    from core.models.personas.catalog_text import with_format, with_persona

    with _editing(file, model) as text:
        if not overwrite:
            require_free(file, model, persona.name)
        *_, key = persona.name, *_spellings(text, persona.name)
        values = dict.fromkeys(STORED_KEYS) | persona_to_stored(persona)
        edited = with_persona(text, key, values)
        if _parsed(text).get("format", 1) < (needed := _format_for(persona)):
            edited = with_format(edited, needed)
        _write(file, text, edited, persona.name)


def _format_for(persona: Persona) -> int:
    """So that an older director asks to be upgraded, and does not call the catalog damaged."""
    is_negative = min(persona.dose, *(persona.recommended or (0,))) < 0
    return 2 if is_negative or any(isinstance(each, LayerVectors) for each in persona.axes) else 1


def remove_persona(file: Path, model: str, name: str) -> None:
    from core.models.personas.catalog_text import without_persona

    if name not in (saved := read_catalog(file, model)):
        raise BadInput(
            f"{name} is shipped, and stays." if name in shipped(model) else unknown("persona", name, saved)
        )
    with _editing(file, model) as text:
        _write(file, text, reduce(without_persona, _spellings(text, name), text), name)


def _spellings(text: str, name: str) -> list[str]:
    """The keys under which a persona is stored. The last is the one that is read."""
    return [key for key in _parsed(text).get("personas", {}) if persona_name(key) == name]


@contextmanager
def _editing(file: Path, model: str) -> Iterator[str]:
    """The text of a sound catalog, which no other process writes meanwhile."""
    import tomlkit
    from filelock import FileLock

    lock = data_dir("catalogs", "lock")
    for each in (file, lock):
        each.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        read_catalog(file, model)
        text = read_text(file) if file.exists() else ""
        if not _parsed(text):
            text = f"{text}\n{tomlkit.dumps({'format': 1, 'model': model})}".lstrip("\n")
        yield text


def _write(file: Path, before: str, after: str, name: str) -> None:
    """Refuses an edit that would change any persona but the one named."""

    def others(text: str) -> dict[str, Any] | None:
        with suppress(tomllib.TOMLDecodeError):
            rows = _parsed(text).get("personas", {})
            return {key: row for key, row in rows.items() if persona_name(key) != name}
        return None

    if len(data := after.encode(errors="replace")) > MAX_BYTES:
        raise BadInput(
            f"{file} would pass a catalog's limit of 1 MB. Take some personas out of it, or use fewer layers."
        )
    if others(after) != others(before):
        raise BadInput(f"{file} can't be edited as it is laid out. Give each persona a [table] of its own.")
    with replacing(file) as draft:
        draft.write_bytes(data)


def _stem(model: str) -> str:
    name = re.split(r"[/\\]", model)[-1].lower().removesuffix("-instruct")
    return re.sub(r"[^a-z0-9.-]+", "-", name).lstrip(".")


def _table(file: Path) -> dict[str, Any]:
    try:
        table = _parsed(read_text(file))
    except (RecursionError, tomllib.TOMLDecodeError) as error:
        raise _damaged(file, error) from error
    if not isinstance(version := table.get("format", FORMAT), int):
        raise _damaged(file, f"its format is {version!r}, and should be a whole number without quotes")
    if version > FORMAT:
        raise BadInput(f"{file} has catalog format {version!r}, and this director reads up to {FORMAT}.")
    if table and not (isinstance(table.get("model"), str) and isinstance(table.get("personas", {}), dict)):
        raise _damaged(file, "it needs a model, and a table of personas")
    return table


@lru_cache(maxsize=8)
def _parsed(text: str) -> dict[str, Any]:
    return tomllib.loads(text)


def _personas(file: Path) -> dict[str, Persona]:
    try:
        found = [persona_from_stored(*each) for each in _table(file).get("personas", {}).items()]
    except ValueError as error:
        raise _damaged(file, error) from error
    return {each.name: each for each in found}


def _damaged(file: Path, cause: object) -> BadInput:
    return BadInput(f"The catalog {file} can't be read: {cause}. Mend it, or move it away.")
