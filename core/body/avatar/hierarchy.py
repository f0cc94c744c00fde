"""Finds the limbs, the head and the fingers of a skeleton by its shape, for when its names say nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from core.body.avatar.armature import Armature
from core.body.bone_names import FINGERS, LIMBS
from core.body.rotations import Z, across, cross, length, unit
from core.body.skeleton import SIGN, Array

LEAST_LIMB_SHARE, MOST_LIMBS = 0.004, 24
"""Of the surface; and how many branches of one bone are compared."""
ALIKE = 0.15
"""A left and a right limb differ in length by less than this share."""
LONGEST_CHAIN = 12
MOSTLY, NEARLY_ALL = 0.6, 0.8
PALM_BONE = 0.15
"""A bone that starts within this share of the forearm from the wrist only holds the fingers."""
# What a limb usually measures, and the spread of that among people and cartoons.
ANKLE_HEIGHT, KNEE_RATIO, HIP_HEIGHT = (0.11, 0.05), (0.0, 0.2), (1.0, 0.1)
HAND_SHARE, ELBOW_RATIO, SHOULDER_OUT = (0.25, 0.06), (0.08, 0.16), (0.25, 0.12)


@dataclass(frozen=True, eq=False)
class _Pair:
    """Two branches of one bone that mirror each other."""

    fork: int
    chains: tuple[list[int], list[int]]
    tips: Array
    """[2, 3]"""
    base: Array
    share: float


def limbs_by_shape(armature: Armature, known: Mapping[str, int]) -> dict[str, int]:
    """The three joints of each arm and leg, or nothing. `known` roles may say which side is left."""

    def are_legs_and_arms(legs: _Pair, arms: _Pair) -> bool:
        trunk, leg = arms.base - legs.base, legs.tips.mean(axis=0) - legs.base
        arm = length(arms.tips - arms.base).mean()
        return bool(unit(trunk) @ unit(leg) < -0.7 and min(length(trunk) / 0.15, arm / 0.35) > length(leg))

    options = [each for each in permutations(_pairs(armature), 2) if are_legs_and_arms(*each)]
    if not options:
        return {}
    legs = max((legs for legs, _ in options), key=lambda each: each.share)
    above = [arms for each, arms in options if each is legs]
    # Pigtails hang from further up than arms do, and wings have no fingers.
    lowest = [
        each for each in above if not any(other.fork in armature.ancestors(each.fork) for other in above)
    ]
    arms = max(lowest, key=lambda each: (len(armature.below(each.chains[0][0])), each.share))
    up = squared(unit(arms.base - legs.tips.mean(axis=0)))
    leg_joints = [_leg(armature, chain[:LONGEST_CHAIN], up) for chain in legs.chains]
    left = unit(across(armature.places[leg_joints[0][2]] - armature.places[leg_joints[1][2]], up))
    ahead = toes_ahead(armature, [each[2] for each in leg_joints], cross(left, up))
    # Feet that point nowhere leave it to the formats' own rule: Y up faces +Z, and Z up faces −Y.
    left *= (
        np.sign(ahead if abs(ahead) > 0.1 else cross(left, up) @ (Z if abs(up[2]) < 0.7 else [0, -1, 0])) or 1
    )
    if sided := [
        SIGN[role[-1]] * (armature.places[node] - legs.base) @ left
        for role, node in known.items()
        if "." in role
    ]:
        left *= np.sign(sum(sided)) or 1
    arm_joints = [_arm(armature, *each, arms.base, left) for each in zip(arms.chains, arms.tips, strict=True)]
    found: dict[str, int] = {}
    for roles, both in zip(LIMBS, (leg_joints, arm_joints), strict=True):
        for side, nodes in zip(
            "RL", sorted(both, key=lambda each: armature.places[each[1]] @ left), strict=True
        ):
            found |= {f"{role}.{side}": node for role, node in zip(roles, nodes, strict=True)}
    return found


def squared(direction: Array, within_deg: float = 25) -> Array:
    """The nearest axis, if it is that near. Models are built along the axes, and their joints only nearly."""
    axis = np.eye(3)[np.abs(direction).argmax()] * np.sign(direction)
    return axis if axis @ direction > np.cos(np.radians(within_deg)) else direction


def toes_ahead(armature: Armature, ankles: Sequence[int], ahead: Array) -> float:
    """From 1, where the feet reach only `ahead` of the ankles, to −1, where they reach only behind."""
    reaches = np.concatenate(
        [[0], *((armature.surface(each) - armature.places[each]) @ ahead for each in ankles)]
    )
    return float((reaches.max() + reaches.min()) / max(np.ptp(reaches), 1e-9))


def head_by_shape(armature: Armature, found: Mapping[str, int]) -> int | None:
    """Of the bones above the shoulders, the last that still carries most of what is there."""
    shoulders, hips = ([found[f"{role}.{side}"] for side in SIGN] for role in ("shoulder", "hip"))
    middle, trunk = (
        armature.places[shoulders].mean(axis=0),
        np.subtract(*armature.places[[shoulders, hips]].mean(axis=1)),
    )
    taken = {each for node in shoulders for each in (node, *armature.ancestors(node), *armature.below(node))}
    offsets, width = armature.places - middle, armature.span(*shoulders)
    is_above = (offsets @ trunk > -0.15 * trunk @ trunk) & (
        length(across(offsets, unit(trunk))) < 0.45 * width
    )
    options = [node for node in armature.below(-1) if is_above[node] and node not in taken]
    head = max(options, key=lambda node: armature.carried[node], default=None)
    # The first step is from the neck. A later one could be to a bone that only holds the scalp.
    least = MOSTLY
    while head is not None and (heirs := armature.children(head)):
        heir = max(heirs, key=lambda node: armature.carried[node])
        is_mesh = heir not in armature.model.joints and head in armature.model.joints
        if is_mesh or armature.carried[heir] < least * armature.carried[head]:
            break
        head, least = heir, NEARLY_ALL
    return head


def fingers_by_shape(armature: Armature, wrist: int, along: Array, ahead: Array) -> dict[str, list[int]]:
    """The thumb is the one that ends nearest to the wrist, or furthest ahead. The forearm runs `along`."""
    starts = armature.children(wrist)
    while forks := [each for each in starts if len(armature.children(each)) > 1]:
        starts = [
            child for each in starts for child in (armature.children(each) if each in forks else [each])
        ]
    chains = [
        armature.chain(each)[0] for each in starts if each in armature.model.joints or armature.children(each)
    ]
    if not 1 <= len(chains) <= len(FINGERS):
        return {}
    if len(chains) == 1:
        return {"middle": chains[0]}
    thumb = min(chains, key=lambda chain: armature.places[chain[-1]] @ (along - 0.5 * ahead))
    others = sorted(
        (each for each in chains if each is not thumb),
        key=lambda each: armature.span(thumb[-1], each[-min(3, len(each))]),
    )
    return dict(zip(FINGERS, [thumb, *others], strict=False))


def _pairs(armature: Armature) -> Iterator[_Pair]:
    for fork in (-1, *armature.below(-1)):
        branches = sorted(armature.children(fork), key=lambda each: -armature.carried[each])[:MOST_LIMBS]
        limbs = [
            each
            for each in branches
            if armature.carried[each] > LEAST_LIMB_SHARE and len(armature.below(each)) > 1
        ]
        chains = [armature.chain(each) for each in limbs] if len(limbs) > 1 else []
        for (one, one_tip), (other, other_tip) in combinations(chains, 2):
            if min(len(one), len(other)) < 3:
                continue
            places = armature.places[[one[:3], other[:3]]]
            spans = np.c_[length(np.diff(places, axis=1)), length([one_tip, other_tip] - places[:, 0])]
            shares = armature.carried[[one[0], other[0]]]
            if (
                np.abs(spans[0] - spans[1]).sum() < ALIKE * spans[0].sum()
                and shares.min() > 0.5 * shares.max()
            ):
                yield _Pair(
                    fork,
                    (one, other),
                    np.array([one_tip, other_tip]),
                    places[:, 0].mean(axis=0),
                    shares.sum(),
                )


def _unlikely(value: float, usual: tuple[float, float]) -> float:
    return float(((value - usual[0]) / usual[1]) ** 2)


def _ratio(armature: Armature, joints: Sequence[int]) -> float:
    return float(np.log((armature.span(*joints[:2]) + 1e-9) / (armature.span(*joints[1:]) + 1e-9)))


def _leg(armature: Armature, chain: list[int], up: Array) -> tuple[int, ...]:
    heights = armature.places @ up - (armature.surface(chain[0]) @ up).min()

    def cost(joints: tuple[int, ...]) -> float:
        hip, _, ankle = heights[list(joints)] / heights[chain].max()
        bones = unit(np.diff(armature.places[list(joints)], axis=0))
        before = chain[chain.index(joints[2]) - 1]
        # A bone that runs out to the hip, or on to the toes, is no part of the leg.
        first = unit(armature.places[chain[chain.index(joints[0]) + 1]] - armature.places[joints[0]])
        last = unit(armature.places[joints[2]] - armature.places[before])
        crooked = 20 * (2 - first @ bones[0] - last @ bones[1] + 1 - bones[0] @ bones[1])
        return (
            _unlikely(ankle, ANKLE_HEIGHT)
            + _unlikely(hip, HIP_HEIGHT)
            + _unlikely(_ratio(armature, joints), KNEE_RATIO)
            + crooked
        )

    return min(combinations(chain, 3), key=cost)


def _arm(armature: Armature, chain: list[int], tip: Array, middle: Array, left: Array) -> tuple[int, ...]:
    chain = chain[:LONGEST_CHAIN]
    fingered = [
        each
        for each in chain[2:]
        if sum(bool(armature.children(child)) for child in armature.children(each)) > 1
    ]

    def cost(joints: tuple[int, ...]) -> float:
        shoulder, _, wrist = armature.places[list(joints)]
        hand = float(length(tip - wrist))
        whole = armature.span(*joints[:2]) + armature.span(*joints[1:]) + hand
        out = abs((shoulder - middle) @ left) / whole
        usual = _unlikely(hand / whole, HAND_SHARE) + _unlikely(_ratio(armature, joints), ELBOW_RATIO)
        return (
            usual
            + _unlikely(out, SHOULDER_OUT)
            - 4 * (joints[2] in fingered)
            + 2 * max(chain.index(joints[0]) - 1, 0)
        )

    shoulder, elbow, wrist = min(combinations(chain, 3), key=cost)
    before = chain[chain.index(wrist) - 1]
    return (
        shoulder,
        elbow,
        before if armature.span(before, wrist) < PALM_BONE * armature.span(elbow, wrist) else wrist,
    )
