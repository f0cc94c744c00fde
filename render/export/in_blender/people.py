"""An armature, meshes and shape keys for each person."""

from collections.abc import Iterable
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
    animate_move,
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
    faces = []
    for data in person["meshes"]:
        mesh = new_mesh(person["name"], data)
        collection.objects.link(mesh)
        bind(mesh, armature, [*job["bones"], *cloth], data)
        if data["shapes"]:
            faces.append(add_shapes(mesh, data))
    moves, parts = (
        (person["moves"], person["keys"]) if person["moves"] else ([None], [joined(person["keys"])])
    )
    for move, keys in zip(moves, parts, strict=True):
        play(armature, person, move, bone_tracks(job, person, keys))
        for face in faces:
            play(face, person, move, face_tracks(face, keys), " face")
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


def joined(parts: Iterable[Data]) -> Data:
    """Every move's keys, end to end."""
    every = list(parts)
    return {name: np.concatenate([each[name] for each in every]) for name in every[0]}


def bone_tracks(job: Data, person: Data, keys: Data) -> list[Track]:
    moving: list[Track] = []

    def key(bone: str, channel: str, values: np.ndarray, interpolation: int = LINEAR) -> None:
        moving.extend(tracks(f'pose.bones["{bone}"].{channel}', values, interpolation, bone))

    key(PATH_BONE, "location", keys["path place"] * [1, 1, 0])
    key(PATH_BONE, "rotation_euler", keys["path place"] * [0, 0, 1])
    if person["hides"]:
        key(PATH_BONE, "scale", np.outer(np.maximum(keys["path shown"], ABSENT_SCALE), [1, 1, 1]), CONSTANT)
    key(job["bones"][0], "location", keys["root location"])
    for index, bone in enumerate(job["bones"]):
        key(bone, "rotation_quaternion", keys["bones rotation"][:, index])
    for index, each in enumerate(person["cloth"]):
        key(each["name"], "location", keys["cloth location"][:, index])
        key(each["name"], "rotation_quaternion", keys["cloth rotation"][:, index])
    return moving


def face_tracks(face: Any, keys: Data) -> list[Track]:
    shapes = zip(face.key_blocks[1:], keys["face weights"].T, strict=True)
    return [
        track
        for shape, weights in shapes
        for track in tracks(f'key_blocks["{shape.name}"].value', weights, group="Face")
    ]


def play(owner: Any, person: Data, move: Data | None, moving: list[Track], suffix: str = "") -> None:
    if move:
        animate_move(owner, moving, move, suffix)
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


def add_shapes(mesh: Any, data: Data) -> Any:
    mesh.shape_key_add(name="Basis")
    for shape in data["shapes"]:
        key, vertices = mesh.shape_key_add(name=shape["name"], from_mix=False), data["vertices"].copy()
        vertices[shape["vertices"]] += shape["offsets"]
        key.data.foreach_set("co", vertices.ravel())
        key.value = 0
    return mesh.data.shape_keys
