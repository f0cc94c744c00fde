"""Where someone can sit on the edge of a table, a desk or a counter, and how they fit there."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.body.body import Body
from core.body.rotations import Z, length
from core.body.skeleton import Array
from core.motion.tracks.seating import HANDS_CLEAR_M, STEEPEST_THIGH, Fit
from core.motion.tracks.world_view import WorldView
from core.motion.verbs.places.outline import Outline, heading_of, is_indoors
from core.world.seats import as_a_seat
from core.world.things import Thing

INSET, HEELS_CLEAR_M, TURNING_M = 0.47, 0.2, 0.1
"""The first is the share of a thigh that is on the top."""
HANGING_THIGH = math.radians(17)
SITTING_M, TRUNK_M, LEGS_M, FLAT_M = 0.16, 0.17, 0.26, 0.02
"""The room that the hips, the trunk and the legs want. A thing under the last height can be sat on."""
MOVING_COST, TRIES = 4.0, 18


@dataclass(frozen=True)
class Edge:
    seat: Thing
    """The surface as a seat that faces out over this edge."""
    hips: Array
    in_the_way: tuple[Thing, ...]


def edge_fit(body: Body, surface: Thing) -> Fit:
    thigh, shin = body.span("upperleg01.L", "lowerleg01.L"), body.span("lowerleg01.L", "foot.L")
    ankle, hip = body.joint("foot.L")[2], surface.position[2] + surface.size[2] + body.seat_m
    slope = math.asin(np.clip((hip - ankle - shin) / thigh, -0.8, 1))
    feet, dangle = max(INSET * thigh + HEELS_CLEAR_M * body.scale, thigh * math.cos(slope)), (0.0, 0.0)
    if slope > STEEPEST_THIGH:
        dangle = feet - thigh * math.cos(HANGING_THIGH), hip - thigh * math.sin(HANGING_THIGH) - shin - ankle
    hops = math.hypot(feet, hip - ankle) > 0.96 * body.leg
    turning = TURNING_M * body.scale + HANDS_CLEAR_M
    return Fit(0.0, feet, turning, body.joint("upperleg01.L")[2] - hip, dangle, hops)


def free_edges(scenery: WorldView, surface: Thing, near: Array) -> Iterator[Edge]:
    """The best first: clear of things, near to a spot, and facing into the room."""
    body, (edges, out) = scenery.me.body, Outline.of(scenery, surface.name).edges()
    own = np.array([name == surface.name for name in scenery.obstacles.names])
    top, rest, fit = scenery.obstacles.only(own), scenery.obstacles.only(~own), edge_fit(body, surface)
    height, along = surface.position[2] + surface.size[2], np.cross(Z, out) * body.joint("upperleg01.L")[0]
    hips = edges - INSET * body.span("upperleg01.L", "lowerleg01.L") * out
    fits = np.maximum(*(top.across(edges + way * 2 * along).min(axis=1) for way in (1, -1))) < 0.05
    for metres in (fit.feet_m, fit.feet_m + fit.turning_m):
        fits &= is_indoors(scenery, hips + metres * out) & (rest.clearance(hips + metres * out) > LEGS_M)
    for up in np.array([0.25, 0.5, 0.8]) * body.scale:
        fits &= rest.distances(hips + (height + up) * Z).min(axis=1, initial=1) > TRUNK_M * body.scale
    lying = [
        each
        for each in scenery.world.set.of("held")
        if not scenery.holder(each) and abs(scenery.place(each)[2] - height) < 0.03
    ]
    is_under = np.zeros((len(hips), len(lying)), dtype=bool)
    for number, thing in enumerate(lying):
        gaps = np.minimum(*(length((each - scenery.place(thing))[:, :2]) for each in (hips, edges)))
        is_under[:, number] = gaps < SITTING_M * body.scale + max(thing.size[:2]) / 2
    is_tall = np.array([each.size[2] > FLAT_M for each in lying], dtype=bool)
    audience = heading_of(scenery.me.to_own([0, -3, 0]) - hips)
    costs = length(hips[:, :2] - near[:2]) + is_under @ np.where(is_tall, MOVING_COST, 1.0)
    costs -= 0.8 * np.cos(heading_of(out) - audience)
    for best in np.flatnonzero(fits)[np.argsort(costs[fits])][:TRIES:3]:
        seat = replace(as_a_seat(surface), heading=float(heading_of(out[best])) + scenery.me.heading)
        under = tuple(each for each, is_so in zip(lying, is_under[best] & is_tall, strict=True) if is_so)
        yield Edge(seat, hips[best, :2], under)
