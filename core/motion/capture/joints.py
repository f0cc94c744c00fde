"""Maps a motion file's joints to ours, by the names that rigs commonly use."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

from core.base.errors import BadInput, unknown
from core.body.bone_names import LIMB_NAMES, LIMBS, NEEDED, fingers_named, readings_of
from core.body.skeleton import SIGN
from core.motion.capture.recording import Recording

ROLES = (*NEEDED, "pelvis", "chest", "toe.L", "toe.R")


def parse_mapping(pairs: Iterable[str]) -> dict[str, str]:
    """ROLE=JOINT pairs, as a role's joint."""
    roles, mapping = {role.lower(): role for role in ROLES}, {}
    for pair in pairs:
        role, _, joint = (each.strip() for each in pair.partition("="))
        if not joint:
            raise BadInput(f"A mapping is ROLE=JOINT, such as knee.L=LeftLeg, not {pair[:60]!r}.")
        if role.lower() not in roles:
            raise BadInput(f"In the mapping: {unknown('role', role, ROLES)}")
        mapping[roles[role.lower()]] = joint
    return mapping


def find_joints(recording: Recording, mapping: Mapping[str, str]) -> dict[str, int]:
    """Each role's joint. Toes are left out if there are none."""
    names, found = recording.names, {}
    for role, name in mapping.items():
        matches = [at for at, each in enumerate(names) if each == name]
        if not (matches := matches or [at for at, each in enumerate(names) if each.lower() == name.lower()]):
            raise BadInput(f"for {role}, {unknown('joint', name, _shown(recording))}")
        found[role] = matches[0]
    readings = [readings_of(name) for name in names]
    # "LeftLeg" is a better leg than "LeftUpLeg".
    plainest = sorted(range(len(names)), key=lambda joint: len(names[joint]))
    wanted: list[tuple[str, str, tuple[str, ...]]] = [("head", "", ("head",))]
    wanted += [(f"{role}.{side}", side, words) for role, words in LIMB_NAMES.items() for side in SIGN]
    for role, side, words in wanted:
        matches = [
            joint
            for word in words
            for joint in plainest
            if readings[joint][0] == side and word in readings[joint][1] and joint not in found.values()
        ]
        if role.startswith("toe"):
            ankle = found.get(f"ankle.{side}", -2)
            below = [joint for joint in range(len(names)) if ankle in recording.ancestors(joint)]
            matches = [joint for joint in matches if joint in below] or below
        if matches:
            found.setdefault(role, matches[0])
    if missing := [role for role in NEEDED if role not in found]:
        raise BadInput(
            f"no joint was found for {', '.join(missing)}. Name each with `director motions import FILE "
            f"--map {missing[0]}=JOINT`, or put such pairs, one a line, in a file beside it with the same "
            f"name and the suffix .map. Its joints are: {', '.join(_shown(recording))}."
        )
    _check_limbs(recording, found)
    for role, limb in (("pelvis", "hip"), ("chest", "shoulder")):
        left, right = (recording.ancestors(found[f"{limb}.{side}"]) for side in SIGN)
        # Some rigs hang the collarbones from the neck.
        shared = [joint for joint in left if joint in right and "neck" not in readings[joint][1]]
        if not shared and role not in found:
            raise BadInput(f"its {limb}s hang from no common joint. Name one with --map {role}=JOINT.")
        found[role] = found[role] if role in found else shared[0]
    return found


def finger_joints(recording: Recording, wrist: int) -> dict[str, list[int]]:
    """The joints of each finger, from the wrist outwards. A finger that the hand lacks has none."""
    names = enumerate(recording.names)
    return fingers_named({joint: name for joint, name in names if wrist in recording.ancestors(joint)})


def _check_limbs(recording: Recording, found: Mapping[str, int]) -> None:
    for side in SIGN:
        for upper, lower in (pair for limb in LIMBS for pair in pairwise(limb)):
            above, below = found[f"{upper}.{side}"], found[f"{lower}.{side}"]
            if above not in recording.ancestors(below):
                raise BadInput(
                    f"{recording.names[below]!r}, taken for {lower}.{side}, does not hang from "
                    f"{recording.names[above]!r}, taken for {upper}.{side}. Correct it with --map ROLE=JOINT."
                )


def _shown(recording: Recording) -> list[str]:
    return [name[:40] for name in recording.names if not name.endswith(" end")][:120]
