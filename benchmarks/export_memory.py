"""The peak memory of the 3D exports, for a short scene and a long one.

    python benchmarks/export_memory.py [--moves 7 70] [--beside FOLDER] [FORMAT...]

The scene repeats the moves of the example "Last orders", which has three people. Each move is unpacked
when it is asked for, as from a scene's file. A FORMAT is a suffix, with `+` after it for one file for each
character. `--beside` also measures another checkout of director. Memory is sampled 20 times a second.
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT, SAMPLE_S = Path(__file__).parent.parent.absolute(), 0.05
FORMATS = ".glb", ".bvh", ".blend", ".fbx", ".glb+", ".fbx+"


def export(kind: str, moves: int) -> None:
    """Into the current folder, where the example's moves are kept for the next export."""
    from core import finish
    from core.base.lazy_sequence import LazySequence
    from core.examples import examples
    from core.world.performance import Performance
    from core.world.serialize import pack, unpack
    from render import Filming, Footage, Studio
    from render.people.figure import dress

    if not (packed := sorted(Path().glob("*.move"))):
        example = examples()["last_orders"]
        with example.create(Path("cafe.scene")) as production:
            finish(example.act_out(production))
            for number, move in enumerate(production.performances()):
                Path(f"{number:02}.move").write_bytes(pack(move))
            # A figure that is not yet in the cache would count towards the first export.
            for clip in move.clips.values():
                dress(clip.body)
        return
    scene = LazySequence(lambda n: unpack(packed[n % len(packed)].read_bytes(), Performance), range(moves))
    filming = Filming(per_character=True) if kind.endswith("+") else Filming()
    with Studio() as studio:
        studio.export_footage(Footage(scene, {}), Path(f"cafe{kind.rstrip('+')}"), filming)


def peaks_mb(kind: str, moves: int, folder: str) -> tuple[float, float]:
    """Of director's process, and of Blender's if there is one."""
    process = psutil.Popen([sys.executable, __file__, kind, "--export", str(moves)], cwd=folder)
    own = child = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            own = max(own, process.memory_info().rss)
            blenders = (each for each in process.children() if "blender" in " ".join(each.cmdline()))
            child = max([child, *(each.memory_info().rss for each in blenders)])
        time.sleep(SAMPLE_S)
    if process.returncode:
        raise SystemExit(f"The {kind} export failed.")
    return own / 1e6, child / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", metavar="FORMAT", default=FORMATS)
    parser.add_argument("--moves", type=int, nargs="+", default=[7, 70])
    parser.add_argument("--beside", type=Path)
    parser.add_argument("--export", type=int, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.export is not None:
        export(given.formats[0], given.export)
        return
    for name, checkout in {"this": ROOT, **({"other": given.beside} if given.beside else {})}.items():
        with tempfile.TemporaryDirectory() as folder:
            os.environ |= {"PYTHONPATH": str(checkout.absolute()), "DIRECTOR_DATA": folder}
            peaks_mb("", 0, folder)
            for kind in (each for each in given.formats if name == "this" or "+" not in each):
                for moves in given.moves:
                    own, blender = peaks_mb(kind, moves, folder)
                    theirs = f", Blender {blender:5.0f} MB" if blender else ""
                    print(f"{name:6}{kind:7}{moves:4} moves: director {own:5.0f} MB{theirs}", flush=True)


if __name__ == "__main__":
    main()
