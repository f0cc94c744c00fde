"""Messages in the corner of the screen."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from textual.app import App
from textual.content import Content
from textual.geometry import Size
from textual.notifications import SeverityLevel

from core.base.errors import DirectorError
from director.text.sanitize import harmless

if TYPE_CHECKING:
    from core.body.look import Look

SHORT_S, LONG_S = 4.0, 12.0
READ_PER_S = 15
"""Characters. A long notice stays until it can have been read."""
TOAST_CELLS, TOAST_FRAME_CELLS, TOAST_FRAME_ROWS = 70, 6, 5
"""A notice's greatest width in `desk.tcss`, and what its border, padding and margins take from the window."""


@runtime_checkable
class HasNotices(Protocol):
    """A screen or a widget whose notices may need more room than it has."""

    def notices(self) -> Sequence[str]: ...


def fit_toast(words: str, window: Size, key: str) -> str:
    """The words; or, if the window can't hold them, as many as it can and the key that shows the rest."""
    rows = Content(words).wrap(max(min(window.width, TOAST_CELLS) - TOAST_FRAME_CELLS, 2))
    room = max(window.height - TOAST_FRAME_ROWS, 2)
    if len(rows) <= room:
        return words
    return "\n".join([*(each.plain.rstrip() for each in rows[: room - 1]), f"… {key} shows the rest"])


def explain(error: BaseException) -> str:
    """Our own errors name their cause. Any other is a fault of ours, which still loses nothing."""
    if isinstance(error, DirectorError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}{f': {error.filename}' if error.filename else ''}."
    return f"Unexpected {type(error).__name__}: {error}"


def tell(app: App, words: str) -> None:
    _show(app, words, "information", SHORT_S)


def introduce(app: App, look: "Look") -> None:
    """For a user's own character: how it was read, and its licence."""
    from core.body.avatar.look_fields import notes_on

    if notes := notes_on(look):
        _show(app, "\n".join([f"{look.name}: {notes[0]}", *notes[1:]]), "information", LONG_S)


def caution(app: App, words: str) -> None:
    """It was done, but not as well as it could be."""
    _show(app, words, "warning", LONG_S)


def complain(app: App, error: BaseException | str) -> None:
    _show(app, error if isinstance(error, str) else explain(error), "error", LONG_S)


def _show(app: App, words: str, severity: SeverityLevel, least_s: float) -> None:
    """In place of any notice before it, so that they never pile up over the desk."""
    app.clear_notifications()
    timeout = max(least_s, len(words) / READ_PER_S)
    app.notify(harmless(words), severity=severity, timeout=timeout, markup=False)
