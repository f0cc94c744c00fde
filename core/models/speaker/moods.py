"""How the speaker's own model, under the speaker's push, hears the line that it just said."""

from functools import cached_property

import numpy as np

from core.models.personas.push import NO_PUSH, Push
from core.models.runtime.scorer import LogProbs, Prompt, Reader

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


def quoted(reader: Reader, line: str) -> str:
    """The mood's prompt and the actions' both open with this part, so it is read once."""
    return f'"{reader.plain(line) or SILENCE}"'


def mood_prompt(reader: Reader, line: str) -> Prompt:
    return [quoted(reader, line), " she said. She sounded very"]


def mood_tokens(reader: Reader) -> list[list[int]]:
    """Of each mood's words."""
    return [[reader.encode(f" {word}")[0] for word in each.split()] for each in WORDS.values()]


class MoodReader:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._tokens = reader, mood_tokens(reader)

    def moods(self, line: str, push: Push) -> dict[str, float]:
        """Each mood's probability, likeliest first."""
        gains = self._logprobs(line, push).astype(float) - self.bars
        shares = np.exp(gains - gains.max())
        ranked = sorted(zip(WORDS, shares / shares.sum(), strict=True), key=lambda pair: -pair[1])
        return {mood: float(share) for mood, share in ranked}

    @cached_property
    def bars(self) -> LogProbs:
        """The level that each mood's words are measured from."""
        prompts = [part for line in FLAT_LINES for part in mood_prompt(self._reader, line)]

        def measure() -> list[float]:
            return np.mean([self._logprobs(line, NO_PUSH) for line in FLAT_LINES], axis=0).tolist()

        on = [*self._reader.parts(prompts), *self._tokens]
        usual = np.array(self._reader.histories.measured(on, measure), dtype=np.float32)
        usual[0] -= NEUTRAL_MARGIN
        return usual

    def _logprobs(self, line: str, push: Push) -> LogProbs:
        logprobs = self._reader.read(mood_prompt(self._reader, line), push).logprobs[0]
        return np.array([logprobs[tokens].mean() for tokens in self._tokens])
