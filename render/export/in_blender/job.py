"""One job from `blender.py`: build its scene, and then save it, render it or measure it."""

import json
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from render.export.in_blender.avatars import add_avatar
from render.export.in_blender.keys import Data
from render.export.in_blender.people import add_person
from render.export.in_blender.rendering import make_ready, render_frames
from render.export.in_blender.stage import add_cameras, add_lines, add_sets
from render.export.in_blender.takes import one_take_a_clip, rest_between_clips


def do(file: Path) -> None:
    job = read_job(file)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = job["fps"], 0, job["frames"] - 1
    scene.sync_mode = "FRAME_DROP"
    armatures = [add_person(job, person) for person in job["people"] if "glb" not in person]
    for person in (each for each in job["people"] if "glb" in each):
        add_avatar(person, file.parent, job["result"].endswith(".fbx"))
    if stage := job.get("stage"):
        add_sets(stage["sets"], bool(stage["air"]))
        add_cameras(stage["cameras"])
        add_lines(stage["lines"])
        if stage["air"]:
            make_ready(stage["air"], job["size"])
    result, alone = file.with_name(job["result"]), job.get("alone", False)
    if alone:
        rest_between_clips()
    if alone and result.suffix == ".fbx":
        one_take_a_clip(job["people"][0]["name"])
    scene.frame_set(0)
    if result.suffix == ".blend":
        forget_folders()
        bpy.ops.wm.save_as_mainfile(filepath=str(result), compress=True)
        if job.get("render"):
            bpy.ops.wm.open_mainfile(filepath=str(result))
            render_frames(job["render"], file.parent)
    elif result.suffix == ".fbx":
        save_fbx(result, by_strip=alone)
    else:
        np.save(result, evaluated(job, armatures))


def read_job(file: Path) -> Data:
    """As `blender_job.py` wrote it. The archive stays open for the items that are read as they are used."""
    arrays = np.load(file, allow_pickle=False)

    def restored(item: Data) -> Any:
        if "each" in item:
            return (json.loads(each, object_hook=restored) for each in item["each"])
        return arrays[item["array"]] if "array" in item else item

    return json.loads(arrays["index"].tobytes(), object_hook=restored)


def forget_folders() -> None:
    """A .blend stores its workspaces, whose file browsers open on the user's home folder."""
    spaces = (space for screen in bpy.data.screens for area in screen.areas for space in area.spaces)
    for space in spaces:
        if space.type == "FILE_BROWSER" and space.params:
            # Blender saves the whole field, with whatever lies beyond the end of a shorter text.
            space.params.directory = b"/" * len(space.params.directory)
            space.params.directory = b"//"


def save_fbx(file: Path, by_strip: bool) -> None:
    """One take for the whole scene or for each strip, with no key dropped and no bone added."""
    bpy.ops.export_scene.fbx(
        filepath=str(file),
        apply_scale_options="FBX_SCALE_UNITS",
        use_mesh_modifiers=False,
        mesh_smooth_type="FACE",
        add_leaf_bones=False,
        path_mode="COPY",
        embed_textures=True,
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=by_strip,
        bake_anim_simplify_factor=0,
    )


def evaluated(job: Data, armatures: list[Any]) -> np.ndarray:
    """[people, F, B, 4, 4]: every bone's matrix in the world, as Blender's own evaluation gives it."""
    matrices = np.empty((len(armatures), job["frames"], len(job["bones"]) + 1, 16), dtype=np.float32)
    for frame in range(job["frames"]):
        bpy.context.scene.frame_set(frame)
        graph = bpy.context.evaluated_depsgraph_get()
        for index, armature in enumerate(armatures):
            armature.evaluated_get(graph).pose.bones.foreach_get("matrix", matrices[index, frame].ravel())
    order = [armatures[0].pose.bones.find(bone) for bone in job["bones"]]
    return matrices.reshape(*matrices.shape[:3], 4, 4)[:, :, order].swapaxes(-1, -2)
