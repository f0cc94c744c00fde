"""A hug between two who sit side by side. The taller puts an arm round the other, who leans in."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from core.body.skeleton import SIGN
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.pairs.ik import clear_way
from core.motion.solve.pairs.pairing import Contact, Pairing, Solution
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.verbs.people.meeting import Meeting
from core.motion.verbs.postures.seats import move_apart

WAY_TICKS, CLOSING = 54, (30, 26, 22.5, 18, 13, 10, 7, 4)
"""How long before the hug the arms start, and each pose is passed from when the hand is over the head."""
ROUND_THE_SHOULDERS = Angles(forward=5, out=85, twist=0, elbow=50, roll=0, flex=20)
DRAWN_UP, OVERHEAD = (
    Angles(forward=95, out=14, twist=10, elbow=115),
    Angles(forward=10, out=135, twist=60, elbow=65),
)
"""On its way there, that arm goes up before them both and over the other's head."""
ACROSS = Angles(forward=55, out=5, twist=-40, elbow=65, roll=10, flex=10)
REACHING = Angles(forward=40, out=28, twist=0, elbow=75)
TUCKED = Angles(forward=30, out=2, twist=-58, elbow=62, roll=-40)
"""The arm that is between the two. Unless it lies across the lap, the trunk turns it into the other."""
TUCKED_WITH_A_THING = Angles(forward=34, out=2, twist=-45, elbow=88, roll=-40)
"""Higher, so that what it holds is clear of the thighs."""
UPRIGHT: Mapping[str, Any] = {}
DUCKED = {"spine": (7, 0, 0), "pelvis": (9, 0, 0), "head": (0, 0, 0)}


def taller_of(sheet: GoalTracks, theirs: GoalTracks) -> int:
    """As they sit: 0 for the doer, and 1 for the other."""
    mine, others = (
        each.body.joint("upperarm01.L")[2] + each.footwork.shift.last[2] for each in (sheet, theirs)
    )
    return int(others > mine)


def side_by_side(near: str, tall: int, free: tuple[list[str], list[str]]) -> Pairing | None:
    """`near` is the doer's side that is next to the other, and `free` has the empty hands of each."""
    inner, short = (near, OTHER[near]), 1 - tall
    outer = inner[::-1]
    if inner[tall] not in free[tall]:
        return None
    mine, theirs = (
        {
            "spine": (2, (30 if n == short else 14) * way, (-20 if n == short else -8) * way),
            "pelvis": (6, 0, 0),
            "head": (14, -10 * way * (n == short), -16 * way),
        }
        for n, way in enumerate(SIGN[side] for side in inner)
    )
    round_them = Contact(tall, f"palm.{inner[tall]}", f"back.{outer[short]}", 3.0)
    hugs, rests = (
        [Contact(n, f"palm.{outer[n]}", spot, 1.2)] * (outer[n] in free[n])
        for n, spot in (
            (short, f"front.{outer[tall]}"),
            (short, f"front.{inner[tall]}"),
        )
    )
    pairing = None
    for across in dict.fromkeys(map(tuple, ([], rests, hugs))):
        arms: list[dict[str, Angles]] = [{}, {}]
        tucked = TUCKED if inner[short] in free[short] else TUCKED_WITH_A_THING
        arms[tall][inner[tall]], arms[short][inner[short]] = ROUND_THE_SHOULDERS, tucked
        for each in across:
            arms[each.who][each.part[-1]] = ACROSS
        contacts, bends = [round_them, *across], (mine, theirs)
        pairing = Pairing(contacts, (arms[0], arms[1]), bends, heads_apart_m=0.02, simpler=pairing)
    return pairing


def one_armed(near: str, theirs: list[str]) -> Iterator[Pairing]:
    """The doer's arm alone goes round. `theirs` are the other's empty hands."""
    pairing = side_by_side(near, 0, (list(SIGN), theirs))
    while pairing and pairing.simpler:
        pairing = pairing.simpler
    yield from filter(None, [pairing])


def write_side_hug(met: Meeting, leaves: float) -> float:
    """The shorter ducks, the arm goes over their head and behind them, and only then do the two lean in."""
    there, round_them = met.there, met.pairing.contacts[0]
    tall, side, reach = round_them.who, round_them.part[-1], met.figures[round_them.who].body.arm

    def passing(contact: Contact, arm: Angles) -> Solution | None:
        arms = [
            {hand: REACHING if aim is ACROSS else aim for hand, aim in each.items()}
            for each in met.pairing.arms
        ]
        arms[tall][side] = arm
        bends = (UPRIGHT, DUCKED) if tall == 0 else (DUCKED, UPRIGHT)
        return met.solve(Pairing([contact], (arms[0], arms[1]), bends, heads_apart_m=0.1))

    behind = passing(replace(round_them, standoff_m=0.15 * reach), ROUND_THE_SHOULDERS) or met.solution
    over = passing(Contact(tall, round_them.part, "back_of_head", standoff_m=0.2 * reach), OVERHEAD) or behind
    way = partial(clear_way, replace(met.pairing, heads_apart_m=0.015), met.figures, met.solids)
    # From the hug outward, since there is least room there.
    poses = [*way(met.solution, behind, len(CLOSING) - 4), behind.people, *way(behind, over, 2), over.people]
    for n, held in enumerate(met.people):
        first = over.people[n].bent(0.5)
        ways = [(WAY_TICKS - 13.0, first.holding(DRAWN_UP, [side]) if n == tall else first)]
        ways += [(ticks, each[n]) for ticks, each in zip(CLOSING, poses[::-1], strict=True)]
        keys = [*((there - ticks, each) for ticks, each in ways), (there, held), (leaves, held)]
        keys += [(leaves + ticks, each) for ticks, each in ways[::-1]]
        met.pose(n, keys, leaves + WAY_TICKS + 4, hand_shape("flat", 0.75), head=True)
    end = met.part(leaves, leaves + WAY_TICKS + 4)
    return move_apart(met.sheet, end, met.sheet.scenery.world.people[met.who])
