import pytest
import torch
from safetensors.torch import load_file

from core.base.errors import BadInput, Cancelled
from core.base.progress import quietly
from core.lab.animator.data.example import Example
from core.lab.jobs import tuner
from core.models.animator.sketch_writer import sketch_prompt
from core.models.runtime.loading import open_reader
from core.models.runtime.lora import Lora
from core.models.weights.adapters import WEIGHTS

EXAMPLES = [Example(f"walks {metres} m", f"walk distance={metres}") for metres in range(1, 9)] * 24


def fit(model, folder, on_progress=quietly):
    folder.mkdir(exist_ok=True)
    tuning = tuner.Tuner(str(model), tuner.Settings(rank=4, alpha=8), seed=0)
    rows = [each.as_a_row(tuning.reader) for each in EXAMPLES]
    tuning.fit(rows, 1e-2, "seed", folder / "place.pt", "Training", on_progress)
    tuning.save(folder)
    return load_file(folder / WEIGHTS)


@pytest.mark.parametrize("kind", ["llama", "qwen3.5", "gpt2"])
def test_any_base_learns_and_the_decoder_reads_what_was_saved(random_model, tmp_path, kind):
    fit(random_model(kind), tmp_path)
    reader = open_reader(str(random_model(kind)))
    prompt, first = [sketch_prompt(reader, "walks 3 m")], reader.encode("walk distance=3")[0]
    before, after = (
        reader.read(prompt, lora=each).logprobs[0, first]
        for each in (None, Lora.load(tmp_path, reader.network, reader.model))
    )
    assert after > before + 0.5


def test_a_stopped_run_goes_on_to_the_same_weights(random_model, tmp_path, monkeypatch):
    monkeypatch.setattr(tuner, "SAVE_EVERY_S", 0)
    whole, heard = fit(random_model("llama"), tmp_path / "whole"), []

    def stop_half_way(progress):
        if progress.fraction >= 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        fit(random_model("llama"), tmp_path / "stopped", stop_half_way)
    resumed = fit(random_model("llama"), tmp_path / "stopped", heard.append)
    assert heard[0].fraction > 0.5 and all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_a_damaged_place_says_what_to_do(random_model, tmp_path):
    (tmp_path / "place.pt").write_bytes(b"half a file")
    with pytest.raises(BadInput, match="Delete it"):
        fit(random_model("llama"), tmp_path)
