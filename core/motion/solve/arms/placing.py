"""Turns the poses in a prop's data into `Placing`s for one body's hand."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from core.body.body import Body
from core.body.rotations import Y
from core.body.skeleton import CHEST, SIGN, Array
from core.motion.solve.arms.cradle import cradled
from core.motion.solve.arms.grips import in_hand
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.placings import Placing
from core.motion.tracks.pose_buffer import FLIP, MIRROR
from core.world.props import Prop, turned

READY = np.array([0.1, -0.34, -0.56])
"""Where an empty hand passes on its way to a thing, from the shoulder, in arm lengths."""
OVER_THE_KNEES = np.array([0, 0, 0.12])
"""Someone seated carries a thing so much higher, in arm lengths."""


def sided(value: Array, side: str) -> Array:
    """A left hand's point or rotation, for either."""
    return value if SIGN[side] > 0 else value * (FLIP if value.ndim == 1 else MIRROR)


def landmark(body: Body, name: str, side: str) -> Array:
    """As at rest."""
    shoulder = body.joint(f"upperarm01.{side}")
    if name in ("shoulder", "throat"):
        return shoulder * [name == "shoulder", 1, 1]
    return (body.spots.get(name) or body.spots[f"{name}.{side}"]).place


def palm_of(body: Body, side: str) -> Array:
    """From the wrist."""
    return body.spots[f"palm.{side}"].place - body.joint(f"wrist.{side}")


@lru_cache(maxsize=64)
def ready(body: Body, side: str) -> Placing:
    place = landmark(body, "shoulder", side) + body.arm * sided(READY, side)
    return Placing(CHEST, place, sided(turned("x-92 y-20 z-24"), side), palm_of(body, side), level=True)


def hand_for(body: Body, prop: Prop, side: str, pose: str) -> tuple[Array, Array]:
    """The hand's turn in one of a prop's poses, and that pose's point from the wrist."""
    carry, (place, turn) = prop.poses[pose], in_hand(body, prop, "main")
    hand = carry.turn if carry.turns_hand else carry.turn @ turn.T
    return sided(hand, side), sided(place + turn @ carry.point, side)


def posed(body: Body, prop: Prop, side: str, pose: str, offset: Array | float = 0.0) -> Placing:
    """One of a prop's poses that are on the body. `offset` adds to the pose's own."""
    carry = prop.poses[pose]
    assert carry.origin
    place = landmark(body, carry.origin, side) + body.arm * sided(carry.offset + offset, side)
    on_head = carry.origin in ("mouth", "ear")
    turn, pivot = hand_for(body, prop, side, pose)
    return Placing("head" if on_head else CHEST, place, turn, pivot, level=not on_head, exact=on_head)


def on_thing(body: Body, prop: Prop, side: str, grip: str, place: Array, turn: Array) -> Placing:
    """A hand in one of its grips, on a thing that is so placed and turned."""
    offset, held = in_hand(body, prop, grip, side)
    at = sided(prop.grips[grip].at, side)
    return Placing(None, place + turn @ at, turn @ held.T, offset + held @ at, exact=True)


def in_other_hand(body: Body, prop: Prop, side: str, placing: Placing) -> Placing:
    """A placing that was given in the frame of a thing, as the other hand has that thing."""
    place, turn = in_hand(body, prop, "main", OTHER[side])
    wrist = f"wrist.{OTHER[side]}"
    at = body.joint(wrist) + place + turn @ placing.place
    return Placing(wrist, at, turn @ placing.turn, placing.pivot, exact=placing.exact)


@lru_cache(maxsize=256)
def carried(body: Body, prop: Prop, side: str, grip: str, is_seated: bool) -> Placing:
    if grip == "second":
        return in_other_hand(body, prop, side, on_thing(body, prop, side, grip, 0 * Y, np.eye(3)))
    if "play" in prop.uses:
        placing = on_thing(body, prop, side, grip, *cradled(body, prop, is_seated))
        return replace(placing, bone=CHEST, level=True, exact=False)
    if is_seated and "seated" in prop.poses:
        return posed(body, prop, side, "seated")
    return posed(body, prop, side, "carry", OVER_THE_KNEES * (is_seated and prop.hands == 1))
