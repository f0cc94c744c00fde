"""Makes turns as `director run` does, and splits each move's time into its stages."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchmarks.peers.passes import Pass, recorded
from core import Production, Take
from core.models.messages.requests import Cue, Tinted, Token, Verdict
from core.scene.record.events import Accepted, Kept, Moods, Planned, Spoke

FIRST_WORD, AFTER_MODEL = "first word", "compile, check, save"
ENDS = {
    Verdict: "line",
    Tinted: "tints",
    Spoke: "actions",
    Moods: "mood",
    Planned: "program",
    Kept: AFTER_MODEL,
    Accepted: AFTER_MODEL,
}
"""The stage that each event ends."""
STAGES = tuple(dict.fromkeys(ENDS.values()))


@dataclass(frozen=True)
class TimedMove:
    """All that led to an accepted take, with any rejected ones. Moments are by `time.monotonic`."""

    take: Take
    cue: Cue
    began: float
    first_word: float
    ends: list[tuple[float, str]]
    passes: list[Pass]

    @property
    def seconds(self) -> float:
        return self.ends[-1][0] - self.began

    def stages(self) -> Counter[str]:
        """The seconds of each, and those to the first word."""
        seconds, last = Counter({FIRST_WORD: self.first_word - self.began}), self.began
        for moment, stage in self.ends:
            seconds[stage] += moment - last
            last = moment
        return seconds

    def by_stage(self, amounts: Sequence[float]) -> Counter[str]:
        """An amount for each pass, summed as `stages` are."""
        sums = Counter[str]()
        for each, amount in zip(self.passes, amounts, strict=True):
            sums[next(stage for moment, stage in self.ends if moment >= each.ended)] += amount
            sums[FIRST_WORD] += amount * (each.ended <= self.first_word)
        return sums


def timed_moves(production: Production, turns: int) -> Iterator[TimedMove]:
    """The model must be `Overheard`, and recording. The caller's time between two moves is not counted."""
    models, began, words, ends = production.lend_model(), time.monotonic(), [], []
    for event in production.run(turns):
        now = time.monotonic()
        if isinstance(event, Token) and event.text.strip():
            words.append(now)
        if type(event) in ENDS:
            ends.append((now, ENDS[type(event)]))
        if isinstance(event, Accepted):
            # The next move's time includes the commit of a turn.
            yield TimedMove(event.take, models.cue, began, words[0], ends, recorded(models))
            began, words, ends = time.monotonic(), [], []
