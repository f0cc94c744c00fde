"""How long a director waits: at the real desk in a pseudo-terminal, and for `director check`.

python -m benchmarks.waits
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.desk import PROGRAM, desk
from benchmarks.speed import SITUATION, memory_gb
from core import Casting, Production

TURNS, RUNS = 5, 5
WORD = "▌|accept this take".encode()
"""The cursor after a draft's first word, or else the finished take."""
READY = "from core import Production, finish\nwith Production.open('cafe.scene') as p: finish(p.warm_up())"


def process_s(folder: Path, *arguments: str) -> float:
    def once() -> float:
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(RUNS))


def new_scene(folder: Path) -> None:
    (folder / "cafe.scene").unlink(missing_ok=True)
    cast = [Casting("Sam", persona="upbeat"), Casting("Maya")]
    Production.create(folder / "cafe.scene", SITUATION, cast, profile="small", seed=1).close()


def at_the_desk(folder: Path, work_ahead: str) -> None:
    """The director waits for the desk to come to rest before each key."""
    new_scene(folder)
    (folder / "config.toml").write_text(f'work_ahead = "{work_ahead}"')
    times: dict[str, list[float]] = {"next move": [], "first reroll": []}
    with desk(folder) as terminal:
        opened_s = terminal.until(rb"Record")

        def word_after(keys: bytes) -> float:
            terminal.press(keys)
            seconds = terminal.until(WORD)
            terminal.rest()
            return seconds

        launch_s = opened_s + word_after(b"n")
        for _ in range(TURNS):
            times["first reroll"].append(word_after(b"r"))
            times["next move"].append(word_after(b"a"))
            for key in b"a", b"c":
                terminal.press(key)
                terminal.rest()
            times["next move"].append(word_after(b"n"))
        front = psutil.Process(terminal.process.pid)
        peak_gb = memory_gb(front, *front.children())
    print(f"work_ahead {work_ahead}: launch to first word {launch_s:.1f} s; all processes {peak_gb:.2f} GB")
    for name, seconds in times.items():
        print(
            f"  {name} to its first word: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f}"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        new_scene(folder)
        (folder / "wave.txt").write_text(PROGRAM)
        bare_s, check_s = (
            process_s(folder, *each)
            for each in (("-c", "import numpy"), ("-m", "director.commands", "check", "wave.txt"))
        )
        print(f"director check: {check_s:.2f} s, {check_s / bare_s:.1f}× a process that imports NumPy")
        print(
            f"a process, from its start until it is ready to generate: {process_s(folder, '-c', READY):.1f} s"
        )
        for work_ahead in ("on", "off"):
            at_the_desk(folder, work_ahead)


if __name__ == "__main__":
    main()
