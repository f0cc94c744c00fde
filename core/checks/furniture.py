"""Measures a hand against the furniture that it works: a knob, a chair's back, a sash, or a door's panel."""

import numpy as np

from core.body.rotations import length
from core.body.skeleton import Array
from core.checks.subject import Subject
from core.world.movables import carried
from core.world.performance import Goal

KNUCKLE_M = 0.009
"""From the joint to its skin."""


def hand_gaps(subject: Subject, goal: Goal) -> Array:
    """In metres, on each of the goal's frames.

    A `handle` is a point in the frame of a thing that moves, which the palm stays on. A `knock` is a point
    and the normal of a surface, which a knuckle meets.
    """
    frames, value = np.arange(goal.first, goal.last + 1) + subject.lead_in, np.array(goal.value)
    if goal.kind == "knock":
        knuckle = subject.posed.place(f"finger3-2.{goal.subject}")[frames]
        return np.abs((knuckle - value[:3]) @ value[3:] - KNUCKLE_M * subject.body.scale)
    track = next(track for thing, track in subject.moved.items() if thing.name == goal.thing)
    return length(subject.posed.spot(f"palm.{goal.subject}")[frames] - carried(track[frames], value))
