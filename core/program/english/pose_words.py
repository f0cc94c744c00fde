"""Describes a pose, given in body words, in ordinary English."""

from collections.abc import Mapping
from typing import Any

_SIDES = {"L": "left", "R": "right"}
_PLACES = {"head_top": "top of the head", "back_of_head": "back of the head"}
_PHRASES = {
    ("head", "turn"): "turns the head {}",
    ("head", "pitch"): "tips the head {}",
    ("head", "tilt"): "tilts the head {}",
    ("trunk", "bend"): "bends {}",
    ("trunk", "side"): "leans {}",
    ("trunk", "twist"): "twists {}",
}
_AT_REST = ("ahead", "level", "upright", "none")


def pose_in_words(pose: Mapping[str, Any]) -> str:
    is_mirrored = "arm.L" in pose and pose["arm.L"] == pose.get("arm.R")
    parts = []
    for part, said in pose.items():
        if isinstance(said, str):
            parts.append(f"holds the {part} {said}")
        elif not part.startswith("arm"):
            size = f" by {max(map(abs, said['degrees'])):.0f}°" if "degrees" in said else ""
            moved = [
                _PHRASES[part, name].format(word) + size
                for name, word in said.items()
                if name != "degrees" and word not in _AT_REST
            ]
            parts += moved or [f"straightens the {part}"]
        elif not (is_mirrored and part == "arm.R"):
            parts.append(_arm("both {}s" if is_mirrored else f"the {_SIDES[part[-1]]} {{}}", said))
    return " and ".join(parts)


def _arm(whose: str, said: Mapping[str, str]) -> str:
    words = {name: word.replace("_", " and ") for name, word in said.items()}
    hand = whose.format("fist" if said.get("shape") == "fist" else "hand")
    if "hand" in said:
        place, _, side = said["hand"].partition(".")
        place = _PLACES.get(place, place.replace("_", " "))
        return f"puts {hand} on the {f'{_SIDES[side]} ' if side else ''}{place}"
    if "level" in said:
        return f"holds {hand} {words.get('dir', 'forward')} at {words['level']} height"
    if said.get("upper") == "down" and "forearm" in said and "shape" not in said:
        return f"holds {hand} at {'chest' if 'up' in said['forearm'] else 'waist'} height"
    if said.get("upper") == "forward_out":
        return f"raises {hand}"
    if "forearm" in said:
        return f"bends {whose.format('elbow')} with {hand.replace('both', 'the')} {words['forearm']}"
    if "dir" not in said:
        named = ", ".join(f"the {name} {word}" for name, word in words.items())
        return f"holds {whose.format('arm')} with {named}"
    if said["dir"] == "down":
        return f"lowers {whose.format('arm')}"
    return f"holds {whose.format('arm')} {'straight ' * ('elbow' in said)}{words['dir']}"
