"""One character's moves in one condition, and the figures that are estimated from them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Any

from core.lab.study import intervals
from core.lab.study.columns import BEATS_SHOWN
from core.lab.study.intervals import Difference, Estimate
from core.models.speaker.line_rules import words
from core.models.speaker.word_filter import is_blocked

Row = dict[str, Any]
Measure = Callable[[Row], float | None]
"""None where it does not apply to the move."""


def length(row: Row) -> int:
    return len(words(row["line"]))


def ends_in(mark: str) -> Measure:
    return lambda row: row["line"].endswith(mark)


def has_mood(mood: str) -> Measure:
    return lambda row: row["mood"] == mood


def fluency(row: Row) -> float | None:
    """The mean log-probability of the line's tokens with no push, as recorded while the line was written."""
    drawn = [each for each in row["logprobs_unpushed"] if each is not None]
    return fmean(drawn) if drawn else None


class Moves:
    def __init__(self, rows: Iterable[Row]) -> None:
        self.rows = list(rows)
        self.words = Counter(word for row in self.rows for word in words(row["line"]))

    def by_run(self, measure: Measure) -> dict[tuple[int, int], list[float]]:
        """By situation and seed, without the moves that the measure does not apply to."""
        runs = defaultdict(list)
        for row in self.rows:
            if (found := measure(row)) is not None:
                runs[row["situation"], row["seed"]].append(found)
        return dict(runs)

    def share(self, measure: Measure) -> Estimate | None:
        return intervals.share(list(runs.values())) if (runs := self.by_run(measure)) else None

    def mean(self, measure: Measure) -> Estimate | None:
        return intervals.mean(list(runs.values())) if (runs := self.by_run(measure)) else None

    def size(self, measure: Measure) -> Estimate | None:
        """The mean of what can't be negative."""
        found = self.mean(measure)
        return found and Estimate(found.value, found.low and max(found.low, 0.0), found.high)

    def fluency(self) -> Estimate | None:
        """A log-probability can't be positive."""
        found = self.mean(fluency)
        return found and Estimate(found.value, found.low, found.high and min(found.high, 0.0))

    def minus(self, other: "Moves", measure: Measure, *, is_share: bool = False) -> Difference | None:
        """Over the situations and seeds in which the measure applies to both."""
        own, theirs = self.by_run(measure), other.by_run(measure)
        gaps = [fmean(own[run]) - fmean(theirs[run]) for run in own if run in theirs]
        estimate = intervals.share_difference if is_share else intervals.difference
        return estimate(gaps) if gaps else None

    def mood(self) -> str:
        """The commonest."""
        return Counter(row["mood"] for row in self.rows).most_common(1)[0][0]

    def beats(self) -> str:
        used = Counter(verb for row in self.rows for verb in dict.fromkeys(row["beats"]))
        return ", ".join(
            f"{verb} {count / len(self.rows):.0%}" for verb, count in used.most_common(BEATS_SHOWN)
        )

    def line(self, marks: Sequence[str]) -> str:
        """The first with the most of these words. One that the word filter would stop is passed over."""
        lines = (row["line"] for row in self.rows if not is_blocked(row["line"]))
        return max(lines, key=lambda line: len(set(words(line)) & set(marks)), default="")
