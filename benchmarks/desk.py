"""How the desk feels, measured on the real app in a pseudo-terminal of 120×40 with nothing standing in.

    .venv/bin/python -m benchmarks.desk [--profile small]

Every time runs from the key, or the launch, to the bytes that reach the terminal.
"""

import argparse
import fcntl
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

import psutil

from benchmarks.processes import family_cpu_s
from core import Casting, Production, finish

COLUMNS, ROWS = 120, 40
STARTS = 3
KEYS_WANTED = 120
KEY_GAP_S = 0.1
PLAYBACK_S = 5
TIMEOUT_S = 120
TARGETS = {"paint_s": 1.0, "key_ms": 50, "preview_s": 0.5}
PROGRAM = "happy at 0.7\nwalk distance=0.4\ngesture name=wave\ngesture name=cheer\n"
DOSES = {b"]": rb"0\.45", b"[": rb"0\.40"}
"""What each key brings to the screen, pressed in turn."""
EMPTY_APP = (
    "from textual.app import App; from textual.widgets import Static\n"
    "class Empty(App):\n    def compose(self): yield Static('cafe.scene')\nEmpty().run()"
)
PAINT = b"\x1b[?2026h"
"""Textual opens each paint with this, once the terminal has said that it understands it."""
BLOCK = "▀|▘|▝|▖|▗|▚|▞".encode()
"""Only pictures have these."""
PLAIN = {rb"\x1b\[c": rb"\033[?62c"}
"""Patterns of questions, and a plain colour terminal's answers."""


class Terminal:
    """A program on a pseudo-terminal that answers its questions."""

    def __init__(self, folder: Path, *arguments: str, answers: dict[bytes, bytes] = PLAIN) -> None:
        self._answers = answers | {rb"\x1b\[\?2026\$p": rb"\033[?2026;2$y"}
        self._fd, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
        env = {
            **os.environ,
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "DIRECTOR_CONFIG": str(folder),
        }
        env = {name: value for name, value in env.items() if name not in ("NO_COLOR", "COLUMNS", "LINES")}
        self.began = time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, cwd=folder, env=env
        )
        os.close(theirs)
        self.heard = b""
        self.arrivals: list[tuple[float, int]] = []
        """For each piece of `heard`: the seconds since the last key, and the length with that piece."""

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._fd)

    def press(self, keys: bytes) -> None:
        self.heard, self.arrivals, self.began = b"", [], time.perf_counter()
        os.write(self._fd, keys)

    def read(self, wait_s: float) -> None:
        if select.select([self._fd], [], [], max(wait_s, 0))[0]:
            self.heard += (data := os.read(self._fd, 1 << 16))
            self.arrivals.append((time.perf_counter() - self.began, len(self.heard)))
            for question, answer in self._answers.items():
                if asked := re.search(question, data):
                    os.write(self._fd, asked.expand(answer))

    def listen(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self.read(left)

    def until(self, pattern: bytes) -> float:
        """Seconds from the last key, or the launch, until the pattern is written."""
        while not re.search(pattern, self.heard):
            if time.perf_counter() - self.began > TIMEOUT_S:
                raise SystemExit(f"The desk never showed {pattern!r}.")
            self.read(1)
        return time.perf_counter() - self.began

    def rest(self) -> None:
        """Until the app and its workers have nothing left to do."""
        while True:
            before = self.cpu_s(workers=True)
            self.listen(1)
            if self.cpu_s(workers=True) - before < 0.05:
                return

    def cpu_s(self, workers: bool) -> float:
        front = psutil.Process(self.process.pid)
        return family_cpu_s(front) if workers else sum(front.cpu_times()[:2])


def make_scene(folder: Path, profile: str | None) -> int:
    """One move under review, and its frame rate."""
    cast = [Casting("Sam", persona="L20N100+", dose=0.4), Casting("Maya")]
    situation = "A café at closing time."
    with Production.create(folder / "cafe.scene", situation, cast, profile=profile, seed=1) as production:
        finish(production.write("One more cup, and then I promise that I will go.", "waves"))
        return finish(production.edit_program(PROGRAM)).report.fps


def desk(folder: Path) -> Terminal:
    return Terminal(folder, "-m", "director.commands", "cafe.scene")


def starts(folder: Path) -> list[float]:
    """Medians: an empty Textual app's first paint, ours, and the desk with the scene on it."""
    rows = []
    for _ in range(STARTS):
        with Terminal(folder, "-c", EMPTY_APP) as empty:
            least = empty.until(rb"cafe\.scene")
        with desk(folder) as terminal:
            rows.append((least, terminal.until(rb"cafe\.scene"), terminal.until(rb"Record")))
    return [statistics.median(column) for column in zip(*rows, strict=True)]


def playback(terminal: Terminal) -> tuple[float, float]:
    """Paints with a picture in them, a second, and the share of one core that they take."""
    terminal.press(b"o")
    terminal.listen(1)
    terminal.heard, before = b"", terminal.cpu_s(workers=False)
    terminal.listen(PLAYBACK_S)
    pictures = sum(bool(re.search(BLOCK, paint)) for paint in terminal.heard.split(PAINT))
    core = (terminal.cpu_s(workers=False) - before) / PLAYBACK_S
    terminal.press(b"o ")
    return pictures / PLAYBACK_S, core


def preview(terminal: Terminal) -> float:
    """From the last key of an edit that drags a foot to its failing scores, the pause in typing included."""
    terminal.press(b"e")
    terminal.rest()
    terminal.press(b"key foot_ik.L loc 24 0.3,0,0 add")
    seconds = terminal.until(rb"\d failed")
    terminal.press(b"\x12\x1b")
    terminal.rest()
    return seconds


def keys(terminal: Terminal, generating: bool) -> list[float]:
    """Each key changes a dose, which is saved to the scene and then drawn."""
    times: list[float] = []
    writing = False
    while len(times) < KEYS_WANTED // (1 if generating else 4):
        if generating and not writing:
            terminal.press(b"r")
            terminal.until(b"Rerolling")
            writing = True
        for key, dose in DOSES.items():
            terminal.press(key)
            times.append(terminal.until(dose + rb"(\x1b.[0-9;]+m)+( |\x1b|\xe2\x94\x82)") * 1000)
            terminal.listen(KEY_GAP_S)
            writing = (
                writing and b"accept this take" not in terminal.heard and b"Sam's take" not in terminal.heard
            )
    return times


def percentile_95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="small")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        fps = make_scene(folder, parser.parse_args().profile)
        empty_s, paint_s, desk_s = starts(folder)
        with desk(folder) as terminal:
            terminal.until(BLOCK)
            terminal.rest()
            rate, core = playback(terminal)
            preview_s = preview(terminal)
            idle, busy = keys(terminal, generating=False), keys(terminal, generating=True)
    print(f"first paint       {paint_s:5.2f} s   target {TARGETS['paint_s']:g}", end="; ")
    print(f"{paint_s / empty_s:.1f}× an empty Textual app ({empty_s:.2f} s)")
    print(f"the scene's desk  {desk_s:5.2f} s")
    print(f"key, generating   {percentile_95(busy):5.0f} ms  target {TARGETS['key_ms']}", end="; ")
    print(f"95th percentile of {len(busy)}; median {statistics.median(busy):.0f} ms")
    print(f"key, idle         {percentile_95(idle):5.0f} ms  95th percentile of {len(idle)}", end="; ")
    print(f"median {statistics.median(idle):.0f} ms")
    print(f"cached playback   {rate:5.1f} fps {rate / fps:.2f}× the clip's {fps}, on {core:.0%} of a core")
    print(f"edit to scores    {preview_s:5.2f} s   target {TARGETS['preview_s']:g}")


if __name__ == "__main__":
    main()
