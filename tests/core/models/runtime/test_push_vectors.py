from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from outlines.types import Regex
from transformers import AutoModelForCausalLM

from core.base.errors import BadInput
from core.models.personas.persona import Persona
from core.models.personas.push import NO_PUSH, Direction, LayerVectors, Neuron, Push, Vector
from core.models.runtime import push_vectors
from core.models.runtime.decoder import Decoder
from core.models.runtime.loading import open_reader
from core.models.runtime.networks.network import Additions
from core.models.runtime.networks.packing import PackedLinear, can_pack

NEURON = Neuron(2, 7, -1)
PUSH = Push((Direction(NEURON, 0.8),))
TEXT = "The kettle is on, and the cups are out."


def reader_of(folder, **options):
    return open_reader(str(folder), **options)


@pytest.mark.parametrize(
    ("kind", "way"), [*product(["llama", "qwen3.5"], ["packed", "exact"]), ("engine llama", "engine")]
)
def test_the_push_equals_a_direct_computation(random_model, unrounded, own_cache, kind, way):
    """The direct one is a bias on the down projection, in plain transformers, with no hook."""
    folder, packed = random_model(kind), way == "packed"
    reader = unrounded(folder) if way == "engine" else reader_of(folder, exact=not packed)
    plain = AutoModelForCausalLM.from_pretrained(random_model(kind)).requires_grad_(False)
    calibration = torch.tensor([reader.encode(push_vectors.CALIBRATION)])
    hidden = plain(calibration, output_hidden_states=True).hidden_states[NEURON.layer + 1]
    down = plain.model.layers[NEURON.layer].mlp.down_proj
    column = down.weight[:, NEURON.index]
    size = 0.8 * hidden[0, 1:].norm(dim=-1).median() / column.norm()
    down.bias = torch.nn.Parameter(-size * column, requires_grad=False)
    tokens = reader.encode(TEXT)
    direct = plain(torch.tensor([tokens])).logits[0].log_softmax(-1).numpy()

    context = reader.read([reader.tokenizer.decode(tokens[:4])], PUSH)
    stepped = [reader.feed(context, [[token]])[0, 0] for token in tokens[4:]]
    np.testing.assert_allclose(stepped, direct[4:], atol=0.03 if packed else 1e-3)
    assert np.abs(reader.read([TEXT]).logprobs[0] - direct[-1]).max() > 1
    if way != "engine":
        is_packed = any(isinstance(each, PackedLinear) for each in reader.network.module.modules())
        assert is_packed == (packed and can_pack())


def test_a_plain_mlp_can_be_pushed(random_model):
    reader = reader_of(random_model("gpt2"))
    weight = reader.network.module.transformer.h[NEURON.layer].mlp.c_proj.weight
    torch.testing.assert_close(reader.steering.column(NEURON), weight[NEURON.index])
    assert not np.allclose(reader.read([TEXT], PUSH).logprobs, reader.read([TEXT]).logprobs)


def test_a_vector_is_pushed_as_the_neuron_whose_column_it_is(random_model):
    steer = reader_of(random_model("llama")).steering
    own = Vector(NEURON.layer, (-7 * steer.column(NEURON)).numpy().tobytes())
    torch.testing.assert_close(steer.vectors(Push((Direction(own, 0.8),))), steer.vectors(PUSH))
    with pytest.raises(BadInput, match="2 wide"):
        steer.vectors(Push((Direction(Vector(1, own.packed[:8]), 1),)))


def test_vectors_for_several_layers_keep_their_relative_lengths_and_share_the_dose(tiny_decoder):
    steer, draw = tiny_decoder.reader.steering, np.random.default_rng(0).normal
    axis = LayerVectors.rounded({3: draw(0, 0.3, 576), 20: draw(0, 0.1, 576)})
    push = Push((Direction(axis, -0.5),))
    assert Push.from_json(push.to_json()) == push and steer.medians[20] > 2 * steer.medians[3]
    added = steer.vectors(push)
    ours, theirs = torch.cat([added[3], added[20]]), np.concatenate([each.values for each in axis.parts])
    np.testing.assert_allclose(ours / ours.norm(), -theirs / np.linalg.norm(theirs), atol=1e-6)
    assert sum((added[at].norm().item() / steer.medians[at]) ** 2 for at in added) == pytest.approx(
        0.25, 1e-4
    )
    for layer, turned in steer.vectors(Push((Direction(axis, -0.5, random=1),))).items():
        assert turned.norm().item() == pytest.approx(added[layer].norm().item(), rel=1e-4)
        assert torch.cosine_similarity(turned, added[layer], 0).abs() < 0.2


def test_a_negative_dose_is_the_push_of_the_neuron_s_other_sign(random_model):
    steer, opposite = reader_of(random_model("llama")).steering, replace(NEURON, sign=-NEURON.sign)
    torch.testing.assert_close(steer.vectors(Push((Direction(opposite, -0.8),))), steer.vectors(PUSH))


def test_a_random_control_has_the_same_layers_and_lengths_and_points_elsewhere(tiny_decoder):
    blend = Persona("", (Neuron(9, 1, 1), Neuron(9, 2, -1), Neuron(12, 3, 1)))
    real, one, two = (
        tiny_decoder.reader.steering.vectors(replace(blend, random=seed).push()) for seed in range(3)
    )
    assert real.keys() == one.keys() == {9, 12}
    for layer, vector in real.items():
        assert one[layer].norm().item() == pytest.approx(vector.norm().item(), rel=1e-4)
        assert all(abs(torch.cosine_similarity(one[layer], each, 0)) < 0.2 for each in (vector, two[layer]))


def logits(reader, push=NO_PUSH):
    return reader.network.read(None, [reader.encode(TEXT)], None, Additions(reader.steering.vectors(push)))[0]


def test_dose_zero_is_no_push(tiny_decoder):
    reader = tiny_decoder.reader
    assert torch.equal(logits(reader, Push((Direction(NEURON, 0.0),))), logits(reader))


@pytest.mark.parametrize("kind", ["engine llama", "llama"])
def test_no_push_outlives_an_exception_or_a_cancel(random_model, own_cache, kind):
    reader = reader_of(random_model(kind))
    before = logits(reader)
    assert not torch.equal(logits(reader, PUSH), before)
    with pytest.raises(IndexError):
        reader.feed(reader.read([TEXT], PUSH), [[10**6]])
    writing = Decoder(reader).draw([TEXT], Regex("[a-z ]{40}"), [[0]], PUSH)
    next(writing), next(writing)
    assert torch.equal(logits(reader), before)
    writing.close()
    assert torch.equal(logits(reader), before)


@pytest.mark.parametrize("neuron", [Neuron(30, 0, 1), Neuron(0, 1536, 1)])
def test_a_neuron_that_the_loaded_model_lacks_is_refused(tiny_decoder, neuron):
    with pytest.raises(BadInput, match="out of range"):
        tiny_decoder.reader.read([TEXT], Push((Direction(neuron, 1.0),)))


def test_a_catalog_refuses_other_weights(random_model, own_cache):
    plain, packed = (reader_of(random_model("engine llama"), exact=each) for each in (True, False))
    own, other = (push_vectors.column_hash(plain.steering.column(each)) for each in (NEURON, Neuron(2, 8, 1)))

    with pytest.raises(BadInput, match="found in other weights"):
        plain.steering.vectors(Persona("wry", (NEURON,), hashes=(other,)).push())
    for reader in (plain, packed):
        assert list(reader.steering.vectors(Persona("wry", (NEURON,), hashes=(own,)).push())) == [
            NEURON.layer
        ]
    assert packed.steering.vectors(NO_PUSH) == {}
