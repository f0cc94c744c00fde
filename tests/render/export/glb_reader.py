"""Plays a .glb from the glTF specification alone, sharing no code with the exporter."""

import json
import struct
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation

TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def z_up(points):
    return np.stack([points[..., 0], -points[..., 2], points[..., 1]], axis=-1)


class Glb:
    def __init__(self, file, clip=None):
        """Plays the file's only animation, or the one with that number."""
        data = file.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json, self.binary = json.loads(data[20 : 20 + length]), data[28 + length :]
        self.nodes, self.skins = self.json["nodes"], self.json["skins"]
        self.parents = {c: i for i, node in enumerate(self.nodes) for c in node.get("children", ())}
        (self.animation,) = self.json["animations"] if clip is None else [self.json["animations"][clip]]
        self.times, self._worlds = self.array(self.animation["samplers"][0]["input"])[:, 0], {}

    def _numbers(self, place, kind, count):
        start = self.json["bufferViews"][place["bufferView"]].get("byteOffset", 0) + place.get(
            "byteOffset", 0
        )
        return np.frombuffer(self.binary, TYPES[kind], count, start)

    def array(self, index):
        accessor = self.json["accessors"][index]
        kind, width = accessor["componentType"], WIDTHS[accessor["type"]]
        values = np.zeros((accessor["count"], width), TYPES[kind])
        if "bufferView" in accessor:
            values[:] = self._numbers(accessor, kind, values.size).reshape(-1, width)
        if sparse := accessor.get("sparse"):
            rows = self._numbers(sparse["indices"], sparse["indices"]["componentType"], sparse["count"])
            values[rows] = self._numbers(sparse["values"], kind, len(rows) * width).reshape(-1, width)
        return values

    def _held(self, sampler):
        """A value for every frame. A track that is shorter holds its first and its last."""
        times = self.array(sampler["input"])[:, 0]
        rows = np.searchsorted(times, self.times).clip(max=len(times) - 1)
        return self.array(sampler["output"]).reshape(len(times), -1)[rows]

    @cached_property
    def tracks(self):
        """[F, N] by (node, property)."""
        outputs = [self._held(each) for each in self.animation["samplers"]]
        channels = self.animation["channels"]
        return {
            (each["target"]["node"], each["target"]["path"]): outputs[each["sampler"]] for each in channels
        }

    def world(self, node, animated=True):
        """[F, 4, 4]"""

        def value(name, default):
            still = np.tile(self.nodes[node].get(name, default), (len(self.times), 1))
            return np.array(self.tracks.get((node, name), still) if animated else still, dtype=float)

        if (node, animated) not in self._worlds:
            local = np.tile(np.eye(4), (len(self.times), 1, 1))
            turn = Rotation.from_quat(value("rotation", [0, 0, 0, 1])).as_matrix()
            local[:, :3, :3] = turn * value("scale", [1, 1, 1])[:, None]
            local[:, :3, 3] = value("translation", [0, 0, 0])
            above = self.world(self.parents[node], animated) if node in self.parents else np.eye(4)
            self._worlds[node, animated] = above @ local
        return self._worlds[node, animated]

    def joints(self, skin):
        """[F, 3] with Z up, by the end of the node's name."""
        return {
            self.nodes[node]["name"].rpartition(":")[2]: z_up(self.world(node)[:, :3, 3])
            for node in self.skins[skin]["joints"]
        }

    def skin_matrices(self, skin, animated=True):
        """[F, B, 4, 4]"""
        unbind = self.array(self.skins[skin]["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
        return np.stack([self.world(node, animated) for node in self.skins[skin]["joints"]], axis=1) @ unbind

    def mesh_node(self, skin):
        (node,) = (index for index, node in enumerate(self.nodes) if node.get("skin") == skin)
        return node

    def mesh(self, skin):
        return self.json["meshes"][self.nodes[self.mesh_node(skin)]["mesh"]]

    def skinned(self, skin, primitive, frames=slice(None), rows=slice(None)):
        """[F, V, 3] with Z up: a primitive's vertices, morphed and then skinned."""
        points, bones, weights = (
            self.array(primitive["attributes"][name])[rows] for name in ("POSITION", "JOINTS_0", "WEIGHTS_0")
        )
        shapes = np.stack([self.array(target["POSITION"])[rows] for target in primitive["targets"]])
        points = points + np.tensordot(self.tracks[self.mesh_node(skin), "weights"][frames], shapes, 1)
        matrices = np.einsum("vk,fvkij->fvij", weights, self.skin_matrices(skin)[frames][:, bones, :3])
        return z_up(np.einsum("fvij,fvj->fvi", matrices[..., :3], points) + matrices[..., 3])
