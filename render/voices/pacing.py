"""Plays a move faster or slower while its line is said, so that a voice leaves the gap after it as it was."""

import numpy as np

from core.body.rotations import length
from core.body.skeleton import Array
from core.world.curves import swell
from core.world.performance import Performance
from core.world.speech import Speech
from render.voices.placing import stretches

EASING_S = 0.2
STANDING, WALKING = (1 / 1.7, 1.5), (1 / 1.3, 1.2)
"""The least and the most that a frame's time is multiplied by. A walk shows a change of pace the sooner."""
WALKS_MS = 0.3


def paced_frames(move: Performance, spoken: Speech) -> Array:
    """[F]: the frame, not a whole one but for the last, on which each of the move's frames is then shown."""
    assert move.speech
    times, lasting = (np.arange(move.frames - 1) + 0.5) / move.fps, np.ones(move.frames - 1)
    for (start_s, end_s), (first_s, last_s) in stretches(move.speech, spoken):
        # What the next line cuts off is never played.
        end_s = min(end_s, move.seconds)
        during = swell(times, start_s, EASING_S, min(end_s + EASING_S, move.seconds), EASING_S)
        lasting += during * ((last_s - first_s) - (end_s - start_s)) * move.fps / max(during.sum(), 1)
    speeds = [length(np.diff(move.clips[who].path[:, :2], axis=0)) * move.fps for who in move.on_stage]
    walks = any((each[lasting != 1] > WALKS_MS).any() for each in speeds)
    shown = np.r_[0, np.cumsum(np.clip(lasting, *(WALKING if walks else STANDING)))]
    return np.asarray(shown * max(round(shown[-1]), 1) / shown[-1] if len(shown) > 1 else shown)
