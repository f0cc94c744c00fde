"""Reads the sizes and the original weights of a model that the engine can run."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open

from core.models.weights.hub import read_json, weight_files

LINEARS = {
    "q": ("self_attn.q_proj",),
    "kv": ("self_attn.k_proj", "self_attn.v_proj"),
    "out": ("self_attn.o_proj",),
    "gate": ("mlp.gate_proj",),
    "up": ("mlp.up_proj",),
    "down": ("mlp.down_proj",),
}
"""The engine's linears in a layer, and the checkpoint's that are stacked to make each."""
NORMS = ("input_layernorm", "post_attention_layernorm")
BLOCK = 32
"""How many neighbouring weights of a row share one scale."""
FIXED = {
    **{"hidden_act": "silu", "rope_scaling": None, "sliding_window": None},
    **dict.fromkeys(("attention_bias", "mlp_bias", "rope_interleaved", "use_sliding_window"), False),
}
"""Settings of which the engine computes only this value."""
FREE = {
    *("num_hidden_layers", "hidden_size", "intermediate_size", "vocab_size", "max_position_embeddings"),
    *("num_attention_heads", "num_key_value_heads", "head_dim", "rms_norm_eps", "tie_word_embeddings"),
    *("rope_parameters", "rope_theta", "bos_token_id", "eos_token_id", "pad_token_id", "use_cache"),
    *("attention_dropout", "initializer_range", "pretraining_tp", "dtype", "torch_dtype", "is_llama_config"),
    *("model_type", "architectures", "_name_or_path", "transformers_version", "transformers.js_config"),
}
"""Settings that the engine follows, or that change no result. It leaves a config with any other alone."""
OWN_SETTINGS = {
    "llama": set(),
    "smollm3": {"no_rope_layers", "no_rope_layer_interval", "layer_types", "max_window_layers"},
}
"""The architectures, and the further settings that each has."""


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
    rotary: tuple[bool, ...]
    """For each layer, whether it has rotary positions."""

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> "Sizes":
        """Raises `ValueError` or `KeyError` for a model that the engine would compute wrongly."""
        rope = {"rope_theta": config.get("rope_theta"), **(config.get("rope_parameters") or {})}
        theta, kind, layers = rope.pop("rope_theta"), config["model_type"], config["num_hidden_layers"]
        if (
            any(config[name] != FIXED[name] for name in config.keys() & FIXED)
            or config.keys() - FREE - FIXED.keys() - OWN_SETTINGS[kind]
            or set(config.get("layer_types") or ()) - {"full_attention"}
            or any(each not in (("rope_type", "default"), ("type", "default")) for each in rope.items())
        ):
            raise ValueError("a setting that the engine does not follow")
        hidden, heads = config["hidden_size"], config["num_attention_heads"]
        sizes = cls(
            layers=layers,
            hidden=hidden,
            neurons=config["intermediate_size"],
            heads=heads,
            key_heads=config.get("num_key_value_heads") or heads,
            head=config.get("head_dim") or hidden // heads,
            vocabulary=config["vocab_size"],
            window=config["max_position_embeddings"],
            epsilon=float(config["rms_norm_eps"]),
            rope_theta=float(theta),
            rotary=tuple(kind == "llama" or bool(config["no_rope_layers"][n]) for n in range(layers)),
        )
        if sizes.head % 8 or any(inputs % BLOCK for inputs, _ in sizes.linears.values()):
            raise ValueError("sizes that the kernels do not take")
        return sizes

    @property
    def linears(self) -> dict[str, tuple[int, int]]:
        """The inputs and outputs of a layer's linears, by the checkpoint's names."""
        queries, keys = self.heads * self.head, self.key_heads * self.head
        sizes = [(self.hidden, each) for each in (queries, keys, keys)] + [(queries, self.hidden)]
        sizes += [(self.hidden, self.neurons)] * 2 + [(self.neurons, self.hidden)]
        return dict(zip((name for names in LINEARS.values() for name in names), sizes, strict=True))

    def stacked(self, linear: str) -> tuple[int, int]:
        """The inputs and outputs of one of `LINEARS`."""
        parts = [self.linears[name] for name in LINEARS[linear]]
        return parts[0][0], sum(outputs for _, outputs in parts)


@dataclass(frozen=True)
class Checkpoint:
    sizes: Sizes
    files: Mapping[str, Path]
    """Which file holds each tensor."""
    head: str
    """The name of the output layer's weights."""

    def weight(self, name: str) -> torch.Tensor:
        """Mapped from its file: only the pages that are read take memory, and they go with the tensor."""
        with safe_open(self.files[f"{name}.weight"], "pt") as file:
            return file.get_tensor(f"{name}.weight")


def open_checkpoint(folder: Path) -> Checkpoint | None:
    """None for another architecture, and for files with anything amiss, which transformers explains best."""
    config, files, shapes = read_json(folder / "config.json"), dict[str, Path](), dict[str, tuple]()
    try:
        sizes = Sizes.of(config)
        for path in weight_files(folder):
            with safe_open(path, "pt") as file:
                files |= dict.fromkeys(names := file.keys(), path)
                shapes |= {name: tuple(file.get_slice(name).get_shape()) for name in names}
    except (ArithmeticError, AttributeError, LookupError, OSError, SafetensorError, TypeError, ValueError):
        return None
    # Transformers uses a head that is in the files, even where the config says that it is tied.
    is_tied = config.get("tie_word_embeddings") and "lm_head.weight" not in files
    head = "model.embed_tokens" if is_tied else "lm_head"
    wanted: dict[str, tuple[int, ...]] = {"model.norm": (sizes.hidden,)}
    wanted |= dict.fromkeys(("model.embed_tokens", head), (sizes.vocabulary, sizes.hidden))
    for number in range(min(sizes.layers, len(files))):
        wanted |= {f"model.layers.{number}.{name}": (sizes.hidden,) for name in NORMS}
        wanted |= {f"model.layers.{number}.{name}": each[::-1] for name, each in sizes.linears.items()}
    is_whole = all(shapes.get(f"{name}.weight") == shape for name, shape in wanted.items())
    # Transformers adds an adapter that lies beside the weights.
    has_adapter = (folder / "adapter_config.json").exists()
    return Checkpoint(sizes, files, head) if is_whole and not has_adapter else None
