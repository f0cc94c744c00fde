"""Estimates how a small push of each neuron would change a text's score, from one backward pass."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import torch

from core.base.worker import stop_if_abandoned
from core.models.personas.push import NO_PUSH, Push
from core.models.runtime.networks.network import Additions
from core.models.runtime.networks.plain import Plain
from core.models.runtime.networks.residual import Outlet, add_to_stream, stream_of
from core.models.runtime.networks.widening import WidenedLinear, product
from core.models.runtime.scorer import Reader
from core.models.weights.profiles import WITH_MINDS

DEPTHS = (0.3, 0.8)
"""The share of the layers that is searched. Earlier neurons spell, and later ones pick single words."""
DEPTHS_OF_MINDS = (0.5, 0.8)
"""Where a push covers only the new line, an earlier neuron moves the mood but hardly the words."""
PASS_ACTIVATIONS = 24_000_000
"""Tokens × layers × neurons in one pass. It bounds what the backward pass keeps, to under 1 GB."""
MOST_PASS_TOKENS = 200

Score = Callable[[torch.Tensor, Sequence[int]], torch.Tensor]
"""From the log-probabilities after each of a text's tokens, [tokens, vocabulary], and those tokens."""


@dataclass(frozen=True)
class Slopes:
    """Each is [texts, layers, width]."""

    gradients: torch.Tensor
    """Of each text's score, by a vector added to the layer's output at every token."""
    outputs: torch.Tensor
    """The mean of the layer's output over the tokens after the opening."""


class SlopeReader:
    def __init__(self, reader: Reader) -> None:
        assert isinstance(reader.network, Plain)
        self.reader, self._network = reader, reader.network
        count = self._network.shape.layers
        first, last = DEPTHS_OF_MINDS if reader.model in WITH_MINDS else DEPTHS
        self.layers = range(int(count * first), max(round(count * last), 1))

    def by_neuron(self, vectors: torch.Tensor) -> torch.Tensor:
        """[texts, layers, width] along each neuron's unit direction: [texts, layers, neurons]."""
        along = (
            product(outlet.backward(rows), weight) / lengths
            for rows, (outlet, weight, lengths) in zip(vectors.unbind(1), self._downs, strict=True)
        )
        return torch.stack(list(along), 1)

    @cached_property
    def _downs(self) -> list[tuple[Outlet, torch.Tensor, torch.Tensor]]:
        """Each layer's outlet, its columns, [width, neurons], and their lengths in the residual stream."""
        network, downs = self._network, []
        for layer in self.layers:
            outlet, weight = network.outlets[layer], _weight(network.downs[layer])[:, : network.shape.neurons]
            downs.append((outlet, weight, outlet.forward(weight.T.float()).norm(dim=1).clamp(min=1e-12)))
        return downs

    def read(self, texts: Sequence[list[int]], opening: int, score: Score, push: Push = NO_PUSH) -> Slopes:
        """`opening` counts the tokens that every text starts with."""
        order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
        shape = self._network.shape
        most = min(PASS_ACTIVATIONS // (shape.layers * shape.neurons), MOST_PASS_TOKENS)
        batches = _batches([texts[at] for at in order], most)
        passes = [self._pass(rows, opening, score, push) for rows in batches]
        back = torch.tensor(order).argsort()
        return Slopes(*(torch.cat(parts)[back] for parts in zip(*passes, strict=True)))

    def _pass(
        self, rows: list[list[int]], opening: int, score: Score, push: Push
    ) -> tuple[torch.Tensor, torch.Tensor]:
        stop_if_abandoned()
        network, longest = self._network, max(map(len, rows))
        size = (len(self.layers), len(rows), 1, network.shape.width)
        probes, outputs = torch.zeros(size, device=network.device, requires_grad=True), []

        def keep(_layer: Any, _inputs: Any, output: Any) -> None:
            hidden = stream_of(output).detach().float()
            outputs.append(
                torch.stack([hidden[at, opening : len(row)].mean(0) for at, row in enumerate(rows)])
            )

        pushes = Additions(self.reader.steering.vectors(push))
        with ExitStack() as hooks, torch.enable_grad(), network.hooked(pushes, len(rows)):
            for layer, probe in zip(self.layers, probes, strict=True):
                hooks.enter_context(
                    network.layers[layer].register_forward_hook(partial(add_to_stream, probe))
                )
                hooks.enter_context(network.layers[layer].register_forward_hook(keep))
            # Padding comes after all that is scored, so it needs no mask.
            padded = torch.tensor([row + [0] * (longest - len(row)) for row in rows], device=network.device)
            logprobs = network.module(input_ids=padded, use_cache=False).logits.float().log_softmax(-1)
            total = sum(score(each[: len(row)], row) for each, row in zip(logprobs, rows, strict=True))
            (gradients,) = torch.autograd.grad(total, probes)
        return gradients[:, :, 0].transpose(0, 1), torch.stack(outputs, 1)


def _weight(down: Any) -> torch.Tensor:
    if isinstance(down, WidenedLinear):
        return down.stored
    return down.weight.T if hasattr(down, "nf") else down.weight  # GPT-2's Conv1D.


def _batches(rows: list[list[int]], most_tokens: int) -> Iterator[list[list[int]]]:
    """The shortest come first."""
    batch: list[list[int]] = []
    for row in rows:
        if batch and len(row) * (len(batch) + 1) > most_tokens:
            yield batch
            batch = []
        batch.append(row)
    yield batch
