"""What the reader needs of a model's weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self

import torch

from core.models.runtime.lora import Lora
from core.models.weights.profiles import Shape

Rows = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Additions:
    """What is added to the weights' own work, for one pass."""

    pushes: Mapping[int, torch.Tensor] = field(default_factory=dict)
    """To the residual stream as it leaves a layer, by layer."""
    twin: bool = False
    """Rows come in pairs with the same tokens, and the second of each is not pushed."""
    lora: Lora | None = None


class Memory(Protocol):
    """The keys and values of all that a batch of rows has read."""

    def copy(self) -> Self: ...

    def keep(self, rows: Sequence[int]) -> None:
        """Go on with these rows only; a row named twice is copied. Twins stay together."""

    def forget(self, count: int) -> bool:
        """Take back each row's last `count` tokens. False if this kind of memory can't."""


class Network(Protocol):
    vocabulary: int
    window: int | None
    """The most tokens that it reads."""
    device: torch.device
    precision: str

    @property
    def shape(self) -> Shape:
        """Raises `BadInput` for a model that can't be pushed."""

    def read(
        self, memory: Memory | None, rows: Rows, keep: int | None, additions: Additions
    ) -> tuple[torch.Tensor, Memory]:
        """The logits after each row's last `keep` tokens, row after row, and the memory with the rows in it.

        With None they are all kept and rows may differ in length, but the memory is then of no more use.
        """

    def column(self, layer: int, index: int) -> torch.Tensor:
        """Of that layer's down projection."""

    def direction(self, layer: int, index: int) -> torch.Tensor:
        """Along which that neuron writes to the residual stream: its column, after any norm that follows."""

    def output_lengths(self, tokens: Sequence[int]) -> list[torch.Tensor]:
        """For each layer, the length of its output at each token."""

    def activations(self, rows: Rows, neurons: Sequence[tuple[int, int]]) -> list[torch.Tensor]:
        """For each row, read alone and unpushed, what these (layer, index) give their down projections.

        Each is [tokens, neurons], in float32 on the CPU.
        """

    def written_length(self, layer: int, index: int) -> float | None:
        """Of what an activation of 1 adds to the residual stream. None if a norm makes that vary."""

    def linear_sizes(self, name: str) -> tuple[int, int] | None:
        """The inputs and outputs of the linear that transformers names so, if there is one."""
