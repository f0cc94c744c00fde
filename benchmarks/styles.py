"""Each style's frame rate and a slider's wait, beside the realistic body's; and with --all, every export.

Times are the processor's, over both processes, so they hold on a busy machine and count one core.
Run: python -m benchmarks.styles [--all]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.processes import family_cpu_s
from core.body.build import build_body
from core.body.look import Sizes
from core.body.lookbook import find_look, looks
from core.body.styles import STYLES
from core.checks.checker import rehearse
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.scene.operations.sandbox import Piece, Tryout
from core.scene.staging.stage import opening_world
from core.world.world import LONE, World
from render import Studio, View
from tests.render.export.khronos import complaints

STAGE, INSET = (70, 44), (18, 22)
PAIR = ("lady", "death")
"""They have the most cloth."""


def processor_s() -> float:
    return family_cpu_s(psutil.Process())


def frames_a_second(studio: Studio, style: str) -> float:
    """With the swinging of the cloth counted in."""
    world = opening_world({name: build_body(find_look(name, style)) for name in PAIR})
    warm, move = (
        compile_program(read_program(f"neutral\n{beat}"), PAIR[0], world)
        for beat in ("idle", "gesture name=wave")
    )
    list(studio.frames(warm, [0], STAGE))
    began = processor_s()
    return len(list(studio.frames(move, None, STAGE))) / (processor_s() - began)


def slider_s(studio: Studio, style: str) -> float:
    """The worst of three changes: from a new size to the first picture of a walk, and its inset."""
    waits = []
    for legs in (1, 1.05, 1.1, 1.15):
        began = processor_s()
        move = Tryout(find_look("lady", style).but(sizes=Sizes(legs=legs)), Piece("Verbs", "walk")).perform()[
            0
        ]
        for size, view in ((STAGE, View()), (INSET, View("face"))):
            list(studio.frames(move, [0], size, view))
        waits.append(processor_s() - began)
    return max(waits[1:])


def sound_exports(studio: Studio, style: str) -> int:
    """The looks that pass every check, and of whose .glb the validator has no complaint."""
    program, count = read_program("neutral\nwalk distance=1\ngesture name=wave\nsit"), 0
    with TemporaryDirectory() as folder:
        for name in looks():
            move, report = rehearse(program, LONE, World.of_one(build_body(find_look(name, style))))
            if report.ok and not complaints(studio.export([move], {LONE: name}, Path(folder, "a.glb"))[0]):
                count += 1
    return count


def main() -> None:
    with Studio() as studio:
        real = None
        for style in STYLES:
            rate = frames_a_second(studio, style)
            real = real or rate
            speed = f"{rate:5.0f} frames/s, {rate / real:.2f} of the body's"
            sound = f"; {sound_exports(studio, style)} of {len(looks())} sound" if "--all" in sys.argv else ""
            print(f"{style:>10} {speed}; slider {slider_s(studio, style):.2f} s{sound}", flush=True)


if __name__ == "__main__":
    main()
