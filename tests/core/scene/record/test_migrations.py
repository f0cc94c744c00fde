"""Older scene files. `format-1-full.scene` was made by the last director that wrote format 1."""

import io
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from core.base.errors import BadInput
from core.base.progress import finish
from core.lab.animator.data.own_scenes import scene_examples
from core.scene.record import migrations
from core.scene.record.database import SceneFile
from core.scene.record.migrations import FORMAT, stored_format
from core.scene.record.take import take_to_stored
from director.commands.common.views import scene_json, scene_text
from tests.scenes import lines, listing, make_scene, moves, reopen, statuses

ROOT = Path(__file__).parents[4]
OLD = Path(__file__).with_name("format-1-full.scene")
STATUSES = {1: "rerolled", 2: "accepted", 3: "twin", 4: "rerolled", 5: "rejected", 6: "pending"}


@pytest.fixture
def old(path):
    return Path(shutil.copy(OLD, path))


def folder_state(folder):
    files = {each.name: (each.read_bytes(), each.stat().st_mtime_ns) for each in folder.iterdir()}
    return files, folder.stat().st_mtime_ns


def query(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return stored_format(db), list(db.iterdump())


def is_within(old, new):
    """Whether all of some JSON is still there, though more may have been added."""
    if isinstance(old, dict):
        return all(name in new and is_within(each, new[name]) for name, each in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


@pytest.mark.parametrize("read_only", [True, False])
def test_all_that_format_1_stored_is_read(old, read_only):
    with reopen(old, read_only=read_only) as production:
        assert statuses(production) == STATUSES
        store, takes = production._store, production.takes()
        for take, (stored,) in zip(takes, store.file.rows("SELECT data FROM takes"), strict=True):
            assert is_within(json.loads(stored), json.loads(json.dumps(take_to_stored(take))))
            if clip := production.performance(take):
                assert (clip.frames, take.start_s) == (take.report.frames, pytest.approx(clip.start.time_s))
                assert take.speech_s[1] == pytest.approx(take.start_s + clip.speech.end_s)
        assert all(store.node(number) for (number,) in store.file.rows("SELECT id FROM nodes"))
        stage, positions = store.floor(production._record.at)
        assert ([each.name for each in stage.things], positions["c1"].x) == (["crate", "chair"], -0.7)
        assert (store.script(2).line, production.scene.cast[0].dose) == ("Then good night.", 0.5)
        assert [each.name for each in store.personas(production.profile.speaker)] == ["upbeat"]
        assert (production.shot(takes[1]), production.voices()) == ("close_up", {"c1": "amy"})
        assert production.draft(takes[5], "line") == "Yes, quite."


def test_an_old_twin_is_shown_with_its_take_and_is_not_trained_on(old):
    with reopen(old, read_only=True) as production:
        shown = scene_json(production, takes=True)["takes"]
        assert [each["twin_of"] for each in shown] == [None, None, 2, None, None, None]
        assert "Take 3 · turn 1 · twin of #2" in "".join(scene_text(production, takes=True))
    examples = scene_examples(old)
    query(old, "DELETE FROM statuses WHERE take = 3")
    assert examples == scene_examples(old) != []


def test_an_old_goal_s_joined_subject_is_parted(old):
    joined = {
        "seat": "a b",
        "grip": "L a b",
        "meet": "palm.R c2 palm.R",
        "pin_turn": "path>head",
        "palm": "L",
    }
    ((packed,),) = query(old, "SELECT packed FROM performances WHERE take = 2")
    arrays = dict(np.load(io.BytesIO(packed)))
    index = json.loads(arrays["index"].tobytes())
    index["value"]["of"]["goals"] = [
        {"is": "Goal", "of": {"kind": kind, "subject": subject, "first": 0, "last": 1, "value": []}}
        for kind, subject in joined.items()
    ]
    np.savez(
        stream := io.BytesIO(), **{**arrays, "index": np.frombuffer(json.dumps(index).encode(), np.uint8)}
    )
    with closing(sqlite3.connect(old)) as db, db:
        db.execute("UPDATE performances SET packed = ? WHERE take = 2", (stream.getvalue(),))
    with reopen(old, read_only=True) as production:
        goals = production.performance(production.take(2)).goals
    assert [(each.subject, each.thing, each.other, each.other_spot, each.parent) for each in goals] == [
        ("root", "a b", None, None, None),
        ("L", "a b", None, None, None),
        ("palm.R", None, "c2", "palm.R", None),
        ("head", None, None, None, None),
        ("L", None, None, None, None),
    ]


def test_a_reader_writes_nothing_to_an_old_file_nor_beside_it(old):
    before = folder_state(old.parent)
    with reopen(old, read_only=True) as production:
        assert production.take(3).status == "twin"
        with pytest.raises(BadInput, match="only for reading"):
            production.undo()
    assert folder_state(old.parent) == before


def test_a_reader_of_an_old_file_does_not_hold_up_a_writer(old):
    with reopen(old, read_only=True) as reader, reopen(old) as writer:
        writer.accept()
        assert (lines(reader), lines(writer)) == (["Closed?"], ["Closed?", "Yes."])


def test_a_writer_migrates_in_place_once_and_goes_on(old):
    inode = old.stat().st_ino
    reopen(old).close()
    assert (dump(old)[0], old.stat().st_ino, listing(old.parent)) == (FORMAT, inode, [old.name])
    migrated = folder_state(old.parent)
    with reopen(old) as production:
        assert folder_state(old.parent) == migrated
        assert finish(production.twin(production.take(2))).id == 3
        finish(production.run())
        finish(production.write("Shut?", "nods", take=moves(production)[0]))
        assert lines(production) == ["Shut?", "Yes.", "Then good night."]


def test_a_migrated_file_has_the_tables_of_a_new_one(old):
    reopen(old).close()
    make_scene(new := old.with_name("new.scene")).close()
    columns = (
        "SELECT each.name, columns.* FROM sqlite_master AS each "
        "LEFT JOIN pragma_table_info(each.name) AS columns WHERE tbl_name != 'meshes' ORDER BY 1, 2"
    )
    assert query(old, columns) == query(new, columns)


def test_a_damaged_take_does_not_shut_the_rest_of_an_old_scene(old):
    query(old, "UPDATE takes SET data = 'x' WHERE id = 1")
    with reopen(old) as production:
        assert production.take(3).status == "twin"
        with pytest.raises(BadInput, match="damaged"):
            production.take(1)


def test_only_the_missing_steps_run_and_in_order(monkeypatch):
    ran = []
    monkeypatch.setattr(migrations, "STEPS", [lambda db, n=n: ran.append(n) for n in (1, 2, 3)])
    monkeypatch.setattr(migrations, "FORMAT", 4)
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.execute("PRAGMA user_version = 2")
        migrations.migrate(db)
        assert (ran, stored_format(db)) == ([2, 3], 4)


@pytest.mark.parametrize("read_only", [True, False])
def test_a_step_that_fails_takes_back_those_before_it(old, read_only, monkeypatch):
    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, lambda db: json.loads("x")])
    monkeypatch.setattr(migrations, "FORMAT", FORMAT + 1)
    with pytest.raises(BadInput, match="damaged"):
        reopen(old, read_only=read_only)
    assert (old.read_bytes(), listing(old.parent)) == (OLD.read_bytes(), [old.name])


# Each copy of the scene is migrated by a fork, which is killed one SQL statement later than the one before.
# With `spill`, a last step rewrites every clip through a tiny cache, so the file itself is half overwritten.
KILLS = """
import itertools, os, shutil, sys
from pathlib import Path
from core.scene.record import database as file, migrations

def rewrite_clips(db):
    db.execute("PRAGMA cache_size = 1")
    db.execute("UPDATE performances SET packed = zeroblob(length(packed))")
    os.kill(os.getpid(), 9)

def doomed(db):
    statements = itertools.count()
    db.set_trace_callback(lambda _: next(statements) == point and os.kill(os.getpid(), 9))
    migrations.migrate(db)
    os.kill(os.getpid(), 9)

file.migrate = doomed
if sys.argv[3] == "spill":
    migrations.STEPS, migrations.FORMAT = (*migrations.STEPS, rewrite_clips), migrations.FORMAT + 1
for point in range(*map(int, sys.argv[4:])):
    (folder := Path(sys.argv[2], str(point))).mkdir()
    scene = Path(shutil.copy(sys.argv[1], folder / "old.scene"))
    if not os.fork():
        file.SceneFile.open(scene, read_only=False)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def killed_copies(folder, mode, points):
    command = [sys.executable, "-c", KILLS, OLD, folder, mode, str(points.start), str(points.stop)]
    exits = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout.split()
    assert exits == [str(-signal.SIGKILL)] * len(points)
    return [folder / str(point) / "old.scene" for point in points]


def require_whole(scene, migrated):
    """To a reader, who changes nothing, and then to a writer."""
    left = folder_state(scene.parent)
    with reopen(scene, read_only=True) as production:
        assert statuses(production) == STATUSES
        assert production.performance(production.take(6)).frames == production.take(6).report.frames
    assert folder_state(scene.parent) == left
    SceneFile.open(scene, read_only=False).close()
    assert (dump(scene), listing(scene.parent)) == (migrated, [scene.name])


def test_a_kill_at_any_statement_of_a_migration_leaves_the_scene_whole(old, tmp_path):
    with closing(sqlite3.connect(old, isolation_level=None)) as db:
        db.set_trace_callback((statements := []).append)
        migrations.migrate(db)
    scenes, migrated = killed_copies(tmp_path, "plain", range(len(statements) + 1)), dump(old)
    assert any(len(listing(each.parent)) == 2 for each in scenes), "some were killed with a journal"
    assert [each.read_bytes() == OLD.read_bytes() for each in scenes] == [True] * len(statements) + [False]
    for scene in scenes:
        require_whole(scene, migrated)


def test_a_kill_with_the_file_half_overwritten_leaves_the_scene_whole(old, tmp_path):
    (scene,) = killed_copies(tmp_path, "spill", range(1000, 1001))
    assert scene.read_bytes() != OLD.read_bytes() and len(listing(scene.parent)) == 2
    reopen(old).close()
    require_whole(scene, dump(old))


def test_a_scene_that_cannot_be_written_is_read_and_a_writer_is_told(old, monkeypatch):
    real = os.access
    monkeypatch.setattr(
        os, "access", lambda path, mode: real(path, mode) and not (path == old and mode & os.W_OK)
    )
    with reopen(old, read_only=True) as production:
        assert statuses(production) == STATUSES
    with pytest.raises(BadInput, match="read-only"):
        reopen(old)
    assert old.read_bytes() == OLD.read_bytes()
