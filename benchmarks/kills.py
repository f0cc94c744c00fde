"""Kill a busy director at random moments, and count what the scene file loses.

    python benchmarks/kills.py [--kills 100]

A forked child directs without pause, with a scripted model so that much of its time goes on writing, and
reports each step once it is saved. After each SIGKILL the scene must open, hold every reported take and turn
with its clip, and pass SQLite's integrity check.
"""

import argparse
import os
import random
import signal
import sqlite3
import sys
import tempfile
import time
import traceback
from contextlib import closing
from pathlib import Path
from typing import NoReturn

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from core.base.progress import finish
from core.scene.record.events import Committed, Event, Kept
from tests.scenes import make_scene, moves, reopen

LONGEST_LIFE_S = 0.8
KILLS_A_SCENE = 20
"""Then a new scene is begun, so that the integrity checks stay quick."""


def direct_until_killed(path: Path, pipe: int, seed: float) -> NoReturn:
    def report(event: Event) -> None:
        if isinstance(event, Kept):
            os.write(pipe, f"take {event.take.id}\n".encode())
        elif isinstance(event, Committed):
            os.write(pipe, f"turn {event.turn}\n".encode())

    try:
        production, chance = reopen(path), random.Random(seed)
        while True:
            take, step = production.scene.take, chance.random()
            if production.scene.can_commit:
                report(Committed(production.commit().number))
            elif take is None or not take.report.ok:
                finish(production.propose(), report)
            elif step < 0.6:
                production.accept()
            elif step < 0.8 or not production.scene.committed:
                production.save_draft(take, "program", "neutral\nidle")
                finish(production.edit_program("neutral\nidle"), report)
            else:
                last = production.turns(last=1)[0].moves[-1]
                finish(production.edit_program("neutral\nidle @0 12", last), report)
    except BaseException:
        traceback.print_exc()
    os._exit(1)


def kill_once(path: Path, chance: random.Random, mid_write: bool) -> tuple[list[list[str]], bool]:
    """What the child had reported, and whether the kill cut a write short."""
    ours, theirs = os.pipe()
    seed = chance.random()
    if (child := os.fork()) == 0:
        direct_until_killed(path, theirs, seed)
    os.close(theirs)
    time.sleep(chance.uniform(0, LONGEST_LIFE_S))
    journal, deadline = Path(f"{path}-journal"), time.monotonic() + 5
    while mid_write and not journal.exists() and time.monotonic() < deadline:
        pass
    if mid_write:
        time.sleep(chance.uniform(0, 0.002))
    os.kill(child, signal.SIGKILL)
    if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
        sys.exit("The director failed before it was killed.")
    with open(ours) as reports:  # noqa: PTH123
        return [row.split() for row in reports], journal.exists()


def count_lost(path: Path, reports: list[list[str]], fresh: int) -> int:
    """`fresh` of the reports are new since the last kill, and their clips are read too."""
    with reopen(path) as production:
        takes = {take.id: take for take in production.takes()}
        for kind, number in reports[len(reports) - fresh :]:
            if kind == "take" and int(number) in takes:
                production.performance(takes[int(number)])
        assert all(take.status == "accepted" for take in moves(production))
        kept = {"take": takes, "turn": range(production.scene.committed + 1)}
    return sum(int(number) not in kept[kind] for kind, number in reports)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    kills, chance = parser.parse_args().kills, random.Random(0)
    saved = lost = unsound = torn = strays = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.scene")
        for kill in range(kills):
            if kill % KILLS_A_SCENE == 0:
                path.unlink(missing_ok=True)
                with make_scene(path, seed=kill) as production:
                    finish(production.warm_up())
                reports: list[list[str]] = []
            # Writes are a small share of the time, so every other kill waits for one to begin.
            new, was_torn = kill_once(path, chance, mid_write=kill % 2 == 1)
            reports += new
            saved, torn = saved + len(new), torn + was_torn
            lost += count_lost(path, reports, len(new))
            strays += len(list(Path(folder).iterdir())) - 1
            with closing(sqlite3.connect(path)) as db:
                unsound += db.execute("PRAGMA integrity_check").fetchall() != [("ok",)]
    print(f"{kills} kills, {torn} of them in the middle of a write, after {saved} saved takes and commits")
    print(f"lost: {lost}   failed integrity checks: {unsound}   files left beside the scene: {strays}")
    return bool(lost or unsound or strays)


if __name__ == "__main__":
    sys.exit(main())
