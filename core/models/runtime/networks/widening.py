"""Linears that stay as they were stored, and are float32 only while in use.

Unlike packed ones they pass a gradient back, and they take half the memory of float32 ones. A processor that
multiplies bfloat16 itself is given such weights as they are, which is three to five times faster.
"""

from typing import Any

import torch

ROWS = 256
"""So many of a weight's rows are widened at a time, and stay in the cache. That halves the time."""
NATIVE_TYPE = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def product(rows: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    """`rows @ weight` as float32, whatever the weight is stored as."""
    if weight.dtype == NATIVE_TYPE:
        return (rows.to(NATIVE_TYPE) @ weight).float()
    total = rows.new_zeros(len(rows), weight.shape[1])
    for some, part in zip(rows.split(ROWS, 1), weight.split(ROWS), strict=True):
        total.addmm_(some, part.float())
    return total


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        context.weight = weight
        if weight.dtype == NATIVE_TYPE:
            return product(rows, weight.T)
        columns = rows.T.contiguous()
        return torch.cat([part.float() @ columns for part in weight.split(ROWS)]).T.contiguous()

    @staticmethod
    def backward(context: Any, slope: torch.Tensor) -> tuple[torch.Tensor, None]:
        return product(slope, context.weight), None


class WidenedLinear(torch.nn.Module):
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None = None) -> None:
        super().__init__()
        self.out_features, self.in_features = weight.shape
        # Not parameters, which `Module.float` would widen for good.
        self.stored, self._bias = weight.data, None if bias is None else bias.data.float()

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        rows = _Linear.apply(hidden.reshape(-1, self.in_features), self.stored)
        return (rows if self._bias is None else rows + self._bias).view(*hidden.shape[:-1], -1)


def widen_the_rest(module: Any) -> Any:
    """The module in float32, but for a plain embedding, whose rows are widened as they are read."""
    embedding = module.get_input_embeddings()
    if type(embedding) is torch.nn.Embedding:
        stored = embedding.weight.data
        del embedding.weight
        embedding.weight = stored
        embedding.register_forward_hook(lambda _module, _tokens, rows: rows.float())
    return module.float()
