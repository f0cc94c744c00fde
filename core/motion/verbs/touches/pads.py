"""What makes a touch: a part of the hand, or the side of a thing that is in it."""

from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np

from core.body.body import Body, Spot
from core.body.rotations import Z, length, unit
from core.body.skeleton import Array
from core.motion.solve.arms.grips import closed_on, digit_points, hand_length, in_hand
from core.motion.solve.arms.placing import palm_of, sided
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.things.fetching import fetch, seat_of, sit_again
from core.motion.verbs.things.lifting import portable
from core.program.schema import Beat
from core.world.props import Prop, prop_of
from core.world.things import Thing

BARE = {
    "fingers": ((-0.2, -0.15, -1.5), (-1, 0, -0.3)),
    "fingertip": ((-0.05, -0.35, -1.65), (0, 0, -1)),
    "knuckles": ((-0.1, -0.1, -1.28), (0, 0, -1)),
}
"""Of a left hand: each one's place, in hand lengths from the wrist, and the way that it faces."""
LONGEST_M, FLESH_M = 0.4, 0.01
KEPT = 5
_WAYS = unit(np.array([each for each in product((-1, 0, 1), repeat=3) if any(each)], float))


def pad_of(body: Body, name: str, side: str) -> Spot:
    """The `palm`, or one of `BARE`."""
    if name == "palm":
        return body.spots[f"palm.{side}"]
    place, normal = BARE[name]
    return _in_the_hand(body, side, hand_length(body) * np.array(place), unit(np.array(normal, float)))


def tilted(pad: Spot) -> tuple[Spot, ...]:
    """As it is, and then with the wrist lifted off the surface, or pressed towards it."""
    return tuple(replace(pad, normal=unit(pad.normal + each * Z)) for each in (0, -0.5, 0.35))


@lru_cache(maxsize=64)
def sides_of(body: Body, prop: Prop, side: str) -> tuple[Spot, ...]:
    """The places of a held thing that can be laid on something before the fingers meet it, the best first."""
    offset, turn = in_hand(body, prop, "main")
    skin, ways, closed = prop.surface(offset, turn), _WAYS @ turn.T, closed_on(body, prop, "main")
    digits = [digit_points(body, n, closed[n][None])[0] for n in range(5)]
    flesh = np.vstack([*digits, palm_of(body, "L"), np.zeros(3)])
    heights = skin @ ways.T
    proud = heights.max(axis=0) - (flesh @ ways.T).max(axis=0) - FLESH_M
    # A broad side is laid on by its middle.
    faces = heights > heights.max(axis=0) - 0.002
    places = (faces.T @ skin) / faces.sum(axis=0)[:, None]
    costs = 30 * np.maximum(-proud, 0) + 4 * length(places - palm_of(body, "L")) + 0.25 * ways[:, 0]
    return tuple(_in_the_hand(body, side, places[n], ways[n]) for n in np.argsort(costs)[:KEPT])


def _in_the_hand(body: Body, side: str, place: Array, normal: Array) -> Spot:
    return Spot(f"wrist.{side}", body.joint(f"wrist.{side}") + sided(place, side), sided(normal, side))


def fetch_to_touch_with(sheet: GoalTracks, beat: Beat, start: float, name: str) -> tuple[Thing, str, float]:
    """The thing, the hand that has it, and when that can go on. Whoever got up for it sits down again."""
    thing, seat = portable(sheet, name), seat_of(sheet)
    if max(thing.size) > LONGEST_M or prop_of(thing).hands == 2:
        raise Refusal(f"{thing.words} is too big to touch anyone with")
    side, start = fetch(sheet, beat, start, thing)
    return thing, side, start if "using" in beat.args else sit_again(sheet, beat, start, seat)
