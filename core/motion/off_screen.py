"""Where people look during a move whose mover stays outside."""

import numpy as np

from core.body.rotations import length
from core.body.skeleton import Array
from core.motion.tracks.goal_tracks import Glance, GoalTracks
from core.world.world import World

VOICE_HEIGHT_M = 1.5
STARTLED_TICKS, LINGERING_TICKS, OVER_THE_SHOULDER = 8, 12, 0.8


def voice_from(world: World, who: str) -> Array:
    """The point from which someone outside is heard: the door nearest to them, if the set has one."""
    eyes = world.people[who].eyes
    doors = [np.array([*each.position[:2], VOICE_HEIGHT_M]) for each in world.set.of("door")]
    return min(doors, key=lambda each: float(length(each - eyes)), default=eyes)


def companion_of(world: World, who: str) -> Array | None:
    """The eyes of the nearest other person who is present."""
    others = (each.eyes for other, each in world.people.items() if other != who and each.present)
    return min(others, key=lambda each: float(length(each - world.people[who].eyes)), default=None)


def look_round(sheet: GoalTracks, point: Array, last_tick: float) -> None:
    """Someone who can't step round to face a voice turns their head and chest to it."""
    target = tuple(sheet.scenery.me.to_own(point))
    sheet.glimpses.append(Glance(STARTLED_TICKS, last_tick + LINGERING_TICKS, target, OVER_THE_SHOULDER))
