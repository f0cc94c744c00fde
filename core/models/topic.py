"""Which words belong to a scene's subject, by the model's own account. Unaided, it drifts off them."""

from functools import cached_property

import numpy as np

from core.models.prompt import Page
from core.models.reader import LogProbs, Reader

NO_SUBJECT = ("A room.", "Two people meet.", "Ruth has something to tell Owen.")
GAIN_RANGE = (2.0, 3.5)
"""Nats over its usual level at which a word starts to count, and counts in full."""
RAREST = -10.0
"""The log-probability under which a gain is only noise."""
SHORTEST_WORD = 3
ON_SUBJECT, ADRIFT = 0.5, 2.0
"""With no word of the first pull in the last two lines, as at the start, all pull this many times harder."""


class TopicReader:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def pull(self, page: Page) -> LogProbs:
        """For each token, from 0: how far it is a word of the subject that the last lines have not used.

        A stage direction that nobody has yet answered is the subject; otherwise the situation is.
        """
        fresh = [entry for entry in page.heard[-2:] if isinstance(entry, str)]
        logprobs = self._words_of(fresh[-1] if fresh else page.cue.situation)
        pull = np.interp(logprobs - self._usual, GAIN_RANGE, (0, 1)) * (logprobs > RAREST) * self._is_word
        said = self._reader.encode(
            "".join(f" {self._reader.plain(move.line)}" for move in page.moves[-2:]).lower()
        )
        if fresh or pull[said].max(initial=0) < ON_SUBJECT:
            pull *= ADRIFT
        pull[said] = 0
        return pull.astype(np.float32)

    def _words_of(self, subject: str) -> LogProbs:
        return self._reader.read(
            [f"{self._reader.plain(subject)}\nWords that go with this scene: the"]
        ).logprobs[0]

    @cached_property
    def _usual(self) -> LogProbs:
        return np.logaddexp.reduce([self._words_of(each) for each in NO_SUBJECT]) - np.log(len(NO_SUBJECT))

    @cached_property
    def _is_word(self) -> LogProbs:
        """Tokens that start a common word. Given names too, the model would invent people and places."""
        tokens = self._reader.tokenizer.convert_ids_to_tokens(list(range(len(self._usual))))
        # Tokenizers write a leading space as one of these two signs.
        return np.array(
            [
                bool(each) and each[0] in "Ġ▁" and each[1:].islower() and len(each) > SHORTEST_WORD
                for each in tokens
            ],
            np.float32,
        )
