"""The subtitles under the picture, one row at a time, with words highlighted as they are spoken."""

from bisect import bisect_left
from functools import lru_cache

from rich.cells import cell_len, chop_cells
from textual.content import Content

from core.world.speech import Speech
from director.text.sanitize import harmless
from director.widgets.rows import Rows

Cue = tuple[tuple[str, float], ...]
"""The words of one subtitle, each with the second at which it starts."""


@lru_cache(maxsize=8)
def cues(speech: Speech, width: int) -> list[Cue]:
    """The line as it was written, in pieces that fit. Speech may count words otherwise, so times are
    matched by their place in the line.
    """
    words = [piece for word in harmless(speech.line).split() for piece in chop_cells(word, width)]
    if not words or not speech.words:
        return []
    timed = [
        (word, speech.words[n * len(speech.words) // len(words)].start_s) for n, word in enumerate(words)
    ]
    # The narrowest rows that are no more in number are even, and leave no word by itself at the end.
    count = len(_wrapped(timed, width))
    narrowest = bisect_left(range(width + 1), True, key=lambda each: len(_wrapped(timed, each)) <= count)
    return _wrapped(timed, narrowest)


def _wrapped(words: list[tuple[str, float]], width: int) -> list[Cue]:
    rows: list[Cue] = []
    used = width
    for word in words:
        used += 1 + cell_len(word[0])
        if used > width:
            rows.append(())
            used = cell_len(word[0])
        rows[-1] += (word,)
    return rows


class Subtitles(Rows):
    _words: tuple[str, str] = ("", "")
    _colour = ""

    def show(self, speech: Speech | None, at_s: float, colour: str) -> None:
        every = cues(speech, max(self.size.width - 2, 2)) if speech else []
        cue = next((each for each in reversed(every) if each[0][1] <= at_s), every[0] if every else ())
        said = sum(start <= at_s for _, start in cue)
        words = " ".join(text for text, _ in cue[:said]), " ".join(text for text, _ in cue[said:])
        if (words, colour) != (self._words, self._colour):
            self._words, self._colour = words, colour
            self.refresh()

    def rows(self, width: int) -> list[Content]:
        said, to_come = self._words
        gap = " " if said and to_come else ""
        return [Content.assemble((said, f"bold {self._colour}"), gap, (to_come, "$muted"))]
