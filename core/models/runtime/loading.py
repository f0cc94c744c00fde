"""Loads a model from its folder: into the engine where that can run it, and otherwise into transformers."""

import gc
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch

from core.base.errors import Missing
from core.base.progress import Progress
from core.base.resources import GB, require_memory
from core.models.runtime.engine.checkpoint import open_checkpoint
from core.models.runtime.engine.convert import Conversion
from core.models.runtime.engine.network import Engine
from core.models.runtime.networks.packing import PackedLinear, can_pack, replace_linears
from core.models.runtime.networks.widening import WidenedLinear, widen_the_rest
from core.models.runtime.scorer import Reader
from core.models.weights.hub import is_downloaded, model_folder, read_json, weight_files
from core.models.weights.profiles import BITS, DEFAULT_BITS

OVERHEAD_GB = 0.6
"""Caches and activations, beside the weights."""
CPU_PEAK = 1.3
"""Peak memory over the size of 16-bit weights, while their linears are packed one at a time."""
SAFELY = {"local_files_only": True, "trust_remote_code": False}


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def convert(model: str) -> Iterator[Progress]:
    """Make the engine's copy of a downloaded model, if it needs one and has none."""
    if conversion := _conversion(model):
        yield from conversion.run()


def open_reader(model: str, *, exact: bool = False, adapted: bool = False) -> Reader:
    """Runs no code and reads no pickle from the model's folder.

    An `exact` reader runs in plain transformers. `adapted` says that a LoRA will be used, which saves time.
    """
    folder = _downloaded(model)
    if conversion := None if exact else _conversion(model):
        require_memory(OVERHEAD_GB + conversion.size_gb, model)
        list(conversion.run())
        return Reader(Engine(conversion, adapted), _load_tokenizer(folder, model), model)
    from core.models.runtime.networks.plain import Plain

    packed = not exact and best_device() == "cpu" and can_pack()
    _require_room(folder, model, best_device(), packed)
    tokenizer = _load_tokenizer(folder, model)
    return Reader(
        Plain(_load_module(folder, model, PackedLinear if packed else None), model), tokenizer, model
    )


def require_room(models: Sequence[str]) -> None:
    """For all that the engine runs together, since one is still loading when the next is opened."""
    if sizes := [each.size_gb for each in map(_conversion, models) if each]:
        require_memory(OVERHEAD_GB + sum(sizes), " with ".join(models))


def finish_loading(reader: Reader) -> None:
    if isinstance(reader.network, Engine):
        reader.network.loaded()


def _conversion(model: str) -> Conversion | None:
    """None for a model that the engine does not run, or that is better off on the GPU."""
    folder, bits = _downloaded(model), BITS.get(model, DEFAULT_BITS)
    # A model is given fewer bits because it is large, and then only a big enough graphics card is better.
    fits_gpu = (
        best_device() == "cuda" and _needed_gb(folder, "cuda", False) <= torch.cuda.mem_get_info()[0] / GB
    )
    if fits_gpu or (best_device() != "cpu" and bits == DEFAULT_BITS):
        return None
    checkpoint = open_checkpoint(folder)
    return Conversion(checkpoint, model, bits) if checkpoint else None


def open_for_gradients(model: str) -> Reader:
    """With a `Plain` network through which gradients flow, in little more memory than its files take."""
    from core.models.runtime.networks.plain import Plain

    folder, on_processor = _downloaded(model), best_device() == "cpu"
    if on_processor:
        require_memory(OVERHEAD_GB + _stored_gb(folder), model)
    else:
        _require_room(folder, model, best_device(), False)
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
        tokenizer = AutoTokenizer.from_pretrained(folder, clean_up_tokenization_spaces=False, **SAFELY)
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
        if not _runs(widen_the_rest(module)):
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


def _stored_gb(folder: Path) -> float:
    return sum(file.stat().st_size for file in weight_files(folder)) / GB


def _needed_gb(folder: Path, device: str, packed: bool) -> float:
    stored_gb, config = _stored_gb(folder), read_json(folder / "config.json")
    half_gb = stored_gb / 2 if config.get("dtype", config.get("torch_dtype")) == "float32" else stored_gb
    return OVERHEAD_GB + half_gb * (CPU_PEAK if packed else _dtype(device).itemsize / 2)


def _require_room(folder: Path, name: str, device: str, packed: bool) -> None:
    needed_gb = _needed_gb(folder, device, packed)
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
