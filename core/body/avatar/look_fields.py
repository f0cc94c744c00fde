"""The fields of a look file that name a user's character, and that say how to read it."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from core.base.errors import BadInput
from core.base.files import replacing
from core.body.look import HEIGHTS_M, Avatar, Look

SUFFIXES = (".vrm", ".glb", ".gltf", ".fbx")
AVATAR_FIELDS = ("file", "height_m", "bones", "shapes")
_DESCRIBING = ("like", "proportions", "age_years")
_SHAPE_FORM = 'shapes: write each as "Mouth open" = "jawOpen", or as "Mouth open" = { jawOpen = 1.5 }'


def avatar_of(model: Path, fields: Mapping[str, Any]) -> Avatar:
    """Imports the model, and proves that it can be cast. Raises `BadInput`, which names the file."""
    from core.body.avatar.importing import explained, import_model

    height_m = fields.get("height_m")
    if height_m is not None and not (_is_number(height_m) and HEIGHTS_M[0] <= height_m <= HEIGHTS_M[1]):
        raise BadInput(f"height_m should be a number of metres from {HEIGHTS_M[0]} to {HEIGHTS_M[1]}")
    if model.suffix.lower() not in SUFFIXES:
        raise BadInput(f"file should name a {', '.join(SUFFIXES)} file, not {model.name[:60]!r}")
    bones, shapes = tuple(_bones(fields.get("bones", {}))), tuple(_shapes(fields.get("shapes", {})))
    with explained(model):
        avatar = Avatar(
            digest=import_model(model),
            height_m=height_m,
            bones=bones,
            shapes=shapes,
            is_described=any(each in fields for each in _DESCRIBING),
        )
        _require_castable(avatar)
    return avatar


@cache
def _require_castable(avatar: Avatar) -> None:
    """Once, as every list of looks reads them all."""
    from core.body.avatar.loading import load_avatar

    load_avatar(avatar)


def avatar_fields(avatar: Avatar, look_file: Path) -> dict[str, Any]:
    """Writes a copy of the model beside a look's file, and gives the fields that `avatar_of` reads it by."""
    from core.body.avatar.importing import stored_glb

    model = look_file.with_name(f"{look_file.stem}.{avatar.digest[:8]}.glb")
    with replacing(model) as draft:
        draft.write_bytes(stored_glb(avatar.digest))
    shapes: dict[str, dict[str, float]] = {}
    for shape, source, amount in avatar.shapes:
        shapes.setdefault(shape, {})[source] = amount
    fields = {"file": model.name, "height_m": avatar.height_m, "bones": dict(avatar.bones), "shapes": shapes}
    return {name: value for name, value in fields.items() if value}


def notes_on(look: Look) -> list[str]:
    """What whoever casts an avatar should be told: how it was read, what it lacks, and its licence."""
    if look.avatar is None:
        return []
    from core.body.avatar.notes import describe

    return describe(look.avatar)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1000


def _bones(table: Any, above: str = "") -> Iterator[tuple[str, str]]:
    """TOML reads `knee.L = …` as a table within a table."""
    if not isinstance(table, dict):
        raise BadInput('bones: write each on a line under [bones], as knee.L = "the name of the bone"')
    for role, bone in table.items():
        yield from [(above + role, bone)] if isinstance(bone, str) else _bones(bone, f"{above}{role}.")


def _shapes(table: Any) -> Iterator[tuple[str, str, float]]:
    if not isinstance(table, dict):
        raise BadInput(_SHAPE_FORM)
    for shape, sources in table.items():
        sources = {sources: 1.0} if isinstance(sources, str) else sources
        if not (isinstance(sources, dict) and sources and all(map(_is_number, sources.values()))):
            raise BadInput(_SHAPE_FORM)
        yield from ((shape, source, float(amount)) for source, amount in sources.items())
