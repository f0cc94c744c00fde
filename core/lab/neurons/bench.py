"""Has the model answer a fixed moment under a push, with the speaker's own prompt and none of its guards."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from core.lab.neurons.search import Moment
from core.models import lines
from core.models.cue import MIN_P, TEMPERATURE, Cue, Member
from core.models.decoder import Decoder, Draft, Sampling
from core.models.moods import MoodReader
from core.models.prompt import Page, frames
from core.models.push import Push
from core.models.reader import LogProbs, Prompt
from core.scene.events import finish
from core.scene.move import Move
from grammars.move import line_grammar

CAST = (Member("sam", "Sam"), Member("maya", "Maya"))
ENOUGH_WORDS, TOO_MANY_WORDS = 10, 15
"""To save time, a line ends with its sentence from the first count, and is hurried from the second."""
HURRY_NATS = 1.5
LINES_KEPT = 64
"""So many draws are remembered: every persona has the same ones with no push."""


class Bench:
    def __init__(self, decoder: Decoder) -> None:
        self.reader, self._decoder = decoder.reader, decoder
        self._frames, self._moods = frames(self.reader), MoodReader(self.reader)
        self._newline = self.reader.encode("a\n")[-1]
        self._stops = [self.reader.encode(f"a{stop}")[-1] for stop in ".!?"]
        self.lines = lru_cache(LINES_KEPT)(self._lines)

    def prompt(self, moment: Moment) -> Prompt:
        situation, heard = moment
        cue = Cue(situation, CAST, "sam", (Move("maya", "sam", "sam", heard),), time_s=4)
        return Page(cue, self.reader, self._frames).prompt()

    def _lines(self, moment: Moment, push: Push, count: int, seed: int = 0) -> list[str]:
        """A seed draws the same numbers under any push."""
        prompt, seeds = self.prompt(moment), [(seed, number) for number in range(count)]
        drafts = self._decoder.draw(
            prompt, line_grammar(), seeds, push, Sampling(TEMPERATURE, MIN_P, self._end)
        )
        return [" ".join(each.text.split()) for each in finish(drafts)]

    def moods(self, said: Sequence[str], push: Push) -> list[dict[str, float]]:
        return [self._moods.moods(line, push) for line in said]

    def _end(self, draft: Draft, logprobs: LogProbs) -> LogProbs:
        count = len(draft.text.split())
        if count >= ENOUGH_WORDS and draft.text.endswith((".", "!", "?")):
            logprobs[np.arange(len(logprobs)) != self._newline] = -np.inf
        elif count > TOO_MANY_WORDS:
            logprobs[self._stops] += HURRY_NATS * (count - TOO_MANY_WORDS)
        return logprobs


def is_sound(line: str) -> bool:
    """Whether it neither stutters nor breaks off."""
    return lines.fault(line, (), CAST[0].name) in ("", lines.OWN_NAME)
