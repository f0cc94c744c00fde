"""Standing on one leg, changing it, and moving the free foot."""

import math
from collections.abc import Mapping

import numpy as np

from core.body.rotations import about_z, length, wrap
from core.body.skeleton import SIGN, Array
from core.motion.base.situation import Situation
from core.motion.tracks.base_tracks import HIPS, attitude
from core.motion.tracks.figures import FIGURES, drawn, drawn_ticks
from core.motion.tracks.footwork import OTHER, TOE_OUT, Footwork
from core.world.curves import TICKS_PER_S

STEP_TICKS, STEP_HEIGHT_M = 10, 0.018
STEP_ROOM_M = 0.16
WORTH_A_STEP_M = 0.03
FURTHEST_M = 0.2
"""A foot that is further than this from its usual place was left there in mid-stride."""
IN_COMPANY = 0.7
"""Those who talk change legs sooner than those who only wait."""


def resume_feet(footwork: Footwork, feet: Mapping[str, tuple[float, ...]]) -> None:
    for side, offset in feet.items():
        footwork.first_plants[side] = footwork.first_plants[side] + offset


def feet_at(footwork: Footwork, tick: float) -> dict[str, tuple[float, ...]]:
    """How far each planted foot then is from its usual place."""
    station, found = footwork.path.at(np.array([tick]))[0], {}
    for side in SIGN:
        steps = [step for step in footwork.steps[side] if step.lift < tick]
        x, y, turn = (steps[-1].plant if steps else footwork.first_plants[side]) - footwork.plant(
            side, station
        )
        offset = np.array([x, y, 0]) @ about_z(station[2]) + [0, 0, wrap(turn)]
        if np.abs(offset).max() > 1e-4 and length(offset[:2]) < FURTHEST_M and abs(offset[2]) < 0.5:
            found[side] = tuple(offset.tolist())
    return found


def stand(now: Situation) -> None:
    sheet, manner, fitted = now.sheet, now.manner, FIGURES["stance"]
    footwork, rng = sheet.footwork, sheet.random("stance")

    def stay() -> float:
        return (
            IN_COMPANY
            * fitted["between_shifts_s"]
            * TICKS_PER_S
            * rng.uniform(0.4, 1.6)
            / max(manner.restless, 0.2)
        )

    leg, due = now.was.leg or rng.choice(list(SIGN)).item(), now.due("leg", stay() * rng.random())
    if now.is_new and now.standing.all() and not now.trunk_busy.any():
        for side in SIGN:
            footwork.first_plants[side] = _plant(now, side, side != leg, rng)
    sheet.base.stance.first = sheet.base.stance.last = _over(now, leg, 0)
    now.keep(-np.inf, "leg", leg, due)
    # A foot that stepped out would lower the hips into whatever they lean on.
    is_upright = footwork.leaning.at(now.ticks) == 0
    for start, end in now.windows(now.standing & is_upright & ~now.trunk_busy & ~now.still):
        # After a walk the feet are side by side, and soon find an easier stance.
        if arrives := start > 0 and bool(now.legs_busy[now.ticks < start].any()):
            sheet.base.stance.go(start - STEP_TICKS, STEP_TICKS, _over(now, leg, start))
        tick = max(start + 8, 2) if arrives else max(due, start, rng.uniform(2, 14))
        while (
            tick + (takes := drawn_ticks(fitted["shift_s"], rng.uniform(0.4, 0.8)) / manner.tempo**0.5) < end
            and tick < now.ends
        ):
            leg = leg if arrives else OTHER[leg]
            lift, plant = tick + 0.7 * takes * (not arrives), _plant(now, OTHER[leg], True, rng)
            if end == np.inf and lift + STEP_TICKS + 2 < now.ends and _may_step(now, OTHER[leg], plant, lift):
                footwork.support.hold(lift - 4)
                footwork.shuffle(OTHER[leg], lift, lift + STEP_TICKS, plant, STEP_HEIGHT_M)
                footwork.support.key(lift + STEP_TICKS / 2, 0.3 * SIGN[leg])
                footwork.support.key(lift + 2 * STEP_TICKS, 0)
            sheet.base.stance.go(tick, takes, _over(now, leg, lift + STEP_TICKS))
            due, arrives = tick + stay(), False
            now.keep(tick + takes / 3, "leg", leg, due)
            tick = max(due, lift + 2 * STEP_TICKS)


def _over(now: Situation, leg: str, tick: float) -> Array:
    """The hips go out over that leg and tip, and the chest tips back the other way."""
    fitted, amount = FIGURES["stance"], now.manner.on_one_leg
    pelvis, chest = (drawn(fitted[f"{part}_tilt_deg"], 0.53) for part in ("pelvis", "chest"))
    chest *= not now.is_alone
    pose = attitude(
        leg, pelvis=(0, 0, amount * pelvis), chest=(0, 0, amount * chest), head=(0, 0, 0.4 * amount * chest)
    )
    middle = np.sum([(0, 0, 0), *feet_at(now.sheet.footwork, tick).values()], axis=0)[:2] / 2
    pose[HIPS] = middle
    pose[HIPS.start] += SIGN[leg] * amount * drawn(fitted["hip_shift"], 0.5) * now.sheet.body.leg
    return pose + now.manner.carriage * (not now.is_alone)


def _plant(now: Situation, side: str, is_free: bool, rng: np.random.Generator) -> Array:
    """The free foot goes out, ahead and turned out. The other stays nearly under its hip."""
    fitted, footwork, body = FIGURES["stance"], now.sheet.footwork, now.sheet.body
    usual = footwork.plant(side, np.zeros(3))
    wider = max(
        drawn(fitted["feet_apart"], rng.uniform(0.4, 0.8)) * now.manner.feet_apart * body.leg
        - 2 * abs(usual[0]),
        0,
    )
    ahead = drawn(fitted["free_foot_ahead"], rng.uniform(0.55, 0.9)) * body.leg * is_free
    out = math.radians(drawn(fitted["toe_out_deg"], rng.random()) + 5 * is_free) - TOE_OUT
    shift = about_z(footwork.station[2]) @ [SIGN[side] * wider * (0.65 if is_free else 0.35), -ahead, 0]
    plant = footwork.plant(side, footwork.station) + shift + [0, 0, SIGN[side] * max(out, 0)]
    has_room = now.sheet.scenery.obstacles.clearance(plant[:2]) > STEP_ROOM_M
    return plant if has_room and not now.is_alone else footwork.plant(side, footwork.station)


def _may_step(now: Situation, side: str, plant: Array, lift: float) -> bool:
    footwork = now.sheet.footwork
    last = footwork.steps[side][-1].plant if footwork.steps[side] else footwork.first_plants[side]
    is_worth_it = length((plant - last)[:2]) > WORTH_A_STEP_M * now.sheet.body.scale
    return bool(is_worth_it and now.manner.restless > 0.3 and lift - 4 > footwork.free_at)
