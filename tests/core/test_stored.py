"""What users' files hold is listed in `stored-fields.txt`, so that it never changes unnoticed. After a change
that "Changing what is stored" in docs/architecture.md allows, write the list again:

UPDATE_SNAPSHOTS=1 .venv/bin/pytest tests/core/test_stored.py
"""

import io
import os
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields, is_dataclass, make_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
import pytest
from pydantic import BaseModel

from core.base.stored import from_stored, stored_as, stored_names, to_stored
from core.checks.checker import CHECKS
from core.models.personas.push import Push
from core.motion.capture.library import Kept
from core.motion.capture.motion import Motion
from core.program.schema import PoseKey
from core.scene.record.cast import Character
from core.scene.record.migrations import FORMAT
from core.scene.record.node import Node, Scripted
from core.scene.record.scene import Settings
from core.scene.record.take import Take
from core.scene.staging.placing import Position
from core.world import serialize
from core.world.serialize import STORED_KINDS, pack, unpack
from core.world.world import World

LISTING = Path(__file__).with_name("stored-fields.txt")
ROOTS = {
    **STORED_KINDS,
    "settings": Settings,
    "character": Character,
    "script": Scripted,
    "node": Node,
    "position": Position,
    "take": Take,
    "pose_key": PoseKey,
    "library.about": Kept,
    "library.motion": Motion,
}
"""The classes that are stored, by labels that outlast a rename. Those that they hold are found from them."""


def fields_of(kind):
    """Each field's stored name, its type, and whether a file may lack it."""
    hints = get_type_hints(kind)
    if issubclass(kind, BaseModel):
        return [
            (each.alias or name, hints[name], not each.is_required())
            for name, each in kind.model_fields.items()
        ]
    optional = {
        each.name: (each.default, each.default_factory) != (MISSING, MISSING) for each in fields(kind)
    }
    return [(stored, hints[name], optional[name]) for stored, name in stored_names(kind).items()]


def described(roots):
    """A row for each stored field and its type. No row names one of our classes or modules."""
    labels = {kind: label for label, kind in roots.items()}
    waiting, rows = list(labels), []

    def shape(hint, where):
        origin, parts = get_origin(hint), get_args(hint)
        if hint is Push:
            return "push"  # Written key by key, whatever its fields are called.
        if origin is Literal:
            return " | ".join(sorted(map(repr, parts)))
        if origin in (Union, UnionType):
            return " | ".join(sorted(shape(each, where) for each in parts))
        if origin in (tuple, Mapping):
            inner = ", ".join("..." if each is ... else shape(each, where) for each in parts)
            return f"[{inner}]" if origin is tuple else f"{{{inner}}}"
        if hint in (str, int, float, bool, Any, NoneType):
            return "None" if hint is NoneType else hint.__name__
        if "ndarray" in repr(hint).lower():
            return "array"
        assert is_dataclass(hint) or issubclass(hint, BaseModel), f"{where}: a {hint} can't be stored"
        if hint not in labels:
            labels[hint] = where
            waiting.append(hint)
        return f"<{labels[hint]}>"

    for kind in waiting:
        for name, hint, optional in sorted(fields_of(kind)):
            where = f"{labels[kind]}.{name}"
            rows.append(f"{where}{'?' * optional}: {shape(hint, where)}")
    return sorted(rows)


def test_the_stored_fields_are_those_that_are_listed():
    rows = [f"format {FORMAT}", f"checks: {', '.join(sorted(CHECKS))}", *described(ROOTS)]
    if os.environ.get("UPDATE_SNAPSHOTS"):
        LISTING.write_text("\n".join(rows) + "\n", encoding="utf-8")
    listed = LISTING.read_text(encoding="utf-8").splitlines()
    changes = (
        [f"- {each}" for each in listed if each not in rows],
        [f"+ {each}" for each in rows if each not in listed],
    )
    assert rows == listed, "\n".join(["What is stored has changed.", *changes[0], *changes[1], __doc__])


def test_the_list_follows_stored_names_and_types_and_not_our_own_names():
    def rows(class_name, *its_field):
        return described({"goal": make_dataclass(class_name, [its_field])})

    before = rows("Goal", "subject", str)
    assert rows("Aim", "part", str, field(metadata=stored_as("subject"))) == before
    assert before not in (rows("Goal", "part", str), rows("Goal", "subject", tuple[str, ...]))


def test_a_renamed_class_and_field_read_and_write_the_same_clip(monkeypatch):
    @dataclass
    class Renamed:
        cast: Mapping = field(metadata=stored_as("people"))
        things: Mapping
        clock_s: float = field(metadata=stored_as("time_s"))
        set: Any
        began_s: float
        kept: Mapping

    before = pack(World({}, time_s=2.5))
    monkeypatch.setitem(STORED_KINDS, "World", Renamed)
    monkeypatch.setitem(serialize._TAGS, Renamed, "World")
    world = unpack(before, Renamed)
    assert world.clock_s == 2.5
    assert np.array_equal(*(np.load(io.BytesIO(each))["index"] for each in (before, pack(world))))


def test_a_missing_field_has_its_default_and_an_unknown_one_is_refused():
    stored = to_stored(Position(x=1.0))
    del stored["present"]
    assert from_stored(Position, stored) == Position(x=1.0)
    with pytest.raises(KeyError):
        from_stored(Position, {**stored, "z": 0})
