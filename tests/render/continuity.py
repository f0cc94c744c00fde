"""Breaks between one move and the next."""

from itertools import pairwise

import numpy as np

from render import View, plan_shots

STEP_M, JOLT_M = 0.03, 0.015
"""In the frame between two moves: how far a thing may go, and by how much a joint's step may change."""
RECAST_M = 0.15
"""Another body stands on the same spot, to within this."""
SAME_M = 0.001
SIZE = (160, 90)


def breaks(moves, studio, planned=None, wholes=None):
    """Each in words. Whoever comes or goes is looked for in the rendered frame. A cut is no break.

    `wholes` are the moves as they were made, before the next took over from any.
    """
    for number, (earlier, later) in enumerate(
        pairwise(zip(moves, planned or plan_shots(moves), strict=True)), start=1
    ):
        (a, _), (b, _) = earlier, later
        if b.transition:
            continue
        for who in {*a.on_stage} ^ {*b.on_stage}:
            (move, shots), frame = (earlier, a.frames - 1) if who in a.on_stage else (later, 0)
            (matte,) = studio.mattes(move, [frame], SIZE, View(shots=shots))
            if matte.person(who).any():
                yield f"{number}: {who} {'vanishes' if frame else 'appears'}"
        for who in {*a.on_stage} & {*b.on_stage}:
            was, now = a.clips[who], b.clips[who]
            if was.body.look.frame != now.body.look.frame:
                is_posed_alike = a.end.people[who].posture == b.start.people[who].posture
                if np.linalg.norm(was.path[-1, :2] - now.path[0, :2]) > RECAST_M or not is_posed_alike:
                    yield f"{number}: {who} is recast in another place or posture"
                continue
            places = np.concatenate([was.posed.places[-2:], now.posed.places[:1]])
            step, jolt = (np.linalg.norm(np.diff(places, n, axis=0)[-1], axis=1).max() for n in (1, 2))
            # Someone on an errand may be in mid-stride, and must go on with the very frame that was checked.
            if who in b.carried and wholes:
                made = wholes[number - 1].clips[who].posed.places[a.frames]
                if np.abs(now.posed.places[0] - made).max() > SAME_M:
                    yield f"{number}: {who} leaves the errand that was made"
            elif jolt > JOLT_M:
                yield f"{number}: {who} jumps {step:.3f} m, with a jolt of {jolt:.3f} m"
        for name, track in b.things.items():
            step = np.diff(a.things[name][-2:, :3], axis=0)[0] if name in a.things else 0
            if name in a.end.things and np.linalg.norm(track[0, :3] - a.end.things[name][:3] - step) > STEP_M:
                yield f"{number}: the {name} jumps"


def as_made(production):
    turns = (*production.turns(), production.scene.turn)
    return [production.performance(take) for turn in turns for take in turn.moves]
