"""Short messages in the corner of the screen."""

from textual.app import App

from core.errors import DirectorError
from director.harmless import harmless

SHORT_S, LONG_S = 4.0, 12.0


def explain(error: BaseException) -> str:
    """Our own errors name their cause. Any other is a fault of ours, which still loses nothing."""
    if isinstance(error, DirectorError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}{f': {error.filename}' if error.filename else ''}."
    return f"Unexpected {type(error).__name__}: {error}"


def tell(app: App, words: str) -> None:
    """In place of any notice before it, so that they never pile up over the desk."""
    app.clear_notifications()
    app.notify(harmless(words), timeout=SHORT_S, markup=False)


def caution(app: App, words: str) -> None:
    """It was done, but not as well as it could be."""
    app.clear_notifications()
    app.notify(harmless(words), severity="warning", timeout=LONG_S, markup=False)


def complain(app: App, error: BaseException | str) -> None:
    words = error if isinstance(error, str) else explain(error)
    app.clear_notifications()
    app.notify(harmless(words), severity="error", timeout=LONG_S, markup=False)
