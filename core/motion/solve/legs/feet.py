"""Turns footsteps into each foot's position on every frame. A planted foot rolls but never slides."""

from dataclasses import dataclass, replace

import numpy as np

from core.body.body import Body
from core.body.rotations import about_x, about_z, apply, length
from core.body.skeleton import SIGN, Array
from core.motion.tracks.footwork import OTHER, Footwork
from core.world.curves import ease, hermite

SOLE = ("heel", "ball_in", "ball_out", "tip")
CLEARANCE_M = 0.012
CLIMB = 2.0
"""Near the floor, a sole rises at least this much for each unit that it moves along."""
PASSING_M = 0.055
"""Between the soles, as one passes the other."""
WIDEST_BOW = 0.2
"""As a share of the leg."""
TOES_STRAIGHTEN = 0.45
"""By this share of a step."""


@dataclass
class Foot:
    ankle: Array
    """[F, 3]"""
    turn: Array
    """[F, 3, 3]"""
    toes: Array
    """[F]: how far they bend up, in radians."""

    def sole(self, body: Body, side: str) -> Array:
        """[F, 4, 3]"""
        ankle, ball = body.joint(f"foot.{side}"), body.joint(f"toe3-1.{side}")
        heel, *front = (body.spots[f"{name}.{side}"].place for name in SOLE)
        bent = ball - ankle + apply(about_x(-self.toes)[:, None], np.array(front) - ball)
        offsets = np.concatenate([np.broadcast_to(heel - ankle, (len(bent), 1, 3)), bent], axis=1)
        return self.ankle[:, None] + apply(self.turn[:, None], offsets)


def rolled_ankle(body: Body, side: str, pitch: Array) -> Array:
    """The ankle, from the floor under a flat foot's ankle, as the foot rolls up on its ball or its heel."""
    ankle = body.joint(f"foot.{side}")
    pivot = np.where(pitch[..., None] > 0, body.joint(f"toe3-1.{side}"), body.spots[f"heel.{side}"].place)
    return pivot + apply(about_x(pitch), ankle - pivot) - ankle * [1, 1, 0]


def _planted(body: Body, side: str, plants: Array, pitch: Array) -> Foot:
    heading = about_z(plants[:, 2])
    ankle = plants * [1, 1, 0] + apply(heading, rolled_ankle(body, side, pitch))
    return Foot(ankle, heading @ about_x(pitch), np.maximum(pitch, 0))


def lifted(foot: Foot, lifts: Array) -> Foot:
    """`lifts` [F, 5] are as a `Footwork` has them."""
    if not lifts.any():
        return foot
    return Foot(foot.ankle + lifts[:, :3], about_z(lifts[:, 3]) @ foot.turn @ about_x(lifts[:, 4]), foot.toes)


def place_foot(footwork: Footwork, side: str, ticks: Array) -> Foot:
    foot, lifts = _stepping(footwork, side, ticks), footwork.lifts[side]
    return lifted(foot, lifts.at(ticks)) if lifts.last.any() or lifts.ends > 0 else foot


def _stepping(footwork: Footwork, side: str, ticks: Array) -> Foot:
    body, steps, pitches = footwork.body, footwork.steps[side], footwork.pitch[side]
    plants = np.array([footwork.first_plants[side], *(step.plant for step in steps)])
    lifts, lands = np.array([step.lift for step in steps]), np.array([step.land for step in steps])
    done, pitch = np.searchsorted(lands, ticks, side="right"), pitches.at(ticks)
    foot = _planted(body, side, plants[done], pitch)
    if (dangle := np.c_[0 * ticks, footwork.dangle.at(ticks)]).any():
        dangle = apply(about_z(footwork.path.at(ticks)[:, 2]), dangle)
        foot.ankle += dangle
    swinging = np.searchsorted(lifts, ticks) > done
    if not swinging.any():
        return foot

    at = done[swinging]
    # Outside its step a foot would have no height. That is only so if steps overlap, which the checks see.
    u = np.clip((ticks[swinging] - lifts[at]) / (lands[at] - lifts[at]), 0, 1)
    first = _planted(body, side, plants[at], pitches.at(lifts)[at])
    last = _planted(body, side, plants[at + 1], pitches.at(lands)[at])
    height, peak, leaving, landing = np.array([(step.height, step.peak, *step.speeds) for step in steps])[
        at
    ].T
    way = (last.ankle - first.ankle) * [1, 1, 0]
    ankle = hermite(u[:, None], first.ankle, last.ankle, way * leaving[:, None], way * landing[:, None])
    ankle[:, 2] += height * (u / peak) ** (4 * peak) * ((1 - u) / (1 - peak)) ** (4 - 4 * peak)
    ankle[:, :2] += np.array([step.bow for step in steps])[at] * bowing(u)[:, None]
    heading = plants[at, 2] + ease(u) * (plants[at + 1, 2] - plants[at, 2])
    toes = first.toes * (1 - ease(u / TOES_STRAIGHTEN)) + last.toes * ease((u - 1) / TOES_STRAIGHTEN + 1)
    swing = Foot(ankle, about_z(heading) @ about_x(pitch[swinging]), toes)
    clear_floor(swing, first, last, body, side)
    foot.ankle[swinging], foot.turn[swinging], foot.toes[swinging] = swing.ankle, swing.turn, swing.toes
    foot.ankle[swinging] += dangle[swinging]
    foot.ankle[:, 2] += footwork.air.at(ticks) * swinging
    return foot


def bowing(u: Array) -> Array:
    return (4 * u * (1 - u)) ** 2


def swing_wide(footwork: Footwork, side: str) -> None:
    """This foot's last step may cut across the other foot. If so, bow it outward until it passes clear."""
    body, steps = footwork.body, footwork.steps[side]
    step, start = steps[-1], steps[-2].plant if len(steps) > 1 else footwork.first_plants[side]
    standing, line = footwork.last_plant(OTHER[side]), step.plant - start
    u = np.linspace(0.1, 0.9, 17)[:, None]
    swing = hermite(u, start, step.plant, *np.multiply.outer(step.speeds, line * [1, 1, 0]))
    heel, ball, _, tip = (body.spots[f"{name}.{side}"].place - body.joint(f"foot.{side}") for name in SOLE)
    edge = np.array([[ball[0], heel[1], 0], (heel + ball) * [1, 0.5, 0], ball, tip])
    # The inner edge of its sole, out from the standing foot and along it.
    turn = about_z(standing[2])
    points = ((swing - standing) * [1, 1, 0])[:, None] + apply(about_z(swing[:, 2])[:, None], edge)
    out, back = np.moveaxis((points @ turn)[..., :2] * [SIGN[side], 1], -1, 0)
    gap = PASSING_M * body.scale
    beyond = np.maximum(np.maximum(back - heel[1], tip[1] - back), 0)
    lacking = (abs(ball[0]) + gap - out) * (1 - ease(beyond / (2 * gap)))
    if (wide := float((lacking / np.maximum(bowing(u), 0.4)).max())) > 0:
        x, y, _ = SIGN[side] * min(wide, WIDEST_BOW * body.leg) * turn[:, 0]
        steps[-1] = replace(step, bow=(x, y))


def clear_floor(swing: Foot, first: Foot, last: Foot, body: Body, side: str) -> None:
    """Raise a foot on its way from `first` to `last` wherever its sole would scuff the floor."""
    sole = swing.sole(body, side)
    moved = np.minimum(*(length((sole - end.sole(body, side)) * [1, 1, 0]) for end in (first, last)))
    lacking = np.minimum(CLIMB * moved, CLEARANCE_M) - sole[..., 2]
    swing.ankle[:, 2] += np.maximum(lacking.max(axis=1), 0)
