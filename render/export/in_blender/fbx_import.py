"""Writes a user's .fbx as a .glb, with textures only from the file itself or from its own folder."""

import json
from pathlib import Path
from typing import Any

import bpy
from bpy_extras import image_utils

MISSING = "missingTextures"
"""As `core.base.mesh_files.gltf_packing` has it. Blender's own Python can't import that."""


def convert(job_file: Path) -> None:
    """Leaves report.json beside the job, and result.glb unless the model has too many triangles."""
    job = json.loads(job_file.read_text(encoding="utf-8"))
    file, scratch, looked_at = Path(job["file"]), job_file.parent, list[Path]()
    folder = file.parent.resolve()

    def load_image(path: str, *_: Any, **__: Any) -> Any:
        """In place of Blender's own, which follows any path that the file gives."""
        name = Path(path.replace("\\", "/")).name
        beside = (folder / each / name for each in ("", "textures", "Textures", f"{file.stem}.fbm"))
        places = [each.resolve() for each in (Path(path), *beside) if "\0" not in str(each)]
        looked_at.extend(places := [each for each in places if each.is_relative_to(folder)])
        found = (each for each in places if each.is_file() and each.stat().st_size <= job["most_bytes"])
        image = bpy.data.images.new(name, 1, 1)
        image.source, image.filepath = (
            "FILE",
            str(next(found, scratch / "missing" / (name.strip(".") or "image"))),
        )
        return image

    bpy.ops.wm.read_factory_settings(use_empty=True)
    image_utils.load_image = load_image
    bpy.ops.import_scene.fbx(
        filepath=str(file), use_anim=False, use_image_search=False, use_custom_props=False
    )
    meshes = [each.data for each in bpy.data.objects if each.type == "MESH"]
    if sum(len(each.loops) - 2 * len(each.polygons) for each in meshes) <= job["most_triangles"]:
        missing = [each for each in bpy.data.images if not each.size[0]]
        bpy.context.scene[MISSING] = "\n".join(Path(each.filepath).name for each in missing)
        for image in missing:
            bpy.data.images.remove(image)
        for material in bpy.data.materials:
            mend(material)
        bpy.ops.export_scene.gltf(
            filepath=str(scratch / "result.glb"),
            export_animations=False,
            export_extras=True,
            export_all_influences=True,
        )
    report = {"looked_at": list(map(str, looked_at))}
    (scratch / "report.json").write_text(json.dumps(report), encoding="utf-8")


def mend(material: Any) -> None:
    """Takes out the textures that were not found, and the metal that the importer makes of reflection."""
    if material.node_tree:
        nodes = material.node_tree.nodes
        for node in [each for each in nodes if each.type == "TEX_IMAGE" and not each.image]:
            nodes.remove(node)
        for node in (each for each in nodes if each.type == "BSDF_PRINCIPLED"):
            node.inputs["Metallic"].default_value = 0
