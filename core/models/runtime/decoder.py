"""Samples several drafts at once under a grammar. One decoder serves every model and every grammar."""

import codecs
import math
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from operator import itemgetter

import llguidance
import llguidance.hf
import numpy as np
from outlines.types.dsl import Term, to_regex

from core.base.errors import DirectorError
from core.models.messages.requests import Token
from core.models.personas.push import NO_PUSH, Push
from core.models.runtime.lora import Lora
from core.models.runtime.scorer import Context, LogProbs, Prompt, Reader

LEAST = 1e-30
"""Stands in for a probability of 0, which has no logarithm."""
MAX_VETOES = 200
"""For one token. The last is kept anyway, so whoever vetoes must also check the finished draft."""


@dataclass
class Draft:
    text: str = ""
    tokens: list[int] = field(default_factory=list)
    logprobs: dict[int, float] = field(default_factory=dict)
    """The model's own, by place in `tokens`, for those that the grammar did not force."""
    unpushed: dict[int, float] = field(default_factory=dict)
    """The same from the unpushed twin, if there is one."""


@dataclass(frozen=True)
class Sampling:
    temperature: float = 0.0
    """0 is greedy."""
    min_p: float = 0.0
    """Tokens less likely than this share of the likeliest one are never drawn."""
    reweigh: Callable[[Draft, LogProbs], LogProbs] | None = None
    """Changes the next token's log-probabilities. It can't allow what the grammar forbids."""
    veto: Callable[[str], bool] | None = None
    """Given a draft's text with the token just drawn: whether to draw another instead."""


GREEDY = Sampling()


class _Row:
    """One draft being written, with its own place in the grammar and its own random numbers."""

    def __init__(self, number: int, matcher: llguidance.LLMatcher, seed: Sequence[int]) -> None:
        self.number, self.matcher, self.draft = number, matcher, Draft()
        self.random = np.random.default_rng([part % 2**64 for part in seed])
        self.unread: list[int] = []
        # A token may end in the middle of a character.
        self.characters = codecs.getincrementaldecoder("utf-8")(errors="replace")

    def choose(self, logprobs: LogProbs, sampling: Sampling, spell: Callable[[list[int]], str]) -> int:
        bits = np.frombuffer(self.matcher.compute_bitmask(), np.uint8)
        allowed = np.unpackbits(bits, count=len(logprobs), bitorder="little").view(bool)
        scores = np.where(allowed, logprobs, -np.inf)
        if sampling.reweigh:
            reweighed = np.where(allowed, sampling.reweigh(self.draft, scores.copy()), -np.inf)
            scores = reweighed if np.isfinite(reweighed).any() else scores
        # Gumbel noise, the same for a seed under any push: two doses part only where they must.
        draws = self.random.random(len(scores), np.float32) if sampling.temperature else None
        for _ in range(MAX_VETOES):
            token = int(scores.argmax())
            if draws is not None:
                likely = np.flatnonzero(scores >= scores[token] + math.log(sampling.min_p or LEAST))
                noise = -np.log(-np.log(draws[likely] + LEAST)) * sampling.temperature
                token = int(likely[(scores[likely] + noise).argmax()])
            scores[token] = -np.inf
            vetoed = sampling.veto and sampling.veto(self.draft.text + spell([token]))
            if not vetoed or not np.isfinite(scores).any():
                break
        return token


class Decoder:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        size = max(reader.network.vocabulary, len(reader.tokenizer))
        self._vocabulary = llguidance.hf.from_tokenizer(reader.tokenizer, n_vocab=size)

    def draw(
        self,
        prompt: Prompt,
        grammar: Term,
        seeds: Sequence[Sequence[int]],
        push: Push = NO_PUSH,
        sampling: Sampling = GREEDY,
        shifts: bool = False,
        *,
        lora: Lora | None = None,
        guess: str | None = None,
        span: Callable[[str], bool] | None = None,
    ) -> Generator[Token, None, list[Draft]]:
        """Write one draft for each seed, and yield the text as it comes. A draft depends on no other.

        A `guess` is a likely text. It changes no draft: one pass reads it for all, and a draft needs passes
        of its own only from where it leaves the guess.

        With a `span`, only the prompt and what it covers are pushed. It is given a draft's text so far,
        and says whether the token that comes next is covered.
        """
        start = llguidance.LLMatcher(
            self._vocabulary, llguidance.LLMatcher.grammar_from_regex(to_regex(grammar)), log_level=0
        )
        rows = [_Row(number, start.deep_copy(), seed) for number, seed in enumerate(seeds)]
        for row in rows:
            yield from self._forced(row)
        live = [row for row in rows if not row.matcher.is_stopped()]
        if not live:
            return [row.draft for row in rows]
        # With shifts, each draft has two rows in the batch: its own, then its unpushed twin.
        width = 2 if shifts and push else 1
        if span and push:
            return (yield from self._draw_in_span(prompt, rows, push, sampling, lora, span))
        read = partial(self.reader.read, push=push, twin=width == 2, lora=lora)
        guessed = self.reader.encode(guess or "")
        if guessed := guessed[: start.validate_tokens(guessed)]:
            context = yield from self._follow(guessed, live, list(filter(None, prompt)), read, sampling)
            if not (live := [row for row in live if not row.matcher.is_stopped()]):
                return [row.draft for row in rows]
        else:
            context = read(prompt)
        context.keep(list(range(width)) * len(live))
        while True:
            for place, row in enumerate(live):
                if not row.unread:
                    yield from self._step(row, context.logprobs[place * width :][:width], sampling)
            going = [place for place, row in enumerate(live) if not row.matcher.is_stopped()]
            if not going:
                return [row.draft for row in rows]
            context.keep([place * width + twin for place in going for twin in range(width)])
            live = [live[place] for place in going]
            # Forced text is read in one pass, as far as every row has some: rows are never padded.
            count = min(len(row.unread) for row in live)
            self.reader.feed(context, [row.unread[:count] for row in live for _ in range(width)])
            for row in live:
                del row.unread[:count]

    def spelt(self, tokens: Sequence[int]) -> list[str]:
        """Each token's text. A character that spans several belongs to the last of them."""
        characters = codecs.getincrementaldecoder("utf-8")(errors="replace")
        return [characters.decode(self._vocabulary.decode_bytes([token])) for token in tokens]

    def _draw_in_span(
        self,
        prompt: Prompt,
        rows: list[_Row],
        push: Push,
        sampling: Sampling,
        lora: Lora | None,
        span: Callable[[str], bool],
    ) -> Generator[Token, None, list[Draft]]:
        """The prompt is read under the push, and a written token is if the next one is covered."""
        for row in rows:
            context = self.reader.read(prompt, push, lora=lora)
            while not row.matcher.is_stopped():
                written = range(len(row.draft.tokens) - len(row.unread) + 1, len(row.draft.tokens) + 1)
                covered = (span(self._vocabulary.decode_str(row.draft.tokens[:count])) for count in written)
                for is_covered, run in groupby(zip(covered, row.unread, strict=True), key=itemgetter(0)):
                    context.push = push if is_covered else NO_PUSH
                    self.reader.feed(context, [[token for _, token in run]])
                row.unread.clear()
                yield from self._step(row, context.logprobs, sampling)
        return [row.draft for row in rows]

    def _follow(
        self,
        guess: list[int],
        rows: list[_Row],
        prompt: Prompt,
        read: Callable[[Prompt], Context],
        sampling: Sampling,
    ) -> Generator[Token, None, Context]:
        """Write each row as far as it agrees with the guess. Returns a context after what they all share."""
        context = read(prompt[:-1])
        before, last = context.copy(), self.reader.part(prompt[-1], first=len(prompt) == 1)
        logprobs = self.reader.feed(context, [last + guess] * context.width, len(guess) + 1)
        for row in rows:
            while not row.matcher.is_stopped() and row.unread == guess[: len(row.unread)]:
                yield from self._step(row, logprobs[:, len(row.unread)], sampling)
        if strays := [row for row in rows if not row.matcher.is_stopped()]:
            # Each stray has left the guess, so it keeps a token to read.
            shared = min(_agreed(guess, row.unread) for row in strays)
            if not context.rewind(context.length - len(guess) + shared):
                context = before
                self.reader.feed(context, [last + guess[:shared]] * context.width)
            for row in strays:
                del row.unread[:shared]
        return context

    def _step(self, row: _Row, logprobs: LogProbs, sampling: Sampling) -> Generator[Token, None, None]:
        token = row.choose(logprobs[0], sampling, self._vocabulary.decode_str)
        row.draft.logprobs[len(row.draft.tokens)] = float(logprobs[0, token])
        row.draft.unpushed[len(row.draft.tokens)] = float(logprobs[-1, token])
        shift = float(logprobs[0, token] - logprobs[1, token]) if len(logprobs) == 2 else None
        yield self._append(row, [token], shift)
        yield from self._forced(row)

    def _forced(self, row: _Row) -> Generator[Token, None, None]:
        if not row.matcher.is_stopped() and (tokens := row.matcher.compute_ff_tokens()):
            yield self._append(row, tokens, None)
        if row.matcher.is_error():
            raise DirectorError(f"The grammar failed: {row.matcher.get_error()[:200]}")

    def _append(self, row: _Row, tokens: list[int], shift: float | None) -> Token:
        row.matcher.consume_tokens(tokens)
        tokens = [token for token in tokens if token != self._vocabulary.eos_token]
        text = row.characters.decode(self._vocabulary.decode_bytes(tokens))
        row.draft.text += text
        row.draft.tokens += tokens
        row.unread += tokens
        return Token(row.number, text, shift)


def _agreed(one: list[int], other: list[int]) -> int:
    """How many tokens the two open with alike."""
    return next(
        (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )
