"""Run as `reopen.py FILE FRAME OUT`: opens a .blend or imports an .fbx, and pickles what it holds."""

import os
import pickle
import sys
from pathlib import Path

import bpy
import numpy as np


def vertices(mesh):
    data = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    points, matrix = np.empty((len(data.vertices), 3), np.float32), np.array(mesh.matrix_world)
    data.vertices.foreach_get("co", points.ravel())
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def described(mesh):
    keys = mesh.data.shape_keys
    return {
        "vertices": vertices(mesh),
        "shapes": [key.name for key in keys.key_blocks[1:]] if keys else [],
        "colours": np.array([each.color[:3] for each in mesh.data.color_attributes[0].data]),
        "materials": {each.name: each.diffuse_color[:3] for each in mesh.data.materials},
    }


file, shown, out = sys.argv[1:]
if file.endswith(".blend"):
    bpy.ops.wm.open_mainfile(filepath=file)
else:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=file, anim_offset=0)
scene = bpy.context.scene
armatures = [each for each in scene.objects if each.type == "ARMATURE"]
taken = round(max(action.frame_range[1] for action in bpy.data.actions))
last = scene.frame_end if file.endswith(".blend") else taken
people = {each.name: {"joints": {bone.name: [] for bone in each.pose.bones}} for each in armatures}
for frame in range(last + 1):
    scene.frame_set(frame)
    for armature in armatures:
        for bone in armature.pose.bones:
            people[armature.name]["joints"][bone.name].append((armature.matrix_world @ bone.head)[:])
scene.frame_set(int(shown))
for armature in armatures:
    people[armature.name]["meshes"] = {mesh.name: described(mesh) for mesh in armature.children}
    people[armature.name]["bones"] = {
        bone.name: {"head": bone.head_local[:], "tail": bone.tail_local[:], "x": bone.matrix_local.col[0][:3]}
        for bone in armature.data.bones
    }
found = {"people": people, "fps": scene.render.fps, "range": (scene.frame_start, scene.frame_end)}
Path(out).write_bytes(pickle.dumps(found))
os._exit(0)
