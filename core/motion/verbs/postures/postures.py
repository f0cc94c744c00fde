"""Going down to the floor and getting up. Sitting is reached through a crouch, and lying through sitting."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from core.body.body import Body
from core.body.rotations import Y, about_x, about_z
from core.body.skeleton import SIGN
from core.motion.solve.legs.feet import rolled_ankle
from core.motion.tracks.arm_goals import Aim, Angles, Touch
from core.motion.tracks.footwork import Footstep, Footwork
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.verbs.postures.held_poses import leave_pose
from core.motion.verbs.postures.seat_fit import edge_along, rise
from core.program.schema import Beat

HOLD_TICKS = 24
ABOVE = {"crouch": "stand", "kneel": "stand", "sit": "crouch", "lie": "sit", "prone": "crouch"}
TICKS = {"crouch": 22, "kneel": 36, "sit": 36, "lie": 26, "prone": 52}
"""From the posture above, and back to it."""
STRAIGHTEN_TICKS = 18
PALMS = 0.4, 0.3
"""Of someone face down: how far outside the shoulders, and ahead of them, as shares of the arm."""
PASSING = 0.85
"""A posture that is only passed through takes this share of its time."""

KNEE_ABOVE_FLOOR_M = 0.055
SLENDER_TRUNK = 3.6
"""Its length over the radius of the pelvis."""
KNEELING_FOOT = math.radians(78)
LYING_FOOT, SEATED_FOOT = math.radians(-58), math.radians(-42)
# As shares of the leg's length.
KNEEL_AHEAD, KNEEL_BEHIND = 0.46, 0.7
SEAT_BEHIND, SEATED_HEELS_AHEAD = 0.66, 0.345
FOLDING = 0.56
"""The share of sitting down that it takes to reach the floor. Then the legs slide out of the arms' way."""

OVER_KNEES = Angles(forward=82, out=6, twist=-16, elbow=52, roll=-10, flex=24)
REACHING_OUT = Angles(forward=98, out=14, twist=-25, elbow=28, roll=-35, flex=10)
BALANCING = Angles(forward=82, out=20, twist=-25, elbow=28, roll=-35, flex=10)
REACHING_BACK = Angles(forward=-8, out=36, elbow=20, roll=-30, flex=-15)
LYING_BESIDE = Angles(forward=-7, out=22, twist=-25, elbow=10, roll=-50)


@dataclass(frozen=True)
class Shape:
    """Where the pelvis goes, in metres, and how far each part nods, in degrees."""

    back: float = 0
    drop: float = 0
    pelvis: float = 0
    spine: float = 0
    head: float = 0
    knees_out: float = 0


def posture(sheet: GoalTracks, beat: Beat, start: float) -> float:
    footwork = sheet.footwork
    there = max(change_posture(footwork, start, beat.verb), start + 1)
    if beat.verb == "stand" or beat.arg("stay"):
        return max(there, start + sheet.lasting(beat, 0))
    rising = route_ticks(beat.verb, "stand")
    hold = max(sheet.lasting(beat, there - start + HOLD_TICKS + rising) - (there - start) - rising, 4)
    return change_posture(footwork, there + hold, "stand")


def _route(first: str, last: str) -> list[tuple[str, str, float]]:
    """Each change of posture on the way, and its ticks."""

    def ladder(name: str) -> list[str]:
        return [name, *ladder(ABOVE[name])] if name in ABOVE else [name]

    up, down = ladder(first), ladder(last)
    meet = next(name for name in up if name in down)
    stops = up[: up.index(meet)] + down[down.index(meet) :: -1]
    haste = PASSING if len(stops) > 2 and "kneel" not in stops else 1
    return [(a, b, haste * TICKS[b if ABOVE.get(b) == a else a]) for a, b in pairwise(stops)]


def route_ticks(first: str, last: str) -> float:
    return sum(ticks for _, _, ticks in _route(first, last))


def change_posture(footwork: Footwork, tick: float, wanted: str) -> float:
    """Write the way from the present posture to `wanted`, and return when it is reached."""
    tick = leave_pose(footwork, tick)
    if footwork.perch:
        clear_m = footwork.perch.fit.turning_m
        tick = edge_along(footwork, rise(footwork, tick) - 2, clear_m)
    if footwork.leans_on:
        tick = _straighten(footwork, tick)
    # Only a fall leaves someone face down, and to everything else that is lying.
    is_prone = footwork.posture == "lie" and footwork.pelvis.last[0] > 0
    for before, after, ticks in _route("prone" if is_prone else footwork.posture, wanted):
        footwork.rest_until(tick)
        if "prone" in (before, after):
            _push_up(footwork, tick, ticks, going_down=after == "prone")
        elif "kneel" in (before, after):
            (_kneel if after == "kneel" else _rise_from_knee)(footwork, tick, ticks)
        elif "lie" in (before, after):
            _roll(footwork, tick, ticks, going_down=after == "lie")
        elif "sit" in (before, after):
            _fold_between(footwork, tick, ticks, going_down=after == "sit")
        footwork.postures.append((tick + ticks / 2, "lie" if after == "prone" else after))
        tick += ticks
        take_shape(footwork, tick, shape_of(footwork.body, after))
        footwork.down.key(tick, after != "stand")
        footwork.seated.key(tick, after in ("sit", "lie"))
        footwork.lying.key(tick, after in ("lie", "prone"))
        footwork.put_arms(tick, *_arms(footwork, after, passing=after != wanted))
    return tick


def take_shape(footwork: Footwork, tick: float, shape: Shape) -> None:
    footwork.shift.key(tick, (0, shape.back, -shape.drop))
    footwork.knees_out.key(tick, math.radians(shape.knees_out))
    for curve, nod in (
        (footwork.pelvis, shape.pelvis),
        (footwork.spine, shape.spine),
        (footwork.head, shape.head),
    ):
        curve.key(tick, (math.radians(nod), 0, 0))


def shape_of(body: Body, name: str) -> Shape:
    thigh, shin = body.span("upperleg01.L", "lowerleg01.L"), body.span("lowerleg01.L", "foot.L")
    seat = body.joint("root")[2] - body.capsules["pelvis"].radius
    match name:
        case "crouch":
            knee_ahead, hip_back = math.radians(33), math.radians(92)
            back = thigh * math.sin(hip_back) - shin * math.sin(knee_ahead)
            drop = body.leg - thigh * math.cos(hip_back) - shin * math.cos(knee_ahead)
            return Shape(back, drop, pelvis=20, spine=24, head=-32, knees_out=10)
        case "kneel":
            ankle = rolled_ankle(body, "R", np.array(KNEELING_FOOT)) + body.joint("foot.R") * [0, 1, 0]
            knee = KNEE_ABOVE_FLOOR_M * body.scale
            back = KNEEL_BEHIND * body.leg + ankle[1] - math.sqrt(shin**2 - (ankle[2] - knee) ** 2)
            return Shape(back - 0.02 * body.leg, body.joint("upperleg01.L")[2] - knee - thigh, 4, 8, -6)
        case "sit":
            # A short, deep trunk would topple if it leant back as far.
            slender = body.span("root", "neck01") / body.capsules["pelvis"].radius / SLENDER_TRUNK
            back = 35 * min(slender, 1) ** 3
            return Shape(SEAT_BEHIND * body.leg, seat, -back, spine=18.5 + back / 2, head=-1, knees_out=14)
        case "lie":
            hips, chest = (
                body.capsules[part].ends[0] + [0, body.capsules[part].radius, 0]
                for part in ("pelvis", "chest")
            )
            flat = math.degrees(math.atan2(chest[1] - hips[1], chest[2] - hips[2])) - 90
            return Shape(SEAT_BEHIND * body.leg + 0.04 * body.scale, seat, flat, 0, -16, knees_out=8)
        case "prone":
            front = max(
                body.capsules[part].radius - body.capsules[part].ends[0, 1] for part in ("pelvis", "belly")
            )
            rise = front + body.joint("upperleg01.L")[1] - body.capsules["thigh.L"].radius
            return on_knees(body, math.degrees(math.acos(rise / thigh)), pelvis=84, spine=-15, head=-26)
    return Shape()


def on_knees(body: Body, thigh_deg: float, pelvis: float, spine: float, head: float) -> Shape:
    """With both knees down and the toes tucked under. The thighs lean so far forward of upright."""
    thigh, shin = body.span("upperleg01.L", "lowerleg01.L"), body.span("lowerleg01.L", "foot.L")
    _, back, up = rolled_ankle(body, "L", np.array(KNEELING_FOOT)) + body.joint("foot.L") * [0, 1, 0]
    knee, angle = body.capsules["thigh.L"].radius, math.radians(thigh_deg)
    back -= math.sqrt(shin**2 - (up - knee) ** 2) + thigh * math.sin(angle)
    _, behind, below = about_x(math.radians(pelvis)) @ (body.joint("upperleg01.L") - body.joint("root"))
    return Shape(
        back - behind, body.joint("root")[2] + below - knee - thigh * math.cos(angle), pelvis, spine, head
    )


def palms_down(footwork: Footwork, shape: Shape) -> tuple[Touch, Touch]:
    """On the floor, ahead of the shoulders of a level trunk. The left is first."""
    body, station = footwork.body, footwork.station
    x, y = body.joint("upperarm01.L")[0] + PALMS[0] * body.arm, shape.back - body.span("root", "neck01")
    left, right = (
        Touch(
            None,
            tuple(about_z(station[2]) @ [side * x, y - PALMS[1] * body.arm, 0.008] + station * [1, 1, 0]),
            (0, 0, 1),
            "up",
            "out",
        )
        for side in SIGN.values()
    )
    return left, right


def lying_heels_m(body: Body) -> float:
    """How far ahead of the station the feet of someone on their back are."""
    return float(
        0.985 * body.leg - shape_of(body, "lie").back + rolled_ankle(body, "L", np.array(LYING_FOOT))[1]
    )


def _arms(footwork: Footwork, name: str, passing: bool) -> tuple[Aim | None, Aim | None]:
    """Kneeling or seated, one hand rests on a thigh. Seated, the other props the body from behind."""
    body = footwork.body
    thigh = body.capsules["thigh.L"]

    def on_thigh(share: float, above_m: float) -> Touch:
        along = thigh.ends[0] + share * (thigh.ends[1] - thigh.ends[0])
        return Touch(thigh.bone, tuple(along - (thigh.radius + above_m) * Y), tuple(-Y), "forward")

    match name:
        case "crouch":
            return (REACHING_OUT, REACHING_BACK) if passing else (OVER_KNEES, OVER_KNEES)
        case "kneel":
            return on_thigh(1, 0.012), None
        case "sit":
            offset = [-0.33 * body.scale, shape_of(body, "sit").back + 0.1 * body.scale, 0.008]
            floor = about_z(footwork.station[2]) @ offset + footwork.station * [1, 1, 0]
            return BALANCING if passing else on_thigh(0.95, 0.02), Touch(None, tuple(floor), (0, 0, 1))
        case "lie":
            return LYING_BESIDE, LYING_BESIDE
        case "prone":
            return palms_down(footwork, shape_of(body, "prone"))
    return None, None


def _fold_between(footwork: Footwork, tick: float, ticks: float, going_down: bool) -> None:
    """Between a crouch and the floor the trunk stays forward over the feet for as long as it can."""
    crouch, seat = shape_of(footwork.body, "crouch"), shape_of(footwork.body, "sit")
    landed = tick + ticks * (FOLDING if going_down else 1 - FOLDING)
    middle = landed + ticks * FOLDING * (-0.45 if going_down else 0.45)
    back, drop = (0.3 * crouch.back + 0.7 * seat.back), (0.3 * crouch.drop + 0.7 * seat.drop)
    halfway = Shape(back, drop, pelvis=-22, spine=38, head=-12, knees_out=14)
    for at, shape in sorted([(middle, halfway), (landed, replace(seat, spine=39))], key=lambda pair: pair[0]):
        take_shape(footwork, at, shape)
        footwork.seated.key(at, at == landed)
    footwork.put_arms(landed, *_arms(footwork, "sit", passing=True))
    heels = (SEATED_HEELS_AHEAD * footwork.body.leg, SEATED_FOOT) if going_down else (0, 0)
    _slide_legs(footwork, landed if going_down else tick, ticks * (1 - FOLDING), *heels)


def _slide_legs(footwork: Footwork, tick: float, ticks: float, ahead: float, pitch: float) -> None:
    for side, delay in (("R", 0.0), ("L", 0.2)):
        lift, land = tick + ticks * delay, tick + ticks * (delay + 0.8)
        plant = footwork.plant(side, footwork.station, ahead=ahead)
        footwork.steps[side].append(Footstep(lift, land, plant, 0.02 * footwork.body.scale))
        footwork.pitch[side].hold(lift)
        footwork.pitch[side].key(land, pitch)


def _roll(footwork: Footwork, tick: float, ticks: float, going_down: bool) -> None:
    """Between sitting and lying."""
    body = footwork.body
    heels = (lying_heels_m(body), LYING_FOOT) if going_down else (SEATED_HEELS_AHEAD * body.leg, SEATED_FOOT)
    _slide_legs(footwork, tick + 0.1 * ticks, 0.8 * ticks, *heels)
    # The spine rolls down, and up, with the chin tucked in.
    footwork.spine.key(tick + ticks / 2, (math.radians(34), 0, 0))
    footwork.head.key(tick + ticks / 2, (math.radians(16), 0, 0))
    prop = Angles(forward=-10, out=40, twist=-15, elbow=70, roll=-50)
    footwork.put_arms(tick + ticks / 2, prop, prop)


def _push_up(footwork: Footwork, tick: float, ticks: float, going_down: bool) -> None:
    """From face down to the hands and knees, and back over the feet. Going down is only ever resumed."""
    body = footwork.body
    if not going_down:
        take_shape(footwork, tick + 0.17 * ticks, on_knees(body, 66, pelvis=77, spine=-14, head=-20))
        take_shape(footwork, tick + 0.3 * ticks, on_knees(body, 45, pelvis=70, spine=0, head=-15))
        footwork.put_arms(tick + 0.28 * ticks, *(keys[-1][1] for keys in footwork.arms.values()))
        take_shape(footwork, tick + 0.45 * ticks, on_knees(body, 12, pelvis=55, spine=12, head=-20))
        take_shape(footwork, tick + 0.62 * ticks, on_knees(body, -22, pelvis=38, spine=22, head=-25))
        footwork.put_arms(tick + 0.62 * ticks, OVER_KNEES, OVER_KNEES)
        footwork.lying.key(tick + 0.2 * ticks, 0)
    for pitch in footwork.pitch.values():
        pitch.hold(tick + 0.62 * ticks)
        pitch.key(tick + ticks, KNEELING_FOOT * going_down)


def _straighten(footwork: Footwork, tick: float) -> float:
    """Off a wall or a table."""
    footwork.rest_until(tick)
    lean, end = footwork.leans[-1], tick + STRAIGHTEN_TICKS
    footwork.leans[-1] = replace(lean, end=end)
    take_shape(footwork, end, Shape())
    footwork.leaning.key(end, 0)
    footwork.put_arms(tick + 0.5 * STRAIGHTEN_TICKS, *lean.lifted)
    footwork.put_arms(end + 4, None, None)
    return end


def _kneel(footwork: Footwork, tick: float, ticks: float) -> None:
    """The left foot steps ahead, the right one back on to its toes, and that knee comes down."""
    body, station, low = footwork.body, footwork.station, shape_of(footwork.body, "kneel")
    ahead = footwork.plant("L", station, ahead=KNEEL_AHEAD * body.leg)
    behind = footwork.plant("R", station, ahead=-KNEEL_BEHIND * body.leg) * [1, 1, 0] + [0, 0, station[2]]
    footwork.shuffle("L", tick + 0.06 * ticks, tick + 0.32 * ticks, ahead, height=0.04)
    footwork.steps["R"].append(Footstep(tick + 0.38 * ticks, tick + 0.68 * ticks, behind, 0.03 * body.scale))
    footwork.pitch["R"].hold(tick + 0.28 * ticks)
    footwork.pitch["R"].key(tick + 0.68 * ticks, math.radians(58))
    footwork.pitch["R"].key(tick + ticks, KNEELING_FOOT)
    footwork.support.key(tick + 0.55 * ticks, SIGN["L"])
    footwork.support.key(tick + ticks, 0)
    take_shape(footwork, tick + 0.34 * ticks, Shape(-0.24 * body.leg, 0.1 * low.drop, 6, 4, 6))
    take_shape(footwork, tick + 0.66 * ticks, Shape(-0.17 * body.leg, 0.55 * low.drop, 18, 10, -8))


def _rise_from_knee(footwork: Footwork, tick: float, ticks: float) -> None:
    body, station, low = footwork.body, footwork.station, shape_of(footwork.body, "kneel")
    footwork.steps["R"].append(
        Footstep(tick + 0.34 * ticks, tick + 0.62 * ticks, footwork.plant("R", station), 0.03 * body.scale)
    )
    footwork.pitch["R"].key(tick + 0.34 * ticks, math.radians(58))
    footwork.pitch["R"].key(tick + 0.7 * ticks, 0)
    footwork.support.key(tick + 0.45 * ticks, SIGN["L"])
    footwork.shuffle("L", tick + 0.68 * ticks, tick + 0.93 * ticks, footwork.plant("L", station), height=0.04)
    footwork.support.key(tick + ticks, 0)
    take_shape(footwork, tick + 0.34 * ticks, Shape(-0.19 * body.leg, 0.55 * low.drop, 22, 14, -16))
    take_shape(footwork, tick + 0.64 * ticks, Shape(-0.22 * body.leg, 0.1 * low.drop, 6, 4, -2))
