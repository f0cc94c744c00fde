"""Taking the hand of someone who is down, and pulling them to their feet."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from core.body.rotations import Y, Z, about_z, length, unit, wrap
from core.body.skeleton import SIGN, Array
from core.motion.solve import trunk
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.legs.feet import place_foot
from core.motion.solve.legs.ik import solve_leg
from core.motion.solve.pairs.pairing import Contact, Pairing
from core.motion.tracks.arm_goals import Angles, Moving, Touch
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import SPINE, TRUNK_COLUMNS, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.pose_buffer import Pose
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import facing
from core.motion.verbs.feet.step import SETTLE_TICKS, shift_feet
from core.motion.verbs.feet.travel import half_width
from core.motion.verbs.people.free_hands import free_hands, free_one_each
from core.motion.verbs.people.meeting import (
    Meeting,
    ask_to_move,
    come_together,
    has_short_arms,
    stand_in,
    station_of,
    take_posture,
)
from core.program.schema import Beat
from core.world.curves import cover, ease, through

REACHING_DOWN = Angles(out=4, twist=-10, elbow=40)
REACHING_UP = Angles(forward=82, out=4, twist=-10, elbow=40)
TAKING_THE_STRAIN_TICKS, LETTING_GO_TICKS = 7, 18
SHOULDER_FIRST, UNFOLDINGS = 16, 4
BEARINGS, BESIDE = (20, 45, 0, 70, -35), (50, 60, -25, 75, 20)
"""Where the doer may stand, in degrees towards the hand that they take. A low arm passes beside a knee."""
AT_THEIR_SIDE = (95, -70, 115, -95)
"""The same, for someone who is down with a wall or furniture before them."""
WIDEST = math.radians(50)
"""They end no further round the other than this, and turn no further in a pair of steps."""
STOOPS = np.linspace(0, 1.7, 35)
"""Shares of the stoop in which the doer takes the hand."""
DEEPER, LUNGE = 0.3, 0.2
"""How far beyond it a person goes. A toy goes further, with the hips so many legs forward a share."""
CHIN_UP = 32
"""In degrees for each share. It keeps two toys' heads apart."""
AT_EASE, TAUT = 0.64, 0.86
"""How far apart their shoulders are, as shares of their two reaches: at the end, and at the most."""


def help_up(sheet: GoalTracks, beat: Beat, start: float) -> float:
    who, other = sheet.scenery.person(beat.args["target"])
    if stand_in(sheet, who).footwork.posture == "stand":
        raise Refusal(f"{other.name or 'the other'} is already standing")
    start = free_one_each(sheet, beat, start, who)
    own, free = free_hands(sheet, sheet.scenery.who), free_hands(sheet, who)
    side = next((each for each in own if each in free), own[0])
    hands, way = (side, side if side in free else OTHER[side]), -SIGN[side]
    # A child stays upright, which keeps their hands above the other's knees.
    stoops = float(np.interp(sheet.body.height / other.body.height, (0.7, 0.95), (0, 1)))
    bends = {
        "spine": (14 * stoops, 10 * way, 0),
        "pelvis": (14 * stoops, 0, 0),
        "shift": (0, 0, -0.08 * stoops),
    }
    pairing = Pairing(
        [Contact(0, f"palm.{side}", f"palm.{hands[1]}")],
        ({side: replace(REACHING_DOWN, forward=78 - 20 * stoops)}, {hands[1]: REACHING_UP}),
        (bends, {"spine": (14, 0, 0)}),
        apart=1.5,
        stride=0.3 * way,
        heads_apart_m=0.3,
        leans_back=True,
    )
    bearings = [SIGN[hands[1]] * each for each in (*(BEARINGS if stoops > 0.75 else BESIDE), *AT_THEIR_SIDE)]
    met = come_together(sheet, beat, start, who, lambda *_: pairing, 28, helps_from=bearings)
    (mine, theirs), there = met.people, met.there
    pulls = there + TAKING_THE_STRAIN_TICKS
    met.pose(1, [(there - 2, bare := replace(theirs, arms={})), (pulls - 2, bare)], pulls + 12)
    risen = ask_to_move(sheet, who, partial(_rise, pulls))
    up = risen.footwork.free_at - 4
    turned = np.zeros(TRUNK_COLUMNS)
    turned[SPINE][1] = -SIGN[hands[1]] * math.radians(SHOULDER_FIRST)
    met.on(
        1,
        lambda on: on.trunk.append(
            Phrase(pulls, [(pulls + 10, turned), (up, turned)], up + LETTING_GO_TICKS)
        ),
    )
    risen = stand_in(sheet, who)
    ticks = np.linspace(there, up, sheet.frame(up - there) + 1)
    others = sheet.scenery.me.to_own(risen.scenery.me.to_world(_shoulder(risen, hands[1], ticks)))

    # The doer straightens and leans back as the other comes nearer, and gives ground if they need it.
    reaches = 1.1 * np.array([sheet.body.arm, other.body.arm])
    above = (others[-1, 2] - sheet.body.joint("upperarm01.L")[2]) / reaches.sum()
    apart = math.sqrt(max(AT_EASE**2 - 0.6 * above**2, 0.25))
    _give_ground(met, station_of(risen, sheet), apart * reaches.sum(), ticks, others)
    is_toy = has_short_arms(other.body)
    upright = _shoulder(sheet, side, ticks)
    stoop = met.solution.posed[0].place(f"upperarm01.{side}")[0] - upright[0]
    is_taut = length(others - upright - STOOPS[:, None, None] * stoop) > TAUT * reaches.sum()
    needed = STOOPS[np.where(is_taut.all(axis=0), -1, is_taut.argmin(axis=0))]
    deeper = STOOPS[-1] - 1 if is_toy else DEEPER
    needed = np.minimum(
        cover(needed, sheet.frames(4 if is_toy else 6)), 1 + deeper * ease((ticks - there) / 12)
    )
    shares = np.maximum(needed, 1 - ease((ticks - pulls) / (0.55 * (up - pulls))))
    strains = np.sin(np.pi * np.clip((ticks - pulls) / (up - pulls), 0, 1)) * np.maximum(1 - shares, 0)
    keys = [
        (
            tick,
            replace(
                mine.bent(
                    share,
                    head=(-CHIN_UP * max(share - 0.8, 0), 0, 0),
                    spine=(-5 * strain, SHOULDER_FIRST * way * (1 - share), 0),
                    shift=(0, 0.07 * strain - is_toy * LUNGE * max(share - 1, 0), -0.07 * strain),
                ),
                arms={},
            ),
        )
        for tick, share, strain in np.c_[ticks, shares, strains][
            np.linspace(0, len(ticks) - 1, 11, dtype=int)
        ]
    ]
    met.pose(0, keys, up + LETTING_GO_TICKS, head=is_toy)

    # The hands stay between the two shoulders, and sag as those come together, once past the knees.
    near = _shoulder(sheet, side, ticks)
    clasp = near + (others - near) * reaches[0] / reaches.sum()
    slack = np.sqrt(np.maximum((0.85 * reaches.sum()) ** 2 - length(others - near) ** 2, 0))
    sag = np.interp(
        (others[:, 2] - others[-1, 2]) / other.body.leg,
        (-0.6, -0.2),
        (-0.7 * (not is_toy), 1),
    )
    clasp -= np.outer(0.4 * sag * np.minimum(slack, reaches.min()), Z)
    # Someone who is folded over their knees has less reach to spare.
    spare = np.clip(0.95 * reaches.sum() - length(others - near), 0, 0.2 * reaches[1])
    clasp += unit(others - near) * (spare * np.maximum(-sag, 0))[:, None]
    first = met.solution.posed[0].spot(f"palm.{side}")[0]
    clasp += np.outer(1 - ease((ticks - there) / 20), first - clasp[0])
    for n, hand in enumerate(hands):
        met.on(n, partial(_clasp, hand, met.begins, ticks, sheet.scenery.me.to_world(clasp)))
    met.touch(up)
    return max(up + LETTING_GO_TICKS, sheet.footwork.support.ends)


def _rise(tick: float, sheet: GoalTracks) -> None:
    """From the floor, they get their feet under them first."""
    if sheet.footwork.posture == "sit":
        take_posture("crouch", tick, sheet)
    take_posture("stand", tick, sheet)


def _give_ground(met: Meeting, theirs: Array, apart_m: float, ticks: Array, others: Array) -> None:
    """To before the other's last station, as their shoulder comes near on its way through `others`."""
    footwork, leg = met.sheet.footwork, met.sheet.body.leg
    here = footwork.station
    bearing = theirs[2] + np.clip(wrap(facing(theirs, here) - theirs[2]), -WIDEST, WIDEST)
    if met.solids.clearance((theirs + apart_m * about_z(bearing) @ -Y)[:2]) < half_width(footwork.body):
        bearing = facing(theirs, here)
    away = about_z(bearing) @ -Y
    furthest = apart_m + ((others - theirs)[:, :2] @ away[:2]).max()
    spots = theirs + np.outer(np.linspace(furthest, 0.75 * furthest, 4), away)
    x, y, _ = spots[np.minimum(met.solids.clearance(spots[:, :2]), half_width(footwork.body)).argmax()]
    shift = np.array([x - here[0], y - here[1], wrap(bearing + np.pi - here[2])])
    is_near = length((others - here)[:, :2]) < 1.3 * apart_m
    tick = max(
        ticks[is_near.argmax() if is_near.any() else len(ticks) // 2] - 3,
        ticks[0] + TAKING_THE_STRAIN_TICKS + 3,
    )
    parts = math.ceil(max(length(shift[:2]) / (0.65 * leg), abs(shift[2]) / WIDEST))
    for part in range(parts):
        tick = shift_feet(footwork, tick, here + shift * (part + 1) / parts) - SETTLE_TICKS - 1


def _shoulder(sheet: GoalTracks, side: str, ticks: Array) -> Array:
    """[F, 3], as the tracks so far have it, in the sheet's own frame."""
    pose, carriage = Pose(sheet.body, sheet.footwork.path.at(ticks)), trunk.carry(sheet, ticks, 0)
    trunk.bend_trunk(carriage, sheet, ticks)
    trunk.hold_trunk(carriage, sheet, ticks)
    feet = {each: place_foot(sheet.footwork, each, ticks) for each in SIGN}
    for _ in range(UNFOLDINGS):
        trunk.set_trunk(pose, carriage)
        trunk.rest_on_floor(pose, carriage.seated)
        for each, foot in feet.items():
            solve_leg(pose, each, foot, carriage.knees_out)
        if not trunk.unfold(pose, posed := pose.posed(), carriage, sheet):
            break
    return posed.place(f"upperarm01.{side}")


def _clasp(side: str, start: float, ticks: Array, places: Array, sheet: GoalTracks) -> None:
    """A palm follows `places` [F, 3] of the world."""
    me, end = sheet.scenery.me, ticks[-1] + LETTING_GO_TICKS
    moving = Moving(partial(through, ticks, me.to_own(places)))
    aim = Touch(None, (0, 0, 0), moving=moving, is_pinned=True)
    sheet.arms[side].append(Phrase(start + 4, [(ticks[0] - 2, aim), (ticks[-1] + 2, aim)], end))
    opened, closed = hand_shape("open", 0.7), hand_shape("grip", 0.8)
    shapes = [
        (ticks[0] - 4, opened),
        (ticks[0] + 3, closed),
        (ticks[-1] - 2, closed),
        (ticks[-1] + 4, opened),
    ]
    sheet.fingers[side].append(Phrase(start, shapes, end))
