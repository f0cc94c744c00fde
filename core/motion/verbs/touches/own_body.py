"""A hand, or a thing in it, goes to a part of one's own body, and rests there or rubs it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.base.memo import cached_by_value
from core.body.body import Spot
from core.body.collision import ARM, OBSTACLES
from core.body.rotations import X, Y, Z, across, apply, cross, hanging, length, to_vector, unit
from core.body.skeleton import CHEST, SIGN, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.grips import in_hand
from core.motion.solve.arms.holding import USUAL
from core.motion.solve.arms.ik_touch import HAND_ROLLS, REACHING_WRIST, SWIVELS, palm_on
from core.motion.solve.arms.kinematics import arm_of, from_degrees, strain
from core.motion.solve.arms.obstacles import ONE_FRAME, Obstacles
from core.motion.solve.arms.placing import sided
from core.motion.solve.mannequin import Mannequin
from core.motion.solve.pairs.pairing import bend
from core.motion.tracks.arm_goals import Angles, direction
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import TRUNK_COLUMNS, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Placing
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.postures.seat_fit import push_back, scoot
from core.motion.verbs.things.fetching import seat_of, sit_again
from core.motion.verbs.things.freeing import free_hand, free_up
from core.motion.verbs.things.handling import BY_THE_CHEST, is_under_a_table
from core.motion.verbs.things.hands import Keys, own_name
from core.motion.verbs.touches.marks import mark_on
from core.motion.verbs.touches.pads import fetch_to_touch_with, pad_of, sides_of, tilted
from core.program.schema import Beat
from core.world.expressions import face_of
from core.world.props import Prop, prop_of, sunk
from core.world.solids import Solids

WAY_TICKS, NEAR_TICKS, STROKE_TICKS, STOOP_TICKS = 17, 6, 5, 8
RISING_TICKS_PER_M = 16
STAY_TICKS = {"touch": 18, "rub": 30, "hold": 44}
NEAR_M, NEAR_ENOUGH_M, WIDEST_TURN = 0.07, 0.012, 2.75
"""The last is in radians from `USUAL`. A hand that turned further would go round the other way."""
UPRIGHT: tuple[Mapping[str, Any], ...] = ({},)
STOOPS = tuple(
    {"spine": (spine, 0, 0), "pelvis": (pelvis, 0, 0), "shift": (0, back, -down)}
    for spine, pelvis, back, down in (
        (4, 3, 0, 0),
        (12, 12, 0, 0.01),
        (22, 22, 0.02, 0.04),
        (30, 32, 0.035, 0.08),
    )
)
BEFORE_THE_WAIST = Angles(forward=28, out=10, twist=-32, elbow=76, roll=20)


@dataclass(frozen=True)
class Manner:
    """How one part is touched. Directions are in body words, as at rest."""

    fingers: str
    pad: str = "fingers"
    stroke: str = "up"
    stroke_m: float = 0.016
    nod_deg: float = 4
    is_far: bool = False
    """It is on the other side from the hand."""
    offered: Angles | None = None
    """How the other arm comes to meet the hand."""
    bends: Sequence[Mapping[str, Any]] = UPRIGHT
    """Of the trunk. The first that lets the hand get there is taken."""
    mark: str = ""
    """If it is not the part's own."""


MANNERS: Mapping[str, Manner] = {
    "face": Manner("up", "palm", stroke_m=0.02, nod_deg=9),
    "cheek": Manner("up"),
    "mouth": Manner("up_across", stroke="out"),
    "nose": Manner("up_across", stroke="out", stroke_m=0.01),
    "eyes": Manner("up", stroke="out", stroke_m=0.01, nod_deg=10),
    "forehead": Manner("up_across", stroke="out", stroke_m=0.022, nod_deg=12),
    "ear": Manner("up_back", stroke_m=0.012),
    "chin": Manner("up_across", stroke="out"),
    "hair": Manner("up_back", stroke="back", stroke_m=0.035, nod_deg=8),
    "head": Manner("up_across", stroke="back", stroke_m=0.025, nod_deg=12),
    "throat": Manner("up_across", nod_deg=-8, stroke_m=0.012),
    "neck": Manner("back_across", stroke="back", nod_deg=-5, is_far=True),
    "chest": Manner("up_across", "palm", "out", 0.03),
    "stomach": Manner("across", "palm", "up", 0.03, 10),
    "shoulder": Manner(
        "up_across",
        stroke="out",
        is_far=True,
        mark="shoulder_front",
        offered=Angles(forward=25, out=12, twist=-10, elbow=72),
    ),
    "arm": Manner("across", "palm", "up", 0.035, 8, True, Angles(forward=26, out=4, twist=10, elbow=28)),
    "wrist": Manner("across", "fingers", "up", 0.02, 18, True, BEFORE_THE_WAIST),
    "hands": Manner("down", "palm", "up", 0.03, 10, True, BEFORE_THE_WAIST),
    "back": Manner("down", "palm", "up", 0.025, -5, bends=STOOPS),
    "hip": Manner("down_forward", "palm", "up", 0.025, 8, bends=STOOPS),
    "leg": Manner("down", "palm", "up", 0.04, 12, bends=STOOPS),
    "knee": Manner("down", "palm", "up", 0.025, 8, bends=STOOPS),
    "foot": Manner("down", "fingers", "forward", 0.02, 8, bends=STOOPS),
}


def touch_self(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """A part that can't be reached from a seat is reached from further back, or else on their feet."""
    part, footwork, thing = beat.args["part"], sheet.footwork, None
    manner = MANNERS[part]
    if "target" in beat.args:
        thing, side, start = fetch_to_touch_with(sheet, beat, start, beat.args["target"])
    if manner.offered:
        start = free_up(sheet, beat, start, len(SIGN) - bool(thing), [thing] if thing else [])
    if not thing:
        start = free_hand(sheet, beat, start, beat.arg("side"))
        side = next((each for each in beat.arg("side") or "RL" if each not in sheet.scenery.holding), "")
        if not side:
            raise Refusal("no hand is free")

    def done(tick: float) -> float | None:
        return _touch(sheet, beat, tick, side, prop_of(thing) if thing else None)

    perch, seat, was = footwork.perch, seat_of(sheet), footwork.posture
    if perch and perch.back_m and manner.bends is STOOPS and not perch.blocked_by:
        if end := done(start := push_back(footwork, start)):
            return scoot(footwork, end, -perch.back_m, perch.hands) + STOOP_TICKS
    elif end := done(start):
        return end
    if end := done(change_posture(footwork, start, "crouch" if part == "foot" else "stand")):
        return sit_again(sheet, beat, change_posture(footwork, end, "stand" if perch else was), seat)
    raise Refusal(f"{own_name(sheet)} can't reach their own {part}{f' with {thing.words}' if thing else ''}")


def _touch(sheet: GoalTracks, beat: Beat, start: float, side: str, prop: Prop | None) -> float | None:
    """As they now stand or sit. Nothing is written unless it can be done."""
    part, how, body, figure = beat.args["part"], beat.arg("how"), sheet.body, Mannequin(sheet.footwork)
    manner = MANNERS[part]
    # A thing can't be got round to the far side of the neck.
    whose = OTHER[side] if manner.offered or (manner.is_far and not prop) else side
    mark = mark_on(body, manner.mark or part, whose)
    pads = sides_of(body, prop, side) if prop else tilted(pad_of(body, manner.pad, side))
    solids = sheet.scenery.furniture.near(figure.station[None], 1.2)
    for parts in manner.bends:
        pose = figure.rest + bend(
            body.leg, **{k: v for k, v in parts.items() if figure.stands or k != "shift"}
        )
        if placing := _placing(figure, pose, solids, side, mark, pads, manner, prop):
            break
    else:
        return None

    rise_m = max(mark.place[2] - body.spots["chest"].place[2], 0)
    way = (
        WAY_TICKS
        + RISING_TICKS_PER_M * rise_m
        + STOOP_TICKS * bool(parts or manner.offered or is_under_a_table(sheet, side))
    )
    there = sheet.ticks(sheet.frame(start + way))
    leaves = there + max(sheet.lasting(beat, STAY_TICKS[how]), 2 * STROKE_TICKS)
    end = leaves + way

    def moved(by: Array, exact: bool = True) -> Placing:
        return replace(placing, place=placing.place + body.scale * by, exact=exact)

    stroke = manner.stroke_m * unit(across(sided(direction(manner.stroke), whose), mark.normal))
    count = round((leaves - there) / STROKE_TICKS) * (how == "rub")
    rubs = [
        (tick, moved(stroke * (-1) ** n))
        for n, tick in enumerate(np.linspace(there + 2, leaves, count)[1:-1])
    ]
    near = moved(NEAR_M * (mark.normal + (part in ("back", "foot")) * sided(X - Y, side)), False)
    keys = [(there - NEAR_TICKS, near), (there, placing), (there + 2, placing), *rubs, (leaves, placing)]
    keys.append((leaves + NEAR_TICKS, near))
    if manner.offered:
        # The hand is in its place first, and the other arm comes up to it.
        far = moved(2 * NEAR_M * mark.normal, False)
        keys = [(there - 2 * NEAR_TICKS, far), *keys, (leaves + 2 * NEAR_TICKS, far)]
        _offer(sheet, OTHER[side], manner.offered, start, there - NEAR_TICKS, leaves + NEAR_TICKS, end)
    sheet.placings[side].append(
        Phrase(start, _over_the_edge(sheet, side, start, keys, end), end, handling=True)
    )
    if not prop:
        shape = hand_shape("grip", 0.5) if part in ("wrist", "arm") else hand_shape("flat", 0.7)
        sheet.fingers[side].append(Phrase(start, [(there - 4, shape), (leaves, shape)], end, handling=True))
    if parts:
        sheet.exact.append(Phrase(start, [(there - 4, pose), (leaves + 4, pose)], end))
    # With the trunk taken, the base leaves it and the other arm alone.
    sheet.trunk.append(Phrase(start, [(there, np.zeros(TRUNK_COLUMNS))], end))
    nod = np.radians([manner.nod_deg, 0, 0])
    sheet.head.append(Phrase(start, [(there - 4, nod), (leaves, nod)], end))
    sheet.absent.append((start, end))
    if part in ("eyes", "face"):
        shut = face_of({"blink": 0.9})
        sheet.faces.append(Phrase(there - 8, [(there - 2, shut), (leaves, shut)], leaves + 6))
    pad = body.joint(f"wrist.{side}") + placing.pivot
    for tick in (there + 1, leaves - 1)[: 1 + (how != "rub")]:
        sheet.want("touch", f"palm.{side}", tick, tick, *pad, *mark.place, parent=mark.bone, other_spot=part)
    return end


def _offer(
    sheet: GoalTracks, side: str, angles: Angles, start: float, there: float, leaves: float, end: float
) -> None:
    placing, flat = _posed(sheet, side, angles), hand_shape("flat", 0.6)
    keys = _over_the_edge(sheet, side, start, [(there, placing), (leaves, placing)], end)
    sheet.placings[side].append(Phrase(start, keys, end, handling=True))
    sheet.fingers[side].append(Phrase(start, [(there, flat), (leaves, flat)], end, handling=True))


def _posed(sheet: GoalTracks, side: str, angles: Angles) -> Placing:
    reach = arm_of(sheet.body).reach(from_degrees(angles), np.zeros(2))
    return Placing(
        CHEST, sided(reach.wrist + sheet.body.joint(CHEST), side), sided(reach.hand, side), np.zeros(3)
    )


def _over_the_edge(sheet: GoalTracks, side: str, start: float, keys: Keys, end: float) -> Keys:
    """An empty hand that lies under a table comes up by the chest, and goes back so."""
    if side in sheet.scenery.holding or not is_under_a_table(sheet, side):
        return keys
    by = _posed(sheet, side, BY_THE_CHEST)
    return [(start + 0.6 * (keys[0][0] - start), by), *keys, (end - 0.6 * (end - keys[-1][0]), by)]


@cached_by_value(64)
def _placing(
    figure: Mannequin,
    pose: Array,
    solids: Solids,
    side: str,
    mark: Spot,
    pads: Sequence[Spot],
    manner: Manner,
    prop: Prop | None,
) -> Placing | None:
    """Of a grid of pads, rolls of the hand and swivels of the elbow, the easiest that is in nothing."""
    body, mirror = figure.body, sided(np.ones(3), side)
    arms = {OTHER[side]: from_degrees(manner.offered)[None]} if manner.offered else {}
    posed = figure.posed(figure.station[None], pose[None], arms)
    around = Obstacles(posed, figure.station[None], side, np.zeros((1, 2)))
    around.solids, around.other = solids, arms.get(OTHER[side])
    (view,), (origin,) = around.axes
    bone, place = posed.turn(mark.bone)[0], around.point(posed.carry(mark.bone, mark.place), ONE_FRAME)
    rolls = np.array([_frame(-view @ bone @ mark.normal, roll) for roll in HAND_ROLLS])
    hands = np.concatenate([rolls @ _frame(each.normal * mirror, 0).T for each in pads])[:, None]
    pivots = np.repeat([(each.place - body.joint(each.bone)) * mirror for each in pads], len(rolls), 0)[
        :, None
    ]
    angles, reach = palm_on(
        around, place, around.shrug, SWIVELS[::2, None, None], hands, REACHING_WRIST, pivots
    )

    miss = length(reach.wrist + apply(reach.hand, pivots) - place)
    inside, turns = around.depth(reach, ONE_FRAME), view.T @ reach.hand * mirror
    cost = strain(angles, reach) + 1.2 * (3 - (reach.hand * hands).sum(axis=(-1, -2)))
    cost += 0.12 * SWIVELS[::2, None, None] ** 2 + 9 * (length(to_vector(USUAL.T @ reach.hand)) > WIDEST_TURN)
    wished = bone @ sided(direction(manner.fingers), side)
    cost += (0.3 if prop else 0.8) * (1 + turns[..., 2] @ wished)
    cost += (0.06 if prop else 0.25) * np.repeat(np.arange(len(pads)), len(rolls))[:, None]
    if prop:
        offset, held = in_hand(body, prop, "main", side)
        places, names = reach.wrist @ view + origin + turns @ offset, list(OBSTACLES)
        names += [f"{each}.{other}" for each in ARM[:2] for other in arms]
        ends = np.stack([posed.capsule(name) for name in names], axis=1)
        depths = prop.depths(places, turns @ held, ends, np.array([body.capsules[n].radius for n in names]))
        inside = np.maximum(inside, depths.max(axis=-1))
        if solids:
            inside = np.maximum(inside, sunk(prop.surface(places, turns @ held), solids).max(axis=-1))
        cost += 3 * ("drink" in prop.uses) * (1 - (turns @ held)[..., 2, 2])
    wrong = miss + np.maximum(inside, 0)
    best = np.unravel_index(np.argmin(cost + 60 * wrong + 9 * (wrong > NEAR_ENOUGH_M)), cost.shape)
    if miss[best] > NEAR_ENOUGH_M / 2 or inside[best] > 1.5 * NEAR_ENOUGH_M:
        return None
    # A hand that can't lie quite flat rests on its edge.
    off = mark.normal * np.clip(inside[best], 0, NEAR_ENOUGH_M)
    return Placing(mark.bone, mark.place + off, bone.T @ turns[best], pivots[best[1], 0] * mirror, exact=True)


def _frame(normal: Array, roll: float) -> Array:
    """A turn whose X is that normal, rolled about it."""
    first = unit(across(Z if abs(normal[2]) < 0.8 else Y, normal))
    return hanging(np.cos(roll) * first + np.sin(roll) * cross(normal, first), normal)
