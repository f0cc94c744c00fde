"""Finds and reads look files, both the built-in ones and the user's own."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from core.base.errors import BadInput, unknown
from core.base.files import data_dir, replacing
from core.base.form_errors import causes_of
from core.base.text_files import decode, read_bytes
from core.body.avatar.look_fields import AVATAR_FIELDS, SUFFIXES, avatar_fields, avatar_of
from core.body.look import Look
from core.body.styles import style_name
from core.body.wardrobe import unknown_kinds

DEFAULT_LOOK = "sam"
MAX_NAME = 40
_SHIPPED = Path(__file__).with_name("looks")


@cache
def looks() -> Mapping[str, Look]:
    """The looks that ship, by name."""
    return {file.stem: read_look(file) for file in sorted(_SHIPPED.glob("[!.]*.toml"))}


def own_files() -> Mapping[str, Path]:
    """The user's looks, by name. One with a shipped look's name is passed over."""
    files = {look_name(file.stem): file for file in sorted(data_dir("looks").glob("[!.]*.[tT][oO][mM][lL]"))}
    return {name: file for name, file in files.items() if name not in looks()}


def all_looks() -> tuple[Mapping[str, Look], list[str]]:
    """The shipped looks and then the user's, and what is wrong with any that can't be read."""
    found, problems = dict(looks()), []
    for name, file in own_files().items():
        try:
            found[name] = read_look(file)
        except BadInput as error:
            problems.append(str(error))
    return found, problems


def look_name(text: str) -> str:
    """`Old man` is `old_man`."""
    return "_".join(text.lower().replace("-", " ").split())


def has_look(name: str) -> bool:
    return look_name(name) in looks() or look_name(name) in own_files()


def find_look(look: str | Path | Look, style: str | None = None) -> Look:
    """The look of that name in any letter case, or in that file; in `style`, if one is given."""
    if isinstance(look, Path):
        look = read_look(look)
    elif isinstance(look, str):
        if not has_look(look):
            raise BadInput(unknown("look", look, [*looks(), *own_files()]))
        look = looks().get(look_name(look)) or read_look(own_files()[look_name(look)])
    return look if style is None else look.but(style=style)


def look_file(text: str | None) -> Path | None:
    """The file, if this is the path of a look or of a character's model and not a look's name."""
    return Path(text).expanduser() if text and text.lower().endswith((".toml", *SUFFIXES)) else None


def look_or_file(text: str | None, style: str | None = None) -> Look:
    """For a command line, where a look may also be given as a path. None is the default."""
    return find_look(look_file(text) or text or DEFAULT_LOOK, style)


def files_of_look(file: Path) -> list[Path]:
    """A look's file, and the model that it names."""
    with suppress(BadInput, tomllib.TOMLDecodeError, RecursionError):
        if file.suffix.lower() not in SUFFIXES and (model := _model_named(file, _table(file))):
            return [file, model]
    return [file]


def _table(file: Path) -> dict[str, Any]:
    return tomllib.loads(decode(read_bytes(file)))


def _model_named(file: Path, fields: Mapping[str, Any]) -> Path | None:
    return file.parent / Path(str(fields["file"])).expanduser() if "file" in fields else None


def read_look(file: Path) -> Look:
    """The look in a TOML file, or a character's model as a look. It is named for the file."""
    if file.suffix.lower() in SUFFIXES:
        name = look_name(file.stem)[:MAX_NAME]
        return looks()[DEFAULT_LOOK].but(name=name, avatar=avatar_of(file, {}), costume=True)
    return _read_toml(file)


def _read_toml(file: Path) -> Look:
    """All that is wrong with it is said at once."""
    causes: list[str] = []
    try:
        fields = _table(file)
        if "avatar" in fields:
            raise BadInput('a character of your own is named as file = "hero.vrm"')
        if model := _model_named(file, fields):
            avatar = avatar_of(model, fields)
            fields = {"like": DEFAULT_LOOK, **{k: v for k, v in fields.items() if k not in AVATAR_FIELDS}}
            fields |= {"avatar": avatar, "costume": True}
        fields = _on_its_base(fields)
        causes = _unknown_names(fields)
        look = Look(**{**fields, "name": look_name(file.stem)[:MAX_NAME]})
        if not causes:
            return look
    except ValidationError as error:
        causes += causes_of(error, Look)
    except (BadInput, tomllib.TOMLDecodeError) as error:
        causes = [str(error)]
    except RecursionError:
        causes = ["it is nested too deeply"]
    raise BadInput(f"{file} is not a look: {'; '.join(each.rstrip('.') for each in causes)}.")


def _unknown_names(fields: dict[str, Any]) -> list[str]:
    """Kinds are put into their stored form on the way, so that `T-shirt` is `t_shirt`."""

    def kinds(items: Any) -> list[str]:
        named = [each for each in items if isinstance(each, dict) and isinstance(each.get("kind"), str)]
        for each in named:
            each["kind"] = look_name(each["kind"])
        return [each["kind"] for each in named]

    clothes = fields.get("clothes")
    causes = unknown_kinds(kinds(clothes if isinstance(clothes, list) else ()), kinds([fields.get("hair")]))
    if isinstance(fields.get("style"), str):
        try:
            style_name(fields["style"])
        except BadInput as error:
            causes.append(str(error))
            del fields["style"]
    if "proportions" not in fields:
        causes.append(f'it names no look to start from, such as like = "{DEFAULT_LOOK}"')
    return causes


def _on_its_base(fields: dict[str, Any]) -> dict[str, Any]:
    """With `like`, a file gives only what differs from a shipped look. Its tables add to that one's."""
    if (like := fields.pop("like", None)) is None:
        return fields
    if look_name(str(like)) not in looks():
        raise BadInput(f"like: {unknown('look', str(like), looks())}")
    base = looks()[look_name(like)].model_dump()
    tables = {
        name: base[name] | value
        for name, value in fields.items()
        if isinstance(value, dict) and isinstance(base.get(name), dict)
    }
    return base | fields | tables


def save_look(look: Look, name: str, overwrite: bool = False) -> Look:
    """Keep it among the user's own, and return it under that name."""
    import tomlkit

    if not re.fullmatch(rf"\w{{1,{MAX_NAME}}}", name := look_name(name)):
        raise BadInput(f"A look's name is 1 to {MAX_NAME} letters, digits and spaces.")
    if name in looks():
        raise BadInput(f"{name!r} is a look that ships. Choose another name.")
    if name in own_files() and not overwrite:
        raise BadInput(f"You already have a look called {name!r}. Choose another name.")
    file = own_files().get(name) or data_dir("looks", f"{name}.toml")
    fields = look.model_dump(mode="json", exclude_defaults=True, exclude={"name", "avatar"})
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if look.avatar:
            described = ("age_years", "proportions") if look.avatar.is_described else ()
            fields = {each: fields[each] for each in described} | avatar_fields(look.avatar, file)
        with replacing(file) as draft:
            draft.write_text(tomlkit.dumps(fields), encoding="utf-8")
    except OSError as error:
        raise BadInput(f"Can't save {file}: {error.strerror}.") from error
    return read_look(file) if look.avatar else look.but(name=name)
