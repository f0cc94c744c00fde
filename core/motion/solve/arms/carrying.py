"""Keeps a full hand out of gestures, and gathers the tracks of all the things that move."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from core.body.rotations import about_z
from core.body.skeleton import SIGN, Array
from core.motion.solve.prop_tracks import prop_tracks
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Handover, WorldView
from core.world.clip import Clip
from core.world.curves import cover, ease
from core.world.things import Thing
from core.world.world import World

Value = TypeVar("Value")
CARRYING = Angles(forward=-2, out=13, twist=-10, elbow=88, roll=0, flex=-8, sway=4)
DOOR_OPEN, DOOR_NEAR_M, DOOR_FRAMES = np.radians(95), 1.25, 12


def keep_hold(sheet: GoalTracks) -> None:
    """A hand that has something in it, or is busy with something, sits a gesture out."""
    for side in SIGN:
        sheet.arms[side] = _while_empty(sheet.arms[side], sheet, side)
        sheet.fingers[side] = _while_empty(sheet.fingers[side], sheet, side)
        sheet.hands[side][:] = [
            each
            for each in sheet.hands[side]
            if each[2] in ("grip", "relaxed") or not sheet.holding[side].at(np.array(each[1:2])).any()
        ]


def _while_empty(phrases: list[Phrase[Value]], sheet: GoalTracks, side: str) -> list[Phrase[Value]]:
    def is_free(phrase: Phrase[Value]) -> bool:
        busy = (
            each.keys[0][0] < phrase.end and phrase.start < each.keys[-1][0] for each in sheet.placings[side]
        )
        return not (any(busy) or sheet.holding[side].at(np.linspace(phrase.start, phrase.end, 5)).any())

    return [each for each in phrases if each.handling or is_free(each)]


def hands_after(world: World, handovers: Sequence[Handover]) -> WorldView:
    """A view whose `hands` and `pockets` are everyone's after these."""
    view = WorldView(world, next(iter(world.people)))
    for each in handovers:
        view.follow(each)
    return view


def tracks(
    world: World, clips: Mapping[str, Clip], handovers: Sequence[Handover], ticks: Array
) -> dict[str, Array]:
    """[F, 7] for each thing that moves: its place and quaternion. A door's is its leaf's."""
    found = {}
    for thing in world.set.of("held"):
        found |= prop_tracks(
            thing, world, clips, [each for each in handovers if each.thing == thing.name], ticks
        )
    for door in world.set.of("door"):
        passing = np.zeros(len(ticks))
        for clip in clips.values():
            x, y, _ = ((clip.path * [1, 1, 0] - door.position) @ about_z(door.heading)).T
            if y.min() < 0 < y.max():
                passing = np.maximum(passing, (np.hypot(x, y) < DOOR_NEAR_M) * 1.0)
        if passing.any():
            hinge = about_z(door.heading) @ [-hinge_side(door) * door.size[0] / 2, 0, 0] + door.position
            swing = (
                hinge_side(door)
                * DOOR_OPEN
                * cover(passing, DOOR_FRAMES)
                * ease(ticks / DOOR_FRAMES)
                * ease((ticks[-1] - ticks) / DOOR_FRAMES)
            )
            middle = about_z(door.heading + swing) @ [hinge_side(door) * door.size[0] / 2, 0, 0]
            found[door.name] = _packed(hinge + middle, door.heading + swing)
    return found


def hinge_side(door: Thing) -> float:
    """1 if its leaf runs from the hinge along its own +X. It opens away from where people wait."""
    return float(np.copysign(1, np.sin(door.heading) or -door.position[0]))


def _packed(places: Array, headings: Array) -> Array:
    return np.c_[places, 0 * headings, 0 * headings, np.sin(headings / 2), np.cos(headings / 2)]
