"""Finds a place from which one person can touch another, and a clear way there for the arm."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.body.body import Spot
from core.body.collision import ARM, OBSTACLES
from core.body.rotations import apply, inverse, length, to_vector, wrap
from core.body.skeleton import CHEST, SIGN, Array
from core.motion.solve.arms.carrying import CARRYING
from core.motion.solve.arms.grips import in_hand
from core.motion.solve.arms.ik import solve
from core.motion.solve.arms.kinematics import LIMITS, arm_of, from_degrees
from core.motion.solve.arms.obstacles import ONE_FRAME, Obstacles
from core.motion.solve.arms.placing import sided
from core.motion.solve.mannequin import Mannequin
from core.motion.solve.pairs.pairing import Pairing, Placed
from core.motion.tracks.arm_goals import Angles, Joints
from core.motion.tracks.goal_tracks import SHRUGS, GoalTracks
from core.motion.tracks.other_bodies import OtherBodies
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import seen
from core.motion.verbs.people.meeting import (
    LEANING_M,
    NOTICE_TICKS,
    Keyed,
    Meeting,
    ask_to_move,
    attempt_meeting,
    bearings_to,
    chest_of,
    near_side,
    stand_in,
    station_of,
    step_out,
    take_posture,
)
from core.motion.verbs.postures.seats import free_places, move_apart, move_up, sit
from core.motion.verbs.things.freeing import free_hand
from core.motion.verbs.things.handling import BY_THE_CHEST, TUCKED
from core.program.schema import Beat
from core.world.props import prop_of
from core.world.seats import is_shared

WAY_TICKS, VIA_TICKS, NEAR_TICKS = 25, 14, 6
"""How long before a contact the arm starts, passes any pose that it goes round by, and is near."""
ABREAST, ROUND_THE_SEATED = (97, -97), (55, -55, 90, -90, 125, -125)
"""In degrees from the way that the other faces."""
SIDE_BY_SIDE_M = 0.8
"""Two on one seat who are further apart than this first move up."""
HANGING = Angles(out=12)
VIAS = (
    TUCKED,
    BY_THE_CHEST,
    Angles(forward=35, out=12, twist=-10, elbow=125, roll=-30),
    Angles(forward=5, out=50, twist=15, elbow=100),
    Angles(forward=-35, out=25, twist=0, elbow=80),
    Angles(forward=-40, out=55, twist=20, elbow=70),
    Angles(forward=85, out=20, twist=10, elbow=110),
)
ROOM_M = 0.02


@dataclass(frozen=True)
class Layout:
    """How two people will be placed."""

    them: GoalTracks
    stands: bool
    """Whether the doer will be on their feet."""
    theirs: str | None = None
    """The other's side that is nearer the doer, unless they face the doer squarely."""
    mine: str | None = None
    """Side by side, the doer's side that is next to the other."""


def close_in(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    who: str,
    ways: Callable[[Layout], Iterable[Pairing]],
    abreast: bool = False,
    way_ticks: float = WAY_TICKS,
    moves_up: bool = False,
) -> Meeting:
    """In the first of the `ways` that can be done, from the doer's seat or else on their feet.

    With `abreast`, the doer goes to the other's side, and the two face the same way. On one seat,
    a doer who `moves_up` does so even if the other is near.
    """
    person, them = sheet.scenery.world.people[who], stand_in(sheet, who)
    if them.footwork.posture == "lie":
        them = ask_to_move(sheet, who, partial(take_posture, "sit", start + NOTICE_TICKS))

    def first(layout: Layout, bearing: float | None) -> Meeting | None:
        found = (attempt_meeting(sheet, beat, start, who, each, bearing, way_ticks) for each in ways(layout))
        return next(filter(None, found), None)

    if sheet.footwork.perch:
        slides_first = moves_up or _apart(sheet, them) > SIDE_BY_SIDE_M
        for slides in (False, True)[slides_first:]:
            before, start = start, move_up(sheet, start, person) if slides else start
            is_new = not slides or start > before or slides_first
            near = near_side(sheet, them)
            is_near = _apart(sheet, them) < 1.4 * sheet.body.arm + LEANING_M
            layout = Layout(them, False, _nearer_side(sheet, them), near)
            if is_new and is_near and (near or not abreast) and (met := first(layout, None)):
                return met
    for last_resort in (False, True):
        if last_resort:
            ask_to_move(sheet, who, partial(take_posture, "stand", start + NOTICE_TICKS))
            start, them = step_out(sheet, beat, start, who) or start, stand_in(sheet, who)
        for layout, bearing in _places(sheet, them, person.name or "them", abreast):
            if met := first(layout, bearing):
                return met
    raise Refusal(f"there is no way to get close enough to {person.name or 'them'}")


def sit_beside(sheet: GoalTracks, beat: Beat, start: float, who: str) -> float:
    """If they are on a seat that has room for another."""
    seat = sheet.scenery.world.set.thing(sheet.scenery.world.people[who].support)
    if not seat or not is_shared(seat) or sheet.scenery.seat == seat.name:
        return start
    try:
        free_places(sheet.scenery, seat)
    except Refusal:
        return start
    return sit(sheet, Beat(beat.id, "sit", {"on": seat.name, "beside": who}), start)


def free_near_hand(sheet: GoalTracks, beat: Beat, start: float, who: str) -> float:
    """Side by side, the one next to the other, as the far arm can't get past a thing in it. Else either."""
    near = near_side(sheet, stand_in(sheet, who))
    return free_hand(sheet, beat, start, beat.args.get("side") or near, walks=not near)


def _apart(sheet: GoalTracks, them: GoalTracks) -> float:
    return float(length((chest_of(sheet, sheet) - chest_of(them, sheet))[:2]))


def _nearer_side(sheet: GoalTracks, them: GoalTracks) -> str | None:
    left, back, _ = seen(them, them.scenery.me.to_own(sheet.scenery.me.to_world(chest_of(sheet, sheet))))
    is_square = them.footwork.posture == "stand" or abs(left) < -0.35 * back
    return None if is_square else "L" if left > 0 else "R"


def _places(sheet: GoalTracks, them: GoalTracks, name: str, abreast: bool) -> Iterator[tuple[Layout, float]]:
    turns = them.footwork.posture == "stand" and not abreast
    offsets = () if turns else ABREAST if abreast else ROUND_THE_SEATED
    for bearing in list(bearings_to(sheet, them, name, offsets))[:4]:
        theirs, mine = ("L", "R") if wrap(bearing - station_of(them, sheet)[2]) > 0 else ("R", "L")
        yield Layout(them, True, None if turns else theirs, mine if abreast else None), float(bearing)


def resting(sheet: GoalTracks, side: str, is_full: bool = False) -> Joints:
    """An arm as it is when left alone: hanging, carrying, on a thigh or on a table."""
    keys, angles = sheet.footwork.arms[side], from_degrees(CARRYING if is_full else HANGING)
    if keys and keys[-1][1] and not is_full:
        figure = Mannequin(sheet.footwork)
        posed = figure.posed(figure.station[None], figure.rest[None], {})
        around = Obstacles(posed, figure.station[None], side, np.zeros((1, 2)))
        around.solids = sheet.scenery.furniture.near(figure.station[None], 1.2)
        angles = solve(keys[-1][1], around, angles[None], ONE_FRAME, ONE_FRAME).reshape(-1)
    return Joints(tuple(angles), is_pinned=False)


def moved(met: Meeting, n: int, side: str, shift: Array, is_pinned: bool = True) -> Placed:
    """One of the two with that hand moved by `shift`, and turned as it was."""
    held, arm = met.people[n], arm_of(met.figures[n].body)
    shrug, aim = held.pose[SHRUGS[side]], held.arms[side]
    assert isinstance(aim, Joints)
    angles = np.array(aim.angles)
    was = arm.reach(angles, shrug)
    goal = was.palm + sided(shift @ met.solution.posed[n].turn(CHEST)[0], side)
    for _ in range(4):
        reach = arm.reach(angles + np.r_[np.zeros((1, 7)), 1e-4 * np.eye(7)], shrug)
        misses = np.c_[reach.palm - goal, 0.06 * to_vector(reach.hand @ inverse(was.hand))]
        slopes = (misses[1:] - misses[0]) / 1e-4
        angles = np.clip(
            angles - np.linalg.solve(slopes @ slopes.T + 1e-3 * np.eye(7), slopes @ misses[0]), *LIMITS
        )
    return held.holding(Joints(tuple(angles), is_pinned), [side])


def facing_of(met: Meeting, n: int, spot: Spot) -> Array:
    """The way that a spot on one of the two faces, as they meet."""
    return met.solution.posed[n].turn(spot.bone)[0] @ spot.normal


def there_and_back(
    met: Meeting, side: str, near: Placed, during: Keyed, leaves: float
) -> tuple[Keyed, float]:
    """The doer's keys, which lead from rest by `near` to those `during` the contact, and when they end."""
    way = met.there - met.begins
    passing: list[tuple[float, Placed]] = [(NEAR_TICKS, near.bent(0.95))]
    if via := _way_round(met, side, near):
        passing.insert(0, (VIA_TICKS * way / WAY_TICKS, near.bent(0.45).holding(via, [side])))
    keys = [*((met.there - ticks, each) for ticks, each in passing), *during]
    return [*keys, *((leaves + ticks, each) for ticks, each in passing[::-1])], leaves + way


def _way_round(met: Meeting, side: str, near: Placed) -> Angles | None:
    """The first of `VIAS` by which the arm and its thing pass clear, unless they can go straight."""
    sheet, (mine, theirs), aim = met.sheet, met.figures, near.arms[side]
    assert isinstance(aim, Joints)
    held = sheet.scenery.holding.get(side)
    rest, last = np.array(resting(sheet, side, bool(held)).angles), np.array(aim.angles)
    vias = np.array([(rest + last) / 2, *map(from_degrees, VIAS)])
    ways = np.concatenate([np.linspace(rest, vias, 6)[1:], np.linspace(vias, last, 6)[1:-1]]).swapaxes(0, 1)
    shares = np.linspace(0.1, 0.95, ways.shape[1])

    stations, poses = (
        np.tile(near.station, (len(shares), 1)),
        np.array([near.bent(each).pose for each in shares]),
    )
    around = Obstacles(mine.posed(stations, poses, {}), stations, side, poses[:, SHRUGS[side]])
    names = [*OBSTACLES, *(f"{part}.{each}" for part in ARM[:2] for each in SIGN)]
    ends = np.stack(
        [np.repeat(met.solution.posed[1].capsule(name), len(shares), 0) for name in names], axis=1
    )
    radii = np.array([theirs.body.capsules[name].radius + ROOM_M for name in names])
    around.solids, around.company = met.solids.near(stations[:1], 1.2), OtherBodies(ends, {side: radii})
    reach = around.arm.reach(ways, around.shrug)
    depths = around.depth(reach, slice(None))
    if held:
        prop, (view, origin) = prop_of(sheet.scenery.thing(held)), around.axes
        hands, (offset, turn) = (
            inverse(view) @ reach.hand * sided(np.ones(3), side),
            in_hand(mine.body, prop, "main", side),
        )
        places = apply(inverse(view), reach.wrist) + origin + hands @ offset
        ends = np.concatenate(
            [ends, np.stack([around.posed.capsule(name) for name in OBSTACLES], axis=1)], axis=1
        )
        radii = np.r_[radii, [mine.body.capsules[name].radius for name in OBSTACLES]]
        depths = np.maximum(depths, prop.depths(places, hands @ turn, ends, radii).max(axis=-1))
    travel = length(np.diff(reach.palm, axis=1)).sum(axis=1)
    best = int(np.argmin(np.maximum(depths, 0).sum(axis=1) + 0.03 * travel))
    return VIAS[best - 1] if best else None


def part_company(met: Meeting, leaves: float, end: float) -> float:
    """The doer steps back, or along the seat."""
    end = met.part(leaves + 10, end, 0.3)
    return move_apart(met.sheet, end, met.sheet.scenery.world.people[met.who])


def abreast_of(layout: Layout, pairing: Pairing, toe_in_deg: float) -> Pairing:
    """With a doer who stands turned so far in from the way that the other faces."""
    if not (layout.stands and layout.mine):
        return pairing
    return replace(pairing, abreast=SIGN[layout.mine] * float(np.radians(toe_in_deg)))
