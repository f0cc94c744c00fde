"""Decides which of director's bones each of a character's own bones follows."""

from collections.abc import Sequence

import numpy as np

from core.body.avatar.armature import Armature
from core.body.avatar.mapping import BoneMap
from core.body.bone_names import FINGERS
from core.body.rotations import across, length, unit
from core.body.skeleton import BONES, INDEX, NECK, SIGN, SPINE

FACE_BONES = ("eye.L", "eye.R", "jaw")
"""These roles follow extra bones, which come after director's and turn about the character's own joints."""
PATH, STILL = -2, -1
"""In place of a bone: the path across the floor, or nothing."""
ROLE_BONES = {
    **{"collar": "clavicle", "shoulder": "upperarm01", "elbow": "lowerarm01", "wrist": "wrist"},
    **{"hip": "upperleg01", "knee": "lowerleg01", "ankle": "foot", "toe": "toe3-1"},
}
"""Director's bone at the joint of each role that has a side."""
UNTWISTED, BESIDE_THE_AXIS = 0.4, 0.12
"""A twist bone in this first share of a limb's length does not twist. It lies this near to its axis."""


def spread_over(bones: Sequence[str], nodes: Sequence[int]) -> dict[str, int]:
    """The node at which each of these bones starts. With fewer nodes than bones, several start at one."""
    places = np.linspace(0, len(nodes) - 1, len(bones)) if len(nodes) >= len(bones) else None
    if places is None:
        places = np.floor(np.arange(1, len(bones) + 1) * len(nodes) / len(bones) - 1e-6)
    return {bone: nodes[round(at)] for bone, at in zip(bones, places.tolist(), strict=True)}


def drivers_of(armature: Armature, bones: BoneMap) -> np.ndarray:
    """[N]: for each node, an index into `BONES` and then `FACE_BONES`; or `PATH`, or `STILL`."""
    roles, led = bones.roles, dict[int, int]()
    for names, nodes in ((SPINE, bones.spine), (NECK[:-1], bones.neck)):
        led |= {node: INDEX[bone] for bone, node in spread_over(names, nodes).items()} if nodes else {}
    for side in SIGN:
        for first, last in (("shoulder", "elbow"), ("elbow", "wrist")):
            led |= _twisting(
                armature,
                roles[f"{first}.{side}"],
                roles[f"{last}.{side}"],
                INDEX[f"{ROLE_BONES[first]}.{side}"],
            )
        for role in ("collar", "wrist", "hip", "knee", "ankle", "toe"):
            if f"{role}.{side}" in roles:
                led[roles[f"{role}.{side}"]] = INDEX[f"{ROLE_BONES[role]}.{side}"]
        for number, finger in enumerate(FINGERS, start=1):
            for joint, node in enumerate(bones.fingers[side].get(finger, ()), start=1):
                led[node] = INDEX[f"finger{number}-{joint}.{side}"]
    led |= {roles[role]: len(BONES) + at for at, role in enumerate(FACE_BONES) if role in roles}
    led |= {roles["pelvis"]: INDEX["root"], roles["head"]: INDEX["head"]}
    if (root := _root(armature, bones)) is not None:
        led[root] = PATH
    drivers, leaders = (
        np.full(len(armature.names), STILL),
        [node for node, bone in led.items() if 0 <= bone < len(BONES)],
    )
    # A skin with none of these bones is another character's.
    skins = (each["joints"] for each in armature.model.json.get("skins", ()))
    kin = {joint for joints in skins if not led.keys().isdisjoint(joints) for joint in joints}
    for node in armature.model.order:
        drivers[node] = led.get(
            node, drivers[armature.parents[node]] if armature.parents[node] >= 0 else STILL
        )
        if drivers[node] < 0 and armature.own[node] and node in kin:
            is_above = node in armature.ancestors(roles["pelvis"])
            drivers[node] = INDEX["root"] if is_above else led[_nearest(armature, node, leaders)]
    return drivers


def _twisting(armature: Armature, first: int, last: int, upper: int) -> dict[int, int]:
    """Each half of our arm has two bones, of which the second twists. A rig's twist bones follow suit."""
    start, line = armature.places[first], armature.places[last] - armature.places[first]
    beyond, shares = {last, *armature.below(last)}, {}
    for node in armature.below(first):
        offset = (armature.places[node] - start) / length(line)
        if node not in beyond and armature.own[node] and length(across(offset, unit(line))) < BESIDE_THE_AXIS:
            shares[node] = float(offset @ unit(line))
    twists = {
        node: upper + (share > UNTWISTED) for node, share in shares.items() if node in armature.model.joints
    }
    return twists | {first: upper if set(twists.values()) == {upper + 1} else upper + 1}


def _root(armature: Armature, bones: BoneMap) -> int | None:
    """A bone on the floor that the whole skeleton hangs from, as engines expect to find root motion on."""
    heights = armature.places @ bones.axes[2]
    ankle, hip = heights[bones.roles["ankle.L"]], heights[bones.roles["hip.L"]]
    return next(
        (
            node
            for node in armature.ancestors(bones.roles["pelvis"])
            if node in armature.model.joints
            and not armature.own[node]
            and heights[node] < ankle + 0.1 * (hip - ankle)
        ),
        None,
    )


def _nearest(armature: Armature, node: int, leaders: Sequence[int]) -> int:
    """For a bone that hangs from none of the body's, as a Rigify face's do: the one whose skin is nearest."""
    own = armature.points[armature.owners == node]
    middle, rows = own.mean(axis=0) if len(own) else armature.places[node], np.isin(armature.owners, leaders)
    return int(armature.owners[rows][length(armature.points[rows] - middle).argmin()])
