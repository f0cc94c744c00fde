"""What a push adds in a loaded model: dose × median‖h_L‖ along a neuron's unit column, at its layer."""

import hashlib
from functools import cached_property
from typing import Any

import torch

from core.errors import BadInput
from core.models.networks.network import Network
from core.models.personas import catalog
from core.models.push import Neuron, Push

CALIBRATION = (
    "Two people stand by a window in the late afternoon.\n"
    "Ana: Did you hear back about the flat on Mill Street?\n"
    "Ben: Not yet. They said they would call before Friday, so I am trying not to think about it.\n"
    "Ana: Then let's get something to eat while we wait."
)
"""Ordinary text, on which each layer's usual size is measured."""


def column_hash(column: torch.Tensor) -> str:
    """Coarse enough to be the same whichever float format the weights were loaded in."""
    steps = (column.float().cpu() * 256).round().to(torch.int32)
    return hashlib.sha256(steps.numpy().astype("<i4").tobytes()).hexdigest()[:16]


class Steering:
    def __init__(self, network: Network, tokenizer: Any, model: str) -> None:
        self._network, self._tokenizer, self._model = network, tokenizer, model
        self._units: dict[tuple[int, int], torch.Tensor] = {}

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
        """W_down[:, n]."""
        neuron.check(self._network.shape, self._model)
        return self._network.column(neuron.layer, neuron.index)

    @cached_property
    def medians(self) -> list[float]:
        """The median length of each layer's output. The first token's is huge, and left out."""
        lengths = self._network.output_lengths(self._tokenizer.encode(CALIBRATION))
        return [each[1:].median().item() for each in lengths]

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
