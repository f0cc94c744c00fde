"""Biovision's BVH: one skeleton a file, in centimetres, with Y up."""

import re
import threading
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from core.body.avatar.drivers import STILL
from core.body.rotations import Z, about_z, apply, inverse, length, to_quaternion, unit, wrap
from core.body.skeleton import BONES, PARENTS, Array
from core.world.clip import Clip
from render.avatars.drive import rigged
from render.avatars.nodes import driver_matrices, keyed_nodes
from render.export.reel import Reel
from render.export.rig import Y_UP, Rig, of_parents, reframed

CM = 100
SLIDES_M, END_M = 0.001, 0.03
"""An avatar's joint that moves this far in its parent gets position channels. Its end bones are this long."""
ROTATION_CHANNELS = "Zrotation Xrotation Yrotation"


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Joints, each after its parent, and their motion. At rest every joint's axes are the world's."""

    names: Sequence[str]
    parents: np.ndarray
    heads: Array
    tails: Array
    turns: Array
    """Quaternions [F, J, 4] in the parent's axes, with Y up."""
    places: Array
    """[F, J, 3] from the parent. Only those of the sliding joints are read."""
    sliding: frozenset[int] = frozenset({0})
    """The joints that have position channels."""


def write(reel: Reel, drafts: Sequence[Path], cancel: threading.Event | None) -> None:
    """Each of the reel's roles goes in its own draft."""
    for role, draft in zip(reel.roles, drafts, strict=True):
        played, order, last = _avatars if role.body.look.avatar else _ours, list[int](), None
        skeleton = played(role.opening)
        if role.body.look.avatar:
            sliding = (played(each.clip).sliding for each in role.stretches(cancel))
            skeleton = replace(skeleton, sliding=skeleton.sliding.union(*sliding))
        with draft.open("w", encoding="ascii", newline="\n") as text:
            text.writelines(f"{line}\n" for line in ("HIERARCHY", *_joint(skeleton, 0, order), "MOTION"))
            text.write(f"Frames: {reel.frames}\nFrame Time: {1 / reel.fps:.8f}\n")
            for move in (played(each.clip) for each in role.stretches(cancel)):
                angles = _angles(move.turns, last)
                rows, last = _motion(move.places, angles, order, skeleton.sliding), angles[-1:]
                np.savetxt(text, rows.round(4) + 0.0, fmt="%.4f")


def _joint(skeleton: Skeleton, joint: int, order: list[int]) -> Iterator[str]:
    """A joint's lines and its descendants'. Each is added to `order` as it is written."""
    order.append(joint)
    # Some readers add the root's offset to its position and others don't; zero suits both.
    offset = skeleton.heads[joint] - skeleton.heads[skeleton.parents[joint] if joint else 0]
    channels = "6 Xposition Yposition Zposition" if joint in skeleton.sliding else "3"
    lines = [_offset(offset), f"CHANNELS {channels} {ROTATION_CHANNELS}"]
    children = np.flatnonzero(joint == skeleton.parents)
    lines += [line for child in children for line in _joint(skeleton, int(child), order)]
    if not len(children):
        lines += ["End Site", "{", "\t" + _offset(skeleton.tails[joint] - skeleton.heads[joint]), "}"]
    yield from (
        f"{'JOINT' if joint else 'ROOT'} {skeleton.names[joint]}",
        "{",
        *(f"\t{line}" for line in lines),
        "}",
    )


def _offset(vector: Array) -> str:
    return "OFFSET " + " ".join(f"{value + 0.0:.4f}" for value in (CM * Y_UP @ vector).round(4))


def _motion(places: Array, angles: Array, order: Sequence[int], sliding: frozenset[int]) -> Array:
    """[F, channels]"""
    columns = []
    for joint in order:
        columns += [CM * places[:, joint] @ Y_UP.T] if joint in sliding else []
        columns.append(np.degrees(angles[:, joint]))
    return np.hstack(columns)


def _ours(clip: Clip) -> Skeleton:
    """BVH has no floor path, so the root carries it."""
    rig, bind = Rig(clip.body), clip.body.bind
    heading, rotations = about_z(clip.path[:, 2]), clip.rotations.copy()
    rotations[:, 0] = (Rotation.from_matrix(heading) * Rotation.from_quat(rotations[:, 0])).as_quat()
    turns = reframed(Y_UP @ inverse(of_parents(bind, np.eye(3))), rotations, bind @ Y_UP.T)
    root = clip.path * [1, 1, 0] + apply(heading, clip.pelvis)
    return Skeleton(BONES, PARENTS, rig.heads, rig.tails, turns, root[:, None])


def _avatars(clip: Clip) -> Skeleton:
    """Its own joints, upright. Any that hang from none of the others are hung from the first."""
    rig = rigged(clip.body)
    model, keyed, pelvis = rig.model, set(keyed_nodes(rig)), rig.bones.roles["pelvis"]
    nodes = [
        each for each in model.order if rig.drivers[each] != STILL and (each in model.joints or each in keyed)
    ]
    nodes.sort(key=lambda each: each != pelvis and each not in model.ancestors(pelvis))
    numbers = {node: at for at, node in enumerate(nodes)}
    parents = np.array(
        [next((numbers[up] for up in model.ancestors(each) if up in numbers), 0) for each in nodes]
    )
    heads, moves = rig.placed(model.rest[nodes, :3, 3]), driver_matrices(clip)[0][:, rig.drivers[nodes], :3]
    worlds, back = apply(moves[..., :3], heads) + moves[..., 3], inverse(moves[:, parents, :, :3])
    turns, places = back @ moves[..., :3], apply(back, worlds - worlds[:, parents])
    turns[:, 0], places[:, 0], lines = moves[:, 0, :, :3], worlds[:, 0], heads - heads[parents]
    sliding = {0, *np.flatnonzero(length(places - lines).max(axis=0) > SLIDES_M).tolist()}
    tails, parents[0] = heads + END_M * unit(lines + 1e-9 * Z), -1
    names = [re.sub(r"[^!-z]", "_", model.names[each]) for each in nodes]
    names = [name if names.index(name) == at else f"{name}_{at}" for at, name in enumerate(names)]
    return Skeleton(
        names, parents, heads, tails, to_quaternion(Y_UP @ turns @ Y_UP.T), places, frozenset(sliding)
    )


def _angles(quaternions: Array, before: Array | None) -> Array:
    """[F, B, 3]: of each rotation's two sets of Z, X, Y angles, the one nearer to the frame before's.

    `before` is the last frame [1, B, 3] of the move before.
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Gimbal lock")  # the angles still give the right rotation
        angles = Rotation.from_quat(quaternions.reshape(-1, 4)).as_euler("ZXY")
    angles = angles.reshape(*quaternions.shape[:2], 3)
    angles = np.concatenate([angles[:1] if before is None else before, angles])
    others = np.pi + angles * [1, -1, 1]
    stay, swap = (np.abs(wrap(each[1:] - angles[:-1])).sum(axis=-1) for each in (angles, others))
    swapped = np.cumsum(np.concatenate([np.zeros((1, angles.shape[1])), swap < stay]), axis=0) % 2 == 1
    return np.unwrap(np.where(swapped[..., None], others, angles), axis=0)[1:]
