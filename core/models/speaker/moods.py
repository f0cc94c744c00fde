"""How the model hears a line: the mood in which it was said, and the mood that it stirs in a listener."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from core.models.personas.push import NO_PUSH, Push
from core.models.runtime.scorer import Context, LogProbs, Prompt, Reader

WORDS = {
    "neutral": "fine calm neutral",
    "sleepy": "sleepy tired",
    "sneaky": "sneaky mischievous suspicious",
    "exhausted": "exhausted weary",
    "sad": "sad unhappy sorry gloomy",
    "confident": "confident sure bold",
    "nervous": "nervous anxious scared",
    "angry": "angry annoyed mad rude",
    "happy": "happy excited eager",
    "proud": "proud triumphant",
}
"""A few words for each mood, since a push can favour any single word by accident."""
NEUTRAL_MARGIN = 1.5
"""Nats that a mood must gain over its usual level before it beats neutral."""
FLAT_LINES = (
    "The bus comes at ten.",
    "It is on the second shelf.",
    "I had toast this morning.",
    "The door is on the left.",
    "We need some more paper.",
    "That one is blue.",
)
"""Lines with no feeling in them, which show how likely each word is anyway."""
SILENCE = "..."
SOUNDS = " she said. She sounded very"
STIRS = " she said. He felt very"
"""All that is read under a listener's push. The line itself is still in the cache, as the speaker read it."""


def quoted(reader: Reader, line: str) -> str:
    """The mood's prompt and the actions' both open with this part, so it is read once."""
    return f'"{reader.plain(line) or SILENCE}"'


def mood_prompt(reader: Reader, line: str) -> Prompt:
    return [quoted(reader, line), SOUNDS]


def mood_tokens(reader: Reader) -> list[list[int]]:
    """Of each mood's words."""
    return [[reader.encode(f" {word}")[0] for word in each.split()] for each in WORDS.values()]


class MoodReader:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._tokens = reader, mood_tokens(reader)

    def moods(self, line: str, push: Push) -> dict[str, float]:
        """Each mood's probability, likeliest first."""
        return _ranked(self._logprobs(line, push), self.bars)

    def stirred(self, line: str, push: Push, listeners: Sequence[Push]) -> list[dict[str, float]]:
        """The same for each listener's push, of a line that was said under `push`."""
        read = {each: self._felt(line, push, each) for each in dict.fromkeys(listeners)}
        return [_ranked(read[each], self.listeners_bars) for each in listeners]

    @cached_property
    def bars(self) -> LogProbs:
        """The level that each mood's words are measured from."""
        return self._usual(SOUNDS, lambda line: self._logprobs(line, NO_PUSH))

    @cached_property
    def listeners_bars(self) -> LogProbs:
        return self._usual(STIRS, lambda line: self._felt(line, NO_PUSH, NO_PUSH))

    def _usual(self, question: str, read: Callable[[str], LogProbs]) -> LogProbs:
        def measure() -> list[float]:
            return np.mean([read(line) for line in FLAT_LINES], axis=0).tolist()

        on = [*self._reader.parts([*FLAT_LINES, question]), *self._tokens]
        usual = np.array(self._reader.histories.measured(on, measure), dtype=np.float32)
        usual[0] -= NEUTRAL_MARGIN
        return usual

    def _logprobs(self, line: str, push: Push) -> LogProbs:
        return self._by_mood(self._reader.read(mood_prompt(self._reader, line), push))

    def _felt(self, line: str, push: Push, listener: Push) -> LogProbs:
        context = replace(self._reader.read([quoted(self._reader, line)], push), push=listener)
        self._reader.feed(context, [self._reader.encode(STIRS)])
        return self._by_mood(context)

    def _by_mood(self, context: Context) -> LogProbs:
        return np.array([context.logprobs[0][tokens].mean() for tokens in self._tokens])


def _ranked(logprobs: LogProbs, bars: LogProbs) -> dict[str, float]:
    gains = logprobs.astype(float) - bars
    shares = np.exp(gains - gains.max())
    ranked = sorted(zip(WORDS, shares / shares.sum(), strict=True), key=lambda pair: -pair[1])
    return {mood: float(share) for mood, share in ranked}
