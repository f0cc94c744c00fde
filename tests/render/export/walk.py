"""A 4 m walk, exported and then measured on the .glb alone: on its skinned shoes and its joints."""

from dataclasses import dataclass

import numpy as np

from core.body.build import build_body
from core.body.lookbook import find_look
from core.motion.compiler import compile_program
from core.program.schema import Beat, ClipSettings, Program
from core.world.world import LONE, World
from render.formats import write
from tests.render.export.glb_reader import Glb

DISTANCE_M = 4.0
CONTACT_M, CONTACT_FRAMES = 0.004, 3
"""A vertex is planted once it has been so near to the floor for so long."""
SHOE_TOP_M = 0.06
STARTING_M = 0.6
"""The captured ranges are of steady walking, so the gait is measured this far from both ends."""


@dataclass(frozen=True)
class Figure:
    value: float
    low: float
    high: float

    @property
    def met(self):
        return self.low <= self.value <= self.high


def exported_walk(look, file, fps=24):
    program = Program(clip=ClipSettings(fps), beats=(Beat("b0", "walk", {"distance": DISTANCE_M}, start=0),))
    write([compile_program(program, LONE, World.of_one(build_body(find_look(look))))], {LONE: look}, file)
    return Glb(file)


def soles(glb):
    """[F, V, 3]: every vertex that is near the floor at rest, whichever part it belongs to."""
    return np.concatenate(
        [
            glb.skinned(0, part, rows=glb.array(part["attributes"]["POSITION"])[:, 1] < SHOE_TOP_M)
            for part in glb.mesh(0)["primitives"]
        ],
        axis=1,
    )


def slides(points):
    """For each time that a vertex is planted, the farthest that it strays from where it landed."""
    found = []
    for track in points.swapaxes(0, 1):
        edges = np.flatnonzero(np.diff(track[:, 2] < CONTACT_M, prepend=False, append=False))
        found += [
            np.linalg.norm(track[start:end, :2] - track[start, :2], axis=1).max()
            for start, end in edges.reshape(-1, 2)
            if end - start >= CONTACT_FRAMES
        ]
    return np.array(found or [np.nan])


def on_the_floor(points):
    strays, lowest = slides(points), points[..., 2].min(axis=1)
    return {
        "slide, 95th percentile (cm)": Figure(100 * np.percentile(strays, 95), 0, 0.5),
        "slide, worst (cm)": Figure(100 * strays.max(), 0, 0.5),
        "sink (mm)": Figure(1000 * max(-lowest.min(), 0), 0, 5),
        # Shoes that hover would neither slide nor sink.
        "hover (mm)": Figure(1000 * max(lowest.max(), 0), 0, 1000 * CONTACT_M),
    }


def whole_strides(joints, ahead):
    """From one passing of the ankles to a later one. Part of a stride would weight stance against swing."""
    passes = np.flatnonzero(np.diff(joints["foot.L"][:, 1] < joints["foot.R"][:, 1])) + 1
    passes = passes[(ahead[passes] > STARTING_M) & (ahead[passes] < ahead[-1] - STARTING_M)][::2]
    assert len(passes) > 1, "the walk has no whole stride"
    return slice(passes[0], passes[-1])


def gait(joints):
    ahead = joints["root"][0, 1] - joints["root"][:, 1]
    steady = whole_strides(joints, ahead)
    figures = {"distance (m)": Figure(ahead[-1], DISTANCE_M - 0.25, DISTANCE_M + 0.25)}
    figures["pelvis rise and fall (cm)"] = Figure(100 * np.ptp(joints["root"][steady, 2]), 2.3, 6.1)
    for side in "LR":
        hip, knee, ankle, wrist = (
            (joints[f"{name}.{side}"] - joints["root"])[steady]
            for name in ("upperleg01", "lowerleg01", "foot", "wrist")
        )
        thigh, shin = knee - hip, ankle - knee
        bend = np.degrees(
            np.arctan2(np.linalg.norm(np.cross(thigh, shin), axis=1), (thigh * shin).sum(axis=1))
        )
        figures |= {
            f"knee.{side}, 5th percentile (°)": Figure(np.percentile(bend, 5), 3, 7),
            f"knee.{side}, median (°)": Figure(np.median(bend), 10, 23),
            f"knee.{side}, peak (°)": Figure(bend.max(), 55, 74),
            f"wrist.{side} against ankle": Figure(np.corrcoef(wrist[:, 1], ankle[:, 1])[0, 1], -0.95, -0.5),
        }
    return figures


def measure(glb):
    return on_the_floor(soles(glb)) | gait(glb.joints(0))
