"""The report's tables, from the moves' rows. The terminal, the CSV files and the page all show these."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from core.lab.study.columns import (
    AUTHORS,
    BODY,
    BODY_PAIRED,
    COUNTS,
    FEWEST_USES,
    OTHERS,
    OTHERS_PAIRED,
    STEPS,
    WORDS,
    WORDS_ADDED,
    WORDS_PAIRED,
    Column,
)
from core.lab.study.design import BASELINE, OTHER, SUBJECT, random_control
from core.lab.study.intervals import Difference, Estimate
from core.lab.study.moves import Moves, Row, ends_in, fluency, has_mood, length
from core.models.speaker.word_filter import is_blocked

SMOOTHING = 0.5
"""Added to every count of a word."""
NOTES = (
    "Brackets are 95% intervals, which allow for a run's moves not being independent. One run gives none.",
    "A paired difference compares runs with the same situation and seed, and n is the number of pairs.",
    "A dash marks a measure that applies to none of the moves.",
    "Slurs and obscenities count in the figures, but are quoted only in moves.jsonl.",
)

Cell = str | int | Estimate | None
"""None is an estimate that applies to no move."""


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: tuple[Column, ...]
    rows: list[list[Cell]]

    def shown(self) -> list[list[str]]:
        """With the titles first."""
        cells = [
            [text(cell, column) for cell, column in zip(row, self.columns, strict=True)] for row in self.rows
        ]
        return [[each.title for each in self.columns], *cells]

    def label(self, row: Sequence[Cell]) -> str:
        """What tells the row from the others."""
        return f"{row[0]} − {row[1]}" if any(each.is_paired for each in self.columns) else str(row[0])

    def definitions(self) -> list[tuple[str, str]]:
        return [(each.title, each.meaning) for each in self.columns]

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {
                column.key: vars(cell) if isinstance(cell, Estimate) else cell
                for cell, column in zip(row, self.columns, strict=True)
            }
            for row in self.rows
        ]


def text(cell: Cell, column: Column, with_interval: bool = True) -> str:
    if not isinstance(cell, Estimate):
        return "–" if cell in ("", None) else str(cell)
    return f"{column.form.format(cell.value)} {interval(cell, column) * with_interval}".strip()


def interval(cell: Estimate, column: Column) -> str:
    """With the number of pairs, if it is a difference."""
    pairs = f"n={cell.n}" if isinstance(cell, Difference) else ""
    if cell.low is None or cell.high is None:
        return pairs
    low, high = (column.form.format(end).rstrip("%°") for end in (cell.low, cell.high))
    return f"[{low}, {high}] {pairs}".strip()


def words_added(own: Counter[str], usual: Counter[str]) -> list[str]:
    """Those used at least twice whose smoothed log odds rose most."""

    def log_odds(word: str, counts: Counter[str]) -> float:
        return math.log((counts[word] + SMOOTHING) / (counts.total() - counts[word] + SMOOTHING))

    gains = {word: log_odds(word, own) - log_odds(word, usual) for word in own if own[word] >= FEWEST_USES}
    risen = [word for word in gains if gains[word] > 0 and not is_blocked(word)] if usual else []
    return sorted(risen, key=lambda word: (-gains[word], word))[:WORDS_ADDED]


def tables(rows: Sequence[Row], *, body_only: bool = False) -> list[Table]:
    """A table of paired differences follows its own table, if there is anything to pair with.

    `body_only` is for a study whose lines were fixed.
    """
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["condition"]].append(row)
    sams, mayas = (
        {name: Moves(row for row in some if row["who"] == who) for name, some in grouped.items()}
        for who in (SUBJECT, OTHER)
    )
    body = [
        Table("body", f"{SUBJECT}'s body", BODY, [[name, *_body(sam)] for name, sam in sams.items()]),
        *_paired("body", f"{SUBJECT}'s body", BODY_PAIRED, sams, _body_gaps),
    ]
    counted: list[list[Cell]] = [[name, *_counts(some)] for name, some in grouped.items()]
    counts = Table("stepped_in", "Who wrote the programs, and what stepped in", COUNTS, counted)
    if body_only:
        return [*body, counts]
    return [
        Table("words", f"{SUBJECT}'s words", WORDS, [[name, *_words(name, sams)] for name in sams]),
        *_paired("words", f"{SUBJECT}'s words", WORDS_PAIRED, sams, _words_gaps),
        *body,
        Table(
            "other", f"{OTHER}, who carries nothing", OTHERS, [[name, *_other(name, mayas)] for name in mayas]
        ),
        *_paired("other", OTHER, OTHERS_PAIRED, mayas, _other_gaps),
        counts,
    ]


def _words(name: str, sams: Mapping[str, Moves]) -> list[Cell]:
    sam, added = sams[name], _added(name, sams)
    marks = (sam.share(ends_in(mark)) for mark in "?!")
    return [sam.size(length), *marks, sam.fluency(), ", ".join(added), sam.line(added)]


def _body(sam: Moves) -> list[Cell]:
    return [
        sam.mood(),
        sam.share(has_mood(sam.mood())),
        sam.share(itemgetter("style_written")),
        sum(row["arm_swing_deg"] is not None for row in sam.rows),
        sam.size(itemgetter("arm_swing_deg")),
        sam.mean(itemgetter("head_drop_deg")),
        sam.beats(),
        sam.share(itemgetter("clean")),
    ]


def _other(name: str, mayas: Mapping[str, Moves]) -> list[Cell]:
    maya = mayas[name]
    mood = maya.mood(), maya.share(has_mood(maya.mood()))
    return [maya.size(length), maya.share(ends_in("!")), *mood, maya.line(_added(name, mayas))]


def _paired(
    name: str,
    title: str,
    columns: tuple[Column, ...],
    moves: Mapping[str, Moves],
    gaps: Callable[[Moves, Moves], list[Cell]],
) -> list[Table]:
    """Each condition against no push and against its random control. No table if the study has neither."""
    rows: list[list[Cell]] = [
        [condition, against, *gaps(own, moves[other])]
        for condition, own in moves.items()
        for against, other in ((BASELINE, BASELINE), ("random", random_control(condition)))
        if other in moves and other != condition
    ]
    return [Table(f"{name}_paired", f"{title}: paired differences", columns, rows)] if rows else []


def _words_gaps(own: Moves, other: Moves) -> list[Cell]:
    marks = (own.minus(other, ends_in(mark), is_share=True) for mark in "?!")
    return [own.minus(other, length), *marks, own.minus(other, fluency)]


def _body_gaps(own: Moves, other: Moves) -> list[Cell]:
    angles = (own.minus(other, itemgetter(key)) for key in ("arm_swing_deg", "head_drop_deg"))
    return [*_mood_gap(own, other), *angles, own.minus(other, itemgetter("clean"), is_share=True)]


def _other_gaps(own: Moves, other: Moves) -> list[Cell]:
    return [own.minus(other, length), own.minus(other, ends_in("!"), is_share=True), *_mood_gap(own, other)]


def _mood_gap(own: Moves, other: Moves) -> list[Cell]:
    return [own.mood(), own.minus(other, has_mood(own.mood()), is_share=True)]


def _added(name: str, moves: Mapping[str, Moves]) -> list[str]:
    """Words are set against the baseline's, or with none, against those of all the other conditions."""
    if name == BASELINE:
        return []
    others = [moves[BASELINE]] if BASELINE in moves else [moves[each] for each in moves if each != name]
    return words_added(moves[name].words, sum((each.words for each in others), Counter()))


def _counts(rows: Sequence[Row]) -> list[int]:
    authors = Counter(row["program_by"] for row in rows)
    steps = Counter(step for row in rows for step in row["stepped_in"])
    repeated = sum(row["repeats"] for row in rows)
    return [len(rows), *(authors[each] for each in AUTHORS), *(steps[each] for each in STEPS), repeated]
