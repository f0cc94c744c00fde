"""The errors that a person is shown. Each names its cause, and where it can, the cure."""

import threading
from collections.abc import Iterable
from difflib import get_close_matches

Cancel = threading.Event | None
"""Once it is set, the work that was given it raises `Cancelled`."""


class DirectorError(Exception):
    """Something went wrong that deserves a message, not a traceback."""

    exit_status = 3


class BadInput(DirectorError):
    """What was asked for is wrong: a file, a name, a number."""

    exit_status = 2


class Missing(DirectorError):
    """This machine lacks something: a model, a library, memory or disk."""


class WorkerDied(DirectorError):
    """A helper process ended in the middle of a job. The next job starts a new one."""


class Stumped(DirectorError):
    """The model found no move that could be used. Another seed or dose might."""

    exit_status = 1


class Cancelled(DirectorError):
    """The person stopped the job."""


def stop_if(cancel: Cancel) -> None:
    if cancel is not None and cancel.is_set():
        raise Cancelled("Stopped.")


def nearest(name: str, valid: Iterable[str]) -> str | None:
    """The valid name most like `name`, whatever its letter case, if any is close."""
    by_lower = {each.lower(): each for each in valid}
    close = get_close_matches(name.lower()[:80], by_lower, n=1, cutoff=0.5)
    return by_lower[close[0]] if close else None


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """A message for a name that is not one of `valid`: the nearest, and all of them if they are few."""
    names = list(valid)
    close = nearest(name, names)
    message = f"unknown {kind} {name[:60]!r}" + (f"; did you mean {close!r}?" if close else ".")
    return message + (f" Valid: {', '.join(names)}." if 0 < len(names) <= 16 or not close else "")
