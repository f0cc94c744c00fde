"""What the feet do on the spot: stamping, tapping, wiping them and rising on tiptoe; and a kick."""

import math

import numpy as np

from core.body.rotations import Y, Z, about_z, length
from core.body.skeleton import SIGN, Array
from core.motion.solve.legs.feet import rolled_ankle
from core.motion.tracks.goal_tracks import PELVIS, SHIFT, SPINE, TRUNK_COLUMNS, Glance, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import setting_off
from core.motion.verbs.feet.travel import arrive
from core.motion.verbs.places.outline import Outline, best_reachable, heading_of, is_indoors
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.things.hands import held
from core.motion.verbs.things.lifting import is_clear_of_things, radius_of, set_down
from core.program.schema import Beat
from core.world.things import Thing

TAP, TAP_TICKS, TAPS = math.radians(-26), 8, 5
ON_THE_TOES, RISING_TICKS, TIPTOE_TICKS = math.radians(38), 12, 24
KICK, ON_THE_FLOOR_M, STANDING_M = 0.42, 0.06, 0.3
"""The first is how far the ankle has swung when the toe lands, as a share of the leg."""
SKIDS_M = np.arange(0.05, 1.45, 0.05)
LEGGED = ("table", "chair", "desk", "bench")
Lift = tuple[float, float, float, float]
"""Ticks from the start; how far ahead and up the ankle is, as shares of the leg; and degrees of toes down."""

STAMP: tuple[Lift, ...] = ((4, 0, 0, 0), (13, 0.1, 0.26, 8), (15, 0.1, 0.27, 5), (19, 0, 0, 0))
SCRAPE: tuple[Lift, ...] = (
    (4, 0.04, 0.04, 0),
    (8, 0.14, 0.025, 0),
    (14, -0.2, 0.025, 0),
    (18, -0.05, 0.05, 0),
)


def foot(sheet: GoalTracks, beat: Beat, start: float) -> float:
    footwork, how = sheet.footwork, beat.arg("how")
    if not (footwork.perch and how in ("tap", "stamp") and not footwork.dangle.last.any()):
        start = change_posture(footwork, start, "stand")
    footwork.rest_until(start)
    if how == "tap":
        taps = max(round(sheet.lasting(beat, TAPS * TAP_TICKS) / TAP_TICKS), 1)
        for tick in start + TAP_TICKS * np.arange(taps):
            footwork.pitch["R"].key(tick + 0.6 * TAP_TICKS, TAP)
            footwork.pitch["R"].key(tick + TAP_TICKS, 0)
        sheet.trunk.append(_leaning(sheet, "L", start, end := start + taps * TAP_TICKS + 4, 0.3))
        return end
    if how == "tiptoe":
        return _tiptoe(sheet, start, sheet.lasting(beat, TIPTOE_TICKS))
    if how == "wipe":
        for side in "RL":
            again = tuple((tick + 14, ahead, up, pitch) for tick, ahead, up, pitch in SCRAPE[1:])
            start = _swing(sheet, side, start, (*SCRAPE, *again, (36, 0, 0, 0)))
        sheet.absent.append((start - 72, start))
        return start + 6
    lands = _swing(sheet, "R", start, STAMP, 0.35 if footwork.perch else 1)
    sheet.nods.append((lands, np.radians([9, 0, 0])))
    footwork.dip.hold(lands - 4)
    footwork.dip.key(lands + 1, 0.035 * sheet.body.leg * (not footwork.perch))
    footwork.dip.key(lands + 10, 0)
    sheet.hurry("stumble", lands - 6, lands + 2)
    return lands + 12


def _swing(sheet: GoalTracks, side: str, start: float, lifts: tuple[Lift, ...], size: float = 1.0) -> float:
    """One foot, with the weight on the other. Returns when it is down again."""
    footwork, curve = sheet.footwork, sheet.footwork.lifts[side]
    ahead = about_z(footwork.station[2]) @ -Y
    curve.hold(start)
    for tick, forward, up, pitch in lifts:
        offset = size * sheet.body.leg * (forward * ahead + up * Z)
        curve.key(start + tick, [*offset, 0, math.radians(pitch)])
    end = start + lifts[-1][0]
    sheet.trunk.append(_leaning(sheet, "L" if side == "R" else "R", start - 2, end + 8, 0.8))
    return end


def _leaning(sheet: GoalTracks, side: str, start: float, end: float, share: float) -> Phrase[Array]:
    """The hips go that share of the way over one foot."""
    goal = np.zeros(TRUNK_COLUMNS)
    goal[SHIFT] = SIGN[side] * share * sheet.body.stance, 0, -0.02 * sheet.body.leg * share
    goal[SPINE.start], goal[PELVIS.start] = np.radians([5, 2]) * share
    return Phrase(start, [(start + 8, goal), (end - 9, goal)], end)


def _tiptoe(sheet: GoalTracks, start: float, ticks: float) -> float:
    footwork, body = sheet.footwork, sheet.body
    up, down = start + RISING_TICKS + 3, start + RISING_TICKS + 3 + ticks
    goal, end = np.zeros(TRUNK_COLUMNS), down + RISING_TICKS
    rise = rolled_ankle(body, "L", np.array(ON_THE_TOES))[2] - body.joint("foot.L")[2]
    goal[SHIFT] = 0, body.joint("toe3-1.L")[1] - body.joint("root")[1] - 0.01, rise
    sheet.trunk.append(Phrase(start, [(up, goal), (down, goal)], end))
    for pitch in footwork.pitch.values():
        for tick, angle in ((up, ON_THE_TOES), (down, ON_THE_TOES), (end, 0)):
            pitch.key(tick, angle)
    return end + 2


def kick(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """The toe just meets it. A thing that can be picked up skids away over the floor."""
    scenery, body, footwork = sheet.scenery, sheet.body, sheet.footwork
    thing = scenery.thing(beat.args["target"])
    if thing.name in scenery.holding.values():
        start = set_down(sheet, beat, start, *held(sheet, thing.name), "floor")
    if scenery.holder(thing) or scenery.place(thing)[2] > ON_THE_FLOOR_M:
        raise Refusal(f"{thing.words} is not on the floor")
    if thing.name == scenery.seat and footwork.perch:
        start = change_posture(footwork, start, "stand")
    target, (here, obstacles), is_loose = (
        Outline.of(scenery, thing.name),
        setting_off(sheet),
        thing.role == "held",
    )
    (edges, out), toe = target.edges(), body.joint("foot.R") - body.spots["tip.R"].place
    edges = target.centre + min(thing.size[:2]) / 2 * out if is_loose else edges
    headings = heading_of(-out)
    spots = edges - about_z(headings) @ (body.joint("foot.R") * [1, 1, 0] - (KICK * body.leg + toe[1]) * Y)
    fits = is_indoors(scenery, spots) & (obstacles.clearance(spots) > STANDING_M * body.scale)
    fits &= obstacles.clearance(spots + 0.25 * out) > 0.15
    fits &= obstacles.clearance((spots + edges) / 2) > 0.17 * body.scale
    skids = _skids(sheet, thing, -out) if is_loose else np.zeros(len(spots))
    costs = (
        length(spots[:, :2] - here) + 0.3 * np.abs(np.sin((headings - footwork.station[2]) / 2)) - 2 * skids
    )
    costs -= 6 * length(edges - target.centre) * (thing.kind in LEGGED)
    best = best_reachable(sheet, spots, np.where(fits, costs, np.inf), f"near {thing.words}")
    tick = arrive(sheet, beat, start, spots[best, :2], float(headings[best]), thing.words) - 3
    # They may have stopped a little short, or long.
    ahead = float((footwork.last_plant("R") - edges[best])[:2] @ out[best, :2] - toe[1]) / body.leg
    up, on = (0.05, 0.12) if is_loose else (0.16, 0.0)
    back = ((5, -0.04, 0.04, 6), (11, -0.26, 0.15, 30), (16, ahead, up, -5 - 10 * (not is_loose)))
    lands = _swing(
        sheet, "R", tick, (*back, (18, ahead + on, up + on, -18), (26, 0.12, 0.08, 0), (32, 0, 0, 0))
    )
    sheet.hurry("stumble", tick + 9, tick + 20)
    sheet.glimpses.append(Glance(tick - 6, lands, tuple(edges[best] + 0.3 * Z), 0.7))
    if metres := float(skids[best]):
        lasts, rests = round(12 + 10 * metres), scenery.place(thing) - metres * out[best]
        hits = math.floor(tick + 15)
        scenery.hand_over(hits + lasts, thing, None, rests, scenery.turn(thing), flight=lasts, glides=True)
        lands = max(lands, hits + lasts - 6)
    return lands + 8


def _skids(sheet: GoalTracks, thing: Thing, ways: Array) -> Array:
    """[N]: how far it could go in each of these directions."""
    scenery = sheet.scenery
    spots = scenery.place(thing) + SKIDS_M[:, None, None] * ways
    is_free = (scenery.obstacles.clearance(spots) > radius_of(thing) + 0.03) & is_indoors(scenery, spots, 0.1)
    is_free &= is_clear_of_things(sheet, thing, spots.reshape(-1, 3), 0.0).reshape(is_free.shape)
    return np.asarray(np.cumprod(is_free, axis=0).sum(axis=0) * SKIDS_M[0])
