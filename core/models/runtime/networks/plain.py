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

from core.base.errors import BadInput
from core.models.runtime.lora import Factors
from core.models.runtime.networks.network import Additions, Rows
from core.models.runtime.networks.packing import PACKED, PackedLinear
from core.models.runtime.networks.residual import Outlet, add_to_stream, measure_outlets, stream_of
from core.models.weights.profiles import Shape

DOWN_PROJECTIONS = ("down_proj", "c_proj", "dense_4h_to_h", "fc2", "fc_out", "w2")
MLPS = ("mlp", "feed_forward", "ffn")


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
        is_packed = any(isinstance(each, PackedLinear) for each in module.modules())
        self.precision = PACKED if is_packed else str(module.dtype).removeprefix("torch.")
        # Transformers renamed this argument.
        named = inspect.signature(module.forward).parameters
        self._cache_name = "cache" if "cache" in named else "past_key_values"

    @property
    def shape(self) -> Shape:
        neurons, widths = zip(*map(_sizes, self.downs), strict=True)
        return Shape(len(self.outlets), min(neurons), widths[0])

    def read(
        self, memory: Any, rows: Rows, keep: int | None, additions: Additions
    ) -> tuple[torch.Tensor, PlainMemory]:
        # Padding comes after all that is kept, so it needs no mask.
        longest = max(map(len, rows))
        padded = [[*row, *[0] * (longest - len(row))] for row in rows]
        with torch.no_grad(), self.hooked(additions, len(rows)):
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
        """Read by probing, since a packed linear hides its weights."""
        down = self.downs[layer]
        probe = torch.zeros(2, _sizes(down)[0], dtype=self.module.dtype, device=self.device)
        probe[0, index] = 1
        lit, dark = down(probe).float()
        return lit - dark

    def direction(self, layer: int, index: int) -> torch.Tensor:
        return self.outlets[layer].forward(self.column(layer, index))

    def output_lengths(self, tokens: Sequence[int]) -> list[torch.Tensor]:
        lengths = []

        def measure(_layer: Any, _inputs: Any, output: Any) -> None:
            lengths.append(stream_of(output)[0].float().norm(dim=-1))

        with ExitStack() as hooks:
            for layer in self.layers:
                hooks.enter_context(layer.register_forward_hook(measure))
            self.read(None, [tokens], 1, Additions())
        return lengths

    def activations(self, rows: Rows, neurons: Sequence[tuple[int, int]]) -> list[torch.Tensor]:
        found = torch.zeros(len(rows), max(map(len, rows)), len(neurons))

        def record(at: int, index: int, _down: Any, inputs: Any) -> None:
            # Some models flatten the rows here.
            found[..., at] = inputs[0][..., index].reshape(found.shape[:2])

        with ExitStack() as hooks:
            for at, (layer, index) in enumerate(neurons):
                hooks.enter_context(self.downs[layer].register_forward_pre_hook(partial(record, at, index)))
            self.read(None, rows, 1, Additions())
        return [each[: len(row)] for each, row in zip(found, rows, strict=True)]

    def written_length(self, layer: int, index: int) -> float | None:
        scale = self.outlets[layer].scale
        return scale and scale * self.direction(layer, index).norm().item()

    def linear_sizes(self, name: str) -> tuple[int, int] | None:
        try:
            linear = self.module.get_submodule(name)
        except AttributeError:
            return None
        return _sizes(linear) if _is_linear(linear) else None

    @contextmanager
    def hooked(self, additions: Additions, rows: int) -> Iterator[None]:
        """Within the block, and never after it. Hooks serve packed linears too, which peft refuses."""
        with ExitStack() as hooks:
            for name, factors in additions.lora.factors.items() if additions.lora else ():
                hooks.enter_context(
                    self.module.get_submodule(name).register_forward_hook(partial(_adapt, factors))
                )
            for layer, vector in additions.pushes.items():
                shares = vector.new_tensor([not (additions.twin and row % 2) for row in range(rows)])
                hook = partial(add_to_stream, vector * shares[:, None, None])
                hooks.enter_context(self.layers[layer].register_forward_hook(hook))
            yield

    @cached_property
    def layers(self) -> torch.nn.ModuleList:
        for child in self.module.get_decoder().children():
            if isinstance(child, torch.nn.ModuleList) and len(child) and all(map(_down, child)):
                return child
        raise BadInput(f"{self._model} can't be pushed: its layers have no gated or plain MLP.")

    @cached_property
    def downs(self) -> list[Any]:
        """Each layer's down projection, whose output is the MLP's."""
        return [_down(layer) for layer in self.layers]

    @cached_property
    def outlets(self) -> list[Outlet]:
        """How each layer's MLP writes to the residual stream. Raises `BadInput` if a push would not."""

        @torch.no_grad()
        def run(rows: int) -> None:
            self.module(input_ids=torch.ones(rows, 1, dtype=torch.long, device=self.device), use_cache=False)

        if outlets := measure_outlets(run, self.layers, self.downs, _sizes(self.downs[0])[1]):
            return outlets
        raise BadInput(
            f"{self._model} can't be pushed: its MLPs do not add straight to one residual stream, "
            "so a neuron has no fixed direction there."
        )


def _down(layer: torch.nn.Module) -> torch.nn.Module | None:
    """Some layers hold their MLP's linears themselves."""
    mlp = next((getattr(layer, name) for name in MLPS if hasattr(layer, name)), layer)
    return next(filter(_is_linear, (getattr(mlp, name, None) for name in DOWN_PROJECTIONS)), None)


def _is_linear(module: Any) -> bool:
    return hasattr(module, "in_features") or hasattr(module, "nf")  # GPT-2's Conv1D.


def _sizes(linear: Any) -> tuple[int, int]:
    """Its inputs and outputs."""
    return (linear.nx, linear.nf) if hasattr(linear, "nf") else (linear.in_features, linear.out_features)


def _adapt(factors: Factors, _linear: Any, inputs: Any, output: torch.Tensor) -> torch.Tensor:
    return output + (inputs[0].float() @ factors.down @ factors.up).to(output.dtype)
