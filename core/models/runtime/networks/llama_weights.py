"""A Llama's weights, read straight from its files, fused and packed."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open

from core.models.runtime.lora import Factors, Lora
from core.models.runtime.networks.packing import PackedLinear
from core.models.weights.hub import read_json, weight_files

FUSED = {
    "qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "out": ("self_attn.o_proj",),
    "gate_up": ("mlp.gate_proj", "mlp.up_proj"),
    "down": ("mlp.down_proj",),
}
"""Linears that read the same input are one."""
NORMS = ("input_layernorm", "post_attention_layernorm")
FIXED = {
    **{"model_type": "llama", "hidden_act": "silu", "rope_scaling": None},
    **dict.fromkeys(("attention_bias", "mlp_bias", "rope_interleaved"), False),
}
"""Settings of which our pass computes only this value."""
FREE = {
    *("num_hidden_layers", "hidden_size", "intermediate_size", "vocab_size", "max_position_embeddings"),
    *("num_attention_heads", "num_key_value_heads", "head_dim", "rms_norm_eps", "tie_word_embeddings"),
    *("rope_parameters", "rope_theta", "bos_token_id", "eos_token_id", "pad_token_id", "use_cache"),
    *("attention_dropout", "initializer_range", "pretraining_tp", "dtype", "torch_dtype", "is_llama_config"),
    *("architectures", "_name_or_path", "transformers_version", "transformers.js_config"),
}
"""Settings that our pass follows, or that change no result. A config with any other is not ours to run."""


@dataclass(frozen=True)
class Sizes:
    layers: int
    hidden: int
    neurons: int
    heads: int
    key_heads: int
    head: int
    vocabulary: int
    window: int
    epsilon: float
    rope_theta: float

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> "Sizes":
        """Raises `ValueError` for anything but a plain Llama."""
        rope = {"rope_theta": config.get("rope_theta"), **(config.get("rope_parameters") or {})}
        theta = rope.pop("rope_theta")
        if (
            "model_type" not in config
            or any(config[name] != FIXED[name] for name in config.keys() & FIXED)
            or config.keys() - FREE - FIXED.keys()
            or any(each not in (("rope_type", "default"), ("type", "default")) for each in rope.items())
        ):
            raise ValueError("not a plain Llama")
        hidden, heads = config["hidden_size"], config["num_attention_heads"]
        return cls(
            layers=config["num_hidden_layers"],
            hidden=hidden,
            neurons=config["intermediate_size"],
            heads=heads,
            key_heads=config.get("num_key_value_heads") or heads,
            head=config.get("head_dim") or hidden // heads,
            vocabulary=config["vocab_size"],
            window=config["max_position_embeddings"],
            epsilon=float(config["rms_norm_eps"]),
            rope_theta=float(theta),
        )

    @property
    def linears(self) -> dict[str, tuple[int, int]]:
        """The inputs and outputs of a layer's linears, before they are fused."""
        queries, keys = self.heads * self.head, self.key_heads * self.head
        sizes = [(self.hidden, each) for each in (queries, keys, keys)] + [(queries, self.hidden)]
        sizes += [(self.hidden, self.neurons)] * 2 + [(self.neurons, self.hidden)]
        return dict(zip((name for names in FUSED.values() for name in names), sizes, strict=True))


@dataclass(frozen=True)
class Layer:
    norms: tuple[torch.Tensor, ...]
    linears: Mapping[str, PackedLinear]


@dataclass(frozen=True)
class Weights:
    sizes: Sizes
    embedding: torch.Tensor
    layers: tuple[Layer, ...]
    norm: torch.Tensor
    head: PackedLinear


def read_weights(folder: Path) -> Weights | None:
    """None for another architecture, and for files with anything amiss, which transformers explains best."""
    config = read_json(folder / "config.json")
    try:
        if (folder / "adapter_config.json").exists():
            raise ValueError("transformers adds the adapter that lies beside the weights")
        sizes, files = Sizes.of(config), dict[str, Path]()
        for path in weight_files(folder):
            with safe_open(path, "pt") as file:
                files |= dict.fromkeys(file.keys(), path)

        def read(name: str, *shape: int) -> torch.Tensor:
            # Opened for each, so that the file's pages don't stay in memory beside the packed ones.
            with safe_open(files[f"{name}.weight"], "pt") as file:
                if (tensor := file.get_tensor(f"{name}.weight")).shape != shape:
                    raise ValueError(f"{name} has the wrong shape")
                return tensor.clone()

        embedding = read("model.embed_tokens", sizes.vocabulary, sizes.hidden)
        # Transformers uses a head that is in the files, even where the config says that it is tied.
        is_tied = config.get("tie_word_embeddings") and "lm_head.weight" not in files
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            head = pool.submit(PackedLinear, embedding if is_tied else read("lm_head", *embedding.shape))
            layers = tuple(pool.map(lambda number: _layer(read, sizes, number), range(sizes.layers)))
        return Weights(sizes, embedding, layers, read("model.norm", sizes.hidden).float(), head.result())
    except (ArithmeticError, AttributeError, KeyError, OSError, SafetensorError, TypeError, ValueError):
        return None


def _layer(read: Callable[..., torch.Tensor], sizes: Sizes, number: int) -> Layer:
    def weight(name: str) -> torch.Tensor:
        return _paired(name, read(f"model.layers.{number}.{name}", *reversed(sizes.linears[name])), sizes)

    return Layer(
        tuple(read(f"model.layers.{number}.{name}", sizes.hidden).float() for name in NORMS),
        {fused: PackedLinear(torch.cat([weight(name) for name in names])) for fused, names in FUSED.items()},
    )


def fused_lora(lora: Lora, sizes: Sizes) -> dict[tuple[int, str], Factors]:
    """By layer and fused linear."""

    def factors(number: int, name: str) -> Factors:
        inputs, outputs = sizes.linears[name]
        found = lora.factors.get(f"model.layers.{number}.{name}")
        if found is None:
            return Factors(torch.zeros(inputs, 0), torch.zeros(0, outputs))
        return Factors(found.down, _paired(name, found.up.T, sizes).T)

    parts = {
        (number, fused): [factors(number, name) for name in names]
        for number in range(sizes.layers)
        for fused, names in FUSED.items()
    }
    return {
        key: Factors(
            torch.cat([each.down for each in some], 1), torch.block_diag(*(each.up for each in some))
        )
        for key, some in parts.items()
        if any(len(each.up) for each in some)
    }


def _paired(name: str, outputs: torch.Tensor, sizes: Sizes) -> torch.Tensor:
    """The two numbers that a position rotates together become neighbours, and so one complex number."""
    if not name.endswith(("q_proj", "k_proj")):
        return outputs
    return outputs.reshape(-1, 2, sizes.head // 2, outputs.shape[1]).transpose(1, 2).reshape(outputs.shape)
