"""Samples lines for a fixed situation under a push, with the speaker's prompt but without its guards."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from core.base.progress import finish
from core.lab.neurons.search import Moment
from core.models.messages.requests import MIN_P, TEMPERATURE, Cue, Member
from core.models.personas.push import Push
from core.models.runtime.decoder import Decoder, Draft, Sampling
from core.models.runtime.scorer import LogProbs
from core.models.speaker import line_rules
from core.models.speaker.moods import MoodReader
from core.models.speaker.pages import page_maker
from core.models.speaker.prompt import Page
from core.world.move import Move
from grammars.move import line_grammar

CAST = (Member("sam", "Sam"), Member("maya", "Maya"))
ENOUGH_WORDS, TOO_MANY_WORDS = 10, 15
"""To save time, a line ends with its sentence from the first count, and is hurried from the second."""
HURRY_NATS = 1.5
LINES_KEPT = 64
"""So many draws are remembered: every persona has the same ones with no push."""


class Sampler:
    def __init__(self, decoder: Decoder) -> None:
        self.reader, self._decoder = decoder.reader, decoder
        self._page, self._moods = page_maker(decoder), MoodReader(self.reader)
        self._stops = [self.reader.encode(f"a{stop}")[-1] for stop in ".!?"]
        self.lines = lru_cache(LINES_KEPT)(self._lines)
        self._scores: dict[tuple[str, tuple[int, ...]], LogProbs] = {}

    def page(self, moment: Moment) -> Page:
        situation, heard = moment
        cue = Cue(situation, CAST, "sam", (Move("maya", "sam", "sam", heard),), time_s=4)
        return self._page(cue)

    def _lines(self, moment: Moment, push: Push, count: int, seed: int = 0) -> list[str]:
        """A seed draws the same numbers under any push."""
        page, seeds = self.page(moment), [(seed, number) for number in range(count)]
        closing = self.reader.encode(f"a{page.closing}")[-1]
        sampling = Sampling(TEMPERATURE, MIN_P, partial(self._end, closing))
        drafts = self._decoder.draw(
            page.prompt(), line_grammar((), page.lead, page.closing), seeds, push, sampling
        )
        return [page.split(each.text)[1] for each in finish(drafts)]

    def scores(self, prompt: str, endings: Sequence[Sequence[int]]) -> list[LogProbs]:
        """With no push. Each is read once: doses and personas share many of their lines."""
        keys = [(prompt, tuple(each)) for each in endings]
        if new := [key for key in dict.fromkeys(keys) if key not in self._scores]:
            self._scores |= zip(new, self.reader.score([prompt], [each for _, each in new]), strict=True)
        return [self._scores[key] for key in keys]

    def moods(self, said: Sequence[str], push: Push) -> list[dict[str, float]]:
        return [self._moods.moods(line, push) for line in said]

    def _end(self, closing: int, draft: Draft, logprobs: LogProbs) -> LogProbs:
        count = len(draft.text.split())
        if count >= ENOUGH_WORDS and draft.text.endswith((".", "!", "?")):
            logprobs[np.arange(len(logprobs)) != closing] = -np.inf
        elif count > TOO_MANY_WORDS:
            logprobs[self._stops] += HURRY_NATS * (count - TOO_MANY_WORDS)
        return logprobs


def is_sound(line: str) -> bool:
    """Whether it neither stutters nor breaks off."""
    return line_rules.fault(line, (), CAST[0].name) in ("", line_rules.OWN_NAME)
