"""The names under which the fields of our dataclasses are kept in users' files.

A field is stored under its own name unless it says otherwise, so a renamed field keeps its old one:

    first_frame: int = field(metadata=stored_as("first"))
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, cast

Value = TypeVar("Value")
NOT_STORED = {"stored_as": ""}
"""The `metadata` of a field that is worked out afresh."""


def stored_as(name: str) -> dict[str, str]:
    """The `metadata` of a field that is stored under `name`."""
    return {"stored_as": name}


@cache
def stored_names(kind: Any) -> Mapping[str, str]:
    """A dataclass's field names, by the names that they are stored under."""
    stored = (each for each in fields(kind) if each.metadata != NOT_STORED)
    return {each.metadata.get("stored_as", each.name): each.name for each in stored}


def stored_fields(value: Any) -> dict[str, Any]:
    """A dataclass's values as they are, by their stored names."""
    return {stored: getattr(value, name) for stored, name in stored_names(value.__class__).items()}


def to_stored(value: Any) -> Any:
    """As `dataclasses.asdict`, with the stored names at every depth."""
    if is_dataclass(value):
        value = stored_fields(value)
    if isinstance(value, Mapping):
        return {name: to_stored(each) for name, each in value.items()}
    return tuple(map(to_stored, value)) if isinstance(value, tuple | list) else value


def from_stored(kind: type[Value], data: Mapping[str, Any]) -> Value:
    """The inverse of `stored_fields`. A field that is missing takes its default.

    Raises `KeyError` for a name that the class does not store, and `TypeError` for a missing required field.
    """
    names = stored_names(cast(type, kind))
    return kind(**{names[stored]: each for stored, each in data.items()})


def with_tuples(data: Mapping[str, Any]) -> dict[str, Any]:
    """A JSON object with tuples in place of its lists, and of the lists within those."""
    return {name: _tuples(each) for name, each in data.items()}


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
