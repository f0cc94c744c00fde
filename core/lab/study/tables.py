"""The report's tables, from the moves' rows. The terminal, the CSV files and the page all show these."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.lab.study import intervals
from core.lab.study.design import BASELINE, GUARDS, OTHER, SUBJECT
from core.lab.study.intervals import Estimate
from core.models.lines import words
from core.models.word_filter import is_blocked

SMOOTHING = 0.5
"""Added to every count of a word."""
WORDS_ADDED, FEWEST_USES, BEATS_SHOWN = 4, 2, 3
AUTHORS = ("model", "guided", "planner")
STEPS = (*GUARDS, "length_limit")
NOTES = (
    "Brackets are 95% intervals, which allow for a run's moves not being independent. One run gives none.",
    "Clean clips are first takes that pass every check.",
    "A style is mixed from the mood, except on qwen. A value that it leaves out counts as neutral.",
    "Slurs and obscenities count in the figures, but are quoted only in moves.jsonl.",
)

Row = dict[str, Any]
Cell = str | int | Estimate


@dataclass(frozen=True)
class Column:
    key: str
    title: str
    form: str = ""
    """Of its estimates. A column with none holds text or counts."""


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
        return "–" if cell == "" else str(cell)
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

    def by_run(self, value: Callable[[Row], float]) -> list[list[float]]:
        runs = defaultdict(list)
        for row in self.rows:
            runs[row["run"]].append(value(row))
        return list(runs.values())

    def share(self, holds: Callable[[Row], bool]) -> Estimate:
        return intervals.share(self.by_run(holds))

    def mean(self, name: str) -> Estimate:
        return intervals.mean(self.by_run(lambda row: row[name]))

    def size(self, value: Callable[[Row], float]) -> Estimate:
        """The mean of what can't be negative."""
        found = intervals.mean(self.by_run(value))
        return Estimate(found.value, found.low and max(found.low, 0.0), found.high)

    def length(self) -> Estimate:
        return self.size(lambda row: len(words(row["line"])))

    def ending(self, mark: str) -> Estimate:
        return self.share(lambda row: row["line"].endswith(mark))

    def mood(self) -> tuple[str, Estimate]:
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


_CONDITION, _SHARE = Column("condition", f"{SUBJECT} carries"), "{:.0%}"
_LENGTH, _SHOUTS = (
    Column("words_a_line", "Words a line", "{:.1f}"),
    Column("exclamations", "Exclamations", _SHARE),
)
_MOOD = Column("mood", "Plan's mood"), Column("mood_share", "Its share", _SHARE)
_LINE = Column("line", "A line")
_WORDS = (
    _LENGTH,
    Column("questions", "Questions", _SHARE),
    _SHOUTS,
    Column("words_added", "Words it adds"),
    _LINE,
)
_BODY = (
    *_MOOD,
    Column("style_written", "Style written", _SHARE),
    Column("arm_swing", "Arm swing", "{:.2f}"),
    Column("head_drop_deg", "Head drop", "{:.1f}°"),
    Column("beats", "Beats most used"),
    Column("clean_clips", "Clean clips", _SHARE),
)
_COUNTS = (
    Column("moves", "Moves"),
    *(Column(f"by_{each}", f"By {each}") for each in AUTHORS),
    *(Column(each, each.replace("_", " ").capitalize()) for each in STEPS),
    Column("repeated_lines", "Repeated lines"),
)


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
            sam.size(lambda row: row["arm_swing"]),
            sam.mean("head_drop_deg"),
        )
        body.append([name, *sam.mood(), *style, sam.beats(), sam.share(lambda row: row["clean"])])
        other.append([name, maya.length(), maya.ending("!"), *maya.mood(), maya.line(_added(name, mayas))])
        counts.append([name, *_counts(grouped[name])])
    return [
        Table("words", f"{SUBJECT}'s words", (_CONDITION, *_WORDS), words),
        Table("body", f"{SUBJECT}'s body", (_CONDITION, *_BODY), body),
        Table("other", f"{OTHER}, who carries nothing", (_CONDITION, _LENGTH, _SHOUTS, *_MOOD, _LINE), other),
        Table("stepped_in", "Who wrote the programs, and what stepped in", (_CONDITION, *_COUNTS), counts),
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
