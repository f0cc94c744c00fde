"""The CPU time of a frame of cached playback at a 120×40 desk, for each way of drawing the stage.

    python -m benchmarks.stage [--beside FOLDER] [--screenshots FOLDER] [WAY...]

The move is the second of the example "Last orders", and the terminal is a pseudo-terminal. The move is
stepped through for the CPU time of the desk's process, and then played for the frame rate, which needs a
quiet machine. `--beside` also measures another checkout of director. `--screenshots` measures nothing, and
photographs the desk in real terminals instead, which needs xvfb-run, xterm and kitty.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import tempfile
import time
from functools import partial, partialmethod
from pathlib import Path
from unittest import mock

from PIL import ImageGrab
from textual.pilot import Pilot

from core import finish
from core.examples import examples
from director.app import DirectorApp, open_desk
from tests.director.driving import Seat
from tests.scripted import ScriptedModels

ROOT, FRAME, SETTLE_S = Path(__file__).parent.parent.absolute(), 40, 2
CELL = {rb"\x1b\[16t": rb"\033[6;17;8t"}
PLAIN = {rb"\x1b\[c": rb"\033[?62c"}
ANSWERS = {
    "quadrants": PLAIN,
    "sextants": {rb"\x1b\[>0q": rb"\033P>|foot(1.13.1)\033\\"} | PLAIN,
    "octants": {rb"\x1b\[>0q": rb"\033P>|foot(1.20.0)\033\\"} | PLAIN,
    "kitty": {rb"\x1b_G(i=\d+),s=1,v=1,a=q": rb"\033_G\1;OK\033\\"} | CELL | PLAIN,
    "sixel": CELL | {rb"\x1b\[c": rb"\033[?62;4c"},
}
XTERM = "xterm", "-fa", "DejaVu Sans Mono", "-fs", "10", "-geometry", "120x40+0+0"
KITTY_OPTIONS = "font_size=10 remember_window_size=no initial_window_width=120c initial_window_height=40c"
KITTY = "kitty", "--config=NONE", *(f"--override={each}" for each in KITTY_OPTIONS.split())
TERMINALS = {
    "quadrants": ("cells", *XTERM, "-e"),
    "sextants": ("cells", *KITTY),
    "kitty": ("auto", *KITTY),
    "sixel": ("auto", *XTERM, "-ti", "vt340", "-xrm", "XTerm*numColorRegisters: 256", "-e"),
}
"""The setting `pictures`, and the terminal's command."""


async def at_the_move(pilot: Pilot) -> Seat:
    seat = Seat(pilot.app, pilot)
    await seat.drain()
    await seat.settle()
    seat.desk.viewing.visit(seat.desk.selection.moves[1])
    await seat.freeze(FRAME)
    return seat


async def play(pilot: Pilot) -> None:
    seat = await at_the_move(pilot)
    stage, clock = seat.desk.stage, seat.desk.stage.clock
    while any(
        (seat.app.session.projector.picture(framing, frame) or (None,))[0] != frame
        for framing, _ in stage.painted
        for frame in range(clock.frames)
    ):
        await asyncio.sleep(0.2)
    began = time.process_time()
    for frame in range(clock.frames):
        clock.seek(frame)
        stage.wake()
        while not stage.is_still:
            await asyncio.sleep(1 / clock.fps)
    cpu_ms, seconds = 1000 * (time.process_time() - began) / clock.frames, clock.frames / clock.fps
    await seat.freeze(0)
    with mock.patch.object(stage.picture, "show", wraps=stage.picture.show) as show:
        stage.play()
        await asyncio.sleep(seconds)
    rate = (show.call_count + 1) / seconds
    Path("result.txt").write_text(f"{cpu_ms:5.1f} ms a frame {rate:5.1f} frames a second, of {clock.fps}")
    seat.app.exit()


async def photograph(file: str, pilot: Pilot) -> None:
    await at_the_move(pilot)
    await asyncio.sleep(SETTLE_S)
    screen = ImageGrab.grab(xdisplay=os.environ["DISPLAY"])
    screen.crop(screen.getbbox()).save(file)
    pilot.app.exit()


def sit(screenshot: str) -> None:
    """The desk itself, in the current folder."""
    if not (scene := Path("cafe.scene")).exists():
        example = examples()["last_orders"]
        with example.create(scene) as production:
            finish(example.act_out(production))
    with mock.patch.multiple(
        DirectorApp,
        __init__=partialmethod(DirectorApp.__init__, models=ScriptedModels),
        run=partialmethod(
            DirectorApp.run, auto_pilot=partial(photograph, screenshot) if screenshot else play
        ),
    ):
        open_desk(scene)
    print("Left the desk.")


def measure(way: str, folder: Path) -> str:
    # The desk's own process may be running another checkout.
    from benchmarks.desk import Terminal

    with Terminal(folder, __file__, "--sit=", answers=ANSWERS[way]) as terminal:
        while b"Left the desk." not in terminal.heard:
            terminal.heard = terminal.heard[-20:]
            terminal.read(1)
    return (folder / "result.txt").read_text()


def screenshot(way: str, folder: Path, file: Path) -> Path:
    pictures, *terminal = TERMINALS[way]
    file.unlink(missing_ok=True)
    (folder / "config.toml").write_text(f'pictures = "{pictures}"')
    desk = (
        "env",
        "COLORTERM=truecolor",
        f"DIRECTOR_CONFIG={folder}",
        sys.executable,
        __file__,
        f"--sit={file}",
    )
    subprocess.run(
        ["xvfb-run", "-a", "-s", "-screen 0 1200x900x24", *terminal, *desk], cwd=folder, check=True
    )
    if not file.exists():
        raise SystemExit(f"The desk stopped in {terminal[0]} before it was photographed.")
    return file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ways", nargs="*", metavar="WAY", help=", ".join(ANSWERS))
    parser.add_argument("--beside", type=Path)
    parser.add_argument("--screenshots", type=Path)
    parser.add_argument("--sit", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.sit is not None:
        sit(given.sit)
        return
    for name, checkout in {"this": ROOT, **({"other": given.beside} if given.beside else {})}.items():
        with tempfile.TemporaryDirectory() as folder:
            os.environ |= {"PYTHONPATH": str(checkout.absolute()), "DIRECTOR_DATA": folder}
            for way in given.ways or (TERMINALS if given.screenshots else ANSWERS):
                if given.screenshots:
                    print(screenshot(way, Path(folder), given.screenshots.absolute() / f"{name}-{way}.png"))
                else:
                    print(f"{name:6}{way:10}{measure(way, Path(folder))}", flush=True)


if __name__ == "__main__":
    main()
