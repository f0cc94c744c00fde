"""On a seat: leaning in, sitting back and crossing the legs."""

import numpy as np

from core.body.collision import TRUNK
from core.body.rotations import about_x
from core.body.skeleton import INDEX, SPINE, Array
from core.motion.base.manner import choose, is_unlike
from core.motion.base.situation import Situation
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.base_tracks import Crossing, attitude
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.verbs.postures.crossed_legs import (
    CROSS_TICKS,
    CROSSED_LEAN,
    CROSSINGS,
    ROOM_M,
    crossing_angles,
    furniture_depths,
    legs_have_room,
    seated_poses,
)
from core.motion.verbs.postures.seat_fit import on_thigh
from core.motion.verbs.resume import LONG_AGO
from core.world.curves import TICKS_PER_S, Curve

LEANS = {
    "upright": attitude(),
    "leaning_in": attitude(pelvis=(11, 0, 0), chest=(19, 0, 0), head=(4, 0, 0)),
    "back": attitude(pelvis=(-9, 0, 0), chest=(-11, 0, 0), head=(-3, 0, 0)),
    "crossed": CROSSED_LEAN,
}
CHANGE_TICKS = 26
STAYS_S = (9, 22)
LAP, LAP_TICKS = Angles(6, 12, -44, 74, -20, 10), 10
OVER_A_TABLE = 0.35
"""The share of a forward lean that is left to someone who sits close to a table."""


def uncrossing_ticks(sheet: GoalTracks) -> float:
    """How long the legs are not free for, at the start of a move."""
    demeanour = sheet.scenery.me.demeanour
    return CROSS_TICKS * bool(sheet.scenery.seat and demeanour.seat == "crossed")


def sit(now: Situation) -> None:
    sheet, manner, rng = now.sheet, now.manner, now.sheet.random("seat")
    base, was_crossed = sheet.base, bool(uncrossing_ticks(sheet))
    base.note(-np.inf, seat="upright")
    if was_crossed:
        angles = crossing_angles(sheet, manner.hand, 0)
        base.crossing = Crossing(manner.hand, CROSSINGS[-1] if angles is None else angles, Curve(1))
    is_settled = now.perched & ~now.trunk_busy & ~now.during(each.lasts for each in sheet.footwork.poses)
    if base.crossing and was_crossed and not is_settled.all():
        base.crossing.share.key(-1, 1)
        base.crossing.share.key(CROSS_TICKS - 2, 0)

    def stay() -> float:
        return rng.uniform(*STAYS_S) * TICKS_PER_S / max(manner.restless, 0.2) ** 0.5

    for start, end in now.windows(is_settled):
        name, due, at = "upright", max(start, 0) + rng.uniform(20, 90), max(start, 0)
        if start < 0:
            name = choose(rng, manner.seats, [*LEANS][:-1], name) if now.is_new else now.was.seat
            name = "upright" if name == "crossed" and not (base.crossing and is_settled.all()) else name
            due = min(now.due("seat", stay() / 2), now.turning if is_unlike(manner.seats, name) else np.inf)
            base.seat.first = base.seat.last = _lean(sheet, name, at)
        now.keep(start, "seat", name, due)
        tick = max(due, start, 0)
        if tick + CROSS_TICKS < min(end, now.ends) and not (
            now.still.any() or (now.speaks and name == "crossed")
        ):
            may_cross = (
                is_settled.all() and not now.speaks and not any(each.any() for each in now.arms_busy.values())
            )
            later = choose(
                rng,
                manner.seats,
                [each for each in LEANS if each != name and (may_cross or each != "crossed")],
                name,
            )
            if later == "crossed":
                angles = crossing_angles(sheet, manner.hand, at)
                if angles is None or not legs_have_room(sheet, manner.hand, angles):
                    later = "back"
                else:
                    base.crossing = Crossing(manner.hand, angles, Curve(0))
            if base.crossing and "crossed" in (name, later):
                base.crossing.share.hold(tick)
                base.crossing.share.key(tick + CROSS_TICKS, later == "crossed")
            base.seat.go(
                tick + CROSS_TICKS / 2 * (name == "crossed"),
                CHANGE_TICKS / manner.tempo**0.5,
                _lean(sheet, later, at),
            )
            now.keep(tick + CROSS_TICKS / 2, "seat", later, tick + stay())
        if end < np.inf:
            base.seat.go(end + CHANGE_TICKS / 2, 1, LEANS["upright"])
            base.note(end, seat="upright")
    if base.crossing:
        _hand_to_lap(now, base.crossing)


def _hand_to_lap(now: Situation, crossing: Crossing) -> None:
    """The thigh that it lay on is under the other."""
    side, arms = OTHER[crossing.side], now.sheet.footwork.arms
    for start, end in now.windows(crossing.share.at(now.ticks) > 0):
        first, last = max(start, LONG_AGO), min(end, now.ticks[-1] + CROSS_TICKS)
        thigh, later = (
            on_thigh(now.sheet.body, side),
            [key for key in arms[side] if key[0] > last + LAP_TICKS],
        )
        arms[side] = [
            *(key for key in arms[side] if 0 < key[0] < first - 2),
            (first - 2, thigh),
            (first + LAP_TICKS, LAP),
            (last - 6, LAP),
            (last + LAP_TICKS / 2, thigh),
            *later,
        ]


def _lean(sheet: GoalTracks, name: str, tick: float) -> Array:
    """As much of it as the backrest and the table leave room for."""
    shares = np.linspace(0, 1, 6)[:, None]
    if (perch := sheet.footwork.perch) and perch.back_m and name == "leaning_in":
        return OVER_A_TABLE * LEANS[name]
    if name == "upright":
        return LEANS[name]
    pose = seated_poses(sheet, tick, len(shares), shares * LEANS[name])
    pose.local[:, INDEX[SPINE[3]]] @= about_x(np.radians(sheet.style["spine_curve_deg"]))
    depths = furniture_depths(sheet, pose, tick, (*TRUNK[2:], "head"))
    return LEANS[name] * shares[depths <= max(-ROOM_M, depths[0])].max()
