"""Runs text through a model under a push, and remembers the prefixes that it has read."""

import copy
import inspect
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers.cache_utils import DynamicLayer

from core.errors import BadInput
from core.models.lora import Lora
from core.models.push import NO_PUSH, Push
from core.models.steering import Steering

KEPT_TOKENS = 3000
"""How many tokens' keys and values the prefix cache holds: about 250 MB on the default model."""

Prompt = Sequence[str]
"""Text in parts, the steadiest first. A part is always read in one pass and remembered with all before it,
so a result never depends on what happened to be remembered."""
LogProbs = NDArray[np.float32]


@dataclass
class Context:
    """A batch of rows that have all read the same number of tokens."""

    push: Push
    share: list[float]
    """How much of the push each row gets: 1, or 0 for a row that measures what the push changes."""
    lora: Lora | None = None
    cache: Any = None
    length: int = 0
    logprobs: Any = None
    """Of each row's next token: [rows, vocabulary]."""

    def copy(self) -> "Context":
        return replace(self, cache=copy.deepcopy(self.cache))

    def rewind(self, length: int) -> bool:
        """Forget all after the first `length` tokens, unless the cache is one that can't."""
        if any(type(layer) is not DynamicLayer for layer in self.cache.layers):
            return False
        self.cache.crop(length - self.length)
        self.length = length
        return True

    def keep(self, rows: Sequence[int]) -> None:
        """Go on with these rows only; a row named twice is copied."""
        if list(rows) != list(range(len(self.share))):
            self.cache.reorder_cache(torch.tensor(rows))
            self.share, self.logprobs = [self.share[row] for row in rows], self.logprobs[list(rows)]


class Reader:
    def __init__(self, network: Any, tokenizer: Any, model: str) -> None:
        self.network, self.tokenizer, self.model = network, tokenizer, model
        self.steering = Steering(network, tokenizer, model)
        self._prefixes: OrderedDict[tuple[Push, bool, Lora | None, tuple[str, ...]], Context] = OrderedDict()
        # Transformers renamed this argument.
        named = inspect.signature(network.forward).parameters
        self._cache_name = "cache" if "cache" in named else "past_key_values"
        self._controls = [
            token for token in tokenizer.get_added_vocab() if token[0] + token[-1] in ("<>", "[]")
        ]
        self._window = getattr(network.config.get_text_config(), "max_position_embeddings", None)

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
        context = Context(push, [1.0, 0.0] if twin else [1.0], lora)
        for count, part in enumerate(parts, 1):
            key = (push, twin, lora, parts[:count])
            if key not in self._prefixes:
                context = context.copy()
                self.feed(context, [self.part(part, first=count == 1)] * len(context.share))
                self._prefixes[key] = context
            context = self._prefixes[key]
        # The steadiest part is the last to be forgotten.
        for count in range(len(parts), 0, -1):
            self._prefixes.move_to_end((push, twin, lora, parts[:count]))
        while sum(each.length * len(each.share) for each in self._prefixes.values()) > KEPT_TOKENS:
            self._prefixes.popitem(last=False)
        return context.copy()

    def feed(self, context: Context, rows: Sequence[Sequence[int]], keep: int = 1) -> LogProbs:
        """Read equally long rows. Returns what follows their last `keep` tokens: [rows, keep, vocabulary]."""
        context.length += len(rows[0])
        if self._window and context.length > self._window:
            raise BadInput(f"{self.model} reads at most {self._window} tokens: shorten the situation.")
        adapted = context.lora.applied(self.network) if context.lora else nullcontext()
        with torch.no_grad(), adapted, self.steering.pushed(context.push, context.share):
            output = self.network(
                input_ids=torch.tensor(rows, device=self.network.device),
                use_cache=True,
                logits_to_keep=keep,
                **{self._cache_name: context.cache},
            )
        logprobs = output.logits[:, -keep:].float().log_softmax(-1).cpu().numpy()
        context.cache, context.logprobs = output[self._cache_name], logprobs[:, -1]
        return logprobs

    def score(self, prompt: Prompt, endings: Sequence[Sequence[int]], push: Push = NO_PUSH) -> list[LogProbs]:
        """The log-probability of each token of each ending after the prompt, all in one pass."""
        context = self.read(prompt, push)
        context.keep([0] * len(endings))
        logprobs = context.logprobs[:, None]
        if longest := max(map(len, endings)) - 1:
            # Padding comes after all that is scored, so it needs no mask.
            padded = [[*ending, *[0] * longest][:longest] for ending in endings]
            logprobs = np.concatenate([logprobs, self.feed(context, padded, longest)], axis=1)
        return [row[np.arange(len(ending)), ending] for row, ending in zip(logprobs, endings, strict=True)]

    def part(self, text: str, first: bool) -> list[int]:
        """A prompt's first part opens with the start token, for models that were trained with one."""
        tokens, start = self.encode(text), self.tokenizer.bos_token_id
        return [start, *tokens] if first and self.tokenizer.encode("a")[0] == start != tokens[0] else tokens
