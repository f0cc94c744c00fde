"""Fits a guitar to a body. The guitar is the same size for everyone, so no one pose would suit them all."""

from functools import lru_cache
from itertools import product

import numpy as np

from core.body.body import Body
from core.body.collision import TRUNK
from core.body.rotations import Y, Z, about_x, about_y, about_z, across, cross, length, unit
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.grips import in_hand
from core.world.props import Prop

_GRID = np.array(
    list(
        product(
            (-0.1, -0.04, 0.02, 0.08),
            (0, -0.04, -0.09, -0.16),
            (-0.12, -0.06, 0, 0.05, 0.1, 0.15),
            np.radians((-24, -12, 0)),
            np.radians((0, -14)),
            np.radians((-8, 12)),
        )
    )
)
"""Changes to its usual pose: shifts in metres; turns that raise its neck, tip its face up and swing it."""
_EFFORT = np.abs(_GRID) @ [0.08, 0.25, 0.05, 0.02, 0.015, 0.01]
SWIVELS = np.radians([15, 45, 75, 100])
ARMRESTS_M = 0.3, 0.22
"""Any seat is taken to have them, so far from its middle and so high."""
ROOM_M, SLOUCH_M, FLESH_M, LONGEST = 0.02, 0.025, 0.005, 0.93


@lru_cache(maxsize=64)
def cradled(body: Body, prop: Prop, is_seated: bool) -> tuple[Array, Array]:
    """Its place and turn at rest: clear of the body, in reach, and under the right arm."""
    usual = prop.poses["seated" if is_seated else "carry"]
    turns = about_z(_GRID[:, 5]) @ about_x(_GRID[:, 4]) @ usual.turn @ about_y(_GRID[:, 3])
    places = body.spots["belly"].place + body.arm * usual.offset + _GRID[:, :3] - turns @ usual.point
    ends, radii = _trunk_and_thighs(body, is_seated)
    faults = np.maximum(prop.depths(places, turns, ends[None], radii).max(axis=-1) + ROOM_M, 0)
    if is_seated:
        x, y, z = np.moveaxis(prop.surface(places, turns)[:, ::4] - body.joint("root"), -1, 0)
        floor = -body.capsules["pelvis"].radius + ROOM_M + ARMRESTS_M[1] * (np.abs(x) > ARMRESTS_M[0])
        faults += np.clip(np.minimum(floor - z, y + body.leg / 2), 0, None).max(axis=1)
    for side, grip in zip("LR", prop.grips, strict=True):
        offset, held = in_hand(body, prop, grip, side)
        arms, short = _arms_to(body, side, places - turns @ held.T @ offset)
        faults += np.maximum(short, 0)
        if side == "R":
            sizes = np.array([body.capsules[f"{part}.R"].radius for part in ("upper_arm", "forearm")])
            depths = prop.depths(places, turns, arms, sizes).max(axis=-1).min(axis=0)
            faults += np.maximum(depths - FLESH_M, 0)
    best = int((faults + _EFFORT).argmin())
    return places[best], turns[best]


def _trunk_and_thighs(body: Body, is_seated: bool) -> tuple[Array, Array]:
    capsules = [body.capsules[name] for name in (*TRUNK, "head", "thigh.L", "thigh.R")]
    ends = np.array([each.ends for each in capsules])
    if is_seated:
        hips = np.array([body.joint(f"upperleg01.{side}") for side in SIGN])[:, None]
        ends[-2:] = hips + (ends[-2:] - hips) @ about_x(-np.pi / 2).T + SLOUCH_M * Z
    return ends, np.array([each.radius for each in capsules])


def _arms_to(body: Body, side: str, wrists: Array) -> tuple[Array, Array]:
    """[S, N, 2, 2, 3]: the upper arm and the forearm for each swivel. And [N]: how far they fall short."""
    shoulder = body.joint(f"upperarm01.{side}")
    upper, lower = body.span("upperarm01.L", "lowerarm01.L"), body.span("lowerarm01.L", "wrist.L")
    line, far = unit(wrists - shoulder), length(wrists - shoulder)
    along = np.clip((far**2 + upper**2 - lower**2) / (2 * far), -upper, upper)[:, None]
    down = unit(across(0.3 * Y - Z, line))
    out = (
        np.multiply.outer(np.cos(SWIVELS), down)
        + np.multiply.outer(np.sin(SWIVELS), cross(line, down)) * SIGN[side]
    )
    elbows = shoulder + along * line + np.sqrt(upper**2 - along**2) * out
    joints = np.stack(np.broadcast_arrays(shoulder, elbows, elbows, wrists), axis=-2)
    return joints.reshape(*elbows.shape[:2], 2, 2, 3), far - LONGEST * (upper + lower)
