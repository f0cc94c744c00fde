"""Any causal language model, run by transformers on any device. Pushes and adapters are passing hooks."""

import copy
import inspect
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import torch
from transformers.cache_utils import DynamicLayer

from core.errors import BadInput
from core.models.lora import Factors
from core.models.networks.network import Additions, Rows
from core.models.networks.packing import column_of
from core.models.profiles import Shape

DOWN_PROJECTIONS = ("down_proj", "c_proj", "dense_4h_to_h", "fc2", "fc_out")


@dataclass
class PlainMemory:
    cache: Any

    def copy(self) -> Self:
        return copy.deepcopy(self)

    def keep(self, rows: Sequence[int]) -> None:
        self.cache.reorder_cache(torch.tensor(rows))

    def forget(self, count: int) -> bool:
        if any(type(layer) is not DynamicLayer for layer in self.cache.layers):
            return False
        if count:
            self.cache.crop(-count)
        return True


class Plain:
    def __init__(self, module: Any, model: str) -> None:
        self.module, self._model, config = module, model, module.config.get_text_config()
        self.vocabulary, self.device = config.vocab_size, module.device
        self.window = getattr(config, "max_position_embeddings", None)
        # Transformers renamed this argument.
        named = inspect.signature(module.forward).parameters
        self._cache_name = "cache" if "cache" in named else "past_key_values"

    @property
    def shape(self) -> Shape:
        return Shape(len(self._layers), min(_width(self._down(each)) for each in range(len(self._layers))))

    def read(
        self, memory: Any, rows: Rows, keep: int | None, additions: Additions
    ) -> tuple[torch.Tensor, PlainMemory]:
        # Padding comes after all that is kept, so it needs no mask.
        longest = max(map(len, rows))
        padded = [[*row, *[0] * (longest - len(row))] for row in rows]
        with torch.no_grad(), self._hooked(additions, len(rows)):
            output = self.module(
                input_ids=torch.tensor(padded, device=self.device),
                use_cache=True,
                logits_to_keep=keep or longest,
                **{self._cache_name: memory and memory.cache},
            )
        kept = [
            each[-keep:] if keep else each[: len(row)] for each, row in zip(output.logits, rows, strict=True)
        ]
        return torch.cat(kept), PlainMemory(output[self._cache_name])

    def column(self, layer: int, index: int) -> torch.Tensor:
        down = self._down(layer)
        return column_of(down, _width(down), index, self.module.get_input_embeddings().weight)

    def output_lengths(self, tokens: Sequence[int]) -> list[torch.Tensor]:
        lengths = []

        def measure(_layer: Any, _inputs: Any, output: Any) -> None:
            lengths.append((output[0] if isinstance(output, tuple) else output)[0].float().norm(dim=-1))

        with ExitStack() as hooks:
            for layer in self._layers:
                hooks.enter_context(layer.register_forward_hook(measure))
            self.read(None, [tokens], 1, Additions())
        return lengths

    def linear_sizes(self, name: str) -> tuple[int, int] | None:
        try:
            linear = self.module.get_submodule(name)
        except AttributeError:
            return None
        if hasattr(linear, "in_features"):
            return linear.in_features, linear.out_features
        return (linear.nx, linear.nf) if hasattr(linear, "nf") else None  # GPT-2's Conv1D.

    @contextmanager
    def _hooked(self, additions: Additions, rows: int) -> Iterator[None]:
        """Within the block, and never after it. Hooks serve packed linears too, which peft refuses."""
        with ExitStack() as hooks:
            for name, factors in additions.lora.factors.items() if additions.lora else ():
                hooks.enter_context(
                    self.module.get_submodule(name).register_forward_hook(partial(_adapt, factors))
                )
            for layer, vector in additions.pushes.items():
                shares = vector.new_tensor([not (additions.twin and row % 2) for row in range(rows)])
                hook = partial(_push, vector * shares[:, None, None])
                hooks.enter_context(self._layers[layer].mlp.register_forward_hook(hook))
            yield

    @cached_property
    def _layers(self) -> torch.nn.ModuleList:
        for child in self.module.get_decoder().children():
            if isinstance(child, torch.nn.ModuleList) and all(hasattr(layer, "mlp") for layer in child):
                return child
        raise self._unpushable()

    def _down(self, layer: int) -> torch.nn.Module:
        for name in DOWN_PROJECTIONS:
            if (down := getattr(self._layers[layer].mlp, name, None)) is not None:
                return down
        raise self._unpushable()

    def _unpushable(self) -> BadInput:
        return BadInput(f"{self._model} can't be pushed: its layers have no gated or plain MLP.")


def _width(down: Any) -> int:
    # GPT-2's Conv1D keeps its weight transposed.
    return down.in_features if hasattr(down, "in_features") else down.weight.shape[0]


def _push(added: torch.Tensor, _mlp: Any, _inputs: Any, output: torch.Tensor) -> torch.Tensor:
    return output + added.to(output.dtype)


def _adapt(factors: Factors, _linear: Any, inputs: Any, output: torch.Tensor) -> torch.Tensor:
    return output + (inputs[0].float() @ factors.down @ factors.up).to(output.dtype)
