"""Measures a character's soles, landmarks and capsules on its surface, as `measure` does on Anny's."""

from dataclasses import replace

import numpy as np

from core.body import measure
from core.body.body import Capsule, Spot
from core.body.collision import ARM, LEGS
from core.body.rotations import Z, apply, length
from core.body.skeleton import BONES, INDEX, SIGN, Array, descendants, rebound

DRESSED = 0.3
"""The surface has its clothes on already, so a hand needs only this much of the usual room."""
THINNEST = 0.008
"""No capsule's radius is under this share of the height."""
UNEVEN = 0.025
"""As a share of the height."""
FLIP = np.array([-1, 1, 1])
OFF_THE_BONE = 0.7
"""As a share of a capsule's radius."""
WIDE_HEAD = 1.6
"""Its width over its depth."""
MOUTH_DOWN = 0.6
"""`measure` puts the mouth this far under the eyes, in its unit of a face."""
_HALVES = (("upperleg", "lowerleg01", 0.25), ("lowerleg", "foot", 0.5), ("upperarm", "lowerarm01", 0.3))
"""Each limb, the joint that it ends at, and the share of its length that Anny's upper bone moves."""


def measured(
    modelled: Array, bind: Array, points: Array, moved_by: np.ndarray, mouth_m: float
) -> tuple[float, Array, dict[str, Spot], dict[str, Capsule]]:
    """The height, the joints at rest, the spots and the capsules.

    The joints are as `modelled`, and so are the `points`, each of which a bone moves. The mouth is `mouth_m`
    under the eyes.
    """
    joints, ankle = _evened(rebound(modelled, bind)), INDEX["foot.L"]
    joints += [0, -joints[0, 1], modelled[ankle, 2] - joints[ankle, 2]]
    points = joints[moved_by] + apply(bind[moved_by], points - modelled[moved_by])
    points, moved_by = _with_cores(joints, points, moved_by)
    for side in SIGN:
        for stem, end, share in _HALVES:
            first, top, bottom = (
                INDEX[f"{stem}01.{side}"],
                joints[INDEX[f"{stem}01.{side}"], 2],
                joints[INDEX[f"{end}.{side}"], 2],
            )
            rows = np.isin(moved_by, (first, first + 1))
            moved_by[rows] = first + (points[rows, 2] < top + share * (bottom - top))
    moved_by[np.isin(moved_by, descendants("head"))] = INDEX["head"]
    height = float(points[moved_by == INDEX["head"], 2].max())
    skin = measure.Skin(points, moved_by, joints, height, DRESSED, mouth_m / MOUTH_DOWN)
    capsules = {
        name: replace(each, radius=max(each.radius, THINNEST * height))
        for name, each in measure.capsules(skin).items()
    }
    capsules["head"] = _box_head(skin.of("head")) or capsules["head"]
    for name in LEGS:
        # A skirt or a box that is skinned to a thin leg would draw its capsule off the bone.
        off = (capsules[name].ends[0] - skin.joint(capsules[name].bone)) * [1, 1, 0]
        if length(off) > OFF_THE_BONE * capsules[name].radius:
            capsules[name] = replace(capsules[name], ends=capsules[name].ends - off)
    spots = measure.spots(skin)
    # The arm solver knows one arm, and mirrors it.
    for name in ARM:
        left, right = capsules[f"{name}.L"], capsules[f"{name}.R"]
        ends = np.mean(
            [(each.ends - skin.joint(each.bone)) * [SIGN[each.bone[-1]], 1, 1] for each in (left, right)],
            axis=0,
        )
        for side, each in zip(SIGN, (left, right), strict=True):
            capsules[f"{name}.{side}"] = Capsule(
                each.bone, skin.joint(each.bone) + ends * [SIGN[side], 1, 1], (left.radius + right.radius) / 2
            )
    palm = skin.joint("wrist.R") + (spots["palm.L"].place - skin.joint("wrist.L")) * FLIP
    return height, joints, spots | {"palm.R": replace(spots["palm.R"], place=palm)}, capsules


def _evened(joints: Array) -> Array:
    """With the two sides made mirror images, if they nearly are. The bones stretch by the difference."""
    left, right = ([INDEX[name[:-1] + side] for name in BONES if name.endswith(".L")] for side in SIGN)
    mean, evened = (joints[left] + joints[right] * FLIP) / 2, joints.copy()
    if length(mean - joints[left]).max() < UNEVEN * np.ptp(joints[:, 2]):
        evened[left], evened[right] = mean, mean * FLIP
    return evened


def _box_head(head: Array) -> Capsule | None:
    """A head that is much wider than it is deep lies from side to side, as the trunk's capsules do."""
    low, high = np.percentile(head, [1, 99], axis=0)
    (width, depth, _), (_, y, _) = high - low, (low + high) / 2
    if width < WIDE_HEAD * depth:
        return None
    return Capsule(
        "head",
        np.array([[sign * (width - depth) / 2, y, high[2] - depth / 2] for sign in (1, -1)]),
        depth / 2,
    )


def _with_cores(joints: Array, points: Array, moved_by: np.ndarray) -> tuple[Array, np.ndarray]:
    """With a line of points down each bone, so that a part with no surface can still be measured."""

    def joint(name: str) -> Array:
        return joints[INDEX[name]]

    above = joint("eye.L") * [0, 1, 1] + 0.5 * length(joint("eye.L") - joint("head")) * Z
    top = joint("root") * [1, 1, 0] + joint("upperarm01.L") * Z
    lines = [
        ("root", joint("root") * [1, 1, 0] + joint("upperleg01.L") * Z, top, 60),
        ("head", joint("head"), above, 6),
    ]
    for side in SIGN:
        for first, last in (
            *(("upperleg01", "lowerleg01"), ("lowerleg01", "foot"), ("foot", "toe3-1")),
            *(("upperarm01", "lowerarm01"), ("lowerarm01", "wrist"), ("wrist", "finger3-1")),
        ):
            lines.append((f"{first}.{side}", joint(f"{first}.{side}"), joint(f"{last}.{side}"), 8))
    cores = [np.linspace(first, last, count) for _, first, last, count in lines]
    owners = np.repeat([BONES.index(line[0]) for line in lines], [line[3] for line in lines])
    return np.concatenate([points, *cores]), np.r_[moved_by, owners]
