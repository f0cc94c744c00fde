"""Sets, their lights, the cameras and the markers."""

import math
from typing import Any

import bpy
import numpy as np

from render.export.in_blender.keys import ABSENT_SCALE, CONSTANT, Data, Track, animate, tracks
from render.export.in_blender.people import COLOURS, new_material

SENSOR_MM, F_STOP = 24.0, 3.5
SUN_DEG, SPOT_DEG = 14, 165


def new_collection(name: str) -> Any:
    collection = bpy.data.collections.new(name)
    bpy.context.scene.collection.children.link(collection)
    return collection


def add_sets(sets: list[Data], to_render: bool) -> None:
    materials = [_material(name) for name in ("Set", "Set glow", "Set fading")] if to_render else []
    for data in sets:
        collection = new_collection(data["name"])
        for prop in data["props"]:
            thing = placed(
                collection, prop["name"], _mesh(prop, materials), prop["places"][0], prop["turns"][0]
            )
            thing.visible_shadow = prop["casts"]
            moving = tracks("location", prop["places"]) + tracks("rotation_quaternion", prop["turns"])
            moving = moving if len(prop["places"]) > 1 else []
            animate(thing, thing.name, moving + _showing(prop["shown"], to_render))
            for what, light in prop["lights"].items():
                _add_light(collection, f"{prop['name']} {what}", light, data["present"]).parent = thing
        if data["sun"]:
            _add_light(collection, "key light", data["sun"], data["present"])


def add_cameras(cameras: list[Data]) -> None:
    scene, collection = bpy.context.scene, new_collection("Cameras")
    for data in cameras:
        lens = bpy.data.cameras.new(data["name"])
        lens.sensor_fit, lens.sensor_height, lens.lens = "VERTICAL", SENSOR_MM, SENSOR_MM / 2 / data["lens"]
        lens.clip_start, lens.display_size = 0.05, 0.2
        lens.dof.use_dof, lens.dof.focus_distance = data["shallow"], data["focus"][0]
        lens.dof.aperture_fstop = F_STOP
        camera = placed(collection, data["name"], lens, data["places"][0], data["turns"][0])
        if len(data["places"]) > 1:
            moving = tracks("location", data["places"]) + tracks("rotation_quaternion", data["turns"])
            animate(camera, camera.name, moving, data["first"])
            animate(lens, f"{camera.name} focus", tracks("dof.focus_distance", data["focus"]), data["first"])
        scene.timeline_markers.new(data["name"], frame=data["first"]).camera = camera
        scene.camera = scene.camera or camera


def add_lines(lines: list[Data]) -> None:
    """A marker's name is short, so the whole of each line is in a text too."""
    for line in lines:
        bpy.context.scene.timeline_markers.new(line["name"], frame=line["frame"])
    if lines:
        bpy.data.texts.new("Lines").write("".join(f"{each['frame']:>6}  {each['text']}\n" for each in lines))


def placed(collection: Any, name: str, data: Any, place: np.ndarray, turn: np.ndarray) -> Any:
    thing = bpy.data.objects.new(name, data)
    thing.rotation_mode, thing.location, thing.rotation_quaternion = "QUATERNION", place, turn
    collection.objects.link(thing)
    return thing


def _showing(shown: np.ndarray, to_render: bool) -> list[Track]:
    """FBX carries a scale, but not whether a thing is hidden."""
    if shown.all():
        return []
    if not to_render:
        return tracks("scale", np.outer(np.maximum(shown, ABSENT_SCALE), [1, 1, 1]), CONSTANT)
    return tracks("hide_render", 1 - shown, CONSTANT) + tracks("hide_viewport", 1 - shown, CONSTANT)


def _add_light(collection: Any, name: str, data: Data, present: np.ndarray) -> Any:
    light = bpy.data.lights.new(name, data["kind"])
    light.color, light.energy, light.shadow_soft_size = data["colour"], data["power"], data["radius"]
    if data["kind"] == "SUN":
        light.angle = math.radians(SUN_DEG)
    if data["kind"] == "SPOT":
        light.spot_size, light.spot_blend = math.radians(SPOT_DEG), 0.6
    if data["cone"]:
        inner, outer = data["cone"]
        light.spot_size, light.spot_blend = (
            2 * outer,
            (math.cos(inner) - math.cos(outer)) / (1 - math.cos(outer)),
        )
    if not present.all():
        animate(light, light.name, tracks("energy", present * data["power"], CONSTANT))
    return placed(collection, name, light, data["place"], data["turn"])


def _mesh(data: Data, materials: list[Any]) -> Any:
    mesh = bpy.data.meshes.new(data["name"])
    mesh.from_pydata(data["vertices"].tolist(), [], data["triangles"].tolist())
    for material in materials or [
        new_material(data["name"], {"name": number, "colour": colour, "roughness": 0.7})
        for number, colour in enumerate(data["swatches"], start=1)
    ]:
        mesh.materials.append(material)
    slots = data["slots"]
    if texturing := data["texturing"]:
        slots = np.where(texturing["slots"] < 0, slots, len(mesh.materials) + texturing["slots"])
        mesh.uv_layers.new().data.foreach_set("uv", texturing["uv"][data["triangles"]].ravel())
        for number, texture in enumerate(texturing["textures"], start=1):
            mesh.materials.append(_textured(f"{data['name']} texture {number}", texture, bool(materials)))
    mesh.polygons.foreach_set("material_index", slots)
    mesh.polygons.foreach_set("use_smooth", [True] * len(data["slots"]))
    colours = mesh.color_attributes.new(COLOURS, "FLOAT_COLOR", "POINT")
    colours.data.foreach_set("color", data["colours"].ravel())
    mesh.color_attributes.active_color = colours
    if hasattr(mesh, "use_auto_smooth"):
        mesh.use_auto_smooth = True
    mesh.normals_split_custom_set_from_vertices(data["normals"].tolist())
    mesh.update()
    return mesh


def _textured(name: str, texture: Data, is_tinted: bool) -> Any:
    """With its image packed into the file. FBX finds an image only if it goes straight to the shader."""
    material, file = _material(name), texture["file"].astype(np.uint8).tobytes()
    nodes, links = material.node_tree.nodes, material.node_tree.links
    shader, colours = (
        next(node for node in nodes if node.type == kind) for kind in ("BSDF_PRINCIPLED", "VERTEX_COLOR")
    )
    image = bpy.data.images.new(name, 1, 1)
    image.pack(data=file, data_len=len(file))
    image.source, image.filepath_raw = "FILE", f"//{bpy.path.clean_name(image.name)}.{texture['kind']}"
    node = nodes.new("ShaderNodeTexImage")
    node.image, node.extension, node.location = image, texture["wrap"], (colours.location.x - 300, 0)
    colour = node.outputs["Color"]
    shader.inputs["Base Color"].default_value = material.diffuse_color = (1, 1, 1, 1)
    if is_tinted:
        product = nodes.new("ShaderNodeVectorMath")
        product.operation = "MULTIPLY"
        links.new(colour, product.inputs[0])
        links.new(colours.outputs["Color"], product.inputs[1])
        colour = product.outputs[0]
    links.new(colour, shader.inputs["Base Color"])
    if texture["cuts_out"]:
        links.new(node.outputs["Alpha"], shader.inputs["Alpha"])
    return material


def _material(name: str) -> Any:
    """What is lit, what gives its own light, or the ground where it fades into the sky."""
    material = new_material("", {"name": "", "colour": (0.5, 0.42, 0.34), "roughness": 0.62})
    material.name, material.use_backface_culling = name, True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    shader, colours, output = (
        next(node for node in nodes if node.type == kind)
        for kind in ("BSDF_PRINCIPLED", "VERTEX_COLOR", "OUTPUT_MATERIAL")
    )
    if name == "Set glow":
        links.new(colours.outputs["Color"], output.inputs["Surface"])
        nodes.remove(shader)
        # Each lamp has a light of its own, and sampling its shade as well would only add noise.
        if hasattr(material.cycles, "emission_sampling"):
            material.cycles.emission_sampling = "NONE"
    if name == "Set fading":
        links.new(colours.outputs["Alpha"], shader.inputs["Alpha"])
    return material
