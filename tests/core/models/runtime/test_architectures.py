"""A push on many architectures, each with a few random weights, as seen in the residual stream."""

import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from core.base.errors import BadInput
from core.lab.neurons.gradients import SlopeReader
from core.models.personas.push import Direction, Neuron, Push
from core.models.runtime.networks import widening
from core.models.runtime.networks.network import Additions
from core.models.runtime.networks.packing import replace_linears
from core.models.runtime.networks.plain import Plain
from core.models.runtime.networks.widening import WidenedLinear
from core.models.runtime.scorer import Reader

SIZES = {
    **{"vocab_size": 49152, "hidden_size": 16, "intermediate_size": 24, "num_hidden_layers": 4},
    **{"num_attention_heads": 2, "num_key_value_heads": 2, "pad_token_id": 0, "initializer_range": 0.2},
}
HEAD = {"head_dim": 8}
ACCEPTED = {
    **dict.fromkeys(("llama", "qwen3", "gemma2", "gemma3_text", "olmo2", "glm4", "cohere"), HEAD),
    **{kind: {} for kind in ("gpt2", "gpt_neox", "phi3", "falcon", "bloom")},
    "granite": {"residual_multiplier": 0.22},
    "opt": {"ffn_dim": 24, "do_layer_norm_before": False, "init_std": 0.2, "activation_function": "gelu"},
}
REFUSED = {
    "mixtral": HEAD,
    "gemma4_text": {**HEAD, "vocab_size_per_layer_input": 49152, "hidden_size_per_layer_input": 4},
}
NEURON, TOKENS = Neuron(1, 7, -1), [11, 500, 70, 900]


@pytest.fixture(scope="module")
def build(tiny_folder):
    tokenizer = AutoTokenizer.from_pretrained(tiny_folder)

    def reader(kind):
        torch.manual_seed(0)
        config = AutoConfig.for_model(kind, **SIZES, **(ACCEPTED | REFUSED)[kind])
        module = AutoModelForCausalLM.from_config(config).eval().requires_grad_(False)
        # A trained norm gives each channel a gain of its own.
        for norm in (each for each in module.modules() if "Norm" in type(each).__name__):
            if getattr(norm, "weight", None) is not None:
                norm.weight += 2 * torch.rand_like(norm.weight)
        return Reader(Plain(module, kind), tokenizer, kind)

    return reader


def stream(network, pushes):
    """What the layer after the neuron's is given: [tokens, width]."""
    seen = []
    with network.layers[NEURON.layer + 1].register_forward_pre_hook(lambda _, given: seen.append(given[0])):
        network.read(None, [TOKENS], 1, Additions(pushes))
    return seen[0][0]


@pytest.mark.parametrize("kind", ACCEPTED)
def test_a_dose_arrives_whole_along_what_the_neuron_writes_and_the_finder_agrees(build, kind):
    reader = build(kind)
    network, steering = reader.network, reader.steering
    pushes = steering.vectors(Push((Direction(NEURON, 3.0),)))
    change = stream(network, pushes) - stream(network, {})
    assert (change.norm(dim=1) / steering.medians[NEURON.layer]).tolist() == pytest.approx([3] * 4, rel=1e-3)

    def fired(activation):
        def fire(_down, given):
            return given[0].index_fill(-1, torch.tensor([NEURON.index]), activation)

        with network.downs[NEURON.layer].register_forward_pre_hook(fire):
            return stream(network, {})

    written = NEURON.sign * (fired(1e4) - fired(-1e4))
    assert torch.cosine_similarity(change, written).min() > 0.9999

    def score(step):
        added = Additions({NEURON.layer: step * change[0] / change[0].norm()})
        return network.read(None, [TOKENS], 1, added)[0].log_softmax(-1)[0, 5].item()

    slope = (score(0.02) - score(-0.02)) / 0.04
    replace_linears(network.module, WidenedLinear)
    slopes = SlopeReader(Reader(Plain(network.module, kind), reader.tokenizer, kind))
    found = slopes.by_neuron(slopes.read([TOKENS], 1, lambda logprobs, _: logprobs[-1, 5]).gradients)
    at = slopes.layers.index(NEURON.layer)
    assert NEURON.sign * found[0, at, NEURON.index].item() == pytest.approx(slope, rel=0.02, abs=2e-4)


@pytest.mark.parametrize("native", [torch.bfloat16, torch.float32])
def test_stored_bfloat16_weights_give_the_float32_product_and_gradient(monkeypatch, native):
    monkeypatch.setattr(widening, "NATIVE_TYPE", native)
    random = torch.Generator().manual_seed(0)
    weight = torch.randn(300, 40, generator=random).bfloat16()
    rows = torch.randn(3, 40, generator=random, requires_grad=True)
    found, exact = WidenedLinear(weight)(rows), rows @ weight.float().T
    slopes = (torch.autograd.grad(each.square().sum(), rows)[0] for each in (found, exact))
    for ours, true in ((found, exact), slopes):
        assert (ours - true).norm() < 0.01 * true.norm()


@pytest.mark.parametrize("kind", ACCEPTED)
def test_an_activation_times_its_written_length_is_what_the_neuron_adds_unless_a_norm_follows(build, kind):
    network, place = build(kind).network, (NEURON.layer, NEURON.index)
    short, whole = network.activations([TOKENS[:2], TOKENS], [(0, 3), place])
    torch.testing.assert_close(short, whole[:2], atol=1e-3, rtol=1e-3)
    length = network.written_length(*place)
    assert (length is None) == (kind in ("gemma2", "gemma3_text", "olmo2", "glm4", "opt"))
    if length:
        down, index = network.downs[NEURON.layer], torch.tensor([NEURON.index])
        with down.register_forward_pre_hook(lambda _, given: given[0].index_fill(-1, index, 0)):
            silenced = stream(network, {})
        along = network.direction(*place)
        written = whole[:, 1:] * length * along / along.norm()
        torch.testing.assert_close(stream(network, {}) - silenced, written, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("kind", REFUSED)
def test_a_model_whose_neurons_have_no_direction_speaks_but_is_not_pushed(build, kind):
    reader = build(kind)
    reader.read(["Hello"])
    with pytest.raises(BadInput, match="can't be pushed"):
        reader.read(["Hello"], Push((Direction(NEURON, 1.0),)))
