"""Finds a model's files on disk and reads their metadata. Nothing here uses the network or loads weights."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from core.models.weights.profiles import SHAPES, Shape

WEIGHTS, WEIGHTS_INDEX = "model.safetensors", "model.safetensors.index.json"
TOKENIZERS = ("tokenizer.json", "tokenizer.model", "vocab.json")
PINNED = {
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "HuggingFaceTB/SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": "31b70e2e869a7173562077fd711b654946d38674",
    "HuggingFaceTB/SmolLM3-3B": "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    "facebook/bart-large-mnli": "d7645e127eaf1aefc7862fd59a17a5aa8558b8ce",
    "rhasspy/piper-voices": "787e2bde51f316fdd6727dbe37b765f37c766413",
}
"""The commit that is downloaded of each repository that we have tested. Of any other, it is main's."""


def model_folder(model: str) -> Path | None:
    """The folder that holds the model's config: its own, or the most complete in the Hugging Face cache."""
    if Path(model).is_absolute():
        return Path(model) if Path(model, "config.json").is_file() else None
    return max(
        (folder for folder in snapshots(model) if (folder / "config.json").is_file()),
        key=lambda folder: (_has_weights(folder), any((folder / name).is_file() for name in TOKENIZERS)),
        default=None,
    )


def cache_folder() -> Path:
    # Importing this takes longer than the desk may take to paint.
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def snapshots(repository: str) -> list[Path]:
    """The cache's folder for each commit of a repository: the pinned one, then main's, then the newest.

    Any program that asks the hub about main moves the cache's main too, perhaps to a folder with one file.
    """
    root = cache_folder() / f"models--{repository.replace('/', '--')}"
    try:
        main = "".join(file.read_text() for file in root.glob("refs/main"))
        return sorted(
            root.glob("snapshots/*"),
            key=lambda each: (each.name != PINNED.get(repository), each.name != main, -each.stat().st_mtime),
        )
    except (OSError, ValueError):
        return []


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
    return folder is not None and _has_weights(folder)


def _has_weights(folder: Path) -> bool:
    return all(file.is_file() for file in weight_files(folder))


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
