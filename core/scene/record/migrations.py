"""The steps that bring an older scene file up to the current format.

A step works on the rows and their JSON, and imports none of our classes, so that it still does the same after
they have changed. It must not commit, which rules out `executescript`. A released step is never edited.
"""

import io
import json
import sqlite3
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress

import numpy as np

_DAMAGE = (ValueError, LookupError, TypeError, OSError, EOFError, zipfile.BadZipFile, zlib.error)
"""One damaged take must not shut the rest of the scene. It is reported when it is read."""
_LARGEST_BYTES = 200_000_000


def _file_twins_as_twins(db: sqlite3.Connection) -> None:
    """Format 1 gave a dose-0 twin the status of a reroll."""
    rerolled = "SELECT id, data FROM takes JOIN statuses ON take = id WHERE status = 'rerolled'"
    for take, data in db.execute(rerolled).fetchall():
        with suppress(*_DAMAGE):
            if json.loads(data)["made"] == "twin":
                db.execute("UPDATE statuses SET status = 'twin' WHERE take = ?", (take,))


def _name_each_part_of_a_goal(db: sqlite3.Connection) -> None:
    """Format 1 joined a goal's hand, thing, person and bones into one string."""
    for (take,) in db.execute("SELECT take FROM performances").fetchall():
        (packed,) = db.execute("SELECT packed FROM performances WHERE take = ?", (take,)).fetchone()
        with suppress(*_DAMAGE), np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
            if sum(member.file_size for member in arrays.zip.infolist()) > _LARGEST_BYTES:
                continue
            index = json.loads(arrays["index"].tobytes())
            goals = [each["of"] for each in index["value"]["of"]["goals"]]
            if changes := [
                (goal, parts) for goal in goals if (parts := _parts(goal["kind"], goal["subject"]))
            ]:
                for goal, parts in changes:
                    goal.update(parts)
                new = {**arrays, "index": np.frombuffer(json.dumps(index).encode(), dtype=np.uint8)}
                np.savez_compressed(stream := io.BytesIO(), **new)
                db.execute("UPDATE performances SET packed = ? WHERE take = ?", (stream.getvalue(), take))


def _parts(kind: str, subject: str) -> dict[str, str | None]:
    match kind:
        case "seat":
            return {"subject": "root", "thing": subject}
        case "grip":
            return dict(zip(("subject", "thing"), subject.split(" ", 1), strict=True))
        case "meet":
            return dict(zip(("subject", "other", "other_spot"), subject.split(), strict=True))
        case "pin_turn":
            parent, bone = subject.split(">")
            return {"subject": bone, "parent": None if parent == "path" else parent}
    return {}


def _say_who_is_outside(db: sqlite3.Connection) -> None:
    """Format 1 kept that only in the clips. Someone who has left now stays out until they are called back."""
    # After each node: who is outside, and whether they left or have yet to come in.
    absent: dict[int | None, dict[str, bool]] = {}
    nodes = "SELECT n.id, parent, kind, n.data, t.data FROM nodes n LEFT JOIN takes t ON t.id = take"
    for number, parent, kind, data, take in db.execute(f"{nodes} ORDER BY n.id").fetchall():
        absent[number] = out = dict(absent.get(parent, {}))
        with suppress(*_DAMAGE, AttributeError):
            node = json.loads(data)
            who, has_begun = node["who"], node["state"]["last_move"]
            if take:
                verbs = [beat["verb"] for beat in json.loads(take)["program"].get("beats", ())]
                is_outside = (who in out) + verbs.count("exit") - verbs.count("enter") > 0
                has_left = out.pop(who, False) or "exit" in verbs
                out.update({who: has_left} if is_outside else {})
            elif kind == "joins" and has_begun:
                out[who] = False
            elif kind == "floor" and not has_begun:
                placed = node["floor"]["positions"].items()
                absent[number] = out = {each: False for each, at in placed if not at["present"]}
            if out:
                node["state"].update(outside=list(out), gone=[each for each in out if out[each]])
                db.execute("UPDATE nodes SET data = ? WHERE id = ?", (json.dumps(node), number))


def _time_each_take(db: sqlite3.Connection) -> None:
    """Format 1 kept the time of a move and of its line only in its clip."""
    ends: dict[int | None, float] = {}
    takes = "SELECT t.id, t.data, n.data FROM takes t LEFT JOIN nodes n ON n.id = after ORDER BY t.id"
    for number, data, before in db.execute(takes).fetchall():
        with suppress(*_DAMAGE):
            take, start_s = json.loads(data), ends.get(json.loads(before)["state"]["last_move"], 0.0)
            ends[number] = start_s + take["report"]["frames"] / take["report"]["fps"]
            take.update(start_s=start_s, speech_s=[start_s + each for each in _spoken_s(db, number)])
            db.execute("UPDATE takes SET data = ? WHERE id = ?", (json.dumps(take), number))


def _spoken_s(db: sqlite3.Connection, take: int) -> list[float]:
    for (packed,) in db.execute("SELECT packed FROM performances WHERE take = ?", (take,)).fetchall():
        with suppress(*_DAMAGE), np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
            if arrays.zip.getinfo("index.npy").file_size <= _LARGEST_BYTES:
                words = json.loads(arrays["index"].tobytes())["value"]["of"]["speech"]["of"]["words"]
                return [words[0]["of"]["start_s"], words[-1]["of"]["end_s"]]
    return []


def _to_format_2(db: sqlite3.Connection) -> None:
    _file_twins_as_twins(db)
    _name_each_part_of_a_goal(db)
    _say_who_is_outside(db)
    _time_each_take(db)
    db.execute(
        "CREATE TABLE screenplays (first INTEGER PRIMARY KEY, unread INTEGER NOT NULL, data TEXT NOT NULL)"
    )


STEPS: tuple[Callable[[sqlite3.Connection], None], ...] = (_to_format_2,)
"""The first turns format 1 into format 2, the second 2 into 3, and so on."""

FORMAT = len(STEPS) + 1


def stored_format(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Run the steps that the database lacks, in one transaction: a failure or a kill leaves the old format.

    A database that is up to date is not written to.
    """
    if stored_format(db) >= FORMAT:
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        # Read again, now that nobody else can be migrating it.
        for number in range(stored_format(db), FORMAT):
            STEPS[number - 1](db)
            db.execute(f"PRAGMA user_version = {number + 1}")
