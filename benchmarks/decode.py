"""One step of decoding, against the least that reading the weights from memory could take.

python -m benchmarks.decode
"""

import statistics
import time
from collections.abc import Callable

import torch

from core.models.runtime.loading import open_reader
from core.models.runtime.scorer import Reader
from core.models.weights.hub import model_folder, weight_files
from core.models.weights.profiles import find_profile

STEPS = 30


def median_s(step: Callable[[], object]) -> float:
    def once() -> float:
        began = time.perf_counter()
        step()
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(STEPS))


def step_s(reader: Reader, prompt: str, rows: int) -> float:
    context = reader.read([prompt])
    context.keep([0] * rows)
    return median_s(lambda: reader.feed(context, [[100]] * rows))


def decode_report(reader: Reader, prompt: str) -> str:
    size = sum(file.stat().st_size for file in weight_files(model_folder(reader.model)))
    least_s = median_s(torch.ones(size // 4).sum)
    steps = {rows: step_s(reader, prompt, rows) for rows in (1, 4)}
    each = (f"{rows} at once {1000 * s:.0f} ms ({least_s / s:.0%} of the limit)" for rows, s in steps.items())
    limit = f"memory reads {size / least_s / 1e9:.0f} GB/s, so the weights in {1000 * least_s:.0f} ms"
    return "; ".join((limit, *each))


if __name__ == "__main__":
    print(decode_report(open_reader(find_profile().speaker), "A café at closing time. " * 60))
