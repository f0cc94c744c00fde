"""The head and the chest turn before the hips do."""

import numpy as np

from core.body.skeleton import Array
from core.motion.tracks.footwork import Footwork
from core.motion.tracks.gait_figures import CHEST_LEAD_TICKS, HEAD_LEAD_TICKS, WIDEST_LEAD

STEERING_TICKS = 8
"""The head takes this long to get ahead."""


def lead_turns(footwork: Footwork, ticks: Array, spine: Array, head: Array) -> None:
    """Add to the angles [F, 3] of the spine and the head, so that each faces as the path soon will."""
    if (steering := footwork.steering.at(ticks)).any():
        times = np.concatenate([ticks, ticks + CHEST_LEAD_TICKS, ticks + HEAD_LEAD_TICKS])
        now, *later = footwork.path.at(times)[:, 2].reshape(3, -1)
        chest, ahead = steering * WIDEST_LEAD * np.tanh((later - now) / WIDEST_LEAD)
        spine[:, 1] += chest
        head[:, 1] += ahead - chest
