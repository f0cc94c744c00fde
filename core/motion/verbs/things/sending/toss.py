"""Throwing a thing onto or into something, or at someone, who flinches and does not catch it."""

import math
from functools import partial

import numpy as np

from core.body.rotations import Z, length, unit
from core.body.skeleton import Array
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.access import come_in_sight_of
from core.motion.verbs.gestures.poses import gesture
from core.motion.verbs.people.two_person import shoulders_of
from core.motion.verbs.things.hands import roughly
from core.motion.verbs.things.lifting import radius_of, spots_on
from core.motion.verbs.things.sending.falling import LOBS, arc, find_fall, open_hand, ready_to_send, release
from core.motion.verbs.things.sending.throw import FLICK, OVERARM, UNDERARM, Throw, can_be_thrown, swing_at
from core.motion.verbs.things.stowing.containers import mouth_of
from core.program.schema import Beat
from core.world.containers import why_not_inside
from core.world.hatches import hatch_of
from core.world.props import prop_of, sunk
from core.world.things import Thing

LARGEST_M = 0.5
RANGES_M = (1.3, 1.6, 2.0, 2.6)
"""From where they throw at a place. From further off than the last they first come closer."""
SHORT_M, FLIGHT_M = 1.5, 0.9
"""Within the first a thing is only flicked. It is thrown at least the second, if there is room."""
FLINCH = 0.6
WARDED_OFF_M, FLINCH_TICKS = 0.42, 7
"""A thing that is thrown at someone stops this far from their chest, and they start so long before."""


def toss(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, where, name = sheet.scenery, beat.arg("where"), beat.args["to"]
    side, thing, start = ready_to_send(sheet, beat, start)
    if max(thing.size) > LARGEST_M or prop_of(thing).hands == 2:
        raise Refusal(f"{thing.words} is too big to throw")
    if where == "at":
        return _at(sheet, beat, start, side, thing, scenery.person(name)[0])
    other = scenery.thing(name)
    if other == thing or scenery.holder(other) or scenery.container(other):
        raise Refusal(f"{other.words} is not lying about")
    return (_in if where == "in" else _on)(sheet, beat, start, side, thing, other)


def _thrown(
    sheet: GoalTracks, beat: Beat, start: float, side: str, thing: Thing, aim: Array, is_hard: bool = False
) -> Throw:
    is_short = math.dist(roughly(sheet, np.zeros(3))[:2], aim[:2]) < SHORT_M
    swing = FLICK if is_short or not can_be_thrown(thing) else OVERARM if is_hard else UNDERARM
    return swing_at(sheet, beat, start, side, thing, aim, swing)


def _on(sheet: GoalTracks, beat: Beat, start: float, side: str, thing: Thing, under: Thing) -> float:
    def aims() -> Array:
        """The best first."""
        spots = (
            spots_on(sheet, under, thing) if under.role != "held" else mouth_of(sheet, under, thing)[0][None]
        )
        if not len(spots):
            raise Refusal(f"there is no room on {under.words}")
        far = length((spots - roughly(sheet, np.zeros(3)))[:, :2])
        return spots[np.argsort(np.abs(far - FLIGHT_M) + 1.3 * length(spots - spots.mean(axis=0)))]

    start = come_in_sight_of(sheet, beat, start, aims()[0] + 0.2 * Z, under.words, RANGES_M)
    throw = _thrown(sheet, beat, start, side, thing, aims()[0])
    for aim in aims()[:16:2]:
        fall = find_fall(
            sheet, thing, throw.origin, throw.turn, aim, throw.ticks, near=17 if under.role == "held" else 9
        )
        if fall:
            return max(throw.end, release(sheet, side, thing, throw.tick, fall))
    raise Refusal(f"something is in the way of throwing {thing.words} on {under.words}")


def _in(sheet: GoalTracks, beat: Beat, start: float, side: str, thing: Thing, container: Thing) -> float:
    scenery, prop = sheet.scenery, prop_of(thing)
    if why := why_not_inside(thing, container):
        raise Refusal(why)
    if hatch_of(scenery.world.set, container) or container.kind.endswith("shelf"):
        raise Refusal(f"nothing can be thrown into {container.words}")
    mouth, out = mouth_of(sheet, container, thing)
    start = come_in_sight_of(sheet, beat, start, mouth + 0.2 * out, container.words, RANGES_M)
    mouth, out = mouth_of(sheet, container, thing)
    throw = _thrown(sheet, beat, start, side, thing, mouth)
    skin = prop.skin @ throw.turn.T
    place = mouth + (0.01 - (skin @ out).min()) * out
    lands = throw.tick + _flight(sheet, thing, throw, place)
    open_hand(sheet, side, throw.tick)
    scenery.hand_over(lands, thing, None, place, throw.turn, flight=lands - throw.tick)
    scenery.keep(lands + 1, thing, container)
    return max(throw.end, lands + 8)


def _flight(sheet: GoalTracks, thing: Thing, throw: Throw, place: Array, spares: str = "") -> int:
    """The ticks of the flattest arc that is clear of all but the one who is named."""
    prop, obstacles = prop_of(thing), sheet.scenery.obstacles
    solids, middle = obstacles.only([name != spares for name in obstacles.names]), throw.turn @ prop.middle
    for ticks in (round(throw.ticks * slower) for slower in LOBS):
        path = arc(throw.origin, place + middle, ticks, np.linspace(0, 1, 30))
        if sunk(prop.surface(path - middle, throw.turn), solids).max(initial=0) < 0.004:
            return ticks
    raise Refusal(f"something is in the way of throwing {thing.words}")


def _at(sheet: GoalTracks, beat: Beat, start: float, side: str, thing: Thing, who: str) -> float:
    scenery, prop, them = sheet.scenery, prop_of(thing), sheet.scenery.world.people[who]
    chest = scenery.me.to_own(shoulders_of(them)) - 0.1 * Z

    def short_of_them() -> Array:
        back = unit((roughly(sheet, np.zeros(3)) - chest) * [1, 1, 0])
        line = chest + np.outer(np.arange(WARDED_OFF_M * them.body.scale, 1.2, 0.03) + radius_of(thing), back)
        line[:, 2] = np.maximum(line[:, 2], 0.5)
        return line[np.argmax(scenery.obstacles.distances(line).min(axis=1) > max(thing.size) / 2 + 0.05)]

    if math.dist(roughly(sheet, np.zeros(3))[:2], chest[:2]) > 2 * RANGES_M[-1]:
        start = come_in_sight_of(sheet, beat, start, short_of_them(), them.name or who, RANGES_M)
    throw, hit = _thrown(sheet, beat, start, side, thing, chest, is_hard=True), short_of_them()
    if (hit - throw.origin) @ (chest - throw.origin) < 0:
        hit = throw.origin
    back = unit((throw.origin - chest) * [1, 1, 0])
    place: Array = hit - throw.turn @ prop.middle
    hits = throw.tick + max(_flight(sheet, thing, throw.to(hit), place, them.name or "someone"), 2)
    if not (fall := find_fall(sheet, thing, hit, throw.turn, hit + 0.07 * back, 0)):
        raise Refusal(f"there is no room for {thing.words} to fall")
    open_hand(sheet, side, throw.tick)
    scenery.hand_over(hits, thing, None, place, throw.turn, flight=hits - throw.tick)
    sheet.asks.append((who, partial(_flinch, hits - FLINCH_TICKS)))
    return max(throw.end, fall.write(sheet, thing, hits), hits + 30)


def _flinch(tick: float, sheet: GoalTracks) -> None:
    gesture(sheet, Beat("flinch", "gesture", {"name": "flinch", "amount": FLINCH}), tick)
