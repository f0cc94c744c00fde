"""Linears with float16 weights and float32 sums. Decoding waits on memory, so they are twice as quick."""

import warnings

import torch

PACKED = "float16 weights, float32 sums"


class PackedLinear(torch.nn.Module):
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None = None) -> None:
        super().__init__()
        self.out_features, self.in_features = weight.shape
        bias = None if bias is None else bias.detach().float()
        self._packed = torch.ops.quantized.linear_prepack_fp16(weight.detach().float(), bias)
        self._multiply = torch.ops.quantized.linear_dynamic_fp16.default

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        return self._multiply(hidden, self._packed)


def can_pack() -> bool:
    """Whether this build of torch and this processor have the kernels, which torch has deprecated."""
    try:
        with warnings.catch_warnings(action="ignore"):
            PackedLinear(torch.ones(8, 8))(torch.ones(1, 8))
    except (AttributeError, NotImplementedError, RuntimeError):
        return False
    return True


def replace_linears(module: torch.nn.Module, kind: type[torch.nn.Module]) -> None:
    """`kind` is made from a weight and a bias."""
    for name, child in module.named_children():
        if type(child) is torch.nn.Linear:
            setattr(module, name, kind(child.weight, child.bias))
        else:
            replace_linears(child, kind)
