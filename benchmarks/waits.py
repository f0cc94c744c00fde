"""How long a director waits: at the real desk in a pseudo-terminal, for a start, and for `director check`.

    python -m benchmarks.waits [--profile large] [--turns 2] [--late 20] [--only start early late]

The director lets the desk come to rest before each key, except after moving a slider.
"""

import argparse
import re
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import psutil

from benchmarks.desk import PROGRAM, Terminal, desk
from benchmarks.model_scene import count, empty_context_store, new_scene, parser_for, scripted_turn
from benchmarks.processes import memory_gb
from core import Production, Take

SCENE, RUNS = "cafe.scene", 3
READY = f"from core import Production, finish\nwith Production.open({SCENE!r}) as p: finish(p.warm_up())"
HAND_S = 0.2
"""From a slider's key to the next."""
RESTS = 5
"""The desk also seems to rest while it waits for the disk."""
OPENING_CHARS = 16
_COLOUR, _OTHER_ESCAPE = re.compile(r"\x1b\[[0-9;]*m"), re.compile(r"\x1b\[[0-9;?]*[A-Za-z]?")
Waits = dict[str, list[float]]


def process_s(folder: Path, *arguments: str) -> float:
    """The median, after one run that fills the caches."""

    def once() -> float:
        began = time.perf_counter()
        done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(done.stderr or done.stdout)
        return time.perf_counter() - began

    once()
    return statistics.median(once() for _ in range(RUNS))


def under_review(folder: Path) -> Take | None:
    with Production.open(folder / SCENE, read_only=True) as production:
        return production.scene.take


def first_word(terminal: Terminal, folder: Path, key: bytes) -> tuple[float, Take]:
    """Seconds from the key until a word stands before the cursor, or the finished line is shown."""
    before = under_review(folder)
    terminal.press(key)
    for _ in range(RESTS):
        terminal.rest()
        if (take := under_review(folder)) and (before is None or take.id != before.id):
            break
    else:
        raise SystemExit(f"The key {key.decode()} made no take.")
    word = re.compile(rf"\w\S*▌|“{re.escape(take.move.line[:OPENING_CHARS])}")
    for seconds, length in terminal.arrivals:
        text = _COLOUR.sub("", terminal.heard[:length].decode(errors="ignore"))
        if word.search(_OTHER_ESCAPE.sub("\n", text)):
            return seconds, take
    raise SystemExit(f"The desk never showed {take.move.line!r}.")


def launch_s(terminal: Terminal, folder: Path, key: bytes) -> float:
    """To the first word, with the key pressed as soon as the desk is there."""
    terminal.until(rb"Record")
    launched = terminal.began
    seconds, _ = first_word(terminal, folder, key)
    return terminal.began - launched + seconds


def report(title: str, waits: Waits, peak_gb: float) -> None:
    print(f"{title}; all processes {peak_gb:.2f} GB. To the first word:")
    for name, seconds in waits.items():
        spread = f", the median of {len(seconds)}; at worst {max(seconds):.2f}" * (len(seconds) > 1)
        print(f"  {name}: {statistics.median(seconds):.2f} s{spread}", flush=True)


def start(options: argparse.Namespace) -> None:
    with empty_context_store() as folder:
        new_scene(folder / SCENE, options).close()
        (folder / "wave.txt").write_text(PROGRAM)
        bare_s = process_s(folder, "-c", "import numpy")
        check_s = process_s(folder, "-m", "director.commands", "check", "wave.txt")
        print(f"director check: {check_s:.2f} s, {check_s / bare_s:.1f}× a process that imports NumPy")
        print(f"A later start, until the model is ready: {process_s(folder, '-c', READY):.1f} s", flush=True)


def early(options: argparse.Namespace) -> None:
    for work_ahead in ("on", "off"):
        waits: Waits = defaultdict(list)
        with empty_context_store() as folder:
            new_scene(folder / SCENE, options).close()
            (folder / "config.toml").write_text(f'work_ahead = "{work_ahead}"')
            with desk(folder) as terminal:
                waits["launch, with nothing read yet"].append(launch_s(terminal, folder, b"n"))
                for _ in range(options.turns):
                    waits["first reroll"].append(first_word(terminal, folder, b"r")[0])
                    waits["next move"].append(first_word(terminal, folder, b"a")[0])
                    for key in b"a", b"c":
                        terminal.press(key)
                        terminal.rest()
                    waits["next move"].append(first_word(terminal, folder, b"n")[0])
                peak_gb = memory_gb(psutil.Process(terminal.process.pid))
        report(f"A new scene, work_ahead {work_ahead}", waits, peak_gb)


def late(options: argparse.Namespace) -> None:
    """The earlier turns are scripted. The desk reads them as it works ahead, before any key is pressed."""
    waits: Waits = defaultdict(list)
    with empty_context_store() as folder:
        with new_scene(folder / SCENE, options) as production:
            while production.scene.committed + 1 < options.late:
                scripted_turn(production)
            dose = production.scene.character("Sam").dose
        with desk(folder) as terminal:
            terminal.until(rb"Record")
            terminal.rest()
            terminal.rest()
            for slider, key in (b"]", b"n"), (b"[", b"r"), (b"[", b"r"):
                terminal.press(slider)
                terminal.listen(HAND_S)
                seconds, take = first_word(terminal, folder, key)
                if not take.push or take.dose == dose:
                    raise SystemExit("The slider did not change the dose of the next take.")
                dose = take.dose
                waits["after a slider has moved"].append(seconds)
            peak_gb = memory_gb(psutil.Process(terminal.process.pid))
        with desk(folder) as terminal:
            waits["launch, with the scene reopened"].append(launch_s(terminal, folder, b"r"))
    report(f"Turn {options.late}", waits, peak_gb)


def main() -> None:
    parts, parser = {each.__name__: each for each in (start, early, late)}, parser_for(__doc__)
    parser.add_argument("--turns", type=count, default=2, help="how many to direct in a new scene")
    parser.add_argument("--late", type=count, default=20, help="the turn in which the slider moves")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    for name in options.only:
        parts[name](options)


if __name__ == "__main__":
    main()
