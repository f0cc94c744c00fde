"""What the verbs for two share: coming together in a solved pose, writing both parts, and parting."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from core.body.body import Body
from core.body.rotations import Y, about_z, length, wrap
from core.body.skeleton import CHEST, SIGN, Array
from core.motion.solve.mannequin import Mannequin
from core.motion.solve.pairs.ik import solve_pair
from core.motion.solve.pairs.pairing import Pairing, Placed, Solution
from core.motion.tracks.footwork import Footwork
from core.motion.tracks.goal_tracks import HEAD, TRUNK_COLUMNS, Glance, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Refusal, WorldView
from core.motion.verbs.feet.approach import facing, seen, spot_near
from core.motion.verbs.feet.step import SETTLE_TICKS, shift_feet
from core.motion.verbs.feet.travel import arrive, half_width, settling
from core.motion.verbs.feet.turn import natural_ticks, step_round
from core.motion.verbs.postures.held_poses import leave_pose
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.postures.seat_fit import seen_as
from core.motion.verbs.postures.seats import move_up
from core.motion.verbs.resume import resume_posture
from core.motion.verbs.things.handling import over_the_edge
from core.program.schema import Beat, Program
from core.world.expressions import face_of
from core.world.solids import Solids

NOTICE_TICKS = 6
SQUARE = math.radians(12)
LEANING_M = 0.7
"""Two who sit may get so much nearer by leaning."""
NO_WALK, LONGEST_STEP_IN = 0.55, 0.5
"""As shares of the leg."""
ROUND_THE_SEATED, ROUND_THE_STANDING = (50, -50, 85, -85, 15, -15), (0, 50, -50)
"""The bearings that are tried, in degrees: from the way that they face, or from the doer's side."""
TRIES = 3
STEPS_OUT_M, OPEN_FLOOR_M, SETTING_OUT_TICKS = (0.5, 0.75, 1.0, 1.3), 0.7, 48
OUT_OF_THE_WAY_M = 1.0
Keyed = Sequence[tuple[float, Placed]]


def stand_in(sheet: GoalTracks, who: str) -> GoalTracks:
    """Another's tracks, with all that this sheet has so far asked of them."""
    view = WorldView(sheet.scenery.before, who)
    theirs = GoalTracks(Program(clip=sheet.program.clip), view, sheet.style)
    for side, offset in view.me.demeanour.feet.items():
        theirs.footwork.first_plants[side] = theirs.footwork.first_plants[side] + offset
    resume_posture(theirs)
    for write in (write for other, write in sheet.asks if other == who):
        write(theirs)
    return theirs


def ask_to_move(sheet: GoalTracks, who: str, write: Callable[[GoalTracks], Any]) -> GoalTracks:
    """Ask for something that takes their legs, so that later beats find them where it ends."""
    sheet.asks.append((who, write))
    return follow_them(sheet, who)


def follow_them(sheet: GoalTracks, who: str) -> GoalTracks:
    """Later beats find them where all that has been asked of them ends."""
    theirs = stand_in(sheet, who)
    if theirs.footwork.posture == "stand":
        (x, y, turn), them = theirs.footwork.station.tolist(), theirs.scenery.me
        east, north, _ = them.to_world([x, y, 0]).tolist()
        moved = replace(them, place=(east, north), heading=them.heading + turn, tail=None)
        sheet.scenery.relocate(who, replace(moved, posture="stand", support="floor"))
    return theirs


def station_of(theirs: GoalTracks, sheet: GoalTracks) -> Array:
    """Where one sheet's footwork ends, in another's frame."""
    (x, y, turn), them, me = theirs.footwork.station, theirs.scenery.me, sheet.scenery.me
    return np.array([*me.to_own(them.to_world([x, y, 0]))[:2], them.heading + turn - me.heading])


def turn_to(point: Array, aside: float, tick: float, sheet: GoalTracks) -> None:
    """To a point of the world, less an angle."""
    footwork = sheet.footwork
    footwork.free_at = tick = change_posture(footwork, max(tick, footwork.free_at), "stand")
    angle = float(
        wrap(facing(footwork.station, sheet.scenery.me.to_own(point)) - aside - footwork.station[2])
    )
    if abs(angle) > SQUARE:
        footwork.free_at = step_round(sheet, tick, angle, 1.2 * natural_ticks(angle))


def take_posture(posture: str, tick: float, sheet: GoalTracks) -> None:
    footwork = sheet.footwork
    footwork.free_at = change_posture(footwork, max(tick, footwork.free_at), posture)


def have_them_sit_up(sheet: GoalTracks, start: float, who: str) -> GoalTracks:
    """If they are lying, on the floor or on furniture. Returns their stand-in."""

    def sit_up(theirs: GoalTracks) -> None:
        if theirs.footwork.perch:
            leave_pose(theirs.footwork, max(start + NOTICE_TICKS, theirs.footwork.free_at))
        else:
            take_posture("sit", start + NOTICE_TICKS, theirs)

    theirs = stand_in(sheet, who)
    return ask_to_move(sheet, who, sit_up) if seen_as(theirs.footwork) == "lie" else theirs


def near_side(sheet: GoalTracks, theirs: GoalTracks) -> str | None:
    """For two who sit side by side, the doer's hand that is next to the other."""
    station = station_of(theirs, sheet)
    if (
        sheet.footwork.perch
        and theirs.footwork.perch
        and abs(wrap(station[2] - sheet.footwork.station[2])) < 1
    ):
        return "L" if seen(sheet, station)[0] > 0 else "R"
    return None


def has_short_arms(body: Body) -> bool:
    """For the size of its head, as a toy has."""
    return body.arm < 3 * body.capsules["head"].radius


@dataclass(frozen=True)
class Meeting:
    """Two people who are about to touch. `n` is 0 for the doer and 1 for the other."""

    sheet: GoalTracks
    who: str
    pairing: Pairing
    solution: Solution
    figures: tuple[Mannequin, Mannequin]
    solids: Solids
    """What is in the way, apart from each other."""
    begins: float
    """When their arms may start."""
    there: float
    """The tick of the contact, which is a whole frame's."""
    full: tuple[Sequence[str], Sequence[str]] = (), ()
    """Of each, the arms that `pose` leaves alone."""

    @property
    def people(self) -> tuple[Placed, Placed]:
        return self.solution.people

    def on(self, n: int, write: Callable[[GoalTracks], Any]) -> None:
        if n:
            self.sheet.asks.append((self.who, write))
        else:
            write(self.sheet)

    def then(self, pairing: Pairing) -> tuple[Placed, Placed] | None:
        """Another pose with the same contacts, on the same spots."""
        found = self.solve(pairing, near=self.solution)
        return found.people if found else None

    def solve(self, pairing: Pairing, near: Solution | None = None) -> Solution | None:
        """Any other pose on the same spots."""
        stations = [each.station for each in self.people]
        return solve_pair(pairing, self.figures, stations, self.solids, may_move=False, near=near)

    def pose(
        self,
        n: int,
        keys: Keyed,
        end: float,
        fingers: Array | None = None,
        head: bool = False,
        over_a_table: bool = True,
    ) -> None:
        """Pass through poses. Without `head`, the gaze goes on as it would.

        Hands that lie under a table come up over its edge, unless the poses are not `over_a_table`.
        """
        keys = [(tick, each.without(self.full[n])) for tick, each in keys]
        self.on(n, partial(_write_poses, self.begins, keys, end, fingers, head, over_a_table))

    def face(self, n: int, first: float, last: float, keys: Mapping[str, float], onset: float = 8) -> None:
        face = face_of(keys)
        self.on(
            n, lambda on: on.faces.append(Phrase(first - onset, [(first, face), (last, face)], last + 10))
        )

    def touch(self, until: float) -> None:
        """Have the checker hold every contact from `there` on."""
        ids = self.sheet.scenery.who, self.who
        for contact, slide in zip(self.pairing.contacts, self.solution.slides, strict=True):
            value = () if contact.region is None else slide
            names = {"other": ids[1 - contact.who], "other_spot": contact.spot}
            if contact.ends:
                value, names["parent"] = np.ravel([each.place for each in contact.ends]), contact.ends[1].bone
            goal = "meet", contact.part, self.there, until, *value
            self.on(contact.who, lambda on, goal=goal, names=names: on.want(*goal, **names))  # type: ignore[misc]

    def part(self, tick: float, end: float, legs: float = 0.35) -> float:
        """The doer steps back by that share of the leg, if there is room. Returns when all is over."""
        sheet, footwork = self.sheet, self.sheet.footwork
        if self.figures[0].stands:
            spots = _behind(footwork.station, np.linspace(legs, 0, 5) * sheet.body.leg)
            room = np.minimum(self.solids.clearance(spots[:, :2]), 0.95 * half_width(sheet.body))
            end = max(end, shift_feet(footwork, tick, spots[room.argmax()]))
        self.on(1, lambda on: setattr(on.footwork, "free_at", max(on.footwork.free_at, end)))
        return end


def come_together(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    who: str,
    pairing: Callable[[GoalTracks, bool], Pairing | None],
    way_ticks: float,
    helps_from: Sequence[float] = (),
) -> Meeting:
    """Both keep their seats if they can. Otherwise the doer goes to the other, who gets up only if need be.

    `pairing` is given the other's stand-in, and whether the doer will be on their feet. It gives None if it
    can't be done so. The contact comes at least `way_ticks` after the arms start.
    Someone who is to be helped up stays down, and is come to from one of the bearings `helps_from`.
    """
    name, theirs = sheet.scenery.world.people[who].name or "them", stand_in(sheet, who)
    if theirs.footwork.posture == "lie":
        theirs = ask_to_move(sheet, who, partial(take_posture, "sit", start + NOTICE_TICKS))
    if not helps_from:
        start = move_up(sheet, start, sheet.scenery.world.people[who])
    attempt = partial(attempt_meeting, sheet, beat, start, who, way_ticks=way_ticks)
    if sheet.footwork.perch and not helps_from and (seated := pairing(theirs, False)):
        # Hands that meet between the two have both arms to get there.
        arms = sheet.body.arm + theirs.body.arm * any("palm" in each.spot for each in seated.contacts)
        is_near = length((chest_of(sheet, sheet) - chest_of(theirs, sheet))[:2]) < arms + LEANING_M
        while is_near and seated:
            if found := attempt(seated, None):
                return found
            seated = seated.simpler
    for gets_up in (False, True)[: 1 + (theirs.footwork.posture != "stand" and not helps_from)]:
        if gets_up:
            theirs = ask_to_move(sheet, who, partial(take_posture, "stand", start + NOTICE_TICKS))
        for bearing in bearings_to(sheet, theirs, name, helps_from):
            if found := attempt(pairing(theirs, True), bearing):
                return found
    if not helps_from and (later := step_out(sheet, beat, start, who)):
        theirs = stand_in(sheet, who)
        for bearing in bearings_to(sheet, theirs, name, ()):
            if found := attempt_meeting(sheet, beat, later, who, pairing(theirs, True), bearing, way_ticks):
                return found
    raise Refusal(f"there is no way to get close enough to {name}")


def step_out(
    sheet: GoalTracks, beat: Beat, start: float, who: str, clear_of: Array | None = None
) -> float | None:
    """Someone who stands hemmed in by furniture, or at a spot that is needed, goes to the nearest open floor.

    Returns when the doer may set out, if there is any.
    """
    theirs = stand_in(sheet, who)
    here, ways = theirs.footwork.station, about_z(np.radians(np.arange(0, 360, 20))) @ -Y
    spots = (here + np.multiply.outer(STEPS_OUT_M, ways)).reshape(-1, 3)[:, :2]
    doer = theirs.scenery.me.to_own(sheet.scenery.me.to_world(sheet.footwork.station * [1, 1, 0]))[:2]
    lacking = np.maximum(OPEN_FLOOR_M - theirs.scenery.obstacles.clearance(spots), 0)
    if clear_of is not None:
        needed = theirs.scenery.me.to_own(sheet.scenery.me.to_world([*clear_of, 0]))[:2]
        lacking += np.maximum(OUT_OF_THE_WAY_M - length(spots - needed), 0)
    spot = spots[np.argmin(8 * lacking + length(spots - here[:2]) + 0.3 * length(spots - doer))]

    def walk(on: GoalTracks) -> None:
        tick = max(start + NOTICE_TICKS, on.footwork.free_at)
        on.footwork.free_at = arrive(on, Beat(beat.id, "walk_to", {}), tick, spot, facing(spot, doer), "them")

    try:
        walk(theirs)
    except Refusal:
        return None
    return max(start, ask_to_move(sheet, who, walk).footwork.free_at - SETTING_OUT_TICKS * (clear_of is None))


def chest_of(theirs: GoalTracks, sheet: GoalTracks) -> Array:
    return joint_of(theirs, sheet, CHEST)


def joint_of(theirs: GoalTracks, sheet: GoalTracks, bone: str) -> Array:
    """Once all that one sheet has is done, in another's frame."""
    figure = Mannequin(theirs.footwork)
    return figure.posed(station_of(theirs, sheet)[None], figure.rest[None], {}).place(bone)[0]


def bearings_to(
    sheet: GoalTracks, theirs: GoalTracks, name: str, helps_from: Sequence[float]
) -> Iterator[float]:
    """From the other to where the doer might stand, the likeliest first."""
    chest, here, width = chest_of(theirs, sheet), sheet.footwork.station, half_width(sheet.body)
    if theirs.footwork.posture == "stand" and not helps_from:
        turns = facing(chest, spot_near(sheet, chest, [0.8, 0.95, 1.1], name)) + np.radians(
            ROUND_THE_STANDING
        )
        costs = np.arange(len(turns)) / 10
    else:
        offsets = np.radians(helps_from or ROUND_THE_SEATED)
        turns = station_of(theirs, sheet)[2] + offsets
        costs = np.arange(len(turns)) // 2 + np.abs(wrap(turns - facing(chest, here))) / 4
    room = _others(sheet, theirs.scenery.who).clearance(chest[:2] + 0.8 * (about_z(turns) @ -Y)[:, :2])
    yield from turns[np.argsort(costs + 20 * np.maximum(width - room, 0))][: len(helps_from) or TRIES]


def _others(sheet: GoalTracks, who: str) -> Solids:
    world = sheet.scenery.world
    return WorldView(
        world.with_person(who, replace(world.people[who], present=False)), sheet.scenery.who
    ).obstacles


def attempt_meeting(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    who: str,
    pairing: Pairing | None,
    bearing: float | None,
    way_ticks: float,
) -> Meeting | None:
    """From that bearing, or with none from where the doer sits. Nothing is written unless it can be done."""
    if pairing is None:
        return None
    theirs, body, footwork = stand_in(sheet, who), sheet.body, sheet.footwork
    turns, free_at = theirs.footwork.posture == "stand" and pairing.abreast is None, theirs.footwork.free_at
    toward = chest_of(sheet, sheet) if bearing is None else chest_of(theirs, sheet) + about_z(bearing) @ -Y
    turning = partial(turn_to, sheet.scenery.me.to_world(toward), 0.0)
    if turns:
        turning(free_at, theirs)
    turn_ticks, stride_m = theirs.footwork.free_at - free_at, pairing.stride * body.leg
    if bearing is None:
        mine, guess = footwork, footwork.station
    else:
        mine, heading = Footwork(body), station_of(theirs, sheet)[2] + np.pi if turns else bearing + np.pi
        mine.first_plants = {
            side: mine.plant(side, mine.station, ahead=SIGN[side] * stride_m / 2) for side in SIGN
        }
        # The search can't untangle feet that start across each other.
        toes = -body.spots["tip.L"].place[1] - theirs.body.spots["tip.L"].place[1] + abs(stride_m) / 2
        away = [pairing.aside * body.arm, max(pairing.apart * body.arm + 0.25 * (not turns), toes + 0.05), 0]
        guess = np.array([*(chest_of(theirs, sheet) + about_z(heading) @ away)[:2], heading])
        if pairing.abreast is not None:
            beside = chest_of(theirs, sheet) + about_z(bearing) @ -Y * pairing.apart * body.arm
            guess = np.array([*beside[:2], station_of(theirs, sheet)[2] + pairing.abreast])
    figures, solids = (Mannequin(mine), Mannequin(theirs.footwork)), _others(sheet, who)
    solution = solve_pair(pairing, figures, (guess, station_of(theirs, sheet)), solids, bearing is not None)
    if solution is None:
        return None

    station, ready, begins = solution.people[0].station, start, start
    if bearing is not None:
        behind = solids.clearance(_behind(station, np.array([0.1, 0.2]))[:, :2]).min()
        if pairing.leans_back and behind < 0.6 * half_width(body):
            return None
        try:
            ready = _go_near(sheet, beat, start, station, stride_m)
        except Refusal:
            return None
        begins = settling(footwork, start, ready)
    turn_at = max(begins - turn_ticks - 6, start + NOTICE_TICKS, free_at)
    begins = max(begins, turn_at + turn_ticks - 8 if turn_ticks else free_at)
    if turns:
        ask_to_move(sheet, who, partial(turning, turn_at))
    there = begins + way_ticks
    if bearing is not None:
        heading = footwork.station[2] + wrap(station[2] - footwork.station[2])
        steps = max(ready - SETTLE_TICKS, begins)
        there = max(there, shift_feet(footwork, steps, np.array([*station[:2], heading]), stride_m))
    there = sheet.ticks(sheet.frame(there + 0.5))
    sheet.glimpses.append(
        Glance(max(begins - 24, start), there + 12, tuple(solution.posed[1].spot("face")[0]), 0.9)
    )
    return Meeting(sheet, who, pairing, solution, figures, solids, there - way_ticks, there)


def _go_near(sheet: GoalTracks, beat: Beat, start: float, station: Array, stride_m: float) -> float:
    """To within a step of a station, facing as it does."""
    footwork, leg, width = sheet.footwork, sheet.body.leg, half_width(sheet.body)
    if footwork.posture == "stand" and length((station - footwork.station)[:2]) < NO_WALK * leg:
        near = footwork.station
    else:
        spots = _behind(station, np.linspace(max(abs(stride_m) / 2, 0.1), LONGEST_STEP_IN * leg, 8))
        near = spots[np.minimum(sheet.scenery.obstacles.clearance(spots[:, :2]), 1.1 * width).argmax()]
    return arrive(sheet, beat, start, near[:2], float(station[2]), "them")


def _behind(station: Array, metres: Array) -> Array:
    return station + np.outer(metres, about_z(station[2]) @ Y)


def _write_poses(
    start: float,
    keys: Keyed,
    end: float,
    fingers: Array | None,
    head: bool,
    over_a_table: bool,
    sheet: GoalTracks,
) -> None:
    sheet.exact.append(Phrase(start, [(tick, each.pose) for tick, each in keys], end))
    # With the trunk taken, the base leaves it and the arms alone.
    sheet.trunk.append(Phrase(start, [(keys[0][0], np.zeros(TRUNK_COLUMNS))], end))
    if head:
        angles = {id(each.pose): each.pose[HEAD] for _, each in keys}
        sheet.exact_head.append(Phrase(start, [(tick, angles[id(each.pose)]) for tick, each in keys], end))
    for side in SIGN:
        if aims := [(tick, each.arms[side]) for tick, each in keys if side in each.arms]:
            aims = over_the_edge(sheet, side, start, aims, end) if over_a_table else aims
            sheet.arms[side].append(Phrase(start, aims, end, handling=True))
            if fingers is not None and not sheet.holding[side].last:
                sheet.fingers[side].append(
                    Phrase(start, [(aims[0][0], fingers), (aims[-1][0], fingers)], end)
                )
