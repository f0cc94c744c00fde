"""Builds small rigged characters out of boxes, in the many ways that exporters write them."""

import io
import json
import struct
from dataclasses import dataclass, field
from itertools import product

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

FINGERS = ("thumb", "index", "middle", "ring", "little")
SCHEMES = {
    "mixamo": "mixamorig:Hips mixamorig:Spine mixamorig:Spine1 mixamorig:Neck mixamorig:Head"
    " | mixamorig:{Side}"
    " Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase Hand{Finger}{n}",
    "unreal": "pelvis spine_01 spine_02 neck_01 head | {}_{s}"
    " clavicle upperarm lowerarm hand thigh calf foot ball {finger}_0{n}",
    "rigify": "DEF-spine DEF-spine.001 DEF-spine.003 DEF-spine.004 DEF-spine.006 | DEF-{}.{S}"
    " shoulder upper_arm forearm hand thigh shin foot toe f_{finger}.0{n}",
    "biped": "Bip01~Pelvis Bip01~Spine Bip01~Spine1 Bip01~Neck Bip01~Head | Bip01~{S}~{}"
    " Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0 Finger{digit}{n}",
    "godot": "Hips Spine Chest Neck Head | {Side}"
    " Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes {Finger}{n}",
}
MIDDLE = ("pelvis", "spine", "chest", "neck", "head")
SIDED = ("collar", "shoulder", "elbow", "wrist", "hip", "knee", "ankle", "toe")
VRM_BONES = {"pelvis": "hips", "head": "head", "shoulder": "UpperArm", "elbow": "LowerArm", "wrist": "Hand"}
VRM_BONES |= {"hip": "UpperLeg", "knee": "LowerLeg", "ankle": "Foot"}
SHIRT, SKIN = (200, 30, 30), (30, 30, 200)
"""The texture's left half and its right. The head has the second, and all else the first."""
_CORNERS = np.array(list(product((0, 1), repeat=3)))
_FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


@dataclass
class Rig:
    """A person of 1.74 m, modelled with Y up and facing +Z, and then turned and scaled as a whole."""

    names: str = "mixamo"
    """One of `SCHEMES`, or "numbers"."""
    arms_deg: float = 0
    """Down from a T-pose."""
    unit_m: float = 1
    turned: tuple = (0, 0, 0)
    """Degrees about X, Y and Z."""
    without: tuple = ()
    """Of neck, collar, toe and fingers."""
    twists: bool = False
    root: bool = False
    jaw: bool = False
    soft_toes: bool = False
    """The foot has half of the weight on the toes."""
    skins: int = 1
    """With 0, each box is a child of its bone."""
    parents: dict = field(default_factory=dict)
    """Other parents than the usual, by role."""
    legs: float = 1
    arms: float = 1
    head: float = 1
    saved_bent: bool = False
    shapes: tuple = ()
    """The names of face shapes. Each drops the chin."""
    vrm: dict | None = None
    """The meta of a VRM 1.0, or with a `title`, of a VRM 0.x."""
    material: dict = field(default_factory=dict)
    alpha: int = 255

    def bones(self):
        """By role: the parent, the joint, and the box that it moves, as two corners in the T-pose."""
        hip, found = 0.1 + 0.8 * self.legs, {}

        def add(role, parent, joint, low=None, high=None):
            stem = "fingers" if role.startswith(FINGERS) else role.split(".")[0]
            if stem in self.without:
                if low is not None and stem != "neck":
                    found[parent][2].append((low, high))
                return parent
            found[role] = [parent, np.array(joint, float), [] if low is None else [(low, high)]]
            return role

        at = add("root", None, (0, 0, 0)) if self.root else None
        for role, low, high in (("pelvis", -0.06, 0.12), ("spine", 0.12, 0.3), ("chest", 0.3, 0.55)):
            joint = (0, hip + max(low, 0.03), 0)
            at = add(role, at, joint, (-0.15, hip + low, -0.1), (0.15, hip + high, 0.1))
        at = add("neck", at, (0, hip + 0.56, 0), (-0.04, hip + 0.55, -0.04), (0.04, hip + 0.62, 0.04))
        half, chin = 0.11 * self.head, hip + 0.62
        add(
            "head",
            at,
            (0, chin + 0.02, 0),
            (-0.8 * half, chin, -0.9 * half),
            (0.8 * half, chin + 2 * half, 0.9 * half),
        )
        if self.jaw:
            add("jaw", "head", (0, chin + 0.04, 0), (-0.04, chin - 0.005, 0.02), (0.04, chin + 0.02, half))
        for side, x in (("L", 1), ("R", -1)):
            y, stops = hip + 0.5, 0.2 + self.arms * np.array([0, 0.14, 0.28, 0.41, 0.54])
            at = add(
                f"collar.{side}",
                "chest",
                (0.03 * x, y, 0),
                (0.13 * x, y - 0.04, -0.05),
                (0.2 * x, y + 0.05, 0.05),
            )
            for role, first, last in zip(
                ("shoulder", "twist1", "elbow", "twist2"), stops, stops[1:], strict=False
            ):
                box = (first * x, y - 0.035, -0.035), (last * x, y + 0.035, 0.035)
                if role.startswith("twist") and not self.twists:
                    found[at][2].append(box)
                else:
                    at = add(f"{role}.{side}", at, (first * x, y, 0), *box)
            end = stops[-1]
            wrist = add(
                f"wrist.{side}",
                at,
                (end * x, y, 0),
                (end * x, y - 0.015, -0.04),
                ((end + 0.1) * x, y + 0.015, 0.04),
            )
            for finger, z in zip(FINGERS, (0.05, 0.03, 0.01, -0.01, -0.03), strict=True):
                at = wrist
                for n in range(3):
                    out, ahead = (
                        (0.03 + 0.02 * n, z + 0.015 * n) if finger == "thumb" else (0.1 + 0.028 * n, z)
                    )
                    box = (
                        ((end + out) * x, y - 0.008, ahead - 0.008),
                        ((end + out + 0.026) * x, y + 0.008, ahead + 0.008),
                    )
                    at = add(f"{finger}{n + 1}.{side}", at, ((end + out) * x, y, ahead), *box)
            at, knee = "pelvis", (hip + 0.1) / 2
            for role, top, bottom, r in (("hip", hip, knee, 0.06), ("knee", knee, 0.1, 0.045)):
                at = add(
                    f"{role}.{side}", at, (0.1 * x, top, 0), (0.1 * x - r, bottom, -r), (0.1 * x + r, top, r)
                )
            at = add(
                f"ankle.{side}",
                at,
                (0.1 * x, 0.1, 0),
                (0.1 * x - 0.04, 0, -0.06),
                (0.1 * x + 0.04, 0.1, 0.12),
            )
            add(
                f"toe.{side}",
                at,
                (0.1 * x, 0.01, 0.12),
                (0.1 * x - 0.04, 0, 0.12),
                (0.1 * x + 0.04, 0.04, 0.19),
            )
        for role, parent in self.parents.items():
            found[role][0] = parent
        return found

    def name(self, role):
        stem, _, side = role.partition(".")
        if self.names == "numbers":
            return f"Bone.{sorted(self.bones()).index(role):03}"
        middle, sided = (each.split() for each in SCHEMES[self.names].split("|"))
        form, *words, finger = (each if "{}" in each or at else each + "{}" for at, each in enumerate(sided))
        if not side:
            return dict(zip(MIDDLE, middle, strict=True)).get(stem, stem).replace("~", " ")
        word = dict(zip(SIDED, words, strict=True)).get(stem, stem)
        if stem.startswith(FINGERS):
            word = finger.format(
                finger=stem[:-1], Finger=stem[:-1].title(), n=stem[-1], digit=FINGERS.index(stem[:-1])
            )
        return form.format(word, S=side, s=side.lower(), Side={"L": "Left", "R": "Right"}[side]).replace(
            "~", " "
        )

    def _placed(self, role, points):
        """From the T-pose into the file."""
        points, stem = np.array(points, float), role.split(".")[0]
        if stem in ("shoulder", "elbow", "wrist") or stem.startswith(("twist", *FINGERS)):
            x = 1 if role.endswith("L") else -1
            shoulder = np.array([0.2 * x, 0.6 + 0.8 * self.legs, 0])
            points = (
                Rotation.from_euler("z", -x * self.arms_deg, degrees=True).apply(points - shoulder) + shoulder
            )
        return Rotation.from_euler("xyz", self.turned, degrees=True).apply(points) / self.unit_m

    def gltf(self):
        """Its JSON, and its one buffer. Every bone has axes of its own, at random."""
        bones, binary = self.bones(), bytearray()
        roles, tree = (
            list(bones),
            {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "meshes": []},
        )

        def view(content):
            tree["bufferViews"].append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(content)})
            binary.extend(content + bytes(-len(content) % 4))
            return len(tree["bufferViews"]) - 1

        def accessor(values, kind="<f4"):
            rows = np.asarray(values).astype(kind).reshape(len(values), -1)
            about = {
                "componentType": 5126 if kind == "<f4" else 5123,
                "count": len(rows),
                "type": _TYPES[rows.shape[1]],
            }
            bounds = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
            tree["accessors"].append({"bufferView": view(rows.tobytes()), **about, **bounds})
            return len(tree["accessors"]) - 1

        worlds = np.tile(np.eye(4), (len(roles), 1, 1))
        worlds[:, :3, :3] = Rotation.from_rotvec(
            np.random.default_rng(0).normal(size=(len(roles), 3))
        ).as_matrix()
        worlds[:, :3, 3] = [self._placed(role, bones[role][1]) for role in roles]
        nodes = tree["nodes"] = [{"name": self.name(role)} for role in roles]
        for at, (role, (parent, *_)) in enumerate(bones.items()):
            local = np.linalg.solve(worlds[roles.index(parent)], worlds[at]) if parent else worlds[at]
            bend = Rotation.from_rotvec(
                [0.7 * (self.saved_bent and role in ("pelvis", "knee.L", "shoulder.R")), 0, 0]
            )
            nodes[at] |= {
                "translation": local[:3, 3].tolist(),
                "rotation": (Rotation.from_matrix(local[:3, :3]) * bend).as_quat().tolist(),
            }
            if parent:
                nodes[roles.index(parent)].setdefault("children", []).append(at)
        tops = [at for at, role in enumerate(roles) if not bones[role][0]]

        def add_mesh(some, skin):
            corners = [
                (role, np.sort(box, axis=0)[_CORNERS, [0, 1, 2]]) for role in some for box in bones[role][2]
            ]
            points = np.concatenate([self._placed(role, each) for role, each in corners])
            owners = np.repeat([roles.index(role) for role, _ in corners], 8)
            on_head = owners == roles.index("head")
            chin = on_head & np.tile((_CORNERS[:, 1] == 0) & (_CORNERS[:, 2] == 1), len(corners))
            drop = np.outer(chin, self._placed("head", (0, -0.04, 0)))
            attributes = {"TEXCOORD_0": accessor(np.c_[0.25 + 0.5 * on_head, np.full(len(points), 0.5)])}
            if skin is None:
                points, drop = (
                    (each - shift) @ worlds[owners[0], :3, :3]
                    for each, shift in ((points, worlds[owners[0], :3, 3]), (drop, 0))
                )
                nodes[owners[0]].setdefault("children", []).append(len(nodes))
            else:
                soft = np.array([self.soft_toes and roles[each].startswith("toe") for each in owners])
                joints = np.outer(owners, [1, 0, 0, 0]) + np.outer(soft * (owners - 1), [0, 1, 0, 0])
                attributes["JOINTS_0"] = accessor(joints, "<u2")
                attributes["WEIGHTS_0"] = accessor(np.where(soft[:, None], [0.5, 0.5, 0, 0], [1, 0, 0, 0]))
                tops.append(len(nodes))
            triangles = (8 * np.arange(len(corners)))[:, None, None] + _FACES[:, [0, 1, 2, 0, 2, 3]]
            primitive = {
                "attributes": {"POSITION": accessor(points), **attributes},
                "indices": accessor(triangles.ravel(), "<u2"),
                "material": 0,
            }
            mesh = {"primitives": [primitive]}
            if self.shapes and on_head.any():
                primitive["targets"], mesh["extras"] = (
                    [{"POSITION": accessor(drop)} for _ in self.shapes],
                    {"targetNames": self.shapes},
                )
            nodes.append(
                {"name": f"part {len(tree['meshes'])}", "mesh": len(tree["meshes"])}
                | ({} if skin is None else {"skin": skin})
            )
            tree["meshes"].append(mesh)

        fleshed = sorted((role for role in roles if bones[role][2]), key=lambda role: role != "head")
        for skin in range(self.skins):
            add_mesh(fleshed[skin :: self.skins], skin)
            unbind = accessor(np.linalg.inv(worlds).swapaxes(1, 2))
            tree.setdefault("skins", []).append(
                {"joints": list(range(len(roles))), "inverseBindMatrices": unbind}
            )
        for role in () if self.skins else fleshed:
            add_mesh([role], None)
        Image.fromarray(np.uint8([[(*SHIRT, self.alpha)] * 4 + [(*SKIN, 255)] * 4] * 8)).save(
            png := io.BytesIO(), "png"
        )
        tree["images"], tree["textures"] = (
            [{"bufferView": view(png.getvalue()), "mimeType": "image/png"}],
            [{"source": 0}],
        )
        tree["materials"] = [
            {"name": "paint", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, **self.material}
        ]
        tree |= {"scenes": [{"nodes": tops}], "scene": 0, "buffers": [{"byteLength": len(binary)}]}
        if self.vrm is not None:
            tree["extensions"] = self._vrm(roles)
            tree["extensionsUsed"] = list(tree["extensions"])
        return tree, bytes(binary)

    def _vrm(self, roles):
        """Its first shape is its A, and its second its smile, which a VRM 1.0 has stop the mouth."""
        sides = {"": "", "L": "left", "R": "right"}
        stated = {
            sides[role.partition(".")[2]] + VRM_BONES[stem]: at
            for at, role in enumerate(roles)
            if (stem := role.split(".")[0]) in VRM_BONES
        }
        if "title" in self.vrm:
            groups = [
                {"presetName": name, "binds": [{"mesh": 0, "index": at, "weight": 50}]}
                for at, name in enumerate(("a", "joy")[: len(self.shapes)])
            ]
            humanoid = {"humanBones": [{"bone": name, "node": at} for name, at in stated.items()]}
            return {
                "VRM": {
                    "meta": self.vrm,
                    "humanoid": humanoid,
                    "blendShapeMaster": {"blendShapeGroups": groups},
                }
            }
        presets = {
            name: {
                "morphTargetBinds": [{"node": len(roles), "index": at, "weight": 0.5}],
                "overrideMouth": ("none", "blend")[at],
            }
            for at, name in enumerate(("aa", "happy")[: len(self.shapes)])
        }
        humanoid = {"humanBones": {name: {"node": at} for name, at in stated.items()}}
        return {"VRMC_vrm": {"meta": self.vrm, "humanoid": humanoid, "expressions": {"preset": presets}}}

    def write(self, file):
        return write_glb(file, *self.gltf())


def write_glb(file, tree, binary):
    text = json.dumps(tree).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    file.write_bytes(header + text + struct.pack("<I4s", len(binary), b"BIN") + binary)
    return file


_BARE = ("neck", "collar", "toe", "fingers")
_LOOSE = dict.fromkeys(
    ("hip.L", "hip.R", "collar.L", "collar.R", "shoulder.L", "shoulder.R", "pelvis"), "root"
)
VARIANTS = {
    "mixamo": Rig(),
    "unreal in centimetres": Rig("unreal", 45, 0.01, root=True, twists=True),
    "rigify with loose limbs": Rig("rigify", 40, root=True, parents=_LOOSE),
    "biped with Z up": Rig(
        "biped",
        50,
        0.0254,
        (90, 0, 0),
        parents={"collar.L": "neck", "collar.R": "neck", "hip.L": "spine", "hip.R": "spine"},
    ),
    "godot facing back": Rig("godot", turned=(0, 180, 0), skins=3),
    "feet on the root": Rig("godot", root=True, parents={"ankle.L": "root", "ankle.R": "root"}),
    "numbered": Rig("numbers", 45, root=True),
    "numbered with twists, on its side": Rig("numbers", 0, 0.01, (90, 0, 90), twists=True),
    "numbered and bare": Rig("numbers", 70, turned=(0, 180, 0), without=_BARE),
    "cartoon": Rig("numbers", 30, legs=0.5, arms=0.75, head=1.8, without=("fingers", "neck")),
    "soft toes": Rig(soft_toes=True, without=("fingers",)),
    "rigid parts": Rig("godot", skins=0, without=("fingers",)),
    "saved in mid-stride": Rig("unreal", 45, saved_bent=True),
    "vrm 0": Rig("numbers", turned=(0, 180, 0), vrm={"title": "Boxes"}, shapes=("one", "two")),
}
