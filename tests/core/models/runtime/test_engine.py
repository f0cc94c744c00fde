"""The engine computes what transformers does, and its rounding costs little."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from outlines.types import Regex
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM

from core.base.errors import Missing
from core.models.personas.push import Direction, Neuron, Push
from core.models.runtime.decoder import Decoder, Sampling
from core.models.runtime.engine import kv_tree, network
from core.models.runtime.engine.checkpoint import BLOCK, open_checkpoint
from core.models.runtime.engine.convert import Conversion
from core.models.runtime.engine.network import Engine
from core.models.runtime.engine.quantize import quantize
from core.models.runtime.loading import open_reader
from core.models.runtime.lora import Lora
from core.models.runtime.push_vectors import CALIBRATION
from core.models.runtime.scorer import Reader

PROMPT = ["Two friends meet.\n", "Ana:"]
PUSH = Push((Direction(Neuron(12, 7, 1), 0.6), Direction(Neuron(20, 90, -1), 0.3)))


@pytest.fixture(scope="module")
def both(tiny_decoder, unrounded):
    """The real tiny model: in the engine's graph, and in transformers in float32."""
    return unrounded(tiny_decoder.reader.model), open_reader(tiny_decoder.reader.model, exact=True)


def test_rows_that_branch_drop_out_and_rewind_get_the_plain_logits_and_push(both, monkeypatch):
    monkeypatch.setattr(kv_tree, "ROOM", 3)
    monkeypatch.setattr(network, "CHUNK", 4)

    def walk(reader):
        context = reader.read(PROMPT, PUSH, twin=True)
        context.keep([0, 1] * 3)
        yield reader.feed(context, [row for row in ([11, 12], [500, 600], [70, 80]) for _ in "ab"], keep=2)
        context.keep([4, 5, 0, 1])
        aside = context.copy()
        yield reader.feed(context, [[900, 901]] * 2 + [[30, 31]] * 2)
        yield reader.feed(aside, [[5]] * 4)
        assert context.rewind(context.length - 3)
        yield reader.feed(context, [[44]] * 4)

    for ours, plain in zip(*map(walk, both), strict=True):
        np.testing.assert_allclose(ours, plain, atol=0.01)
        assert np.abs(ours[0] - ours[1]).max() > 1


def test_endings_of_any_length_get_the_plain_scores(both):
    endings = [[5], [600, 70, 80, 90], [11], [300, 400]]
    for ours, plain, ending in zip(
        *(each.score(PROMPT, endings, PUSH) for each in both), endings, strict=True
    ):
        np.testing.assert_allclose(ours, plain, atol=0.01)
        assert len(ours) == len(ending)


def test_neurons_have_the_plain_activations(both, monkeypatch):
    monkeypatch.setattr(network, "CHUNK", 4)
    rows, neurons = [[5, 600, 70], [11], [300, 400, 500, 80, 90]], [(20, 90), (3, 7), (20, 7), (3, 90)]
    for ours, plain in zip(*(each.network.activations(rows, neurons) for each in both), strict=True):
        np.testing.assert_allclose(ours, plain, atol=1e-4, rtol=1e-3)
        assert ours.abs().max() > 0.01
    ours, plain = (each.network.written_length(20, 90) for each in both)
    assert ours == pytest.approx(plain, rel=1e-3)


def test_the_same_drafts_are_drawn(both, drain):
    asked = PROMPT, Regex(r" [A-Za-z ,']{8,30}[.?!]"), [[1], [2]], PUSH, Sampling(0.8, 0.05)
    ours, plain = ([each.text for each in drain(Decoder(reader).draw(*asked))[1]] for reader in both)
    assert ours == plain


def test_a_growing_context_is_not_copied_and_a_branch_does_not_overwrite_it(both):
    reader = both[0]
    context = reader.read(["One two three"])
    reader.feed(context, [[5]])
    buffer, aside = context.memory.buffer, context.copy()
    reader.feed(aside, [[6, 7]])
    del aside
    earlier = context.copy()
    reader.feed(context, [[8]])
    assert context.memory.buffer is buffer
    expected = reader.feed(context.copy(), [[9]])
    reader.feed(earlier, [[300, 301]])
    np.testing.assert_array_equal(reader.feed(context, [[9]]), expected)


def test_rounding_keeps_the_real_model_s_odds_doses_and_columns(both, tiny_decoder):
    rounded, plain = tiny_decoder.reader, both[1]
    assert isinstance(rounded.network, Engine)
    text = [plain.encode(CALIBRATION)]
    ours, exact = (-each.score(["A scene.\n"], text)[0].mean() for each in (rounded, plain))
    assert np.exp(ours - exact) == pytest.approx(1, abs=0.02)
    np.testing.assert_allclose(rounded.steering.medians, plain.steering.medians, rtol=0.03)
    assert rounded.steering.hashes([Neuron(12, 7, 1)]) == plain.steering.hashes([Neuron(12, 7, 1)])


@pytest.mark.parametrize(("bits", "block", "most"), [(4, BLOCK, 0.085), (4, 128, 0.105), (8, BLOCK, 0.006)])
def test_rounded_weights_are_near_the_originals(bits, block, most):
    weight = torch.randn(64, 96, generator=torch.Generator().manual_seed(0))
    weight[0] = 0
    packed, scales = quantize(weight, bits, block)
    levels = packed if bits == 8 else torch.stack([packed & 15, packed >> 4], -1).view(-1, block)
    back = ((levels.float() - 2 ** (bits - 1)) * scales[:, None]).view_as(weight)
    assert (back - weight).norm() / weight.norm() < most


@pytest.mark.parametrize("kind", ["engine llama", "smollm3"])
def test_each_architecture_gives_peft_s_logits_with_an_adapter(
    random_model, unrounded, own_cache, tmp_path, kind
):
    torch.manual_seed(1)
    targets = ["q_proj", "v_proj", "o_proj", "up_proj", "down_proj"]
    config = LoraConfig(r=4, init_lora_weights=False, target_modules=targets, layers_to_transform=[1, 3])
    model = get_peft_model(AutoModelForCausalLM.from_pretrained(random_model(kind)), config).eval()
    model.save_pretrained(tmp_path)
    reader = unrounded(random_model(kind))
    lora, tokens = Lora.load(tmp_path, reader.network, reader.model), [reader.encode(CALIBRATION)]
    expected = model(torch.tensor(tokens)).logits[0, -1].log_softmax(-1).detach().numpy()
    np.testing.assert_allclose(reader.read([CALIBRATION], lora=lora).logprobs[0], expected, atol=1e-3)
    assert np.abs(reader.read([CALIBRATION]).logprobs[0] - expected).max() > 1
    # The real kernels follow it at both sizes, and take a LoRA that they were not loaded for.
    for bits, least in ((8, 0.99), (4, 0.7)):
        list((conversion := Conversion(open_checkpoint(random_model(kind)), kind, bits)).run())
        rounded = Reader(Engine(conversion), reader.tokenizer, kind).read([CALIBRATION], lora=lora)
        assert np.corrcoef(rounded.logprobs[0], expected)[0, 1] > least


def changed(folder, to, change):
    config = shutil.copytree(folder, to / "model") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    return config.parent


@pytest.mark.parametrize(
    "change",
    [
        {"hidden_act": "gelu"},
        {"rope_parameters": {"rope_type": "linear", "factor": 2.0, "rope_theta": 1e4}},
        {"rope_parameters": {"type": "linear", "factor": 2.0, "rope_theta": 1e4}},
        {"rope_scaling": {"type": "linear", "factor": 2.0}},
        {"rope_parameters": {"rope_theta": 1e4, "partial_rotary_factor": 0.5}},
        {"sliding_window": 4},
        {"is_causal": False},
        {"transformers_weights": "other.safetensors"},
        {"no_rope_layers": [0, 0, 0, 0]},
        {"model_type": "mistral"},
        {"num_hidden_layers": 5},
    ],
)
def test_a_llama_that_is_not_plain_is_left_to_transformers(random_model, tmp_path, change):
    assert open_checkpoint(random_model("engine llama"))
    assert open_checkpoint(changed(random_model("engine llama"), tmp_path, change)) is None


def test_a_tied_llama_with_a_head_of_its_own_and_a_stale_index_gets_the_plain_logits(
    random_model, unrounded, own_cache, tmp_path
):
    folder = changed(random_model("engine llama"), tmp_path, {"tie_word_embeddings": True})
    (folder / "model.safetensors.index.json").write_text('{"weight_map": {"a": "gone.safetensors"}}')
    ours, plain = unrounded(folder), open_reader(str(folder), exact=True)
    np.testing.assert_allclose(ours.read(PROMPT).logprobs, plain.read(PROMPT).logprobs, atol=0.03)
    (folder / "adapter_config.json").write_text("{}")
    assert open_checkpoint(folder) is None


KILLED_WHILE_CONVERTING = """
import os, sys, pathlib
from core.models.runtime.engine import checkpoint, convert
calls, real = iter(range(99)), convert.quantize
convert.quantize = lambda *args: os.kill(os.getpid(), 9) if next(calls) == 18 else real(*args)
list(convert.Conversion(checkpoint.open_checkpoint(pathlib.Path(sys.argv[1])), "a", 4).run())
"""


def test_a_conversion_goes_on_after_a_kill_and_mends_a_damaged_file(random_model, own_cache):
    folder = random_model("engine llama")
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_CONVERTING, folder]).returncode == -9
    killed, whole = (Conversion(open_checkpoint(folder), name, 4) for name in "ab")
    assert (len(list(killed.run())), len(list(whole.run()))) == (3, 5)
    (killed.folder / "layer-1.bin").write_bytes(b"cut")
    assert (len(list(killed.run())), list(killed.run())) == (1, [])
    for file in whole.folder.iterdir():
        assert (killed.folder / file.name).read_bytes() == file.read_bytes()


def test_changed_weights_are_converted_again_where_there_is_room(
    random_model, own_cache, tmp_path, monkeypatch
):
    folder = changed(random_model("engine llama"), tmp_path, {})
    list((first := Conversion(open_checkpoint(folder), "a", 8)).run())
    (folder / "model.safetensors").touch()
    second = Conversion(open_checkpoint(folder), "a", 8)
    with monkeypatch.context() as patch, pytest.raises(Missing, match="of disk"):
        patch.setattr(shutil, "disk_usage", lambda _: shutil._ntuple_diskusage(10, 0, 10))
        list(second.run())
    assert list(second.run()) and not first.folder.exists()
