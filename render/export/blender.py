"""Packs a reel into a job of plain arrays for Blender, and reads Blender's results back."""

import shutil
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from core.base.files import scratch_folder
from core.body.rotations import inverse
from core.body.skeleton import BONES, PARENTS
from core.world.clip import Posed
from grammars.vocabulary import ARKIT_SHAPES
from render.camera import Size
from render.export.blender_avatar import write_alone, write_in_scene
from render.export.blender_job import save_job
from render.export.blender_process import run
from render.export.blender_stage import staged
from render.export.cloth_bones import AXES, ClothBones
from render.export.move_keys import Keyed, Keys, as_clips, continuous, overlapping
from render.export.reel import Reel, Role, Stretch, as_first_seen, in_costume, printable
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
    _bake_into(drafts[0], scene_job(reel, drafts[0].suffix.lower(), SIZE, cancel), cancel)


def write_character(
    role: Role, clips: Mapping[int, str], draft: Path, root_motion: bool, cancel: threading.Event | None
) -> None:
    """`clips` names the moves to write, by their numbers from 0. Each becomes an action, or a take."""
    # Frame 0 is left for the rest pose, and no two clips share a frame.
    *firsts, end = accumulate((role.lengths[number] + 1 for number in clips), initial=1)
    moves = [{"name": name, "first": first} for name, first in zip(clips.values(), firsts, strict=True)]
    suffix, role = draft.suffix.lower(), as_first_seen(role)
    if role.body.look.avatar:
        glb = partial(write_alone, role, clips, root_motion, cancel)
        person = {"name": role.name, "glb": glb, "moves": moves}
    else:
        keys = as_clips(_keyed(role, _cloth_of(role), cancel, root_motion), clips)
        person = _dressed(role, suffix) | {"moves": moves, "keys": _plain(keys), "hides": False}
    _bake_into(draft, _job([person], suffix, role.opening.fps, end) | {"alone": True}, cancel)


def scene_job(reel: Reel, suffix: str, size: Size, cancel: threading.Event | None) -> dict[str, Any]:
    """A .blend has an action for each move, and is ready to render at this size."""
    craft, is_blend = stagecraft(reel, size[0] / size[1], cancel), suffix == ".blend"
    people: list[dict[str, Any]] = []
    for role in in_costume(reel).roles:
        if role.body.look.avatar:
            person = {"name": role.name, "glb": partial(write_in_scene, role, is_blend, cancel)}
        else:
            keys = _keyed(role, _cloth_of(role), cancel)
            person = _dressed(role, suffix) | {"keys": _plain(overlapping(keys) if is_blend else keys)}
        people.append(person | {"moves": _moves(role, craft.cues) if is_blend else []})
    return _job(people, suffix, reel.fps, reel.frames) | {
        "stage": staged(reel, craft, is_blend),
        "size": size,
    }


def evaluate(reel: Reel, cancel: threading.Event | None) -> dict[str, Posed]:
    """Each person's joints as Blender poses them, from the same armatures and keys that an export has."""
    people: list[dict[str, Any]] = [
        _skeleton(role) | {"meshes": [], "cloth": [], "moves": [], "keys": _plain(_keyed(role, None, cancel))}
        for role in reel.roles
    ]
    with _baked(_job(people, ".npy", reel.fps, reel.frames), cancel) as result:
        everyone = np.load(result, allow_pickle=False).astype(float)
    return {
        role.who: Posed(role.body, each[..., :3, 3], each[..., :3, :3] @ inverse(Rig(role.body).axes))
        for role, each in zip(reel.roles, everyone, strict=True)
    }


@contextmanager
def laid_out(job: dict[str, Any]) -> Iterator[Path]:
    """In a folder of its own, since Blender leaves drafts and backups beside what it writes."""
    with explaining("Blender can't work in the temporary folder"), scratch_folder() as folder:
        save_job(folder / "job.npz", job)
        yield folder / "job.npz"


@contextmanager
def _baked(job: dict[str, Any], cancel: threading.Event | None) -> Iterator[Path]:
    with laid_out(job) as file:
        run(file, file.with_name(job["result"]), cancel)
        yield file.with_name(job["result"])


def _bake_into(draft: Path, job: dict[str, Any], cancel: threading.Event | None) -> None:
    with _baked(job, cancel) as result, explaining(f"Can't export to {draft.parent}"):
        shutil.copyfile(result, draft)


def _job(people: list[dict[str, Any]], suffix: str, fps: int, frames: int) -> dict[str, Any]:
    tree = {"bones": BONES, "parents": PARENTS.tolist()}
    return {"result": f"result{suffix}", "people": people, "fps": fps, "frames": frames, **tree}


def _moves(role: Role, cues: Sequence[Cue]) -> list[dict[str, Any]]:
    """Named as "Sam 03 sit, gesture" where the move is theirs, and otherwise as "Sam 03"."""
    return [
        {
            "name": printable(
                f"{role.name} {number:02} {', '.join(cue.verbs) * (cue.who == role.who)}", ACTION_BYTES
            ),
            "first": cue.first,
        }
        for number, cue in enumerate(cues, start=1)
    ]


def _skeleton(role: Role) -> dict[str, Any]:
    rig, hides = Rig(role.body), not role.present.all()
    return {"name": role.name, "heads": rig.heads, "tails": rig.tails, "axes": rig.rest, "hides": hides}


def _keyed(
    role: Role, cloth: ClothBones | None, cancel: threading.Event | None, root_motion: bool = True
) -> Keyed:
    rig = Rig(role.body)
    # Blender keys a bone's turn from its rest, in its own axes there.
    before = inverse(rig.rest) @ inverse(of_parents(role.body.bind, np.eye(3)))

    def keys(stretch: Stretch) -> Keys:
        clip = stretch.travelling(root_motion)
        found: Keys = {
            ("path", "place"): clip.path,
            ("path", "shown"): stretch.present,
            ("root", "location"): (clip.pelvis - rig.heads[0]) @ rig.rest[0],
            ("bones", "rotation"): np.roll(reframed(before, clip.rotations, rig.axes), 1, axis=-1),
            ("face", "weights"): with_gaze(clip, clip.face),
        }
        if cloth:
            places, turns = cloth.swing(stretch, AXES)
            found["cloth", "location"] = (places - cloth.heads) @ AXES
            found["cloth", "rotation"] = np.roll(turns, 1, axis=-1)
        return found

    return continuous((each, keys(each)) for each in role.stretches(cancel))


def _plain(moves: Iterable[tuple[object, Keys]]) -> Iterator[dict[str, np.ndarray]]:
    """Each move's keys under names such as "root location"."""
    return ({" ".join(track): values for track, values in keys.items()} for _, keys in moves)


def _cloth_of(role: Role) -> ClothBones:
    return ClothBones(dress(role.body), role.body)


def _dressed(role: Role, suffix: str) -> dict[str, Any]:
    parts, cloth, materials = standing(dress(role.body)), _cloth_of(role), MATERIALS_A_PART[suffix]
    face = [part for part in parts if part.shapes]
    meshes = [_mesh(FACE_MESH, face, materials) | {"shapes": _shapes(face)}] if face else []
    meshes += [_mesh(part.name, [part], materials) for part in parts if not part.shapes]
    bones = [
        {"name": name, "head": head, "tail": tail, "roll": AXES[:, 2]}
        for name, head, tail in zip(cloth.names, cloth.heads, cloth.tails, strict=True)
    ]
    return _skeleton(role) | {"meshes": meshes, "cloth": bones}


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


def _shapes(parts: Sequence[Part]) -> list[dict[str, Any]]:
    shapes = []
    for name in ARKIT_SHAPES:
        moved = [(part.shapes[name], first) for part, first in _with_firsts(parts) if name in part.shapes]
        rows = np.concatenate([np.zeros(0, int), *(shape.vertices + first for shape, first in moved)])
        offsets = np.concatenate([np.zeros((0, 3)), *(shape.offsets for shape, _ in moved)])
        shapes.append({"name": name, "vertices": rows, "offsets": offsets})
    return shapes


def _with_firsts(parts: Sequence[Part]) -> Iterator[tuple[Part, int]]:
    """Each part, and the number of its first vertex once they are joined."""
    first = 0
    for part in parts:
        yield part, first
        first += len(part.vertices)
