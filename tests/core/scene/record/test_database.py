import fcntl
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from core.base.errors import BadInput, Missing
from core.base.progress import finish
from core.scene.record.database import SceneFile
from core.scene.record.migrations import FORMAT
from core.scene.record.writer_lock import Busy
from tests.scenes import lines, listing, make_scene, move, moves, reopen

ROOT = Path(__file__).parents[4]


def tamper(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def test_everything_is_there_after_reopening_and_nothing_lies_beside_it(path):
    with make_scene(path, ("Sam:upbeat", "Maya")) as production:
        finish(production.run(1))
        production.direct("The lights go out.")
        move(production)
        take = finish(production.propose())
        production.save_draft(take, "program", "walk distance=")
        scene, takes, clip = (
            production.scene,
            production.takes(),
            production.performance(take).clips[take.who],
        )
    assert listing(path.parent) == [path.name]
    with reopen(path) as production:
        assert (production.scene, production.takes()) == (scene, takes)
        assert production.draft(take, "program") == "walk distance="
        assert np.array_equal(production.performance(take).clips[take.who].rotations, clip.rotations)


def test_a_copy_made_while_it_is_open_is_whole(production, path):
    move(production)
    with reopen(shutil.copy(path, path.with_name("a ?copy#%20.scene"))) as copy:
        assert lines(copy) == lines(production)


def test_a_new_scene_never_overwrites(path):
    path.write_text("mine")
    with pytest.raises(BadInput, match="already exists"):
        make_scene(path)
    assert path.read_text() == "mine"


def test_a_refused_scene_leaves_no_file(path):
    with pytest.raises(BadInput, match="at most 2,000"):
        make_scene(path, situation="x" * 2001)
    assert not path.exists()


@pytest.mark.parametrize("read_only", [False, True])
def test_a_newer_format_is_refused_untouched(path, read_only):
    make_scene(path).close()
    tamper(path, f"PRAGMA user_version = {FORMAT + 1}")
    before = path.read_bytes()
    with pytest.raises(BadInput, match=f"format {FORMAT + 1}"):
        reopen(path, read_only=read_only)
    assert path.read_bytes() == before


@pytest.mark.parametrize("content", [b"", b"SAM: Hello.\n" * 99, "database", "logged database"])
def test_a_file_that_is_no_scene_is_refused_untouched(path, content):
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        tamper(path, "CREATE TABLE accounts (name)")
        tamper(path, f"PRAGMA journal_mode = {'WAL' if 'logged' in content else 'DELETE'}")
    before = path.read_bytes()
    with pytest.raises(BadInput, match="not a scene"):
        reopen(path)
    assert (path.read_bytes(), listing(path.parent)) == (before, [path.name])


@pytest.mark.parametrize(
    "statement",
    [
        "DROP TABLE nodes",
        "UPDATE nodes SET parent = id",
        "UPDATE takes SET data = '{}'",
        "UPDATE characters SET data = 'x'",
        "UPDATE settings SET data = '[]' WHERE name = 'situation'",
        "UPDATE performances SET packed = x'00'",
        "DELETE FROM branches",
        None,
    ],
)
def test_a_damaged_scene_says_so(path, statement):
    with make_scene(path) as production:
        move(production)
    tamper(path, statement) if statement else os.truncate(path, 9000)
    with pytest.raises(BadInput, match="damaged"), reopen(path) as production:
        list(production.performances())


def test_one_writer_and_any_readers(production, path):
    move(production)
    with pytest.raises(Busy, match="open in another director"):
        reopen(path)
    with reopen(path, read_only=True) as reader:
        assert lines(reader) == lines(production)
        with pytest.raises(BadInput, match="only for reading"):
            reader.undo()
    second = [sys.executable, "-m", "director.commands", "run", path]
    refused = subprocess.run(second, capture_output=True, text=True, cwd=ROOT)
    assert (refused.returncode, "open in another director" in refused.stderr) == (2, True)
    production.close()
    reopen(path).close()


def test_a_second_writer_is_refused_by_any_name_and_in_any_environment(path, monkeypatch):
    with make_scene(path):
        for name in ("DIRECTOR_CACHE", "HOME", "TMPDIR"):
            monkeypatch.setenv(name, str(path.parent / "elsewhere"))
        (hard := path.with_name("hard.scene")).hardlink_to(path)
        renamed = path.rename(path.with_name("renamed.scene"))
        (soft := path.with_name("soft.scene")).symlink_to(renamed)
        for each in (hard, renamed, soft):
            with pytest.raises(Busy):
                reopen(each)


def test_the_lock_leaves_no_file_and_holds_none_on_the_scene(path, tmp_path, monkeypatch):
    """On macOS and NFS, any lock on the scene itself would meet SQLite's."""
    make_scene(path).close()
    (locks := tmp_path / "locks").mkdir()
    monkeypatch.setattr("core.scene.record.writer_lock.LOCKS", locks)
    production = reopen(path)
    with path.open("r+b") as scene:
        fcntl.lockf(scene, fcntl.LOCK_EX | fcntl.LOCK_NB)
        fcntl.flock(scene, fcntl.LOCK_EX | fcntl.LOCK_NB)
    assert len(listing(locks)) == 1
    with ThreadPoolExecutor(1) as other_thread:
        other_thread.submit(production.close).result()
    assert listing(locks) == []
    reopen(path).close()


def test_a_writer_whom_the_lock_does_not_reach_cannot_overwrite_anothers_steps(production, path, monkeypatch):
    monkeypatch.setattr("os.getuid", lambda: 54321)
    with reopen(path) as other_user:
        other_user.direct("The lights go out.")
    with pytest.raises(Busy, match="changed by another director"):
        production.direct("It rains.")
    with reopen(path, read_only=True) as reader:
        assert [each.text for each in reader.scene.turn.entries] == ["The lights go out."]


def test_a_change_that_fails_late_leaves_the_scene_as_it_was(production):
    scene, record = production.scene, production._record
    with pytest.raises(BadInput, match="nothing to redo"), record.change():
        production.direct("It rains.")
        production.redo()
    assert production.scene == scene
    production.direct("It snows.")
    assert [each.text for each in production.scene.turn.entries] == ["It snows."]


def test_a_full_disk_loses_nothing_and_work_goes_on_once_there_is_room(production, path):
    finish(production.run(1))
    scene, takes = production.scene, production.takes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size, limits[1]))
    try:
        with pytest.raises(Missing, match="disk is full"):
            finish(production.propose())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (production.scene, production.takes()) == (scene, takes)
    finish(production.run(1))
    assert len(production.performances()) == 4


HALF_A_WRITE = """
import os, sys
from pathlib import Path
from core.scene.record.database import SceneFile
file = SceneFile.open(Path(sys.argv[1]), read_only=False)
with file.transaction(writing=True):
    file.write("DELETE FROM statuses")
    file.write("UPDATE performances SET packed = randomblob(?)", int(sys.argv[2]))
    os.kill(os.getpid(), 9)
"""


@pytest.mark.parametrize("size", [10, 5_000_000], ids=["in memory", "spilled into the file"])
@pytest.mark.parametrize("read_only", [False, True])
def test_a_kill_in_the_middle_of_a_write_loses_nothing(path, size, read_only):
    with make_scene(path) as production:
        move(production)
        saved = moves(production)
    killed = subprocess.run([sys.executable, "-c", HALF_A_WRITE, path, str(size)], cwd=ROOT)
    assert (killed.returncode, len(listing(path.parent))) == (-signal.SIGKILL, 2)
    with reopen(path, read_only=read_only) as production:
        assert production.takes() == saved
        assert production.performance(saved[0]).frames == saved[0].report.frames
    reopen(path).close()
    assert listing(path.parent) == [path.name]
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_dead_namesakes_journal_does_not_enter_a_new_scene(path):
    with make_scene(path) as production:
        move(production)
    subprocess.run([sys.executable, "-c", HALF_A_WRITE, path, "5000000"], cwd=ROOT)
    path.unlink()
    with make_scene(path, ("Jo",)) as production:
        assert ([each.name for each in production.scene.cast], production.takes()) == (["Jo"], [])


def test_opening_and_later_turns_read_no_more_in_a_longer_scene(path, monkeypatch):
    """Only the first move after opening reads the whole record, which its character remembers."""
    with make_scene(path) as production:
        finish(production.run(5))
    real, read = SceneFile.rows, []

    def counting(*arguments):
        read.extend(rows := real(*arguments))
        return rows

    def rows_read():
        read.clear()
        with reopen(path) as production:
            production.turns(last=3)
            opening = len(read)
            finish(production.propose())
            del read[opening:]
            finish(production.run(2))
        return len(read)

    monkeypatch.setattr(SceneFile, "rows", counting)
    early = rows_read()
    with reopen(path) as production:
        finish(production.run(4))
    assert 0 < rows_read() <= early


def test_a_scene_of_format_1_still_opens_and_goes_on(path):
    shutil.copy(Path(__file__).with_name("format-1.scene"), path)
    with reopen(path) as production:
        assert lines(production) == ["Good evening.", "We are closed."]
        assert [each.name for each in production.scene.cast] == ["Sam", "Maya"]
        assert [each.frames for each in production.performances()] == [
            t.report.frames for t in moves(production)
        ]
        finish(production.run(1))
        assert len(moves(production)) == 4
