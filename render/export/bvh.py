"""Biovision's BVH: one skeleton a file, in centimetres, with Y up."""

import threading
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from core.base.errors import stop_if
from core.body.rotations import about_z, apply, inverse, wrap
from core.body.skeleton import BONES, PARENTS, Array
from render.export.reel import Reel, Role
from render.export.rig import Y_UP, Rig, of_parents, reframed

CM = 100
ROTATION_CHANNELS = "Zrotation Xrotation Yrotation"


def write(reel: Reel, drafts: Sequence[Path], cancel: threading.Event | None) -> None:
    """Each of the reel's roles goes in its own draft."""
    for role, draft in zip(reel.roles, drafts, strict=True):
        rig = Rig(role.clip.body)
        with draft.open("w", encoding="ascii", newline="\n") as text:
            text.writelines(f"{line}\n" for line in ("HIERARCHY", *_joint(rig, 0), "MOTION"))
            text.write(f"Frames: {reel.frames}\nFrame Time: {1 / reel.fps:.8f}\n")
            np.savetxt(text, _motion(role, rig).round(4) + 0.0, fmt="%.4f")
        stop_if(cancel)


def _joint(rig: Rig, bone: int) -> Iterator[str]:
    """A bone's lines and its descendants'. `BONES` is in this same depth-first order."""
    if bone == 0:
        # Some readers add the root's offset to its position and others don't; zero suits both.
        lines = [_offset(np.zeros(3)), f"CHANNELS 6 Xposition Yposition Zposition {ROTATION_CHANNELS}"]
    else:
        lines = [_offset(rig.heads[bone] - rig.heads[PARENTS[bone]]), f"CHANNELS 3 {ROTATION_CHANNELS}"]
    children = np.flatnonzero(bone == PARENTS)
    lines += [line for child in children for line in _joint(rig, int(child))]
    if not len(children):
        lines += ["End Site", "{", "\t" + _offset(rig.tails[bone] - rig.heads[bone]), "}"]
    yield from (f"{'JOINT' if bone else 'ROOT'} {BONES[bone]}", "{", *(f"\t{line}" for line in lines), "}")


def _offset(vector: Array) -> str:
    return "OFFSET " + " ".join(f"{value + 0.0:.4f}" for value in (CM * Y_UP @ vector).round(4))


def _motion(role: Role, rig: Rig) -> Array:
    """[F, 3 + 3 B]. BVH has no floor path, so the root carries it."""
    clip, bind = role.clip, rig.body.bind
    heading, rotations = about_z(clip.path[:, 2]), clip.rotations.copy()
    rotations[:, 0] = (Rotation.from_matrix(heading) * Rotation.from_quat(rotations[:, 0])).as_quat()
    turns = reframed(Y_UP @ inverse(of_parents(bind, np.eye(3))), rotations, bind @ Y_UP.T)
    root = clip.path * [1, 1, 0] + apply(heading, clip.pelvis)
    return np.hstack([CM * root @ Y_UP.T, np.degrees(_angles(turns)).reshape(len(clip), -1)])


def _angles(quaternions: Array) -> Array:
    """[F, B, 3]: of each rotation's two sets of Z, X, Y angles, the one nearer to the frame before's."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Gimbal lock")  # the angles still give the right rotation
        angles = Rotation.from_quat(quaternions.reshape(-1, 4)).as_euler("ZXY")
    angles = angles.reshape(*quaternions.shape[:2], 3)
    others = np.pi + angles * [1, -1, 1]
    stay, swap = (np.abs(wrap(each[1:] - angles[:-1])).sum(axis=-1) for each in (angles, others))
    swapped = np.cumsum(np.concatenate([np.zeros((1, len(BONES))), swap < stay]), axis=0) % 2 == 1
    return np.unwrap(np.where(swapped[..., None], others, angles), axis=0)
