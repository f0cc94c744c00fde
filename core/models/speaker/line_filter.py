"""Applies the word filter to a line while it is being written."""

from core.models.speaker.prompt import Page
from core.models.speaker.word_filter import is_blocked


class LineFilter:
    """For one move."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self.has_filtered = False

    def is_rude(self, text: str) -> bool:
        """Whether the filter stops this much of a draft. It spares the cast's names."""
        if not self._page.cue.filtered:
            return False
        line = self._page.split(text)[1] + (" " if text[-1:].isspace() else "")
        for name in self._page.names.values():
            if is_blocked(name):
                line = line.replace(name, "")
        is_rude = is_blocked(line, finished=False)
        self.has_filtered |= is_rude
        return is_rude
