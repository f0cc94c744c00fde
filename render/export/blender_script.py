"""Runs inside Blender, on the job file that is its last argument (see `blender.py`).

An installed Blender has its own Python, so this imports only bpy, NumPy and the standard library, and
keeps to what Blender 3.4 to 5 have in common.
"""

import json
import os
import sys
import threading
from pathlib import Path
from typing import Any

import bpy
import numpy as np

Data = dict[str, Any]

PATH_BONE = "path"
PATH_BONE_M = 0.4
ABSENT_SCALE = 1e-4
"""Too small to see. Zero would leave the FBX exporter with matrices that it can't invert."""
JOINED_M = 1e-5
STILL = 1e-7
CONSTANT, LINEAR = 0, 1
"""Blender's numbers for a key's interpolation."""
COLOURS = "Colour"
GROUPS = {"Fingers": ("finger", "metacarpal"), "Toes": ("toe",), "Eyes": ("eye",), "Body": ("",)}
PALETTES = {".L": "THEME04", ".R": "THEME01"}
"""Blue on the left and red on the right."""
MIDDLE_PALETTE = "THEME09"


def main(file: Path) -> None:
    job = read_job(file)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = job["fps"], 0, job["frames"] - 1
    scene.sync_mode = "FRAME_DROP"
    armatures = [add_person(job, person) for person in job["people"]]
    scene.frame_set(0)
    result = file.with_name(job["result"])
    if result.suffix == ".blend":
        bpy.ops.wm.save_as_mainfile(filepath=str(result), compress=True)
    elif result.suffix == ".fbx":
        save_fbx(result)
    else:
        np.save(result, evaluated(job, armatures))


def read_job(file: Path) -> Data:
    with np.load(file, allow_pickle=False) as arrays:
        index = arrays["index"].tobytes()
        return json.loads(index, object_hook=lambda item: arrays[item["array"]] if "array" in item else item)


def add_person(job: Data, person: Data) -> Any:
    collection = bpy.data.collections.new(person["name"])
    bpy.context.scene.collection.children.link(collection)
    armature = bpy.data.objects.new(person["name"], bpy.data.armatures.new(person["name"]))
    collection.objects.link(armature)
    add_bones(armature, job, person)
    cloth = [each["name"] for each in person["cloth"]]
    group_bones(armature.data, cloth)
    key_bones(armature, job, person)
    for data in person["meshes"]:
        mesh = new_mesh(person["name"], data)
        collection.objects.link(mesh)
        bind(mesh, armature, [*job["bones"], *cloth], data)
        if data["shapes"]:
            add_shapes(mesh, data)
    return armature


def add_bones(armature: Any, job: Data, person: Data) -> None:
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    path = armature.data.edit_bones.new(PATH_BONE)
    path.head, path.tail, path.use_deform = (0, 0, 0), (0, PATH_BONE_M, 0), False
    bones: list[Any] = []
    for index, (name, parent) in enumerate(zip(job["bones"], job["parents"], strict=True)):
        bone = armature.data.edit_bones.new(name)
        bone.head, bone.tail = person["heads"][index], person["tails"][index]
        bone.align_roll(person["axes"][index, :, 2])
        bone.parent = bones[parent] if parent >= 0 else path
        bone.use_connect = (bone.head - bone.parent.tail).length < JOINED_M
        bones.append(bone)
    for each in person["cloth"]:
        bone = armature.data.edit_bones.new(each["name"])
        bone.head, bone.tail, bone.parent = each["head"], each["tail"], bones[0]
        bone.align_roll(each["roll"])
    bpy.ops.object.mode_set(mode="OBJECT")
    armature.pose.bones[PATH_BONE].rotation_mode = "XYZ"
    armature.show_in_front, armature.data.display_type = True, "STICK"


def group_bones(data: Any, cloth: list[str]) -> None:
    """Bone collections and colours came with Blender 4."""
    if not hasattr(data, "collections"):
        return
    groups = {"Cloth": tuple(cloth), **GROUPS} if cloth else GROUPS
    collections = {name: data.collections.new(name) for name in sorted(groups)}
    for bone in data.bones:
        collections[next(name for name, stems in groups.items() if bone.name.startswith(stems))].assign(bone)
        bone.color.palette = PALETTES.get(bone.name[-2:], MIDDLE_PALETTE)


def key_bones(armature: Any, job: Data, person: Data) -> None:
    curves = new_curves(armature, person["name"])

    def key(bone: str, channel: str, values: np.ndarray, interpolation: int = LINEAR) -> None:
        for index, track in enumerate(values.T):
            add_curve(curves, f'pose.bones["{bone}"].{channel}', index, bone, track, interpolation)

    key(PATH_BONE, "location", person["path"] * [1, 1, 0])
    key(PATH_BONE, "rotation_euler", person["path"] * [0, 0, 1])
    if not person["present"].all():
        key(PATH_BONE, "scale", np.outer(np.maximum(person["present"], ABSENT_SCALE), [1, 1, 1]), CONSTANT)
    key(job["bones"][0], "location", person["root"])
    for index, bone in enumerate(job["bones"]):
        key(bone, "rotation_quaternion", person["rotations"][:, index])
    for each in person["cloth"]:
        key(each["name"], "location", each["location"])
        key(each["name"], "rotation_quaternion", each["rotation"])


def new_curves(owner: Any, name: str) -> Any:
    """The empty list of curves of a new action on `owner`. From Blender 4.4 that lies in a slot."""
    animation = owner.animation_data_create()
    action = animation.action = bpy.data.actions.new(name)
    if bpy.app.version < (5, 0):
        return action.fcurves
    animation.action_slot = action.slots.new(owner.id_type, name)
    return (
        action.layers.new("Layer").strips.new(type="KEYFRAME").channelbags.new(animation.action_slot).fcurves
    )


def add_curve(curves: Any, path: str, index: int, group: str, values: np.ndarray, interpolation: int) -> None:
    """A key on every frame, less those in the middle of a hold."""
    grouping = {"action_group" if bpy.app.version < (5, 0) else "group_name": group}
    curve = curves.new(path, index=index, **grouping)
    moves = np.abs(np.diff(values)) > STILL
    frames = np.flatnonzero(np.r_[True, moves] | np.r_[moves, False])
    curve.keyframe_points.add(len(frames))
    curve.keyframe_points.foreach_set("co", np.c_[frames, values[frames]].astype(np.float32).ravel())
    curve.keyframe_points.foreach_set("interpolation", [interpolation] * len(frames))
    curve.update()


def new_mesh(person: str, data: Data) -> Any:
    name = f"{person} {data['name']}"
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(data["vertices"].tolist(), [], data["triangles"].tolist())
    for material in data["materials"]:
        mesh.materials.append(new_material(person, material))
    mesh.polygons.foreach_set("material_index", data["slots"])
    mesh.polygons.foreach_set("use_smooth", [True] * len(data["slots"]))
    colours = mesh.color_attributes.new(COLOURS, "FLOAT_COLOR", "POINT")
    colours.data.foreach_set("color", np.pad(data["colours"], ((0, 0), (0, 1)), constant_values=1).ravel())
    mesh.color_attributes.active_color = colours
    mesh.update()
    return bpy.data.objects.new(name, mesh)


def new_material(person: str, data: Data) -> Any:
    """Renders take the vertices' colours. The plain colour is for the viewport and for FBX."""
    material = bpy.data.materials.new(f"{person} {data['name']}")
    material.diffuse_color, material.roughness = (*data["colour"], 1), data["roughness"]
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    nodes = material.node_tree.nodes
    shader = next(node for node in nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = material.diffuse_color
    shader.inputs["Roughness"].default_value = data["roughness"]
    colours = nodes.new("ShaderNodeVertexColor")
    colours.layer_name, colours.location = COLOURS, (shader.location.x - 250, shader.location.y)
    material.node_tree.links.new(colours.outputs["Color"], shader.inputs["Base Color"])
    return material


def bind(mesh: Any, armature: Any, bones: list[str], data: Data) -> None:
    mesh.parent = armature
    mesh.modifiers.new("Armature", "ARMATURE").object = armature
    weighted = data["weights"] > 0
    for bone in np.unique(data["bones"][weighted]):
        group = mesh.vertex_groups.new(name=bones[bone])
        rows, slots = np.nonzero(weighted & (data["bones"] == bone))
        for vertex, weight in zip(rows.tolist(), data["weights"][rows, slots].tolist(), strict=True):
            group.add([vertex], weight, "REPLACE")


def add_shapes(mesh: Any, data: Data) -> None:
    mesh.shape_key_add(name="Basis")
    curves = new_curves(mesh.data.shape_keys, f"{mesh.parent.name} face")
    for shape in data["shapes"]:
        key, vertices = mesh.shape_key_add(name=shape["name"], from_mix=False), data["vertices"].copy()
        vertices[shape["vertices"]] += shape["offsets"]
        key.data.foreach_set("co", vertices.ravel())
        add_curve(curves, f'key_blocks["{shape["name"]}"].value', 0, "Face", shape["weights"], LINEAR)


def save_fbx(file: Path) -> None:
    """One take for the whole scene, with no key dropped and no bone added."""
    bpy.ops.export_scene.fbx(
        filepath=str(file),
        apply_scale_options="FBX_SCALE_UNITS",
        use_mesh_modifiers=False,
        mesh_smooth_type="FACE",
        add_leaf_bones=False,
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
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


def end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=end_with_parent, daemon=True).start()
    main(Path(sys.argv[-1]))
    os._exit(0)  # bpy can crash in its own clean-up
