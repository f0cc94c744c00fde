"""What a push adds in a loaded model: dose × median‖h_L‖ along a neuron's direction, after its layer."""

import hashlib
import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import torch

from core.base.errors import BadInput
from core.models.personas.push import Axis, LayerVectors, Neuron, Push
from core.models.runtime.history import Histories
from core.models.runtime.networks.network import Network
from core.models.weights.profiles import MEDIANS

CALIBRATION = (
    "Two people stand by a window in the late afternoon.\n"
    "Ana: Did you hear back about the flat on Mill Street?\n"
    "Ben: Not yet. They said they would call before Friday, so I am trying not to think about it.\n"
    "Ana: Then let's get something to eat while we wait."
)
"""Ordinary text, on which each layer's usual size is measured."""
ROTATIONS_KEPT = 8


def column_hash(column: torch.Tensor) -> str:
    """Coarse enough to be the same whichever float format the weights were loaded in."""
    steps = (column.float().cpu() * 256).round().to(torch.int32)
    return hashlib.sha256(steps.numpy().astype("<i4").tobytes()).hexdigest()[:16]


class PushVectors:
    def __init__(self, network: Network, tokenizer: Any, model: str, histories: Histories) -> None:
        self._histories = histories
        self._network, self._tokenizer, self._model = network, tokenizer, model
        self._at_dose_1: dict[tuple[Axis, str], dict[int, torch.Tensor]] = {}

    def vectors(self, push: Push) -> dict[int, torch.Tensor]:
        """What the push adds to the residual stream, by layer."""
        vectors: dict[int, torch.Tensor] = {}
        for each in push.directions:
            for layer, share in self._shares(each.axis, each.column).items() if each.dose else ():
                turned = _rotated(share, each.random) if each.random else share
                vectors[layer] = vectors.get(layer, 0) + each.dose * self.medians[layer] * turned
        return vectors

    def column(self, neuron: Neuron) -> torch.Tensor:
        """W_down[:, n]."""
        neuron.check(self._network.shape, self._model)
        return self._network.column(neuron.layer, neuron.index)

    def hashes(self, axes: Sequence[Axis]) -> tuple[str, ...]:
        """Of each neuron's column. A vector is not part of the weights, and has an empty one."""
        for axis in axes:
            axis.check(self._network.shape, self._model)
        return tuple(column_hash(self.column(axis)) if isinstance(axis, Neuron) else "" for axis in axes)

    @cached_property
    def medians(self) -> list[float]:
        """The median length of each layer's output, without the huge first token's, or a profile's own."""
        tokens, given = self._tokenizer.encode(CALIBRATION), MEDIANS.get(self._model, {})
        medians = self._histories.measured(
            [tokens], lambda: [each[1:].median().item() for each in self._network.output_lengths(tokens)]
        )
        return [given.get(layer, each) for layer, each in enumerate(medians)]

    def _shares(self, axis: Axis, expected: str) -> dict[int, torch.Tensor]:
        """What dose 1 adds, by layer, in units of that layer's median. The squared lengths add up to 1."""
        if (axis, expected) not in self._at_dose_1:
            if expected not in ("", *self.hashes([axis])):
                raise BadInput(
                    f"This persona was found in other weights of {self._model} than these: "
                    f"the column of {axis} differs. Find it again with `director neurons find --replace`."
                )
            along = self._along(axis)
            length = math.hypot(*(each.norm().item() for each in along.values()))
            self._at_dose_1[axis, expected] = {
                layer: (each / length).float().to(self._network.device) for layer, each in along.items()
            }
        return self._at_dose_1[axis, expected]

    def _along(self, axis: Axis) -> dict[int, torch.Tensor]:
        if isinstance(axis, Neuron):
            return {axis.layer: axis.sign * self._network.direction(axis.layer, axis.index)}
        if isinstance(axis, LayerVectors):
            # The dose multiplies each by its median again, which restores their relative lengths.
            return {
                each.layer: self._along(each)[each.layer] / self.medians[each.layer] for each in axis.parts
            }
        return {axis.layer: torch.tensor(axis.values, dtype=torch.float64)}


def _rotated(unit: torch.Tensor, seed: int) -> torch.Tensor:
    """One rotation serves all of a blend, so its lengths and angles are those of the blend itself."""
    return (_rotation(len(unit), seed) @ unit.cpu()).to(unit.device)


@lru_cache(maxsize=ROTATIONS_KEPT)
def _rotation(width: int, seed: int) -> torch.Tensor:
    """Drawn evenly from all rotations and reflections."""
    normal = np.random.default_rng(seed % 2**64).standard_normal((width, width), np.float32)
    turn, triangle = torch.linalg.qr(torch.from_numpy(normal))
    return turn * triangle.diagonal().sign()
