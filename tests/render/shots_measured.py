"""Shots held to what their rendered frames show. Nothing here uses the planner's own idea of a body."""

from dataclasses import dataclass, fields

import numpy as np

from core.body.collision import segment_distance
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.world.solids import solids_of
from core.world.world import LONE, World
from render.camera import View, aim

SIZE = (640, 360)
SEEN_SHARE, SEEN_PIXELS = 1 / 3, 40
"""A face is seen if it shows this share of what it would full on at that distance, and this many pixels."""
INSIDE_SHARE = 0.25
"""A picture with more than this of surfaces seen from behind was taken inside something. A cloak's
lining makes up a few hundredths."""


@dataclass
class Tally:
    frames: int = 0
    inside: int = 0
    speaking: int = 0
    seen: int = 0
    outside: int = 0
    """Of the speaking frames, those of a move that the speaker spends out of the scene."""
    spared: int = 0
    """Of the speaking frames, those that are meant to show a listener."""
    touching: int = 0
    """Of every frame, sampled or not: the camera is within a capsule or a solid."""

    def __add__(self, other):
        return Tally(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))


class Meter:
    def __init__(self, studio):
        self._studio, self._faces_m2 = studio, {}

    def measure(self, move, shots, every=8):
        """On one frame in `every`, and for being inside, on each shot's first and last too."""
        view, words = View(shots=shots), move.speech.words if move.speech else ()
        camera, even = aim(move, view, SIZE), range(every // 2, move.frames, every)
        frames = sorted({*even, *(frame for shot in shots for frame in (shot.first, shot.end - 1))})
        full_m2 = self._face_m2(move.clips[move.who].body)
        tally = Tally(len(frames), touching=touching(move, camera.places))
        for frame, matte in zip(frames, self._studio.mattes(move, frames, SIZE, view), strict=True):
            tally.inside += bool(matte.inside.mean() > INSIDE_SHARE)
            if words and frame in even and words[0].start_s <= frame / move.fps < words[-1].end_s:
                pixels = matte.face(move.who).sum()
                shown_m2 = pixels * _pixel_m(move, camera, frame) ** 2
                tally.speaking += 1
                tally.outside += not (
                    move.start.people[move.who].present or move.end.people[move.who].present
                )
                shot = next(each for each in shots if frame < each.end)
                tally.spared += shot.kind == "reaction" and shot.people[0] != move.who
                tally.seen += bool(pixels >= SEEN_PIXELS and shown_m2 >= SEEN_SHARE * full_m2)
        return tally

    def _face_m2(self, body):
        if body.look not in self._faces_m2:
            still = compile_program(read_program("neutral\nidle @0 6"), LONE, World.of_one(body))
            view, size = View("face", zoom=0.7), (200, 200)
            (matte,) = self._studio.mattes(still, [0], size, view)
            self._faces_m2[body.look] = (
                matte.face(LONE).sum() * _pixel_m(still, aim(still, view, size), 0) ** 2
            )
        return self._faces_m2[body.look]


def _pixel_m(move, camera, frame):
    """At the speaker's face."""
    face = move.clips[move.who].posed.spot("face")[frame]
    return (
        2
        * camera.lenses[frame]
        * abs((face - camera.places[frame]) @ camera.axes[frame][:, 2])
        / camera.size[1]
    )


def touching(move, places):
    within = (solids_of(move.start.set).distances(places) <= 0).any(axis=1)
    for clip in (move.clips[who] for who in move.on_stage):
        for name, capsule in clip.body.capsules.items():
            within |= (
                segment_distance(clip.posed.capsule(name), np.stack([places] * 2, axis=1)) <= capsule.radius
            )
    return int(within.sum())
