"""Run as `reopen_clips.py OUT FBX…`: pickles each file's root bones, and its takes as Blender plays them."""

import os
import pickle
import sys
from pathlib import Path

import bpy
import numpy as np


def played(actions):
    """[frames, 3] for each bone and empty, and [frames] for each shape, by name."""
    for owner in (*bpy.data.objects, *bpy.data.shape_keys):
        if action := actions.get(owner.name):
            owner.animation_data_create().action = action
            owner.animation_data.action_slot = action.slots[0]
    found = {}
    for frame in range(round(max(each.frame_range[1] for each in actions.values())) + 1):
        bpy.context.scene.frame_set(frame)
        now = {shape.name: shape.value for keys in bpy.data.shape_keys for shape in keys.key_blocks}
        for thing in bpy.data.objects:
            now[thing.name] = thing.matrix_world.translation[:]
            bones = thing.pose.bones if thing.pose else ()
            now |= {bone.name: (thing.matrix_world @ bone.head)[:] for bone in bones}
        for name, value in now.items():
            found.setdefault(name, []).append(value)
    return {name: np.array(track) for name, track in found.items()}


def described(file):
    """The FBX importer makes an action for each object, named `object|take`."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=file, anim_offset=0)
    clips = {}
    for action in bpy.data.actions:
        owner, *_, clip = action.name.split("|")
        clips.setdefault(clip, {})[owner] = action
    armatures = [each for each in bpy.data.objects if each.type == "ARMATURE"]
    return {
        "roots": {
            each.name: [bone.name for bone in each.data.bones if not bone.parent] for each in armatures
        },
        "clips": {name: played(actions) for name, actions in clips.items()},
    }


out, *files = sys.argv[1:]
Path(out).write_bytes(pickle.dumps([described(each) for each in files]))
os._exit(0)
