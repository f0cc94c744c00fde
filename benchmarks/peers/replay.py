"""Has llama.cpp repeat our passes, and checks that it computed the same thing."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

import psutil

from benchmarks.peers.install import VERSION, is_built, package_folder
from benchmarks.peers.passes import Pass
from benchmarks.processes import memory_gb
from core.base.worker import Worker
from core.models.weights.adapters import Adapter

LEAST_AGREEMENT = 0.6
"""The two round their weights differently, so a close call may go either way."""


class Replay(NamedTuple):
    seconds: list[float]
    """For each pass."""
    memory_gb: float


def require_llama_cpp() -> None:
    if not is_built():
        raise SystemExit("llama.cpp is not built. Run `python -m benchmarks.peers.install`, or add --alone.")


def in_llama_cpp(passes: Sequence[Pass], adapter: Adapter | None) -> Replay:
    """`passes` are all of a recording, from its start."""
    from benchmarks.peers.to_gguf import gguf_of, gguf_of_lora

    if not passes:
        raise SystemExit("This model did not run in the engine, so there is nothing to repeat. Add --alone.")
    files = {model: gguf_of(model) for model in {each.model for each in passes}}
    lora = gguf_of_lora(adapter) if adapter else None
    # Its threads meet after every operation, and would be slowed by sleeping there.
    environment = {"PYTHONPATH": str(package_folder()), "OMP_WAIT_POLICY": "ACTIVE"}
    with closing(Worker("llama.cpp", "benchmarks.peers.with_llama_cpp:Peer", environment)) as worker:
        seconds, likeliest = zip(*worker.call("replay", passes, files, lora), strict=True)
        peak_gb = memory_gb(psutil.Process(worker.pid))
    print(f"llama-cpp-python {VERSION} repeated {len(passes)} passes on {passes[0].threads} thread(s).")
    pairs = list(zip(passes, likeliest, strict=True))
    for model, file in files.items():
        _check_agreement(file.name, [pair for pair in pairs if pair[0].model == model])
    return Replay(list(seconds), peak_gb)


def _check_agreement(name: str, pairs: list[tuple[Pass, int | None]]) -> None:
    alike = [ours.likeliest == theirs for ours, theirs in pairs if ours.likeliest is not None]
    print(f"{name} has our likeliest token in {sum(alike)} of {len(alike)} unpushed passes.")
    if sum(alike) < LEAST_AGREEMENT * len(alike):
        raise SystemExit(
            "That is too few: llama.cpp is not running the same model, so its times don't count."
        )
