"""Writes a SmolLM checkpoint and a LoRA for llama.cpp, whose Python package has no converter."""

import json
from pathlib import Path

import gguf
import numpy as np
from safetensors import safe_open
from safetensors.torch import load_file

from core.base.files import cache_dir, replacing
from core.models.weights.adapters import CONFIG, WEIGHTS, Adapter
from core.models.weights.hub import model_folder, read_json, weight_files
from core.models.weights.profiles import BITS, DEFAULT_BITS

KINDS = {4: gguf.GGMLQuantizationType.Q4_0, 8: gguf.GGMLQuantizationType.Q8_0}
ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "smollm3": gguf.MODEL_ARCH.SMOLLM3}
SPLITTERS = {"llama": "smollm", "smollm3": "smaug-bpe"}
"""llama.cpp's names for how each one's tokenizer splits text into words."""
ROWS_AT_ONCE = 256


def gguf_of(model: str) -> Path:
    """At the bits that our engine gives this model. It is written once, into the cache."""
    bits = BITS.get(model, DEFAULT_BITS)
    file = cache_dir("benchmarks") / f"{Path(model).name}-{KINDS[bits].name}.gguf"
    if not file.exists():
        print(f"Writing {file}, once.", flush=True)
        with replacing(file) as draft:
            write_gguf(model_folder(model), draft, bits)
    return file


def gguf_of_lora(adapter: Adapter) -> Path:
    file = cache_dir("benchmarks") / f"lora-{adapter.digest}.gguf"
    if not file.exists():
        with replacing(file) as draft:
            write_lora(adapter.folder, model_folder(adapter.model), draft)
    return file


def write_gguf(folder: Path, target: Path, bits: int) -> None:
    """The embedding, which is also the head, keeps eight bits, as our head does. No other matrix does."""
    config = read_json(folder / "config.json")
    writer = gguf.GGUFWriter(target, config["model_type"])
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{KINDS[bits].name}"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_tokenizer(writer, folder, config)
    names = gguf.get_tensor_name_map(ARCHITECTURES[config["model_type"]], config["num_hidden_layers"])
    for path in weight_files(folder):
        with safe_open(path, "pt") as file:
            for key in file.keys():  # noqa: SIM118
                name = names.get_name(key, try_suffixes=(".weight",))
                weight = file.get_tensor(key).float().numpy()
                if "q_proj" in key or "k_proj" in key:
                    weight = _interleaved(weight, config["hidden_size"] // config["num_attention_heads"])
                if weight.ndim == 2:
                    kind = KINDS[bits if "_proj" in key else 8]
                    parts = np.split(weight, range(ROWS_AT_ONCE, len(weight), ROWS_AT_ONCE))
                    writer.add_tensor(
                        name, np.vstack([gguf.quantize(each, kind) for each in parts]), raw_dtype=kind
                    )
                else:
                    writer.add_tensor(name, weight)
    _finish(writer)


def _interleaved(weight: np.ndarray, head_size: int) -> np.ndarray:
    """Transformers rotates a head's two halves against each other, and llama.cpp its neighbours."""
    return weight.reshape(-1, 2, head_size // 2, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    added = {each["content"]: each["id"] for each in tokenizer["added_tokens"]}
    ids, merges = tokenizer["model"]["vocab"] | added, tokenizer["model"]["merges"]
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(SPLITTERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if each in added else gguf.TokenType.NORMAL for each in tokens]
    )
    writer.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in merges])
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
