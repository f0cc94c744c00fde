"""Weights from a folder onto the best device, in the quickest form that loses nothing."""

import gc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch

from core.base.errors import Missing
from core.base.resources import GB, require_memory
from core.models.runtime.networks.llama import Llama
from core.models.runtime.networks.llama_weights import read_weights
from core.models.runtime.networks.packing import PackedLinear, can_pack, replace_linears
from core.models.runtime.networks.widening import WidenedLinear
from core.models.runtime.scorer import Reader
from core.models.weights.hub import is_downloaded, model_folder, read_json, weight_files

OVERHEAD_GB = 0.6
"""Caches and activations, beside the weights."""
CPU_PEAK = 1.3
"""Peak memory over the size of 16-bit weights: embeddings are widened, and a linear is packed at a time."""
SAFELY = {"local_files_only": True, "trust_remote_code": False}


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def open_reader(model: str, *, packed: bool = True, fused: bool = True) -> Reader:
    """Runs no code and reads no pickle from the model's folder.

    On a processor its linears are `packed` if they can be, and a Llama's are `fused` too.
    """
    folder = _downloaded(model)
    packed = packed and best_device() == "cpu" and can_pack()
    _require_room(folder, model, best_device(), packed)
    with ThreadPoolExecutor(1) as beside:
        # Importing transformers takes as long as packing does.
        reading = beside.submit(read_weights, folder) if packed and fused else None
        tokenizer = _load_tokenizer(folder, model)
    if weights := reading and reading.result():
        return Reader(Llama(weights), tokenizer, model)
    from core.models.runtime.networks.plain import Plain

    return Reader(
        Plain(_load_module(folder, model, PackedLinear if packed else None), model), tokenizer, model
    )


def open_for_gradients(model: str) -> Reader:
    """With a `Plain` network through which gradients flow, in little more memory than its files take."""
    from core.models.runtime.networks.plain import Plain

    folder, on_processor = _downloaded(model), best_device() == "cpu"
    _require_room(folder, model, best_device(), on_processor)
    module = _load_module(folder, model, WidenedLinear if on_processor else None)
    return Reader(Plain(module, model), _load_tokenizer(folder, model), model)


def give_back_memory() -> None:
    """Once a model is no longer held, so that there is room for the next."""
    gc.collect()
    torch.cuda.empty_cache()


def _downloaded(model: str) -> Path:
    folder = model_folder(model)
    if folder is None or not is_downloaded(model):
        raise Missing(f"{model} has not been downloaded.")
    return folder


def _load_tokenizer(folder: Path, name: str) -> Any:
    from transformers import AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(folder, **SAFELY)
    except Exception as error:  # A damaged file fails in whichever library happens to read it.
        raise _unloadable(name, folder, error) from error
    if len(tokenizer) <= len(tokenizer.all_special_ids) or not tokenizer.is_fast:
        raise _unloadable(name, folder, "it has no tokenizer.json")
    return tokenizer


def _load_module(folder: Path, name: str, linears: type[torch.nn.Module] | None) -> Any:
    from transformers import AutoModelForCausalLM, logging

    logging.disable_progress_bar()
    dtype = "auto" if linears else _dtype(best_device())
    try:
        module, found = AutoModelForCausalLM.from_pretrained(
            folder, dtype=dtype, use_safetensors=True, output_loading_info=True, **SAFELY
        )
    except Exception as error:
        raise _unloadable(name, folder, error) from error
    if found["missing_keys"]:
        raise _unloadable(name, folder, f"its weights lack {min(found['missing_keys'])}")
    module.eval().requires_grad_(False)
    if linears:
        replace_linears(module, linears)
        if not _runs(module.float()):
            del module
            return _load_module(folder, name, None)
    return module.to(best_device())


def _runs(module: Any) -> bool:
    """Some architectures read a linear's weight directly, and so can't be packed."""
    try:
        module(input_ids=torch.zeros(1, 2, dtype=torch.long))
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


def _unloadable(name: str, folder: Path, error: object) -> Missing:
    cause = str(error).strip().split("\n")[0][:200]
    cure = "" if name == str(folder) else f" If the download is damaged, delete {folder.parent.parent}."
    return Missing(f"{name} can't be loaded as a causal language model: {cause.rstrip('.')}.{cure}")
