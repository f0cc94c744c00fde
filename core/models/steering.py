"""Applies a push to a loaded model: dose × median‖h_L‖ along a neuron's unit column, at its layer."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from typing import Any

import torch

from core.errors import BadInput
from core.models.personas import catalog
from core.models.profiles import Shape
from core.models.push import Neuron, Push

CALIBRATION = (
    "Two people stand by a window in the late afternoon.\n"
    "Ana: Did you hear back about the flat on Mill Street?\n"
    "Ben: Not yet. They said they would call before Friday, so I am trying not to think about it.\n"
    "Ana: Then let's get something to eat while we wait."
)
"""Ordinary text, on which each layer's usual size is measured."""
DOWN_PROJECTIONS = ("down_proj", "c_proj", "dense_4h_to_h", "fc2", "fc_out")


def column_hash(column: torch.Tensor) -> str:
    """Coarse enough to be the same whichever float format the weights were loaded in."""
    steps = (column.float().cpu() * 256).round().to(torch.int32)
    return hashlib.sha256(steps.numpy().astype("<i4").tobytes()).hexdigest()[:16]


class Steering:
    def __init__(self, network: Any, tokenizer: Any, model: str) -> None:
        self._network, self._tokenizer, self._model = network, tokenizer, model
        self._units: dict[tuple[int, int], torch.Tensor] = {}

    @contextmanager
    def pushed(self, push: Push, share: Sequence[float] = (1.0,)) -> Iterator[None]:
        """Within the block, and never after it, every token is pushed; each row by its `share`."""
        with ExitStack() as hooks:
            for layer, vector in self.vectors(push).items():
                added = vector * vector.new_tensor(share)[:, None, None]
                hooks.enter_context(self._layers[layer].mlp.register_forward_hook(partial(_add, added)))
            yield

    def vectors(self, push: Push) -> dict[int, torch.Tensor]:
        """What the push adds to the MLP's output, by layer."""
        vectors: dict[int, torch.Tensor] = {}
        for each in push.directions:
            if each.dose:
                layer, unit = each.neuron.layer, self._unit(each.neuron)
                vector = each.neuron.sign * each.dose * self.medians[layer] * unit
                vectors[layer] = vectors.get(layer, 0) + vector
        return vectors

    def column(self, neuron: Neuron) -> torch.Tensor:
        """W_down[:, n], read by probing, since a packed linear hides its weights."""
        neuron.check(Shape(len(self._layers), _width(self._down(0))), self._model)
        down = self._down(neuron.layer)
        neuron.check(Shape(len(self._layers), _width(down)), self._model)
        probe = self._network.get_input_embeddings().weight.new_zeros(2, _width(down))
        probe[0, neuron.index] = 1
        lit, dark = down(probe).float()
        return lit - dark

    @cached_property
    def medians(self) -> list[float]:
        """The median length of each layer's output. The first token's is huge, and left out."""
        medians = []

        def measure(_layer: Any, _inputs: Any, output: Any) -> None:
            hidden = output[0] if isinstance(output, tuple) else output
            medians.append(hidden[0, 1:].float().norm(dim=-1).median().item())

        tokens = self._tokenizer(CALIBRATION, return_tensors="pt").input_ids.to(self._network.device)
        with ExitStack() as hooks, torch.inference_mode():
            for layer in self._layers:
                hooks.enter_context(layer.register_forward_hook(measure))
            self._network(input_ids=tokens, use_cache=False, logits_to_keep=1)
        return medians

    def _unit(self, neuron: Neuron) -> torch.Tensor:
        key = (neuron.layer, neuron.index)
        if key not in self._units:
            column = self.column(neuron)
            self._verify(key, column)
            self._units[key] = torch.nn.functional.normalize(column, dim=0)
        return self._units[key]

    def _verify(self, key: tuple[int, int], column: torch.Tensor) -> None:
        for persona in catalog(self._model):
            for neuron, expected in zip(persona.neurons, persona.hashes, strict=False):
                if (neuron.layer, neuron.index) == key and column_hash(column) != expected:
                    raise BadInput(
                        f"The persona {persona.name!r} was found in other weights of {self._model} than "
                        f"these: the column of {neuron} differs."
                    )

    @cached_property
    def _layers(self) -> torch.nn.ModuleList:
        for child in self._network.get_decoder().children():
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


def _add(added: torch.Tensor, _mlp: Any, _inputs: Any, output: torch.Tensor) -> torch.Tensor:
    return output + added.to(output.dtype)
