"""Builds a `Body` from a look: moves Anny's A-pose into the canonical rest pose, then measures it."""

import threading

import numpy as np

from core.base.progress import OnProgress, quietly
from core.body import measure
from core.body.anatomy import SKIN_VERTICES, Anatomy, load_anatomy
from core.body.body import REFERENCE_HEIGHT_M, Body
from core.body.look import Look
from core.body.resizing import resizing
from core.body.rotations import Z, about_z, apply, between, cross, hanging, inverse, twist_about_z, unit
from core.body.skeleton import BONES, INDEX, SIGN, Array, descendants, rebound

SOLE_M = 0.015
"""The thickness of a shoe's sole, on the reference body."""

_built: dict[Look, Body] = {}


def build_body(look: Look, on_progress: OnProgress = quietly, cancel: threading.Event | None = None) -> Body:
    """The look's body. The first call on a machine takes minutes, and reports its progress."""
    if look not in _built and look.avatar:
        from core.body.avatar.loading import load_avatar

        _built[look] = load_avatar(look.avatar).body(look)
    if look not in _built:
        anatomy = load_anatomy(look.proportions, on_progress, cancel)
        sole_m = SOLE_M * anatomy.vertices[:SKIN_VERTICES, 2].max() / REFERENCE_HEIGHT_M
        if look.is_resized:
            change = resizing(look, anatomy)
            anatomy, sole_m = change.applied(anatomy), sole_m * change.feet
        _built[look] = _body(look, anatomy, sole_m)
    return _built[look]


def rest_vertices(anatomy: Anatomy, joints: Array, bind: Array) -> Array:
    """Anny's vertices [V, 3], skinned into the canonical rest pose of a body's `joints` and `bind`."""
    offsets = anatomy.vertices[:, None] - anatomy.joints[anatomy.bones]
    moved = joints[anatomy.bones] + apply(bind[anatomy.bones], offsets)
    return np.einsum("vk,vki->vi", anatomy.weights, moved)


def _body(look: Look, anatomy: Anatomy, sole_m: float) -> Body:
    height = float(anatomy.vertices[:SKIN_VERTICES, 2].max())
    bind = np.tile(np.eye(3), (len(BONES), 1, 1))
    for side in SIGN:
        _straighten_leg(anatomy, bind, side)
        _hang_arm(anatomy, bind, side)
    joints = rebound(anatomy.joints, bind)
    ankle = INDEX["foot.L"]
    joints[:, 2] += anatomy.joints[ankle, 2] - joints[ankle, 2] + sole_m
    joints[:, 1] -= joints[0, 1]
    skin = measure.Skin(
        rest_vertices(anatomy, joints, bind)[:SKIN_VERTICES], anatomy.bones[:SKIN_VERTICES, 0], joints, height
    )
    return Body(look, height, joints, bind, measure.spots(skin), measure.capsules(skin))


def _straighten_leg(anatomy: Anatomy, bind: Array, side: str) -> None:
    for segment, end in (("upperleg", "lowerleg01"), ("lowerleg", "foot")):
        first, second = INDEX[f"{segment}01.{side}"], INDEX[f"{segment}02.{side}"]
        bind[[first, second]] = between(anatomy.joints[INDEX[f"{end}.{side}"]] - anatomy.joints[first], -Z)


def _hang_arm(anatomy: Anatomy, bind: Array, side: str) -> None:
    def bone(name: str) -> int:
        return INDEX[f"{name}.{side}"]

    def line(start: str, end: str) -> Array:
        return anatomy.joints[bone(end)] - anatomy.joints[bone(start)]

    upper, lower = line("upperarm01", "lowerarm01"), line("lowerarm01", "wrist")
    hinge = cross(lower, upper)
    bind[descendants(f"upperarm01.{side}")] = inverse(hanging(upper, hinge))
    bind[descendants(f"lowerarm01.{side}")] = forearm = inverse(hanging(lower, hinge))
    fingers = line("wrist", "finger3-1") + line("wrist", "finger4-1")
    hand = inverse(hanging(fingers, cross(line("finger5-1", "finger2-1"), fingers)))
    bind[descendants(f"wrist.{side}")] = hand
    bind[bone("lowerarm02")] = about_z(twist_about_z(hand @ forearm.T) / 2) @ forearm
    for finger in range(2, 6):
        names = [f"finger{finger}-{n}" for n in (1, 2, 3)]
        last = anatomy.vertices[:SKIN_VERTICES][anatomy.bones[:SKIN_VERTICES, 0] == bone(names[2])]
        tip = unit(last.mean(axis=0) - anatomy.joints[bone(names[2])])
        for name, along in zip(names, (line(*names[:2]), line(*names[1:]), tip), strict=True):
            bind[bone(name)] = between(hand @ along, -Z) @ hand
