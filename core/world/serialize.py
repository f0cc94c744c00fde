"""Performances and worlds as bytes: JSON and plain arrays, so that reading them runs no code."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any, TypeVar

import numpy as np

from core.base.errors import BadInput
from core.base.stored import from_stored, stored_fields
from core.body.body import Body, Capsule, Spot
from core.body.look import Look
from core.world.clip import Clip
from core.world.containers import Kept
from core.world.demeanour import Demeanour
from core.world.performance import Goal, Handoff, Line, Performance, Span
from core.world.speech import Speech, Viseme, Word
from core.world.things import Set, Thing
from core.world.world import Presence, World

Packed = TypeVar("Packed", Performance, World)

STORED_KINDS: Mapping[str, type] = {
    "Body": Body,
    "Capsule": Capsule,
    "Clip": Clip,
    "Demeanour": Demeanour,
    "Goal": Goal,
    "Handoff": Handoff,
    "Kept": Kept,
    "Line": Line,
    "Performance": Performance,
    "Presence": Presence,
    "Set": Set,
    "Span": Span,
    "Speech": Speech,
    "Spot": Spot,
    "Thing": Thing,
    "Viseme": Viseme,
    "Word": Word,
    "World": World,
}
"""Each class by the tag that it is stored under. A class that is renamed keeps its tag."""
_TAGS = {kind: tag for tag, kind in STORED_KINDS.items()}
LARGEST_BYTES = 200_000_000
"""Several times the longest move of a full cast."""
SMALL_ARRAY = 8
"""Arrays of up to so many numbers go in the JSON."""


def pack(value: Performance | World) -> bytes:
    arrays: dict[str, Any] = {}
    bodies: dict[int, tuple[int, Any]] = {}

    def record(item: Any) -> dict[str, Any]:
        return {
            "is": _TAGS[type(item)],
            "of": {name: plain(each) for name, each in stored_fields(item).items()},
        }

    def plain(item: Any) -> Any:
        if isinstance(item, Body):
            if id(item) not in bodies:
                bodies[id(item)] = len(bodies), record(item)
            return {"is": "body", "of": bodies[id(item)][0]}
        if isinstance(item, np.ndarray):
            if item.size <= SMALL_ARRAY:
                return {"is": "numbers", "of": item.tolist()}
            arrays[f"a{len(arrays)}"] = item
            return {"is": "array", "of": f"a{len(arrays) - 1}"}
        if isinstance(item, Look):
            return {"is": "look", "of": item.model_dump()}
        if is_dataclass(item):
            return record(item)
        if isinstance(item, Mapping):
            return {"is": "map", "of": {name: plain(each) for name, each in item.items()}}
        if isinstance(item, tuple | list):
            return [plain(each) for each in item]
        return item.item() if isinstance(item, np.generic) else item

    index = json.dumps({"value": plain(value), "bodies": [body for _, body in bodies.values()]})
    stream = io.BytesIO()
    np.savez_compressed(stream, index=np.frombuffer(index.encode(), dtype=np.uint8), **arrays)
    return stream.getvalue()


def unpack(data: bytes, kind: type[Packed]) -> Packed:
    """The inverse of `pack`, exact to the last bit."""

    arrays: Any
    bodies: list[Body]

    def built(item: Any) -> Any:
        if isinstance(item, list):
            return tuple(built(each) for each in item)
        if not isinstance(item, dict):
            return item
        match item["is"], item["of"]:
            case "body", number:
                return bodies[number]
            case "numbers", numbers:
                return np.array(numbers, dtype=float)
            case "array", name:
                return arrays[name]
            case "look", look:
                return Look(**look)
        parts = {name: built(each) for name, each in item["of"].items()}
        return parts if item["is"] == "map" else from_stored(STORED_KINDS[item["is"]], parts)

    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            if sum(member.file_size for member in arrays.zip.infolist()) > LARGEST_BYTES:
                raise ValueError("larger than any clip")
            index = json.loads(arrays["index"].tobytes())
            bodies = [built(body) for body in index["bodies"]]
            value = built(index["value"])
    except (OSError, EOFError, ValueError, LookupError, TypeError, zipfile.BadZipFile, zlib.error) as error:
        raise BadInput(f"A stored clip is damaged ({type(error).__name__}).") from error
    if not isinstance(value, kind):
        raise BadInput(f"A stored clip is damaged (it is no {_TAGS[kind]}).")
    return value
