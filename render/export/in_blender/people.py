"""An armature, meshes and shape keys for each person."""

from typing import Any

import bpy
import numpy as np

from render.export.in_blender.keys import (
    ABSENT_SCALE,
    CONSTANT,
    LINEAR,
    Data,
    Track,
    animate,
    animate_by_move,
    tracks,
)

PATH_BONE = "path"
PATH_BONE_M = 0.4
JOINED_M = 1e-5
SPECULAR = 0.22
"""At Blender's own 0.5, dark hair turns grey."""
COLOURS = "Colour"
GROUPS = {"Fingers": ("finger", "metacarpal"), "Toes": ("toe",), "Eyes": ("eye",), "Body": ("",)}
PALETTES = {".L": "THEME04", ".R": "THEME01"}
"""Blue on the left and red on the right."""
MIDDLE_PALETTE = "THEME09"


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
            add_shapes(mesh, data, person)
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
    moving: list[Track] = []

    def key(bone: str, channel: str, values: np.ndarray, interpolation: int = LINEAR) -> None:
        moving.extend(tracks(f'pose.bones["{bone}"].{channel}', values, interpolation, bone))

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
    play(armature, person, moving)


def play(owner: Any, person: Data, moving: list[Track], suffix: str = "") -> None:
    if person["moves"]:
        animate_by_move(owner, moving, person["moves"], suffix)
    else:
        animate(owner, person["name"] + suffix, moving)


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
    shader.inputs["Specular IOR Level" if bpy.app.version >= (4, 0) else "Specular"].default_value = SPECULAR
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


def add_shapes(mesh: Any, data: Data, person: Data) -> None:
    mesh.shape_key_add(name="Basis")
    moving: list[Track] = []
    for shape in data["shapes"]:
        key, vertices = mesh.shape_key_add(name=shape["name"], from_mix=False), data["vertices"].copy()
        vertices[shape["vertices"]] += shape["offsets"]
        key.data.foreach_set("co", vertices.ravel())
        moving += tracks(f'key_blocks["{shape["name"]}"].value', shape["weights"], group="Face")
    play(mesh.data.shape_keys, person, moving, " face")
