"""Open a 500-turn scene and a 5-turn one, make the next turn of each, and compare time and memory.

    python benchmarks/long_scene.py [--turns 500] [--keep FOLDER]

The model is scripted, so that only the record's own cost shows. To build quickly, the long scene repeats the
first five turns' takes, each stored anew with its clip. `--keep` leaves both scenes in a folder.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from core.base.progress import finish
from core.scene.record.database import SceneFile
from core.scene.record.history import Record
from core.scene.record.node import Node
from core.scene.record.store import Store
from core.world.serialize import pack
from tests.scenes import make_scene, reopen

SHORT_TURNS = 5
ROUNDS = 7
TURNS_SHOWN = 5


def lengthen(path: Path, turns: int) -> None:
    with reopen(path) as production:
        made = [
            [(take, pack(production.performance(take))) for take in turn.moves] for turn in production.turns()
        ]
    file = SceneFile.open(path, read_only=False)
    record = Record(Store(file))
    with file.transaction(writing=True):
        for number in range(len(made), turns):
            for take, packed in made[number % len(made)]:
                copy = record.store.add_take(replace(take, place=record.at.place), packed)
                record.append(Node("move", take=copy, who=take.who))
            record.commit()
    file.close()


def measure(path: Path) -> dict[str, float]:
    """Run in a process of its own. The turn has the same lines whatever the scene."""
    began = time.perf_counter()
    with reopen(path) as production:
        production.performance(production.turns(last=TURNS_SHOWN)[-1].moves[-1])
        opened, memory = time.perf_counter(), [resident_mb()]
        finish(production.warm_up())
        warm = time.perf_counter()
        for line in ("Is that everything?", "That is everything."):
            finish(production.write(line))
            production.accept()
        production.commit()
        made = time.perf_counter()
        memory.append(resident_mb())
    return {
        "open, ms": (opened - began) * 1e3,
        "next turn, ms": (made - warm) * 1e3,
        "memory open, MB": memory[0],
        "memory after, MB": memory[1],
    }


def resident_mb() -> float:
    # Not getrusage's peak, which a child inherits from its parent.
    return psutil.Process().memory_info().rss / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=500)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        print(json.dumps(measure(options.measure)))
        return
    with tempfile.TemporaryDirectory() as scratch:
        short, long = (
            Path(options.keep or scratch, f"{n}-turns.scene") for n in (SHORT_TURNS, options.turns)
        )
        with make_scene(short) as production:
            finish(production.run(SHORT_TURNS))
        lengthen(Path(shutil.copy(short, long)), options.turns)
        runs = {path: [] for path in (short, long)}
        sizes = [path.stat().st_size / 1e6 for path in runs]
        for _ in range(ROUNDS):
            for path, found in runs.items():
                found.append(
                    json.loads(subprocess.check_output([sys.executable, __file__, "--measure", path]))
                )
    print(f"{f'median of {ROUNDS}':18}{f'{SHORT_TURNS} turns':>12}{f'{options.turns} turns':>12}{'ratio':>8}")
    rows = {
        name: [statistics.median(run[name] for run in found) for found in runs.values()]
        for name in runs[short][0]
    }
    for name, (few, many) in {**rows, "file, MB": sizes}.items():
        print(f"{name:18}{few:12.1f}{many:12.1f}{many / few:8.2f}")


if __name__ == "__main__":
    main()
