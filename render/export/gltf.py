"""Binary glTF: a path node, a skeleton and a skinned mesh for each person, the stage, and one animation."""

import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pygltflib as gl

from core.base.errors import stop_if
from core.body.rotations import Y, apply, inverse, to_quaternion
from core.body.skeleton import BONES, PARENTS, Array
from grammars.vocabulary import ARKIT_SHAPES
from render.avatars.drive import rigged
from render.export.cloth_bones import AXES, ClothBones
from render.export.gltf_avatar import AvatarCopy
from render.export.gltf_data import UNLIT, Document, Timeline, appended, index_kind
from render.export.gltf_stage import add_stage
from render.export.reel import Reel, Role
from render.export.rig import Y_UP, Rig, of_parents, reframed, standing, unbroken
from render.export.stage_tracks import stagecraft
from render.light import FINISHES, Finish
from render.people.figure import dress
from render.people.parts import Part
from render.people.secondary_motion import with_gaze

DARKEST = 1e-6
ASPECT = 16 / 9


def write(reel: Reel, drafts: Sequence[Path], cancel: threading.Event | None) -> None:
    document = Document()
    document.gltf.scene, document.gltf.scenes = 0, [gl.Scene(name="Scene")]
    timeline = Timeline(document, reel.fps, reel.roles[0].cuts)
    for role in reel.roles:
        (_add_avatar if role.clip.body.look.avatar else _add_person)(document, timeline, role)
        stop_if(cancel)
    add_stage(document, timeline, stagecraft(reel, ASPECT, cancel), ASPECT, reel.fps)
    document.save(drafts[0])


def _add_avatar(document: Document, timeline: Timeline, role: Role) -> None:
    copy = AvatarCopy(document, rigged(role.clip.body), role.name)
    document.gltf.scenes[0].nodes.append(copy.root)
    copy.key(timeline, role.clip)
    if not role.present.all():
        copy.show(timeline, role.present)


def _add_person(document: Document, timeline: Timeline, role: Role) -> None:
    rig, clip, gltf = Rig(role.clip.body), role.clip, document.gltf
    path = _add_path(document, timeline, role)
    joints = _add_skeleton(document, rig, role.name)
    gltf.nodes[path].children = joints[:1]
    timeline.key(joints[0], "translation", clip.pelvis @ Y_UP.T)
    rotations = reframed(inverse(of_parents(rig.axes, Y_UP.T)), clip.rotations, rig.axes)
    for bone, joint in enumerate(joints):
        timeline.key(joint, "rotation", rotations[:, bone])
    figure = dress(clip.body)
    cloth = ClothBones.of(figure, clip, role.cuts)
    joints += _add_cloth(document, timeline, rig, cloth, role.name)
    gltf.nodes[joints[0]].children += joints[len(BONES) :]
    unbind = document.array(_inverse_bind_matrices(rig, cloth))
    skin = gl.Skin(name=role.name, joints=joints, skeleton=joints[0], inverseBindMatrices=unbind)
    unlit = FINISHES.get(clip.body.look.style, Finish()).flatness == 1
    mesh = gl.Mesh(
        name=role.name,
        primitives=[_primitive(document, part, role.name, unlit) for part in standing(figure)],
        weights=[0.0] * len(ARKIT_SHAPES),
        extras={"targetNames": list(ARKIT_SHAPES)},
    )
    # A skinned mesh ignores its own node's place, so it belongs at the top of the scene.
    node = document.node(
        gl.Node(name=role.name, mesh=appended(gltf.meshes, mesh), skin=appended(gltf.skins, skin))
    )
    timeline.key(node, "weights", with_gaze(clip, clip.face))
    gltf.scenes[0].nodes += [path, node]


def _add_path(document: Document, timeline: Timeline, role: Role) -> int:
    half_heading = role.clip.path[:, 2:] / 2
    places = (role.clip.path * [1, 1, 0]) @ Y_UP.T
    turns = unbroken(np.hstack([np.sin(half_heading) * Y, np.cos(half_heading)]))
    node = document.node(
        gl.Node(name=f"{role.name}:path", translation=places[0].tolist(), rotation=turns[0].tolist())
    )
    timeline.key(node, "translation", places)
    timeline.key(node, "rotation", turns)
    timeline.show(node, role.present)
    return node


def _add_skeleton(document: Document, rig: Rig, name: str) -> list[int]:
    into_parent = inverse(of_parents(rig.rest, Y_UP.T))
    offsets = apply(into_parent, rig.heads - np.vstack([np.zeros(3), rig.heads[PARENTS[1:]]]))
    turns = to_quaternion(into_parent @ rig.rest)
    joints = [
        document.node(gl.Node(name=f"{name}:{bone}", translation=offset.tolist(), rotation=turn.tolist()))
        for bone, offset, turn in zip(BONES, offsets, turns, strict=True)
    ]
    for joint, parent in zip(joints[1:], PARENTS[1:], strict=True):
        document.gltf.nodes[joints[parent]].children.append(joint)
    return joints


def _add_cloth(document: Document, timeline: Timeline, rig: Rig, cloth: ClothBones, name: str) -> list[int]:
    axes, root = rig.rest[0], rig.heads[0]
    joints, rest, rotations = [], to_quaternion(axes.T @ AXES).tolist(), cloth.rotations(axes)
    for index, bone in enumerate(cloth.names):
        offset = (cloth.heads[index] - root) @ axes
        joints.append(
            document.node(gl.Node(name=f"{name}:{bone}", translation=offset.tolist(), rotation=rest))
        )
        timeline.key(joints[-1], "translation", (cloth.places[:, index] - root) @ axes)
        timeline.key(joints[-1], "rotation", rotations[:, index])
    return joints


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
