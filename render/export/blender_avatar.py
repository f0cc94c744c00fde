"""A user's character as a job for Blender: a .glb of it alone, for Blender's own importer to read."""

import threading
from collections.abc import Mapping
from pathlib import Path

from render.export.gltf import add_role, write_character
from render.export.gltf_data import Document, Timeline
from render.export.move_keys import overlapping
from render.export.reel import Role

ABSENT_SCALE = 1e-4
"""As `in_blender.keys` has it."""


def write_in_scene(role: Role, by_move: bool, cancel: threading.Event | None, file: Path) -> None:
    """With one animation, or with one for each move that is named by its number and ends on the next."""
    with Document(file.parent) as document:
        moves, fps = add_role(document, role, cancel, hidden_scale=ABSENT_SCALE), role.opening.fps
        if by_move:
            for number, (_, keys) in enumerate(overlapping(moves)):
                Timeline(document, fps, name=str(number)).key_all(keys)
        else:
            timeline = Timeline(document, fps, name=role.name)
            for stretch, keys in moves:
                timeline.key_all(keys, stretch.first, len(role.present))
        document.save(file)


def write_alone(
    role: Role, clips: Mapping[int, str], root_motion: bool, cancel: threading.Event | None, file: Path
) -> None:
    """With an animation for each clip, named by its place among them."""
    numbers = {move: str(number) for number, move in enumerate(clips)}
    write_character(role, numbers, file, root_motion, cancel)
