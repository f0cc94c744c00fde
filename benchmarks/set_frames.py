"""What a frame costs in each shipped set, beside the same people on the empty stage.

Run: python benchmarks/set_frames.py. Times are CPU milliseconds over all threads, the least of three runs.
"""

import time
from dataclasses import replace

from core.body.build import build_body
from core.body.lookbook import find_look
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.world.performance import Performance
from core.world.set_files import find_set
from core.world.speech import estimate_speech
from core.world.world import Presence, World
from render import View, plan_shots
from render.camera import Size
from render.draw.painter import Painter

SETS = ("empty", "cafe", "living_room", "street")
PEOPLE = {"sam": ((-0.7, 0), 1.1), "maya": ((0.7, 0), -1.1), "smith": ((0.1, 0.9), 0)}
CASES = (
    (2, (70, 44), None),
    *((3, (640, 360), shot) for shot in ("wide", "two_shot", "over_shoulder", "close_up")),
)
"""How many people, the picture's size, and the shot; with none, the stage's own view."""
FRAMES, RUNS = 6, 3


def talk(count: int, stage: str) -> Performance:
    people = {name: Presence(build_body(find_look(name)), *PEOPLE[name]) for name in list(PEOPLE)[:count]}
    program, speech = read_program("neutral\ngesture name=wave"), estimate_speech("What a calm afternoon.")
    return compile_program(program, "sam", World(people, set=find_set(stage)), speech, "maya")


def ms_a_frame(painter: Painter, move: Performance, size: Size, view: View) -> float:
    pictures, times = painter.frames(move, range(FRAMES * RUNS + 1), size, view), []
    next(pictures)
    for _ in range(RUNS):
        began = time.process_time()
        for _ in range(FRAMES):
            next(pictures)
        times.append(1000 * (time.process_time() - began) / FRAMES)
    return min(times)


def main() -> None:
    painter = Painter()
    moves = {(count, stage): talk(count, stage) for count in (2, 3) for stage in SETS}
    print(f"{'':32}", *(f"{stage:>11}" for stage in SETS))
    for count, size, shot in CASES:
        row = []
        for stage in SETS:
            move = replace(moves[count, stage], shot=shot)
            row.append(ms_a_frame(painter, move, size, View(shots=next(plan_shots([move])) if shot else ())))
        label = f"{count} people {size[0]}×{size[1]} {shot or ''}"
        print(f"{label:32}", *(f"{each:11.0f}" for each in row))


if __name__ == "__main__":
    main()
