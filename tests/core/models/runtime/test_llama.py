"""Our own forward pass gives what transformers gives."""

import json
import shutil

import numpy as np
import pytest
from outlines.types import Regex

from core.models.personas.push import Direction, Neuron, Push
from core.models.runtime.decoder import Decoder, Sampling
from core.models.runtime.loading import open_reader
from core.models.runtime.networks import kv_tree
from core.models.runtime.networks.llama import Llama
from core.models.runtime.networks.llama_weights import read_weights
from core.models.runtime.networks.packing import can_pack

PROMPT = ["Two friends meet.\n", "Ana:"]
PUSH = Push((Direction(Neuron(12, 7, 1), 0.6), Direction(Neuron(20, 90, -1), 0.3)))
pytestmark = pytest.mark.skipif(not can_pack(), reason="needs torch's packed kernels")


@pytest.fixture(scope="module")
def both(tiny_decoder):
    """The real tiny model: ours, and transformers' in float32."""
    assert isinstance(tiny_decoder.reader.network, Llama)
    return tiny_decoder.reader, open_reader(tiny_decoder.reader.model, packed=False)


def test_rows_that_branch_drop_out_and_rewind_get_the_plain_logits_and_push(both, monkeypatch):
    monkeypatch.setattr(kv_tree, "ROOM", 3)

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


def test_the_same_drafts_are_drawn(both, drain):
    asked = PROMPT, Regex(r" [A-Za-z ,']{8,30}[.?!]"), [[1], [2]], PUSH, Sampling(0.8, 0.05)
    ours, plain = ([each.text for each in drain(Decoder(reader).draw(*asked))[1]] for reader in both)
    assert ours == plain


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
    ],
)
def test_a_llama_that_is_not_plain_is_left_to_transformers(random_model, tmp_path, change):
    assert read_weights(random_model("llama"))
    assert read_weights(changed(random_model("llama"), tmp_path, change)) is None


def test_a_tied_llama_with_a_head_of_its_own_and_a_stale_index_gets_the_plain_logits(random_model, tmp_path):
    folder = changed(random_model("llama"), tmp_path, {"tie_word_embeddings": True})
    (folder / "model.safetensors.index.json").write_text('{"weight_map": {"a": "gone.safetensors"}}')
    ours, plain = (open_reader(str(folder), packed=each) for each in (True, False))
    assert isinstance(ours.network, Llama)
    np.testing.assert_allclose(ours.read(PROMPT).logprobs, plain.read(PROMPT).logprobs, atol=0.03)
    (folder / "adapter_config.json").write_text("{}")
    assert read_weights(folder) is None
