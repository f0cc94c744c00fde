"""How long a move takes: ours, transformers with outlines, and llama.cpp, in one run.

    python -m benchmarks.speed [--turns 10] [--alone]

The peers need `pip install gguf`, and `llama-server` on the PATH. They get the prompts and grammars of the
scene that we have just made. They do less than we do: no push, no scoring of drafts, and no second round.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

from core import Casting, Production, finish
from core.base.worker import Worker
from core.models.client import Models
from core.models.messages.requests import Cue, Token, Verdict
from core.scene.record.events import Event, Kept, Moods, Planned, Spoke
from core.scene.record.take import Take
from director.commands.common.terminal import table
from render import Studio

if TYPE_CHECKING:
    from benchmarks.peers.work import Work

SITUATION = "A café at closing time. Maya wants to lock up, and Sam has not paid."
STAGES = ("line", "actions", "mood", "program", "compile, check, save")
ENDS = dict(zip((Verdict, Spoke, Moods, Planned, Kept), STAGES, strict=True))
PICTURE = (70, 44)
WARM_UP_MOVES = 2
"""Each side's first moves fill its caches, and are left out of the means."""


class Overheard(Models):
    def speak(self, cue: Cue, cancel: Any = None) -> Generator:
        self.cue = cue
        return super().speak(cue, cancel)


@dataclass
class Side:
    name: str
    moves: list[dict[str, float]] = field(default_factory=list)
    memory_gb: list[float] = field(default_factory=list)

    def mean(self, *names: str) -> float:
        return statistics.mean(
            sum(move.get(name, 0) for name in names) for move in self.moves[WARM_UP_MOVES:]
        )


def memory_gb(*processes: psutil.Process) -> float:
    """Each one's highest so far, on Linux, and otherwise its present."""

    def peak(process: psutil.Process) -> int:
        status = Path(f"/proc/{process.pid}/status")
        rows = status.read_text().splitlines() if status.exists() else []
        return next((int(row.split()[1]) * 1024 for row in rows if "VmHWM" in row), process.memory_info().rss)

    return sum(map(peak, processes)) / 1e9


def our_move(production: Production, studio: Studio) -> tuple[Take, dict[str, float]]:
    seconds: Counter[str] = Counter()
    began = last = time.perf_counter()

    def on_event(event: Event) -> None:
        nonlocal last
        now = time.perf_counter()
        if isinstance(event, Token) and event.text.strip():
            seconds.setdefault("first word", now - began)
        if type(event) in ENDS:
            seconds[ENDS[type(event)]] += now - last
            last = now

    take = finish(production.propose(), on_event)
    list(studio.frames(production.performance(take), [0], PICTURE))
    return take, {**seconds, "picture": time.perf_counter() - last}


def ours(turns: int, folder: Path, profile: str) -> tuple[Side, list[tuple[Cue, Take]], Models]:
    side, made, cast = Side("director"), [], [Casting("Sam", persona="upbeat"), Casting("Maya")]
    me = psutil.Process()
    with (
        Production.create(
            folder / "s.scene", SITUATION, cast, profile=profile, seed=1, models=Overheard
        ) as production,
        Studio() as studio,
    ):
        models = production._crew.models
        finish(production.warm_up())
        list(studio.frames(finish(production.at_rest()), [0], PICTURE))
        while production.scene.committed < turns:
            take, seconds = our_move(production, studio)
            production.accept(force=True)
            side.moves.append(seconds)
            side.memory_gb.append(memory_gb(me, *me.children()))
            made.append((models.cue, take))
            if production.scene.can_commit:
                production.commit()
    return side, made, models


def peer(name: str, move: Callable[["Work"], Any], pid: int, works: Sequence["Work"], us: Side) -> Side:
    """It is given our own times for what comes after the model."""
    side, sketches = Side(name), []
    for work, own in zip(works, us.moves, strict=True):
        seconds, sketch = move(work)
        side.moves.append(own | seconds)
        sketches.append(sketch)
    side.memory_gb.append(memory_gb(psutil.Process(pid)))
    print(f"{name}'s last sketch: {sketches[-1]!r}")
    return side


def with_peers(us: Side, made: list[tuple[Cue, Take]], models: Models) -> list[Side]:
    from benchmarks.decode import decode_report
    from benchmarks.peers import llama_cpp
    from benchmarks.peers.work import Work
    from core.models.runtime.loading import open_reader

    reader = open_reader(models.profile.speaker)
    works = [Work.of(reader, cue, take.move.line, take.sentence.english) for cue, take in made]
    print(decode_report(reader, works[-1].line_prompt))
    with closing(
        Worker("peer", "benchmarks.peers.with_outlines:Peer", {"OMP_WAIT_POLICY": "ACTIVE"})
    ) as worker:
        worker.call("load", models.adapter)
        plain = peer("transformers", lambda work: worker.call("move", work), worker.pid, works, us)
    with closing(llama_cpp.Peer(models.adapter)) as server:
        return [us, plain, peer("llama.cpp", server.move, server.process.pid, works, us)]


def report(sides: list[Side], takes: list[Take]) -> None:
    us = sides[0]
    totals = {"first word": ("first word",), "playable move": STAGES, "first picture": (*STAGES, "picture")}
    rows = [("mean seconds", *(side.name for side in sides))]
    for label, names in (*totals.items(), *((f"  {each}", (each,)) for each in STAGES)):
        rows.append((label, *(f"{side.mean(*names):.2f}" for side in sides)))
    rows.append(("our move over theirs", *(f"{us.mean(*STAGES) / side.mean(*STAGES):.2f}" for side in sides)))
    rows.append(("peak GB", *(f"{side.memory_gb[-1]:.2f}" for side in sides)))
    print(table(rows))
    moves = [sum(move[name] for name in STAGES) for move in us.moves]
    print(f"made in {sum(moves):.1f} s, plays for {sum(take.seconds for take in takes):.1f} s;", end=" ")
    print("programs by", dict(Counter(take.program_by for take in takes)))
    if (fifth := len(moves) // 5) >= 10:
        # The prompt grows until it holds eight lines, and the caches until they are full.
        early, late = (statistics.mean(moves[at : at + fifth]) for at in (fifth, len(moves) - fifth))
        print(f"the last fifth over the second: {late / early:.2f}× the time,", end=" ")
        print(f"{us.memory_gb[-1] / us.memory_gb[2 * fifth]:.2f}× the memory")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=10)
    parser.add_argument("--alone", action="store_true", help="Without the peers.")
    parser.add_argument("--profile", default="small")
    options = parser.parse_args()
    if not (options.alone or shutil.which("llama-server")):
        raise SystemExit("llama-server is not on the PATH. It is in conda-forge's llama.cpp.")
    with tempfile.TemporaryDirectory() as folder:
        us, made, models = ours(options.turns, Path(folder), options.profile)
    report([us] if options.alone else with_peers(us, made, models), [take for _, take in made])


if __name__ == "__main__":
    main()
