"""Reads what VRM 0.x and 1.0 add to glTF: the bones' roles, expressions, the eyes' range and the licence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.base.mesh_files.gltf_data import Json, extension

_MIDDLE = {"hips": "pelvis", "head": "head", "jaw": "jaw"}
_SIDED = {
    **{"UpperLeg": "hip", "LowerLeg": "knee", "Foot": "ankle", "Toes": "toe", "Eye": "eye"},
    **{"Shoulder": "collar", "UpperArm": "shoulder", "LowerArm": "elbow", "Hand": "wrist"},
    **{f"{each}Proximal": each.lower() for each in ("Thumb", "Index", "Middle", "Ring", "Little")},
}
_ROLES = _MIDDLE | {
    f"{word}{bone}": f"{role}.{word[0].upper()}"
    for bone, role in _SIDED.items()
    for word in ("left", "right")
}
_OLD_PRESETS = {
    **{
        "a": "aa",
        "i": "ih",
        "u": "ou",
        "e": "ee",
        "o": "oh",
        "blink_l": "blinkLeft",
        "blink_r": "blinkRight",
    },
    **{"joy": "happy", "sorrow": "sad", "fun": "relaxed"},
}
_OVERRIDES = {
    "overrideBlink": ("blink", "blinkLeft", "blinkRight"),
    "overrideLookAt": ("lookUp", "lookDown", "lookLeft", "lookRight"),
    "overrideMouth": ("aa", "ih", "ou", "ee", "oh"),
}
_TERMS = (
    ("who may perform as it", "avatarPermission", "onlyAuthor", "allowedUserName"),
    ("commercial use", "commercialUsage", "personalNonProfit", "commercialUssageName"),
    ("violent use", "allowExcessivelyViolentUsage", False, "violentUssageName"),
    ("sexual use", "allowExcessivelySexualUsage", False, "sexualUssageName"),
    ("political or religious use", "allowPoliticalOrReligiousUsage", False, None),
    ("antisocial or hateful use", "allowAntisocialOrHateUsage", False, None),
    ("redistribution", "allowRedistribution", False, None),
    ("modification", "modification", "prohibited", None),
    ("credit", "creditNotation", "required", None),
)
"""Each term in words, its key in VRM 1.0, its default there, and its key in VRM 0.x."""
_LICENCES = ("licenseName", "licenseUrl", "otherLicenseUrl", "otherPermissionUrl", "thirdPartyLicenses")
MOST_LETTERS = 400


@dataclass(frozen=True)
class Expression:
    name: str
    """As VRM 1.0 has it, if it is a preset."""
    binds: tuple[tuple[int, int, float], ...]
    """Each a mesh, one of its shapes, and that shape's weight."""
    is_binary: bool = False
    overrides: tuple[str, ...] = ()
    """The expressions that give way to it."""


def _versions(tree: Json) -> tuple[Json, Json]:
    """The file's VRM 1.0 and its VRM 0.x. At least one is empty."""
    new = extension(tree, "VRMC_vrm")
    return new, {} if new else extension(tree, "VRM")


def humanoid(tree: Json) -> dict[str, int]:
    """The node of each role that the file states. A finger's is its first bone."""
    new, old = _versions(tree)
    bones = {name: each["node"] for name, each in new.get("humanoid", {}).get("humanBones", {}).items()}
    bones |= {each["bone"]: each.get("node", -1) for each in old.get("humanoid", {}).get("humanBones", ())}
    for side in ("left", "right"):
        bones[f"{side}ThumbProximal"] = bones.get(
            f"{side}ThumbMetacarpal", bones.get(f"{side}ThumbProximal", -1)
        )
    return {
        _ROLES[name]: node
        for name, node in bones.items()
        if name in _ROLES and 0 <= node < len(tree["nodes"])
    }


def expressions(tree: Json) -> Iterator[Expression]:
    new, old = _versions(tree)
    for name, each in {
        **new.get("expressions", {}).get("custom", {}),
        **new.get("expressions", {}).get("preset", {}),
    }.items():
        binds = (
            (tree["nodes"][bind["node"]].get("mesh", -1), bind["index"], bind["weight"])
            for bind in each.get("morphTargetBinds", ())
        )
        overrides = (
            name for key, names in _OVERRIDES.items() if each.get(key, "none") != "none" for name in names
        )
        yield Expression(name, tuple(binds), bool(each.get("isBinary")), tuple(overrides))
    for each in old.get("blendShapeMaster", {}).get("blendShapeGroups", ()):
        preset = str(each.get("presetName") or "unknown").lower()
        name = str(each.get("name", "")) if preset == "unknown" else _OLD_PRESETS.get(preset, preset)
        binds = (
            (bind["mesh"], bind["index"], bind.get("weight", 100) / 100) for bind in each.get("binds", ())
        )
        yield Expression(name, tuple(binds), bool(each.get("isBinary")))


def eye_range_deg(tree: Json) -> float | None:
    """How far its eye bones may turn, if it says. It is 0 if its eyes move by shapes."""
    new, old = _versions(tree)
    if about := new.get("lookAt"):
        limit = about.get("rangeMapHorizontalOuter", {}).get("outputScale", 10)
        return float(limit) * (about.get("type") != "expression")
    if about := old.get("firstPerson"):
        limit = about.get("lookAtHorizontalOuter", {}).get("yRange", 10)
        return float(limit) * (about.get("lookAtTypeName") != "BlendShape")
    return None


def licence(tree: Json) -> str:
    """Its authors and their terms, in a few sentences. Empty if it is no VRM."""
    new, old = _versions(tree)
    if not (new or old):
        return ""
    meta = (new or old).get("meta", {})
    title, authors = meta.get("name") or meta.get("title"), meta.get("authors") or [meta.get("author")]
    author = _cut(", ".join(map(str, filter(None, authors)))) or "an unnamed author"
    stated = (
        (words, meta.get(key, default) if new else meta.get(old_key or ""))
        for words, key, default, old_key in _TERMS
    )
    terms = [f"{words}: {_in_words(value)}" for words, value in stated if value not in (None, "")]
    licences = dict.fromkeys(_cut(meta[key]) for key in _LICENCES if meta.get(key))
    allowed, named = "; ".join(terms) or "none stated", ", ".join(licences) or "none stated"
    return f"{_cut(title or 'It')} is by {author}. Its terms: {allowed}. Licence: {named}"


def _cut(value: object) -> str:
    return " ".join(str(value).split())[:MOST_LETTERS]


def _in_words(value: object) -> str:
    known = {True: "allowed", False: "not allowed", "Allow": "allowed", "Disallow": "not allowed"}
    return (
        known.get(value if isinstance(value, bool) else _cut(value))
        or re.sub("(?<=[a-z])(?=[A-Z])", " ", _cut(value)).lower()
    )
