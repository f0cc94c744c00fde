"""Jumping from both feet: gather, push, a ballistic flight, land and recover."""

import math

import numpy as np

from core.body.skeleton import SIGN
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.footwork import Footstep
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.verbs.postures.postures import change_posture
from core.program.schema import Beat
from core.world.curves import TICKS_PER_S

GRAVITY = 9.81 / TICKS_PER_S**2
"""Metres a tick, a tick."""
GATHER_TICKS, RECOVER_TICKS = 11, 12
HEELS_UP = math.radians(30)
FURTHEST_LEAN = 0.25
"""How far the pelvis is ahead of the feet at take-off, and behind on landing, as a share of the leg."""


def jump(sheet: GoalTracks, beat: Beat, start: float) -> float:
    footwork, leg = sheet.footwork, sheet.body.leg
    start = change_posture(footwork, start, "stand")
    footwork.rest_until(start)
    height, distance = beat.arg("height"), beat.arg("distance")
    speed = math.sqrt(2 * GRAVITY * height)
    depth = leg * min(0.13 + 0.3 * height + 0.04 * distance, 0.34)
    drive = max(3.0, 1.7 * depth / speed)
    low = start + GATHER_TICKS
    off = low + drive
    down = off + 2 * speed / GRAVITY
    landed = down + drive
    end = max(landed + RECOVER_TICKS, start + sheet.lasting(beat, 0))

    origin = footwork.station
    ahead = np.array([math.sin(origin[2]), -math.cos(origin[2]), 0])
    footwork.station = origin + distance * ahead
    lean = min(0.22 * distance, FURTHEST_LEAN * leg)
    footwork.path.key(low, origin + 0.25 * lean * ahead)
    for tick in np.linspace(off, down, 4):
        footwork.path.key(tick, origin + (lean + (distance - 2 * lean) * (tick - off) / (down - off)) * ahead)
    footwork.path.key(landed + 3, footwork.station)

    footwork.air.hold(off)
    for tick in np.linspace(0, down - off, 25)[1:]:
        footwork.air.key(off + tick, max(speed * tick - GRAVITY * tick**2 / 2, 0))
    for side in SIGN:
        plant, tuck = footwork.plant(side, footwork.station), leg * (0.2 * height + 0.05 * distance)
        footwork.steps[side].append(Footstep(off, down, plant, tuck, 0.55, (0.3, 0.3)))
        pitch = footwork.pitch[side]
        pitch.hold(low + 0.3 * drive)
        pitch.key(off, HEELS_UP)
        pitch.key(off + 2, 1.25 * HEELS_UP)
        pitch.key(down, 0.6 * HEELS_UP * (1 - lean / (FURTHEST_LEAN * leg)))
        pitch.key(down + 2, 0)

    effort, sink = depth / (0.3 * leg), 0.7 * lean**2 / leg
    for tick, back, drop, fold in (
        (low, 0.2 * depth, depth, effort),
        (off, 0, sink, 0.1 + lean / leg),
        (down, 0, sink, 0.15 + 0.5 * lean / leg),
        (landed, 0.2 * depth, 0.9 * depth, 0.8 * effort),
        (landed + RECOVER_TICKS, 0, 0, 0),
    ):
        footwork.shift.key(tick, (0, back, -drop))
        footwork.pelvis.key(tick, (math.radians(24) * fold, 0, 0))
        footwork.spine.key(tick, (math.radians(14) * fold, 0, 0))
        footwork.head.key(tick, (math.radians(-22) * fold, 0, 0))
    for tick, arms in (
        (low - 1, Angles(forward=-42 * effort, out=14, elbow=25)),
        (off + 2.5, Angles(forward=25 + 50 * effort, out=18, elbow=55)),
        (landed + 1, Angles(forward=38, out=20, elbow=45)),
        (landed + RECOVER_TICKS, None),
    ):
        footwork.put_arms(tick, arms, arms)
    return end
