"""Lays a scene out as the language model reads it: a row for each direction, after the lines before it.

INT. KITCHEN - NIGHT
Cast: Nora (she), Dennis (he)
Nora: Give me the keys.
He does. => Dennis gives the keys to Nora
"""

from collections import deque
from collections.abc import Sequence

from core.scene.breakdown.sheet import Person, Question, Reading, Row
from core.scene.breakdown.wordings import as_an_answer
from core.scene.record.limits import MAX_LINE
from core.scene.script.lines import ScriptLine

LINES_SHOWN, WORDS_OF_A_LINE = 2, 14
"""Of those just before a direction, and from their ends. The rest would cost time, and seldom matters."""
ROWS_A_PAGE, ROWS_CARRIED_OVER = 36, 8
"""A long scene goes on over a new page, since the model was trained on short ones."""


class Page:
    def __init__(self, heading: str, cast: Sequence[Person]) -> None:
        self._cast = [f"{each.name} ({each.sex})" if each.sex else each.name for each in cast]
        self._head = (*filter(None, [heading]), f"Cast: {', '.join(self._cast)}")
        self.names = tuple(each.name for each in cast)
        self._lines = deque[str](maxlen=LINES_SHOWN)
        self._rows: list[Row] = []

    def hears(self, line: ScriptLine) -> None:
        if words := line.line.split()[-WORDS_OF_A_LINE:]:
            self._lines.append(f"{line.who}{' (off)' * bool(line.unseen)}: {' '.join(words)}")

    def key(self, own: str) -> str:
        """Of the next answer, which outlives a revision unless the cast or the words before it change."""
        before = (*(self._rows[-1].lines if self._rows else ()), *self._lines)[-1:]
        return " | ".join((own, *before, *sorted(self._cast)))

    def asks(self, key: str, reading: Reading) -> Question:
        """Adds the direction's row."""
        text = reading.text[:MAX_LINE]
        lines = (*self._lines, f"{reading.speaker} ({text})" if reading.speaker else text)
        self._rows = self._rows[-ROWS_CARRIED_OVER:] if len(self._rows) == ROWS_A_PAGE else self._rows
        self._rows.append(Row(key, lines, as_an_answer(reading)))
        self._lines.clear()
        return Question(key, text, self.names, self._head, tuple(self._rows), is_open=bool(reading.mark))
