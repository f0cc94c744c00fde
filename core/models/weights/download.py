"""Fetches from the Hugging Face hub the files that a model needs, and no others."""

from collections.abc import Iterator
from concurrent.futures import Future, wait
from pathlib import Path
from threading import Thread
from typing import Any

from huggingface_hub import HfApi, constants, errors, get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.utils.tqdm import tqdm

from core.base.errors import Missing
from core.base.progress import Progress
from core.base.resources import GB, require_disk
from core.models.weights.hub import PINNED, WEIGHTS, WEIGHTS_INDEX, is_downloaded, weight_files

SMALL_FILES = (
    *("config.json", "generation_config.json", "chat_template.jinja", WEIGHTS_INDEX),
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
    *("vocab.json", "merges.txt", "tokenizer.model"),
)
ASK_TIMEOUT_S = 20
REPORT_EVERY_S = 0.2

_running: dict[tuple[str, str, str | None], "_Transfer"] = {}
"""A transfer can't be interrupted, so a cancelled one goes on, and the next request joins it."""


def download(model: str) -> Iterator[Progress]:
    """Make `is_downloaded(model)` true, or raise `Missing`. Uses no network if it is true already."""
    if is_downloaded(model):
        return
    if Path(model).is_absolute():
        raise Missing(_bad_folder(Path(model)))
    yield Progress("download", f"Looking for {model}")
    try:
        yield from _fetch(model)
    except Missing:
        raise
    except Exception as error:  # The hub's client lets through the errors of whichever library it uses.
        raise Missing(f"{model} can't be downloaded: {_cause(error)}") from error


def download_file(repository: str, name: str, commit: str | None = None) -> Iterator[int]:
    """Put one file in the cache, yielding how many of its bytes are here, or raise `Missing`."""
    try:
        yield from _transfer(repository, name, commit)
    except Exception as error:
        raise Missing(f"{name} can't be downloaded from {repository}: {_cause(error)}") from error


def _fetch(model: str) -> Iterator[Progress]:
    """Every file comes from one commit, even if main moves meanwhile."""
    found = HfApi().model_info(model, revision=PINNED.get(model), files_metadata=True, timeout=ASK_TIMEOUT_S)
    commit, sizes = found.sha, {file.rfilename: file.size or 0 for file in found.siblings or []}
    if "config.json" not in sizes or not {WEIGHTS, WEIGHTS_INDEX} & set(sizes):
        raise Missing(f"{model} has no config.json and {WEIGHTS}. Weights in other formats are not loaded.")
    for name in SMALL_FILES:
        if name in sizes:
            folder = Path(hf_hub_download(model, name, revision=commit)).parent
            yield Progress("download", f"Downloading {model}")
    wanted = [str(file.relative_to(folder)) for file in weight_files(folder) if not file.is_file()]
    # A mirror's listing may leave the sizes out.
    sizes = {
        name: sizes.get(name) or get_hf_file_metadata(hf_hub_url(model, name, revision=commit)).size or 0
        for name in wanted
    }
    total, done = sum(sizes.values()), 0
    require_disk(total / GB, folder, model)
    for name in wanted:
        for received in _transfer(model, name, commit):
            fraction = min((done + received) / total, 1.0) if total else None
            of_total = f" of {total / 1e6:,.0f}" if total else ""
            text = f"Downloading {model}: {(done + received) / 1e6:,.0f}{of_total} MB"
            yield Progress("download", text, fraction)
        done += sizes[name]
    yield Progress("download", f"Downloaded {model}", 1.0)


class _Transfer:
    def __init__(self, model: str, name: str, commit: str | None) -> None:
        self.received = 0
        self.end: Future[str] = Future()
        Thread(target=self._run, args=(model, name, commit), daemon=True).start()

    def _run(self, model: str, name: str, commit: str | None) -> None:
        transfer = self

        class Counter(tqdm):
            def __init__(self, *args: Any, **options: Any) -> None:
                transfer.received = options.get("initial", 0)
                super().__init__(*args, **{**options, "disable": True})

            def update(self, n: float | None = 1) -> None:
                transfer.received += int(n or 0)

        try:
            self.end.set_result(hf_hub_download(model, name, revision=commit, tqdm_class=Counter))
        except Exception as error:
            self.end.set_exception(error)


def _transfer(model: str, name: str, commit: str | None) -> Iterator[int]:
    """Download one file, yielding how many of its bytes are here."""
    transfer = _running.get((model, name, commit))
    if transfer is None or transfer.end.done():
        transfer = _running[model, name, commit] = _Transfer(model, name, commit)
    while not wait([transfer.end], REPORT_EVERY_S).done:
        yield transfer.received
    transfer.end.result()


def _bad_folder(folder: Path) -> str:
    if not folder.is_dir():
        return f"There is no model folder at {folder}."
    absent = next(file for file in (folder / "config.json", *weight_files(folder)) if not file.is_file())
    return f"{folder} has no {absent.name}. A model needs config.json, a tokenizer and safetensors weights."


def _cause(error: Exception) -> str:
    if isinstance(error, errors.GatedRepoError):
        return "it is gated. Accept its terms on huggingface.co, then run `hf auth login`."
    if isinstance(error, errors.OfflineModeIsEnabled):
        return "it is not in the cache, and HF_HUB_OFFLINE is set."
    if isinstance(error, errors.HfHubHTTPError):
        status = error.response.status_code
        if status in (401, 403, 404):
            return (
                f"the hub has no such model, or refuses it (HTTP {status}). Check the name, or give a folder."
            )
        return f"the hub answered HTTP {status}. Try again later."
    if isinstance(error, OSError) and error.strerror and not isinstance(error, ConnectionError):
        return f"{error.strerror} in {constants.HF_HUB_CACHE}."
    return f"the hub can't be reached ({type(error).__name__}). Check the connection, or give a folder."
