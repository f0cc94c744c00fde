"""What is on disk of a model. Nothing here uses the network or loads weights."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from core.models.profiles import SHAPES, Shape

WEIGHTS, WEIGHTS_INDEX = "model.safetensors", "model.safetensors.index.json"


def model_folder(model: str) -> Path | None:
    """The folder that holds the model's config: its own, or its place in the Hugging Face cache."""
    if Path(model).is_absolute():
        return Path(model) if Path(model, "config.json").is_file() else None
    # Importing this takes longer than the desk may take to paint.
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(model, "config.json")
    except (OSError, ValueError):
        return None
    return Path(config).parent if isinstance(config, str) else None


def read_json(file: Path) -> dict[str, Any]:
    """The object in a file; empty if the file is missing or damaged."""
    try:
        value = json.loads(file.read_bytes())
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def weight_files(folder: Path) -> list[Path]:
    """The safetensors files that the model needs, present or not. As in transformers, one file wins."""
    if (folder / WEIGHTS).is_file():
        return [folder / WEIGHTS]
    shards = read_json(folder / WEIGHTS_INDEX).get("weight_map", {})
    return [folder / name for name in sorted(set(shards.values())) or [WEIGHTS]]


def is_downloaded(model: str) -> bool:
    """Whether the config and all weights are here. `download.py` fetches the weights last."""
    folder = model_folder(model)
    return folder is not None and all(file.is_file() for file in weight_files(folder))


@cache
def revision(model: str) -> str:
    """The hub's commit, or for a folder, the SHA-256 of its weights."""
    folder, digest = model_folder(model) or Path(model), hashlib.sha256()
    if not Path(model).is_absolute():
        return folder.name
    for path in weight_files(folder):
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def known_shape(model: str) -> Shape | None:
    """The model's shape, where a profile or a config on disk gives it."""
    if model in SHAPES:
        return SHAPES[model]
    folder = model_folder(model)
    config = read_json(folder / "config.json") if folder else {}
    config = config.get("text_config") or config
    sizes = [config.get(name) for name in ("num_hidden_layers", "intermediate_size", "hidden_size")]
    return Shape(*sizes) if all(isinstance(each, int) for each in sizes) else None  # type: ignore[arg-type]
