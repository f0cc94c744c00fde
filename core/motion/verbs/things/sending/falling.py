"""A thing leaves the hand, falls freely, and comes to rest on whatever is under it."""

import math
from dataclasses import dataclass

import numpy as np

from core.body.rotations import Y, Z, about_z, length, slerp, twist_about_z, unit
from core.body.skeleton import Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.grips import in_hand
from core.motion.solve.prop_tracks import GRAVITY
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Placing
from core.motion.verbs.things.fetching import fetch, named_or_held
from core.motion.verbs.things.hands import let_go, roughly, shut, watch
from core.motion.verbs.things.lifting import (
    is_clear_of_things,
    rest_on_seat,
)
from core.program.schema import Beat
from core.world.props import Prop, prop_of, sunk
from core.world.solids import Solids
from core.world.things import Thing

WAY_TICKS, BOUNCE_TICKS, BOUNCE_M, SPARE_M = 18, 4, 0.04, 0.025
LOBS = (1, 1.3, 1.6, 2)
"""A throw takes so many times as long, and so goes higher, if it has to clear something."""
NEARBY = np.array(
    [
        np.zeros(3),
        *(
            about_z(turn) @ Y * far
            for far in (0.07, 0.15, 0.28, 0.45, 0.7)
            for turn in np.arange(8) * np.pi / 4
        ),
    ]
)


def ready_to_send(sheet: GoalTracks, beat: Beat, start: float) -> tuple[str, Thing, float]:
    thing = named_or_held(sheet, beat)
    side, start = fetch(sheet, beat, start, thing)
    return side, thing, shut(sheet, thing, start)


def by_its_middle(
    sheet: GoalTracks, side: str, prop: Prop, place: Array, hand: Array
) -> tuple[Placing, Array]:
    """A hand in the world with a thing's `middle` at that place, and the thing's turn."""
    offset, turn = in_hand(sheet.body, prop, "main", side)
    return Placing(None, place, hand, offset + turn @ prop.middle, exact=True), hand @ turn


@dataclass(frozen=True)
class Fall:
    ticks: int
    touches: Array
    rests: Array
    """Its places as it comes down, and after its bounce."""
    turn: Array

    def write(self, sheet: GoalTracks, thing: Thing, tick: float) -> float:
        """From the tick at which it is set free. Returns when it is at rest."""
        lands = tick + self.ticks
        sheet.scenery.hand_over(lands, thing, None, self.touches, self.turn, flight=self.ticks)
        sheet.scenery.hand_over(lands + BOUNCE_TICKS, thing, None, self.rests, self.turn, flight=BOUNCE_TICKS)
        rest_on_seat(sheet, thing, lands + BOUNCE_TICKS + 1)
        watch(sheet, tick - 4, lands + 22, self.rests, 0.7)
        return lands + BOUNCE_TICKS + 2


def find_fall(
    sheet: GoalTracks,
    thing: Thing,
    origin: Array,
    turn: Array,
    aim: Array,
    ticks: float,
    stands: bool = False,
    near: int = len(NEARBY),
) -> Fall | None:
    """To the nearest spot by `aim` where it can get and can lie. With no `ticks`, it is let fall."""
    scenery, prop = sheet.scenery, prop_of(thing)
    solids, heading = scenery.obstacles, sheet.footwork.station[2]
    lying = np.eye(3) if stands else prop.falls
    # Something long comes to lie across the way that they face.
    lying = about_z(heading + np.pi / 2 if lying[2, 2] < 0.5 else twist_about_z(turn)) @ lying
    skin, legs = prop.skin @ lying.T, _legs(sheet)
    for spot in aim * [1, 1, 0] + NEARBY[:near]:
        tops = (scenery.furniture.centres + scenery.furniture.halves)[:, 2]
        is_under = (scenery.furniture.across(spot) < 0) & (tops < max(origin[2], aim[2] + 0.05))
        middle = spot + (tops[is_under].max(initial=0) - (skin - lying @ prop.middle)[:, 2].min()) * Z
        rests = middle - lying @ prop.middle
        overhangs = (
            is_under.any() and scenery.furniture.across(rests + skin)[:, is_under].min(axis=1).max() > 0
        )
        if overhangs or not is_clear_of_things(sheet, thing, rests[None])[0]:
            continue
        touches = middle - BOUNCE_M * unit((middle - origin) * [1, 1, 0]) * bool(ticks)
        for slower in LOBS if ticks else (1,):
            lasts = max(round(max(ticks * slower, math.sqrt(2 * max(origin[2] - middle[2], 0) / GRAVITY))), 2)
            shares = np.linspace(0, 1, 2 * lasts + 1)
            turns = slerp(turn, lying, shares)
            places: Array = arc(origin, touches, lasts, shares) - turns @ prop.middle
            points = prop.surface(np.r_[places, rests[None]], np.r_[turns, lying[None]])
            points[..., 2] += np.maximum((rests + skin)[:, 2].min() - points[..., 2].min(axis=1), 0)[:, None]
            # The hand may not be quite where it was asked to be, so the way down has some room to spare.
            spread = points + SPARE_M * unit((points - points.mean(axis=1, keepdims=True)) * [1, 1, 0])
            if sunk(np.r_[spread[:-2], points[-2:]], solids + legs).max() < 0.004:
                return Fall(lasts, touches - lying @ prop.middle, rests, lying)
    return None


def arc(origin: Array, end: Array, ticks: float, shares: Array) -> Array:
    return (
        origin + np.outer(shares, end - origin) + np.outer(GRAVITY / 2 * ticks**2 * shares * (1 - shares), Z)
    )


def _legs(sheet: GoalTracks) -> Solids:
    """A box round their own, standing or seated."""
    footwork, scale = sheet.footwork, sheet.body.scale
    hips, feet = roughly(sheet, sheet.body.joint("root")), footwork.station * [1, 1, 0]
    x, y, _ = (hips + feet) / 2
    deep = float(length((hips - feet)[:2])) + 0.42 * scale
    return Solids.of(
        [("legs", (x, y, 0.42 * scale, deep, 0, hips[2] + 0.1 * scale), footwork.station[2], 0.12 * scale)]
    )


def release(sheet: GoalTracks, side: str, thing: Thing, tick: float, fall: Fall) -> float:
    """Returns when it is at rest."""
    open_hand(sheet, side, tick)
    return fall.write(sheet, thing, tick)


def open_hand(sheet: GoalTracks, side: str, tick: float) -> None:
    let_go(sheet, side, tick - 2)
    opened = hand_shape("open", 0.8)
    sheet.fingers[side].append(
        Phrase(tick - 6, [(tick - 1, opened), (tick + 6, opened)], tick + 20, handling=True)
    )
