"""Converts between the scene file's rows and Python values. All of the SQL is here."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields, replace
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from core.base.errors import BadInput
from core.base.mesh_files.cache import keep_mesh, mesh_file
from core.base.stored import from_stored, stored_fields, stored_names, to_stored, with_tuples
from core.body.avatar.importing import archive_of
from core.body.look import Look
from core.models.personas.persona import Persona, persona_from_stored, persona_to_stored
from core.scene.record.cast import Character
from core.scene.record.database import UNREADABLE, SceneFile, damaged
from core.scene.record.node import Head, Node, Scripted, State
from core.scene.record.scene import Settings
from core.scene.record.take import Place, Status, Take, move_from_stored, take_from_stored, take_to_stored
from core.scene.staging.placing import Position, position_from_stored
from core.world.meshes import mesh_bytes
from core.world.move import Move
from core.world.performance import SHOTS, Performance
from core.world.serialize import unpack
from core.world.set_files import set_from_stored
from core.world.things import Set

PERFORMANCES_HELD = 12
"""So many of the clips last used stay in memory."""

LINES_A_VERSION = 1_000_000
"""Each version of the script has a run of so many numbers for its lines."""

_TAKES = "SELECT id, after, turn, slot, status, data FROM takes"
_SHOWN = f"{_TAKES} JOIN statuses ON take = id"
_MESHES = "CREATE TABLE IF NOT EXISTS meshes (digest TEXT PRIMARY KEY, data BLOB NOT NULL)"
_NODE_COLUMNS = ("id", "parent", "kind", "take")

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def first_line(number: int) -> int:
    """Of the version of the script that has this line."""
    return number - number % LINES_A_VERSION


def _reads(method: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Scenes get shared, so a row may hold anything, or be missing."""

    @wraps(method)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        try:
            return method(*args, **kwargs)
        except UNREADABLE as error:
            store: Any = args[0]
            raise damaged(store.file.path, f"its {method.__name__} can't be read") from error

    return guarded


class Store:
    def __init__(self, file: SceneFile) -> None:
        self.file = file
        self._unpacked = lru_cache(PERFORMANCES_HELD)(self._unpack)

    @_reads
    def settings(self) -> Settings:
        rows, names = self.file.rows("SELECT name, data FROM settings"), stored_names(Settings)
        settings = from_stored(Settings, {name: json.loads(data) for name, data in rows if name in names})
        if not all(isinstance(getattr(settings, each.name), each.type) for each in fields(Settings)):  # type: ignore[arg-type]
            raise TypeError(settings)
        return settings

    def put_settings(self, **values: Any) -> None:
        """The keywords are stored names."""
        for name, value in values.items():
            self.file.write("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    @_reads
    def personas(self, model: str) -> tuple[Persona, ...]:
        """Those that the scene holds, if they belong to this model."""
        rows = self.file.rows("SELECT data FROM settings WHERE name = 'personas'")
        stored = json.loads(rows[0][0]).get(model, {}) if rows else {}
        return tuple(persona_from_stored(*each) for each in stored.items())

    def put_personas(self, model: str, personas: Iterable[Persona]) -> None:
        self.put_settings(personas={model: {each.name: persona_to_stored(each) for each in personas}})

    @_reads
    def voices(self) -> dict[str, str]:
        rows = self.file.rows("SELECT data FROM settings WHERE name = 'voices'")
        return {who: str(voice) for who, voice in json.loads(rows[0][0]).items() if voice} if rows else {}

    @_reads
    def names(self) -> dict[str, str]:
        return {who: str(data["name"]) for who, data in self._characters().items()}

    @_reads
    def cast(self, at: Node) -> tuple[Character, ...]:
        """Those who are in the scene since its last cut."""
        return self._in_looks(self.node(at.state.cast).looks)

    @_reads
    def company(self, at: Node) -> tuple[Character, ...]:
        """Everyone who has been in the scene up to there, as they last looked."""
        return self._in_looks(self.looks(at))

    @_reads
    def looks(self, at: Node) -> dict[str, Any]:
        """The company's, as JSON, by id."""
        node = self.node(at.state.cast)
        looks = dict(node.looks)
        while node.parent is not None:
            if (earlier := self.node(node.parent).state.cast) >= node.id > 0:
                raise ValueError("the casts have a loop")
            node = self.node(earlier)
            looks = {**node.looks, **looks}
        return looks

    def _in_looks(self, looks: Mapping[str, Any]) -> tuple[Character, ...]:
        people = self._characters()
        return tuple(
            from_stored(Character, {**people[who], "id": who, "look": Look(**look)})
            for who, look in looks.items()
        )

    @_reads
    def floor(self, at: Node) -> tuple[Set, dict[str, Position]]:
        """The set, and where the director has people open the scene."""
        floor = self.node(at.state.floor).floor
        positions = {who: position_from_stored(each) for who, each in floor.get("positions", {}).items()}
        return set_from_stored(floor["set"]) if floor else Set(), positions

    def put_meshes(self, stage: Set) -> None:
        for digest in {each.mesh for each in stage.things if each.mesh}:
            self._put_mesh(digest, mesh_bytes)

    def _put_mesh(self, digest: str, read: Callable[[str], bytes]) -> None:
        self.file.write(_MESHES)
        if not self.file.rows("SELECT 1 FROM meshes WHERE digest = ?", digest):
            self.file.write("INSERT INTO meshes VALUES (?, ?)", digest, read(digest))

    @_reads
    def unpack_meshes(self) -> None:
        """Put the scene's meshes and characters in the cache, from where they are drawn."""
        if self.file.rows("SELECT name FROM sqlite_master WHERE type = 'table' AND name = 'meshes'"):
            for (digest,) in self.file.rows("SELECT digest FROM meshes"):
                if not mesh_file(digest).exists():
                    keep_mesh(self.file.rows("SELECT data FROM meshes WHERE digest = ?", digest)[0][0])

    def _characters(self) -> dict[str, Any]:
        return {who: json.loads(data) for who, data in self.file.rows("SELECT id, data FROM characters")}

    def put_character(self, character: Character) -> None:
        data = {name: each for name, each in stored_fields(character).items() if name not in ("id", "look")}
        self.file.write("REPLACE INTO characters VALUES (?, ?)", character.id, json.dumps(data))

    @_reads
    def script(self, number: int) -> Scripted | None:
        rows = self.file.rows("SELECT data FROM script WHERE number = ?", number)
        return from_stored(Scripted, with_tuples(json.loads(rows[0][0]))) if rows else None

    def script_left(self, number: int) -> int:
        """How many lines its version of the script has, from this one on."""
        end = first_line(number) + LINES_A_VERSION
        return int(
            self.file.rows("SELECT count(*) FROM script WHERE number >= ? AND number < ?", number, end)[0][0]
        )

    def add_script(self, lines: Iterable[Scripted], screenplay: Mapping[str, Any], is_unread: bool) -> int:
        """A new version. Returns the number of its first line."""
        (last,) = self.file.rows("SELECT max(number) FROM script")[0]
        first = 0 if last is None else first_line(last) + LINES_A_VERSION
        for number, line in enumerate(lines, first):
            self.file.write("INSERT INTO script VALUES (?, ?)", number, json.dumps(to_stored(line)))
        self.put_screenplay(first, screenplay, is_unread)
        return first

    @_reads
    def screenplay(self, line: int, read: Callable[[Mapping[str, Any]], Value]) -> Value | None:
        """What the version of the script with this line was made from, as `read` gives it."""
        rows = self.file.rows("SELECT data FROM screenplays WHERE first = ?", first_line(line))
        return read(json.loads(rows[0][0])) if rows else None

    @_reads
    def is_unread(self, line: int) -> bool:
        """Whether that version has directions which the model has yet to read."""
        return bool(self.file.rows("SELECT 1 FROM screenplays WHERE first = ? AND unread", first_line(line)))

    def put_screenplay(self, line: int, data: Mapping[str, Any], is_unread: bool) -> None:
        self.file.write(
            "REPLACE INTO screenplays VALUES (?, ?, ?)", first_line(line), is_unread, json.dumps(data)
        )

    @_reads
    def node(self, number: int) -> Node:
        ((parent, kind, take, text),) = self.file.rows(
            "SELECT parent, kind, take, data FROM nodes WHERE id = ?", number
        )
        if parent is not None and parent >= number:
            raise ValueError("the tree has a loop")
        data = with_tuples(json.loads(text))
        data["state"] = from_stored(State, with_tuples(data["state"]))
        return from_stored(Node, {**data, "id": number, "parent": parent, "kind": kind, "take": take})

    def ancestry(self, node: Node) -> Iterator[Node]:
        """The node and its ancestors, each read only when it is asked for."""
        yield node
        while node.parent is not None:
            yield (node := self.node(node.parent))

    def add_node(
        self, node: Node, parent: Node | None, script: int | None = None, is_a_step: bool = True
    ) -> Node:
        """What is no step can't be undone."""
        with self.file.transaction(writing=True):
            number = self.file.rows("SELECT coalesce(max(id), 0) + 1 FROM nodes")[0][0]
            take = self.take(node.take) if node.take else None
            node = node.following(parent, number, take, script) if parent else node.as_root(number)
            node = node if is_a_step else replace(node, undo=None)
            for avatar in filter(None, (look.get("avatar") for look in node.looks.values())):
                self._put_mesh(avatar["digest"], archive_of)
            data = to_stored(node)
            columns = [data.pop(name) for name in _NODE_COLUMNS]
            self.file.write("INSERT INTO nodes VALUES (?, ?, ?, ?, ?)", *columns, json.dumps(data))
        return node

    def first_ending(self, take: int) -> int | None:
        """The earliest cut or fade-out, on any branch, that follows this take with no move between."""
        ends = (
            "kind IN ('cut', 'fade_out') AND json_valid(data) AND json_extract(data, '$.state.last_move') = ?"
        )
        return self.file.rows(f"SELECT min(id) FROM nodes WHERE take IS NULL AND {ends}", take)[0][0]

    def first_node_of(self, take: int) -> int | None:
        """The earliest node in which the take is the move, if it was ever accepted."""
        return self.file.rows("SELECT min(id) FROM nodes WHERE take = ?", take)[0][0]

    @_reads
    def heads(self) -> list[Head]:
        rows = self.file.rows("SELECT name, head, take, redo FROM branches ORDER BY rowid")
        return [
            Head(name, node, take, tuple(map(tuple, json.loads(redo)))) for name, node, take, redo in rows
        ]

    @_reads
    def head(self) -> Head:
        """The branch in use."""
        name = json.loads(self.file.rows("SELECT data FROM settings WHERE name = 'branch'")[0][0])
        return {each.name: each for each in self.heads()}[name]

    def put_head(self, head: Head) -> None:
        self.file.write(
            "INSERT INTO branches VALUES (?, ?, ?, ?) ON CONFLICT (name) "
            "DO UPDATE SET head = excluded.head, take = excluded.take, redo = excluded.redo",
            *(head.name, head.node, head.take, json.dumps(head.redo)),
        )

    @_reads
    def take(self, number: int) -> Take:
        # As text, since SQLite can't be handed a number past 64 bits.
        rows = self.file.rows(f"{_TAKES} LEFT JOIN statuses ON take = id WHERE id = ?", str(number))
        if not rows:
            raise BadInput(f"This scene has no take {number}.")
        return self._take(*rows[0])

    @_reads
    def move(self, take: int) -> Move:
        """Much quicker than reading the whole take."""
        return move_from_stored(
            json.loads(self.file.rows("SELECT data FROM takes WHERE id = ?", take)[0][0])["move"]
        )

    @_reads
    def takes(self, turn: int | None = None, last: int | None = None) -> list[Take]:
        where, values = ("", ()) if turn is None else ("WHERE turn = ?", (turn,))
        rows = self.file.rows(
            f"{_SHOWN} {where} ORDER BY id DESC LIMIT ?", *values, -1 if last is None else last
        )
        return [self._take(*row) for row in reversed(rows)]

    def _take(self, number: int, after: int, turn: int, slot: int, status: Status | None, data: str) -> Take:
        try:
            return take_from_stored(number, Place(after, turn, slot), status or "pending", json.loads(data))
        except BadInput as error:
            raise damaged(self.file.path, f"take {number}: {error}") from error

    def add_take(self, take: Take, packed: bytes | None) -> int:
        with self.file.transaction(writing=True):
            number = self.file.write(
                "INSERT INTO takes VALUES (NULL, ?, ?, ?, ?, ?)",
                *(
                    take.place.after,
                    take.turn,
                    take.place.slot,
                    take.report.ok,
                    json.dumps(take_to_stored(take)),
                ),
            )
            if packed is not None:
                self.file.write("INSERT INTO performances VALUES (?, ?)", number, packed)
        return number

    @_reads
    def passed(self, take: int) -> bool:
        return bool(self.file.rows("SELECT passed FROM takes WHERE id = ?", take)[0][0])

    def put_status(self, take: int, status: Status) -> None:
        self.file.write("REPLACE INTO statuses VALUES (?, ?)", take, status)

    @_reads
    def performance(self, take: int) -> Performance:
        return self._unpacked(take)

    def _unpack(self, take: int) -> Performance:
        return unpack(
            self.file.rows("SELECT packed FROM performances WHERE take = ?", take)[0][0], Performance
        )

    def shot(self, take: int) -> str | None:
        return found if (found := self.draft(take, "shot")) in SHOTS else None

    def put_shot(self, take: int, shot: str | None) -> None:
        self.put_draft(take, "shot", shot)

    @_reads
    def draft(self, take: int, kind: str) -> str | None:
        rows = self.file.rows("SELECT data FROM drafts WHERE take = ? AND kind = ?", take, kind)
        return str(json.loads(rows[0][0])) if rows else None

    def put_draft(self, take: int, kind: str, text: str | None) -> None:
        if text is not None:
            self.file.write("REPLACE INTO drafts VALUES (?, ?, ?)", take, kind, json.dumps(text))
        elif self.draft(take, kind) is not None:
            self.file.write("DELETE FROM drafts WHERE take = ? AND kind = ?", take, kind)
