"""Writes a SmolLM2 checkpoint and a LoRA for llama.cpp, whose conda-forge build has no converter."""

import json
from pathlib import Path

import gguf
import numpy as np
from safetensors.torch import load_file

from core.models.weights.adapters import CONFIG, WEIGHTS
from core.models.weights.hub import read_json, weight_files

Q8 = gguf.GGMLQuantizationType.Q8_0


def write_gguf(folder: Path, target: Path) -> None:
    config = read_json(folder / "config.json")
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_tokenizer(writer, folder, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for file in weight_files(folder):
        for key, tensor in load_file(file).items():
            name, weight = names.get_name(key, try_suffixes=(".weight",)), tensor.float().numpy()
            if "q_proj" in key or "k_proj" in key:
                weight = _interleaved(weight, config["hidden_size"] // config["num_attention_heads"])
            if weight.ndim == 2:
                writer.add_tensor(name, gguf.quantize(weight, Q8), raw_dtype=Q8)
            else:
                writer.add_tensor(name, weight)
    _finish(writer)


def _interleaved(weight: np.ndarray, head_size: int) -> np.ndarray:
    """Transformers rotates a head's two halves against each other, and llama.cpp its neighbours."""
    return weight.reshape(-1, 2, head_size // 2, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    ids, special = tokenizer["model"]["vocab"], {each["content"] for each in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def write_lora(adapter: Path, base: Path, target: Path) -> None:
    config = read_json(base / "config.json")
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, read_json(adapter / CONFIG)["lora_alpha"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for key, tensor in load_file(adapter / WEIGHTS).items():
        linear, half = key.removeprefix("base_model.model.").removesuffix(".weight").split(".lora_")
        weight = tensor.numpy()
        if half == "B" and linear.endswith(("q_proj", "k_proj")):
            weight = _interleaved(weight, config["hidden_size"] // config["num_attention_heads"])
        writer.add_tensor(f"{names.get_name(linear)}.weight.lora_{half.lower()}", weight)
    _finish(writer)


def _finish(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
