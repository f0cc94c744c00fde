"""Packs a reel into a job of plain arrays for Blender, and reads Blender's results back."""

import io
import json
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from core.base.files import scratch_folder
from core.body.rotations import inverse
from core.body.skeleton import BONES, PARENTS
from core.world.clip import Posed
from grammars.vocabulary import ARKIT_SHAPES
from render.camera import Size
from render.export.blender_avatar import avatar_job
from render.export.blender_process import run
from render.export.blender_stage import staged
from render.export.cloth_bones import AXES, ClothBones
from render.export.reel import Reel, Role, printable
from render.export.rig import Rig, of_parents, reframed, standing
from render.export.stage_tracks import Cue, stagecraft
from render.export.swatches import swatches
from render.export.target import explaining
from render.people.figure import dress
from render.people.parts import Part
from render.people.secondary_motion import with_gaze

SIZE = (1280, 720)
ACTION_BYTES = 57
FACE_MESH = "body"
"""The parts that the face moves are joined under this name, so that there is one set of shape keys."""
MATERIALS_A_PART = {".blend": 1, ".fbx": 6}
"""An FBX material can't take its colour from the vertices, so irises and soles need their own."""


def write(reel: Reel, drafts: Sequence[Path], cancel: threading.Event | None) -> None:
    """A .blend or an .fbx, by the one draft's suffix."""
    with (
        _baked(scene_job(reel, drafts[0].suffix.lower(), SIZE, cancel), cancel) as result,
        explaining(f"Can't export to {drafts[0].parent}"),
    ):
        shutil.copyfile(result, drafts[0])


def scene_job(reel: Reel, suffix: str, size: Size, cancel: threading.Event | None) -> dict[str, Any]:
    """A .blend has an action for each move, and is ready to render at this size."""
    craft, is_blend = stagecraft(reel, size[0] / size[1], cancel), suffix == ".blend"
    people = []
    for role in reel.roles:
        moves = _moves(role, craft.cues) if is_blend else []
        if role.clip.body.look.avatar:
            people.append(avatar_job(role, moves))
        else:
            people.append(_skeleton(role) | _surface(role, MATERIALS_A_PART[suffix]) | {"moves": moves})
    return _job(reel, people, suffix) | {"stage": staged(reel, craft, is_blend), "size": size}


def evaluate(reel: Reel, cancel: threading.Event | None) -> dict[str, Posed]:
    """Each person's joints as Blender poses them, from the same armatures and keys that an export has."""
    people: list[dict[str, Any]] = [
        _skeleton(role) | {"meshes": [], "cloth": [], "moves": []} for role in reel.roles
    ]
    with _baked(_job(reel, people, ".npy"), cancel) as result:
        everyone = np.load(result, allow_pickle=False).astype(float)
    return {
        role.who: Posed(
            role.clip.body, each[..., :3, 3], each[..., :3, :3] @ inverse(Rig(role.clip.body).axes)
        )
        for role, each in zip(reel.roles, everyone, strict=True)
    }


@contextmanager
def laid_out(job: dict[str, Any]) -> Iterator[Path]:
    """In a folder of its own, since Blender leaves drafts and backups beside what it writes."""
    with explaining("Blender can't work in the temporary folder"), scratch_folder() as folder:
        _save(folder / "job.npz", job)
        yield folder / "job.npz"


@contextmanager
def _baked(job: dict[str, Any], cancel: threading.Event | None) -> Iterator[Path]:
    with laid_out(job) as file:
        run(file, file.with_name(job["result"]), cancel)
        yield file.with_name(job["result"])


def _job(reel: Reel, people: list[dict[str, Any]], suffix: str) -> dict[str, Any]:
    clock, tree = {"fps": reel.fps, "frames": reel.frames}, {"bones": BONES, "parents": PARENTS.tolist()}
    return {"result": f"result{suffix}", "people": people, **clock, **tree}


def _moves(role: Role, cues: Sequence[Cue]) -> list[dict[str, Any]]:
    """Named as "Sam 03 sit, gesture" where the move is theirs, and otherwise as "Sam 03"."""
    return [
        {
            "name": printable(
                f"{role.name} {number:02} {', '.join(cue.verbs) * (cue.who == role.who)}", ACTION_BYTES
            ),
            "first": cue.first,
            "end": cue.end,
        }
        for number, cue in enumerate(cues, start=1)
    ]


def _save(file: Path, job: dict[str, Any]) -> None:
    """As JSON, in which {"array": name} stands for an array stored next to it."""
    arrays: dict[str, Any] = {}

    def stored(array: np.ndarray) -> dict[str, str]:
        kind = np.float32 if array.dtype.kind == "f" else np.uint8 if array.dtype == np.uint8 else np.int32
        arrays[f"a{len(arrays)}"] = array.astype(kind)
        return {"array": f"a{len(arrays) - 1}"}

    index = json.dumps(job, default=stored)
    # On a full disk NumPy leaves its archive open, which later prints a traceback.
    stream = io.BytesIO()
    np.savez(stream, index=np.frombuffer(index.encode(), dtype=np.uint8), **arrays)
    file.write_bytes(stream.getbuffer())


def _skeleton(role: Role) -> dict[str, Any]:
    rig, clip = Rig(role.clip.body), role.clip
    # Blender keys a bone's turn from its rest, in its own axes there.
    before = inverse(rig.rest) @ inverse(of_parents(clip.body.bind, np.eye(3)))
    return {
        "name": role.name,
        "heads": rig.heads,
        "tails": rig.tails,
        "axes": rig.rest,
        "path": clip.path,
        "present": role.present,
        "root": (clip.pelvis - rig.heads[0]) @ rig.rest[0],
        "rotations": np.roll(reframed(before, clip.rotations, rig.axes), 1, axis=-1),
    }


def _surface(role: Role, materials: int) -> dict[str, Any]:
    figure = dress(role.clip.body)
    parts = standing(figure)
    face = [part for part in parts if part.shapes]
    meshes = [_mesh(FACE_MESH, face, materials) | {"shapes": _shapes(face, role)}] if face else []
    meshes += [_mesh(part.name, [part], materials) for part in parts if not part.shapes]
    return {"meshes": meshes, "cloth": _cloth(ClothBones.of(figure, role.clip, role.cuts))}


def _cloth(cloth: ClothBones) -> list[dict[str, Any]]:
    rotations = np.roll(cloth.rotations(AXES), 1, axis=-1)
    return [
        {
            "name": name,
            "head": cloth.heads[index],
            "tail": cloth.tails[index],
            "roll": AXES[:, 2],
            "location": (cloth.places[:, index] - cloth.heads[index]) @ AXES,
            "rotation": rotations[:, index],
        }
        for index, name in enumerate(cloth.names)
    ]


def _mesh(name: str, parts: Sequence[Part], materials: int) -> dict[str, Any]:
    per_vertex = "vertices", "bones", "weights", "colours"
    return {
        "name": name,
        **{field: np.concatenate([getattr(part, field) for part in parts]) for field in per_vertex},
        "triangles": np.concatenate([part.triangles + first for part, first in _with_firsts(parts)]),
        **_materials(parts, materials),
        "shapes": [],
    }


def _materials(parts: Sequence[Part], most: int) -> dict[str, Any]:
    materials: list[dict[str, Any]] = []
    slots = []
    for part in parts:
        colours, nearest = swatches(part, most)
        slots.append(nearest + len(materials))
        for number, colour in enumerate(colours, start=1):
            name = part.name if number == 1 else f"{part.name} {number}"
            materials.append({"name": name, "colour": colour, "roughness": part.roughness})
    return {"materials": materials, "slots": np.concatenate(slots)}


def _shapes(parts: Sequence[Part], role: Role) -> list[dict[str, Any]]:
    shapes = []
    for name, weights in zip(ARKIT_SHAPES, with_gaze(role.clip, role.clip.face).T, strict=True):
        moved = [(part.shapes[name], first) for part, first in _with_firsts(parts) if name in part.shapes]
        rows = np.concatenate([np.zeros(0, int), *(shape.vertices + first for shape, first in moved)])
        offsets = np.concatenate([np.zeros((0, 3)), *(shape.offsets for shape, _ in moved)])
        shapes.append({"name": name, "vertices": rows, "offsets": offsets, "weights": weights})
    return shapes


def _with_firsts(parts: Sequence[Part]) -> Iterator[tuple[Part, int]]:
    """Each part, and the number of its first vertex once they are joined."""
    first = 0
    for part in parts:
        yield part, first
        first += len(part.vertices)
