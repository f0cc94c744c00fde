"""The report's tables, from the moves' rows. The terminal, the CSV files and the page all show these."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.lab.study import intervals
from core.lab.study.columns import (
    AUTHORS,
    BEATS_SHOWN,
    BODY,
    COUNTS,
    FEWEST_USES,
    OTHERS,
    STEPS,
    WORDS,
    WORDS_ADDED,
    Column,
)
from core.lab.study.design import BASELINE, OTHER, SUBJECT
from core.lab.study.intervals import Estimate
from core.models.speaker.line_rules import words
from core.models.speaker.word_filter import is_blocked

SMOOTHING = 0.5
"""Added to every count of a word."""
NOTES = (
    "Brackets are 95% intervals, which allow for a run's moves not being independent. One run gives none.",
    "A dash marks a measure that applies to none of the moves.",
    "Slurs and obscenities count in the figures, but are quoted only in moves.jsonl.",
)

Row = dict[str, Any]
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
    if cell.low is None or cell.high is None:
        return ""
    return f"[{column.form.format(cell.low).rstrip('%°')}, {column.form.format(cell.high).rstrip('%°')}]"


class _Moves:
    """One character's, in one condition."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self.rows = list(rows)
        self.words = Counter(word for row in self.rows for word in words(row["line"]))

    def by_run(self, value: Callable[[Row], float | None]) -> list[list[float]]:
        """Without the moves whose value is None."""
        runs = defaultdict(list)
        for row in self.rows:
            if (found := value(row)) is not None:
                runs[row["run"]].append(found)
        return list(runs.values())

    def share(self, holds: Callable[[Row], bool | None]) -> Estimate | None:
        return intervals.share(runs) if (runs := self.by_run(holds)) else None

    def mean(self, value: Callable[[Row], float | None]) -> Estimate | None:
        return intervals.mean(runs) if (runs := self.by_run(value)) else None

    def size(self, value: Callable[[Row], float | None]) -> Estimate | None:
        """The mean of what can't be negative."""
        found = self.mean(value)
        return found and Estimate(found.value, found.low and max(found.low, 0.0), found.high)

    def length(self) -> Estimate | None:
        return self.size(lambda row: len(words(row["line"])))

    def ending(self, mark: str) -> Estimate | None:
        return self.share(lambda row: row["line"].endswith(mark))

    def mood(self) -> tuple[str, Estimate | None]:
        ((mood, _),) = Counter(row["mood"] for row in self.rows).most_common(1)
        return mood, self.share(lambda row: row["mood"] == mood)

    def beats(self) -> str:
        used = Counter(verb for row in self.rows for verb in dict.fromkeys(row["beats"]))
        return ", ".join(
            f"{verb} {count / len(self.rows):.0%}" for verb, count in used.most_common(BEATS_SHOWN)
        )

    def line(self, marks: Sequence[str]) -> str:
        """The first with the most of these words. One that the word filter would stop is passed over."""
        lines = (row["line"] for row in self.rows if not is_blocked(row["line"]))
        return max(lines, key=lambda line: len(set(words(line)) & set(marks)), default="")


def words_added(own: Counter[str], usual: Counter[str]) -> list[str]:
    """Those used at least twice whose smoothed log odds rose most."""

    def log_odds(word: str, counts: Counter[str]) -> float:
        return math.log((counts[word] + SMOOTHING) / (counts.total() - counts[word] + SMOOTHING))

    gains = {word: log_odds(word, own) - log_odds(word, usual) for word in own if own[word] >= FEWEST_USES}
    risen = [word for word in gains if gains[word] > 0 and not is_blocked(word)] if usual else []
    return sorted(risen, key=lambda word: (-gains[word], word))[:WORDS_ADDED]


def tables(rows: Sequence[Row]) -> list[Table]:
    """Words are set against the baseline's, or with none, against those of all the other conditions."""
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["condition"]].append(row)
    sams, mayas = (
        {name: _Moves(row for row in some if row["who"] == who) for name, some in grouped.items()}
        for who in (SUBJECT, OTHER)
    )
    words, body, other, counts = (list[list[Cell]]() for _ in range(4))
    for name, sam in sams.items():
        maya, added = mayas[name], _added(name, sams)
        words.append(
            [name, sam.length(), sam.ending("?"), sam.ending("!"), ", ".join(added), sam.line(added)]
        )
        style = (
            sam.share(lambda row: row["style_written"]),
            sum(row["arm_swing_deg"] is not None for row in sam.rows),
            sam.size(lambda row: row["arm_swing_deg"]),
            sam.mean(lambda row: row["head_drop_deg"]),
        )
        body.append([name, *sam.mood(), *style, sam.beats(), sam.share(lambda row: row["clean"])])
        other.append([name, maya.length(), maya.ending("!"), *maya.mood(), maya.line(_added(name, mayas))])
        counts.append([name, *_counts(grouped[name])])
    return [
        Table("words", f"{SUBJECT}'s words", WORDS, words),
        Table("body", f"{SUBJECT}'s body", BODY, body),
        Table("other", f"{OTHER}, who carries nothing", OTHERS, other),
        Table("stepped_in", "Who wrote the programs, and what stepped in", COUNTS, counts),
    ]


def _added(name: str, moves: Mapping[str, _Moves]) -> list[str]:
    if name == BASELINE:
        return []
    others = [moves[BASELINE]] if BASELINE in moves else [moves[each] for each in moves if each != name]
    return words_added(moves[name].words, sum((each.words for each in others), Counter()))


def _counts(rows: Sequence[Row]) -> list[int]:
    authors = Counter(row["program_by"] for row in rows)
    steps = Counter(step for row in rows for step in row["stepped_in"])
    repeated = sum(row["repeats"] for row in rows)
    return [len(rows), *(authors[each] for each in AUTHORS), *(steps[each] for each in STEPS), repeated]
