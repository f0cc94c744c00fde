"""Reads a glTF file as a rigged model: its nodes at rest, and its surfaces with the nodes that move them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from core.base.errors import BadInput
from core.base.mesh_files.gltf import (
    TRIANGLES,
    drawn_primitives,
    inverse_binds,
    local_matrix,
    paint_of,
    scene_roots,
    triangles_of,
    world_matrices,
)
from core.base.mesh_files.gltf_data import GltfData, Json

MOST_NODES, MOST_VERTICES, MOST_SHAPE_VERTICES = 2_000, 600_000, 50_000_000
"""The last counts a mesh's vertices once for each of its shapes."""
INFLUENCES = 4
POSED_RAD = np.radians(10)
"""A skeleton with a joint further than this from its bind pose was saved in the middle of an animation."""


@dataclass(frozen=True, eq=False)
class Surface:
    """One primitive at rest, in the file's world."""

    node: int
    primitive: Json
    attributes: Json
    """Its arrays as the file has them."""
    points: np.ndarray
    triangles: np.ndarray
    """[T, 3], anticlockwise from outside."""
    nodes: np.ndarray
    """[V, 4]: those that move each point, the strongest first."""
    weights: np.ndarray
    axes: np.ndarray
    """[V, 3, 3]: what takes a direction of the mesh into the world."""
    is_mirrored: bool
    """Whether that is a mirror image, so that `triangles` run the other way round from the file's."""


class Model:
    """Nodes have the file's own numbers."""

    def __init__(self, data: GltfData) -> None:
        self.data, self.json, nodes = data, data.json, data.json.get("nodes", [])
        if len(nodes) > MOST_NODES:
            raise BadInput(f"it has more than the limit of {MOST_NODES:,} bones and objects")
        self.names = tuple(str(each.get("name") or f"node {at}") for at, each in enumerate(nodes))
        self.parents = _parents(nodes)
        drawn = drawn_primitives(self.json, sorted(world_matrices(self.json, scene_roots(self.json))))
        self._require_room(drawn)
        skins = [self.json["skins"][nodes[node]["skin"]] for node, _ in drawn if "skin" in nodes[node]]
        self.joints = frozenset(joint for skin in skins for joint in skin["joints"])
        tops = {[node, *self.ancestors(node)][-1] for node in (*self.joints, *(node for node, _ in drawn))}
        found = world_matrices(self.json, sorted(tops))
        self.order = tuple(found)
        """The nodes of the trees that hold a mesh or a joint, each after its parent."""
        self.saved = np.array([found.get(at, np.eye(4)) for at in range(len(nodes))]).reshape(-1, 4, 4)
        """[N, 4, 4]: each node in the world, as the file was saved."""
        self.rest = self._bind_pose(max(skins, key=lambda each: len(each["joints"]))) if skins else self.saved
        """The same, but in the bind pose if it was saved in another."""
        self.surfaces = tuple(
            each for each in (self._surface(*each) for each in drawn) if len(each.triangles)
        )
        if not self.surfaces:
            raise BadInput("it has no triangles")
        if not all(np.isfinite(each).all() for each in (self.rest, *(each.points for each in self.surfaces))):
            raise BadInput("its points are not numbers")

    def ancestors(self, node: int) -> list[int]:
        """From its parent to the top."""
        found = []
        while (node := int(self.parents[node])) >= 0:
            found.append(node)
            if len(found) > len(self.parents):
                raise BadInput("its bones hang from each other in a circle")
        return found

    def mesh_of(self, surface: Surface) -> int:
        return int(self.json["nodes"][surface.node]["mesh"])

    def shape_names(self, mesh: int) -> list[str]:
        """glTF has no field for them, but nearly all exporters put them in the extras."""
        about = self.json["meshes"][mesh]
        extras = (each.get("extras") for each in (about, *about["primitives"]))
        names: list[Any] = next(
            (each["targetNames"] for each in extras if isinstance(each, dict) and "targetNames" in each), []
        )
        return [
            str(names[at]) if at < len(names) else f"shape {at}"
            for at in range(len(self.shape_weights(mesh)))
        ]

    def shape_weights(self, mesh: int) -> np.ndarray:
        """Those that it has at rest."""
        about = self.json["meshes"][mesh]
        count = max(len(each.get("targets", ())) for each in about["primitives"])
        return np.array([*about.get("weights", ()), *[0.0] * count][:count], dtype=float)

    def shape(self, surface: Surface, target: int, attribute: str = "POSITION") -> np.ndarray:
        """[V, 3]: what a shape adds to the points, or to the normals, in the world."""
        return np.einsum("vij,vj->vi", surface.axes, self.offsets(surface.primitive, target, attribute))

    def offsets(self, primitive: Json, target: int, attribute: str) -> np.ndarray:
        """[V, 3]: the same in the mesh's own axes."""
        count, targets = self._count(primitive), primitive.get("targets", ())
        if target >= len(targets) or attribute not in targets[target]:
            return np.zeros((count, 3))
        return np.nan_to_num(self.data.accessor(targets[target][attribute]).reshape(count, 3))

    def require_sound(self) -> None:
        """Reads what is otherwise read only as it is drawn or exported, and so raises if it is damaged."""
        for surface in self.surfaces:
            paint_of(self.data, surface.primitive, surface.attributes, lambda *_: None)
            for target, attributes in enumerate(surface.primitive.get("targets", ())):
                for attribute in {"POSITION", "NORMAL"} & set(attributes):
                    self.offsets(surface.primitive, target, attribute)
        textures, samplers = self.json.get("textures", ()), self.json.get("samplers", ())
        uses = [(index, textures) for index in _textures_in(self.json.get("materials", ()))]
        uses += [(each["sampler"], samplers) for each in textures if "sampler" in each]
        if not all(index in range(len(table)) for index, table in uses):
            raise BadInput("one of its materials has a texture that is not in the file")

    def _count(self, primitive: Json) -> int:
        return int(self.json["accessors"][primitive["attributes"]["POSITION"]]["count"])

    def _require_room(self, drawn: list[tuple[int, Json]]) -> None:
        if sum(self._count(each) for _, each in drawn) > MOST_VERTICES:
            raise BadInput(f"it has more than the limit of {MOST_VERTICES:,} vertices")
        if sum(self._count(each) * len(each.get("targets", ())) for _, each in drawn) > MOST_SHAPE_VERTICES:
            raise BadInput(f"its shapes have more than the limit of {MOST_SHAPE_VERTICES:,} vertices in all")

    def _bind_pose(self, skin: Json) -> np.ndarray:
        unbind = inverse_binds(self.data, skin)
        posed = (self.saved[skin["joints"]] @ unbind)[:, :3, :3]
        sizes = np.cbrt(np.linalg.det(posed))
        if not (np.abs(sizes) > 0).all():
            return self.saved
        turns = posed / sizes[:, None, None]
        if np.einsum("jab,ab->j", turns, turns[0]).min() > 1 + 2 * np.cos(POSED_RAD):
            return self.saved
        size = np.median(sizes)
        bound = dict(zip(skin["joints"], np.diag([size, size, size, 1]) @ np.linalg.inv(unbind), strict=True))
        rest = self.saved.copy()
        for node in self.order:
            above = rest[self.parents[node]] if self.parents[node] >= 0 else np.eye(4)
            local = local_matrix(self.json["nodes"][node])
            if node in bound:
                scale, local = parts_of(local)[2], np.linalg.solve(above, bound[node])
                local[:3, :3] = Rotation.from_quat(parts_of(local, scale)[1]).as_matrix() * scale
            rest[node] = above @ local
        return rest

    def _surface(self, node: int, primitive: Json) -> Surface:
        attributes, indices = self.data.primitive(primitive)
        about, points = self.json["nodes"][node], attributes["POSITION"].copy()
        if any(len(each) != len(points) for each in attributes.values()) or indices.max(initial=0) >= len(
            points
        ):
            raise BadInput(f"the mesh {self.names[node][:40]!r} is damaged")
        for target, weight in enumerate(self.shape_weights(about["mesh"])):
            if weight:
                points += weight * self.offsets(primitive, target, "POSITION")
        if "skin" in about and "JOINTS_0" in attributes:
            skin = self.json["skins"][about["skin"]]
            slots, weights = (each[:, :INFLUENCES] for each in influences(attributes))
            weights = weights / weights.sum(axis=1, keepdims=True)
            nodes, matrices = (
                np.array(skin["joints"])[slots],
                self.rest[skin["joints"]] @ inverse_binds(self.data, skin),
            )
            matrix = sum(weights[:, at, None, None] * matrices[slots[:, at], :3] for at in range(INFLUENCES))
        else:
            nodes, weights = (
                np.full((len(points), INFLUENCES), node),
                np.eye(1, INFLUENCES).repeat(len(points), 0),
            )
            matrix = np.broadcast_to(self.rest[node, :3], (len(points), 3, 4))
        axes, triangles = np.asarray(matrix)[..., :3], triangles_of(indices, primitive.get("mode", TRIANGLES))
        points = np.einsum("vij,vj->vi", axes, points) + np.asarray(matrix)[..., 3]
        is_mirrored = np.median(np.linalg.det(axes[:: len(axes) // 16 + 1])) < 0
        triangles = triangles[:, ::-1] if is_mirrored else triangles
        return Surface(
            node,
            primitive,
            attributes,
            points,
            triangles,
            nodes,
            weights,
            axes.astype("f4"),
            bool(is_mirrored),
        )


def influences(attributes: Json) -> tuple[np.ndarray, np.ndarray]:
    """The joints of a skin that move each vertex [V, 4 or 8 or …], the strongest first, and their weights.

    The weights sum to 1, and a slot with none names joint 0. An unweighted vertex goes with its first joint.
    """
    sets = [at for at in range(8) if f"JOINTS_{at}" in attributes and f"WEIGHTS_{at}" in attributes]
    joints, weights = (
        np.hstack([attributes[f"{kind}_{at}"] for at in sets]) for kind in ("JOINTS", "WEIGHTS")
    )
    weights = np.nan_to_num(weights).clip(0)
    weights[weights.sum(axis=1) == 0, 0] = 1
    for later in range(1, joints.shape[1]):
        for earlier in range(later):
            repeated = weights[:, later] * (joints[:, later] == joints[:, earlier])
            weights[:, earlier] += repeated
            weights[:, later] -= repeated
    order = np.argsort(-weights, axis=1, kind="stable")
    joints, weights = (np.take_along_axis(each, order, axis=1) for each in (joints, weights))
    return np.where(weights > 0, joints, 0).astype(int), weights / weights.sum(axis=1, keepdims=True)


def parts_of(
    matrices: np.ndarray, like: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The translation, quaternion and scale of matrices [..., 4, 4]. The scale has the signs of `like`."""
    axes = matrices[..., :3, :3]
    signs = (
        np.where(np.linalg.det(axes) < 0, -1.0, 1.0)[..., None]
        if like is None
        else np.where(like < 0, -1.0, 1.0)
    )
    scale = np.maximum(np.linalg.norm(axes, axis=-2), 1e-12) * signs
    left, _, right = np.linalg.svd(axes / scale[..., None, :])
    left[..., 2] *= np.linalg.det(left @ right)[..., None]
    return matrices[..., :3, 3], Rotation.from_matrix(left @ right).as_quat(), scale


def _textures_in(value: Any) -> Iterator[int]:
    """The numbers of the textures in any part of the materials."""
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        if str(key).endswith("Texture") and isinstance(each, dict) and "index" in each:
            yield each["index"]
        elif isinstance(each, dict) and key != "extras":
            yield from _textures_in(each)


def _parents(nodes: list[Json]) -> np.ndarray:
    parents = np.full(len(nodes), -1)
    for at, node in enumerate(nodes):
        for child in node.get("children", ()):
            if child < 0 or parents[child] >= 0:
                raise BadInput("one of its bones has two parents")
            parents[child] = at
    return parents
