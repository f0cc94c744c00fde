"""Lays a scene out as the language model reads it: a row for each direction, after the lines before it.

INT. KITCHEN - NIGHT
Cast: Nora (she), Dennis (he)
Nora: Give me the keys.
He does. => Dennis gives the keys to Nora
"""

import re
from collections import deque
from collections.abc import Sequence

from core.program.english.delivery import without_delivery
from core.scene.breakdown.predicates import EXACT
from core.scene.breakdown.sheet import Person, Question, Reading, Row
from core.scene.breakdown.wordings import as_an_answer, movements
from core.scene.record.limits import MAX_LINE
from core.scene.script.lines import ScriptLine

LINES_SHOWN, WORDS_OF_A_LINE, MOST_OF_A_LINE = 2, 14, 120
"""Of those just before a direction, and from their ends. The rest would cost time, and seldom matters."""
ROWS_A_PAGE, BYTES_A_PAGE, CARRIED_OVER = 36, 4000, 0.25
"""A long scene goes on over a new page, after this share of the last. The model was trained on short ones."""


class Page:
    def __init__(self, heading: str, cast: Sequence[Person]) -> None:
        self._cast = [f"{each.name} ({each.sex})" if each.sex else each.name for each in cast]
        self._head = (*filter(None, [heading[:MOST_OF_A_LINE]]), f"Cast: {', '.join(self._cast)}")
        self._names = tuple(each.name for each in cast)
        self._lines = deque[str](maxlen=LINES_SHOWN)
        self._rows: list[Row] = []

    def hears(self, line: ScriptLine) -> None:
        if words := " ".join(line.line.split()[-WORDS_OF_A_LINE:])[-MOST_OF_A_LINE:]:
            self._lines.append(f"{line.who}{' (off)' * bool(line.unseen)}: {words}")

    def asks(self, ruled: Reading, own_key: str) -> Question | None:
        """Adds the direction's row. There is no question where the writer has spoken, or the rules are exact.

        An answer outlives a revision or a correction, unless that changes the cast, the words just before
        the direction, or what the rules make of it.
        """
        if not (self._names and _may_move(ruled)):
            return None
        text, said = ruled.text[:MAX_LINE], as_an_answer(ruled)
        before = (*(self._rows[-1].lines if self._rows else ()), *self._lines)[-1:]
        is_asked = ruled.by != "writer" and not _is_exact(ruled)
        key = " | ".join((own_key, said, *before, *sorted(self._cast))) * is_asked
        self._add(Row(key, (*self._lines, f"{ruled.speaker} ({text})" if ruled.speaker else text), said))
        return (
            Question(key, text, self._names, self._head, tuple(self._rows), bool(ruled.mark)) if key else None
        )

    def _add(self, row: Row) -> None:
        if _share([*self._rows, row]) > 1:
            while _share(self._rows) > CARRIED_OVER:
                del self._rows[0]
        self._rows.append(row)
        self._lines.clear()


def _share(rows: Sequence[Row]) -> float:
    """Of a page, that they fill."""
    size = len("".join(line for each in rows for line in each.lines).encode(errors="replace"))
    return max(len(rows) / ROWS_A_PAGE, size / BYTES_A_PAGE)


def _may_move(ruled: Reading) -> bool:
    """ "Beat." and "(softly)" are not worth the model's time, nor is a direction in another alphabet."""
    is_delivery = bool(ruled.speaker) and not without_delivery(ruled.text)[0].strip(" ,.")
    is_a_pause = ruled.kind == "pause" and not ruled.about
    return not (is_delivery or is_a_pause) and bool(re.search("[A-Za-z]{2}", ruled.text))


def _is_exact(ruled: Reading) -> bool:
    """The planner does "raises her left hand" to the letter, and no act would."""
    return not ruled.mark and any(EXACT.search(each.words) for each in movements(ruled))
