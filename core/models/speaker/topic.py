"""Which words belong to a scene's subject, by the model's own account, and which the scene has worn out.

Unaided, a small model either drifts off the subject or circles one word of it.
"""

from collections import Counter
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.models.runtime.scorer import LogProbs, Reader
from core.models.speaker.line_rules import words
from core.models.speaker.prompt import Page

NO_SUBJECT = ("A room.", "Two people meet.", "Ruth has something to tell Owen.")
GAIN_RANGE = (2.0, 3.5)
"""Nats over its usual level at which a word starts to count, and counts in full."""
RAREST = -10.0
"""The log-probability under which a gain is only noise."""
ON_SUBJECT, ADRIFT = 0.5, 2.0
"""With no word of the first pull in the last two lines, as at the start, all pull this many times harder."""
SHORTEST_WORD, STEM_LETTERS = 3, 4
WORN_PER_LINE = 0.7
"""How a word repels for each recent line that holds it, after the first."""
_EVERYDAY = """
the and but for not you are was can did had has her him his how its our out she who why all any get got now
too yes that this what when where with have your they them then there here were will would could should about
one from been some know want going don didn isn doesn won
"""
"""Words that never wear out."""


def _stem(word: str) -> str:
    return word.partition("'")[0][:STEM_LETTERS]


class TopicReader:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._everyday = {_stem(word) for word in _EVERYDAY.split()}

    def pull(self, page: Page) -> LogProbs:
        """For each token: about 1 if it starts a fresh word of the subject, and under 0 if a worn one.

        A stage direction that nobody has yet answered is the subject; otherwise the situation is.
        """
        news = [entry for entry in page.heard[-2:] if isinstance(entry, str)]
        logprobs = self._words_of(news[-1] if news else page.cue.situation)
        pull = (
            np.interp(logprobs - self._usual, GAIN_RANGE, (0, 1)) * (logprobs > RAREST) * (self._stems != "")
        )
        said = [{_stem(word) for word in words(move.line)} - self._everyday for move in page.moves]
        lately = np.isin(self._stems, list(set().union(*said[-2:])))
        if news or pull[lately].max(initial=0) < ON_SUBJECT:
            pull *= ADRIFT
        for stem, count in Counter(stem for line in said for stem in line).items():
            if len(stem) >= SHORTEST_WORD and page.cue.guards.repeat_guard:
                pull[self._stems == stem] = -WORN_PER_LINE * (count - 1)
        return pull.astype(np.float32)

    def _words_of(self, subject: str) -> LogProbs:
        prompt = f"{self._reader.plain(subject)}\nWords that go with this scene: the"
        return self._reader.read([prompt]).logprobs[0]

    @cached_property
    def _usual(self) -> LogProbs:
        return np.logaddexp.reduce([self._words_of(each) for each in NO_SUBJECT]) - np.log(len(NO_SUBJECT))

    @cached_property
    def _stems(self) -> NDArray[np.str_]:
        """Of each token that starts a common word. Given names too, the model would invent people."""
        tokens = self._reader.tokenizer.convert_ids_to_tokens(list(range(len(self._usual))))
        # Tokenizers write a leading space as one of these two signs.
        starts = (each[1:] if each and each[0] in "Ġ▁" else "" for each in tokens)
        return np.array(
            [_stem(each) if each.islower() and len(each) >= SHORTEST_WORD else "" for each in starts]
        )
