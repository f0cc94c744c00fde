"""Rounds a weight matrix to four or eight bits, in the layout of onnxruntime's `MatMulNBits`."""

import torch

from core.models.runtime.engine.checkpoint import BLOCK

WEIGHTS_AT_ONCE = 2**17
"""So many stay in the processor's cache while their scales are tried."""
STRETCHES = {4: (0.88, 0.94, 1.0, 1.06, 1.12), 8: (1.0,)}
"""By bits: the scales that are tried for a block, as multiples of the one that just holds its peak."""


def quantize(weight: torch.Tensor, bits: int, block: int = BLOCK) -> tuple[torch.Tensor, torch.Tensor]:
    """From [outputs, inputs], the packed bytes of each block, and its float32 scale.

    A weight is then (its stored number - 2^(bits - 1)) × its block's scale.
    """
    parts = [
        _rounded(each.float(), bits) for each in weight.reshape(-1, block).split(WEIGHTS_AT_ONCE // block)
    ]
    return torch.cat([packed for packed, _ in parts]), torch.cat([scales for _, scales in parts])


def _rounded(blocks: torch.Tensor, bits: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Each block takes the rounding, and then the scale, that leave the least squared error."""
    half, high, low = 2 ** (bits - 1), blocks.amax(1, keepdim=True), blocks.amin(1, keepdim=True)
    # There is one more step below zero than above it. A signed scale gives that step to the peak.
    peak = torch.where(high > -low, high, low)
    steps = blocks * torch.where(peak != 0, -half / peak, 0)

    def levels(stretch: torch.Tensor | float) -> torch.Tensor:
        return (steps * stretch).round_().clamp_(-half, half - 1)

    def fit(levels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        along = torch.linalg.vecdot(levels, blocks)
        scales = along / torch.linalg.vecdot(levels, levels).clamp_(min=1)
        return scales, scales * along

    stretches = torch.tensor(STRETCHES[bits])
    explained = torch.stack([fit(levels(each))[1] for each in stretches], 1)
    best = levels(stretches[explained.argmax(1), None])
    stored = (best + half).to(torch.uint8)
    return stored if bits == 8 else stored[:, 0::2] | stored[:, 1::2] << 4, fit(best)[0]
