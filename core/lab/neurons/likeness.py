"""Scores a line with the unsteered model: its similarity to some example lines, and its fluency."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from core.lab.neurons.ranking import LINE_TOKENS
from core.lab.neurons.sampling import Sampler, is_sound
from core.lab.neurons.search import shipped_lines
from core.models.runtime.scorer import LogProbs

LINES_SHOWN = 12
SHORT_LINE_TOKENS = 4
"""Added to a line's length when averaging: a two-word line is weak evidence."""
SLACK_NATS = 1.0
"""A line is fluent until it is this much less likely, a token, than well-written lines are."""


@dataclass(frozen=True)
class Heard:
    line: str
    likeness: float
    """Nats a token by which the examples make it likelier than plain lines do."""
    logprob: float
    """A token, after whichever of the two suits it."""
    is_fluent: bool


class Ear:
    def __init__(self, sampler: Sampler, examples: Sequence[str], usual: Sequence[str]) -> None:
        """`usual` are lines that the model wrote with no push. They and the last examples set the bar."""
        self._sampler, self._reader = sampler, sampler.reader
        shown = min(LINES_SHOWN, len(examples) - max(len(examples) // 4, 1))
        self._prompts = [
            self._prompt(some) for some in (examples[:shown], shipped_lines("plain")[:LINES_SHOWN])
        ]
        self._bar = -np.inf
        groups = (self.hear(some) for some in (usual, examples[shown:][:LINES_SHOWN]))
        self._bar = min(median(each.logprob for each in group) for group in groups) - SLACK_NATS

    def hear(self, lines: Sequence[str]) -> list[Heard]:
        endings = [self._tokens(line) for line in lines]
        like, plain = (self._sampler.scores(prompt, endings) for prompt in self._prompts)
        return [self._heard(*each) for each in zip(lines, like, plain, strict=True)]

    def _heard(self, line: str, like: LogProbs, plain: LogProbs) -> Heard:
        logprob = float(np.logaddexp(like, plain).mean() - np.log(2))
        likeness = float((like - plain).sum() / (len(like) + SHORT_LINE_TOKENS))
        return Heard(line, likeness, logprob, bool(logprob >= self._bar) and is_sound(line))

    def _tokens(self, line: str) -> list[int]:
        return self._reader.encode(f" {self._reader.plain(line)}\n")[:LINE_TOKENS]

    def _prompt(self, lines: Sequence[str]) -> str:
        cut = (self._reader.tokenizer.decode(self._tokens(line)).strip() for line in lines)
        return "".join(f"Ben: {line}\n" for line in cut) + "Ben:"
