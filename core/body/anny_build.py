"""The only importer of anny. It runs in a worker process and writes what `anatomy` reads."""

import shutil
from collections import defaultdict
from pathlib import Path
from typing import Any

import anny
import numpy as np
from anny.paths import get_anny_cache_path, get_anny_root_dir

from core.base.errors import Missing
from core.base.files import replacing
from core.base.resources import require_disk, require_memory
from core.body.anatomy import SKIN_VERTICES
from core.body.look import Proportions
from core.body.skeleton import BONES, INDEX, PARENTS, Array
from grammars.vocabulary import ARKIT_SHAPES

FIRST_LOAD_MEMORY_GB = 3.5
FIRST_LOAD_DISK_GB = 1.1
BONES_PER_VERTEX = 4


class AnnyBuild:
    def __init__(self) -> None:
        folder = get_anny_cache_path()
        try:
            self.model = _load(folder)
        except Missing:
            raise
        except Exception:
            # A build that was killed leaves half a file in Anny's own cache.
            shutil.rmtree(folder, ignore_errors=True)
            self.model = _load(folder)
        if tuple(self.model.bone_labels) != BONES or tuple(self.model.facial_action_labels) != ARKIT_SHAPES:
            raise Missing("This version of anny has another skeleton. Install anny 0.6.")

    def write(self, proportions: Proportions, file: Path) -> None:
        rest = self.model(phenotype_kwargs=proportions.model_dump())
        vertices = rest["rest_vertices"][0].numpy()
        floor = np.array([0, 0, vertices[:SKIN_VERTICES, 2].min()])
        dense = self.model.dense_vertex_bone_weights.numpy()
        bones = np.argsort(-dense, axis=1, kind="stable")[:, :BONES_PER_VERTEX]
        weights = np.take_along_axis(dense, bones, axis=1)
        shapes = [self.model.blendshape_labels.index(f"facial_action:{name}") for name in ARKIT_SHAPES]
        with replacing(file) as draft:
            np.savez_compressed(
                draft,
                vertices=vertices - floor,
                joints=_twist_joints_in_line(rest["rest_bone_heads"][0].numpy() - floor),
                bones=bones,
                weights=weights / weights.sum(axis=1, keepdims=True),
                shapes=self.model.blendshapes[shapes].numpy().astype(np.float32),
                **_quads(),
            )


def _load(folder: Path) -> Any:
    if not any(folder.rglob("build_compact*")):
        require_memory(FIRST_LOAD_MEMORY_GB, "The first build of the bodies")
        require_disk(FIRST_LOAD_DISK_GB, folder, "The first build of the bodies")
    return anny.Anny(
        rig="anny", topology="anny-full", facial_actions="all", phenotypes="all", skinning_method="lbs"
    )


def _twist_joints_in_line(joints: Array) -> Array:
    """Move each limb's middle joint onto the limb's axis, so that twisting there moves no joint below."""
    for middle in (INDEX[name] for name in BONES if name[:-2].endswith(("arm02", "leg02"))):
        start, end = joints[PARENTS[middle]], joints[middle + 1]
        axis = end - start
        joints[middle] = start + axis * ((joints[middle] - start) @ axis) / (axis @ axis)
    return joints


def _quads() -> dict[str, Any]:
    """The faces of the skin and of the helpers that clothes, hair and eyes are made from."""
    groups: dict[str, list[list[int]]] = defaultdict(list)
    group = ""
    for line in (get_anny_root_dir() / "data/mpfb2/3dobjs/base.obj").read_text().splitlines():
        if line.startswith("g "):
            group = line.split()[1].removeprefix("helper-")
        elif line.startswith("f ") and group != "genital" and not group.startswith("joint"):
            groups[group].append([int(corner.split("/")[0]) - 1 for corner in line.split()[1:]])
    return {f"quads.{name}": np.array(quads) for name, quads in groups.items()}
