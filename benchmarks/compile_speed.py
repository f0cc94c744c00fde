"""Compile and check against the time that the clip plays, and how the cost grows with its frames.

python benchmarks/compile_speed.py
"""

import statistics
import time

from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.program.syntax.parse import read_program
from core.world.world import World

REPEATS = 9
ROUND = "walk distance=2\ngesture name=wave\n"
PROGRAMS = {
    "idle": "idle",
    "turn": "turn deg=90",
    "4 m walk": "walk distance=4",
    "wave": "gesture name=wave",
    "clap": "gesture name=clap",
    "sit": "sit",
    "walk, look, reach": "walk_to target=-1,-1.5\nlook_at target=-1.4,-2,1\nreach target=-1.1,-1.9,1.1 +b0",
}
GROWTH = {
    "a walk": ("24 140 0 0.3\nwalk distance=4.4 @0", "24 1400 0 0.3\nwalk distance=50 speed=0.88 @0"),
    "walks and waves": ("24 144 0 0.3\n" + ROUND, "24 1440 0 0.3\n" + ROUND * 10),
}


def measure(text: str, world: World) -> tuple[float, float, float]:
    """Seconds: that the clip plays, that the first compile and check takes, and the median of later ones."""
    program, spent = read_program(f"neutral\n{text}"), []
    for _ in range(1 + REPEATS):
        began = time.perf_counter()
        _, report = rehearse(program, next(iter(world.people)), world)
        spent.append(time.perf_counter() - began)
    return report.frames / report.fps, spent[0], statistics.median(spent[1:])


def main() -> None:
    world = World.of_one(build_body(find_look("sam")))
    print("| Program | Plays (s) | Times faster, first | Times faster, later |\n|---|---|---|---|")
    for name, text in PROGRAMS.items():
        plays, first, later = measure(text, world)
        print(f"| {name} | {plays:.1f} | {plays / first:.0f} | {plays / later:.0f} |")
    for name, (short, long) in GROWTH.items():
        ratio = measure(long, world)[2] / measure(short, world)[2]
        print(f"Ten times the frames of {name} cost {ratio:.1f} times as much.")


if __name__ == "__main__":
    main()
