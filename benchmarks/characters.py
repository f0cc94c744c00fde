"""Puts rigged characters through a short scene, and measures them, their exports and their pictures.

    python -m benchmarks.characters FILE... [--sheets FOLDER] [--blender .glb .fbx .blend]

Each walks, drinks, sits, hugs Maya and speaks. The exported .glb is measured by a reader that shares no code
with the exporter. In Blender, the action of a .glb or .fbx is put on the untouched FILE, and a .blend plays
as it is. Pictures are of the character and Maya in the café, at the size of the desk's stage at 120×40; their
times are CPU time, of all threads together. It exits with 1 if a figure misses its limit.
"""

import argparse
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from core.body.avatar.importing import stored_glb
from core.body.avatar.loading import load_avatar
from core.body.look import Avatar
from core.body.lookbook import find_look
from core.world.performance import Performance
from core.world.set_files import find_set
from render import View, plan_shots
from render.draw.painter import Painter
from render.formats import write
from tests.avatars.acting import NAMES, acts, furthest_m, in_blender, joints_in, our_joints, soles_in
from tests.render.export.glb_reader import Glb
from tests.render.export.khronos import ERROR, complaints
from tests.render.export.walk import slides
from tests.render.in_sets import within

SLIDE_CM, JOINT_MM, LEAST_FPS = 1.5, 5.0, 15
STAGE, FRAMES, BLENDER_FRAMES = (140, 88), 24, 25
CELL = 220, 330
SHEET = {
    "walks": View("front", "a", orbit_deg=60, follow=True),
    "drinks": View("front", "a", orbit_deg=-50, follow=True, zoom=1.6),
    "sits": View("front", "a", orbit_deg=50, follow=True),
    "hugs": View(orbit_deg=60, zoom=1.4),
    "speaks": View("face", "a"),
}
Figure = tuple[str, bool]
"""As it is printed, and whether it is within its limit."""


def readable(file: Path, avatar: Avatar, folder: Path) -> Path:
    """The file itself; or, as Blender 5.0 can't read meshopt, a copy of it with no compression."""
    if b"_meshopt_compression" not in file.read_bytes():
        return file
    print(f"{file.name} is decompressed for Blender.", file=sys.stderr)
    (copy := folder / "original.glb").write_bytes(stored_glb(avatar.digest))
    return copy


def exported(file: Path, moves: Sequence[Performance], suffixes: Sequence[str]) -> dict[str, Figure]:
    avatar = moves[0].clips["a"].body.look.avatar
    ours, scale = our_joints(moves), load_avatar(avatar).scale
    with TemporaryDirectory() as folder:
        (out,) = write(moves, NAMES, Path(folder, "out.glb"))
        glb, errors = Glb(out), sum(each["severity"] == ERROR for each in complaints(out))
        soles, mm = soles_in(glb), 1000 * furthest_m(joints_in(glb), ours)
        strays = 100 * slides(soles)
        found = {
            "Validator's errors": (str(errors), not errors),
            "Foot slide, 95th percentile (cm)": (f"{np.percentile(strays, 95):.2f}", True),
            "Foot slide, worst (cm)": (f"{strays.max():.2f}", strays.max() < SLIDE_CM),
            "Deepest under the floor (cm)": (f"{-100 * soles[..., 2].min():.2f}", True),
            "Joints in the .glb (mm)": (f"{mm:.2f}", mm < JOINT_MM),
        }
        frames = np.linspace(0, len(glb.times) - 1, BLENDER_FRAMES).astype(int)
        for suffix in suffixes:
            out = Path(folder, f"out{suffix}")
            if not out.exists():
                write(moves, NAMES, out)
            original = "" if suffix == ".blend" else readable(file, avatar, Path(folder))
            joints = in_blender(out, frames, next(iter(ours)), original)
            joints = {name: track * (scale if original else 1) for name, track in joints.items()}
            mm = 1000 * furthest_m(joints, {name: track[frames] for name, track in ours.items()})
            found[f"Joints in Blender, from the {suffix} (mm)"] = f"{mm:.2f}", mm < JOINT_MM
    return found


def speeds(painter: Painter, move: Performance) -> dict[str, Figure]:
    in_cafe, found = within(move, find_set("cafe")), {}
    views = {"the empty stage": (within(move, find_set("empty")), View())}
    for shot in ("wide", "medium", "close_up"):
        views[shot.replace("_", "-")] = in_cafe, View(shots=next(plan_shots([replace(in_cafe, shot=shot)])))
    for name, (shown, view) in views.items():
        next(pictures := painter.frames(shown, range(FRAMES + 1), STAGE, view))
        began = time.process_time()
        fps = len(list(pictures)) / (time.process_time() - began)
        found[f"Frames a second, {name}"] = f"{fps:.0f}", fps >= LEAST_FPS
    return found


def sheet(painter: Painter, moves: Mapping[str, Performance]) -> Image.Image:
    def row(name: str) -> np.ndarray:
        frames = np.linspace(0, moves[name].frames - 1, 10)[1:-1].astype(int).tolist()
        return np.hstack(list(painter.frames(moves[name], frames, CELL, SHEET[name])))

    return Image.fromarray(np.vstack([row(name) for name in SHEET]))


def measure(file: Path, painter: Painter, options: argparse.Namespace) -> dict[str, Figure]:
    look = find_look(file)
    done = acts(look)
    moves = {name: move for name, (move, _) in done.items()}
    failed = [f"{name}: {check}" for name, (_, report) in done.items() for check in report.failed]
    if options.sheets:
        options.sheets.mkdir(parents=True, exist_ok=True)
        sheet(painter, moves).save(options.sheets / f"{look.name}.png")
    return {
        "Triangles": (f"{sum(len(each.triangles) for each in load_avatar(look.avatar).surfaces):,}", True),
        "Checks that fail": (", ".join(failed) or "none", not failed),
        **exported(file, list(moves.values()), options.blender),
        **speeds(painter, moves["speaks"]),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--sheets", type=Path, metavar="FOLDER", help="Draw a sheet of each there.")
    parser.add_argument("--blender", nargs="*", default=[".glb"], choices=(".glb", ".fbx", ".blend"))
    options, painter = parser.parse_args(), Painter()
    columns = []
    for file in options.files:
        columns.append(measure(file, painter, options))
        print(file.name, *(text for text, _ in columns[-1].values()), sep=" | ", file=sys.stderr)
    print(f"| | {' | '.join(file.name for file in options.files)} |\n|---|{'---|' * len(columns)}")
    for label in columns[0]:
        cells = (text + " (miss)" * (not met) for text, met in (column[label] for column in columns))
        print(f"| {label} | {' | '.join(cells)} |")
    return int(not all(met for column in columns for _, met in column.values()))


if __name__ == "__main__":
    sys.exit(main())
