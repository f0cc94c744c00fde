"""Knocking a thing over with the side of the hand."""

import numpy as np

from core.body.rotations import X, Z, about_z, cross, from_vector
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.placing import palm_of, sided
from core.motion.solve.reach_assist import LOW_M
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import can_reach
from core.motion.verbs.things.fetching import in_hand_or_at_rest
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.hands import come_to, watch
from core.motion.verbs.things.lifting import is_clear_of_things, radius_of
from core.motion.verbs.things.stowing.contact import Site, cleared, moved
from core.program.schema import Beat
from core.world.props import prop_of, sunk, turned
from core.world.things import Thing

WAYS_DEG = (0, 30, -30, 60, 90, -60, 180, 150, 120, -90)
"""The ways that it may fall, from straight across the body and round towards ahead."""
SWIPE_TICKS, SWIPE_M, FALL_TICKS_PER_M = 6, 0.12, 14


def knock_over(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """It lies where it falls. Something shallow, such as a bowl, is upset."""
    scenery = sheet.scenery
    if (thing := scenery.thing(beat.args["target"])).role != "held":
        raise Refusal(f"{thing.words} is no prop, and can't be knocked over")
    start, prop = in_hand_or_at_rest(sheet, beat, start, thing, lies=True), prop_of(thing)
    place, turn = scenery.place(thing), scenery.turn(thing)
    if prop.flat or turn[2, 2] < 0.9:
        raise Refusal(f"{thing.words} is lying flat already")
    start, point = free_up(sheet, beat, start), place + min(0.75 * thing.size[2], 0.9) * Z
    free = [side for side in "RL" if side not in scenery.holding]
    side = next((side for side in free if can_reach(sheet, side, point)), free[0])
    site = Site(sheet, side, thing, point, come_to(sheet, beat, start, side, None, point, thing.words))
    ways = [site.ahead @ about_z(SIGN[side] * np.radians(each)) @ X * -SIGN[side] for each in WAYS_DEG]
    if not (found := next(filter(None, (_fallen(sheet, thing, way) for way in ways)), None)):
        raise Refusal(f"there is no room for {thing.words} to fall")
    way, rests, lying = found
    hand = turned("x-35" if point[2] < LOW_M * sheet.body.scale else "x-80 z-10")
    hit = site.at(np.zeros(3), sided(hand, side), palm_of(sheet.body, side), exact=True)
    hit, hits = (
        cleared(sheet, side, moved(hit, -way * (radius_of(thing) + 0.02), True), Z),
        site.there + SWIPE_TICKS,
    )
    keys = [
        (site.there - 1, moved(hit, 0.03 * Z - SWIPE_M * way)),
        (hits, hit),
        (hits + 1, hit),
        (hits + SWIPE_TICKS, moved(hit, 0.06 * Z + SWIPE_M * way)),
    ]
    ticks = round(6 + FALL_TICKS_PER_M * thing.size[2])
    scenery.hand_over(hits + ticks, thing, None, rests, lying, flight=ticks, glides=True)
    end = site.write(keys, "open")
    watch(sheet, hits, end + 6, rests)
    return max(end, hits + ticks + 2)


def _fallen(sheet: GoalTracks, thing: Thing, way: Array) -> tuple[Array, Array, Array] | None:
    """That way, and its place and turn, if it would lie clear and on what it stood on."""
    scenery, prop, place = sheet.scenery, prop_of(thing), sheet.scenery.place(thing)
    angle = np.pi if thing.size[2] < radius_of(thing) else np.pi / 2
    lying = from_vector(angle * cross(Z, way)) @ scenery.turn(thing)
    skin = prop.skin @ lying.T
    rests = place + 0.5 * radius_of(thing) * way - skin[:, 2].min() * Z
    middle = np.r_[(rests + skin.mean(axis=0))[:2], place[2]]
    is_borne = place[2] < 0.05 or scenery.furniture.distances(middle - 0.015 * Z).min(initial=1) < -0.005
    is_clear = sunk(rests + skin, scenery.obstacles).max(initial=0) < 0.004
    return (
        (way, rests, lying)
        if is_borne and is_clear and is_clear_of_things(sheet, thing, middle[None], 0)[0]
        else None
    )
