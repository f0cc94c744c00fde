"""Gives a character's bones their roles: by its look, its VRM map, their names, and then their shape."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.base.errors import BadInput, unknown
from core.body.avatar import vrm
from core.body.avatar.armature import Armature
from core.body.avatar.hierarchy import fingers_by_shape, head_by_shape, limbs_by_shape, squared, toes_ahead
from core.body.bone_names import FINGERS, LIMB_NAMES, LIMBS, NEEDED, fingers_named, readings_of
from core.body.rotations import across, angle_between, cross, length, unit
from core.body.skeleton import SIGN, Array

_SIDED = ("collar", "toe", "eye", *FINGERS)
ROLES = (*NEEDED, "pelvis", "chest", "jaw", *(f"{role}.{side}" for role in _SIDED for side in SIGN))
_OTHER_NAMES = {"collar": ("clavicle", "collar", "shoulder"), "eye": ("eye", "eyeball")}
_HEADS = ("head", "spine006")
"""The second is Rigify's."""
_NO_KNUCKLES = ("metacarpal", "carpal", "palm", "inhand")
SHORTEST_BONE = 0.05
"""In leg lengths."""
MOST_BENT, MOST_STOOPED = np.radians(120), np.radians(50)
MOST_SQUASHED = 1.01
SHOWN_NAMES = 60


@dataclass(frozen=True, eq=False)
class BoneMap:
    roles: Mapping[str, int]
    """The bone of each of `NEEDED` and of the pelvis, and of each collar, toe, eye and jaw that there is."""
    spine: tuple[int, ...]
    """From above the pelvis to the chest. There is at least one."""
    neck: tuple[int, ...]
    fingers: Mapping[str, Mapping[str, Sequence[int]]]
    """By side and by finger: up to three bones, from the knuckle, or for a thumb from the wrist."""
    axes: Array
    """[3, 3]: its left, its back and its up, as rows, in the file's axes."""
    source: str
    """How the limbs were found, in words."""


def map_bones(armature: Armature, given: Iterable[tuple[str, str]]) -> BoneMap:
    """`given` are roles and bones' names. Raises `BadInput`, with what is missing and how to name it."""
    asked = dict(_looked_up(armature, *each) for each in given)
    stated = vrm.humanoid(armature.model.json) | asked
    found, source = _by_name(armature, stated), "their names"
    if all(role in stated for role in NEEDED):
        source = "its look" if all(role in asked for role in NEEDED) else "its VRM map"
    limbs = [[f"{role}.{side}" for role in limb] for limb in LIMBS for side in SIGN]
    lacking = [role for limb in limbs if not all(role in found for role in limb) for role in limb]
    if lacking and (shaped := limbs_by_shape(armature, found)):
        found, source = found | {role: shaped[role] for role in lacking} | stated, "their shape"
    if "head" not in found and all(role in found for role in NEEDED[1:]):
        found |= {} if (head := head_by_shape(armature, found)) is None else {"head": head}
    _require_a_person(armature, found)
    axes = _axes(armature, found)
    if not stated and toes_ahead(armature, [found["ankle.L"], found["ankle.R"]], -axes[1]) < -0.3:
        # Its sides are named as seen from the front, or the model has been mirrored.
        found = {role.translate(str.maketrans("LR", "RL")): node for role, node in found.items()}
        axes = _axes(armature, found)
    if "pelvis" not in found:
        found["pelvis"] = _pelvis(armature, found)
    spine, neck = _trunk(armature, found, axes[2])
    roles = {role: node for role, node in found.items() if role in (*NEEDED, "pelvis")}
    roles |= _optional(
        armature, found, stated, {*roles.values(), *spine, *neck, *armature.ancestors(found["head"])}
    )
    fingers = {side: _fingers(armature, found, side, -axes[1]) for side in SIGN}
    return BoneMap(roles, spine, neck, fingers, axes, source)


def _bone_names(armature: Armature) -> list[str]:
    return [armature.names[node] for node in sorted(armature.model.joints or armature.model.order)]


def _looked_up(armature: Armature, role: str, name: str) -> tuple[str, int]:
    known = {each.lower(): each for each in ROLES}
    if role.lower() not in known:
        raise BadInput(f"in [bones], {unknown('role', role, ROLES)}")
    nodes = [node for node in armature.model.order if armature.names[node].lower() == name.lower()]
    if not nodes:
        raise BadInput(f"for {role}, {unknown('bone', name, _bone_names(armature)[:SHOWN_NAMES])}")
    return known[role.lower()], max(
        nodes, key=lambda node: (node in armature.model.joints, armature.names[node] == name)
    )


def _named(armature: Armature, side: str, words: Sequence[str]) -> list[int]:
    """The bones that may go by these words, the likeliest first."""
    model, names = armature.model, armature.names
    nodes = [node for node in model.order if armature.carried[node] or node in model.joints]
    # Rigify has several bones for each part, of which only these move the skin.
    deforming = [node for node in nodes if names[node].startswith("DEF-")]
    ranked = []
    for node in deforming if len(deforming) > len(NEEDED) else nodes:
        its_side, readings = readings_of(names[node])
        if its_side == side and (ranks := [at for at, word in enumerate(words) if word in readings]):
            ranked.append(
                (not armature.carried[node], node not in model.joints, ranks[0], len(names[node]), node)
            )
    return [each[-1] for each in sorted(ranked)]


def _by_name(armature: Armature, stated: Mapping[str, int]) -> dict[str, int]:
    found = dict(stated)
    wanted: list[tuple[str, str, Sequence[str]]] = [("head", "", _HEADS), ("jaw", "", ("jaw", "jawroot"))]
    wanted += [
        (f"{role}.{side}", side, words)
        for role, words in (LIMB_NAMES | _OTHER_NAMES).items()
        for side in SIGN
    ]
    for role, side, words in wanted:
        if role not in found and (
            free := [each for each in _named(armature, side, words) if each not in found.values()]
        ):
            found[role] = free[0]
    return found


def _require_a_person(armature: Armature, found: Mapping[str, int]) -> None:
    """Raises `BadInput` unless every needed role has a bone of its own, and they stand as a person's do."""
    names, model = armature.names, armature.model
    if missing := [role for role in NEEDED if role not in found]:
        if not model.joints and len(model.order) < len(NEEDED):
            raise BadInput("it has no skeleton. Rig it first, as with Mixamo or Blender's Rigify")
        bones = [name[:40] for name in _bone_names(armature)]
        raise BadInput(
            f"no bone was found for {', '.join(missing)}. Name each in a look file: a .toml with the line "
            f'file = "the path of the model", then [bones], then lines such as {missing[0]} = "its name". '
            f"Its bones are: {', '.join(bones[:SHOWN_NAMES])}{', …' * (len(bones) > SHOWN_NAMES)}"
        )
    if not any(armature.carried[found[role]] for role in NEEDED[1:]):
        raise BadInput("it has a skeleton but no skin: no mesh moves with its arms or its legs")
    cure = "Name the right bones under [bones] in a look file"
    leg = armature.span(found["hip.L"], found["ankle.L"])
    pairs = [
        (f"{limb[at]}.{side}", f"{limb[at + 1]}.{side}") for limb in LIMBS for side in SIGN for at in (0, 1)
    ]
    for one, other in (*pairs, ("hip.L", "hip.R"), ("shoulder.L", "shoulder.R"), ("head", "hip.L")):
        if not armature.span(found[one], found[other]) > SHORTEST_BONE * leg:
            both = f"{names[found[one]][:40]!r} and {names[found[other]][:40]!r}"
            raise BadInput(f"{both}, taken for {one} and {other}, are in one place. {cure}")
    for limb in ([found[f"{role}.{side}"] for role in limb] for limb in LIMBS for side in SIGN):
        if angle_between(*np.diff(armature.places[limb], axis=0)) > MOST_BENT:
            raise BadInput(
                f"{', '.join(repr(names[each][:40]) for each in limb)} do not run down a limb. {cure}"
            )
    above = {each for role in NEEDED for each in armature.ancestors(found[role])}
    for node in (each for each in model.order if each in above):
        scales = np.linalg.svd(model.rest[node, :3, :3], compute_uv=False)
        if scales[0] > MOST_SQUASHED * scales[2]:
            raise BadInput(
                f"{names[node][:40]!r} is scaled more one way than another, which would shear its limbs "
                "as they turn. Apply that scale and export it again (in Blender: Object, Apply, Scale)"
            )
    ankles, hips, shoulders = (_middle(armature, found, role) for role in ("ankle", "hip", "shoulder"))
    if angle_between(hips - ankles, shoulders - hips) > MOST_STOOPED:
        raise BadInput("it does not stand upright on two legs. Export it in a T-pose or an A-pose")


def _middle(armature: Armature, found: Mapping[str, int], role: str) -> Array:
    return (armature.places[found[f"{role}.L"]] + armature.places[found[f"{role}.R"]]) / 2


def _axes(armature: Armature, found: Mapping[str, int]) -> Array:
    up = squared(unit(_middle(armature, found, "shoulder") - _middle(armature, found, "ankle")))
    width = sum(
        SIGN[side] * armature.places[found[f"{role}.{side}"]] for role in ("hip", "shoulder") for side in SIGN
    )
    left = unit(across(squared(unit(across(np.asarray(width), up)), 10), up))
    return np.array([left, cross(up, left), up])


def _pelvis(armature: Armature, found: Mapping[str, int]) -> int:
    """Some rigs hang the legs from the spine, some the spine and the legs from a bone on the floor."""
    middle, leg = _middle(armature, found, "hip"), armature.span(found["hip.L"], found["ankle.L"])
    legs = [each for each in armature.ancestors(found["hip.L"]) if each in armature.ancestors(found["hip.R"])]
    trunk, named = armature.ancestors(found["head"]), _named(armature, "", ("hips", "pelvis", "hip"))
    near = [each for each in (*legs, *trunk) if length(armature.places[each] - middle) < 0.45 * leg]
    if not near:
        raise BadInput(
            'no bone was found for its pelvis. Name one in a look file, under [bones], as pelvis = "…"'
        )

    def fit(node: int) -> tuple[bool, bool, bool, int]:
        distance = round(float(length(armature.places[node] - middle)) / (SHORTEST_BONE * leg))
        return node in legs, node in named and node in trunk, node in named, -distance

    return max(near, key=fit)


def _trunk(
    armature: Armature, found: Mapping[str, int], up: Array
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The bones of the spine and of the neck."""
    below = {found["pelvis"], *armature.ancestors(found["pelvis"])}
    heights, hips = armature.places @ up, _middle(armature, found, "hip") @ up
    shoulders = _middle(armature, found, "shoulder") @ up
    path = [each for each in armature.ancestors(found["head"])[::-1] if each not in below]
    path = [each for each in path if heights[each] > hips - 0.25 * (shoulders - hips)]
    # Some rigs hang the collarbones from the neck, and some from no bone of the trunk.
    bearers = [each for each in path if each in armature.ancestors(found["shoulder.L"])]
    low = [
        each
        for each in bearers or path
        if heights[each] < shoulders and "neck" not in readings_of(armature.names[each])[1]
    ]
    chest = found.get("chest", next(iter(low[::-1] or bearers), None))
    if chest is None or chest == found["pelvis"]:
        raise BadInput(
            "it has no spine between its pelvis and its arms. If it has a bone there, name it in a look, "
            'under [bones], as chest = "…"'
        )
    if chest not in path:
        return (chest,), tuple(each for each in path if heights[each] > heights[chest])
    return tuple(path[: path.index(chest) + 1]), tuple(path[path.index(chest) + 1 :])


def _optional(
    armature: Armature, found: Mapping[str, int], stated: Mapping[str, int], taken: set[int]
) -> dict[str, int]:
    """The collars, toes, eyes and jaw. One that moves none of the surface is left out."""
    roles = {role: node for role, node in found.items() if role.startswith(("collar", "toe", "eye", "jaw"))}
    for side, other in ("LR", "RL"):
        shoulder, ankle = found[f"shoulder.{side}"], found[f"ankle.{side}"]
        own = [
            each
            for each in armature.ancestors(shoulder)
            if each not in armature.ancestors(found[f"shoulder.{other}"])
        ]
        if own and f"collar.{side}" not in stated:
            roles[f"collar.{side}"] = own[-1]
        if f"toe.{side}" not in roles and len(toes := armature.children(ankle)) == 1:
            roles[f"toe.{side}"] = toes[0]
    return {
        role: node
        for role, node in roles.items()
        if node not in taken and (armature.carried[node] or role.startswith("collar"))
    }


def _fingers(armature: Armature, found: Mapping[str, int], side: str, ahead: Array) -> dict[str, list[int]]:
    elbow, wrist = found[f"elbow.{side}"], found[f"wrist.{side}"]
    bones = [
        each for each in armature.below(wrist) if each in armature.model.joints or not armature.model.joints
    ]
    firsts = {each: found[f"{each}.{side}"] for each in FINGERS if f"{each}.{side}" in found}
    chains = {
        finger: nodes
        for finger, nodes in fingers_named({at: armature.names[at] for at in bones}).items()
        if nodes
    }
    if not (chains or firsts):
        chains = fingers_by_shape(
            armature, wrist, unit(armature.places[wrist] - armature.places[elbow]), ahead
        )
    for finger, first in firsts.items():
        chains[finger] = [first, *armature.below(first)] if armature.carried[first] else []
    fingers = {}
    for finger, nodes in chains.items():
        if finger != "thumb" and finger not in firsts:
            nodes = [
                each
                for each in nodes
                if not any(word in armature.names[each].lower() for word in _NO_KNUCKLES)
            ]
            if len(nodes) > 3 and armature.span(wrist, nodes[0]) < 0.55 * armature.span(wrist, nodes[1]):
                nodes = nodes[1:]
        chain = nodes[:1]
        for node in nodes[1:]:
            if chain[-1] in armature.ancestors(node) and armature.span(chain[-1], node):
                chain.append(node)
        if chain:
            fingers[finger] = chain[:3]
    # A mitten's one finger stands for all four, so it must not point.
    if len(others := [each for each in fingers if each != "thumb"]) == 1:
        fingers["middle"] = fingers.pop(others[0])
    return fingers
