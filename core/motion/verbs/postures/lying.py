"""Lying on the back along a bed, a sofa or a bench, with the head at its right-hand end."""

from dataclasses import replace

import numpy as np

from core.body.body import Body
from core.body.rotations import Y
from core.body.skeleton import SIGN
from core.motion.tracks.arm_goals import Touch
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.held_pose import LIE
from core.motion.tracks.world_view import Refusal, WorldView
from core.motion.verbs.postures import seats
from core.motion.verbs.postures.held_poses import leave_pose, take_pose
from core.motion.verbs.postures.seat_fit import on_thigh
from core.motion.verbs.postures.sitter import Sitter, between
from core.motion.verbs.things.freeing import free_hand
from core.motion.verbs.things.hands import bring_both_out
from core.program.schema import Beat
from core.world.seats import can_be_lain_on
from core.world.solids import HEADBOARD_M
from core.world.things import Thing

LYING_TICKS = 66
ABOVE_THE_HEAD_M, PILLOW_M, CUSHION_M, BELOW_THE_FEET_M = 0.07, 0.085, 0.04, 0.16
FURTHEST_IN_M, ARM_ROOM_M, SLIDES_FROM_M = 0.78, 0.13, 0.45
RECLINES = np.arange(-92, -50, 2)
CURL, CHIN = 12, 14
"""Of the spine and the neck, in degrees."""


def lie_on(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, footwork = sheet.scenery, sheet.footwork
    seat = scenery.thing(beat.args["target"])
    if scenery.seat == seat.name and footwork.pose and footwork.pose.name == LIE:
        return start + max(sheet.lasting(beat, 0), 1)
    _require_free(scenery, seat)
    tick, along = bring_both_out(sheet, leave_pose(footwork, start)), hips_along(sheet.body, seat)
    if seat.kind != "bed" and "L" in scenery.holding:
        # That arm lies along the backrest, where it has no room to hold anything.
        tick = free_hand(sheet, beat, tick, "L")
    for place in np.linspace(-0.5, 0.5, 5) * seat.seat[0]:
        tick = seats.clear_place(sheet, beat, tick, seat, place)
    nearest = min(seats.free_places(scenery, seat), key=lambda x: abs(x - along))
    if not (footwork.perch and scenery.seat == seat.name):
        tick = seats.take_seat(sheet, beat, tick, seat, seats.perch_on(scenery, seat, nearest)) - 4
    elif abs(nearest - scenery.along_seat) > SLIDES_FROM_M:
        tick = seats.slide_along(sheet, tick, seat, nearest - scenery.along_seat) + 6
    return max(lie_back(sheet, tick), start + sheet.lasting(beat, 0))


def _require_free(scenery: WorldView, seat: Thing) -> None:
    if not can_be_lain_on(seat):
        raise Refusal(f"{seat.words} is too small to lie on" if seat.seat_m else f"{seat.words} is not a bed")
    for who, other in scenery.world.people.items():
        if who != scenery.who and other.support == seat.name and (other.posture == LIE or seat.kind != "bed"):
            raise Refusal(f"{other.name or 'someone'} is on {seat.words}")


def _ends(seat: Thing) -> tuple[float, float]:
    """Of the length that is lain along."""
    half = (seat.size[0] if seat.kind == "bed" else seat.seat[0]) / 2
    return -half + 2 * HEADBOARD_M * (seat.kind == "bed"), half


def hips_along(body: Body, seat: Thing) -> float:
    return float(_ends(seat)[0] + ABOVE_THE_HEAD_M + body.height - body.joint("upperleg01.L")[2])


def lie_back(sheet: GoalTracks, tick: float) -> float:
    """From sitting on its edge: the feet come up and swing round, and the back rolls down."""
    scenery, body, sitter = sheet.scenery, sheet.body, Sitter(sheet)
    seat = scenery.thing(scenery.seat or "")
    top, deep = seat.position[2] + (seat.seat_m or 0), seat.seat[1]
    # The middle of a bed leaves its edge for a visitor to sit on.
    inward = min(FURTHEST_IN_M - deep / 2, deep / 2 - body.joint("upperarm01.L")[0] - ARM_ROOM_M * body.scale)
    along = hips_along(body, seat)
    hips = sitter.own(scenery.beside(seat, along, min(inward, 0), (seat.seat_m or 0) + body.seat_m))
    room = _ends(seat)[1] - along - BELOW_THE_FEET_M * body.scale
    ahead, tucked = (
        np.clip(room, 0.5 * body.leg, 0.94 * body.leg),
        np.clip(room, 0.62 * body.leg, 0.74 * body.leg),
    )

    flat = [sitter.trunk(1, hips, pelvis, CURL, CHIN, 90) for pelvis in RECLINES]
    posed = sitter.posed(flat)
    lowest = {
        name: posed.capsule(name)[..., 2].min(axis=1) - body.capsules[name].radius - top
        for name in ("ribs", "chest", "head")
    }
    is_borne = lowest["head"] > (PILLOW_M if seat.kind == "bed" else CUSHION_M)
    last = flat[int(np.argmax(is_borne & (lowest["ribs"] > -0.005) & (lowest["chest"] > 0)))]
    thighs, over = (_over_the_thigh(body, "L"), _over_the_thigh(body, "R")), top + 0.17 * body.scale
    slid = [sitter.hips + share * (hips - sitter.hips) for share in (0, 0.35, 0.9)]
    raised = sitter.legs(sitter.trunk(0.32, slid[0], -22, 26, 0, 18), 0.74 * body.leg, 0.8 * over)
    way = [
        replace(between(sitter.rest, raised, 0.03, 0.12), arms=thighs),
        raised,
        replace(sitter.legs(sitter.trunk(0.48, slid[1], -30, 30, 4, 50), tucked, over), arms=thighs),
        replace(
            sitter.legs(sitter.trunk(0.66, slid[2], -42, 32, 8, 86), tucked, top + 0.03, True), lying=0.2
        ),
        replace(
            sitter.legs(last, ahead, top, True), arms=(_on_belly(body, "L"), _on_belly(body, "R")), lying=1
        ),
    ]
    return take_pose(sheet.footwork, tick, LIE, way, LYING_TICKS * np.sqrt(body.scale))


def _over_the_thigh(body: Body, side: str) -> Touch:
    resting = on_thigh(body, side)
    return replace(
        resting, place=tuple(resting.place + body.scale * np.array([SIGN[side] * 0.04, -0.04, 0.05]))
    )


def _on_belly(body: Body, side: str) -> Touch:
    spot = body.spots["belly"]
    offset = np.array([SIGN[side] * 0.1, 0, 0]) * body.scale - 0.01 * Y
    return Touch(spot.bone, tuple(spot.place + offset), tuple(-Y), "down_across", "down")
