"""Stage fighting: a slap, a shove and a grab. The other does nothing until the frame of contact."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from core.body.skeleton import SIGN
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.pairs.ik import arm_clearance
from core.motion.solve.pairs.pairing import Contact, Pairing, Placed
from core.motion.tracks.arm_goals import Angles, Touch
from core.motion.tracks.figures import stroke_ticks
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.verbs.feet.stumble import reel, room_to_reel
from core.motion.verbs.people.free_hands import free_hands
from core.motion.verbs.people.meeting import (
    Meeting,
    ask_to_move,
    come_together,
    near_side,
    stand_in,
)
from core.motion.verbs.things.freeing import free_hand, free_up
from core.program.schema import Beat

UNWILLING = 0.3
BEFORE_THE_BLOW = 0.45
"""The share of a stroke that comes before the contact."""
RAISED = Angles(forward=8, out=62, twist=62, elbow=98, roll=15, flex=-22)
SLAPPING = Angles(forward=62, out=55, twist=5, elbow=38, roll=25, flex=5)
SPENT = Angles(forward=30, out=8, twist=-58, elbow=92, roll=10, flex=15)
TUCKED = Angles(forward=4, out=14, twist=-12, elbow=122, roll=20)
PUSHING = Angles(forward=40, out=22, twist=-8, elbow=68, roll=-75, flex=-50)
GRABBING = Angles(forward=45, out=25, twist=-8, elbow=42, roll=5)
HAULING = Angles(forward=28, out=22, twist=-8, elbow=68, roll=5)
COCKED = Angles(forward=-8, out=26, twist=12, elbow=92)
GRABBED, PULLED = Angles(forward=5, out=14, elbow=25), Angles(forward=12, out=20, twist=-25, elbow=55)
IN_THE_LAP = Angles(forward=16, out=7, twist=-14, elbow=60, roll=-60)
SHOVED = 1.15
"""How far a full shove sends someone, in lengths of the doer's leg."""
SWING_TICKS, WOUND_TICKS, JERK_TICKS = 4, 4, 6
FOLLOWS = list(product((16, 6), (0, 10), (-12, 6), (-30, -8, -48), (62, 85)))
"""After a slap, in degrees: how far the trunk turns on and straightens, and the arm swings out, forward and
at the elbow. The likeliest come first."""
PASSING = (0.35, 0.4), (0.75, 0.85), (1, 0.95)
"""How far the follow-through and the other's recoil have got, on the frames after a slap."""


def slap(sheet: GoalTracks, beat: Beat, start: float) -> float:
    who, _ = sheet.scenery.person(beat.args["target"])
    start = free_hand(sheet, beat, start, beat.arg("side"))
    side = free_hands(sheet, sheet.scenery.who, beat.arg("side"))[0]
    way, cheek, force = -SIGN[side], f"cheek.{OTHER[side]}", 0.4 + 0.6 * beat.arg("amount")
    near = near_side(sheet, stand_in(sheet, who))
    pairing = Pairing(
        [Contact(0, f"palm.{side}", cheek)],
        ({side: SLAPPING}, {OTHER[near]: IN_THE_LAP} if near else {}),
        ({"spine": (4, 10 * way, 0), "pelvis": (2, 4 * way, 0)}, {}),
        apart=1.1,
        stride=0.26 * way,
        yields=UNWILLING,
        heads_apart_m=0.2,
    )
    met = come_together(sheet, beat, start, who, lambda *_: pairing, stroke_ticks("slap") + WOUND_TICKS)
    (mine, theirs), hit = met.people, met.there

    def struck(share: float) -> Placed:
        turn = share * force * way
        shift = -0.03 * turn * met.figures[1].stands, 0, 0
        return theirs.without("LR").bent(
            head=(10 * share, -52 * turn, 14 * turn), spine=(0, -16 * turn, 7 * turn), shift=shift
        )

    wound = mine.bent(0.7, spine=(-4, -28 * way, 0), pelvis=(0, -10 * way, 0), shift=(0, 0.04, 0))
    wound, through = wound.holding(RAISED), _follow_through(met, side, struck)
    rests = through.holding(SPENT)
    # A blow down at someone seated has further to go, and one from a seat further still.
    further = 0.5 + (not met.figures[1].stands) + 2.5 * (not met.figures[0].stands)
    begun, spent = hit - SWING_TICKS - further, hit + SWING_TICKS + 1
    keys = [(begun - WOUND_TICKS, wound), (begun, wound), (hit, mine), (hit + 2.5, through)]
    met.pose(0, [*keys, (spent + 2, rests), (spent + 8, rests)], hit + 30, hand_shape("flat"))
    met.face(0, hit - 10, hit + 20, {"angry": 0.9})
    sheet.hurry("slap", begun - 1, spent + 1)

    keys = [(hit + ticks, struck(share)) for ticks, share in ((2, 0.85), (5, 1.1), (26, 0.75))]
    met.pose(1, [(hit - 6, theirs), (hit, theirs), *keys], hit + 56, head=True)
    met.face(1, hit + 1, hit + 8, {"blink": 1, "angry": 0.5, "jaw_open": 0.2}, onset=2)
    met.face(1, hit + 22, hit + 50, {"surprised": 0.55, "sad": 0.35})
    met.on(1, partial(_nurse, cheek, hit))
    met.touch(hit)
    return met.part(hit + 12, hit + 68, 0.25)


def _follow_through(met: Meeting, side: str, struck: Callable[[float], Placed]) -> Placed:
    """The first of `FOLLOWS` in which the arm gets past the other, or else the nearest to that."""

    def following(share: float, turn: float, rise: float, *swing: float) -> Placed:
        turn *= -SIGN[side] * share
        bent = met.people[0].bent(spine=(-rise * share, turn, 0), pelvis=(0, 0.3 * turn, 0))
        return bent.swung(*np.multiply(swing, share))

    moments = [(following(mine, *each), struck(theirs)) for each in FOLLOWS for mine, theirs in PASSING]
    gaps = arm_clearance(met.figures, moments, side).reshape(len(FOLLOWS), -1).min(axis=1)
    return following(1, *FOLLOWS[int(np.minimum(gaps, 0).argmax())])


def _nurse(cheek: str, hit: float, sheet: GoalTracks) -> None:
    """A hand goes up to the cheek."""
    sheet.hurry("slap", hit - 1, hit + 4)
    if not sheet.holding[side := cheek[-1]].last:
        spot, flat = sheet.body.spots[cheek], hand_shape("flat", 0.6)
        aim = Touch(spot.bone, tuple(spot.place), tuple(spot.normal), "up", "down")
        sheet.arms[side].append(
            Phrase(
                hit + 9, [(hit + 21, TUCKED), (hit + 30, aim), (hit + 46, aim), (hit + 55, TUCKED)], hit + 68
            )
        )
        sheet.fingers[side].append(Phrase(hit + 9, [(hit + 24, flat), (hit + 44, flat)], hit + 62))


def shove(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """Someone standing stumbles back as far as there is room. Someone seated is thrown back in the seat."""
    who, _ = sheet.scenery.person(beat.args["target"])
    start = free_up(sheet, beat, start)
    sides = free_hands(sheet, sheet.scenery.who)

    def pairing(them: GoalTracks, stands: bool) -> Pairing:
        if not stands and (near := near_side(sheet, them)) and near in sides:
            contact = Contact(0, f"palm.{near}", f"upper_arm.{OTHER[near]}")
            return Pairing([contact], ({near: PUSHING}, {OTHER[near]: IN_THE_LAP}), yields=UNWILLING)
        above = (
            them.body.joint("upperarm01.L")[2]
            + them.footwork.shift.last[2]
            - sheet.body.joint("upperarm01.L")[2]
        )
        # A much taller person is pushed in the ribs.
        where = "front" if above > 0.6 * sheet.body.arm else "collar"
        return Pairing(
            [Contact(0, f"palm.{side}", f"{where}.{OTHER[side]}", 1.2) for side in sides],
            (dict.fromkeys(sides, PUSHING), {}),
            (
                {"spine": (6, 0, 0), "pelvis": (6, 0, 0)},
                {"spine": (14 * (them.footwork.posture != "stand"), 0, 0)},
            ),
            apart=1.05,
            stride=0.3,
            yields=UNWILLING,
        )

    met = come_together(sheet, beat, start, who, pairing, 24)
    (mine, theirs), hit, swing = met.people, met.there, stroke_ticks("shove")
    metres = (0.4 + 0.6 * beat.arg("amount")) * SHOVED * sheet.body.leg
    metres = (
        room_to_reel(met.solids, met.figures[1].body, theirs.station, np.pi, metres) * met.figures[1].stands
    )
    follows = float(np.interp(metres, (0, 0.5), (0.15, 1)))
    wound = mine.bent(0.8, spine=(-7, 0, 0), shift=(0, 0.05, -0.02)).swung(forward=-26, elbow=24)
    through = mine.bent(spine=(5 * follows, 0, 0), shift=(0, -0.05 * follows, -0.015))
    through = through.swung(forward=26 * follows, elbow=-48 * follows)
    begun, spent = hit - BEFORE_THE_BLOW * swing, hit + (1 - BEFORE_THE_BLOW) * swing
    keys = [(begun - 2, wound), (begun, wound), (hit, mine), (spent, through), (spent + 4, through)]
    met.pose(0, keys, hit + 32, hand_shape("open", 0.7))
    met.face(0, hit - 8, hit + 22, {"angry": 0.9})
    sheet.hurry("shove", begun - 1, spent + 1)

    keys, end = [(hit - 6, theirs), (hit, theirs)], hit + 40
    met.on(1, lambda on: on.hurry("stumble", hit - 1, hit + 8))
    if met.figures[1].stands:
        met.pose(1, keys, hit + (3 if np.abs(theirs.pose).max() < 0.2 else 7))
        end = ask_to_move(
            sheet, who, lambda on: reel(on, hit, np.pi, metres, is_pushed=True)
        ).footwork.free_at
    else:
        # Pushed on the arm, they tip to the other side.
        away = 18 * sum(SIGN[side] for side in theirs.arms)
        thrown = theirs.bent(0, spine=(0, 0, away), head=(16, 0, -0.7 * away), shrug=(12, 10))
        keys += [(hit + 3, thrown), (hit + 8, theirs.bent(0, spine=(0, 0, away), head=(-8, 0, 0)))]
        met.pose(1, [*keys, (hit + 24, theirs.bent(0))], hit + 38, head=True)
        met.face(1, hit + 2, hit + 24, {"surprised": 0.8}, onset=2)
    met.touch(hit)
    return met.part(hit + 20, max(end, hit + 32), 0.15)


def grab(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """By the upper arm, with a jerk towards the doer that the other leans away from."""
    who, _ = sheet.scenery.person(beat.args["target"])
    start = free_hand(sheet, beat, start, beat.arg("side"))
    free, near = (
        free_hands(sheet, sheet.scenery.who, beat.arg("side")),
        near_side(sheet, stand_in(sheet, who)),
    )
    # Side by side, there is room only for the far hand to come across.
    side = OTHER[near] if near and OTHER[near] in free else free[0]
    way, arm = -SIGN[side], OTHER[near or side]
    pairing = Pairing(
        [Contact(0, f"palm.{side}", f"upper_arm.{arm}")],
        ({side: GRABBING}, {arm: IN_THE_LAP if near else GRABBED}),
        ({"spine": (8, 10 * way, 0), "pelvis": (4, 0, 0)}, {}),
        apart=1.15,
        aside=-0.1 * way,
        stride=0.26 * way,
        yields=UNWILLING,
    )
    met = come_together(sheet, beat, start, who, lambda *_: pairing, 20)
    bends = {"spine": (0, -8 * way, 0)}, {"spine": (4, -20 * way, 6 * way), "shift": (0, -0.05, -0.02)}
    pulled = met.then(replace(pairing, arms=({side: HAULING}, {arm: PULLED}), bends=bends, yields=0.7))
    (mine, theirs), hit, pulled = met.people, met.there, pulled or met.people
    jerked = hit + JERK_TICKS
    leaves = jerked + sheet.lasting(beat, stroke_ticks("pull") - 2 * JERK_TICKS)
    keys = [(hit - 8, mine.bent(0.4).holding(COCKED)), (hit, mine), (jerked, pulled[0]), (leaves, pulled[0])]
    met.pose(0, [*keys, (leaves + 10, pulled[0].bent(0.7).swung(out=22, forward=-6))], leaves + 26)
    keys = [(hit - 7, theirs), (hit, theirs), (jerked, pulled[1]), (leaves + 2, pulled[1])]
    # Side by side, the arm waits for the hand to get clear of it.
    met.pose(1, keys + [(leaves + 12, pulled[1].bent(0.4))] * bool(near), leaves + 26)
    opened, closed = hand_shape("open", 0.8), hand_shape("grip", 0.75)
    shapes = [(hit - 4, opened), (hit + 1, closed), (leaves - 2, closed), (leaves + 3, opened)]
    sheet.fingers[side].append(Phrase(met.begins, shapes, leaves + 20))
    for n in (0, 1):
        met.on(n, lambda on: on.hurry("pull", hit - SWING_TICKS, jerked))
    met.face(0, hit - 4, leaves, {"angry": 0.6})
    met.face(1, hit + 2, leaves, {"afraid": 0.8}, onset=2)
    met.touch(leaves)
    return met.part(leaves + 6, leaves + 26, 0.25)
