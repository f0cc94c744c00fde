"""Plays a movement of `routines.toml` on someone's own body, once they have the room and the hands for it."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from core.body.body import Body
from core.body.rotations import about_z, hanging, length
from core.body.skeleton import CHEST, SIGN, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.placing import palm_of, sided
from core.motion.tracks.arm_goals import direction
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import SHIFT, TRUNK_COLUMNS, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.paths import route
from core.motion.tracks.placings import Placing
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import SPOTS_TRIED, setting_off
from core.motion.verbs.feet.travel import arrive, half_width, settling
from core.motion.verbs.postures.postures import change_posture
from core.program.schema import Beat
from core.world.solids import Solids

Routine = Mapping[str, Any]
ROUTINES = tomllib.loads(Path(__file__).with_name("routines.toml").read_text(encoding="utf-8"))
RETURN_TICKS = 14
ROOM_M = 0.06
KNEES_APART = np.radians([45, 37])
"""Of someone who bends to their feet: standing, and on a seat."""
STOOPED = np.r_[np.radians([40, 0, 0, 38, 0, 0]), 0, 0.02, -0.58]
BENT_ON_A_SEAT = np.r_[np.radians([44, 0, 0, 42, 0, 0]), 0, 0, 0]
"""The trunk's goals for hands on the feet, with the shift in legs."""
STOOPING = np.array(
    [(x, y, 0) for x in (-0.42, -0.2, 0, 0.2, 0.42) for y in (-0.4, -0.2, 0, 0.15)]
    + [(x, y, 0) for x in (-0.15, 0.15) for y in (-0.68, 0.36)]
)
"""The floor that a body covers as it stoops to its feet, in metres for the reference body."""
_SHIFTS = np.array([(x, y) for x in np.arange(-2, 2.1, 0.2) for y in np.arange(-2, 2.1, 0.2)])
_TURNS = np.radians([0, 45, -45, 90, -90, 180])


def palm_at(body: Body, side: str, pose: str | list[Any]) -> Placing:
    """One of the table's `poses`, or such a name and a shift."""
    name, shift = (pose, 0) if isinstance(pose, str) else pose
    mark, offset, palm, fingers = ROUTINES["poses"][name]
    bone, origin = _landmark(body, mark, side)
    size = body.arm / 53 if mark == "arm" else body.scale / 100
    turn = sided(hanging(direction(fingers), -direction(palm)), side)
    return Placing(bone, origin + sided(np.add(offset, shift) * size, side), turn, palm_of(body, side))


def _landmark(body: Body, name: str, side: str) -> tuple[str, Array]:
    """The bone that it rides on, and its place at rest."""
    match name:
        case "arm":
            return CHEST, body.joint(f"upperarm01.{side}")
        case "neck":
            return CHEST, body.joint("neck01")
        case "foot" | "far_foot":
            return (foot := f"foot.{side if name == 'foot' else OTHER[side]}"), body.joint(foot)
        case "cuff":
            clear = np.array([-body.capsules["forearm.L"].radius - 0.018 * body.scale, 0, 0])
            return (wrist := f"wrist.{OTHER[side]}"), body.joint(wrist) + sided(clear, side)
    spot = body.spots.get(name) or body.spots[f"{name}.{side}"]
    return spot.bone, spot.place


def play(sheet: GoalTracks, routine: Routine, lead: str, start: float) -> tuple[float, float]:
    """Returns the tick of its `swap`, if it has one, and that of its end."""
    is_up, is_low = sheet.footwork.posture == "stand", routine.get("low", False)
    keys = [key for key in routine["keys"] if key.get("standing", is_up) == is_up]
    times = start + np.cumsum([key["ticks"] for key in keys])
    end = times[-1] + RETURN_TICKS

    def track(*names: str) -> list[tuple[float, Any]]:
        found, value = [], None
        for tick, key in zip(times, keys, strict=True):
            value = next((key[name] for name in names if name in key), value)
            found += [(tick, value)] * (value is not None)
        return found

    for side, role in ((lead, "lead"), (OTHER[lead], "other")):
        if (poses := track(role, "both")) and (side == lead or side not in sheet.scenery.holding):
            placings = [(tick, palm_at(sheet.body, side, pose)) for tick, pose in poses]
            sheet.placings[side].append(Phrase(start, placings, end, handling=True))
            shape = hand_shape(routine.get("shape", "open"), 0.7)
            sheet.fingers[side].append(Phrase(start, [(times[0], shape), (times[-1], shape)], end, True))
        if shrugs := [(tick, np.radians([each, 0])) for tick, each in track("shrug")]:
            sheet.shoulders[side].append(Phrase(max(start, shrugs[0][0] - 8), shrugs, end))
    mirror = np.array([1, SIGN[lead], SIGN[lead]])
    if nods := [(tick, np.radians(each) * mirror) for tick, each in track("head")]:
        sheet.head.append(Phrase(start, nods, end))
    bends = [
        (tick, np.pad(np.radians(each) * mirror, (0, TRUNK_COLUMNS - 3))) for tick, each in track("trunk")
    ]
    if is_low:
        _bend_down(sheet, start, times[1], times[-2], end)
    elif bends:
        sheet.trunk.append(Phrase(start, bends, end))
    sheet.absent.append((start, end))
    return next((tick for tick, key in zip(times, keys, strict=True) if key.get("swap")), end), end


def _bend_down(sheet: GoalTracks, start: float, there: float, leaves: float, end: float) -> None:
    """The knees part, to let the trunk down between them."""
    knees, goal = sheet.footwork.knees_out, (BENT_ON_A_SEAT if sheet.footwork.perch else STOOPED).copy()
    goal[SHIFT] *= sheet.body.leg
    sheet.trunk.append(Phrase(start, [(there, goal), (leaves, goal)], end))
    was, apart = float(knees.last), KNEES_APART[int(bool(sheet.footwork.perch))]
    knees.hold(start)
    for tick, angle in ((there - 10, apart), (leaves + 12, apart), (end, was)):
        knees.key(tick, angle)


def make_room(sheet: GoalTracks, beat: Beat, routine: Routine, lead: str, start: float) -> float:
    """They get up, and go to the nearest clear spot, if they can't do it where they are. Returns when."""
    footwork, body, is_low = sheet.footwork, sheet.body, routine.get("low", False)
    is_big = is_low or routine.get("hands", 1) == 2
    if is_big and (footwork.leans_on or footwork.posture == "lie" or (is_low and not footwork.perch)):
        start = change_posture(footwork, start, "stand")
    if footwork.leans_on or not (footwork.posture == "stand" or is_low):
        return start
    points = STOOPING * body.scale if is_low else _swept(body, routine, lead)
    solids, station = sheet.scenery.obstacles, footwork.station

    def room_at(solids: Solids, points: Array) -> Array:
        """For points [..., P, 3], the least. Nobody stoops under a table or over it."""
        gaps = solids.clearance(points[..., :2]) if is_low else solids.distances(points).min(-1, initial=1)
        return gaps.min(axis=-1)

    now = points
    if footwork.perch:
        solids = solids.only([name != sheet.scenery.seat for name in solids.names])
        now = points[points[:, 1] < 0] + footwork.shift.last * [1, 1, 0]
    if room_at(solids, station * [1, 1, 0] + now @ about_z(station[2]).T) > ROOM_M / 2:
        return start
    (here, obstacles), width = setting_off(sheet), half_width(body)
    spots = here + _SHIFTS
    spots = spots[obstacles.clearance(spots) >= width]
    turned = points @ about_z(station[2] + _TURNS).swapaxes(1, 2)
    room = room_at(obstacles, np.insert(spots, 2, 0, axis=1)[:, None, None] + turned)
    costs = length(spots - here)[:, None] + 0.4 * np.abs(_TURNS) + 25 * np.maximum(ROOM_M - room, 0)
    for best in np.argsort(costs.min(axis=1))[: 4 * SPOTS_TRIED]:
        if route(obstacles, here, spots[best], width) is not None:
            heading = float(station[2] + _TURNS[costs[best].argmin()])
            return settling(footwork, start, arrive(sheet, beat, start, spots[best], heading, "a clear spot"))
    raise Refusal("there is no room to do that here")


def _swept(body: Body, routine: Routine, lead: str) -> Array:
    """[N, 3]: where the fingertips of someone standing go."""
    sides = {"lead": (lead,), "other": (OTHER[lead],), "both": tuple(SIGN)}
    placings = [
        palm_at(body, side, key[role])
        for key in routine["keys"]
        for role in sides.keys() & key.keys()
        for side in sides[role]
    ]
    return np.array(
        [each.wrist + 2 * each.turn @ each.pivot for each in placings if "wrist" not in (each.bone or "")]
    )
