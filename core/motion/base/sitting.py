"""On a seat: leaning in, sitting back and crossing the legs."""

from functools import lru_cache
from itertools import product

import numpy as np

from core.body.body import Body
from core.body.collision import LEGS, TRUNK, segment_distance, touching_distances
from core.body.rotations import about_x, from_angles
from core.body.skeleton import INDEX, SIGN, SPINE, Array
from core.motion.base.manner import choose, is_unlike
from core.motion.base.situation import Situation
from core.motion.solve.legs.crossing import cross_leg
from core.motion.solve.legs.feet import place_foot
from core.motion.solve.legs.ik import solve_leg
from core.motion.solve.trunk import SPINE_SHARES
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.base_tracks import CHEST, PELVIS, Crossing, attitude
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.pose_buffer import Pose
from core.motion.verbs.postures.seat_fit import on_thigh
from core.motion.verbs.resume import LONG_AGO
from core.world.curves import TICKS_PER_S, Curve

LEANS = {
    "upright": attitude(),
    "leaning_in": attitude(pelvis=(11, 0, 0), chest=(19, 0, 0), head=(4, 0, 0)),
    "back": attitude(pelvis=(-9, 0, 0), chest=(-11, 0, 0), head=(-3, 0, 0)),
    "crossed": attitude(pelvis=(-5, 0, 0), chest=(-5, 0, 0), head=(-1, 0, 0)),
}
CHANGE_TICKS, CROSS_TICKS = 26, 30
STAYS_S = (9, 22)
ROOM_M = 0.03
"""Left between the trunk and the furniture, for the sway and the style."""
CROSSINGS = np.radians(list(product(range(20, 36, 2), (30, 36, 42), (0, 10), (10, 18, 26))))
"""The angles that are tried, as in `Crossing`. Thick thighs manage none of them."""
ON_THE_WAY = np.linspace(0.15, 1, 8)
LAP, LAP_TICKS = Angles(6, 12, -44, 74, -20, 10), 10
OVER_A_TABLE = 0.35
"""The share of a forward lean that is left to someone who sits close to a table."""
GRAZE_M = 0.005


def uncrossing_ticks(sheet: GoalTracks) -> float:
    """How long the legs are not free for, at the start of a move."""
    demeanour = sheet.scenery.me.demeanour
    return CROSS_TICKS * bool(sheet.scenery.seat and demeanour.seat == "crossed")


def sit(now: Situation) -> None:
    sheet, manner, rng = now.sheet, now.manner, now.sheet.random("seat")
    base, was_crossed = sheet.base, bool(uncrossing_ticks(sheet))
    base.note(-np.inf, seat="upright")
    if was_crossed:
        angles = _crossing(sheet, manner.hand, 0)
        base.crossing = Crossing(manner.hand, CROSSINGS[-1] if angles is None else angles, Curve(1))
    is_settled = now.perched & ~now.trunk_busy
    if base.crossing and not is_settled.all():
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
                angles = _crossing(sheet, manner.hand, at)
                if angles is None or not _legs_have_room(sheet, manner.hand, angles):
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
            (first - 2, thigh),
            (first + LAP_TICKS, LAP),
            (last - 6, LAP),
            (last + LAP_TICKS / 2, thigh),
            *later,
        ]


def _seated(sheet: GoalTracks, tick: float, frames: int, lean: Array) -> Pose:
    """So many copies of the body as it sits then, each with its row of `lean`."""
    footwork, ticks = sheet.footwork, np.full(frames, tick)
    pose, pelvis = Pose(sheet.body, footwork.path.at(ticks)), footwork.pelvis.at(ticks) + lean[..., PELVIS]
    spine = footwork.spine.at(ticks) + lean[..., CHEST] - lean[..., PELVIS]
    pose.set("root", from_angles(pelvis))
    pose.spread(SPINE, from_angles(spine), SPINE_SHARES)
    pose.pelvis += footwork.shift.at(ticks)
    for side in SIGN:
        solve_leg(pose, side, place_foot(footwork, side, ticks), footwork.knees_out.at(ticks))
    return pose


def _depths(
    sheet: GoalTracks, pose: Pose, tick: float, parts: tuple[str, ...], of_seat: bool = True
) -> Array:
    """[F]: how far those parts are inside the furniture."""
    posed, furniture = pose.posed(), sheet.scenery.furniture_at(tick)
    solids = furniture.only([of_seat or name != sheet.scenery.seat for name in furniture.names])
    ends = np.stack([posed.capsule(name) for name in parts], axis=1)
    radii = np.array([sheet.body.capsules[name].radius for name in parts])
    return solids.depths(ends, radii).max(axis=(1, 2), initial=-1)


def _lean(sheet: GoalTracks, name: str, tick: float) -> Array:
    """As much of it as the backrest and the table leave room for."""
    shares = np.linspace(0, 1, 6)[:, None]
    if (perch := sheet.footwork.perch) and perch.back_m and name == "leaning_in":
        return OVER_A_TABLE * LEANS[name]
    if name == "upright":
        return LEANS[name]
    pose = _seated(sheet, tick, len(shares), shares * LEANS[name])
    pose.local[:, INDEX[SPINE[3]]] @= about_x(np.radians(sheet.style["spine_curve_deg"]))
    depths = _depths(sheet, pose, tick, (*TRUNK[2:], "head"))
    return LEANS[name] * shares[depths <= max(-ROOM_M, depths[0])].max()


def _crossing(sheet: GoalTracks, side: str, tick: float) -> Array | None:
    """The lowest way to lay that leg over the other, if there is one. Feet that dangle are not crossed."""
    if sheet.footwork.dangle.at(np.array([tick])).any():
        return None
    pose = _seated(sheet, tick, 1, LEANS["crossed"])
    return _lowest(sheet.body, side, tuple(pose.pelvis.round(3).ravel()), tuple(pose.local.round(3).ravel()))


@lru_cache(maxsize=64)
def _lowest(body: Body, side: str, pelvis: tuple[float, ...], local: tuple[float, ...]) -> Array | None:
    def overlap(angles: Array, shares: Array) -> tuple[Array, Array]:
        pose = Pose(body, np.zeros((len(shares), 3)))
        pose.pelvis[:], pose.local[:] = pelvis, np.reshape(local, (-1, 3, 3))
        cross_leg(pose, side, angles, shares)
        posed, touching = pose.posed(), touching_distances(body)
        pairs = [pair for pair in touching if pair[0] in LEGS]
        depths = [touching[a, b] - segment_distance(posed.capsule(a), posed.capsule(b)) for a, b in pairs]
        over = SIGN[side] * (posed.place(f"foot.{OTHER[side]}") - posed.place(f"foot.{side}"))[:, 0]
        return np.max(depths, axis=0), over

    depths, over = overlap(CROSSINGS, np.ones(len(CROSSINGS)))
    for angles in CROSSINGS[(depths < GRAZE_M) & (over > 0)]:
        if overlap(angles, ON_THE_WAY)[0].max() < GRAZE_M:
            return angles
    return None


def _legs_have_room(sheet: GoalTracks, side: str, angles: Array) -> bool:
    if sheet.footwork.perch and sheet.footwork.perch.hands:
        return False
    pose = _seated(sheet, 0, len(ON_THE_WAY), LEANS["crossed"])
    cross_leg(pose, side, angles, ON_THE_WAY)
    foot = pose.posed().spot(f"tip.{side}")
    is_clear = _depths(sheet, pose, 0, (f"thigh.{side}", f"shin.{side}"), of_seat=False).max() < -ROOM_M
    others = [
        each for who, each in sheet.scenery.world.people.items() if who != sheet.scenery.who and each.present
    ]
    gaps = [np.hypot(*(sheet.scenery.me.to_own([*each.place, 0]) - foot[-1])[:2]) for each in others]
    return bool(is_clear and min(gaps, default=1) > 0.45)
