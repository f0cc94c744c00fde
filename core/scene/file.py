"""The scene file: one SQLite database, its format version, its transactions and its failures.

It uses the rollback journal and not the write-ahead log, so that between two writes the one file holds
everything, even while it is open or after a kill.
"""

import errno
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from importlib import resources
from pathlib import Path
from typing import Any

from core.errors import BadInput, DirectorError, Missing
from core.scene.writer_lock import lock_for_writing

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"SCNE")
BUSY_WAIT_S = 20.0


class SceneFile:
    """One connection, shared by threads: each holds it for one short read or one transaction."""

    def __init__(self, path: Path, connection: sqlite3.Connection, held: ExitStack | None) -> None:
        self.path, self._db, self._held = path, connection, held
        self._lock = threading.RLock()

    @classmethod
    def open(cls, path: Path, *, read_only: bool) -> "SceneFile":
        with _explained(path), ExitStack() as stack:
            require_scene(path)
            if not read_only:
                stack.enter_context(lock_for_writing(path))
            # A reader too opens for writing where it may, so that it can roll back a killed writer's journal.
            db = stack.enter_context(closing(_connect(path, "mode=rw")))
            db.executescript("PRAGMA trusted_schema = OFF; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
            _require_format(path, db)
            if read_only:
                db.execute("PRAGMA query_only = ON")
                stack.pop_all()
                return cls(path, db, None)
            # A journal that outlives that first read was cut off before it held anything.
            _journal(path).unlink(missing_ok=True)
            return cls(path, db, stack.pop_all())

    @classmethod
    @contextmanager
    def creating(cls, path: Path) -> Iterator["SceneFile"]:
        """Yield an empty scene in memory, and write it to `path` whole. Never overwrites."""
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
            db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}")
            db.executescript(resources.files("core.scene").joinpath("schema.txt").read_text(encoding="utf-8"))
            yield cls(path, db, ExitStack())
            with _explained(path):
                _write_new(path, db.serialize())

    def close(self) -> None:
        with self._lock:
            self._db.close()
            if self._held:
                self._held.close()

    def require_writable(self) -> None:
        if self._held is None:
            raise BadInput(f"{self.path} was opened only for reading.")

    def exclusive(self) -> AbstractContextManager[bool]:
        """Keep other threads out."""
        return self._lock

    @contextmanager
    def transaction(self, *, writing: bool) -> Iterator[None]:
        """All of the block's changes are saved, or none. It may nest."""
        if writing:
            self.require_writable()
        with self._lock, _explained(self.path):
            if self._db.in_transaction:
                yield
                return
            self._db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            try:
                yield
                self._db.commit()
            finally:
                self._db.rollback()

    def rows(self, query: str, *values: Any) -> Sequence[Any]:
        with self._lock, _explained(self.path):
            return self._db.execute(query, values).fetchall()

    def write(self, statement: str, *values: Any) -> int:
        """The id of the row that the statement inserted."""
        with self.transaction(writing=True):
            return self._db.execute(statement, values).lastrowid or 0


def is_database(path: Path) -> bool:
    """Whether the file is SQLite's at all, and so meant as a scene and not as a program."""
    try:
        if not path.is_file():
            return False
        with closing(_connect(path, "mode=ro&immutable=1")) as db:
            return bool(db.execute("PRAGMA page_count").fetchone()[0])
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT


def _connect(path: Path, options: str) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?{options}"
    return sqlite3.connect(address, BUSY_WAIT_S, isolation_level=None, check_same_thread=False, uri=True)


def _journal(path: Path) -> Path:
    return Path(f"{path.resolve()}-journal")


def require_scene(path: Path) -> None:
    """Look at the header with no lock taken and no journal rolled back, so a refusal touches nothing."""
    with _explained(path):
        _require_header(path)


def _require_header(path: Path) -> None:
    if not path.exists():
        raise BadInput(f"There is no scene at {path}. `director new` makes one.")
    if not path.is_file():
        raise BadInput(
            f"{path} is not a scene file: it is {'a folder' if path.is_dir() else 'no plain file'}."
        )
    if not os.access(path, os.R_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    try:
        with closing(_connect(path, "mode=ro&immutable=1")) as db:
            _require_format(path, db)
    except sqlite3.DatabaseError as error:
        # Caught in the middle of a write, a sound scene looks damaged to a reader that takes no lock.
        if error.sqlite_errorcode != sqlite3.SQLITE_CORRUPT:
            raise


def _require_format(path: Path, db: sqlite3.Connection) -> None:
    (application,), (version,) = (
        db.execute("PRAGMA application_id").fetchone(),
        db.execute("PRAGMA user_version").fetchone(),
    )
    if application != APPLICATION_ID or version < 1:
        raise BadInput(f"{path} is not a scene file.")
    if version > FORMAT:
        raise BadInput(
            f"{path} is in scene format {version}, newer than the format {FORMAT} that this director reads. "
            "Upgrade director; the file was not touched."
        )


def _write_new(path: Path, content: bytes) -> None:
    try:
        stream = path.open("xb")
    except FileExistsError:
        raise BadInput(
            f"{path} already exists, and a new scene never overwrites. Choose another name."
        ) from None
    except (FileNotFoundError, NotADirectoryError):
        raise BadInput(f"There is no folder {path.parent} to hold the scene.") from None
    try:
        with stream:
            # SQLite would roll a deleted namesake's journal into the new file.
            _journal(path).unlink(missing_ok=True)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
    except BaseException:
        path.unlink()
        raise


def damaged(path: Path, cause: object) -> BadInput:
    return BadInput(f"{path} is a damaged scene file ({str(cause)[:120]}). Restore it from a copy.")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise _database_error(path, error) from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise _full(path) from error
        raise BadInput(f"{path} can't be used: {error.strerror}.") from error


def _full(path: Path) -> Missing:
    return Missing(
        f"The last change to {path} could not be written: the disk is full, or failing. "
        "All that was saved before is intact. Free some space and try again."
    )


def _database_error(path: Path, error: sqlite3.Error) -> DirectorError:
    if isinstance(error, sqlite3.ProgrammingError):
        return DirectorError(f"{path}: {error}")
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return BadInput(f"{path} is not a scene file.")
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return _full(path)
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return Missing(
                f"Another program has kept {path} locked for {BUSY_WAIT_S:g} s. Close it and try again."
            )
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return BadInput(f"{path} can't be written: it or its folder is read-only, or it has been moved.")
    return damaged(path, error)
