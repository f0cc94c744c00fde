"""A Llama's forward pass for the processor: few calls a layer, no padding, and a shared prompt held once."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any
from weakref import WeakKeyDictionary

import torch
from numpy.typing import NDArray
from torch.nn.functional import scaled_dot_product_attention, silu

from core.base.worker import stop_if_abandoned
from core.models.runtime.lora import Factors, Lora
from core.models.runtime.networks.kv_tree import Tree
from core.models.runtime.networks.llama_weights import Weights, fused_lora
from core.models.runtime.networks.network import Additions, Rows
from core.models.runtime.networks.packing import PACKED
from core.models.weights.profiles import Shape


class Llama:
    device = torch.device("cpu")
    precision = PACKED

    def __init__(self, weights: Weights) -> None:
        self._weights, self._sizes = weights, (sizes := weights.sizes)
        self.vocabulary, self.shape = sizes.vocabulary, Shape(sizes.layers, sizes.neurons, sizes.hidden)
        self.window: int | None = sizes.window
        self._rates = 1 / sizes.rope_theta ** (torch.arange(0, sizes.head, 2) / sizes.head)
        self._epsilon = torch.tensor(sizes.epsilon)
        self._loras: WeakKeyDictionary[Lora, dict[tuple[int, str], Factors]] = WeakKeyDictionary()

    @torch.inference_mode()
    def read(
        self, memory: Any, rows: Rows, keep: int | None, additions: Additions
    ) -> tuple[torch.Tensor, Tree]:
        rows = rows[:: 1 + additions.twin]
        tree, seen = (memory or self._empty(additions.twin)).grown([len(row) for row in rows])
        *_, hidden = self._outputs(tree, seen, [token for row in rows for token in row], additions)
        ends = accumulate(map(len, rows))
        kept = [
            hidden[:, end - (keep or len(row)) : end].flatten(0, 1)
            for row, end in zip(rows, ends, strict=True)
        ]
        return self._weights.head.forward(self._normed(torch.cat(kept), self._weights.norm)), tree

    def column(self, layer: int, index: int) -> torch.Tensor:
        return self._weights.layers[layer].linears["down"].column(index)

    def direction(self, layer: int, index: int) -> torch.Tensor:
        return self.column(layer, index)

    @torch.inference_mode()
    def output_lengths(self, tokens: Sequence[int]) -> list[torch.Tensor]:
        tree, seen = self._empty(twin=False).grown([len(tokens)])
        return [hidden[0].norm(dim=-1) for hidden in self._outputs(tree, seen, tokens, Additions())]

    def linear_sizes(self, name: str) -> tuple[int, int] | None:
        found = re.fullmatch(r"model\.layers\.(\d+)\.(.+)", name)
        return self._sizes.linears.get(found[2]) if found and int(found[1]) < self._sizes.layers else None

    def _empty(self, twin: bool) -> Tree:
        return Tree(self._sizes.layers, 1 + twin, self._sizes.key_heads, self._sizes.head)

    def _outputs(
        self, tree: Tree, seen: NDArray, tokens: Sequence[int], additions: Additions
    ) -> Iterator[torch.Tensor]:
        """Each layer's, as [lanes, tokens, hidden]. It is one tensor, changed in place."""
        sizes, adapted, visible = self._sizes, self._fused(additions.lora), torch.from_numpy(seen)
        angles = (visible.sum(1) - 1)[:, None, None] * self._rates
        turns = torch.polar(torch.ones_like(angles), angles)
        # The queries that share a key head attend as so many more tokens.
        mask = torch.where(visible, 0.0, -torch.inf).repeat(sizes.heads // sizes.key_heads, 1)
        hidden = self._weights.embedding[torch.tensor(tokens)].float().repeat(tree.lanes, 1, 1)

        def linear(number: int, name: str, inputs: torch.Tensor) -> torch.Tensor:
            outputs = self._weights.layers[number].linears[name].forward(inputs)
            if factors := adapted.get((number, name)):
                outputs.flatten(0, 1).addmm_(inputs.flatten(0, 1) @ factors.down, factors.up)
            return outputs

        stores = tree.buffer[..., : seen.shape[1], :].unbind()
        for number, (layer, store) in enumerate(zip(self._weights.layers, stores, strict=True)):
            stop_if_abandoned()
            qkv = linear(number, "qkv", self._normed(hidden, layer.norms[0]))
            hidden += linear(number, "out", self._attended(qkv, turns, store, mask))
            gate, up = linear(number, "gate_up", self._normed(hidden, layer.norms[1])).chunk(2, -1)
            hidden += linear(number, "down", silu(gate).mul_(up))
            if number in additions.pushes:
                hidden[0] += additions.pushes[number]
            yield hidden

    def _attended(
        self, qkv: torch.Tensor, turns: torch.Tensor, store: torch.Tensor, mask: torch.Tensor
    ) -> torch.Tensor:
        """Writes the new keys and values into the end of `store`: [2, lanes, heads, slots, width]."""
        sizes, (lanes, count, _) = self._sizes, qkv.shape
        heads = qkv.view(lanes, count, -1, sizes.head)
        heads[:, :, : sizes.heads + sizes.key_heads].view(torch.complex64).mul_(turns)
        store[..., -count:, :] = heads[:, :, sizes.heads :].unflatten(2, (2, -1)).permute(2, 0, 3, 1, 4)
        queries = heads[:, :, : sizes.heads].transpose(1, 2).reshape(lanes, sizes.key_heads, -1, sizes.head)
        attended = scaled_dot_product_attention(queries, store[0], store[1], mask)
        return attended.reshape(lanes, sizes.heads, count, -1).transpose(1, 2).reshape(lanes, count, -1)

    def _normed(self, hidden: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        """As torch's `rms_norm`, in half as many calls."""
        squares = torch.linalg.vector_norm(hidden, dim=-1, keepdim=True).square_()
        return (hidden * self._epsilon.add(squares, alpha=1 / self._sizes.hidden).rsqrt_()).mul_(weight)

    def _fused(self, lora: Lora | None) -> dict[tuple[int, str], Factors]:
        if lora and lora not in self._loras:
            self._loras[lora] = fused_lora(lora, self._sizes)
        return self._loras[lora] if lora else {}
