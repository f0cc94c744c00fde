"""A hand, or a thing in it, goes to a part of another's body: a touch, a pat, a rub, a poke or a push."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.body.rotations import Y, Z, about_z, across, unit
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.pairs.pairing import Contact, Pairing, Placed
from core.motion.tracks.arm_goals import Angles, Joints
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.verbs.feet.step import shift_feet
from core.motion.verbs.feet.stumble import room_to_reel
from core.motion.verbs.people.free_hands import free_hands, have_theirs_freed
from core.motion.verbs.people.meeting import Meeting, ask_to_move
from core.motion.verbs.things.handling import is_under_a_table
from core.motion.verbs.touches.closing_in import (
    Layout,
    abreast_of,
    close_in,
    facing_of,
    free_near_hand,
    moved,
    part_company,
    resting,
    there_and_back,
)
from core.motion.verbs.touches.marks import mark_on
from core.motion.verbs.touches.pads import fetch_to_touch_with, pad_of, sides_of
from core.program.schema import Beat
from core.world.props import prop_of

NEAR_M, PAT_M, BEAT_TICKS, PUSH_LEGS = 0.08, 0.04, 4, 0.4
ON_TOP = Angles(forward=50, out=14, twist=-12, elbow=60, roll=-65, flex=5)
FROM_ABOVE = Angles(forward=80, out=25, twist=-5, elbow=60, roll=-65, flex=15)
FROM_THE_SIDE = Angles(forward=50, out=22, twist=-8, elbow=70, roll=0)
FROM_THE_FRONT = Angles(forward=48, out=18, twist=-10, elbow=75, roll=-65, flex=-35)
END_ON = Angles(forward=42, out=16, twist=-10, elbow=62, roll=-50)
LOW = Angles(forward=28, out=14, twist=-10, elbow=45, roll=-60)
BEHIND = Angles(forward=-5, out=48, twist=20, elbow=60, roll=20, flex=-10)
HELD_OUT = Angles(forward=20, out=10, twist=-18, elbow=62, roll=-60, flex=8)
OFF_THE_KNEE = Angles(forward=8, out=10, twist=-42, elbow=92, roll=-20)


@dataclass(frozen=True)
class Part:
    mark: str
    arm: Angles
    """About how the doer's is held."""
    pad: str = "palm"
    stroke: tuple[float, float, float] = (0, 0, 0.035)
    """Half of a rub, in metres, as at rest."""


PARTS: Mapping[str, Part] = {
    "shoulder": Part("shoulder", ON_TOP, stroke=(0.022, 0, 0)),
    "arm": Part("arm", FROM_THE_SIDE),
    "hand": Part("hand", LOW, stroke=(0, 0, 0.02)),
    "back": Part("shoulder_blade", BEHIND, stroke=(0, 0, 0.04)),
    "knee": Part("knee", LOW),
    "head": Part("head", FROM_ABOVE, stroke=(0, 0.025, 0)),
    "hair": Part("hair", FROM_THE_SIDE, "fingers", (0, 0.02, -0.025)),
    "cheek": Part("cheek", FROM_THE_SIDE, "fingers", (0, 0, 0.014)),
    "forehead": Part("forehead", FROM_THE_FRONT, "fingers", (0.02, 0, 0)),
    "chin": Part("chin", FROM_THE_FRONT, "fingers", (0.012, 0, 0)),
    "mouth": Part("mouth", FROM_THE_FRONT, "fingers", (0.014, 0, 0)),
    "chest": Part("collar", FROM_THE_FRONT, stroke=(0.025, 0, 0)),
}
STAY_TICKS = {"touch": 20, "pat": 24, "rub": 32, "squeeze": 24, "hold": 40, "poke": 3, "punch": 2, "push": 2}
JABS = {"poke": ("fingertip", "point"), "punch": ("knuckles", "fist")}
"""What lands, and the shape of the hand."""


def lay_hand(sheet: GoalTracks, beat: Beat, start: float) -> float:
    (who, person), body = sheet.scenery.person(beat.args["target"]), sheet.body
    name, how, prop = beat.arg("part"), beat.arg("how"), None
    part = PARTS[name]
    if "using" in beat.args:
        thing, side, start = fetch_to_touch_with(sheet, beat, start, beat.args["using"])
        sides, prop = [side], prop_of(thing)
    else:
        start = free_near_hand(sheet, beat, start, who)
        sides = free_hands(sheet, sheet.scenery.who, beat.arg("side"))
    if name == "hand":
        start = have_theirs_freed(sheet, beat, start, who)
    full = sheet.scenery.hands[who]
    is_across = name == "hand" and sheet.scenery.seat and person.support not in ("floor", sheet.scenery.seat)

    def ways(layout: Layout) -> Iterator[Pairing]:
        for side, whose in _sides(layout, name, sides, free_hands(sheet, who) if name == "hand" else "RL"):
            is_aside = name == "arm" and (layout.mine or (layout.theirs and how in JABS))
            mark = mark_on(person.body, "outer_arm" if is_aside else part.mark, whose)
            bare = pad_of(body, JABS[how][0] if how in JABS else part.pad, side)
            pad = sides_of(body, prop, side)[0] if prop else bare
            spot = f"{'palm' if name == 'hand' else part.mark}.{whose}"
            twist = 20 * SIGN[layout.mine] if layout.mine and side != layout.mine else -6 * SIGN[side]
            own, their = END_ON if how in JABS else part.arm, _their_arm(layout, name, whose, whose in full)
            if is_across and not layout.stands:
                # From lower down, the search would find a way for the hands to meet under a table.
                own, their = ON_TOP, {whose: ON_TOP}
            pairing = Pairing(
                [Contact(0, f"palm.{side}", spot, ends=(pad, mark))],
                ({side: own}, their),
                ({"spine": (3, twist, 0)}, {}),
                apart=1.2,
                yields=1.0 if name == "hand" else 0.5,
            )
            yield abreast_of(layout, replace(pairing, apart=0.95) if layout.mine else pairing, 35)

    met = close_in(sheet, beat, start, who, ways, abreast=name == "back")
    (contact,), (mine, theirs), there = met.pairing.contacts, met.people, met.there
    assert contact.ends
    side, mark, leaves = (
        contact.part[-1],
        contact.ends[1],
        there + max(sheet.lasting(beat, STAY_TICKS[how]), 2),
    )
    out = facing_of(met, 1, mark) * body.scale
    stroke = met.solution.posed[1].turn(mark.bone)[0] @ across(np.array(part.stroke), mark.normal)
    between = _strokes(met, side, how, leaves, PAT_M * out, stroke * person.body.scale)
    near = moved(met, 0, side, NEAR_M * (1 + (how in JABS)) * out, is_pinned=False)
    keys, end = there_and_back(met, side, near, [(there, mine), *between, (leaves, mine)], leaves)
    met.pose(0, keys, end)
    if not prop:
        sheet.fingers[side].append(Phrase(met.begins, _shapes(how, there, leaves), end, handling=True))
    for tick in (there,) if between else (there, leaves):
        replace(met, there=tick).touch(tick)
    if how == "push":
        return part_company(met, leaves, max(end, _give_way(met, leaves, out)))
    keys = [(there - 10, theirs), (leaves, theirs), (leaves + 10, _swayed(met, out, 6 * (how == "punch")))]
    met.pose(1, keys, end, head=mark.bone == "head", over_a_table=name == "hand")
    if how in JABS:
        met.face(1, there + 2, there + 14, {"surprised": 0.5}, onset=2)
    return part_company(met, leaves, end)


def _sides(layout: Layout, part: str, own: list[str], theirs: list[str] | str) -> list[tuple[str, str]]:
    """The doer's hand and the other's side, the likeliest first. Face to face, right meets left."""
    if not layout.theirs:
        return [(side, OTHER[side]) for side in own if OTHER[side] in theirs] or [(own[0], theirs[0])]
    whose = layout.theirs if layout.theirs in theirs else theirs[0]
    # Side by side, the near arm has no room for anything high in front.
    is_far = layout.mine and part not in ("hand", "knee", "back")
    return [(side, whose) for side in sorted(own, key=lambda each: (each == whose) != bool(is_far))]


def _their_arm(layout: Layout, part: str, side: str, is_full: bool) -> dict[str, Angles | Joints]:
    """The one on the side that is touched keeps still, or makes room."""
    footwork = layout.them.footwork
    is_on_a_table = footwork.perch is not None and footwork.perch.hands is not None
    if part == "hand" and not (footwork.perch and (is_on_a_table or layout.mine)):
        return {side: HELD_OUT}
    if part == "knee" and footwork.posture != "stand" and not (is_on_a_table or is_full):
        return {side: OFF_THE_KNEE}
    is_elsewhere = is_full or is_under_a_table(layout.them, side)
    return (
        {}
        if is_elsewhere and part not in ("arm", "shoulder", "hand")
        else {side: resting(layout.them, side, is_full)}
    )


def _strokes(
    met: Meeting, side: str, how: str, leaves: float, lift: Array, stroke: Array
) -> list[tuple[float, Placed]]:
    if how not in ("pat", "rub"):
        return []
    count = 2 * max(round((leaves - met.there) / (2 * BEAT_TICKS + 2 * (how == "rub"))), 1)
    ends = [moved(met, 0, side, each) for each in ((lift, 0 * lift) if how == "pat" else (stroke, -stroke))]
    return [(tick, ends[n % 2]) for n, tick in enumerate(np.linspace(met.there, leaves, count + 1)[1:-1])]


def _shapes(how: str, there: float, leaves: float) -> list[tuple[float, Array]]:
    shape = hand_shape(JABS[how][1]) if how in JABS else hand_shape("flat", 0.7)
    closed = hand_shape("grip", 0.9) if how in ("squeeze", "hold") else shape
    third = min((leaves - there) / 3, 6)
    return [
        (there - 8, shape),
        (there, shape),
        (there + third, closed),
        (leaves - third, closed),
        (leaves + 4, shape),
    ]


def _swayed(met: Meeting, out: Array, degrees: float) -> Placed:
    """The other, tipped away from a hand that came from `out`."""
    theirs = met.people[1]
    left, back, _ = degrees * unit(across(out, Z)) @ about_z(theirs.station[2])
    return theirs.bent(spine=(-back, 0, left))


def _give_way(met: Meeting, tick: float, out: Array) -> float:
    """Someone standing takes a step back if there is room. Anyone else leans away. Returns when they have."""
    theirs, figure = met.people[1], met.figures[1]
    metres = room_to_reel(met.solids, figure.body, theirs.station, np.pi, PUSH_LEGS * figure.body.leg)
    away = _swayed(met, out, 6 if figure.stands else 12)
    if not figure.stands:
        away = replace(away, pose=np.where(np.arange(len(away.pose)) == 0, theirs.rest, away.pose))
    met.pose(1, [(met.there - 10, theirs), (tick, theirs), (tick + 8, away)], tick + 26, over_a_table=False)
    if not (figure.stands and metres):
        return tick + 26
    return ask_to_move(met.sheet, met.who, partial(_step_back, tick + 1, metres)).footwork.free_at


def _step_back(tick: float, metres: float, sheet: GoalTracks) -> None:
    footwork = sheet.footwork
    footwork.free_at = shift_feet(
        footwork, tick, footwork.station + about_z(footwork.station[2]) @ Y * metres
    )
