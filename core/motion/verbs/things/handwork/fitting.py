"""Turns a hand so that its thing points or faces as wanted, and lays a hand or its tool on a surface."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from core.body.body import Body
from core.body.rotations import Z, about_x, about_y, about_z, length, unit
from core.body.skeleton import Array
from core.motion.solve.arms.fingers import finger_turns
from core.motion.solve.arms.grips import FINGER, digit_points, hand_length, in_hand
from core.motion.solve.arms.placing import hand_for, sided
from core.motion.tracks.placings import Placing
from core.motion.verbs.things.handwork.strokes import Key, Stroke
from core.world.props import Prop

_EASY = np.radians(list(product(range(-120, 76, 15), range(-60, 61, 15), range(-60, 16, 15))))
"""The rolls, pitches and yaws that a left hand can take, from level with the thumb up."""
_HANDS = about_z(_EASY[:, 2]) @ about_x(_EASY[:, 1]) @ about_y(_EASY[:, 0]) @ about_x(-np.pi / 2)
_STRAIN, _RAISED = ((_EASY - np.radians([-25, pitch, -20])) ** 2 @ [0.05, 0.25, 0.25] for pitch in (0, -55))
"""Of each, with the forearm level, and with it raised."""
ALONG_A_BLADE, THIN, LARGE_M = 0.8, 0.45, 0.3
TOOL_ROOM_M = 0.022


def extent(prop: Prop) -> Array:
    return np.ptp(prop.skin, axis=0)


def centre(prop: Prop) -> Array:
    """Of its largest piece."""
    return prop.middles[prop.halves.prod(axis=1).argmax()]


def is_large(prop: Prop) -> bool:
    return prop.hands == 2 or bool(extent(prop).max() > LARGE_M)


def is_thin(prop: Prop) -> bool:
    """Like a page, and not like a rod."""
    least, middling, most = np.sort(extent(prop))
    return bool(least < THIN * middling and middling > THIN * most)


def tip_of(prop: Prop) -> Array:
    """The end of its length that is further from the grip."""
    axis, grip = int(extent(prop).argmax()), prop.grips["main"].at
    ends = prop.skin[:, axis].min(), prop.skin[:, axis].max()
    tip = centre(prop).copy()
    tip[axis] = max(ends, key=lambda each: abs(each - grip[axis]))
    return prop.points.get("spout", tip) if prop.flat else tip


def leaves_at(prop: Prop, inside: Array, way: Array) -> Array:
    """Where a line from a point inside it comes out."""
    line = inside + np.outer(np.arange(0, 0.4, 0.004), way)
    return line[(prop.distances(line) > 0).argmax()]


def _easiest(misses: Array, strain: Array) -> Array:
    return _HANDS[(4 * misses + strain).argmin()]


def aiming(body: Body, prop: Prop, way: Array, strain: Array = _STRAIN) -> Array:
    """A left hand's turn, for its thing's tip to point that way. What stands upright stays so."""
    if not prop.flat and not is_large(prop):
        return hand_for(body, prop, "L", "carry")[0]
    axis = np.eye(3)[int(extent(prop).argmax())]
    axis = axis * np.sign(axis @ (tip_of(prop) - prop.grips["main"].at))
    return _easiest(1 - _HANDS @ in_hand(body, prop, "main")[1] @ axis @ unit(way), strain)


def presenting(body: Body, prop: Prop, way: Array) -> Array:
    """A left hand's turn, for its thing to be broadside on to that way. What could spill stays level."""
    if not is_thin(prop) or "eat" in prop.uses:
        return aiming(body, prop, Z + 0.3 * way, 3 * _RAISED)
    normal = in_hand(body, prop, "main")[1][:, int(extent(prop).argmin())]
    facing = _HANDS @ normal @ unit(way)
    # A phone's screen is on its underside.
    return _easiest(1 + (facing if "phone" in prop.uses else -np.abs(facing)), _RAISED)


@dataclass(frozen=True)
class Worker:
    """A hand that makes a stroke, as a left hand. Points are from its wrist."""

    side: str
    turn: Array
    pivot: Array
    edge: Array
    """[P, 3]: the surface of what does the work, which is the fingers or the tool."""
    balls: Array
    radii: Array
    """Of the rest of the hand."""
    has_tool: bool

    @classmethod
    def of(cls, body: Body, stroke: Stroke, side: str, tool: Prop | None = None) -> "Worker":
        hand, curls = body.capsules["hand.L"], stroke.keys[0].fingers
        balls = np.vstack([hand.ends - body.joint("wrist.L"), np.zeros(3)])
        radii = np.array([hand.radius, hand.radius, body.capsules["forearm.L"].radius])
        if tool is None:
            turns = (finger_turns("L", n, curls[n : n + 1], np.zeros(1)) for n in range(5))
            edge = np.concatenate([digit_points(body, n, each)[0] for n, each in enumerate(turns)])
            edge = edge - FINGER * hand_length(body) * stroke.hand[2]
            pivot = edge[12:][(edge[12:] @ stroke.hand[2]).argmin()]
            return cls(side, stroke.hand, pivot, edge, balls, radii, False)
        place, held = in_hand(body, tool, "main")
        edge, grip = place + tool.skin @ held.T, tool.grips["main"].at
        if stroke.aim:
            turn, point = (
                aiming(body, tool, np.array(stroke.aim)),
                grip + ALONG_A_BLADE * (tip_of(tool) - grip),
            )
        else:
            turn, point = stroke.hand if tool.flat else hand_for(body, tool, "L", "carry")[0], centre(tool)
        return cls(side, turn, place + held @ point, edge, balls, radii, True)

    def placing(self, key: Key, at: Array, axes: Array, tipped: Array, above_m: float | None) -> Placing:
        """From a point of a surface whose normal is the Z of `axes`. The hand is `tipped` towards it.

        The surface is so far `above_m` anything solid; with None, nothing solid is near.
        """
        turn = tipped @ key.turn @ self.turn
        up = turn.T @ axes[:, 2]
        edge = -((self.edge - self.pivot) @ up).min()
        rest = -((self.balls - self.pivot) @ up - self.radii).min()
        height = at[2] + edge
        if above_m is not None:
            height = max(height, max(edge + TOOL_ROOM_M * self.has_tool, rest) - above_m + max(at[2], 0))
        place = axes @ [at[0], at[1], height]
        return Placing(None, sided(place, self.side), sided(turn, self.side), sided(self.pivot, self.side))


def within(offset: Array, metres: float) -> Array:
    return offset * min(1, metres / max(float(length(offset)), 1e-9))
