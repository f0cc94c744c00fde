"""A user's character as a job for Blender: a .glb of it alone, for Blender's own importer to read."""

from typing import Any

import numpy as np
import pygltflib as gl

from core.base.files import scratch_folder
from render.avatars.drive import rigged
from render.export.gltf_avatar import AvatarCopy
from render.export.gltf_data import Document, Timeline
from render.export.reel import Role

ABSENT_SCALE = 1e-4
"""As `in_blender.keys` has it."""


def avatar_job(role: Role, moves: list[dict[str, Any]]) -> dict[str, Any]:
    """Each move is an animation, named by its number, that ends on the next one's first pose."""
    document, clip = Document(), role.clip
    copy = AvatarCopy(document, rigged(clip.body), role.name)
    document.gltf.scene, document.gltf.scenes = 0, [gl.Scene(nodes=[copy.root])]
    spans = {str(number): slice(each["first"], each["end"] + 1) for number, each in enumerate(moves)}
    for name, frames in (spans or {role.name: slice(None)}).items():
        copy.key(timeline := Timeline(document, clip.fps, name=name), clip[frames])
        if not role.present.all():
            copy.show(timeline, role.present[frames], ABSENT_SCALE)
    with scratch_folder() as folder:
        document.save(folder / "avatar.glb")
        return {"name": role.name, "glb": np.fromfile(folder / "avatar.glb", np.uint8), "moves": moves}
