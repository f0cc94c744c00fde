"""Motion files as other programs write them, made from the compiler's own clips."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import about_x, about_y, apply, inverse
from core.body.skeleton import NECK, SIGN, SPINE
from core.checks.checker import rehearse
from core.motion.capture.kimodo_npz import SOMA_30, SOMA_77
from core.program.syntax.parse import read_program
from core.world.set_files import ThingForm, with_thing
from core.world.things import Set
from core.world.world import LONE, World

STROLL = "walk distance=2\nturn deg=90\ngesture name=wave side=R"
Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
ARM = ("clavicle", "upperarm01", "lowerarm01", "wrist")
LEG = ("upperleg01", "lowerleg01", "foot", "toe3-1")
# A side's two words, the pattern of a name, and the names of ARM and LEG.
RIGS = {
    "mixamo": ("Left Right", "mixamorig:{}{}", "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase"),
    "cmu": ("Left Right", "{}{}", "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase"),
    "rokoko": ("Left Right", "{}{}", "Shoulder Arm ForeArm Hand Thigh Shin Foot Toe"),
    "soma": ("Left Right", "{}{}", "Shoulder Arm ForeArm Hand Leg Shin Foot ToeBase"),
    "biovision": ("Left Right", "{}{}", "Collar Shoulder Elbow Wrist Hip Knee Ankle Toe"),
    "unreal": ("l r", "{1}_{0}", "clavicle upperarm lowerarm hand thigh calf foot ball"),
    "biped": ("L R", "Bip01 {} {}", "Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0"),
    "daz": ("l r", "{}{}", "Collar ShldrBend ForearmBend Hand ThighBend Shin Foot Toe"),
    "asf": ("l r", "{}{}", "clavicle humerus radius wrist femur tibia foot toes"),
    "smpl": ("left right", "{}_{}", "collar shoulder elbow wrist hip knee ankle foot"),
}
_DIGITS = ("Thumb", "Index", "Middle", "Ring", "Pinky")
FINGERS = {
    "named": lambda finger, n: f"Hand{_DIGITS[finger]}{n + 1}",
    "from 0": lambda finger, n: f"Finger{finger}{n or ''}",
    "from 1": lambda finger, n: f"Finger{finger + 1}{('Proximal', 'Medial', 'Distal')[n]}",
}


def play(program, look="sam", style=None, world=None, **more):
    program = read_program(f"neutral\n{program}") if isinstance(program, str) else program
    return rehearse(program, LONE, world or World.of_one(build_body(find_look(look, style))), **more)


@cache
def source(beats=STROLL):
    return play(f"30 {240 if beats == STROLL else 150} 1 0.3\n{beats}")[0].clips[LONE]


@cache
def seated_source(beats="sit on=seat\nidle 30", height=0.48):
    """Someone who starts 1.2 m in front of a chair of that height."""
    chair = ThingForm(kind="chair", name="seat", at=[0, -1.2], facing=180, seat_height=height)
    world = World.of_one(build_body(find_look("sam")), with_thing(Set(), chair))
    world = replace(world, people={LONE: replace(world.people[LONE], place=(0, 0), heading=0)})
    return play(beats, world=world)[0].clips[LONE]


def _skeleton(rig, fingers=None):
    """Each of our bones that it has: its name there, and its parent."""
    sides, pattern, words = RIGS[rig]
    joints = {"root": ("Hips", None)}

    def chain(parent, bones, names):
        for bone, name in zip(bones, names, strict=True):
            joints[bone], parent = (name, parent), bone

    chain("root", (*SPINE, *NECK), (*(f"Spine{n}" for n in range(5)), "Neck", "Neck1", "Neck2", "Head"))
    for parent, bones, names in (("spine01", ARM, words.split()[:4]), ("root", LEG, words.split()[4:])):
        for side, word in zip(SIGN, sides.split(), strict=True):
            chain(parent, [f"{bone}.{side}" for bone in bones], [pattern.format(word, n) for n in names])
    for (side, word), finger in product(zip(SIGN, sides.split(), strict=True), range(5 * bool(fingers))):
        names = [pattern.format(word, FINGERS[fingers](finger, n)) for n in range(3)]
        chain(f"wrist.{side}", [f"finger{finger + 1}-{n}.{side}" for n in (1, 2, 3)], names)
    return joints


def _rest(bone, rest, rng):
    """The rotation that takes a bone from our rest pose to the file's."""
    part, _, side = bone.partition(".")
    part = "wrist" if part.startswith("finger") else part
    if rest == "pointed":
        return about_x(1.2) if part in LEG[2:] else _rest(bone, "T", rng)
    if rest == "scrambled":
        return Rotation.from_rotvec(rng.uniform(-3, 3, 3)).as_matrix()
    out = {"T": 90, "A": 45, "splayed": 90}[rest] * (part in ARM[1:]) + 20 * (
        rest == "splayed" and part in LEG
    )
    return about_y(-SIGN.get(side, 0) * np.radians(out))


def _turn(posed, bone):
    return posed.turn(bone.replace("upperarm01", "upperarm02"))


def bvh_text(
    clip=None, rig="mixamo", rest="T", unit=0.01, up="y", order="ZXY", on_the_spot=False, fingers=None
):
    clip, joints, rng = clip or source(), _skeleton(rig, fingers), np.random.default_rng(0)
    axes, posed, body = Y_UP if up == "y" else np.eye(3), clip.posed, clip.body
    rests = {bone: axes @ _rest(bone, rest, rng) for bone in joints}
    turns = {bone: axes @ _turn(posed, bone) @ rests[bone].T for bone in joints}
    lines, columns = (
        ["HIERARCHY"],
        [(posed.place("root") - on_the_spot * clip.path * [1, 1, 0]) @ axes.T / unit],
    )

    def write(bone):
        name, parent = joints[bone]
        offset = rests[parent] @ (body.joint(bone) - body.joint(parent)) / unit if parent else np.zeros(3)
        channels = [f"{axis}position" for axis in "XYZ" if not parent] + [f"{axis}rotation" for axis in order]
        lines.extend([f"{'JOINT' if parent else 'ROOT'} {name}", "{"])
        lines.extend(
            ["OFFSET {:.5f} {:.5f} {:.5f}".format(*offset), f"CHANNELS {len(channels)} {' '.join(channels)}"]
        )
        local = inverse(turns[parent]) @ turns[bone] if parent else turns[bone]
        columns.append(Rotation.from_matrix(local).as_euler(order, degrees=True))
        children = [each for each in joints if joints[each][1] == bone]
        for child in children:
            write(child)
        lines.extend(["End Site", "{", "OFFSET 0 0 0", "}"] * (not children) + ["}"])

    write("root")
    lines += ["MOTION", f"Frames: {len(clip)}", f"Frame Time: {1 / clip.fps:.7f}"]
    return "\n".join([*lines, *(" ".join(f"{each:.4f}" for each in row) for row in np.hstack(columns)), ""])


def kimodo_arrays(joints=30, clip=None):
    """Joints that our body lacks sit on their parent."""
    posed, tree = (clip or source()).posed, SOMA_30 if joints == 30 else SOMA_77
    bones = {name: bone for bone, (name, _) in _skeleton("soma").items()} | {"Chest": "spine01"}
    for name, parent in tree.items():
        bones.setdefault(name, bones.get(parent))
    places = np.stack([apply(Y_UP, posed.place(bones[name])) for name in tree], axis=1)
    turns = [Y_UP @ _turn(posed, bones[name]) @ (Y_UP @ _rest(bones[name], "T", None)).T for name in tree]
    return {"posed_joints": np.float32(places), "global_rot_mats": np.float32(np.stack(turns, axis=1))}
