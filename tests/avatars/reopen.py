"""Run as `reopen.py EXPORT ORIGINAL BONE OUT FRAME…`: pickles a character's joints as Blender poses them.

With an ORIGINAL, that file is imported as it is, and is given the export's action.
"""

import os
import pickle
import sys
from pathlib import Path

import bpy
import numpy as np


def armature_of(file):
    before = set(bpy.data.objects)
    if file.endswith(".blend"):
        bpy.ops.wm.open_mainfile(filepath=file)
    elif file.endswith(".fbx"):
        bpy.ops.import_scene.fbx(
            filepath=file, anim_offset=0, use_anim=file == export, use_image_search=False
        )
    else:
        bpy.ops.import_scene.gltf(filepath=file)
    return next(
        each
        for each in bpy.data.objects
        if each not in before and each.type == "ARMATURE" and bone in each.data.bones
    )


export, original, bone, out, *frames = sys.argv[1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
armature = armature_of(export)
if original:
    clip, armature = armature.animation_data, armature_of(original)
    armature.animation_data_clear()
    armature.animation_data_create().action = clip.action
    armature.animation_data.action_slot = clip.action_slot
joints = {each.name: [] for each in armature.pose.bones}
for frame in frames:
    bpy.context.scene.frame_set(int(frame))
    for each in armature.pose.bones:
        joints[each.name].append((armature.matrix_world @ each.head)[:])
Path(out).write_bytes(pickle.dumps({name: np.array(track) for name, track in joints.items()}))
os._exit(0)
