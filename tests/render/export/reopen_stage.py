"""Run as `reopen_stage.py FILE OUT FRAME…`: opens a .blend, and pickles its stage on those frames."""

import os
import pickle
import sys
from pathlib import Path

import bpy

file, out, *frames = sys.argv[1:]
bpy.ops.wm.open_mainfile(filepath=file)
scene, sam = bpy.context.scene, bpy.data.objects["Sam"]
found = {
    "render": (scene.render.engine, scene.render.resolution_x, scene.render.resolution_y, scene.frame_end),
    "markers": [(each.frame, each.name, each.camera and each.camera.name) for each in scene.timeline_markers],
    "strips": [(each.frame_start, each.action.name) for each in sam.animation_data.nla_tracks[0].strips],
    "moments": [],
}
for frame in map(int, frames):
    scene.frame_set(frame)
    shown = [each for each in scene.objects if not each.hide_render]
    found["moments"].append(
        {
            "camera": (scene.camera.matrix_world.translation[:], scene.camera.data.angle_y),
            "places": {each.name: each.matrix_world.translation[:] for each in shown},
            "lights": {each.name for each in shown if each.type == "LIGHT" and each.data.energy},
            "wrist": sam.pose.bones["wrist.R"].head[:],
        }
    )
Path(out).write_bytes(pickle.dumps(found))
os._exit(0)
