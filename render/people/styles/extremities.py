"""A figure's left hand and shoe."""

from dataclasses import replace

import numpy as np

from core.body.body import Body
from core.body.look import Worn
from core.body.rotations import X, length, unit
from core.body.skeleton import INDEX, Array
from core.body.styles import STYLED_THUMB
from render.people.body.modelling import chain, linear, ramp
from render.people.body.surface import Surface, joined
from render.people.styles.limbs import Limb
from render.people.styles.lofts import SPECK, between, rings, wire
from render.people.styles.shapes import Manner

FINGERS = {"fingers": (2, 3, 4, 5), "glove": (2, 3, 5), "mitten": ()}


def hand(body: Body, manner: Manner, wrist_m: float, colour: Array) -> Surface:
    """`wrist_m` is the radius of the arm where it ends."""
    wrist, first, last = (body.joint(f"{bone}.L") for bone in ("wrist", "finger2-1", "finger5-1"))
    palm, middle = wrist[2] - first[2], (first[1] + last[1]) / 2
    wide = max(0.62 * (last[1] - first[1]), 1.12 * wrist_m) * (0.88 if manner.straight else 1)
    thick = max(0.15 * palm, 0.68 * wrist_m)
    # Down from the wrist in palms, then half the thickness and half the width.
    rows = [(-0.1, 0.9 * wrist_m, 0.9 * wrist_m), (0.06, wrist_m, wrist_m), (0.4, 1.15 * thick, 0.95 * wide)]
    if manner.hand == "mitten":
        tip = 0.55 if manner.straight else 1
        rows += [
            (0.85, thick, wide),
            (1.1, 0.95 * thick, wide * tip**0.2),
            (1.3, 0.85 * thick * tip**0.4, 0.9 * wide * tip**0.5),
        ]
        rows += [
            (1.5, 0.62 * thick * tip, 0.62 * wide * tip),
            (1.58, 0.3 * thick * tip, 0.3 * wide * tip),
            (1.6, SPECK, SPECK),
        ]
        # It goes with the first finger, so that it can point.
        bones = [
            (-0.1, "lowerarm02"),
            (0.15, "wrist"),
            (0.8, "wrist"),
            (1.12, "finger2-1"),
            (1.45, "finger2-2"),
        ]
    else:
        rows += [(0.8, thick, wide), (1, 0.75 * thick, 0.9 * wide), (1.06, SPECK, 0.5 * wide)]
        bones = [(-0.1, "lowerarm02"), (0.15, "wrist")]
    down, *radii = np.array(rows).T
    centres = np.c_[
        wrist[0] + 0 * down, wrist[1] + (middle - wrist[1]) * ramp(down, 0, 0.6), wrist[2] - palm * down
    ]
    weights = chain(down, [(at, f"{bone}.L") for at, bone in bones])
    pieces = [rings(centres, np.c_[*radii], weights, colour, manner.sides(14), 2.3)]
    fingers = FINGERS[manner.hand]
    radius = 0.98 * wide / len(fingers) if fingers else 0.68 * thick
    for place, finger in enumerate(fingers):
        pieces.append(
            _digit(
                body, manner, finger, radius, colour, middle + (2 * place + 1 - len(fingers)) * radius * 0.94
            )
        )
    return joined([*pieces, _digit(body, manner, 1, 1.15 * radius, colour)])


def _digit(
    body: Body, manner: Manner, finger: int, radius: float, colour: Array, y: float | None = None
) -> Surface:
    bones = [f"finger{finger}-{n}.L" for n in (1, 2, 3)]
    joints = np.array([body.joint(bone) for bone in bones])
    if y is not None:
        joints[:, 1] = y
    else:
        joints[1:] = joints[0] + (joints[1:] - joints[0]) * STYLED_THUMB
    step = joints[2] - joints[1]
    root = joints[0] - 0.5 * step if y is not None else (joints[0] + body.joint("wrist.L")) / 2
    tip = joints[2] + max(0.75 * length(step), 1.2 * radius) * unit(step)
    at = np.array(
        [-1, -0.9, 0, 1, 2, 2.85, 3] if manner.faceted else [-1, -0.9, 0, 0.5, 1, 1.5, 2, 2.55, 2.88, 3]
    )
    path = between([-1, 0, 1, 2, 3], [root, *joints, tip], at, True)
    girth = np.interp(
        at, [-1, 0, 2.55, 2.88], [1, 1.05 + 0.25 * (y is None), 0.8 + 0.25 * (manner.hand == "glove"), 0.55]
    )
    digit = wire(path, radius * girth[:, None], X, colour, manner.sides(7), "wrist.L")
    weights = chain(at, [(-0.5, "wrist.L"), *zip((0.5, 1.5, 2.4), bones, strict=True)])
    return replace(digit, weights=np.repeat(weights, manner.sides(7), axis=0))


def shoe(body: Body, manner: Manner, leg: Limb, worn: Worn, bare_leg: bool) -> Surface:
    """Its underside is flat on the floor, from core's heel to core's tip."""
    heel, tip, inner, outer = (
        body.spots[f"{name}.L"].place for name in ("heel", "tip", "ball_in", "ball_out")
    )
    ankle, (breadth, toe, point) = body.joint("foot.L"), manner.shoe
    high, long = ankle[2], heel[1] - tip[1]
    around = leg.radius(2.0) + 0.04 * high
    wide = max(breadth * (0.5 * (outer[0] - inner[0]) + 0.025 * long), around[0])
    back, toe = max(heel[1], ankle[1] + around[1]), toe * high
    colour = linear(worn.colour)
    sole = linear(worn.trim) if worn.trim else colour * (1 if worn.kind == "socks" else 0.4)
    instep = ankle[1] - around[1]
    # From the top down: the height, half the width, the front, the back and the colour.
    rows = [
        (1.16 * high, 0.7 * around[0], ankle[1] - 0.7 * around[1], ankle[1] + 0.7 * around[1], 0.5 * colour),
        (1.16 * high, around[0], instep, ankle[1] + around[1], colour),
        (0.55 * high + 0.5 * toe, max(0.62 * wide, around[0]), instep - 0.12 * long, back, colour),
        (toe, max(0.74 * wide, around[0]), tip[1] + (0.2 + 0.2 * point) * long, back, colour),
        (0.8 * toe, 0.93 * wide, tip[1] + (0.07 + 0.16 * point) * long, back, colour),
        (0.45 * toe + 0.08 * high, wide, tip[1] + (0.012 + 0.06 * point) * long, back, colour),
        (0.171 * high, wide, tip[1], back, colour),
        (0.17 * high, 1.03 * wide, tip[1], back, sole),
        (0.02 * high, 1.03 * wide, tip[1], back, sole),
        (0, wide, tip[1], heel[1], sole),
        (0, SPECK, tip[1] + 0.4 * long, tip[1] + 0.41 * long, sole),
    ]
    z, half, front, behind = np.array([row[:4] for row in rows]).T
    centres, radii = np.c_[ankle[0] + 0 * z, (front + behind) / 2, z], np.c_[half, (behind - front) / 2]
    made = rings(centres, radii, chain(z, [(0, "foot.L")]), [row[4] for row in rows], manner.sides(20), 2.4)
    x, y, z = made.points.T
    narrow = (1 - 0.6 * point * ramp(y, inner[1] + 0.1 * long, tip[1])) * (
        1 - 0.14 * ramp(y, inner[1], back) * ramp(z, high, 0.5 * high)
    )
    # The sole's planted patch reaches behind the ball of the foot, and would scuff if it swung with the heel.
    toes, shin = (
        ramp(y, inner[1] + 0.26 * long, inner[1] + 0.13 * long),
        0.6 * ramp(z, 0.85 * high, 1.2 * high),
    )
    weights = np.zeros_like(made.weights)
    weights[:, [INDEX["toe3-1.L"], INDEX["lowerleg02.L"], INDEX["foot.L"]]] = np.c_[
        toes, shin * (1 - toes), (1 - shin) * (1 - toes)
    ]
    made = replace(made, points=np.c_[ankle[0] + (x - ankle[0]) * narrow, y, z], weights=weights)
    if worn.kind == "boots":
        return joined([made, leg.shaft(1.5 if bare_leg else 1.8, 0.05 * high, colour)])
    return made
