"""Foot lock for retargeted motion: a planted foot only rolls, and a lifted foot stays off the floor."""

import numpy as np

from core.body.body import Body
from core.body.rotations import about_x, about_z, apply, from_vector, inverse, length, to_vector, wrap
from core.body.skeleton import Array
from core.motion.solve.legs.feet import Foot, rolled_ankle
from core.world.curves import ease, runs

CLEAR_M = 0.006
"""A foot that is not planted keeps this far above the floor."""
FLAT = np.radians(4)
PITCHES = np.radians([-75, 85])
MOST_ROLL = np.radians(40)
"""Past these a foot lies on its side or its top, and has no sole on the floor."""
MOST_SWIVEL, MOST_CREEP = np.radians(28), 0.09
"""A foot that swivels this far, or creeps this share of the leg, is lifted and put down again."""
REPLANT_S = 0.12
RELEASE_S = 0.3
"""What pinning changed fades over this long once the foot has left the floor."""
TOES_S = 0.15


def pinned_foot(body: Body, side: str, ankle: Array, turn: Array, planted: Array, fps: float) -> Foot:
    """`ankle` [F, 3] holds the ankle's x and y, and the height of the sole's lowest point."""
    free = Foot(ankle * [1, 1, 0], turn, np.zeros(len(ankle)))
    yaw = np.unwrap(np.arctan2(turn[:, 1, 0], turn[:, 0, 0]))
    level = about_z(-yaw) @ turn
    pitch = np.arctan2(-level[:, 1, 2], level[:, 1, 1])
    planted = planted & (PITCHES[0] < pitch) & (pitch < PITCHES[1]) & (abs(turn[:, 2, 0]) < np.sin(MOST_ROLL))
    pitch = pitch * ease(np.abs(pitch) / FLAT - 0.5)
    # Near the floor the toes stay along it, and higher up they follow the foot.
    free.toes = np.clip(pitch, 0, PITCHES[1]) * (1 - ease(ankle[:, 2] / (0.08 * body.leg)))
    free.ankle[:, 2] = ankle[:, 2] - free.sole(body, side)[..., 2].min(axis=1)

    rolled = rolled_ankle(body, side, pitch)
    plants = (free.ankle - apply(about_z(yaw), rolled)) * [1, 1, 0]
    shift, twist, held = np.zeros_like(ankle), np.zeros_like(ankle), np.zeros(len(ankle), dtype=bool)
    for stance in _stances(planted, plants / body.leg, yaw, max(1, round(REPLANT_S * fps))):
        heading = about_z(yaw[stance].mean())
        rolling = rolled[stance] @ heading.T
        place = (free.ankle[stance] - rolling).mean(axis=0) * [1, 1, 0]
        shift[stance] = place + rolling - free.ankle[stance]
        twist[stance] = to_vector(heading @ about_x(pitch[stance]) @ inverse(turn[stance]))
        held[stance] = True
    bend = np.maximum(pitch, 0) - free.toes
    foot = Foot(
        free.ankle + _released(shift, held, RELEASE_S * fps),
        from_vector(_released(twist, held, RELEASE_S * fps)) @ turn,
        free.toes + _released(bend[:, None], held, TOES_S * fps)[:, 0],
    )
    lift_clear(foot, ~held, body, side)
    return foot


def lift_clear(foot: Foot, moving: Array, body: Body, side: str) -> None:
    foot.ankle[:, 2] += moving * np.maximum(CLEAR_M - foot.sole(body, side)[..., 2].min(axis=1), 0)


def _stances(planted: Array, plants: Array, yaw: Array, gap: int) -> list[slice]:
    """Runs of frames in which the foot can be held in one place, `gap` or more frames apart if it is cut."""
    stances = []
    for first, end in runs(planted):
        while first < end:
            strayed = length(plants[first:end] - plants[first]) > MOST_CREEP
            strayed |= np.abs(wrap(yaw[first:end] - yaw[first])) > MOST_SWIVEL
            last = first + int(np.argmax(strayed)) if strayed.any() else end
            stances.append(slice(first, last))
            first = last + gap
    return stances


def _released(change: Array, held: Array, fade: float) -> Array:
    """A change [F, D] that is known on the held frames, carried smoothly through the others."""
    frames, result = np.arange(len(held)), change * held[:, None]
    before = np.maximum.accumulate(np.where(held, frames, -np.inf))[~held]
    after = np.minimum.accumulate(np.where(held, frames, np.inf)[::-1])[::-1][~held]
    for edge in (before, after):
        share = 1 - ease(np.abs(frames[~held] - edge) / np.minimum(fade, after - before))
        result[~held] += share[:, None] * change[np.clip(edge, 0, len(held) - 1).astype(int)]
    return result
