"""Whether someone on a seat can lay one leg over the other, and how."""

from functools import lru_cache
from itertools import product

import numpy as np

from core.body.body import Body
from core.body.collision import LEGS, segment_distance, touching_distances
from core.body.rotations import from_angles
from core.body.skeleton import SIGN, SPINE, Array
from core.motion.solve.legs.crossing import cross_leg
from core.motion.solve.legs.feet import place_foot
from core.motion.solve.legs.ik import solve_leg
from core.motion.solve.trunk import SPINE_SHARES
from core.motion.tracks.base_tracks import CHEST, PELVIS, attitude
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.pose_buffer import Pose

CROSSED_LEAN = attitude(pelvis=(-5, 0, 0), chest=(-5, 0, 0), head=(-1, 0, 0))
CROSS_TICKS = 30
ROOM_M = 0.03
"""Left between the trunk and the furniture, for the sway and the style."""
CROSSINGS = np.radians(list(product(range(20, 36, 2), (30, 36, 42), (0, 10), (10, 18, 26))))
"""The angles that are tried, as in `Crossing`. Thick thighs manage none of them."""
ANKLE_ON_KNEE = np.radians(list(product(range(16, 30, 2), (0, 8, 16), (40, 50, 60), (25, 40))))
"""Those that are also tried for someone who is directed to cross their legs."""
ON_THE_WAY = np.linspace(0.15, 1, 8)
GRAZE_M = 0.005


def seated_poses(sheet: GoalTracks, tick: float, frames: int, lean: Array) -> Pose:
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


def furniture_depths(
    sheet: GoalTracks, pose: Pose, tick: float, parts: tuple[str, ...], of_seat: bool = True
) -> Array:
    """[F]: how far those parts are inside the furniture."""
    posed, furniture = pose.posed(), sheet.scenery.furniture_at(tick)
    solids = furniture.only([of_seat or name != sheet.scenery.seat for name in furniture.names])
    ends = np.stack([posed.capsule(name) for name in parts], axis=1)
    radii = np.array([sheet.body.capsules[name].radius for name in parts])
    return solids.depths(ends, radii).max(axis=(1, 2), initial=-1)


def crossing_angles(sheet: GoalTracks, side: str, tick: float, is_directed: bool = False) -> Array | None:
    """The lowest way to lay that leg over the other, if any. Nobody idly crosses dangling feet."""
    if sheet.footwork.dangle.at(np.array([tick])).any() and not is_directed:
        return None
    pose = seated_poses(sheet, tick, 1, CROSSED_LEAN)
    pelvis, local = (tuple(each.round(3).ravel()) for each in (pose.pelvis, pose.local))
    return _lowest(sheet.body, side, pelvis, local, is_directed)


@lru_cache(maxsize=64)
def _lowest(
    body: Body, side: str, pelvis: tuple[float, ...], local: tuple[float, ...], is_directed: bool
) -> Array | None:
    def overlap(angles: Array, shares: Array) -> tuple[Array, Array]:
        pose = Pose(body, np.zeros((len(shares), 3)))
        pose.pelvis[:], pose.local[:] = pelvis, np.reshape(local, (-1, 3, 3))
        cross_leg(pose, side, angles, shares)
        posed, touching = pose.posed(), touching_distances(body)
        pairs = [pair for pair in touching if pair[0] in LEGS]
        depths = [touching[a, b] - segment_distance(posed.capsule(a), posed.capsule(b)) for a, b in pairs]
        over = SIGN[side] * (posed.place(f"foot.{OTHER[side]}") - posed.place(f"foot.{side}"))[:, 0]
        return np.max(depths, axis=0), over

    tried = np.r_[CROSSINGS, ANKLE_ON_KNEE] if is_directed else CROSSINGS
    depths, over = overlap(tried, np.ones(len(tried)))
    for angles in tried[(depths < GRAZE_M) & (over > 0)]:
        if overlap(angles, ON_THE_WAY)[0].max() < GRAZE_M:
            return angles
    return None


def legs_have_room(sheet: GoalTracks, side: str, angles: Array, tick: float = 0) -> bool:
    if sheet.footwork.perch and sheet.footwork.perch.hands:
        return False
    pose = seated_poses(sheet, tick, len(ON_THE_WAY), CROSSED_LEAN)
    cross_leg(pose, side, angles, ON_THE_WAY)
    foot = pose.posed().spot(f"tip.{side}")
    is_clear = (
        furniture_depths(sheet, pose, tick, (f"thigh.{side}", f"shin.{side}"), of_seat=False).max() < -ROOM_M
    )
    others = [
        each for who, each in sheet.scenery.world.people.items() if who != sheet.scenery.who and each.present
    ]
    gaps = [np.hypot(*(sheet.scenery.me.to_own([*each.place, 0]) - foot[-1])[:2]) for each in others]
    return bool(is_clear and min(gaps, default=1) > 0.45)
