"""Walking round a thing or a person, and round whatever stands close to it."""

from itertools import pairwise

import numpy as np

from core.body.rotations import Y, about_z, length
from core.body.skeleton import Array
from core.motion.tracks.goal_tracks import Glance, GoalTracks
from core.motion.tracks.paths import route
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import facing
from core.motion.verbs.feet.travel import arrive, half_width, walk_along, want_place
from core.motion.verbs.places.outline import Outline, is_indoors
from core.motion.verbs.postures.postures import change_posture
from core.program.schema import Beat
from core.world.curves import blur

BEARINGS, FEWEST = 24, 5
"""What stands against a wall is walked round as far as can be, if that is so many of these."""
RADII_M, FURTHEST_GAP_M = np.arange(0.85, 2.8, 0.05), 1.45
ROOM, JOINING_M, STEEPEST_M = 1.35, 0.8, 0.75
"""The first is a share of their half width. From one bearing to the next, the radius changes by the last."""


def circle(sheet: GoalTracks, beat: Beat, start: float) -> float:
    target, footwork = Outline.of(sheet.scenery, beat.args["target"]), sheet.footwork
    tick = change_posture(footwork, start, "stand")
    ring = _ring(sheet, target)
    if length(ring[0] - footwork.station[:2]) > JOINING_M:
        tick = arrive(sheet, beat, tick, ring[0], facing(ring[0], ring[1]), target.words)
    stops, width = [footwork.station[:2], *ring[1:]], half_width(sheet.body)
    legs = [route(sheet.scenery.obstacles, a, b, width) for a, b in pairwise(stops)]
    if any(each is None for each in legs):
        raise Refusal(f"there is no way round {target.words}")
    points = np.concatenate([stops[:1], *(each[1:] for each in legs if each is not None)])
    end = walk_along(sheet, beat, tick, points, facing(points[-1], target.centre))
    sheet.glimpses.append(Glance(tick + 18, end, tuple(target.point), 0.6))
    want_place(sheet, end, points[-1])
    return end


def _ring(sheet: GoalTracks, target: Outline) -> Array:
    """[N, 2]: the whole way round from where they are, or else the longest arc, from its nearer end."""
    scenery, here = sheet.scenery, sheet.footwork.station
    first = facing(target.centre, here)
    way = 1 if np.sin(here[2] - first) > 0 else -1
    outward = about_z(first + way * np.linspace(0, 2 * np.pi, BEARINGS, endpoint=False)) @ -Y
    spots = target.centre + RADII_M[:, None, None] * outward
    is_free = scenery.obstacles.clearance(spots) > ROOM * half_width(sheet.body)
    is_free &= is_indoors(scenery, spots) & (target.gap(spots) < FURTHEST_GAP_M)
    radii, is_open = RADII_M[is_free.argmax(axis=0)], is_free.any(axis=0)
    joins = is_open & np.roll(is_open, -1) & (np.abs(radii - np.roll(radii, -1)) < STEEPEST_M)
    if joins.all():
        order = np.arange(BEARINGS + 1) % BEARINGS
    else:
        arcs = [np.roll(np.arange(BEARINGS), -n)[: np.roll(joins, -n).argmin() + 1] for n in range(BEARINGS)]
        order = max(arcs, key=len)
    if len(order) < FEWEST:
        raise Refusal(f"there is no room to walk round {target.words}")
    ring, smooth = (
        target.centre + each[:, None] * outward[order]
        for each in (radii[order], np.maximum(blur(radii[order], 2), radii[order]))
    )
    is_roomy = scenery.obstacles.clearance(smooth) > ROOM * half_width(sheet.body)
    ring = np.where(is_roomy[:, None], smooth, ring)[:, :2]
    return ring[::-1] if length(ring[-1] - here[:2]) < length(ring[0] - here[:2]) - 0.01 else ring
