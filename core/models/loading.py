"""Weights from a folder onto the best device, in the quickest form that loses nothing."""

import warnings
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, logging

from core.errors import Missing
from core.machine import GB, require_memory
from core.models.hub import is_downloaded, model_folder, read_json, weight_files
from core.models.reader import Reader

OVERHEAD_GB = 0.6
"""Caches and activations, beside the weights."""
CPU_PEAK = 1.3
"""Peak memory over the size of 16-bit weights: embeddings are widened, and a linear is packed at a time."""


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


class PackedLinear(torch.nn.Module):
    """A linear with float16 weights and float32 sums. Decoding waits on memory, so it is twice as quick."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.in_features, self.out_features = linear.in_features, linear.out_features
        bias = None if linear.bias is None else linear.bias.detach().float()
        self._packed = torch.ops.quantized.linear_prepack_fp16(linear.weight.detach().float(), bias)

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        return torch.ops.quantized.linear_dynamic_fp16(hidden, self._packed)


def can_pack() -> bool:
    """Whether this build of torch and this processor have the kernels, which torch has deprecated."""
    try:
        with warnings.catch_warnings(action="ignore"):
            PackedLinear(torch.nn.Linear(8, 8))(torch.ones(1, 8))
    except (AttributeError, NotImplementedError, RuntimeError):
        return False
    return True


def pack_linears(module: torch.nn.Module) -> None:
    for name, child in module.named_children():
        if type(child) is torch.nn.Linear:
            setattr(module, name, PackedLinear(child))
        else:
            pack_linears(child)


def open_reader(model: str, *, packed: bool = True) -> Reader:
    folder = model_folder(model)
    if folder is None or not is_downloaded(model):
        raise Missing(f"{model} has not been downloaded.")
    return Reader(*load_network(folder, model, packed=packed), model)


def load_network(folder: Path, name: str, *, packed: bool = True) -> tuple[Any, Any]:
    """The model in `folder` and its tokenizer. Runs no code and reads no pickle from there."""
    logging.disable_progress_bar()
    device = best_device()
    packed = packed and device == "cpu" and can_pack()
    _require_room(folder, name, device, packed)
    safely = {"local_files_only": True, "trust_remote_code": False}
    dtype = "auto" if packed else _dtype(device)
    try:
        tokenizer = AutoTokenizer.from_pretrained(folder, **safely)
        network, found = AutoModelForCausalLM.from_pretrained(
            folder, dtype=dtype, use_safetensors=True, output_loading_info=True, **safely
        )
    except Exception as error:  # A damaged file fails in whichever library happens to read it.
        raise _unloadable(name, folder, str(error).strip().split("\n")[0][:200]) from error
    if found["missing_keys"]:
        raise _unloadable(name, folder, f"its weights lack {min(found['missing_keys'])}")
    if len(tokenizer) <= len(tokenizer.all_special_ids) or not tokenizer.is_fast:
        raise _unloadable(name, folder, "it has no tokenizer.json")
    network.eval().requires_grad_(False)
    if packed:
        pack_linears(network)
        network.float()
        if not _runs(network):
            del network
            return load_network(folder, name, packed=False)
    return network.to(device), tokenizer


def _runs(network: Any) -> bool:
    """Some architectures read a linear's weight directly, and so can't be packed."""
    try:
        network(input_ids=torch.zeros(1, 2, dtype=torch.long))
    except (AttributeError, RuntimeError, TypeError):
        return False
    return True


def _dtype(device: str) -> torch.dtype:
    # Not float16: the first token's activations overflow it in some models.
    if device == "cuda" and torch.cuda.is_bf16_supported():
        return torch.bfloat16
    return torch.float32


def _require_room(folder: Path, name: str, device: str, packed: bool) -> None:
    stored_gb = sum(file.stat().st_size for file in weight_files(folder)) / GB
    config = read_json(folder / "config.json")
    half_gb = stored_gb / 2 if config.get("dtype", config.get("torch_dtype")) == "float32" else stored_gb
    needed_gb = OVERHEAD_GB + half_gb * (CPU_PEAK if packed else _dtype(device).itemsize / 2)
    if device != "cuda":
        require_memory(needed_gb, name)
    elif (free_gb := torch.cuda.mem_get_info()[0] / GB) < needed_gb:
        raise Missing(
            f"{name} needs {needed_gb:.1f} GB on the GPU, and {free_gb:.1f} GB is free. "
            "Set CUDA_VISIBLE_DEVICES= to run it on the processor."
        )


def _unloadable(name: str, folder: Path, cause: str) -> Missing:
    cure = "" if name == str(folder) else f" If the download is damaged, delete {folder.parent.parent}."
    return Missing(f"{name} can't be loaded as a causal language model: {cause.rstrip('.')}.{cure}")
