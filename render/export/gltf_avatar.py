"""A user's character in a .glb: a copy of its nodes, skins, meshes and materials, and keys on those nodes."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pygltflib as gl

from core.base.mesh_files.gltf import inverse_binds, local_matrix
from core.base.mesh_files.gltf_data import Json
from core.base.mesh_files.gltf_model import Surface, influences, parts_of
from core.body.avatar import vrm
from core.body.avatar.loading import RiggedModel
from core.body.rotations import X, length, unit
from core.body.skeleton import Array
from render.avatars.nodes import node_keys
from render.export.gltf_data import Document, appended, index_kind
from render.export.move_keys import Keys
from render.export.reel import Stretch

KEPT_EXTENSIONS = ("KHR_materials_", "KHR_texture_transform", "VRMC_materials_")
"""Of materials. These name nothing in their file but textures."""


class AvatarCopy:
    """Its nodes keep their names and their transforms, under one `root` that is named for the character.

    The root scales the model to metres. Meshes are written uncompressed, so that any reader takes them.
    """

    def __init__(self, document: Document, rig: RiggedModel, name: str) -> None:
        self._document, self._rig, self._model, gltf = document, rig, rig.model, document.gltf
        self._material, self._texture, self._image = (
            cache(self._add_material),
            cache(self._add_texture),
            cache(self._add_image),
        )
        model, skin_of, meshes = rig.model, cache(self._add_skin), dict[tuple[int, bool], int]()
        self.nodes = {
            node: document.node(_node(model.names[node], model.json["nodes"][node]))
            for node in sorted(model.order)
        }
        """By their numbers in the character's own file."""
        tops = [copy for node, copy in self.nodes.items() if model.parents[node] < 0]
        self.root = document.node(gl.Node(name=name, children=tops))
        self._mesh_nodes: dict[int, list[int]] = {}
        for node, copy in self.nodes.items():
            about, surfaces = model.json["nodes"][node], [each for each in rig.surfaces if each.node == node]
            gltf.nodes[copy].children = [self.nodes[each] for each in about.get("children", ())]
            if surfaces:
                is_skinned = "skin" in about and all("JOINTS_0" in each.attributes for each in surfaces)
                if (key := (about["mesh"], is_skinned)) not in meshes:
                    meshes[key] = self._add_mesh(about["mesh"], surfaces, is_skinned)
                gltf.nodes[copy].mesh, gltf.nodes[copy].skin = (
                    meshes[key],
                    skin_of(about["skin"]) if is_skinned else None,
                )
                self._mesh_nodes.setdefault(about["mesh"], []).append(copy)
        self.tops, self.scale = [self.root], rig.scale
        if abs(rig.scale - 1) > 1e-9:
            gltf.nodes[self.root].scale = [rig.scale] * 3
        if licence := vrm.licence(model.json):
            gltf.nodes[self.root].extras = {"licence": licence}

    def keys(self, stretch: Stretch, root_motion: bool) -> Keys:
        own, keys = node_keys(stretch.travelling(root_motion)), Keys()
        for node, turns in own.turns.items():
            keys[self.nodes[node], "translation"] = own.places[node]
            keys[self.nodes[node], "rotation"] = turns
        for mesh, weights in own.weights.items():
            keys |= {(node, "weights"): weights for node in self._mesh_nodes.get(mesh, ())}
        return keys

    def _add_skin(self, index: int) -> int:
        model = self._model
        about = model.json["skins"][index]
        joints, unbind = about["joints"], inverse_binds(model.data, about).copy()
        unbind[:, 3] = 0, 0, 0, 1
        skin = gl.Skin(name=about.get("name"), joints=[self.nodes[each] for each in joints])
        skin.inverseBindMatrices = self._document.array(unbind.swapaxes(1, 2))
        # Blender reckons the bind pose from the skeleton's root, or else from the scene's. An action fits the
        # original only if both files give it the same one.
        if all(about.get("skeleton") in (each, *model.ancestors(each)) for each in joints):
            skin.skeleton = self.nodes[about["skeleton"]]
        elif (model.parents[joints] < 0).any():
            skin.skeleton = self.root
        return appended(self._document.gltf.skins, skin)

    def _add_mesh(self, index: int, surfaces: list[Surface], is_skinned: bool) -> int:
        names = self._model.shape_names(index)
        mesh = gl.Mesh(
            name=self._model.json["meshes"][index].get("name"),
            primitives=[self._primitive(each, len(names), is_skinned) for each in surfaces],
            weights=self._model.shape_weights(index).tolist(),
            extras={"targetNames": names} if names else {},
        )
        return appended(self._document.gltf.meshes, mesh)

    def _primitive(self, surface: Surface, shapes: int, is_skinned: bool) -> gl.Primitive:
        document, about, count = self._document, surface.primitive, len(surface.points)
        attributes = {
            name: document.array(
                values, "u2" if name.startswith("JOINTS") else "f4", gl.ARRAY_BUFFER, name == "POSITION"
            )
            for name, values in _attributes(surface.attributes, is_skinned)
        }
        moved = [
            each
            for each in ("POSITION", "NORMAL")
            if each == "POSITION"
            or (each in attributes and any(each in target for target in about.get("targets", ())))
        ]
        targets = [
            {each: self._sparse(self._model.offsets(about, at, each)) for each in moved}
            for at in range(shapes)
        ]
        triangles = surface.triangles[:, ::-1] if surface.is_mirrored else surface.triangles
        return gl.Primitive(
            attributes=gl.Attributes(**attributes),
            indices=document.array(triangles.ravel(), index_kind(count), gl.ELEMENT_ARRAY_BUFFER),
            material=self._material(about["material"]) if "material" in about else None,
            targets=targets,
        )

    def _sparse(self, offsets: Array) -> int:
        rows = np.flatnonzero(offsets.any(axis=1))
        return self._document.sparse(len(offsets), rows, offsets[rows])

    def _add_material(self, index: int) -> int:
        return appended(self._document.gltf.materials, self._copied(self._model.json["materials"][index]))

    def _copied(self, value: Any) -> Any:
        """A part of a material, with its textures numbered as here. One with no image is left out."""
        if not isinstance(value, dict):
            return value
        copy = {}
        for key, each in value.items():
            if key == "extensions":
                kept = (name for name in each if name.startswith(KEPT_EXTENSIONS))
                copy[key] = {self._document.using(name): self._copied(each[name]) for name in kept}
            elif key.endswith("Texture") and isinstance(each, dict) and "index" in each:
                if "source" in self._model.json["textures"][each["index"]]:
                    copy[key] = self._copied(each) | {"index": self._texture(each["index"])}
            elif key != "extras":
                copy[key] = self._copied(each)
        return copy

    def _add_texture(self, index: int) -> int:
        about, gltf = self._model.json["textures"][index], self._document.gltf
        texture = gl.Texture(name=about.get("name"), source=self._image(about["source"]))
        if "sampler" in about:
            sampler = self._model.json["samplers"][about["sampler"]]
            settings = {
                key: sampler[key] for key in ("magFilter", "minFilter", "wrapS", "wrapT") if key in sampler
            }
            texture.sampler = appended(gltf.samplers, gl.Sampler(**settings))
        return appended(gltf.textures, texture)

    def _add_image(self, index: int) -> int:
        about = self._model.json["images"][index]
        return self._document.image(
            self._model.data.view(about["bufferView"]), about["mimeType"], about.get("name")
        )


def _node(name: str, about: Json) -> gl.Node:
    """Only a node with no matrix can be animated."""
    if "matrix" in about:
        place, turn, scale = (each.tolist() for each in parts_of(local_matrix(about)))
        return gl.Node(name=name, translation=place, rotation=turn, scale=scale)
    turn = unit(np.array(about["rotation"], dtype=float)).tolist() if "rotation" in about else None
    return gl.Node(name=name, translation=about.get("translation"), rotation=turn, scale=about.get("scale"))


def _attributes(attributes: Json, is_skinned: bool) -> Iterator[tuple[str, Array]]:
    """As the specification wants them, which not every exporter sees to."""
    for name, values in attributes.items():
        values = np.nan_to_num(values)
        if name in ("NORMAL", "TANGENT"):
            directions = np.where(length(values[:, :3])[:, None] > 1e-6, unit(values[:, :3]), X)
            yield name, np.c_[directions, np.where(values[:, 3:] < 0, -1, 1)]
        elif name.startswith(("POSITION", "TEXCOORD_", "COLOR_")):
            yield name, values.clip(0, 1) if name.startswith("COLOR_") else values
    if is_skinned:
        joints, weights = influences(attributes)
        for first in range(0, joints.shape[1], 4):
            yield f"JOINTS_{first // 4}", joints[:, first : first + 4]
            yield f"WEIGHTS_{first // 4}", weights[:, first : first + 4]
