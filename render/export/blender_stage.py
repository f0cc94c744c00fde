"""The sets, lights, cameras and markers of a job for Blender, as plain arrays."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from core.base.mesh_files.textures import CLAMP, MIRROR, REPEAT
from core.body.rotations import Z, between, length, to_quaternion, unit
from core.body.skeleton import Array
from core.world.meshes import Texturing
from render.export.reel import Reel, printable
from render.export.rig import unbroken
from render.export.stage_tracks import Angle, Decor, Prop, StageTracks
from render.export.swatches import swatches
from render.light import LIGHTS, background_of, lights
from render.people.parts import Part
from render.sets.building import chequers
from render.sets.decor import Piece, reach_of
from render.sets.lamps import Lamp, exported
from render.sets.lighting import VOID, source_of
from render.shots.shot import looking

Data = dict[str, Any]

WATTS = 4 * math.pi**2
"""Of a lamp whose colour is 1."""
FACE_LIGHT_M, FACE_SHARE = 2.2, 0.7
FADE_FROM = 0.55
"""The share of a set's reach at which its ground starts to fade into the sky."""
SHALLOW = ("close_up", "over_shoulder", "reaction", "insert", "medium")
"""The shots whose background is out of focus."""
MARKER_BYTES, MOST_SWATCHES = 63, 6
WRAPS = {REPEAT: "REPEAT", CLAMP: "EXTEND", MIRROR: "MIRROR"}


def staged(reel: Reel, craft: StageTracks, to_render: bool) -> Data:
    """Unless it is `to_render`, the empty stage has no floor, and materials have plain colours."""
    names = {role.who: role.name for role in reversed(reel.roles)}
    lines = []
    for cue in craft.cues:
        said = (*cue.also, (cue.who, cue.line, cue.spoken))
        lines += [*cue.scene_marks, *((frame, f"{names[who]}: {line}") for who, line, frame in said if line)]
    lines.sort(key=lambda each: each[0])
    return {
        "sets": [_decor(each, reel.frames, to_render) for each in craft.decors if each.props or to_render],
        "cameras": [_camera(each) for each in craft.angles],
        "lines": [
            {"frame": frame, "name": printable(text, MARKER_BYTES), "text": text} for frame, text in lines
        ],
        "air": _air(craft, reel.frames) if to_render else None,
    }


def _decor(decor: Decor, frames: int, to_render: bool) -> Data:
    stage, props = decor.stage, decor.props
    if not props:
        floor = Piece("the floor", chequers(reach_of(stage), background_of(stage)))
        props = (Prop(floor, np.array([[0.0, 0, 0, 0, 0, 0, 1]]), np.ones(frames, dtype=bool)),)
    found = [_prop(replace(each, shown=each.shown & decor.present), decor, to_render) for each in props]
    source, sun = source_of(stage, tuple(each.piece for each in props), LIGHTS[stage.light]), None
    if source.lamp is None:
        colour = math.pi * LIGHTS[stage.light].sun * np.array(LIGHTS[stage.light].key[1])
        sun = _light("SUN", Lamp(4 * unit(source.place), colour, 0.0, -source.place))
    return {"name": decor.name, "present": decor.present, "props": found, "sun": sun}


def _prop(prop: Prop, decor: Decor, to_render: bool) -> Data:
    piece, model = prop.piece, prop.piece.model
    far = length(piece.in_place.points[:, :2]) / reach_of(decor.stage)
    solid = np.where(model.glows | bool(decor.stage.room), 1, np.clip((1 - far) / (1 - FADE_FROM), 0, 1))
    colours, slots = (
        None,
        np.where(model.glows[model.triangles[:, 0]], 1, 2 * (solid[model.triangles].min(axis=1) < 1)),
    )
    if not to_render:
        nothing: Any = None
        colours, slots = swatches(
            Part("", model.points, nothing, model.triangles, nothing, nothing, model.colours, 1),
            MOST_SWATCHES,
        )
    lamp = piece.lamp and replace(piece.lamp, colour=WATTS * piece.lamp.colour)
    return {
        "name": printable(piece.name),
        "vertices": model.points,
        "normals": model.normals,
        "triangles": model.triangles,
        "colours": np.c_[model.colours.clip(0, 1), solid],
        "slots": slots,
        "swatches": colours,
        "texturing": model.texturing and _texturing(model.texturing),
        "places": prop.poses[:, :3],
        "turns": np.roll(prop.poses[:, 3:], 1, axis=1),
        "shown": prop.shown,
        # A room's shell lets the key light and the sky in, as a film set's would. A flame would hide its own.
        "casts": piece.casts and not (lamp and (piece.moves or lamp.cone)),
        "lights": {
            what: _light("POINT" if each.aim is None else "SPOT", each)
            for what, each in (exported(lamp) if lamp else {}).items()
        },
    }


def _texturing(texturing: Texturing) -> Data:
    """Blender's UVs start at the bottom left."""
    textures = [
        {
            "file": np.frombuffer(each.file, "u1"),
            "kind": each.kind,
            "wrap": WRAPS[each.wrap],
            "cuts_out": each.cuts_out,
        }
        for each in texturing.textures
    ]
    return {"textures": textures, "slots": texturing.slots, "uv": texturing.uv * [1, -1] + [0, 1]}


def _light(kind: str, lamp: Lamp) -> Data:
    turn = np.eye(3) if lamp.aim is None else between(-Z, unit(lamp.aim))
    return {
        "kind": kind,
        "place": lamp.place,
        "turn": np.roll(to_quaternion(turn), 1),
        "colour": lamp.colour / lamp.colour.max(),
        "power": float(lamp.colour.max()),
        "cone": lamp.cone,
        "radius": 0.1 * lamp.radius_m,
    }


def _camera(angle: Angle) -> Data:
    rows = slice(1 if angle.is_still else None)
    return {
        "name": angle.name,
        "first": angle.first,
        "lens": angle.shot.lens,
        "places": angle.places[rows],
        "turns": _turns(angle.turns[rows]),
        "focus": length(angle.places - angle.targets)[rows],
        "shallow": angle.shot.kind in SHALLOW,
    }


def _air(craft: StageTracks, frames: int) -> Data:
    """For every frame: the sky, the light from all round, and a soft light on whoever the camera is on."""
    air = {name: np.zeros((frames, 3)) for name in ("horizon", "zenith", "sky", "ground", "face", "places")}
    for decor in craft.decors:
        light, back, rows = LIGHTS[decor.stage.light], background_of(decor.stage), decor.present
        air["horizon"][rows], air["zenith"][rows] = np.power(
            [VOID] * 2 if decor.stage.room else [back.horizon, back.zenith], 2.2
        )
        air["sky"][rows], air["ground"][rows] = light.sky, light.ground
        air["face"][rows] = FACE_SHARE * np.array(light.key[1])
    for angle in craft.angles:
        light = next(LIGHTS[each.stage.light] for each in craft.decors if each.present[angle.first])
        air["places"][angle.first : angle.end] = (
            angle.targets + FACE_LIGHT_M * lights(light, angle.turns[0])["to_key"]
        )
    targets = np.concatenate([each.targets for each in craft.angles])
    return air | {"turns": _turns(looking(air["places"], targets)), "face_power": WATTS * FACE_LIGHT_M**2}


def _turns(matrices: Array) -> Array:
    return np.roll(unbroken(to_quaternion(matrices)), 1, axis=1)
