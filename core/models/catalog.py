"""Where a model's personas are kept: a shipped file under `catalogs/`, and the user's own."""

import hashlib
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from core.errors import BadInput, unknown
from core.files import data_dir, replacing
from core.models.persona import Persona, persona_from_stored, persona_name, persona_to_stored
from core.text_files import MAX_BYTES, read_text

FORMAT = 1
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
    with _editing(file, model) as personas:
        if not overwrite:
            require_free(file, model, persona.name)
        personas[persona.name] = _laid_out(persona_to_stored(persona))


def remove_persona(file: Path, model: str, name: str) -> None:
    if name not in (saved := read_catalog(file, model)):
        raise BadInput(
            f"{name} is shipped, and stays." if name in shipped(model) else unknown("persona", name, saved)
        )
    with _editing(file, model) as personas:
        for key in [key for key in personas if persona_name(key) == name]:
            del personas[key]


@contextmanager
def _editing(file: Path, model: str) -> Iterator[Any]:
    """The table of personas. The rest of the file stays as it was, with its comments."""
    import tomlkit
    from filelock import FileLock

    lock = data_dir("catalogs", "lock")
    for each in (file, lock):
        each.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        read_catalog(file, model)
        document: Any = tomlkit.parse(read_text(file) if file.exists() else "")
        document.update(format=FORMAT, model=model)
        document.setdefault("personas", tomlkit.table(is_super_table=True))
        yield document["personas"]
        if len(text := tomlkit.dumps(document).encode(errors="replace")) > MAX_BYTES:
            raise BadInput(f"{file} would pass a catalog's limit of 1 MB. Take some personas out of it.")
        with replacing(file) as draft:
            draft.write_bytes(text)


def _laid_out(value: Any, depth: int = 0) -> Any:
    """What lies deeper than a persona's tables of figures is inline, and a list of those has one a line."""
    import tomlkit

    if isinstance(value, dict):
        table = tomlkit.inline_table() if depth > 2 else {}
        table.update({name: _laid_out(each, depth + 1) for name, each in value.items()})
        return table
    if isinstance(value, list) and (depth > 2 or any(isinstance(each, dict) for each in value)):
        array = tomlkit.array()
        array.extend(_laid_out(each, 3) for each in value)
        return array.multiline(True)
    return value


def _stem(model: str) -> str:
    name = re.split(r"[/\\]", model)[-1].lower().removesuffix("-instruct")
    return re.sub(r"[^a-z0-9.-]+", "-", name).lstrip(".")


def _table(file: Path) -> dict[str, Any]:
    try:
        table = _parsed(read_text(file))
    except (RecursionError, tomllib.TOMLDecodeError) as error:
        raise _damaged(file, error) from error
    if not isinstance(version := table.get("format", FORMAT), int) or version > FORMAT:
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
