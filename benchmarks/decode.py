"""One step of decoding, against the least that reading the weights from memory could take.

    python -m benchmarks.decode [--profile large] [--steps 30] [--alone]

Our step runs from one token to the next in the model's own process, with a grammar and sampling.
llama.cpp repeats the passes alone.
"""

import statistics
import time
from collections.abc import Callable
from contextlib import closing
from itertools import islice, pairwise

from benchmarks.model_scene import SITUATION, count, empty_context_store, parser_for
from benchmarks.peers.passes import Pass, in_worker, recorded, start_recording
from benchmarks.peers.replay import in_llama_cpp, require_llama_cpp
from core.models.client import Models
from core.models.messages.requests import MIN_P, TEMPERATURE
from core.models.service import Service
from core.models.weights.profiles import PROFILES
from director.commands.common.terminal import table

PROMPT = f"{SITUATION}\n" * 20 + "Sam tells the whole story:"
DRAFTS = (1, 4)
SWEPT_BYTES, SWEEPS = 10**9, 9
"""Far more than a processor's cache holds."""


def decode(service: Service, model: str, drafts: int, steps: int) -> None:
    """Runs in the model's process. The grammar lets no draft end in time."""
    from outlines.types import Regex

    from core.models.runtime.decoder import Sampling

    grammar, seeds = Regex(rf"[A-Za-z ,.']{{{20 * (steps + 2)}}}"), [(each,) for each in range(drafts)]
    tokens = service.decoder(model).draw([PROMPT], grammar, seeds, sampling=Sampling(TEMPERATURE, MIN_P))
    list(islice(tokens, drafts * (steps + 2)))


def weight_bytes(service: Service, model: str) -> float:
    """Runs in the model's process. A step reads all of these, and only one row of the embedding."""
    return service.decoder(model).reader.network.conversion.size_gb * 1e9


def bytes_a_second() -> float:
    """By the quicker of two ways to read a large array, on the threads that the engine has."""
    import torch

    def median_s(sweep: Callable[[], object]) -> float:
        moments = [time.monotonic()]
        for _ in range(SWEEPS):
            sweep()
            moments.append(time.monotonic())
        return statistics.median(after - before for before, after in pairwise(moments))

    array = torch.ones(SWEPT_BYTES // 4000, 1000)
    return SWEPT_BYTES / min(median_s(array.sum), median_s(lambda: array @ array[0]))


def step_s(passes: list[Pass]) -> float:
    return statistics.median(after.ended - before.ended for before, after in pairwise(passes))


def column(size: float, speed: float, reading_s: float, steps_s: list[float]) -> list[str]:
    least_s = size / speed
    steps = (f"{1000 * each:.0f} ms, {least_s / each:.0%} of the limit" for each in steps_s)
    return [f"{size / 1e9:.2f} GB", f"{1000 * least_s:.0f} ms", *steps, f"{1000 * reading_s:.1f} ms"]


def main() -> None:
    parser = parser_for(__doc__, persona=False)
    parser.add_argument("--steps", type=count, default=30)
    parser.add_argument("--alone", action="store_true", help="without llama.cpp")
    options = parser.parse_args()
    if not options.alone:
        require_llama_cpp()
    profile, passes, spans = PROFILES[options.profile], list[Pass](), list[slice]()
    with empty_context_store():
        with closing(Models(profile)) as models:
            start_recording(models)
            models.load()
            for drafts in DRAFTS:
                in_worker(models, "benchmarks.decode:decode", profile.speaker, drafts, options.steps)
                if not (new := recorded(models)):
                    raise SystemExit(f"{profile.speaker} does not run in the engine on this machine.")
                # The very first pass reads the prompt.
                spans.append(slice(len(passes) or 1, len(passes) + len(new)))
                passes += new
            size = in_worker(models, "benchmarks.decode:weight_bytes", profile.speaker)
        speed, prompt = bytes_a_second(), passes[0]
        steps = [f"a step, {drafts} at once" for drafts in DRAFTS]
        ours = column(size, speed, prompt.seconds / prompt.tokens, [step_s(passes[each]) for each in spans])
        labels = ["weights", "memory's limit", *steps, f"reading a token, of {prompt.tokens}"]
        columns = [["", *labels], ["director", *ours]]
        if not options.alone:
            from benchmarks.peers.to_gguf import gguf_of

            seconds, size = in_llama_cpp(passes, None).seconds, gguf_of(profile.speaker).stat().st_size
            steps_s = [statistics.median(seconds[each]) for each in spans]
            columns.append(["llama.cpp", *column(size, speed, seconds[0] / prompt.tokens, steps_s)])
    print(f"Memory reads {speed / 1e9:.1f} GB/s on {prompt.threads} thread(s).")
    print(table(list(zip(*columns, strict=True))))


if __name__ == "__main__":
    main()
