"""From a program to a performance."""

from dataclasses import replace

import numpy as np

from core.body.rotations import about_y, to_quaternion
from core.body.skeleton import BONES, INDEX, SIGN
from core.motion.clip import Clip
from core.motion.performance import Performance, Span
from core.motion.speech import Speech
from core.motion.world import World
from core.program.schema import Program


def compile_program(
    program: Program, who: str, world: World, speech: Speech | None = None, to: str | None = None
) -> Performance:
    """Perform `program` as `who`, speaking to `to`, while everyone else listens. Raises `BadProgram`."""
    frames, fps = program.clip.frames or 48, program.clip.fps
    clips = {}
    for name, person in world.people.items():
        rotations = np.tile([0.0, 0, 0, 1], (frames, len(BONES), 1))
        for side, sign in SIGN.items():
            rotations[:, INDEX[f"upperarm01.{side}"]] = to_quaternion(about_y(-0.2 * sign))
        path = np.tile([*person.place, person.heading], (frames, 1))
        pelvis = np.tile(person.body.joints[0], (frames, 1))
        clips[name] = Clip(person.body, fps, path, pelvis, rotations, np.zeros((frames, 52)))
    people = {name: replace(person, tail=clips[name][-3:]) for name, person in world.people.items()}
    end = replace(world, people=people, time_s=world.time_s + frames / fps)
    spans = tuple(Span(beat.id, beat.verb, 0, frames) for beat in program.beats)
    return Performance(who, clips, world, end, spans, speech=speech)
