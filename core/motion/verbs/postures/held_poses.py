"""Going into a pose that lasts, from sitting, and coming out of it by the same way."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.body.skeleton import SIGN
from core.motion.tracks.footwork import Footwork
from core.motion.tracks.held_pose import HeldPose, Keyframe

LEAVING = 0.85
"""Coming out of a pose takes this share of the time that going in did."""


def as_it_is(footwork: Footwork) -> Keyframe:
    curves = footwork.shift, footwork.pelvis, footwork.spine, footwork.head
    shift, pelvis, spine, head = (each.last for each in curves)
    arms = footwork.arms["L"][-1][1], footwork.arms["R"][-1][1]
    return Keyframe(0.0, shift, pelvis, spine, head, np.zeros((len(SIGN), 5)), arms)


def take_pose(
    footwork: Footwork, tick: float, name: str, way: Sequence[Keyframe], ticks: float, on: str = ""
) -> float:
    """Returns when they are in it."""
    pose = HeldPose(name, on, (as_it_is(footwork), *way), (tick, tick + ticks))
    footwork.rest_until(tick)
    for key in way:
        _write(footwork, tick + key.at * ticks, key)
    footwork.poses.append(pose)
    return tick + ticks


def leave_pose(footwork: Footwork, tick: float) -> float:
    """Returns when they sit as they did before it. With no pose, that is at once."""
    if (pose := footwork.pose) is None:
        return tick
    tick = max(tick, pose.entering[1])
    ticks = LEAVING * (pose.entering[1] - pose.entering[0])
    footwork.rest_until(tick)
    for key in pose.way[-2::-1]:
        _write(footwork, tick + (1 - key.at) * ticks, key)
    footwork.poses[-1] = replace(pose, leaving=(tick, tick + ticks))
    footwork.free_at = max(footwork.free_at, tick + ticks)
    return tick + ticks


def _write(footwork: Footwork, tick: float, key: Keyframe) -> None:
    for name in ("shift", "pelvis", "spine", "head", "lying", "crossed"):
        getattr(footwork, name).key(tick, getattr(key, name))
    for curve, lift in zip(footwork.lifts.values(), key.lifts, strict=True):
        curve.key(tick, lift)
    if key.arms:
        footwork.put_arms(tick, *key.arms)
