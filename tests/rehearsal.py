"""Programs on real bodies, and measurements of them that share nothing with the compiler."""

import numpy as np

from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.program.syntax.parse import read_program
from core.world.speech import estimate_speech
from core.world.world import LONE, World
from grammars.vocabulary import ARKIT_SHAPES


def body(look="sam"):
    return build_body(find_look(look))


def program(*beats, plan="neutral"):
    return read_program("\n".join([plan, *beats]))


def perform(*beats, look="sam", plan="neutral", line=None, world=None, who=LONE, to=None):
    """The performance and its report."""
    speech = estimate_speech(line) if line else None
    return rehearse(program(*beats, plan=plan), who, world or World.of_one(body(look)), speech, to)


def passing(*beats, **options):
    performance, report = perform(*beats, **options)
    assert report.ok, (report.errors, dict(report.failed))
    return performance


def posed(performance, who=LONE):
    return performance.clips[who].posed


def shape(performance, name, who=LONE):
    return performance.face(who)[:, ARKIT_SHAPES.index(name)]


def bend(joints, above, joint, below):
    """The angle at a joint in degrees, 0 when straight."""
    a, b = joints.place(joint) - joints.place(above), joints.place(below) - joints.place(joint)
    cosine = (a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
    return np.degrees(np.arccos(np.clip(cosine, -1, 1)))


def knee(joints, side="L"):
    return bend(joints, f"upperleg01.{side}", f"lowerleg01.{side}", f"foot.{side}")


def elbow(joints, side="L"):
    return bend(joints, f"upperarm01.{side}", f"lowerarm01.{side}", f"wrist.{side}")


def steps(track):
    """How far a point [F, 3] moves between frames."""
    return np.linalg.norm(np.diff(track, axis=0), axis=1)


def facing(joints, bone):
    """Which way a bone faces, in degrees to the left of −Y."""
    x, y, _ = (joints.turn(bone) @ [0, -1, 0]).T
    return np.degrees(np.arctan2(x, -y))


def pitch(joints, bone):
    """How far a bone is nodded down, in degrees."""
    return -np.degrees(np.arcsin((joints.turn(bone) @ [0, -1, 0])[:, 2]))
