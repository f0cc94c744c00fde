"""Converters to glTF, for the model formats that need a program which only a higher package can run."""

import pkgutil
from collections.abc import Callable
from pathlib import Path

from core.base.errors import Missing

Converter = Callable[[Path], tuple[bytes, list[Path]]]
"""From a file to a .glb, and to the other files that were looked for on the way."""

_offered: dict[str, str] = {}


def offer_converter(suffix: str, target: str) -> None:
    """`target` names a `Converter` as `module:function`. It is imported only when it is needed."""
    _offered[suffix] = target


def converter_for(suffix: str) -> Converter:
    if suffix not in _offered:
        raise Missing(f"A {suffix} is read through Blender, which `render` runs. Import render first.")
    return pkgutil.resolve_name(_offered[suffix])
