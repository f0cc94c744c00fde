"""The 180° rule, held to the cameras and the people's places alone."""

from itertools import pairwise

import numpy as np

from render.shots.blocking import Blocking

NEUTRAL_DEG = 10


def side(move, pair, frame, place, target):
    """1 with the first of the pair on the picture's left, −1 on its right, and 0 in a neutral shot."""
    a, b = (complex(*move.clips[who].path[frame, :2]) for who in pair)
    camera, subject = complex(*place[:2]), complex(*target[:2])
    off = ((camera - a) / (b - a)).imag * abs(b - a)
    is_on = abs(off) < np.sin(np.radians(NEUTRAL_DEG)) * abs(subject - camera)
    is_along = abs(np.sin(np.angle((subject - camera) / (b - a)))) < np.sin(np.radians(2 * NEUTRAL_DEG))
    return 0 if is_on and is_along else -int(np.sign(off))


def crossings(moves, planned):
    """The move and frame of each cut that swaps the speaker and their partner, left for right."""
    shots = [
        (number, move, Blocking(move).pair, shot)
        for number, (move, each) in enumerate(zip(moves, planned, strict=True))
        for shot in each
    ]
    for (_, _, earlier, before), (number, move, pair, after) in pairwise(shots):
        is_cut = move.transition and not after.first
        if pair and not (is_cut or after.continues) and set(pair) <= {*earlier, *before.people}:
            was = side(move, pair, after.first, before.places[-1], before.targets[-1])
            if was * side(move, pair, after.first, after.places[0], after.targets[0]) < 0:
                yield number, after.first
