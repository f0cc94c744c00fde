"""Records the real app, with the real model, and exports a clip: `python -m docs.make_recordings`.

Playback is stepped a frame at a time, so that the recording is as smooth on a slow machine.
"""

import asyncio
import contextlib
import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len

from core import Production, finish
from core.examples import examples
from core.models.client import Models
from director.commands import main as command
from director.terminal.blocks import shapes
from director.terminal.graphics import Graphics
from tests.director.driving import Seat, seated

IMAGES = Path(__file__).with_name("images").absolute()
CELL, FONT_PX, NOT_IN_MONO = (8, 16), 13, "⎇"
FRAME_STEP, PAUSE_MS, GLIMPSE_S, MOST_GLIMPSES = 3, 900, 0.4, 6
EXAMPLE, CLIP_TURNS = "last_orders", "4-5"
Frame = tuple[Image.Image, int]
"""With how long it is shown, in milliseconds."""


def photograph(seat: Seat) -> Image.Image:
    fonts = [ImageFont.truetype(f"DejaVuSansMono{each}.ttf", FONT_PX) for each in ("", "-Bold")]
    signs = ImageFont.truetype("DejaVuSans.ttf", FONT_PX)
    (wide, high), size = CELL, seat.app.size
    draw = ImageDraw.Draw(picture := Image.new("RGB", (size.width * wide, size.height * high)))
    for row, strip in enumerate(seat.app.screen._compositor.render_strips()):
        x, y = 0, row * high
        for text, style, _ in strip:
            ink, paper = (
                each.get_truecolor() if each else (0, 0, 0) for each in (style.color, style.bgcolor)
            )
            for letter in text:
                draw.rectangle((x, y, x + wide * cell_len(letter), y + high), paper)
                if (shape := shapes(Graphics.blocks).get(letter)) is not None:
                    picture.paste(ink, (x, y), Image.fromarray(shape > 0).resize(CELL))
                elif letter != " ":
                    draw.text(
                        (x, y), letter, ink, signs if letter in NOT_IN_MONO else fonts[bool(style.bold)]
                    )
                x += wide * cell_len(letter)
    return picture


def keep(seat: Seat, name: str) -> None:
    photograph(seat).quantize(256, dither=Image.Dither.NONE).save(IMAGES / name, optimize=True)


async def watch_a_take(seat: Seat, key: str) -> list[Frame]:
    """The drafts as they stream, and then the take as it plays."""
    await seat.tap(key)
    glimpses, seen = [], ""
    while seat.desk.jobs.label:
        if seat.text != seen:
            glimpses.append((photograph(seat), 300))
            seen = seat.text
        await asyncio.sleep(GLIMPSE_S)
    frames = glimpses[:: max(len(glimpses) // MOST_GLIMPSES, 1)]
    await seat.settle()
    clock = seat.desk.stage.clock
    for frame in range(0, clock.frames, FRAME_STEP):
        await seat.freeze(frame)
        frames.append((photograph(seat), round(1000 * FRAME_STEP / clock.fps)))
    return [*frames, (frames[-1][0], PAUSE_MS)]


async def record(scene: Path) -> None:
    async with seated(scene, (120, 36), models=Models) as seat:
        await seat.freeze(0)
        frames = [
            (photograph(seat), PAUSE_MS),
            *await watch_a_take(seat, "n"),
            *await watch_a_take(seat, "a"),
        ]
        pictures, durations = zip(*frames, strict=True)
        palette = Image.fromarray(np.vstack(pictures[::4])).quantize(
            200, Image.Quantize.MAXCOVERAGE, kmeans=1
        )
        first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
        first.save(IMAGES / "desk.gif", save_all=True, append_images=rest, duration=durations, loop=0)
        await seat.freeze(40)
        keep(seat, "desk.png")
        for key, name in (("d", "desk-compare"), ("e", "desk-editor"), ("t", "desk-takes"), ("G", "floor")):
            await seat.press(key)
            await seat.freeze(40)
            keep(seat, f"{name}.png")
            await seat.press("escape")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ |= {"DIRECTOR_DATA": folder, "DIRECTOR_CONFIG": folder}
        example = examples()[EXAMPLE]
        with example.create(Path(f"{EXAMPLE}.scene")) as production:
            finish(example.act_out(production))
        command(
            ["export", f"{EXAMPLE}.scene", "-o", str(IMAGES / "clip.gif"), "--turns", CLIP_TURNS, "--force"]
        )
        with Production.open(f"{EXAMPLE}.scene") as production:
            production.listen("Walter")
        asyncio.run(record(Path(f"{EXAMPLE}.scene")))


if __name__ == "__main__":
    main()
