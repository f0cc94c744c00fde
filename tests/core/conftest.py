import pytest
import torch
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    GPT2Config,
    LlamaConfig,
    OPTConfig,
    Qwen3_5TextConfig,
    SmolLM3Config,
)

from core.models.weights.download import download
from core.models.weights.hub import model_folder
from core.models.weights.profiles import find_profile

TINY = find_profile("tiny").speaker
SIZES = {"vocab_size": 49152, "hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 4}
IN_BLOCKS = SIZES | {"intermediate_size": 64}
"""Sizes that the engine takes. It leaves the others to transformers."""
HEADS = {"num_attention_heads": 2, "num_key_value_heads": 1, "head_dim": 16, "initializer_range": 0.2}
LINEAR_HEADS = {
    **{"linear_num_key_heads": 2, "linear_num_value_heads": 2},
    **{"linear_key_head_dim": 8, "linear_value_head_dim": 8},
}
CONFIGS = {
    "llama": lambda: LlamaConfig(**SIZES, **HEADS),
    "engine llama": lambda: LlamaConfig(**IN_BLOCKS, **HEADS),
    "smollm3": lambda: SmolLM3Config(**IN_BLOCKS, **HEADS, pad_token_id=0, bos_token_id=1, eos_token_id=2),
    "qwen3.5": lambda: Qwen3_5TextConfig(**SIZES, **HEADS, **LINEAR_HEADS),
    "gpt2": lambda: GPT2Config(vocab_size=49152, n_embd=32, n_layer=4, n_head=2, initializer_range=0.2),
    "opt": lambda: OPTConfig(**SIZES, ffn_dim=48, num_attention_heads=2, init_std=0.2),
}


@pytest.fixture(scope="session")
def tiny_folder():
    list(download(TINY))
    return model_folder(TINY)


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """Unlike the worker's, this process's threads spin while they wait, and crawl on a busy machine."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="session")
def random_model(tmp_path_factory, tiny_folder):
    """The folder of a very small model of the named architecture, with random weights."""
    root, tokenizer = tmp_path_factory.mktemp("models"), AutoTokenizer.from_pretrained(tiny_folder)

    def folder(kind):
        if not (root / kind).exists():
            torch.manual_seed(0)
            AutoModelForCausalLM.from_config(CONFIGS[kind]()).save_pretrained(root / kind)
            tokenizer.save_pretrained(root / kind)
        return root / kind

    return folder


@pytest.fixture
def drain():
    """Runs a generator out, and gives its events and its result."""

    def run(generator):
        events = []
        while True:
            try:
                events.append(next(generator))
            except StopIteration as done:
                return events, done.value

    return run


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DIRECTOR_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cafe.scene"
