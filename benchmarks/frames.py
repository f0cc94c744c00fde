"""How fast the studio draws two people, beside plain pyrender on the same meshes.

Run: python benchmarks/frames.py. Both sides pose the figures, cast shadows and smooth their edges.
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from core.body.build import build_body
from core.body.lookbook import find_look
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.scene.staging.stage import opening_world
from core.world.performance import Performance
from render import Studio, View
from render.camera import LENS, Size, aim
from render.draw.gl import open_context, pyrender
from render.people.figure import dress
from render.people.puppet import Puppet

CASES = (((70, 44), 48), ((160, 100), 48), ((320, 200), 24), ((800, 500), 8))
"""A size, and how many frames to time at it."""


def plain(
    renderer: pyrender.OffscreenRenderer,
    puppets: dict[str, Puppet],
    move: Performance,
    size: Size,
    frames: int,
) -> None:
    """A new mesh for each person in each frame, as pyrender's own interface has it."""
    renderer.viewport_width, renderer.viewport_height = size
    camera, pose = aim(move, View(), size), np.eye(4)
    pose[:3, :3], pose[:3, 3] = camera.axes[0], camera.places[0]
    for frame in range(frames):
        scene = pyrender.Scene(ambient_light=[0.3] * 3)
        scene.add(pyrender.PerspectiveCamera(2 * np.arctan(LENS)), pose=pose)
        scene.add(pyrender.DirectionalLight(intensity=3), pose=pose)
        for who, puppet in puppets.items():
            posed, data = move.clips[who].posed, np.zeros((len(puppet.paint), 6), dtype=np.float32)
            puppet.pose(posed.places[frame], posed.turns[frame], move.clips[who].face[frame], data)
            mesh = pyrender.Primitive(
                data[:, :3], data[:, 3:], color_0=puppet.paint, indices=puppet.triangles
            )
            scene.add(pyrender.Mesh([mesh]))
        renderer.render(scene, pyrender.RenderFlags.SHADOWS_DIRECTIONAL)


def ms_a_frame(draw: Callable[[int], object], frames: int) -> float:
    draw(1)
    began = time.perf_counter()
    draw(frames)
    return 1000 * (time.perf_counter() - began) / frames


def main() -> None:
    bodies = {name: build_body(find_look(name)) for name in ("sam", "maya")}
    move = compile_program(read_program("neutral\ngesture name=wave\nidle"), "sam", opening_world(bodies))
    renderer, puppets = open_context(), {name: Puppet(dress(body)) for name, body in bodies.items()}
    print(f"{'size':>9} {'studio ms':>10} {'frames/s':>9} {'plain ms':>9} {'plain/studio':>13}")
    with Studio() as studio:

        def streamed(size: Size, frames: int) -> None:
            list(studio.frames(move, range(frames), size))

        for size, frames in CASES:
            ours = ms_a_frame(partial(streamed, size), frames)
            theirs = ms_a_frame(partial(plain, renderer, puppets, move, size), 6)
            label = f"{size[0]}×{size[1]}"
            print(f"{label:>9} {ours:10.1f} {1000 / ours:9.1f} {theirs:9.1f} {theirs / ours:13.1f}")


if __name__ == "__main__":
    main()
