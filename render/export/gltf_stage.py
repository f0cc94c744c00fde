"""The sets, lights and cameras of a .glb."""

import math
from itertools import product
from typing import Any

import numpy as np
import pygltflib as gl

from core.base.mesh_files.textures import Texture
from core.body.rotations import Z, between, to_quaternion, unit
from core.body.skeleton import Array
from core.world.solids import solids_of
from render.export.gltf_data import UNLIT, Document, Timeline, appended, index_kind
from render.export.reel import printable
from render.export.rig import Y_UP, unbroken
from render.export.stage_tracks import Angle, Decor, Prop, StageTracks
from render.light import LIGHTS
from render.sets.lamps import Lamp, exported
from render.sets.lighting import SUN_M, openness, source_of
from render.sets.shapes import Model

PUNCTUAL = "KHR_lights_punctual"
CANDELAS = math.pi
"""Of a lamp whose colour is 1. A white surface 1 m from it then comes out white at an exposure of 1."""
AWAY_M = 10_000.0
"""A scale of zero puts out no light, so a set that is not in use also waits this far below."""
NEAR_M, FAR_M, CONE = 0.05, 200.0, (0.5, 1.5)


def add_stage(document: Document, timeline: Timeline, craft: StageTracks, aspect: float, fps: int) -> None:
    scene = document.gltf.scenes[0]
    if decors := [each for each in craft.decors if each.props]:
        materials = _materials(document)
        scene.nodes += [_add_decor(document, timeline, each, materials) for each in decors]
    scene.nodes += [_add_camera(document, timeline, each, aspect) for each in craft.angles]
    # glTF has no cuts. A player that wants them finds them here.
    scene.extras = {"cuts": [{"time": each.first / fps, "camera": each.name} for each in craft.angles]}
    if marks := [
        {"time": frame / fps, "text": text} for cue in craft.cues for frame, text in cue.scene_marks
    ]:
        scene.extras["transitions"] = marks


def _materials(document: Document) -> tuple[int, int]:
    """For what is lit, and for what glows. Each shows only its front, so a room can be seen into."""
    surface = gl.PbrMetallicRoughness(metallicFactor=0.0, roughnessFactor=0.8)
    glow = gl.Material(name="Set glow", pbrMetallicRoughness=surface, extensions={document.using(UNLIT): {}})
    lit = gl.Material(name="Set", pbrMetallicRoughness=surface)
    return appended(document.gltf.materials, lit), appended(document.gltf.materials, glow)


def _textured(document: Document, name: str, texture: Texture) -> int:
    paint = gl.TextureInfo(index=document.texture(texture))
    surface = gl.PbrMetallicRoughness(baseColorTexture=paint, metallicFactor=0.0, roughnessFactor=0.8)
    alpha = gl.MASK if texture.cuts_out else gl.OPAQUE
    return appended(
        document.gltf.materials, gl.Material(name=name, pbrMetallicRoughness=surface, alphaMode=alpha)
    )


def _add_decor(document: Document, timeline: Timeline, decor: Decor, materials: tuple[int, int]) -> int:
    stage, solids, children = decor.stage, solids_of(decor.stage), []
    for prop in decor.props:
        piece, name = prop.piece, printable(prop.piece.name)
        mesh = _mesh(document, name, piece.model.tinted(openness(piece, stage, solids)[:, None]), materials)
        children.append(node := _add_placed(document, timeline, name, prop))
        document.gltf.nodes[node].mesh = mesh
        timeline.show(node, prop.shown)
        if not prop.shown[0]:
            document.gltf.nodes[node].scale = [0.0, 0.0, 0.0]
        if piece.lamp:
            # Beside its thing and not under it: a window's light stays when its wall is cut away.
            children.append(holder := _add_placed(document, timeline, f"{name} rig", prop))
            document.gltf.nodes[holder].children = [
                _add_light(document, f"{name} {what}", each) for what, each in exported(piece.lamp).items()
            ]
    source = source_of(stage, tuple(each.piece for each in decor.props), LIGHTS[stage.light])
    if source.lamp is None:
        colour = LIGHTS[stage.light].sun * SUN_M**2 * np.array(LIGHTS[stage.light].key[1])
        children.append(_add_light(document, "key light", Lamp(source.place, colour, 0.0)))
    root = document.node(gl.Node(name=decor.name, children=children))
    if not decor.present.all():
        places = np.outer(~decor.present, [0, -AWAY_M, 0])
        document.gltf.nodes[root].translation = places[0].tolist()
        timeline.key(root, "translation", places, gl.ANIM_STEP)
        timeline.show(root, decor.present)
    return root


def _add_placed(document: Document, timeline: Timeline, name: str, prop: Prop) -> int:
    places, turns = prop.poses[:, :3] @ Y_UP.T, np.c_[prop.poses[:, 3:6] @ Y_UP.T, prop.poses[:, 6]]
    node = document.node(gl.Node(name=name, translation=places[0].tolist(), rotation=turns[0].tolist()))
    if len(places) > 1:
        timeline.key(node, "translation", places)
        timeline.key(node, "rotation", turns)
    return node


def _mesh(document: Document, name: str, model: Model, materials: tuple[int, int]) -> int:
    primitives = []
    for (triangles, texture), (glows, material) in product(model.by_texture(), enumerate(materials)):
        part = model.only(triangles & (model.glows[model.triangles[:, 0]] == glows))
        if not len(part.triangles):
            continue
        normals = unit(np.where(part.normals.any(axis=1, keepdims=True), part.normals, Z))
        attributes = gl.Attributes(
            POSITION=document.array(part.points @ Y_UP.T, target=gl.ARRAY_BUFFER, bounded=True),
            NORMAL=document.array(normals @ Y_UP.T, target=gl.ARRAY_BUFFER),
            COLOR_0=document.array(part.colours.clip(0, 1), target=gl.ARRAY_BUFFER),
        )
        if texture and part.texturing:
            attributes.TEXCOORD_0 = document.array(part.texturing.uv, target=gl.ARRAY_BUFFER)
            material = _textured(document, name, texture)
        indices = document.array(
            part.triangles.ravel(), index_kind(len(part.points)), gl.ELEMENT_ARRAY_BUFFER
        )
        primitives.append(gl.Primitive(attributes=attributes, indices=indices, material=material))
    return appended(document.gltf.meshes, gl.Mesh(name=name, primitives=primitives))


def _add_light(document: Document, name: str, lamp: Lamp) -> int:
    power = float(lamp.colour.max())
    light: dict[str, Any] = {
        "name": name,
        "type": "point",
        "color": (lamp.colour / power).tolist(),
        "intensity": CANDELAS * power,
    }
    node = gl.Node(name=name, translation=(Y_UP @ lamp.place).tolist())
    if lamp.aim is not None:
        inner, outer = lamp.cone or CONE
        light |= {"type": "spot", "spot": {"innerConeAngle": inner, "outerConeAngle": outer}}
        node.rotation = to_quaternion(Y_UP @ between(-Z, unit(lamp.aim))).tolist()
    lights = document.gltf.extensions.setdefault(document.using(PUNCTUAL), {"lights": []})["lights"]
    node.extensions = {PUNCTUAL: {"light": appended(lights, light)}}
    return document.node(node)


def _add_camera(document: Document, timeline: Timeline, angle: Angle, aspect: float) -> int:
    lens = gl.Perspective(aspectRatio=aspect, yfov=math.radians(angle.shot.fov_deg), znear=NEAR_M, zfar=FAR_M)
    camera = appended(document.gltf.cameras, gl.Camera(name=angle.name, type="perspective", perspective=lens))
    places: Array = angle.places @ Y_UP.T
    turns = unbroken(to_quaternion(Y_UP @ angle.turns))
    node = document.node(
        gl.Node(name=angle.name, camera=camera, translation=places[0].tolist(), rotation=turns[0].tolist())
    )
    if not angle.is_still:
        timeline.key(node, "translation", places, first=angle.first)
        timeline.key(node, "rotation", turns, first=angle.first)
    return node
