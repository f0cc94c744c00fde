"""Packs a glTF file and all that it names into one .glb, without its animations."""

import copy
import io
import json
import struct
from collections.abc import Iterator
from typing import Any

from PIL import Image

from core.base.errors import BadInput
from core.base.mesh_files.gltf import scene_roots
from core.base.mesh_files.gltf_data import DRACO, MESHOPT, GltfData, Json, extension
from core.base.mesh_files.parts import MOST_BYTES
from core.base.mesh_files.textures import FORMATS, MOST_TEXTURES

LONGEST_IMAGE_SIDE = 8192
MISSING = "missingTextures"
"""The key, in the extras of a packed file's scene, of the images that could not be read, one to a line."""
_REBUILT = ("animations", "accessors", "bufferViews", "buffers", "images")
_IMAGE_EXTENSIONS = ("EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu", "MSFT_texture_dds")
_TOO_BIG = f"unpacked, it is over the limit of {MOST_BYTES // 1_000_000} MB"


def packed_glb(data: GltfData) -> bytes:
    """Its nodes, meshes, skins and materials keep their numbers. Its images become PNG or JPEG."""
    tree: dict[str, Any] = copy.deepcopy({k: v for k, v in data.json.items() if k not in _REBUILT})
    binary, views, accessors = bytearray(), list[Json](), list[Json]()
    new_views, new_accessors = dict[int, int](), dict[int, int]()

    def add(content: bytes, **about: Any) -> int:
        if len(binary) + len(content) > MOST_BYTES:
            raise BadInput(_TOO_BIG)
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(content), **about})
        binary.extend(content + bytes(-len(content) % 4))
        return len(views) - 1

    def move_view(owner: Any) -> None:
        if (old := owner.get("bufferView")) is not None:
            about = {k: v for k, v in data.json["bufferViews"][old].items() if k in ("byteStride", "target")}
            owner["bufferView"] = new_views[old] = (
                new_views[old] if old in new_views else add(data.view(old), **about)
            )

    for owner, key in _accessor_uses(tree):
        if (old := owner[key]) not in new_accessors:
            new_accessors[old] = len(accessors)
            accessors.append(accessor := copy.deepcopy(data.json["accessors"][old]))
            sparse = accessor.get("sparse", {})
            for each in (accessor, sparse.get("indices", {}), sparse.get("values", {})):
                move_view(each)
        owner[key] = new_accessors[old]
    for primitive in _primitives(tree):
        move_view(extension(primitive, DRACO))
    pictures, missing = _pictures(data, tree)
    tree["images"] = [
        {"name": name, "mimeType": kind, "bufferView": add(content)} for name, kind, content in pictures
    ]
    for key in ("extensionsUsed", "extensionsRequired"):
        tree[key] = [each for each in tree.get(key, ()) if each not in (*MESHOPT, *_IMAGE_EXTENSIONS)]
    tree |= {"accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": len(binary)}]}
    if missing:
        scene = tree.setdefault("scenes", [{"nodes": scene_roots(data.json)}])[tree.get("scene", 0)]
        scene["extras"] = {MISSING: "\n".join([*missing_textures(data.json), *missing])}
    text = json.dumps({k: v for k, v in tree.items() if v != []}, sort_keys=True, allow_nan=False).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    return header + text + struct.pack("<I4s", len(binary), b"BIN") + binary


def missing_textures(tree: Json) -> list[str]:
    extras = (tree.get("scenes") or [{}])[tree.get("scene", 0)].get("extras")
    return str(extras.get(MISSING, "")).splitlines() if isinstance(extras, dict) else []


def _primitives(tree: Json) -> list[Any]:
    return [primitive for mesh in tree.get("meshes", ()) for primitive in mesh["primitives"]]


def _accessor_uses(tree: Json) -> Iterator[tuple[Any, str]]:
    """Each object of the meshes and skins that holds an accessor's number, and its key there."""
    for primitive in _primitives(tree):
        for owner in (primitive["attributes"], *primitive.get("targets", ())):
            yield from ((owner, key) for key in sorted(owner))
        if "indices" in primitive:
            yield primitive, "indices"
    yield from (
        (skin, "inverseBindMatrices") for skin in tree.get("skins", ()) if "inverseBindMatrices" in skin
    )


def _pictures(data: GltfData, tree: Json) -> tuple[list[tuple[str, str, bytes]], list[str]]:
    """The name, type and file of each image that a texture has, and the names of those that can't be read.

    The textures of `tree` are numbered to match.
    """
    pictures, missing, numbers = list[tuple[str, str, bytes]](), list[str](), dict[int, int | None]()
    for texture in tree.get("textures", ()):
        source = texture.pop("source", extension(texture, *_IMAGE_EXTENSIONS).get("source"))
        texture.pop("extensions", None)
        if source is not None and source not in numbers:
            if len(numbers) >= MOST_TEXTURES:
                raise BadInput(f"it has more than the limit of {MOST_TEXTURES} textures")
            about = data.json["images"][source]
            uri = str(about.get("uri", "data:"))
            name = str(about.get("name") or f"image {source}") if uri.startswith("data:") else uri
            if found := _image(data, about, name):
                pictures.append((str(about.get("name") or f"image {source}"), *found))
                if sum(len(content) for *_, content in pictures) > MOST_BYTES:
                    raise BadInput(_TOO_BIG)
            else:
                missing.append(name.replace("\\", "/").rpartition("/")[2][:80])
            numbers[source] = len(pictures) - 1 if found else None
        if source is not None and numbers[source] is not None:
            texture["source"] = numbers[source]
    return pictures, missing


def _image(data: GltfData, about: Json, name: str) -> tuple[str, bytes] | None:
    """Its MIME type and its file. None if it is missing, or is of a kind that can't be read, such as KTX2."""
    too_large = BadInput(f"{name[:80]} is over the limit of {LONGEST_IMAGE_SIDE:,} pixels a side")
    try:
        content = data.view(about["bufferView"]) if "bufferView" in about else data.linked(about["uri"])
        image = Image.open(io.BytesIO(content), formats=FORMATS)
        if max(image.size) <= LONGEST_IMAGE_SIDE:
            image.load()
    except Image.DecompressionBombError:
        raise too_large from None
    except (BadInput, KeyError, OSError, SyntaxError):
        return None
    if max(image.size) > LONGEST_IMAGE_SIDE:
        raise too_large
    if image.format in ("PNG", "JPEG"):
        return f"image/{image.format.lower()}", content
    is_lossy = image.format == "WEBP" and image.mode == "RGB" and b"VP8L" not in content[:64]
    kind, stream = "jpeg" if is_lossy else "png", io.BytesIO()
    plain = image.convert("RGBA" if image.has_transparency_data else "RGB")
    plain.save(stream, kind, quality=95, subsampling=0, compress_level=3)
    return f"image/{kind}", stream.getvalue()
