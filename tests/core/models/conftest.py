from functools import cache

import pytest
import torch

from core.models.runtime.decoder import Decoder
from core.models.runtime.engine import graph
from core.models.runtime.engine.network import Engine
from core.models.runtime.loading import open_reader
from core.models.runtime.scorer import Reader
from core.models.weights.profiles import find_profile


@pytest.fixture(scope="package")
def tiny_decoder(tiny_folder):
    """The real tiny model, in this process."""
    return Decoder(open_reader(find_profile("tiny").speaker))


@pytest.fixture(scope="package")
def unrounded():
    """Opens a model in the engine's own graph, with the original weights in place of the rounded ones."""

    def multiply(builder, name, inputs, output):
        sources = builder._conversion.matrices[name].sources
        weight = torch.cat([builder._conversion.checkpoint.weight(each) for each in sources])
        return builder._node(
            "MatMul", [inputs, builder._constant(f"{name}.w", weight.float().numpy().T)], output
        )

    @cache
    def loaded(model):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(graph._Builder, "_quantized", multiply)
            reader = open_reader(str(model), adapted=True)
        assert isinstance(reader.network, Engine)
        return reader

    def opened(model):
        """The real model takes seconds to load, so its readers share the weights, and nothing else."""
        first = loaded(model) if model == find_profile("tiny").speaker else loaded.__wrapped__(model)
        reader = Reader(first.network, first.tokenizer, first.model)
        reader.histories._name += " unrounded"
        return reader

    return opened
