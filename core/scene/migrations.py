"""The steps that bring an older scene file up to the current format.

A step works on the rows and their JSON, and imports none of our classes, so that it still does the same after
they have changed. It must not commit, which rules out `executescript`. A released step is never edited.
"""

import json
import sqlite3
from collections.abc import Callable
from contextlib import suppress


def _file_twins_as_twins(db: sqlite3.Connection) -> None:
    """Format 1 gave a dose-0 twin the status of a reroll."""
    rerolled = "SELECT id, data FROM takes JOIN statuses ON take = id WHERE status = 'rerolled'"
    for take, data in db.execute(rerolled).fetchall():
        # One damaged take must not shut the rest of the scene. It is reported when it is read.
        with suppress(ValueError, LookupError, TypeError):
            if json.loads(data)["made"] == "twin":
                db.execute("UPDATE statuses SET status = 'twin' WHERE take = ?", (take,))


STEPS: tuple[Callable[[sqlite3.Connection], None], ...] = (_file_twins_as_twins,)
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
