"""Runs text through a model under a push, and remembers the prefixes that it has read."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from core.base.errors import BadInput
from core.models.personas.push import NO_PUSH, Push
from core.models.runtime.history import Histories, Past
from core.models.runtime.lora import Lora
from core.models.runtime.networks.network import Additions, Memory, Network, Rows
from core.models.runtime.push_vectors import PushVectors

KEPT_TOKENS, KEPT_PREFIXES = 5000, 40
"""The most that the prefix cache holds: about 400 MB of keys and values on `small`."""

Prompt = Sequence[str]
"""Text in parts, the steadiest first. A part is always read in one pass and remembered with all before it,
so a result never depends on what happened to be remembered."""
LogProbs = NDArray[np.float32]


class Row(str):
    """One of a run of parts that only grows. Of the run, only its end stays in the prefix cache."""


@dataclass
class Context:
    """A batch of rows that have all read the same number of tokens."""

    push: Push
    twin: bool = False
    """Each row is followed by an unpushed copy, which measures what the push changes."""
    lora: Lora | None = None
    memory: Memory | None = None
    length: int = 0
    logprobs: Any = None
    """Of each row's next token: [rows, vocabulary]."""

    @property
    def width(self) -> int:
        """The rows that one text takes."""
        return 1 + self.twin

    def copy(self) -> "Context":
        return replace(self, memory=self.memory and self.memory.copy())

    def rewind(self, length: int) -> bool:
        """Forget all after the first `length` tokens, unless the memory is one that can't."""
        if not (self.memory and self.memory.forget(self.length - length)):
            return False
        self.length = length
        return True

    def keep(self, rows: Sequence[int]) -> None:
        """Go on with these rows only; a row named twice is copied."""
        if self.memory and list(rows) != list(range(len(self.logprobs))):
            self.memory.keep(rows)
            self.logprobs = self.logprobs[list(rows)]


class Reader:
    def __init__(self, network: Network, tokenizer: Any, model: str) -> None:
        self.network, self.tokenizer, self.model = network, tokenizer, model
        self.histories = Histories(network, model)
        self.steering = PushVectors(network, tokenizer, model, self.histories)
        self._prefixes: OrderedDict[tuple[Push, bool, Lora | None, tuple[str, ...]], Context] = OrderedDict()
        self._controls = [
            token for token in tokenizer.get_added_vocab() if token[0] + token[-1] in ("<>", "[]")
        ]

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False)

    def plain(self, text: str) -> str:
        """A person's text, fit for a prompt: on one line, with no "<|im_end|>" to end the model's turn."""
        text = " ".join(text.encode(errors="replace").decode().split())
        while control := next((token for token in self._controls if token in text), None):
            text = text.replace(control, control[1:-1])
        return text

    def read(
        self, prompt: Prompt, push: Push = NO_PUSH, *, twin: bool = False, lora: Lora | None = None
    ) -> Context:
        """A context of the caller's own after the prompt: one row, and with `twin` a second, unpushed."""
        push, parts = push or NO_PUSH, tuple(filter(None, prompt))
        context = Context(push, twin, lora)
        if past := [part for part in parts if isinstance(part, Past)]:
            assert not (twin or lora)
            return self._after_past(past, "".join(parts[len(past) :]), context)
        kept, keys = self._prefixes, [(push, twin, lora, parts[:count]) for count in range(len(parts) + 1)]
        known = max((count for count, key in enumerate(keys) if key in kept), default=0)
        context = kept.get(keys[known], context)
        for at in range(known, len(parts)):
            context = context.copy()
            self.feed(context, [self.part(parts[at], first=at == 0)] * context.width)
            kept[keys[at + 1]] = context
            if at and isinstance(parts[at - 1], Row) and isinstance(parts[at], Row):
                del kept[keys[at]]
        # The steadiest part is the last to be forgotten.
        for key in filter(kept.__contains__, reversed(keys)):
            kept.move_to_end(key)
        while len(kept) > KEPT_PREFIXES or sum(one.length * one.width for one in kept.values()) > KEPT_TOKENS:
            kept.popitem(last=False)
        return context.copy()

    def _after_past(self, past: Sequence[Past], rest: str, context: Context) -> Context:
        parts = self.parts(past)
        context.length = sum(map(len, parts))
        self._require_room(context.length)
        context.memory = self.histories.after(parts)
        self.feed(context, [self.encode(rest)])
        return context

    def feed(self, context: Context, rows: Rows, keep: int = 1) -> LogProbs:
        """Read equally long rows. Returns what follows their last `keep` tokens: [rows, keep, vocabulary]."""
        logprobs = self._pass(context, rows, keep).cpu().numpy().reshape(len(rows), keep, -1)
        context.logprobs = logprobs[:, -1]
        return logprobs

    def score(self, prompt: Prompt, endings: Rows, push: Push = NO_PUSH) -> list[LogProbs]:
        """The log-probability of each token of each ending after the prompt, all in one pass."""
        return self.continued(self.read(prompt, push), endings)

    def continued(self, context: Context, endings: Rows) -> list[LogProbs]:
        """As `score`, from a context of one row, which is used up."""
        firsts = context.logprobs[0, [ending[0] for ending in endings]]
        rests, later = [token for ending in endings for token in ending[1:]], firsts[:0]
        if rows := [ending[:-1] for ending in endings if len(ending) > 1]:
            context.keep([0] * len(rows))
            later = self._pass(context, rows, None)[range(len(rests)), rests].cpu().numpy()
        parts = np.split(later, list(accumulate(len(ending) - 1 for ending in endings))[:-1])
        return [np.insert(part, 0, first) for first, part in zip(firsts, parts, strict=True)]

    def _pass(self, context: Context, rows: Rows, keep: int | None) -> torch.Tensor:
        context.length += max(map(len, rows))
        self._require_room(context.length)
        additions = Additions(self.steering.vectors(context.push), context.twin, context.lora)
        logits, context.memory = self.network.read(context.memory, rows, keep, additions)
        return logits.float().log_softmax(-1)

    def _require_room(self, length: int) -> None:
        if (window := self.network.window) and length > window:
            raise BadInput(f"{self.model} reads at most {window} tokens: shorten the situation.")

    def parts(self, prompt: Prompt) -> list[list[int]]:
        return [self.part(text, first=at == 0) for at, text in enumerate(prompt)]

    def part(self, text: str, first: bool) -> list[int]:
        """A prompt's first part opens with the start token, for models that were trained with one."""
        tokens, start = self.encode(text), self.tokenizer.bos_token_id
        return [start, *tokens] if first and self.tokenizer.encode("a")[0] == start != tokens[0] else tokens
