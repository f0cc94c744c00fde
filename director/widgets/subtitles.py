"""The subtitles under the picture, one row at a time, with words highlighted as they are spoken."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache

from rich.cells import cell_len, chop_cells
from textual.content import Content

from core.world.move import EXTENSIONS
from core.world.performance import Line
from core.world.speech import Speech
from director.text.sanitize import harmless
from director.widgets.rows import Rows

BETWEEN = "  /  "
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
    """Lines that are spoken at once share the row. One whose speaker is unseen is marked, and in italics."""

    _row = Content()

    def show(self, lines: Sequence[Line], at_s: float, colour: Callable[[str], str]) -> None:
        """`colour` gives each speaker's, by id."""
        width = (self.size.width - 2 - len(BETWEEN) * (len(lines) - 1)) // max(len(lines), 1)
        row = Content.styled(BETWEEN, "$faint").join(
            _subtitle(each, at_s, width, colour(each.who)) for each in lines
        )
        if not row.is_same(self._row):
            self._row = row
            self.refresh()

    def rows(self, width: int) -> list[Content]:
        return [self._row]


def _subtitle(line: Line, at_s: float, width: int, colour: str) -> Content:
    mark = f"({EXTENSIONS[line.unseen]}) " if line.unseen else ""
    every = cues(line.speech, max(width - len(mark), 2))
    cue = next((each for each in reversed(every) if each[0][1] <= at_s), every[0] if every else ())
    count = sum(start <= at_s for _, start in cue)
    said, to_come = (" ".join(text for text, _ in part) for part in (cue[:count], cue[count:]))
    gap = " " if said and to_come else ""
    words = Content.assemble((mark, "$muted"), (said, f"bold {colour}"), gap, (to_come, "$muted"))
    return words.stylize("italic") if line.unseen else words
