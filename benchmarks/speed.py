"""How long a move takes, against how long it plays and against other engines, in one run.

    python -m benchmarks.speed [--profile large] [--turns 10] [--alone] [--transformers] [--tints]

llama.cpp repeats our engine's passes, token for token. `python -m benchmarks.peers.install` builds it.
"""

import argparse
import statistics
import time
from collections import Counter
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.model_scene import count, empty_context_store, new_scene, parser_for
from benchmarks.peers.passes import start_recording
from benchmarks.peers.replay import in_llama_cpp, require_llama_cpp
from benchmarks.processes import memory_gb
from benchmarks.timed_moves import AFTER_MODEL, FIRST_WORD, STAGES, TimedMove, timed_moves
from core import finish
from core.base.worker import Worker
from core.models.weights.adapters import Adapter, adapter_in_use
from core.models.weights.profiles import PROFILES, SMALL
from director.commands.common.terminal import table
from render import Studio

PICTURE_PIXELS = (70, 44)
PICTURE, PASSES = "picture", "forward passes"
WARM_UP_MOVES = 2
"""Each side's first moves fill its caches, and are left out of the means."""
ROWS = {
    "to the first word": (FIRST_WORD,),
    "to a playable move": STAGES,
    "to the first picture": (*STAGES, PICTURE),
    **{f"  {each}": (each,) for each in STAGES},
    "in forward passes": (PASSES,),
}


class Side(NamedTuple):
    name: str
    moves: list[Counter[str]]
    memory_gb: float

    def mean(self, *names: str) -> float:
        return statistics.mean(sum(move[name] for name in names) for move in self.moves[WARM_UP_MOVES:])


def ours(folder: Path, options: argparse.Namespace) -> tuple[Side, list[TimedMove]]:
    moves, times = [], []
    with new_scene(folder / "s.scene", options) as production, Studio() as studio:
        production.measure_shifts = options.tints
        start_recording(production.lend_model())
        finish(production.warm_up())
        list(studio.frames(finish(production.at_rest()), [0], PICTURE_PIXELS))
        for move in timed_moves(production, options.turns):
            began, seconds = time.monotonic(), move.stages()
            list(studio.frames(production.performance(move.take), [0], PICTURE_PIXELS))
            seconds[PICTURE] = time.monotonic() - began
            seconds[PASSES] = sum(each.seconds for each in move.passes)
            moves.append(move)
            times.append(seconds)
            name = production.scene.names[move.take.who]
            print(f"{move.seconds:5.1f} s  {name}: {move.take.move.line}", flush=True)
        return Side("director", times, memory_gb(psutil.Process())), moves


def after_model(own: Counter[str]) -> dict[str, float]:
    """A peer is given our own times for these."""
    return {name: own[name] for name in (AFTER_MODEL, PICTURE)}


def llama_cpp(us: Side, moves: list[TimedMove], adapter: Adapter | None) -> Side:
    replay = in_llama_cpp([each for move in moves for each in move.passes], adapter)
    left, times = iter(replay.seconds), []
    for move, own in zip(moves, us.moves, strict=True):
        seconds = list(islice(left, len(move.passes)))
        times.append(Counter({**move.by_stage(seconds), **after_model(own), PASSES: sum(seconds)}))
    return Side("llama.cpp", times, replay.memory_gb)


def transformers(us: Side, moves: list[TimedMove], adapter: Adapter) -> Side:
    from benchmarks.peers.work import Work
    from core.models.runtime.loading import open_reader

    reader, times = open_reader(adapter.model), []
    works = [Work.of(reader, each.cue, each.take.move.line, each.take.sentence.english) for each in moves]
    with closing(
        Worker("peer", "benchmarks.peers.with_outlines:Peer", {"OMP_WAIT_POLICY": "ACTIVE"})
    ) as worker:
        worker.call("load", adapter)
        for work, own in zip(works, us.moves, strict=True):
            seconds, sketch = worker.call("move", work)
            times.append(Counter({**seconds, **after_model(own)}))
        print(f"transformers' last sketch: {sketch!r}")
        return Side("transformers", times, memory_gb(psutil.Process(worker.pid)))


def report(sides: list[Side], moves: list[TimedMove]) -> None:
    us = sides[0]
    tokens = Side("tokens", [move.by_stage([each.tokens for each in move.passes]) for move in moves], 0)
    rows = [("mean seconds", *(side.name for side in sides), "tokens")]
    for label, names in ROWS.items():
        seconds = (f"{mean:.2f}" if (mean := side.mean(*names)) else "" for side in sides)
        rows.append((label, *seconds, f"{mean:.0f}" if (mean := tokens.mean(*names)) else ""))
    ratios = (f"{us.mean(*STAGES) / side.mean(*STAGES):.2f}" for side in sides)
    rows.append(("our move over theirs", *ratios, ""))
    rows.append(("peak GB", *(f"{side.memory_gb:.2f}" for side in sides), ""))
    print(table(rows))


def report_pace(us: Side, moves: list[TimedMove]) -> None:
    make_s, play_s = sum(move.seconds for move in moves), moves[-1].take.end_s - moves[0].take.start_s
    first_s = sum(move.seconds for move in moves[:WARM_UP_MOVES])
    print(f"{len(moves)} moves: make_s {make_s:.1f}, play_s {play_s:.1f} ({make_s / play_s:.2f}×).", end=" ")
    print(f"The first turn took {first_s:.1f} s of that. All processes: {us.memory_gb:.2f} GB.")
    threads = {each.threads for move in moves for each in move.passes}
    print("Threads:", *threads, "Programs by:", dict(Counter(move.take.program_by for move in moves)))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--turns", type=count, default=10)
    parser.add_argument("--alone", action="store_true", help="without llama.cpp")
    parser.add_argument("--transformers", action="store_true", help="on small, with transformers too")
    parser.add_argument(
        "--tints", action="store_true", help="measure what the push changed, as the desk does"
    )
    options = parser.parse_args()
    if options.turns < 2:
        parser.error("the first turn is left out of the means, so --turns must be 2 or more")
    if not options.alone:
        require_llama_cpp()
    with empty_context_store() as folder:
        adapter = adapter_in_use(PROFILES[options.profile])
        if options.transformers and not (adapter and options.profile == SMALL.name):
            parser.error("--transformers needs --profile small, with its animator")
        us, moves = ours(folder, options)
        report_pace(us, moves)
        sides = [us] if options.alone else [us, llama_cpp(us, moves, adapter)]
        report([*sides, transformers(us, moves, adapter)] if options.transformers else sides, moves)


if __name__ == "__main__":
    main()
