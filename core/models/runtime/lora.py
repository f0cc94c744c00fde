"""A low-rank adapter, added to the base model's linears for one call at a time and never merged into them."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from core.base.errors import BadInput
from core.models.weights.adapters import CONFIG, WEIGHTS

UNSUPPORTED = ("use_dora", "alpha_pattern", "alora_invocation_tokens", "layer_replication")
"""Options of peft that change what the two matrices mean."""
_TENSOR = re.compile(r"base_model\.model\.(.+)\.lora_([AB])\.weight")


@dataclass(frozen=True)
class Factors:
    """A linear's output gains `input @ down @ up`."""

    down: torch.Tensor
    up: torch.Tensor


class Adaptable(Protocol):
    """What an adapter needs to know of the network that it is loaded for."""

    @property
    def device(self) -> torch.device: ...

    def linear_sizes(self, name: str) -> tuple[int, int] | None:
        """The inputs and outputs of the linear of that name, if there is one."""


@dataclass(frozen=True, eq=False)
class Lora:
    factors: Mapping[str, Factors]
    """By the linear's name in the network."""

    @classmethod
    def load(cls, folder: Path, network: Adaptable, model: str) -> "Lora":
        """From a folder that peft saved. Raises `BadInput` if it is damaged or is for another model."""
        try:
            factors = _read(folder)
        except (OSError, SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
            raise BadInput(f"{folder} is not a usable LoRA adapter: {cause}.") from error
        for name, each in factors.items():
            if network.linear_sizes(name) != (sizes := (len(each.down), each.up.shape[1])):
                raise BadInput(
                    f"The adapter in {folder} was trained on another model: {model} has no "
                    f"linear {name} of {sizes[0]} inputs and {sizes[1]} outputs."
                )
        device = network.device
        return cls(
            {name: Factors(each.down.to(device), each.up.to(device)) for name, each in factors.items()}
        )


def _read(folder: Path) -> dict[str, Factors]:
    config = json.loads((folder / CONFIG).read_text(encoding="utf-8"))
    if config["peft_type"] != "LORA":
        raise ValueError(f"its type is {config['peft_type']}")
    if option := next((each for each in UNSUPPORTED if config.get(each)), None):
        raise ValueError(f"{option} is not supported")
    halves: dict[str, dict[str, torch.Tensor]] = {}
    for key, tensor in load_file(folder / WEIGHTS).items():
        if not (found := _TENSOR.fullmatch(key)) or tensor.ndim != 2:
            raise ValueError(f"{key} is not a linear's low-rank matrix")
        if not tensor.isfinite().all():
            raise ValueError(f"{key} is not finite")
        halves.setdefault(found[1], {})[found[2]] = tensor.float().T.contiguous()
    if not halves:
        raise ValueError("it holds no weights")
    factors = {}
    for name, pair in halves.items():
        if len(pair) < 2 or not 0 < (rank := pair["A"].shape[1]) == len(pair["B"]):
            raise ValueError(f"the two matrices of {name} don't match")
        scale = config["lora_alpha"] / (math.sqrt(rank) if config.get("use_rslora") else rank)
        factors[name] = Factors(pair["A"], pair["B"] * scale)
    return factors
