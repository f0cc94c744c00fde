"""Getting a model: downloads, folders, the machine's limits, and the worker process."""

import json
import os
import shutil
import signal
import threading
from types import SimpleNamespace

import psutil
import pytest
import torch
from safetensors.torch import load_file, save_file

from core.base.errors import BadInput, Cancelled, Missing, WorkerDied
from core.lab.neurons.api import CLASSIFIER
from core.models.client import Models
from core.models.messages.requests import Cue, Member
from core.models.personas.push import NO_PUSH, Direction, Neuron, Push
from core.models.runtime import loading
from core.models.runtime.loading import open_reader
from core.models.runtime.networks.packing import PackedLinear
from core.models.weights import download as download_module
from core.models.weights import hub
from core.models.weights.download import download
from core.models.weights.profiles import PROFILES, find_profile
from render.voices import shelf
from render.voices.voice import JOHN

CUE = Cue(
    "A café.", (Member("s", "Sam"), Member("m", "Maya")), "s", push=Push((Direction(Neuron(1, 2, 1), 1),))
)


@pytest.fixture
def folder(random_model, tmp_path):
    return shutil.copytree(random_model("llama"), tmp_path / "model")


@pytest.fixture
def fake_hub(monkeypatch, tmp_path):
    """A hub with one sharded model beside files that we must not fetch. Lists what was fetched."""
    index = json.dumps({"weight_map": {"a": "one.safetensors", "b": "two.safetensors"}})
    files = {"config.json": "{}", "tokenizer.json": "{}", hub.WEIGHTS_INDEX: index}
    files |= dict.fromkeys(("one.safetensors", "two.safetensors", "pytorch_model.bin", "code.py"), "x" * 50)
    state = SimpleNamespace(files=files, fetched=[], lists_sizes=True, main="a" * 40)

    def info(self, model, revision=None, **options):
        size = 50 if state.lists_sizes else None
        siblings = [SimpleNamespace(rfilename=name, size=size) for name in files]
        return SimpleNamespace(sha=revision or state.main, siblings=siblings)

    def fetch(model, name, revision=None, **options):
        """As the hub's client lays its cache out."""
        state.fetched.append(name)
        root = tmp_path / f"models--{model.replace('/', '--')}"
        file = root / "snapshots" / (revision or state.main) / name
        for folder in (file.parent, root / "refs"):
            folder.mkdir(parents=True, exist_ok=True)
        file.write_text(files.get(name, ""))
        if revision is None:
            (root / "refs" / "main").write_text(state.main)
        return str(file)

    state.fetch = fetch
    monkeypatch.setattr(download_module.HfApi, "model_info", info)
    monkeypatch.setattr(download_module, "hf_hub_download", fetch)
    monkeypatch.setattr(download_module, "get_hf_file_metadata", lambda url: SimpleNamespace(size=50))
    monkeypatch.setattr(download_module.constants, "HF_HUB_CACHE", str(tmp_path))
    return state


@pytest.mark.parametrize("model", ["a/b", find_profile().speaker, CLASSIFIER])
def test_a_model_is_fetched_at_its_pinned_commit_and_stays_found_when_main_moves(fake_hub, model):
    list(download(model))
    assert (folder := hub.model_folder(model)).name == (
        fake_hub.main if model == "a/b" else hub.PINNED[model]
    )
    fake_hub.main = "b" * 40
    for name in sorted(set(fake_hub.files) - {"tokenizer.json"}):
        fake_hub.fetch(model, name)
        assert hub.is_downloaded(model) and hub.model_folder(model) == folder


def test_a_copy_of_another_commit_serves_until_the_pinned_one_is_there(fake_hub):
    model = find_profile().speaker
    for commit in (None, hub.PINNED[model]):
        for name in fake_hub.files:
            fake_hub.fetch(model, name, commit)
        assert list(download(model)) == [] and hub.model_folder(model).name == (commit or fake_hub.main)


@pytest.mark.parametrize(("voice", "is_pinned"), [(JOHN, True), ("de_DE-thorsten-low", False)])
def test_a_voice_stays_found_when_main_moves(fake_hub, voice, is_pinned):
    list(shelf.download_voices([voice]))
    assert (hub.PINNED[shelf.REPOSITORY] in (file := shelf.model_file(voice)).parts) == is_pinned
    fake_hub.main = "b" * 40
    list(shelf.download_voices(["fr_FR-siwis-low"]))
    assert shelf.model_file(voice) == file


def test_every_model_that_has_been_run_is_pinned():
    ours = {
        name for each in PROFILES.values() if each.name != "qwen" for name in (each.speaker, each.animator)
    }
    assert hub.PINNED.keys() == {*ours, CLASSIFIER, shelf.REPOSITORY}


def test_only_the_needed_files_are_fetched_and_only_once(fake_hub):
    assert list(download("a/b"))[-1].fraction == 1
    assert set(fake_hub.files) - set(fake_hub.fetched) == {"pytorch_model.bin", "code.py"}
    assert list(download("a/b")) == []
    assert len(fake_hub.fetched) == 5


@pytest.mark.parametrize("lists_sizes", [True, False])
def test_weights_are_not_fetched_onto_a_full_disk(fake_hub, monkeypatch, lists_sizes):
    fake_hub.lists_sizes = lists_sizes
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10))
    with pytest.raises(Missing, match="of disk"):
        list(download("a/b"))
    assert not hub.is_downloaded("a/b")


def test_a_hub_model_with_only_a_pickle_is_refused(fake_hub):
    del fake_hub.files[hub.WEIGHTS_INDEX]
    with pytest.raises(Missing, match="other formats are not loaded"):
        list(download("a/b"))
    assert fake_hub.fetched == []


def test_a_folder_with_only_a_pickle_is_refused(folder):
    (folder / hub.WEIGHTS).rename(folder / "pytorch_model.bin")
    with pytest.raises(Missing, match=r"has no model\.safetensors"):
        list(download(str(folder)))


def test_a_model_s_own_code_is_not_run(folder):
    (folder / "mine.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "mine.Config", "AutoModelForCausalLM": "mine.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "mine", "auto_map": classes}))
    with pytest.raises(Missing, match="can't be loaded"):
        open_reader(str(folder))
    assert not (folder / "ran").exists()


@pytest.mark.parametrize("damage", ["cut weights", "lost tensor", "no tokenizer"])
def test_a_damaged_model_gives_one_message(folder, damage):
    weights = folder / hub.WEIGHTS
    if damage == "cut weights":
        weights.write_bytes(weights.read_bytes()[:5000])
    elif damage == "lost tensor":
        save_file({k: v.clone() for k, v in load_file(weights).items() if "layers.3.mlp" not in k}, weights)
    else:
        (folder / "tokenizer.json").unlink()
    with pytest.raises(Missing, match="can't be loaded") as raised:
        open_reader(str(folder))
    assert "\n" not in str(raised.value)


def test_memory_is_checked_before_a_load(folder, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1e8))
    monkeypatch.setattr(loading, "best_device", lambda: "cpu")
    with pytest.raises(Missing, match="GB of memory"):
        open_reader(str(folder))


def test_without_the_packed_kernels_it_runs_in_float32(folder, monkeypatch):
    def unsupported(*args):
        raise RuntimeError("no engine")

    monkeypatch.setattr(torch.ops.quantized, "linear_prepack_fp16", unsupported)
    reader = open_reader(str(folder))
    assert not any(isinstance(each, PackedLinear) for each in reader.network.module.modules())
    assert torch.tensor(reader.read(["Hello"]).logprobs).isfinite().all()


@pytest.mark.parametrize(
    ("cuda", "mps", "device"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_the_best_device_is_chosen(monkeypatch, cuda, mps, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert loading.best_device() == device


def test_a_model_that_cannot_be_had_gives_one_message(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    models = Models(find_profile(model="nobody/no-such-model"))
    try:
        assert not models.is_downloaded
        with pytest.raises(Missing, match="not in the cache, and HF_HUB_OFFLINE is set"):
            models.load()
        with pytest.raises(Missing, match="has not been downloaded"):
            models.moods("Hello.", NO_PUSH)
    finally:
        models.close()


def test_the_worker_speaks_offline_on_qwen_s_architecture_through_cancels_and_errors(
    random_model, monkeypatch, drain
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    models, progress, cancel = (
        Models(find_profile("qwen", str(random_model("qwen3.5")))),
        [],
        threading.Event(),
    )
    try:
        models.load(progress.append)
        assert (progress[-1].task, progress[-1].fraction) == ("model", 1)
        before = models.moods("Hello.", NO_PUSH)
        stream = models.speak(CUE, cancel)
        next(stream), cancel.set()
        with pytest.raises(Cancelled):
            drain(stream)
        with pytest.raises(BadInput, match="out of range"):
            models.moods("Hello.", Push((Direction(Neuron(9, 0, 1), 1),)))
        assert models.moods("Hello.", NO_PUSH) == before
        assert drain(models.speak(CUE))[1].actions
        stream = models.speak(CUE)
        next(stream), os.kill(models.pid, signal.SIGKILL)
        with pytest.raises(WorkerDied):
            drain(stream)
    finally:
        models.close()
