"""A neuron's activations on the example lines, and a dose in their terms."""

import numpy as np
import pytest
import torch

from core.base.errors import BadInput
from core.base.progress import finish
from core.lab.neurons.firing import MOST_TOKENS, OPENING, equivalents, measure_firing
from core.lab.neurons.search import shipped_lines, shipped_personas
from core.models.personas.persona import Persona
from core.models.personas.push import Neuron
from core.models.runtime.loading import open_reader

NEURONS = (Neuron(1, 7, 1), Neuron(2, 3, -1))


@pytest.fixture
def reader(random_model):
    return open_reader(str(random_model("llama")), exact=True)


def test_one_reading_of_every_persona_s_lines_serves_all_the_neurons(reader, monkeypatch):
    read, activations = [], reader.network.activations
    monkeypatch.setattr(
        reader.network, "activations", lambda rows, at: read.extend(rows) or activations(rows, at)
    )
    tokens, (up, down) = finish(measure_firing(reader, NEURONS))
    assert 0.95 * MOST_TOKENS < sum(map(len, read)) == tokens + len(read) <= MOST_TOKENS
    lines = {reader.tokenizer.decode(row[1:]) for row in read}
    assert all(lines >= set(shipped_lines(name)[:6]) for name in shipped_personas())
    assert (up.least[0].activation, up.most[0].activation) == up.range
    assert (down.most[0].activation, down.least[0].activation) == down.range
    assert up.range[0] <= up.plain_range[0] < up.plain_range[1] <= up.range[1] and up.range != up.plain_range
    for peak in (*down.most, *down.least):
        row = reader.encode(OPENING) + reader.encode(peak.line[: peak.end])
        assert activations([row], [(2, 3)])[0][-1].item() == pytest.approx(peak.activation, rel=1e-3)
        assert reader.tokenizer.decode(row[-1]).strip() == peak.line[peak.start : peak.end]


def test_a_dose_does_what_raising_each_activation_by_its_equivalent_does(reader):
    push, (_, firings) = Persona("", NEURONS).push(-0.7), finish(measure_firing(reader, NEURONS))
    added, pushed = list(equivalents(reader, push, firings)), reader.read(["The kettle is on"], push).logprobs
    assert added[0].times_peak == pytest.approx(-added[0].activation / np.abs(firings[0].range).max())
    assert not list(equivalents(reader, Persona("", NEURONS).push(0), firings))
    for neuron, each in zip(NEURONS, added, strict=True):
        rise = each.activation * torch.eye(reader.network.shape.neurons)[neuron.index]
        reader.network.downs[neuron.layer].register_forward_pre_hook(lambda _, got, by=rise: got[0] + by)
    np.testing.assert_allclose(reader.read(["The kettle is on"]).logprobs, pushed, atol=1e-3)


def test_a_neuron_that_the_model_lacks_is_refused(reader):
    with pytest.raises(BadInput, match="out of range"):
        finish(measure_firing(reader, [Neuron(1, 10**6, 1)]))
