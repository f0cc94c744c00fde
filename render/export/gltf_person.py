"""One of director's people in glTF: a path node, a skeleton and a skinned mesh, and the keys on them."""

import numpy as np
import pygltflib as gl

from core.body.rotations import Y, apply, inverse, to_quaternion
from core.body.skeleton import BONES, PARENTS, Array
from grammars.vocabulary import ARKIT_SHAPES
from render.export.cloth_bones import AXES, ClothBones
from render.export.gltf_data import UNLIT, Document, appended, index_kind
from render.export.move_keys import Keys
from render.export.reel import Role, Stretch
from render.export.rig import Y_UP, Rig, of_parents, reframed, standing, unbroken
from render.light import FINISHES, Finish
from render.people.figure import dress
from render.people.parts import Part
from render.people.secondary_motion import with_gaze

DARKEST = 1e-6


class Person:
    """In a scene, each node's name starts with theirs. If they are `alone`, the path is their root bone."""

    scale = 1.0

    def __init__(self, document: Document, role: Role, alone: bool) -> None:
        gltf, figure, prefix = document.gltf, dress(role.body), "" if alone else f"{role.name}:"
        self._rig, self._cloth = rig, cloth = Rig(role.body), ClothBones(figure, role.body)
        self.root = document.node(path := gl.Node(name=f"{prefix}path"))
        if not alone:
            path.translation, path.rotation = (each[0].tolist() for each in _travel(role.opening.path))
        self._joints = joints = _add_skeleton(document, rig, prefix) + _add_cloth(
            document, rig, cloth, prefix
        )
        path.children = joints[:1]
        gltf.nodes[joints[0]].children += joints[len(BONES) :]
        unbind = _inverse_bind_matrices(rig, cloth)
        skin = gl.Skin(
            name=role.name,
            joints=[*joints, self.root] if alone else joints,
            skeleton=self.root if alone else joints[0],
            inverseBindMatrices=document.array(np.r_[unbind, [np.eye(4)]] if alone else unbind),
        )
        unlit = FINISHES.get(role.body.look.style, Finish()).flatness == 1
        mesh = gl.Mesh(
            name=role.name,
            primitives=[_primitive(document, part, role.name, unlit) for part in standing(figure)],
            weights=[0.0] * len(ARKIT_SHAPES),
            extras={"targetNames": list(ARKIT_SHAPES)},
        )
        # Alone, someone called "head" would otherwise share a name with a bone.
        name = f"{role.name} body" if alone else role.name
        self._mesh = document.node(
            gl.Node(name=name, mesh=appended(gltf.meshes, mesh), skin=appended(gltf.skins, skin))
        )
        # A skinned mesh ignores its own node's place, so it belongs at the top of the scene.
        self.tops = [self.root, self._mesh]

    def keys(self, stretch: Stretch, root_motion: bool) -> Keys:
        """Ask for each move in turn."""
        rig, joints, clip = self._rig, self._joints, stretch.travelling(root_motion)
        places, turns = _travel(clip.path)
        keys: Keys = {(self.root, "translation"): places, (self.root, "rotation"): turns}
        keys[joints[0], "translation"] = clip.pelvis @ Y_UP.T
        rotations = reframed(inverse(of_parents(rig.axes, Y_UP.T)), clip.rotations, rig.axes)
        keys |= {(joint, "rotation"): rotations[:, bone] for bone, joint in enumerate(joints[: len(BONES)])}
        places, turns = self._cloth.swing(stretch, rig.rest[0])
        for index, joint in enumerate(joints[len(BONES) :]):
            keys[joint, "translation"] = (places[:, index] - rig.heads[0]) @ rig.rest[0]
            keys[joint, "rotation"] = turns[:, index]
        return keys | {(self._mesh, "weights"): with_gaze(clip, clip.face)}


def _travel(path: Array) -> tuple[Array, Array]:
    """The places [F, 3] and quaternions [F, 4] of a path across the floor."""
    half_heading = path[:, 2:] / 2
    return (path * [1, 1, 0]) @ Y_UP.T, unbroken(np.hstack([np.sin(half_heading) * Y, np.cos(half_heading)]))


def _add_skeleton(document: Document, rig: Rig, prefix: str) -> list[int]:
    into_parent = inverse(of_parents(rig.rest, Y_UP.T))
    offsets = apply(into_parent, rig.heads - np.vstack([np.zeros(3), rig.heads[PARENTS[1:]]]))
    turns = to_quaternion(into_parent @ rig.rest)
    joints = [
        document.node(gl.Node(name=f"{prefix}{bone}", translation=offset.tolist(), rotation=turn.tolist()))
        for bone, offset, turn in zip(BONES, offsets, turns, strict=True)
    ]
    for joint, parent in zip(joints[1:], PARENTS[1:], strict=True):
        document.gltf.nodes[joints[parent]].children.append(joint)
    return joints


def _add_cloth(document: Document, rig: Rig, cloth: ClothBones, prefix: str) -> list[int]:
    offsets, rest = (cloth.heads - rig.heads[0]) @ rig.rest[0], to_quaternion(rig.rest[0].T @ AXES).tolist()
    return [
        document.node(gl.Node(name=f"{prefix}{bone}", translation=offset.tolist(), rotation=rest))
        for bone, offset in zip(cloth.names, offsets, strict=True)
    ]


def _inverse_bind_matrices(rig: Rig, cloth: ClothBones) -> Array:
    """[bones, 4, 4], column by column as glTF stores them."""
    rest, heads = np.r_[rig.rest, np.tile(AXES, (len(cloth.names), 1, 1))], np.r_[rig.heads, cloth.heads]
    matrices = np.tile(np.eye(4), (len(heads), 1, 1))
    matrices[:, :3, :3] = Y_UP @ rest
    matrices[:, 3, :3] = -apply(inverse(rest), heads)
    return matrices


def _primitive(document: Document, part: Part, name: str, unlit: bool) -> gl.Primitive:
    # The material takes what it can of the colour, for viewers that ignore the vertices' colours.
    colour = np.maximum(part.colours.max(axis=0), DARKEST)
    surface = gl.PbrMetallicRoughness(
        baseColorFactor=[*colour.tolist(), 1.0], metallicFactor=0.0, roughnessFactor=part.roughness
    )
    material = gl.Material(name=f"{name} {part.name}", pbrMetallicRoughness=surface, doubleSided=True)
    if unlit:
        material.extensions = {document.using(UNLIT): {}}
    attributes = gl.Attributes(
        POSITION=document.array(part.vertices @ Y_UP.T, target=gl.ARRAY_BUFFER, bounded=True),
        NORMAL=document.array(part.normals @ Y_UP.T, target=gl.ARRAY_BUFFER),
        COLOR_0=document.array(part.colours / colour, target=gl.ARRAY_BUFFER),
        JOINTS_0=document.array(part.bones, "u1" if part.bones.max() < 256 else "u2", gl.ARRAY_BUFFER),
        WEIGHTS_0=document.array(part.weights, target=gl.ARRAY_BUFFER),
    )
    return gl.Primitive(
        attributes=attributes,
        indices=document.array(
            part.triangles.ravel(), index_kind(len(part.vertices)), gl.ELEMENT_ARRAY_BUFFER
        ),
        material=appended(document.gltf.materials, material),
        targets=_targets(document, part),
    )


def _targets(document: Document, part: Part) -> list[dict[str, int]]:
    """All 52, as a mesh's parts must have the same shapes. Those that leave it still share one accessor."""
    count = len(part.vertices)
    still = document.sparse(count, [], []) if len(part.shapes) < len(ARKIT_SHAPES) else -1
    targets = {name: {"POSITION": still, "NORMAL": still} for name in ARKIT_SHAPES}
    for name, shape in part.shapes.items():
        targets[name] = {
            "POSITION": document.sparse(count, shape.vertices, shape.offsets @ Y_UP.T),
            "NORMAL": document.sparse(count, shape.vertices, shape.normals @ Y_UP.T),
        }
    return list(targets.values())
