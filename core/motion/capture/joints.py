"""Maps a motion file's joints to ours, by the names that rigs commonly use."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise

from core.base.errors import BadInput, unknown
from core.body.skeleton import SIGN
from core.motion.capture.recording import Recording

# The likeliest name first. Rigs disagree on "leg", "shoulder" and "foot", so these come after the sure
# names, and a joint that one role has taken is not offered to the next.
_NAMES = {
    "ankle": ("ankle", "foot"),
    "knee": ("knee", "shin", "calf", "lowerleg", "lowleg", "loleg", "leglower", "tibia", "leg"),
    "hip": ("upleg", "upperleg", "legupper", "thigh", "femur", "leg", "hip"),
    "wrist": ("wrist", "hand"),
    "elbow": ("forearm", "lowerarm", "lowarm", "loarm", "armlower", "elbow", "radius"),
    "shoulder": ("upperarm", "uparm", "armupper", "arm", "humerus", "shldr", "shoulder"),
    "toe": ("toe31", "toebase", "ball", "toe", "toes", "foot"),
}
FINGERS = {
    "thumb": ("thumb",),
    "index": ("index",),
    "middle": ("mid",),
    "ring": ("ring",),
    "little": ("pinky", "pinkie", "little", "small"),
}
_NUMBERED_FINGER = re.compile(r"finger[ _]?(\d)")
_SIDES = {"l": "L", "left": "L", "lft": "L", "r": "R", "right": "R", "rgt": "R"}
_NOISE = {"mixamorig", "bip", "def", "org", "cc", "base", "j", "c", "m", "jnt", "joint", "bone", "bend", "fk"}
LIMBS = (("hip", "knee", "ankle"), ("shoulder", "elbow", "wrist"))
NEEDED = ("head", *(f"{role}.{side}" for limb in LIMBS for role in limb for side in SIGN))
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


def _readings(name: str) -> tuple[str, set[str]]:
    """A joint's side, and what it may be called once the rig's own prefixes are taken off."""
    words = [each.lower() for each in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name.split(":")[-1])]
    side = next((_SIDES[word] for word in words if word in _SIDES), "")
    words = [word for word in words if word not in _SIDES]
    if not side and words and (run := re.fullmatch("(left|right|l|r)(.{3,})", words[0])):
        known = any(run[2] in names for names in _NAMES.values())
        side, words[0] = (_SIDES[run[1]], run[2]) if known else ("", words[0])
    plain = [word for word in words if word not in _NOISE and not word.isdigit()]
    return side, {"".join(each[first:]) for each in (words, plain) for first in range(len(each))}


def find_joints(recording: Recording, mapping: Mapping[str, str]) -> dict[str, int]:
    """Each role's joint. Toes are left out if there are none."""
    names, found = recording.names, {}
    for role, name in mapping.items():
        matches = [at for at, each in enumerate(names) if each == name]
        if not (matches := matches or [at for at, each in enumerate(names) if each.lower() == name.lower()]):
            raise BadInput(f"for {role}, {unknown('joint', name, _shown(recording))}")
        found[role] = matches[0]
    readings = [_readings(name) for name in names]
    # "LeftLeg" is a better leg than "LeftUpLeg".
    plainest = sorted(range(len(names)), key=lambda joint: len(names[joint]))
    wanted: list[tuple[str, str, tuple[str, ...]]] = [("head", "", ("head",))]
    wanted += [(f"{role}.{side}", side, words) for role, words in _NAMES.items() for side in SIGN]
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
    """The joints of each of `FINGERS`, from the wrist outwards. A finger that the hand lacks has none."""
    below = {
        joint: name.split(":")[-1].lower()
        for joint, name in enumerate(recording.names)
        if wrist in recording.ancestors(joint)
    }
    numbers = {at: int(found[1]) for at, name in below.items() if (found := _NUMBERED_FINGER.search(name))}
    named = {
        finger: [at for at, name in below.items() if any(word in name for word in words)]
        for finger, words in FINGERS.items()
    }
    if any(joints for finger, joints in named.items() if finger != "thumb"):
        return named
    # Biped's thumb is Finger0, and Rokoko's and ours is Finger1.
    thumb = 0 if named["thumb"] or 0 in numbers.values() else 1
    return {
        finger: named[finger] or [at for at, number in numbers.items() if number == thumb + order]
        for order, finger in enumerate(FINGERS)
    }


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
