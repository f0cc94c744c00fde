"""A user's character, brought in by Blender's own glTF importer, with its moves laid end to end."""

from pathlib import Path
from typing import Any

import bpy

from render.export.in_blender.keys import Data, lay_strip


def add_avatar(person: Data, folder: Path, for_fbx: bool) -> None:
    """Its .glb has an animation for each of its `moves`, or one in all if it has none."""
    file, before = folder / person["glb"], {*bpy.data.objects, *bpy.data.materials, *bpy.data.images}
    shapes = (
        {"disable_bone_shape": True}
        if "disable_bone_shape" in bpy.ops.import_scene.gltf.get_rna_type().properties
        else {}
    )
    bpy.ops.import_scene.gltf(filepath=str(file), **shapes)
    file.unlink()
    collection = bpy.data.collections.new(person["name"])
    bpy.context.scene.collection.children.link(collection)
    for thing in [each for each in bpy.data.objects if each not in before]:
        for other in thing.users_collection:
            other.objects.unlink(thing)
        collection.objects.link(thing)
        for owner in (thing, getattr(thing.data, "shape_keys", None)):
            if owner and owner.animation_data:
                _lay_out(owner.animation_data, person["moves"])
    for image in (each for each in bpy.data.images if each not in before and each.packed_file):
        kind = "png" if image.packed_file.data.startswith(b"\x89PNG") else "jpg"
        image.filepath_raw = f"//{bpy.path.clean_name(image.name)}.{kind}"
    if for_fbx:
        for material in (each for each in bpy.data.materials if each not in before):
            _plain(material)


def _lay_out(animation: Any, moves: list[Data]) -> None:
    """The importer leaves each animation on a muted track of its own, and the first one playing."""
    stashed = {
        track.name: (track.strips[0].action, getattr(track.strips[0], "action_slot", None))
        for track in animation.nla_tracks
    }
    for track in list(animation.nla_tracks):
        animation.nla_tracks.remove(track)
    if moves and stashed:
        animation.action, row = None, animation.nla_tracks.new()
        row.name = "Moves"
        for number, move in enumerate(moves):
            action, slot = stashed[str(number)]
            action.name = move["name"]
            lay_strip(row, action, move["first"], max(round(action.frame_range[1]), 1), slot)


def _plain(material: Any) -> None:
    """FBX finds a colour texture only if it goes straight to a Principled shader."""
    nodes, links = material.node_tree.nodes, material.node_tree.links
    if image := next(
        (each for each in nodes if each.type == "TEX_IMAGE" and each.label.upper() == "BASE COLOR"), None
    ):
        shader = next((each for each in nodes if each.type == "BSDF_PRINCIPLED"), None) or nodes.new(
            "ShaderNodeBsdfPrincipled"
        )
        output = next(each for each in nodes if each.type == "OUTPUT_MATERIAL")
        links.new(image.outputs["Color"], shader.inputs["Base Color"])
        links.new(shader.outputs[0], output.inputs["Surface"])
