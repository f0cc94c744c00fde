"""Time, memory and lip sync of an exported film of three people in the café.

    python benchmarks/film.py [--times 3] [--keep FOLDER]

It films a model-written scene of about a minute, and then one with its lines said so many times over, each
through `director export` with no line in the cache. It needs the voices (`director voices download`), and
exits with 1 if a figure is past its limit.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, closing
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

# The scripted model and the measure of sync are the tests' own.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import numpy as np
import psutil

from benchmarks.processes import ask_each, command_line
from core.base.files import cache_dir
from core.base.progress import finish
from director.commands.common.exporting import footage_of
from render import Studio
from render.voices.dubbing import Dubbing
from render.voices.shelf import why_silent
from render.voices.voice import MODELS
from tests.render.film.watching import mouth_seen, readable, shifted, sound_lag_s
from tests.scenes import make_scene

SIZE, FPS = (640, 360), 24
MOST_S_A_MINUTE, MOST_GROWTH, SHIFT_S = 180, 1.15, 0.1
CAST = ("Sam", "Maya", "Walter=old_man")
MOVES = (
    ("Sam", "Maya", "We closed ten minutes ago, and he is still here.", "shrugs"),
    ("Maya", "Sam", "He has paid for that table every day since March.", "crosses her arms"),
    (
        "Walter",
        "Sam",
        "I can hear you both, you know. My ears are the last part that works.",
        "sits on the chair",
    ),
    ("Sam", "Walter", "Then you heard the part about closing?", "tilts his head"),
    ("Maya", "Walter", "Who are you waiting for, Walter?", "walks to Walter"),
    ("Walter", "Maya", "My wife. She said to keep her a seat by the window.", "picks up the cup"),
    ("Sam", "Walter", "Oh. I am so sorry. I had no idea.", "looks down"),
    ("Maya", "Walter", "Stay as long as you like. We can mop around you.", "smiles"),
    ("Walter", "Sam", "Sorry? She is parking the car! She has always been bad at it.", "puts down the cup"),
    ("Sam", "Walter", "Since March?", "scratches his head"),
    ("Maya", "Sam", "Put the kettle back on, Sam.", "laughs"),
    ("Walter", "Maya", "Two cups, please. I have a good feeling about tonight.", "nods"),
    ("Sam", "Maya", "If a car pulls up out there, I am paying for both.", "points at the door"),
    ("Maya", "Sam", "Then fetch your wallet. Those are headlights.", "looks at the window"),
    ("Walter", "Maya", "And that was the bumper. That is her.", "smiles"),
)


def write_scene(path: Path, moves: int) -> None:
    with make_scene(path, CAST, set_name="cafe") as production:
        for number, (who, to, line, actions) in enumerate(islice(cycle(MOVES), moves), start=1):
            finish(production.write(line, actions, who=who, to=to))
            production.accept(force=True)
            if number % len(CAST) == 0:
                production.commit()


def export(scene: Path, film: Path) -> tuple[float, float, Counter[str]]:
    """Seconds on the clock, seconds of CPU, and the peak megabytes of each kind of process and of all."""
    cache = scene.with_suffix(".cache")
    cache.mkdir(exist_ok=True)
    for each in cache_dir().iterdir():
        if each.name != "voices":
            (cache / each.name).symlink_to(each)
    command = [sys.executable, "-m", "director.commands", "export", scene, "-o", film]
    command += ["--size", "{}x{}".format(*SIZE)]
    began, used, peaks = time.perf_counter(), _cpu_s(), Counter[str]()
    process = psutil.Popen(
        command, env={**os.environ, "DIRECTOR_CACHE": str(cache)}, stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        held = Counter[str]()
        for kind, megabytes in ask_each([process, *process.children()], _kind_and_megabytes):
            held.update({kind: megabytes, "all": megabytes})
        peaks |= held
        time.sleep(0.25)
    if process.returncode:
        sys.exit(process.returncode)
    return time.perf_counter() - began, _cpu_s() - used, peaks


def _cpu_s() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _kind_and_megabytes(process: psutil.Process) -> tuple[str, int]:
    words = command_line(process)
    kind = next((kind for kind in ("painter", "voices", "ffmpeg") if kind in words), "front")
    return kind, process.memory_info().rss // 1_000_000


def sync(scene: Path, film: Path) -> tuple[float, list[float], list[float]]:
    """The film's seconds, and the sound's lag in the first and last three close lines: as is, and shifted."""
    with ExitStack() as held:
        footage = finish(footage_of(scene, held))
        moves = held.enter_context(closing(Dubbing(footage.performances, footage.looks, {}))).moves
        studio, late = held.enter_context(Studio()), shifted(film, SHIFT_S, film.with_stem("late"))
        near = list(readable(moves, SIZE))
        seen = [mouth_seen(studio, film, SIZE, moves, number) for number in (*near[:3], *near[-3:])]
        lags = ([sound_lag_s(each, *line)[0] for line in seen] for each in (film, late))
        return sum(each.seconds for each in moves), next(lags), next(lags)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=3, help="how many times longer the second scene is")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the scenes and the films in")
    asked, met, first = parser.parse_args(), True, None
    if why := why_silent(MODELS.values()):
        sys.exit(why)
    with TemporaryDirectory() as scratch:
        (folder := asked.keep or Path(scratch)).mkdir(exist_ok=True)
        for times in dict.fromkeys((1, asked.times)):
            scene, film = folder / f"cafe{times}.scene", folder / f"cafe{times}.mp4"
            write_scene(scene, times * len(MOVES))
            wall_s, cpu_s, peaks = export(scene, film)
            seconds, lags, late = sync(scene, film)
            first, in_ms = first or peaks, [[round(1000 * lag) for lag in each] for each in (lags, late)]
            print(f"{seconds:.0f} s of film, {film.stat().st_size / 1e6:.1f} MB")
            print(f"  took {wall_s:.0f} s, and {cpu_s:.0f} s of CPU")
            print("  peak MB: " + ", ".join(f"{kind} {peak:.0f}" for kind, peak in sorted(peaks.items())))
            print(f"  ms from mouth to sound (a frame is {1000 / FPS:.0f}): {in_ms[0]}")
            print(f"  with the sound made {1000 * SHIFT_S:.0f} ms late: {in_ms[1]}", flush=True)
            met &= wall_s / seconds * 60 < MOST_S_A_MINUTE and peaks["all"] < MOST_GROWTH * first["all"]
            met &= bool(np.abs(lags).max() <= 1 / FPS < np.abs(late).min())
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
