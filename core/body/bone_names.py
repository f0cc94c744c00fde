"""Reads the names that rigs commonly give their bones, in motion files and in characters alike."""

import re
from collections.abc import Mapping

from core.body.skeleton import SIGN

# The likeliest name first. Rigs disagree on "leg", "shoulder" and "foot", so these come after the sure
# names, and a joint that one role has taken is not offered to the next.
LIMB_NAMES = {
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
LIMBS = (("hip", "knee", "ankle"), ("shoulder", "elbow", "wrist"))
NEEDED = ("head", *(f"{role}.{side}" for limb in LIMBS for role in limb for side in SIGN))
"""The roles that every skeleton must fill."""
_NUMBERED_FINGER = re.compile(r"finger[ _]?(\d)")
_SIDES = {"l": "L", "left": "L", "lft": "L", "r": "R", "right": "R", "rgt": "R"}
_NOISE = {"mixamorig", "bip", "def", "org", "cc", "base", "j", "c", "m", "jnt", "joint", "bone", "bend", "fk"}


def readings_of(name: str) -> tuple[str, set[str]]:
    """A joint's side, and what it may be called once the rig's own prefixes are taken off."""
    words = [each.lower() for each in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name.split(":")[-1])]
    side = next((_SIDES[word] for word in words if word in _SIDES), "")
    words = [word for word in words if word not in _SIDES]
    if not side and words and (run := re.fullmatch("(left|right|l|r)(.{3,})", words[0])):
        known = any(run[2] in names for names in LIMB_NAMES.values())
        side, words[0] = (_SIDES[run[1]], run[2]) if known else ("", words[0])
    plain = [word for word in words if word not in _NOISE and not word.isdigit()]
    return side, {"".join(each[first:]) for each in (words, plain) for first in range(len(each))}


def fingers_named(names: Mapping[int, str]) -> dict[str, list[int]]:
    """Sorts the joints below a wrist into `FINGERS`, keeping their order. A missing finger has none."""
    below = {joint: name.split(":")[-1].lower() for joint, name in names.items()}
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
