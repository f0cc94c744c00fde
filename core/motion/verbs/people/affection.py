"""Hugging, kissing and holding hands."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from core.body.rotations import X, Y, Z, about_z
from core.body.skeleton import SIGN
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.pairs.pairing import Contact, Pairing
from core.motion.tracks.arm_goals import Aim, Angles, Joints
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.verbs.people.free_hands import free_between, free_hands, free_one_each, free_to_embrace
from core.motion.verbs.people.meeting import (
    Keyed,
    Meeting,
    come_together,
    has_short_arms,
    near_side,
    stand_in,
)
from core.motion.verbs.people.side_hug import TUCKED, WAY_TICKS, side_by_side, taller_of, write_side_hug
from core.motion.verbs.touches.closing_in import moved, resting
from core.motion.verbs.touches.marks import mark_on
from core.program.schema import Beat

HUG_TICKS, KISS_TICKS, HOLD_TICKS = 40, 14, 60
"""How long each contact lasts. A beat's `dur` replaces it."""
TOWERING = 1.25
"""A ratio of the heights of two people's shoulders."""
ROCK_M, ROCK_TICKS, ASIDE_TICKS = 0.016, 18, 24
OVER_A_TABLE_M = 0.06
OPEN = 0.2
"""As a hug closes and opens, the hands pass this share of an arm from the other's sides."""
OVER = Angles(forward=62, out=88, twist=-5, elbow=72, roll=60, flex=15)
UNDER = Angles(forward=40, out=46, twist=-28, elbow=76, roll=30, flex=15)
OUT_OF_THE_WAY = Angles(forward=-14, out=24, twist=65, elbow=88)
"""For a hand that holds a thing."""
WIDE = Angles(forward=42, out=78, twist=15, elbow=48, roll=45)
LOW = Angles(forward=26, out=17, twist=12, elbow=52, roll=25)
ON_A_SHOULDER = Angles(forward=35, out=35, twist=-5, elbow=95, roll=-40, flex=10)
LIFTED = Angles(forward=5, out=24, twist=10, elbow=110, roll=-25)
LOOSE = Angles(forward=8, out=14, elbow=22)
PALM_UP = Angles(forward=20, out=6, twist=-12, elbow=58, roll=65, flex=-5)
PALM_DOWN = Angles(forward=20, out=10, twist=-18, elbow=62, roll=-60, flex=8)


def hug(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """The arms of whoever is higher go over the other's. Someone who sits far below the doer gets up."""
    who, _ = sheet.scenery.person(beat.args["target"])
    start = free_to_embrace(sheet, beat, start, who)
    them = stand_in(sheet, who)
    near, tall = near_side(sheet, them), taller_of(sheet, them)
    start = free_between(sheet, beat, start, who, near) if near else start
    theirs = [side for side in SIGN if side not in sheet.scenery.hands[who]]
    hands = free_hands(sheet, sheet.scenery.who), theirs

    def pairing(them: GoalTracks, stands: bool) -> Pairing | None:
        if near and not stands:
            return side_by_side(near, tall, hands)
        ratio = _height_ratio(sheet, them, stands)
        if stands and them.footwork.posture != "stand" and ratio > TOWERING:
            return None
        higher = int(ratio < 1)
        mine, others = (
            {side: (OVER if n == higher else UNDER) if side in free else OUT_OF_THE_WAY for side in SIGN}
            for n, free in enumerate(hands)
        )
        contacts = [
            Contact(
                n, f"palm.{side}", f"back.{OTHER[side]}", (2.9 if n == higher else 2.2) - 0.7 * (side == "L")
            )
            for n in (0, 1)
            for side in hands[n]
        ]
        leaning = {"spine": (6, 0, -7), "pelvis": (5, 0, 0), "head": (6, 12, -6)}
        return Pairing(
            contacts, (mine, others), (leaning, leaning), 0.7, 0.18, heads_apart_m=0.012, embraces=True
        )

    met = come_together(sheet, beat, start, who, pairing, WAY_TICKS if near else 36)
    there, leaves = met.there, met.there + sheet.lasting(beat, HUG_TICKS)
    for n in (0, 1):
        met.face(n, there + 2, leaves - 6, {"blink": 1, "browInnerUp": 0.35, "smile": 0.2})
    met.touch(leaves)
    if near and not met.figures[0].stands:
        return write_side_hug(met, leaves)
    met = _hold_aside(met, start, leaves + 30)
    standoffs = [
        replace(each, standoff_m=OPEN * met.figures[each.who].body.arm) for each in met.pairing.contacts
    ]
    ajar = met.then(replace(met.pairing, contacts=standoffs, heads_apart_m=0.035))
    heights = [each.body.height for each in met.figures]
    is_towering = max(heights) > TOWERING * min(heights)
    for n, held in enumerate(met.people):
        # The arms that go over are up before the others come under them, and come down last.
        is_over = OVER in met.pairing.arms[n].values()
        wide, early = (
            held.bent(0.25 if is_over else 0.5).holding(WIDE if is_over else LOW, hands[n]),
            20 if is_over else 14,
        )
        opened = ajar[n].bent(0.9).swung() if ajar else held.bent(0.85).swung(16, 10 * is_over, -40)
        if not met.figures[1].stands or (is_over and is_towering):
            # Beside a seat there is no room to pass low, and over a child no need to pass high.
            wide, early = opened.bent(0.4).swung(out=22, elbow=-20), 20
        keys = [(there - early, wide), (there - 7, opened), (there, held), *_rocking(met, n, leaves)]
        keys += [(leaves, held), (leaves + 8, opened), (leaves + early + 3, wide)]
        met.pose(n, keys, leaves + early + 20, hand_shape("flat", 0.75), head=True)
    steps_at = leaves + (6 if met.figures[1].stands and not is_towering else 13)
    return met.part(steps_at, leaves + 42 + 5 * any(met.full), 0.65 if any(met.full) else 0.5)


def _hold_aside(met: Meeting, start: float, until: float) -> Meeting:
    """Each keeps what they hold out of the way until they have parted. The poses leave that arm alone."""

    def write(arms: Mapping[str, Aim | None], sheet: GoalTracks) -> None:
        first = max(met.begins - ASIDE_TICKS, start)
        for side, aim in arms.items():
            aside = replace(aim, is_pinned=False) if isinstance(aim, Joints) else aim
            keys = [
                (first + 14, OUT_OF_THE_WAY),
                (met.there, aside),
                (until - 20, aside),
                (until, OUT_OF_THE_WAY),
            ]
            sheet.arms[side].append(Phrase(first, keys, until + 16, handling=True))

    full = [tuple(met.sheet.scenery.hands[each]) for each in (met.sheet.scenery.who, met.who)]
    for n, sides in enumerate(full):
        met.on(n, partial(write, {side: met.people[n].arms[side] for side in sides}))
    return replace(met, full=(full[0], full[1]))


def _rocking(met: Meeting, n: int, leaves: float) -> Keyed:
    """Two who stand sway from side to side as one."""
    held, turn = met.people[n], met.people[0].station[2] - met.people[n].station[2]
    sway = about_z(turn) @ X * ROCK_M / held.leg_m * all(each.stands for each in met.figures)
    ticks = np.linspace(met.there, leaves, max(round((leaves - met.there) / ROCK_TICKS), 1) + 1)[1:-1]
    return [(tick, held.bent(shift=sway * (-1) ** count)) for count, tick in enumerate(ticks)]


def kiss(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """With a hand on their shoulder, if one is free and can get past their head. Side by side, none can."""
    who, _ = sheet.scenery.person(beat.args["target"])
    if near := near_side(sheet, stand_in(sheet, who)):
        start = free_between(sheet, beat, start, who, near)
    free = [
        side
        for side in "RL"
        if side not in sheet.scenery.holding and OTHER[side] not in sheet.scenery.hands[who]
        if not (near or has_short_arms(sheet.body))
    ]
    side = OTHER[near] if near else next(iter(free), "R")
    way = -SIGN[side]

    def pairing(theirs: GoalTracks, stands: bool) -> Pairing:
        on_the_brow = (
            beat.arg("where") or ("brow" if _height_ratio(sheet, theirs, stands) > TOWERING else "")
        ) == "brow"
        contacts = [Contact(0, "mouth", "forehead" if on_the_brow else f"cheek.{side}")]
        contacts += [Contact(0, f"palm.{side}", f"shoulder.{OTHER[side]}")] * bool(free)
        mine, others = (
            dict[str, Angles | Joints](dict.fromkeys(sheet.scenery.hands[each], OUT_OF_THE_WAY))
            for each in (sheet.scenery.who, who)
        )
        if free:
            mine[side], others[OTHER[side]] = (
                ON_A_SHOULDER,
                LOOSE if theirs.footwork.posture == "stand" else resting(theirs, OTHER[side]),
            )
        bends = (
            {
                "spine": (10, 0, 0),
                "pelvis": (6, 0, 0),
                "head": (-18, 0, 0) if on_the_brow else (-10, -15 * way, 8 * way),
            },
            {"spine": (5, 0, 0), "head": (18, 0, 0) if on_the_brow else (-4, 28 * way, -5 * way)},
        )
        if near and not stands:
            mine[near] = others[OTHER[near]] = TUCKED
        if near and not stands and not on_the_brow:
            bends = (
                {"spine": (10, -25 * SIGN[side], 0), "head": (-6, -20 * SIGN[side], 0)},
                {"spine": (5, 0, 0)},
            )
        aside = 0.0 if on_the_brow else 0.16 * way
        return Pairing(contacts, (mine, others), bends, 0.8, aside, 0.12 * way, heads_apart_m=-0.008)

    met = come_together(sheet, beat, start, who, pairing, 32)
    there, leaves = met.there, met.there + sheet.lasting(beat, KISS_TICKS)
    met = _hold_aside(met, start, leaves + 21)
    mine, theirs = met.people
    lifted = replace(mine.bent(0.25), arms={**mine.arms, **dict.fromkeys(free[:1], LIFTED)})
    keys = [(there - 15, lifted), (there, mine), (leaves, mine), (leaves + 14, lifted)]
    met.pose(0, keys, leaves + 30, hand_shape("flat", 0.55), head=True)
    keys = [(there - 4, theirs), (leaves + 3, theirs)]
    if near:
        # The arm between the two is out of the way before the doer leans in.
        keys = [(there - 18, theirs.bent(0.2)), *keys, (leaves + 16, theirs.bent(0.2))]
    met.pose(1, keys, leaves + 28, head=True, over_a_table=False)
    met.face(0, there - 2, leaves, {"mouthPucker": 0.9, "blink": 0.9})
    met.face(1, there + 2, leaves + 10, {"smile": 0.45, "blink": 0.7})
    met.touch(leaves)
    return met.part(leaves + 8, leaves + 30 + 8 * any(met.full))


def hold_hands(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """Face to face, both hands. Side by side, with a hand full or at full stretch, one."""
    who, _ = sheet.scenery.person(beat.args["target"])
    start = free_one_each(sheet, beat, start, who)
    own, theirs = free_hands(sheet, sheet.scenery.who), free_hands(sheet, who)
    is_across = sheet.scenery.world.people[who].support not in ("floor", sheet.scenery.seat)

    def pairing(them: GoalTracks, stands: bool) -> Pairing:
        pairs = [(side, OTHER[side]) for side in own if OTHER[side] in theirs] or [(own[0], theirs[0])]
        if not stands:
            pairs = [each for each in pairs if each[0] == near_side(sheet, them)] or pairs
        # From lower down, the search would find a way for them to meet under a table.
        up, down = (
            replace(each, forward=50) if is_across and not stands else each for each in (PALM_UP, PALM_DOWN)
        )

        def holding(hands: list[tuple[str, str]], simpler: Pairing | None = None) -> Pairing:
            contacts = [Contact(0, f"palm.{mine}", f"palm.{others}") for mine, others in hands]
            arms = {mine: up for mine, _ in hands}, {others: down for _, others in hands}
            return Pairing(contacts, arms, apart=1.45, simpler=simpler)

        # At full stretch, a hand can still be laid on the other's.
        side, whose = pairs[0]
        ends = sheet.body.spots[f"palm.{side}"], mark_on(them.body, "hand", whose)
        covering = Contact(0, f"palm.{side}", f"palm.{whose}", ends=ends)
        last = Pairing([covering], ({side: down}, {whose: down})) if is_across else None
        return holding(pairs, holding(pairs[:1], holding(pairs[1:], last)) if pairs[1:] else last)

    met = come_together(sheet, beat, start, who, pairing, 28)
    there, leaves = met.there, met.there + sheet.lasting(beat, HOLD_TICKS)
    for n, held in enumerate(met.people):
        # The doer's hands are offered first, and the other's come down on them.
        apart = held.bent(0.8).swung(forward=-12, elbow=26 if n or not met.figures[0].stands else 4)
        if is_across and not met.figures[0].stands:
            # Over a table, a hand that swung down would meet it.
            shift = OVER_A_TABLE_M * (
                about_z(held.station[2]) @ Y + Z * (0.3 + (n or bool(met.pairing.contacts[0].ends)))
            )
            arms = {side: moved(met, n, side, shift, is_pinned=False).arms[side] for side in held.arms}
            apart = replace(held, arms=arms)
        keys = [(there - (8 if n else 12), apart), (there, held), (leaves, held), (leaves + 9, apart)]
        met.pose(n, keys, leaves + 24, hand_shape("grip", 0.2))
    met.touch(leaves)
    return met.part(leaves + 8, leaves + 24, 0.12)


def _height_ratio(sheet: GoalTracks, theirs: GoalTracks, stands: bool) -> float:
    """Of the doer's shoulders to the other's. Two who sit count as they would standing."""
    mine, others = (each.body.joint("upperarm01.L")[2] for each in (sheet, theirs))
    return float(mine / (others + theirs.footwork.shift.last[2] * stands))
