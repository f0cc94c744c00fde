"""Reads the scene of a .glb or .gltf file as still triangles, with their colours and textures.

trimesh's reader is not used: it has no meshopt, quantization, skins or texture transforms, and it rounds
linear colours to eight bits, which spoils the dark ones.
"""

import io
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from core.base.errors import BadInput
from core.base.mesh_files.gltf_data import DRACO, MESHOPT, GltfData, Json, extension
from core.base.mesh_files.parts import MOST_TRIANGLES, TOO_MANY, Part
from core.base.mesh_files.textures import CLAMP, MIRROR, REPEAT, Picture, reduced

TRIANGLES, STRIP, FAN = 4, 5, 6
UNDERSTOOD = (DRACO, *MESHOPT, "KHR_mesh_quantization")
HARMLESS = ("KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_")
"""Extensions with these prefixes leave the shape as it is."""
INSTANCING = "EXT_mesh_gpu_instancing"


def read_gltf(file: Path) -> list[Part]:
    """A skinned mesh is posed as its joints are. Points and lines are left out."""
    data = GltfData(file)
    needed = [
        *data.json.get("extensionsRequired", ()),
        *{INSTANCING} & {*data.json.get("extensionsUsed", ())},
    ]
    for name in needed:
        if name not in UNDERSTOOD and not name.startswith(HARMLESS):
            raise BadInput(f"it needs the glTF extension {name[:60]}; export it without that")
    nodes, matrices = data.json.get("nodes", []), _world_matrices(data.json)
    drawn = [
        (index, primitive)
        for index in matrices
        if "mesh" in nodes[index]
        for primitive in data.json["meshes"][nodes[index]["mesh"]]["primitives"]
        if primitive.get("mode", TRIANGLES) >= TRIANGLES and "POSITION" in primitive["attributes"]
    ]
    counted = (each.get("indices", each["attributes"]["POSITION"]) for _, each in drawn)
    if sum(data.json["accessors"][each]["count"] for each in counted) > 3 * MOST_TRIANGLES:
        raise BadInput(TOO_MANY)
    parts, picture = [], cache(partial(_picture, data))
    for index, primitive in drawn:
        attributes, indices = data.primitive(primitive)
        triangles = _triangles(indices, primitive.get("mode", TRIANGLES))
        paint, matrix = _paint(data, primitive, attributes, picture), matrices[index]
        if "skin" in nodes[index] and "JOINTS_0" in attributes:
            matrix = _skinned(data, data.json["skins"][nodes[index]["skin"]], attributes, matrices)
        points = (
            np.einsum("...ij,...j->...i", matrix[..., :3, :3], attributes["POSITION"]) + matrix[..., :3, 3]
        )
        mirrored = np.median(np.linalg.det(matrix[..., :3, :3])) < 0
        parts.append(Part(points, triangles[:, ::-1] if mirrored else triangles, *paint))
    return parts


def _world_matrices(tree: Json) -> dict[int, np.ndarray]:
    """By index, for each node of the file's main scene."""
    nodes = tree.get("nodes", [])
    if tree.get("scenes"):
        roots = tree["scenes"][tree.get("scene", 0)].get("nodes", [])
    else:
        roots = sorted({*range(len(nodes))} - {child for each in nodes for child in each.get("children", ())})
    found: dict[int, np.ndarray] = {}
    waiting = [(index, np.eye(4)) for index in roots]
    while waiting:
        index, above = waiting.pop()
        if index not in found:
            found[index] = above @ _local_matrix(nodes[index])
            waiting += [(child, found[index]) for child in nodes[index].get("children", ())]
    return found


def _local_matrix(node: Json) -> np.ndarray:
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    matrix, turn = np.eye(4), Rotation.from_quat(node.get("rotation", (0, 0, 0, 1))).as_matrix()
    matrix[:3, :3], matrix[:3, 3] = turn * node.get("scale", 1), node.get("translation", 0)
    return matrix


def _skinned(data: GltfData, skin: Json, attributes: Json, matrices: Mapping[int, np.ndarray]) -> np.ndarray:
    """[V, 4, 4]: each vertex's matrix into the world. In a quantized file this also holds the scale."""
    joints = np.array([matrices[each] for each in skin["joints"]])
    if "inverseBindMatrices" in skin:
        joints = (
            joints
            @ data.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)[: len(joints)]
        )
    weights = attributes["WEIGHTS_0"] / np.maximum(attributes["WEIGHTS_0"].sum(axis=1, keepdims=True), 1e-9)
    return np.einsum("vw,vwij->vij", weights, joints[attributes["JOINTS_0"].astype(int)])


def _triangles(indices: np.ndarray, mode: int) -> np.ndarray:
    if mode == TRIANGLES:
        return indices.reshape(-1, 3)
    found = np.column_stack([indices[:-2], indices[1:-1], indices[2:]])
    if mode == FAN:
        found[:, 0] = indices[0]
    else:
        found[1::2] = found[1::2, ::-1]
    return found


def _paint(
    data: GltfData, primitive: Json, attributes: Json, picture_of: Callable[[int, int, bool], Picture | None]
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
    if uv is None or source is None or (picture := picture_of(source, wrap, cuts_out)) is None:
        return colours if factor or painted is not None else None, None, None
    cos, sin = np.cos(moved.get("rotation", 0)), np.sin(moved.get("rotation", 0))
    return colours, picture, (uv * moved.get("scale", 1)) @ [[cos, -sin], [sin, cos]] + moved.get("offset", 0)


def _picture(data: GltfData, source: int, wrap: int, cuts_out: bool) -> Picture | None:
    """None if it is missing, or is of a kind that Pillow can't read, such as KTX2."""
    try:
        about = data.json["images"][source]
        content = data.view(about["bufferView"]) if "bufferView" in about else data.linked(about["uri"])
        image = reduced(Image.open(io.BytesIO(content)), cuts_out)
    except (BadInput, KeyError, OSError):
        return None
    return Picture(image, wrap if wrap in (CLAMP, MIRROR) else REPEAT)
