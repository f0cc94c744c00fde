"""The scene file: one SQLite database, its format version, its transactions and its failures.

It uses the rollback journal and not the write-ahead log, so that between two writes the one file holds
everything, even while it is open or after a kill.
"""

import errno
import os
import shutil
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from core.base.errors import BadInput, DirectorError, Missing
from core.scene.record.migrations import FORMAT, migrate, stored_format
from core.scene.record.writer_lock import lock_for_writing

APPLICATION_ID = int.from_bytes(b"SCNE")
BUSY_WAIT_S = 20.0
UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What Python raises over a row that holds the wrong thing. Scenes get shared, so a row may hold anything."""


class SceneFile:
    """One connection, shared by threads: each holds it for one short read or one transaction."""

    def __init__(self, path: Path, connection: sqlite3.Connection, held: ExitStack | None) -> None:
        self.path, self._db, self._held = path, connection, held
        self._lock = threading.RLock()

    @classmethod
    def open(cls, path: Path, *, read_only: bool) -> "SceneFile":
        """Open a scene in the current format.

        A writer migrates an older file in place. A reader leaves it alone, and reads a migrated copy.
        """
        with _explained(path), ExitStack() as stack:
            require_scene(path)
            if read_only:
                # It opens for writing where it may, so that it can roll back a killed writer's journal.
                db = stack.enter_context(closing(_migrated_copy(path) or _connect(path, "mode=rw")))
                _require_format(path, db)
                db.execute("PRAGMA query_only = ON")
                stack.pop_all()
                return cls(path, db, None)
            if not os.access(path, os.W_OK):
                raise _read_only(path)
            stack.enter_context(lock_for_writing(path))
            db = stack.enter_context(closing(_connect(path, "mode=rw")))
            db.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
            _require_format(path, db)
            _remove_empty_journal(path, db)
            _migrate(path, db)
            return cls(path, db, stack.pop_all())

    @classmethod
    @contextmanager
    def creating(cls, path: Path) -> Iterator["SceneFile"]:
        """Yield an empty scene in memory, and write it to `path` whole. Never overwrites."""
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
            db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}")
            db.executescript(Path(__file__).with_name("schema.txt").read_text(encoding="utf-8"))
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
    return _connection(address)


def _connection(address: str) -> sqlite3.Connection:
    db = sqlite3.connect(address, BUSY_WAIT_S, isolation_level=None, check_same_thread=False, uri=True)
    db.execute("PRAGMA trusted_schema = OFF")
    return db


def _migrate(path: Path, db: sqlite3.Connection) -> None:
    try:
        migrate(db)
    except UNREADABLE as error:
        raise damaged(path, f"it can't be brought up to format {FORMAT}") from error


def _migrated_copy(path: Path) -> sqlite3.Connection | None:
    """A private copy of an older scene, in the current format. None if the file is up to date."""
    with _last_saved(path) as saved, ExitStack() as on_failure:
        _require_format(path, saved)
        if stored_format(saved) == FORMAT:
            return None
        # With no name, SQLite keeps it in a temporary file that not even a kill leaves behind.
        copy = on_failure.enter_context(closing(_connection("")))
        saved.backup(copy)
        saved.rollback()
        _migrate(path, copy)
        on_failure.pop_all()
        return copy


@contextmanager
def _last_saved(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield the scene as of its last finished write, and write nothing to it or beside it.

    If a killed writer left a journal, a temporary copy of the two files is rolled back instead.
    """
    while True:
        with closing(_connect(path, "mode=ro")) as db:
            if _begin_reading(db):
                yield db
                return
        with TemporaryDirectory() as folder:
            if _copy_with_journal(path, copy := Path(folder, "copy")):
                with closing(_connect(copy, "mode=rw")) as db:
                    yield db
                    return


def _begin_reading(db: sqlite3.Connection) -> bool:
    """Begin a transaction on a read-only connection. False if a journal must be rolled back first."""
    try:
        db.execute("BEGIN")
        stored_format(db)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_READONLY_ROLLBACK:
            return False
        raise
    return True


def _copy_with_journal(path: Path, copy: Path) -> bool:
    """False if somebody rolled the journal back meanwhile, so that the two copies may not match."""
    try:
        with _journal(path).open("rb") as journal:
            _journal(copy).write_bytes(journal.read())
            shutil.copyfile(path, copy)
            return os.path.samestat(os.fstat(journal.fileno()), _journal(path).stat())
    except FileNotFoundError:
        return False


def _remove_empty_journal(path: Path, db: sqlite3.Connection) -> None:
    """A journal that outlives a first read, while nobody writes, was cut off before it held anything."""
    if _journal(path).exists():
        db.execute("BEGIN IMMEDIATE")
        with db:
            _journal(path).unlink(missing_ok=True)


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
    application, version = db.execute("PRAGMA application_id").fetchone()[0], stored_format(db)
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


def _read_only(path: Path) -> BadInput:
    return BadInput(f"{path} can't be written: it or its folder is read-only, or it has been moved.")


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
            return _read_only(path)
    return damaged(path, error)
