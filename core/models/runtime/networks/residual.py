"""The residual stream of a transformers model: adding to it, and measuring how each MLP writes to it."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import torch

PROBE_SIZE = 1e4
"""Large enough to drown biases and a norm's epsilon."""
TOLERANCE = 0.02
"""Between unit vectors that count as equal. It allows for bfloat16."""


@dataclass(frozen=True)
class Outlet:
    """What becomes of an MLP's output on its way into the residual stream, apart from its length.

    Gemma 2 and OLMo 2 normalise it, which gives each channel a gain. A LayerNorm also removes its mean.
    """

    gain: torch.Tensor
    """[width]"""
    is_centred: bool = False
    scale: float | None = None
    """By which `forward` is multiplied to give the true length. None after a norm, which has no fixed one."""

    def forward(self, outputs: torch.Tensor) -> torch.Tensor:
        """The directions in the stream of MLP outputs, both [..., width]."""
        return self._centred(outputs) * self.gain

    def backward(self, gradients: torch.Tensor) -> torch.Tensor:
        """The transpose of `forward`."""
        return self._centred(gradients * self.gain)

    def _centred(self, vectors: torch.Tensor) -> torch.Tensor:
        return vectors - vectors.mean(-1, keepdim=True) if self.is_centred else vectors


def stream_of(output: Any) -> torch.Tensor:
    """The residual stream in what a layer returns."""
    return output[0] if isinstance(output, tuple | list) else output


def add_to_stream(added: torch.Tensor, _layer: Any, _inputs: Any, output: Any) -> Any:
    """A layer's forward hook. `added` is [rows, 1, width]."""
    stream = stream_of(output)
    stream = stream + added.to(stream.dtype)
    return (stream, *output[1:]) if isinstance(output, tuple | list) else stream


def measure_outlets(
    run: Callable[[int], object], layers: Sequence[Any], downs: Sequence[Any], width: int
) -> list[Outlet] | None:
    """Each layer's outlet, or None unless the layers hand one stream on, to which each MLP adds.

    `run` passes that many rows of one token through the model. Each layer is given zeros, and the output of
    its down projection is replaced by two probes and their opposites: one shows the gain, the other tests it.
    """
    signs = 1.0 - 2 * (torch.arange(width) % 2)
    # The trial is smaller than the other probe, so that a norm shows by changing their sizes differently.
    trial = (torch.randn(width, generator=torch.Generator().manual_seed(0)) + 1) / 4
    probes = PROBE_SIZE * torch.stack([signs, -signs, trial, -trial])
    passed: list[tuple[torch.Tensor, torch.Tensor]] = []
    entered: list[torch.Tensor] = []

    def enter(_layer: Any, args: tuple[Any, ...], named: dict[str, Any]) -> Any:
        entered.append((args[0] if args else named["hidden_states"]).clone())
        zeros = torch.zeros_like(entered[-1])
        return ((zeros, *args[1:]), named) if args else (args, {**named, "hidden_states": zeros})

    def leave(_layer: Any, _inputs: Any, output: Any) -> None:
        passed.append((entered[-1], stream_of(output).clone()))

    with ExitStack() as hooks:
        for layer, down in zip(layers, downs, strict=True):
            hooks.enter_context(layer.register_forward_pre_hook(enter, with_kwargs=True))
            hooks.enter_context(layer.register_forward_hook(leave))
            hooks.enter_context(down.register_forward_hook(lambda _, __, out: probes.to(out).view_as(out)))
        try:
            run(len(probes))
        except (KeyError, RuntimeError):  # The stream has another name or another shape.
            return None
    if (
        len(passed) != len(layers)
        or any(output.shape != (len(probes), 1, width) for _, output in passed)
        or not all(torch.equal(output, taken) for (_, output), (taken, _) in pairwise(passed))
    ):
        return None
    outlets = [_outlet(output[:, 0].float(), signs, trial) for _, output in passed]
    return [each for each in outlets if each] if all(outlets) else None


def _outlet(outputs: torch.Tensor, signs: torch.Tensor, trial: torch.Tensor) -> Outlet | None:
    gain, found = (outputs[0] - outputs[1]) * signs.to(outputs), outputs[2] - outputs[3]
    scale = gain.abs().max().item() / (2 * PROBE_SIZE)
    if _is_parallel(gain, torch.ones_like(gain)):
        gain = torch.ones_like(gain)
    for outlet in (Outlet(gain / gain.abs().max(), is_centred) for is_centred in (False, True)):
        if _is_parallel(expected := outlet.forward(trial.to(found)), found):
            tested = (found.norm() / expected.norm()).item() / (2 * PROBE_SIZE)
            return replace(outlet, scale=tested) if abs(tested / scale - 1) < TOLERANCE else outlet
    return None


def _is_parallel(one: torch.Tensor, other: torch.Tensor) -> bool:
    return bool((one / one.norm() - other / other.norm()).norm() < TOLERANCE)
