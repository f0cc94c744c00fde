import json
import shutil

import numpy as np
import pytest
import torch
from outlines.types import Regex
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM

from core.base.errors import BadInput
from core.models.runtime.decoder import Decoder
from core.models.runtime.loading import open_reader
from core.models.runtime.lora import Lora
from core.models.weights.adapters import CONFIG, WEIGHTS

TEXT = "The kettle is on, and the cups are out."
OPTIONS = {
    "llama": {
        "target_modules": ["q_proj", "v_proj", "o_proj", "up_proj", "down_proj"],
        "layers_to_transform": [1, 3],
    },
    "qwen3.5": {"target_modules": "all-linear", "use_rslora": True},
    "gpt2": {"target_modules": "all-linear", "fan_in_fan_out": True},
}


@pytest.fixture(scope="module")
def adapters(random_model, tmp_path_factory):
    """By architecture: the folder of a random adapter, and peft's own model with it."""
    made = {}
    for kind, options in OPTIONS.items():
        torch.manual_seed(1)
        config = LoraConfig(r=4, lora_alpha=8, init_lora_weights=False, **options)
        model = get_peft_model(AutoModelForCausalLM.from_pretrained(random_model(kind)), config).eval()
        model.save_pretrained(folder := tmp_path_factory.mktemp("adapter"))
        made[kind] = folder, model.requires_grad_(False)
    return made


@pytest.fixture(scope="module")
def reader(random_model):
    return open_reader(str(random_model("llama")))


@pytest.fixture
def folder(adapters, tmp_path):
    return shutil.copytree(adapters["llama"][0], tmp_path / "adapter")


@pytest.mark.parametrize(
    ("kind", "packed"), [("llama", True), ("llama", False), ("qwen3.5", True), ("gpt2", True)]
)
def test_an_adapter_gives_peft_s_logits_for_that_call_only(random_model, adapters, kind, packed):
    folder, model = adapters[kind]
    reader = open_reader(str(random_model(kind)), exact=not packed)
    expected = model(torch.tensor([reader.encode(TEXT)])).logits[0, -1].log_softmax(-1).numpy()
    adapted = reader.read([TEXT], lora=Lora.load(folder, reader.network, reader.model)).logprobs[0]
    np.testing.assert_allclose(adapted, expected, atol=0.03 if packed else 1e-3)
    assert np.abs(reader.read([TEXT]).logprobs[0] - expected).max() > 1


def test_an_adapter_does_not_outlive_an_abandoned_draft(reader, folder, drain):
    decoder, grammar = Decoder(reader), Regex("[a-z ]{40}")
    save_file({key: each.half() for key, each in load_file(folder / WEIGHTS).items()}, folder / WEIGHTS)
    lora = Lora.load(folder, reader.network, reader.model)
    _, usual = drain(decoder.draw([TEXT], grammar, [[0]]))
    assert drain(decoder.draw([TEXT], grammar, [[0]], lora=lora))[1][0].text != usual[0].text
    writing = decoder.draw([TEXT], grammar, [[0]], lora=lora)
    next(writing), next(writing)
    assert drain(decoder.draw([TEXT], grammar, [[0]]))[1] == usual


def test_another_model_s_adapter_is_refused(tiny_decoder, reader, adapters):
    for base, kind in ((tiny_decoder.reader, "llama"), (reader, "gpt2")):
        with pytest.raises(BadInput, match="trained on another model"):
            Lora.load(adapters[kind][0], base.network, base.model)


@pytest.mark.parametrize("cause", ["header", "don't match", "not finite", "No such file", "use_dora"])
def test_a_damaged_adapter_gives_its_cause(reader, folder, cause):
    weights, config = folder / WEIGHTS, folder / CONFIG
    (key, first), *rest = ((key, each.clone()) for key, each in load_file(weights).items())
    {
        "header": lambda: weights.write_bytes(weights.read_bytes()[:100]),
        "don't match": lambda: save_file(dict(rest), weights),
        "not finite": lambda: save_file({key: first / 0, **dict(rest)}, weights),
        "No such file": config.unlink,
        "use_dora": lambda: config.write_text(
            json.dumps(json.loads(config.read_text()) | {"use_dora": True})
        ),
    }[cause]()
    with pytest.raises(BadInput, match=f"not a usable LoRA adapter: .*{cause}"):
        Lora.load(folder, reader.network, reader.model)
