"""What every character is put through, and the measures of its export. The benchmark uses these too."""

import pickle
import subprocess
import sys
from functools import reduce
from pathlib import Path

import numpy as np

from core.body.avatar.drivers import ROLE_BONES
from core.body.avatar.loading import load_avatar
from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.program.syntax.parse import read_program
from core.world.set_files import ThingForm, with_thing
from core.world.speech import estimate_speech
from core.world.things import Set
from core.world.world import Presence, World
from tests.render.export.glb_reader import z_up

NAMES = {"a": "Hero", "b": "Maya"}
THINGS = (
    ThingForm(kind="round_table", name="table", at=[-1.2, -2.2]),
    ThingForm(kind="cup", at=[-1.0, -2.25], on="table"),
    ThingForm(kind="chair", at=[0.6, -0.6]),
)
ACTS = {
    "walks": "walk distance=2",
    "drinks": "drink target=cup\nput_down on=table",
    "sits": "sit on=chair\nidle 12",
    "hugs": "hug target=Maya",
    "speaks": "gesture name=wave",
}
LINE = "Well now, who would have thought we might meet here?"
SOLE_M = 0.04


def alone(look, beats, line=None):
    world = World({"a": Presence(build_body(look), (1.0, 2.0), 0.7, name="Hero")})
    return rehearse(read_program(f"neutral\n{beats}"), "a", world, line and estimate_speech(line))


def acts(look, names=tuple(ACTS)):
    """Each act's performance and report, each from where the last one ended."""
    people = {
        "a": Presence(build_body(look), name="Hero"),
        "b": Presence(build_body(find_look("maya")), (2.0, -2.0), -1.4, name="Maya"),
    }
    world, done = World(people, set=reduce(with_thing, THINGS, Set())), {}
    for name in names:
        speech = estimate_speech(LINE) if name == "speaks" else None
        move, report = done[name] = rehearse(read_program(f"neutral\n{ACTS[name]}"), "a", world, speech, "b")
        assert move, report.errors
        world = move.end
    return done


def our_joints(moves):
    """[F, 3] by the name of the character's own bone, for each limb's joints and the head."""
    rig = load_avatar(moves[0].clips["a"].body.look.avatar)
    bones = {"head": "head"} | {
        f"{role}.{side}": f"{ROLE_BONES[role]}.{side}"
        for role in ROLE_BONES
        if role != "toe"
        for side in "LR"
    }
    return {
        rig.model.names[rig.bones.roles[role]]: np.concatenate(
            [each.clips["a"].posed.place(bone) for each in moves]
        )
        for role, bone in bones.items()
        if role in rig.bones.roles
    }


def furthest_m(found, wanted):
    return max(np.linalg.norm(found[name] - track, axis=-1).max() for name, track in wanted.items())


def own_nodes(glb):
    """Those under the root that is named for the hero."""
    (root,) = (each for each in glb.json["scenes"][0]["nodes"] if glb.nodes[each]["name"] == NAMES["a"])
    found = [root]
    for node in found:
        found += glb.nodes[node].get("children", ())
    return found[1:]


def joints_in(glb):
    return {glb.nodes[node]["name"]: z_up(glb.world(node)[:, :3, 3]) for node in own_nodes(glb)}


def soles_in(glb):
    """[F, V, 3]: the hero's skinned vertices that are near the floor on the first frame."""
    found = []
    for node in (glb.nodes[each] for each in own_nodes(glb) if "skin" in glb.nodes[each]):
        matrices = glb.skin_matrices(node["skin"])[..., :3, :]
        for primitive in glb.json["meshes"][node["mesh"]]["primitives"]:
            points, bones, weights = (
                glb.array(primitive["attributes"][each]) for each in ("POSITION", "JOINTS_0", "WEIGHTS_0")
            )
            points = np.c_[points, np.ones(len(points))]
            low = np.einsum("vk,vkj,vj->v", weights, matrices[0, bones, 1], points) < SOLE_M
            found.append(
                sum(
                    weights[low, at, None]
                    * np.einsum("fvij,vj->fvi", matrices[:, bones[low, at]], points[low])
                    for at in range(4)
                )
            )
    return z_up(np.concatenate(found, axis=1))


def in_blender(export, frames, bone, original=""):
    """[frames, 3] by name: the joints of the armature that has `bone`, in the export or in the original."""
    out = export.with_suffix(".pickle")
    command = [
        sys.executable,
        "-P",
        Path(__file__).with_name("reopen.py"),
        export,
        original,
        bone,
        out,
        *map(str, frames),
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return pickle.loads(out.read_bytes())
