"""Reading the .npz that Kimodo writes: metres, Y up, facing +Z, and joints known by their number."""

import io
import zipfile
import zlib

import numpy as np

from core.base.errors import BadInput
from core.body.rotations import apply, inverse
from core.body.skeleton import Array
from core.motion.capture.recording import MAX_BYTES, Part, Recording, chosen_frames

FPS = 30
ARRAYS = ("posed_joints", "global_rot_mats")
DAMAGED = (OSError, EOFError, ValueError, RuntimeError, MemoryError, zipfile.BadZipFile, zlib.error)
"""What reading a damaged .npz can raise."""

Tree = dict[str, str | None]
"""Each joint's parent, in the file's order."""


def _soma(detailed: bool) -> Tree:
    tree: Tree = {"Hips": None}

    def chain(parent: str, names: str, prefix: str = "") -> None:
        for name in names.split():
            tree[prefix + name], parent = parent, prefix + name

    chain("Hips", "Spine1 Spine2 Chest Neck1 Neck2 Head" + " HeadEnd" * detailed)
    tree |= dict.fromkeys(("Jaw", "LeftEye", "RightEye"), "Head")
    for side in ("Left", "Right"):
        chain("Chest", "Shoulder Arm ForeArm Hand", side)
        for finger in ("Thumb", "Index", "Middle", "Ring", "Pinky") if detailed else ("Thumb", "Middle"):
            segments = "1 2 3 " if finger == "Thumb" else "1 2 3 4 "
            chain(f"{side}Hand", segments * detailed + "End", f"{side}Hand{finger}")
    for side in ("Left", "Right"):
        chain("Hips", "Leg Shin Foot ToeBase" + " ToeEnd" * detailed, side)
    return tree


SOMA_30, SOMA_77 = _soma(detailed=False), _soma(detailed=True)
TREES = {len(tree): tree for tree in (SOMA_30, SOMA_77)}


def read_kimodo(data: bytes, part: Part) -> Recording:
    places, turns = _arrays(data)
    if places.ndim == 4 and len(places) == len(turns) == 1:
        places, turns = places[0], turns[0]
    if places.ndim != 3 or places.shape[2] != 3 or turns.shape != (*places.shape, 3):
        raise BadInput(
            f"its posed_joints are {list(places.shape)} and its global_rot_mats {list(turns.shape)}. "
            "One motion has [frames, joints, 3] and [frames, joints, 3, 3]."
        )
    if not (tree := TREES.get(places.shape[1])):
        raise BadInput(
            f"it has {places.shape[1]} joints, and Kimodo's SOMA skeletons have 30 or 77. "
            "Generate it with a Kimodo-SOMA model."
        )
    frames, fps = chosen_frames(len(places), FPS, part)
    places, turns = places[frames], turns[frames]
    if not (np.isfinite(places).all() and np.isfinite(turns).all()):
        raise BadInput("some of its values are not numbers.")
    if np.abs(turns @ inverse(turns) - np.eye(3)).max() > 0.05:
        raise BadInput("its global_rot_mats are not rotations.")
    names = tuple(tree)
    parents = [names.index(parent) if parent else -1 for parent in tree.values()]
    offsets = apply(inverse(turns[0, parents]), places[0] - places[0, parents])
    offsets[0] = 0
    return Recording(names, tuple(parents), offsets, places, turns, fps, up="y")


def _arrays(data: bytes) -> list[Array]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(each.file_size for each in archive.infolist()) > MAX_BYTES:
                raise BadInput(f"unpacked, it is over the limit of {MAX_BYTES // 2**20} MB.")
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            if missing := [name for name in ARRAYS if name not in arrays]:
                raise BadInput(f"it is not Kimodo's .npz: it has no {' and no '.join(missing)}.")
            return [np.asarray(arrays[name], dtype=float) for name in ARRAYS]
    except (*DAMAGED, TypeError) as error:
        raise BadInput(f"it is not a sound .npz of plain numbers ({error}).") from None
