"""Reads the scene of a .glb or .gltf file as still triangles, with their colours and textures.

trimesh's reader is not used: it has no meshopt, quantization, skins or texture transforms, and it rounds
linear colours to eight bits, which spoils the dark ones.
"""

import io
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from core.base.errors import BadInput
from core.base.mesh_files.gltf_data import DRACO, MESHOPT, GltfData, Json, extension
from core.base.mesh_files.parts import MOST_TRIANGLES, TOO_MANY, Part, read_beside
from core.base.mesh_files.textures import CLAMP, FORMATS, MIRROR, REPEAT, Picture, reduced

TRIANGLES, STRIP, FAN = 4, 5, 6
UNDERSTOOD = (DRACO, *MESHOPT, "KHR_mesh_quantization")
HARMLESS = ("KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_")
"""Extensions with these prefixes leave the shape as it is."""
INSTANCING = "EXT_mesh_gpu_instancing"


def read_gltf(file: Path) -> list[Part]:
    """A skinned mesh is posed as its joints are. Points and lines are left out."""
    data = GltfData(file.read_bytes(), partial(read_beside, file))
    nodes, matrices = data.json.get("nodes", []), world_matrices(data.json, scene_roots(data.json))
    parts, picture = [], cache(partial(picture_of, data))
    for index, primitive in drawn_primitives(data.json, matrices):
        attributes, indices = data.primitive(primitive)
        triangles = triangles_of(indices, primitive.get("mode", TRIANGLES))
        paint, matrix = paint_of(data, primitive, attributes, picture), matrices[index]
        if "skin" in nodes[index] and "JOINTS_0" in attributes:
            matrix = _skinned(data, data.json["skins"][nodes[index]["skin"]], attributes, matrices)
        points = (
            np.einsum("...ij,...j->...i", matrix[..., :3, :3], attributes["POSITION"]) + matrix[..., :3, 3]
        )
        mirrored = np.median(np.linalg.det(matrix[..., :3, :3])) < 0
        parts.append(Part(points, triangles[:, ::-1] if mirrored else triangles, *paint))
    return parts


def drawn_primitives(tree: Json, shown: Iterable[int]) -> list[tuple[int, Json]]:
    """Each primitive of triangles in these nodes, with its node. Raises `BadInput` if they can't be read."""
    for name in (*tree.get("extensionsRequired", ()), *{INSTANCING} & {*tree.get("extensionsUsed", ())}):
        if name not in UNDERSTOOD and not name.startswith(HARMLESS):
            raise BadInput(f"it needs the glTF extension {name[:60]}; export it without that")
    drawn = [
        (index, primitive)
        for index in shown
        if "mesh" in tree["nodes"][index]
        for primitive in tree["meshes"][tree["nodes"][index]["mesh"]]["primitives"]
        if primitive.get("mode", TRIANGLES) >= TRIANGLES and "POSITION" in primitive["attributes"]
    ]
    counted = (each.get("indices", each["attributes"]["POSITION"]) for _, each in drawn)
    if sum(tree["accessors"][each]["count"] for each in counted) > 3 * MOST_TRIANGLES:
        raise BadInput(TOO_MANY)
    return drawn


def scene_roots(tree: Json) -> list[int]:
    """The top nodes of the file's main scene."""
    if tree.get("scenes"):
        return list(tree["scenes"][tree.get("scene", 0)].get("nodes", []))
    nodes = tree.get("nodes", [])
    return sorted({*range(len(nodes))} - {child for each in nodes for child in each.get("children", ())})


def world_matrices(tree: Json, roots: Iterable[int]) -> dict[int, np.ndarray]:
    """By index, for these nodes and all below them. Parents come before their children."""
    nodes = tree.get("nodes", [])
    found: dict[int, np.ndarray] = {}
    waiting = [(index, np.eye(4)) for index in roots]
    while waiting:
        index, above = waiting.pop()
        if index not in found:
            found[index] = above @ local_matrix(nodes[index])
            waiting += [(child, found[index]) for child in nodes[index].get("children", ())]
    return found


def local_matrix(node: Json) -> np.ndarray:
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    matrix, turn = np.eye(4), Rotation.from_quat(node.get("rotation", (0, 0, 0, 1))).as_matrix()
    matrix[:3, :3], matrix[:3, 3] = turn * node.get("scale", 1), node.get("translation", 0)
    return matrix


def _skinned(data: GltfData, skin: Json, attributes: Json, matrices: Mapping[int, np.ndarray]) -> np.ndarray:
    """[V, 4, 4]: each vertex's matrix into the world. In a quantized file this also holds the scale."""
    joints = np.array([matrices[each] for each in skin["joints"]]) @ inverse_binds(data, skin)
    weights = attributes["WEIGHTS_0"] / np.maximum(attributes["WEIGHTS_0"].sum(axis=1, keepdims=True), 1e-9)
    return np.einsum("vw,vwij->vij", weights, joints[attributes["JOINTS_0"].astype(int)])


def inverse_binds(data: GltfData, skin: Json) -> np.ndarray:
    """[J, 4, 4]"""
    count = len(skin["joints"])
    if "inverseBindMatrices" not in skin:
        return np.tile(np.eye(4), (count, 1, 1))
    return data.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)[:count]


def triangles_of(indices: np.ndarray, mode: int) -> np.ndarray:
    if mode == TRIANGLES:
        return indices.reshape(-1, 3)
    found = np.column_stack([indices[:-2], indices[1:-1], indices[2:]])
    if mode == FAN:
        found[:, 0] = indices[0]
    else:
        found[1::2] = found[1::2, ::-1]
    return found


def paint_of(
    data: GltfData, primitive: Json, attributes: Json, picture_at: Callable[[int, int, bool], Picture | None]
) -> tuple[np.ndarray | None, Picture | None, np.ndarray | None]:
    """The product of the material's factor and the vertex colours, which are linear; its texture; and UVs."""
    painted = attributes["COLOR_0"][:, :3] if "COLOR_0" in attributes else None
    if "material" not in primitive:
        return painted, None, None
    material = data.json["materials"][primitive["material"]]
    if older := extension(material, "KHR_materials_pbrSpecularGlossiness"):
        factor, texture = older.get("diffuseFactor"), older.get("diffuseTexture")
    else:
        surface = material.get("pbrMetallicRoughness", {})
        factor, texture = surface.get("baseColorFactor"), surface.get("baseColorTexture")
    colours = np.array(factor or (1.0, 1.0, 1.0))[:3] * (1 if painted is None else painted)
    if not texture:
        return colours, None, None
    moved, about = extension(texture, "KHR_texture_transform"), data.json["textures"][texture["index"]]
    uv = attributes.get(f"TEXCOORD_{moved.get('texCoord', texture.get('texCoord', 0))}")
    source = (extension(about, "EXT_texture_webp") or about).get("source")
    wrap = data.json["samplers"][about["sampler"]].get("wrapS") if "sampler" in about else REPEAT
    cuts_out = material.get("alphaMode", "OPAQUE") != "OPAQUE"
    if uv is None or source is None or (picture := picture_at(source, wrap, cuts_out)) is None:
        return colours if factor or painted is not None else None, None, None
    cos, sin = np.cos(moved.get("rotation", 0)), np.sin(moved.get("rotation", 0))
    return colours, picture, (uv * moved.get("scale", 1)) @ [[cos, -sin], [sin, cos]] + moved.get("offset", 0)


def picture_of(data: GltfData, source: int, wrap: int, cuts_out: bool) -> Picture | None:
    """None if it is missing, or is of a kind that Pillow can't read, such as KTX2."""
    try:
        about = data.json["images"][source]
        content = data.view(about["bufferView"]) if "bufferView" in about else data.linked(about["uri"])
        image = reduced(Image.open(io.BytesIO(content), formats=FORMATS), cuts_out)
    except (BadInput, KeyError, OSError):
        return None
    return Picture(image, wrap if wrap in (CLAMP, MIRROR) else REPEAT)
