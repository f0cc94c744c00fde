"""Small things that two people do together: a high five, a nudge, a whisper, an arm round the shoulders."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from core.body.body import Spot
from core.body.rotations import Z, unit
from core.body.skeleton import SIGN
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.placing import sided
from core.motion.solve.pairs.pairing import Contact, Pairing
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.verbs.people import side_hug
from core.motion.verbs.people.free_hands import free_hands, have_theirs_freed
from core.motion.verbs.people.meeting import near_side, stand_in
from core.motion.verbs.things.using import lasting
from core.motion.verbs.touches.closing_in import (
    HANGING,
    Layout,
    abreast_of,
    close_in,
    facing_of,
    free_near_hand,
    moved,
    part_company,
    resting,
    sit_beside,
    there_and_back,
)
from core.motion.verbs.touches.marks import mark_on
from core.motion.verbs.touches.toast import clink
from core.program.schema import Beat
from core.world.expressions import face_of

STAY_TICKS, KISS_TICKS, LEAN_TICKS, SYLLABLE_TICKS = 40, 10, 22, 4
APART_M, FROM_THE_EAR_M = 0.13, 0.05
RAISED = Angles(forward=72, out=24, twist=8, elbow=88, roll=-75, flex=-10)
RISING = Angles(forward=25, out=16, twist=0, elbow=120, roll=-50)
ELBOW_IN, ELBOW_OUT = (Angles(forward=4, out=out, twist=-30, elbow=95) for out in (14, 42))
UNDER_A_HAND = Angles(forward=28, out=10, twist=-25, elbow=95, roll=70)
ROUND_THEM = Angles(forward=25, out=65, twist=-20, elbow=75, flex=20)
TO_BE_KISSED = Angles(forward=58, out=6, twist=-20, elbow=55, roll=-70, flex=15)


def high_five(sheet: GoalTracks, beat: Beat, start: float, who: str) -> float:
    start = _a_hand_each(sheet, beat, start, who)

    def ways(layout: Layout) -> Iterator[Pairing]:
        for mine, theirs in _hands(sheet, who, layout):
            contact = Contact(0, f"palm.{mine}", f"palm.{theirs}")
            yield Pairing([contact], ({mine: RAISED}, {theirs: RAISED}), apart=1.6)

    met = close_in(sheet, beat, start, who, ways, way_ticks=22)
    there, (contact,) = met.there, met.pairing.contacts
    for n, spot in enumerate((contact.part, contact.spot)):
        side, held, body = spot[-1], met.people[n], met.figures[n].body
        near = moved(met, n, side, -APART_M * body.scale * facing_of(met, n, body.spots[spot]), False)
        low = held.bent(0.4).holding(RISING)
        keys = [(there - 12, low), (there - 4, near), (there, held), (there + 1, held), (there + 7, near)]
        met.pose(n, [*keys, (there + 15, low)], there + 27, hand_shape("open", 0.8))
        met.face(n, there - 4, there + 14, {"smile": 0.8})
    met.touch(there)
    return part_company(met, there + 4, there + 27)


def _a_hand_each(sheet: GoalTracks, beat: Beat, start: float, who: str) -> float:
    return max(have_theirs_freed(sheet, beat, start, who), free_near_hand(sheet, beat, start, who))


def _hands(sheet: GoalTracks, who: str, layout: Layout) -> list[tuple[str, str]]:
    """A free one of each, the likeliest first: those that are opposite, and side by side the far ones."""
    pairs = [
        (mine, theirs) for mine in free_hands(sheet, sheet.scenery.who) for theirs in free_hands(sheet, who)
    ]
    return sorted(pairs, key=lambda each: (each[0] == each[1], each[0] == layout.mine))[:3]


def kiss_hand(sheet: GoalTracks, beat: Beat, start: float, who: str) -> float:
    start, body = _a_hand_each(sheet, beat, start, who), sheet.body

    def ways(layout: Layout) -> Iterator[Pairing]:
        for mine, theirs in _hands(sheet, who, layout):
            back = mark_on(layout.them.body, "hand", theirs)
            contacts = [
                Contact(0, f"palm.{mine}", f"palm.{theirs}"),
                Contact(0, "mouth", f"hand.{theirs}", ends=(body.spots["mouth"], back)),
            ]
            bow = {"spine": (18, 0, 0), "pelvis": (10, 0, 0), "head": (22, 0, 0)}
            yield Pairing(
                contacts, ({mine: UNDER_A_HAND}, {theirs: TO_BE_KISSED}), (bow, {}), 1.6, heads_apart_m=0.1
            )

    met = close_in(sheet, beat, start, who, ways, way_ticks=36)
    there, leaves, (clasp, _) = met.there, met.there + KISS_TICKS, met.pairing.contacts
    taken = met.solve(replace(met.pairing, contacts=[clasp], bends=({}, {})))
    for n, held in enumerate(met.people):
        first = taken.people[n] if taken else held.bent(0.3)
        apart = first.swung(forward=-12, elbow=24 * n)
        keys = [(there - 22, apart), (there - 14, first), (there, held), (leaves, held), (leaves + 12, first)]
        met.pose(n, [*keys, (leaves + 19, apart)], leaves + 33, hand_shape("grip", 0.2), head=not n)
    met.face(0, there - 2, leaves, {"mouthPucker": 0.9, "blink": 0.9})
    met.touch(leaves)
    return part_company(met, leaves + 8, leaves + 33)


def nudge(sheet: GoalTracks, beat: Beat, start: float, who: str) -> float:
    start = free_near_hand(sheet, beat, sit_beside(sheet, beat, start, who), who)

    def ways(layout: Layout) -> Iterator[Pairing]:
        if not (mine := layout.mine) or mine in sheet.scenery.holding:
            return
        theirs, them = OTHER[mine], layout.them
        elbow, arm = mark_on(sheet.body, "elbow", mine), mark_on(them.body, "outer_arm", theirs)
        # The elbow lands as high on their arm as it comes to.
        drops = 0 if layout.stands else sheet.footwork.shift.last[2], them.footwork.shift.last[2]
        above = elbow.place[2] + drops[0] + 0.1 * sheet.body.arm - arm.place[2] - drops[1]
        arm = replace(arm, place=arm.place + np.clip(above, -0.2 * them.body.arm, 0.15 * them.body.arm) * Z)
        still = {theirs: resting(them, theirs, theirs in sheet.scenery.hands[who])}
        contact = Contact(0, f"elbow.{mine}", f"arm.{theirs}", ends=(elbow, arm))
        yield abreast_of(
            layout,
            Pairing([contact], ({mine: ELBOW_OUT}, still), apart=1.2, yields=0.4, stands_clear=True),
            0,
        )

    met = close_in(sheet, beat, start, who, ways, abreast=True, way_ticks=18)
    (mine, theirs), there, side = met.people, met.there, met.pairing.contacts[0].part[-1]
    ready = mine.bent(0.5).holding(ELBOW_IN)
    met.pose(0, [(there - 6, ready), (there, mine), (there + 2, mine), (there + 9, ready)], there + 24)
    tipped = theirs.bent(spine=(0, 0, 7 * SIGN[side]))
    met.pose(
        1, [(there - 6, theirs), (there + 1, theirs), (there + 6, tipped)], there + 24, over_a_table=False
    )
    met.touch(there)
    return part_company(met, there + 6, there + 24)


def whisper(sheet: GoalTracks, beat: Beat, start: float, who: str) -> float:
    """A line that starts with the beat is said at the ear."""

    def ways(layout: Layout) -> Iterator[Pairing]:
        side = OTHER[layout.mine or "R"]
        ear, way = layout.them.body.spots[f"ear.{side}"], SIGN[side]
        near = replace(ear, place=ear.place + FROM_THE_EAR_M * layout.them.body.scale * ear.normal)
        contact = Contact(0, "mouth", f"ear.{side}", ends=(sheet.body.spots["mouth"], near))
        mine, theirs = (
            {
                hand: side_hug.TUCKED
                for hand in [inner]
                if not layout.stands and hand not in sheet.scenery.hands[each]
            }
            for inner, each in ((OTHER[side], sheet.scenery.who), (side, who))
        )
        arms = mine, theirs
        turning = {"spine": (10, -25 * way * (not layout.stands), 0), "head": (0, -20 * way, 0)}
        bends = turning, {"spine": (3, 0, -7 * way), "head": (4, 0, -7 * way)}
        yield abreast_of(layout, Pairing([contact], arms, bends, 1.05, heads_apart_m=0.01), 65)

    met = close_in(sheet, beat, start, who, ways, abreast=True, way_ticks=LEAN_TICKS)
    there, leaves = met.there, lasting(sheet, beat, met.there, STAY_TICKS)
    for n, held in enumerate(met.people):
        met.pose(n, [(there, held), (leaves, held)], leaves + LEAN_TICKS, head=True, over_a_table=False)
    if not (sheet.speech and sheet.speech.words):
        lips = face_of({"jaw_open": 0.14, "mouthFunnel": 0.3}), face_of({"mouthPucker": 0.2})
        syllables = [(tick, lips[n % 2]) for n, tick in enumerate(np.arange(there, leaves, SYLLABLE_TICKS))]
        sheet.faces.append(Phrase(there - SYLLABLE_TICKS, syllables, leaves + SYLLABLE_TICKS))
    met.touch(leaves)
    return part_company(met, leaves, leaves + LEAN_TICKS)


def rest_head(sheet: GoalTracks, beat: Beat, start: float, who: str) -> float:
    """On top of the shoulder, or else against it."""
    start = free_near_hand(sheet, beat, sit_beside(sheet, beat, start, who), who)

    def ways(layout: Layout) -> Iterator[Pairing]:
        if not (mine := layout.mine) or mine in sheet.scenery.holding:
            return
        theirs, way, them = OTHER[mine], SIGN[mine], layout.them
        bends = (
            {"spine": (6, 18 * way, -12 * way), "head": (12, -10 * way, -24 * way)},
            {"head": (4, 0, -4 * way)},
        )
        temple = mark_on(sheet.body, "temple", mine)
        for mark in ("shoulder_tip", "shoulder_side"):
            contact = Contact(
                0, f"ear.{mine}", f"shoulder.{theirs}", ends=(temple, mark_on(them.body, mark, theirs))
            )
            arms = (
                {mine: HANGING if layout.stands else side_hug.TUCKED},
                {theirs: resting(them, theirs, theirs in sheet.scenery.hands[who])},
            )
            yield abreast_of(
                layout,
                Pairing([contact], arms, bends, 0.95, yields=0.6, heads_apart_m=0, stands_clear=True),
                25,
            )

    met = close_in(sheet, beat, start, who, ways, abreast=True, way_ticks=LEAN_TICKS + 6, moves_up=True)
    there, leaves = met.there, lasting(sheet, beat, met.there, STAY_TICKS)
    for n, held in enumerate(met.people):
        keys = [(there, held), (leaves, held)]
        if not met.figures[0].stands:
            # The arms are out of the way before the two lean together.
            keys = [(there - 14, held.bent(0.3)), *keys, (leaves + 14, held.bent(0.3))]
        met.pose(n, keys, end := leaves + LEAN_TICKS + 6, head=True, over_a_table=not n)
    met.face(0, there + 4, leaves - 4, {"blink": 0.8})
    met.touch(leaves)
    return part_company(met, leaves + 6, end)


def arm_round(sheet: GoalTracks, beat: Beat, start: float, who: str) -> float:
    """Round the shoulders, or round the waist of someone much taller."""
    start = free_near_hand(sheet, beat, sit_beside(sheet, beat, start, who), who)
    near = near_side(sheet, stand_in(sheet, who))
    free = free_hands(sheet, sheet.scenery.who)

    def ways(layout: Layout) -> Iterator[Pairing]:
        if (side := layout.mine or "") not in free:
            return
        if not layout.stands:
            yield from side_hug.one_armed(
                side, [each for each in SIGN if each not in sheet.scenery.hands[who]]
            )
            return
        ends = sheet.body.spots[f"palm.{side}"], mark_on(layout.them.body, "shoulder_back", side)
        low = replace(side_hug.ROUND_THE_SHOULDERS, forward=-20, out=35)
        for contact, arm in (
            (Contact(0, f"palm.{side}", f"shoulder.{side}", ends=ends), ROUND_THEM),
            (Contact(0, f"palm.{side}", f"back.{side}", 1.8), low),
        ):
            yield abreast_of(
                layout, Pairing([contact], ({side: arm}, {}), apart=0.9, yields=0.6, heads_apart_m=0.08), 20
            )

    met = close_in(sheet, beat, start, who, ways, True, side_hug.WAY_TICKS if near else 30, moves_up=True)
    (mine, theirs), there, (contact,) = met.people, met.there, met.pairing.contacts
    leaves, side = lasting(sheet, beat, there, STAY_TICKS), contact.part[-1]
    met.touch(leaves)
    if not met.figures[0].stands:
        return side_hug.write_side_hug(met, leaves)
    behind = facing_of(met, 1, Spot("spine01", Z, unit(sided(np.array([-0.4, 1, 0.3]), side))))
    keys, end = there_and_back(
        met, side, moved(met, 0, side, APART_M * behind, False), [(there, mine), (leaves, mine)], leaves
    )
    met.pose(0, keys, end, hand_shape("flat", 0.6))
    met.pose(1, [(there - 8, theirs), (leaves + 8, theirs)], end)
    return part_company(met, leaves, end)


WAYS: Mapping[str, Callable[[GoalTracks, Beat, float, str], float]] = {
    each.__name__: each for each in (high_five, kiss_hand, nudge, whisper, rest_head, arm_round, clink)
}


def interact(sheet: GoalTracks, beat: Beat, start: float) -> float:
    return WAYS[beat.args["how"]](sheet, beat, start, sheet.scenery.person(beat.args["target"])[0])
