"""A Llama's weights, read straight from its files, fused and packed."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open

from core.models.hub import read_json, weight_files
from core.models.lora import Factors, Lora
from core.models.networks.packing import PackedLinear

FUSED = {
    "qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "out": ("self_attn.o_proj",),
    "gate_up": ("mlp.gate_proj", "mlp.up_proj"),
    "down": ("mlp.down_proj",),
}
"""Linears that read the same input are one."""
NORMS = ("input_layernorm", "post_attention_layernorm")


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
        rope = config.get("rope_parameters") or config
        is_odd = any(
            config.get(each) for each in ("attention_bias", "mlp_bias", "rope_scaling", "quantization_config")
        )
        if is_odd or (config["model_type"], config["hidden_act"], rope.get("rope_type", "default")) != (
            "llama",
            "silu",
            "default",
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
            rope_theta=float(rope["rope_theta"]),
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
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            is_tied = config.get("tie_word_embeddings")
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
