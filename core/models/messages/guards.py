"""Switches for the guards that act between a model's first draft and the take that the director sees."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Guards:
    """The word filter is also a guard, but each scene has its own setting for that."""

    repeat_guard: bool = True
    """Lines, words and actions that the scene has had lately are avoided."""
    taste: bool = True
    """Drafts are nudged as they grow, and the best of several is kept. Otherwise the first stands."""
    retries: bool = True
    """A take that fails a check is rejected, and another is tried."""


ALL_GUARDS = Guards()
