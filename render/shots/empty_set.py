"""A shot of the set with nobody in it, for a move in which nobody is to be seen."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from core.body.rotations import length
from core.body.skeleton import Array
from core.world.performance import Performance
from render.shots import scenery
from render.shots.blocking import CLEARANCE_M
from render.shots.captions import WORDS
from render.shots.figures import outline
from render.shots.shot import Shot, looking

FOV_DEG, CAMERA_HEIGHT_M, TARGET_HEIGHT_M = 30.0, 1.6, 1.15
ASIDE_M, AWAY_M, BEARINGS_DEG = (0, -1.5, 1.5, -2.5, 2.5, -6, 6), (5.5, 3.5, 2.0), (8, -15, 30, -40)
"""Where it looks, from how far, and from which side of the audience: the best first."""
MARGIN_M, MOMENT_FRAMES = 0.35, 6
PLACE = np.array([(x, 0.3, z) for x in (-2.1, 2.1) for z in (0.0, 2.2)])
"""A shot that holds these points shows what kind of place a set is."""


def empty_shot(move: Performance, before: Shot | None, aspect: float) -> Shot:
    """Anyone who is on the stage is kept out of it. It carries on from a like shot `before`."""
    stage, solids = move.start.set, scenery.obstacles(move.start)
    bodies = [outline(move.clips[who])[::MOMENT_FRAMES].reshape(-1, 3) for who in move.on_stage]
    people = np.concatenate([np.zeros((0, 3)), *bodies])

    def faults(camera: tuple[Array, Array]) -> tuple[bool, ...]:
        place, target = camera
        x, y, back = ((people - place) @ looking(place, target)).T
        half = -back * math.tan(math.radians(FOV_DEG) / 2)
        is_inside = (np.abs(x) < aspect * half + MARGIN_M) & (np.abs(y) < half + MARGIN_M)
        is_cramped = solids.distances(place[None]).min(initial=CLEARANCE_M) < CLEARANCE_M
        return (
            is_cramped or not scenery.is_on_set(stage, np.array(camera)).all(),
            bool(is_inside.any() or (length(people - place) < 2 * MARGIN_M).any()),
            bool(scenery.is_blocked(solids, place[None], (place + target)[None] / 2).any()),
        )

    places, targets = (((x, y, z),) for x, y, z in np.round(min(_cameras(), key=faults), 4).tolist())
    is_same = before is not None and (before.places, before.targets) == (places, targets)
    return Shot(
        "wide",
        0,
        move.frames,
        (),
        f"{WORDS['wide']}: the {stage.name.replace('_', ' ')}" + " stage" * (not stage.things),
        places,
        targets,
        FOV_DEG,
        held=before.held + before.frames if before and is_same else 0,
        set_name=stage.name,
    )


def _cameras() -> Iterator[tuple[Array, Array]]:
    for away, aside, bearing in product(AWAY_M, ASIDE_M, np.radians(BEARINGS_DEG)):
        target = np.array([aside, 0.3, TARGET_HEIGHT_M])
        yield (
            target + np.array([away * np.sin(bearing), -away * np.cos(bearing), CAMERA_HEIGHT_M - target[2]]),
            target,
        )
