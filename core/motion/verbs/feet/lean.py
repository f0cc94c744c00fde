"""Leaning back against a wall, a counter or a table, or forward with the hands on its top. It lasts."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from core.base.errors import unknown
from core.body.collision import LEGS, TRUNK
from core.body.rotations import X, Y, Z, about_z, dot, length, unit
from core.body.skeleton import SIGN, Array
from core.motion.solve.mannequin import Mannequin
from core.motion.tracks.arm_goals import Angles, Touch
from core.motion.tracks.footwork import Footwork, Leaning
from core.motion.tracks.goal_tracks import SHIFT, GoalTracks
from core.motion.tracks.world_view import Refusal, WorldView
from core.motion.verbs.feet.travel import arrive, half_width
from core.motion.verbs.postures.postures import Shape, take_shape
from core.program.schema import Beat
from core.world.solids import Solids, has_room
from core.world.things import key

SETTLE_TICKS = 22
FEET_OUT, FEET_SHORT = 0.47, 0.4
"""From the edge to the ankles, as shares of the leg: with the back to it, and facing it."""
LOWEST = 0.75
"""As a share of the leg. The hips pass over anything lower."""
AGAINST = Shape(pelvis=-5, spine=7, head=-2)
OVER = [Shape(-0.02, 0, 0.6 * degrees, 0.4 * degrees, -0.8 * degrees) for degrees in range(6, 52, 4)]
PRESSING_M, INSET_M, CLEAR_OF_THINGS_M = 0.003, 0.07, 0.14
OVER_THE_EDGE = Angles(forward=-14, out=24, elbow=100, roll=-50)
CELL_M, FURTHEST_M, TRIES = 0.12, 7.0, 5
FACING_AWAY_M = 1.3
"""They walk this much further for each radian less that they would face away from the others."""
FLAT_SIDED = ("wall", "shelf", "fridge", "wardrobe", "filing_cabinet")
Fit = tuple[Shape, list[Touch | None]]
"""The trunk's shape, and where the left palm and the right rest."""


def lean(sheet: GoalTracks, beat: Beat, start: float) -> float:
    name, footwork = _support(sheet, beat.arg("on")), sheet.footwork
    if footwork.leans_on == name:
        return start + max(sheet.lasting(beat, 0), 1)
    what = f"the {name.replace('_', ' ')}"
    places = (each for each in islice(_places(sheet, name), 3 * TRIES) if _fit(sheet, each, name))
    for x, y, heading in islice(places, TRIES):
        try:
            tick = arrive(sheet, beat, start, np.array([x, y]), heading, what)
        except Refusal:
            continue
        end = settle_against(sheet, max(tick - 3, start), name)
        return max(end or tick, start + sheet.lasting(beat, 0))
    solids = _solids(sheet, name)
    if (solids.centres + solids.halves)[:, 2].max() < LOWEST * sheet.body.leg:
        raise Refusal(f"{what} is too low to lean on")
    raise Refusal(f"there is no room to lean on {what}")


def settle_against(sheet: GoalTracks, tick: float, name: str) -> float | None:
    """From standing by it. None if it is out of reach, as after the set has been changed."""
    footwork = sheet.footwork
    if (found := _fit(sheet, footwork.station, name)) is None:
        return None
    (shape, palms), end = found, tick + SETTLE_TICKS
    footwork.rest_until(tick)
    take_shape(footwork, end, shape)
    footwork.leaning.key(end - 6, 1)
    lifted = [palm and OVER_THE_EDGE for palm in palms]
    footwork.put_arms(tick + 0.55 * SETTLE_TICKS, *lifted)
    footwork.put_arms(end + 2, *palms)
    footwork.leans.append(Leaning(name, tick, np.inf, (lifted[0], lifted[1])))
    return end + 6


def _fit(sheet: GoalTracks, station: Array, name: str) -> Fit | None:
    """How someone who stands there leans on it."""
    trial, solids = Footwork(sheet.body), _solids(sheet, name)
    if not len(solids):
        return None
    trial.station, trial.first_plants = station, {side: trial.plant(side, station) for side in SIGN}
    trial.leaning.key(1, 1)
    ahead, behind = solids.across(station + np.outer([-0.2, 0.2], about_z(station[2]) @ Y)).min(axis=1)
    return (_over if ahead < behind else _against)(sheet, trial, solids)


def _against(sheet: GoalTracks, trial: Footwork, solids: Solids) -> Fit | None:
    """The hips go back until something meets it."""
    body, backs = sheet.body, np.linspace(0, 0.55, 23) * sheet.body.leg
    take_shape(trial, 1e4, AGAINST)
    figure = Mannequin(trial)
    poses = np.tile(figure.rest, (len(backs), 1))
    poses[:, SHIFT][:, 1] = backs
    posed, parts = figure.posed(np.tile(trial.station, (len(backs), 1)), poses, {}), (*TRUNK, *LEGS, "head")
    ends, radii = (
        np.stack([posed.capsule(each) for each in parts], 1),
        [body.capsules[each].radius for each in parts],
    )
    depths = np.maximum.accumulate(solids.depths(ends, np.array(radii)).max(axis=(1, 2)))
    if not depths[0] < PRESSING_M < depths[-1]:
        return None
    back, palms = float(np.interp(PRESSING_M, depths, backs)), []
    for side in SIGN:
        shoulder = posed.place(f"upperarm01.{side}")[np.searchsorted(backs, back)]
        beside = shoulder + about_z(trial.station[2]) @ X * SIGN[side] * 0.09 * body.scale
        palms.append(_palm(sheet, solids, shoulder, beside, trial.station[2]))
    # The hips are as low as the legs need. Left to the solver, they would dip further as each move begins.
    down = body.joint("root")[2] - float(np.interp(back, backs, posed.place("root")[:, 2]))
    return Shape(back, down, AGAINST.pelvis, AGAINST.spine, AGAINST.head), palms


def _over(sheet: GoalTracks, trial: Footwork, solids: Solids) -> Fit | None:
    """The least bend that brings both palms on to it."""
    for shape in OVER:
        take_shape(trial, 1e4, shape)
        figure = Mannequin(trial)
        posed = figure.posed(trial.station[None], figure.rest[None], {})
        shoulders = [posed.place(f"upperarm01.{side}")[0] for side in SIGN]
        if all(palms := [_palm(sheet, solids, each, each, trial.station[2] + np.pi) for each in shoulders]):
            return shape, palms
    return None


def _palm(sheet: GoalTracks, solids: Solids, shoulder: Array, above: Array, heading: float) -> Touch | None:
    """On the top, just inside the edge that lies behind a point with that heading, if the arm gets there."""
    body, scenery, top = sheet.body, sheet.scenery, (solids.centres + solids.halves)[:, 2].max()
    line = np.outer(np.linspace(0, 0.5, 26), about_z(heading) @ Y)
    places = above * [1, 1, 0] + line + (top + 0.012 * body.scale) * Z
    is_good = (solids.across(places).min(axis=1) < -INSET_M * body.scale) & (
        places[:, 2] < shoulder[2] - 0.5 * body.arm
    )
    for thing in scenery.world.set.of("held"):
        is_good &= length(places - scenery.place(thing)) > CLEAR_OF_THINGS_M
    is_good &= length(places - shoulder) < 0.97 * body.arm
    return Touch(None, tuple(places[is_good.argmax()]), (0, 0, 1), "forward") if is_good.any() else None


def supports(scenery: WorldView) -> set[str]:
    """The names of what can be leant on. A room's walls are all "wall"."""
    things = scenery.world.set.things
    fit = {each.name for each in things if each.role == "surface" or each.kind in FLAT_SIDED}
    return (fit | {"wall"}) & set(scenery.furniture.names)


def _support(sheet: GoalTracks, name: str | None) -> str:
    """With no name, the nearest wall, counter or table."""
    stage, furniture = sheet.scenery.world.set, sheet.scenery.furniture
    fit = supports(sheet.scenery)
    if name is None and fit:
        return furniture.only([each in fit for each in furniture.names]).nearest(sheet.footwork.station[:2])
    if found := next((each for each in fit if key(each) == key(name or "")), None):
        return found
    if name and (thing := stage.thing(name)):
        raise Refusal(f"{thing.words} can't be leant on")
    raise Refusal(
        unknown("thing to lean on", name or "", sorted(fit)) if fit else "there is nothing here to lean on"
    )


def _solids(sheet: GoalTracks, name: str) -> Solids:
    furniture = sheet.scenery.furniture
    return furniture.only([each == name for each in furniture.names])


def _places(sheet: GoalTracks, name: str) -> Iterator[Array]:
    """Stations along its edge, the best first: near, and facing the others or else the audience."""
    scenery, body, solids, here = sheet.scenery, sheet.body, _solids(sheet, name), sheet.footwork.station
    rest, stage = (
        scenery.obstacles.only([each != name for each in scenery.obstacles.names]),
        scenery.world.set,
    )

    def gap(spots: Array) -> Array:
        return solids.across(spots).min(axis=-1)

    steps = np.arange(-FURTHEST_M, FURTHEST_M, CELL_M)
    grid = here * [1, 1, 0] + np.stack(np.meshgrid(steps, steps, [0.0]), axis=-1).reshape(-1, 3)
    grid = grid[np.abs(gap(grid) - 0.3) < CELL_M / 2]
    out = unit(
        np.column_stack(
            [*(gap(grid + 0.01 * axis) - gap(grid - 0.01 * axis) for axis in (X, Y)), 0 * grid[:, 0]]
        )
    )
    edges, along = grid - out * gap(grid)[:, None], np.cross(Z, out) * 0.7 * half_width(body)
    is_good = np.maximum(gap(edges + along), gap(edges - along)) < 0.08
    is_good &= rest.clearance(edges + 0.15 * out) > half_width(body)
    for thing in stage.things:
        if thing.kind in ("window", "picture", "door"):
            is_good &= length((edges - scenery.place(thing))[:, :2]) > thing.size[0] / 2 + half_width(body)
    others = [each.place for who, each in scenery.world.people.items() if who != scenery.who and each.present]
    watched = scenery.me.to_own([*(np.mean(others, axis=0) if others else (0, -10)), 0])
    top, shoulder = (solids.centres + solids.halves)[:, 2].max(), body.joint("upperarm01.L")[2]
    # A toy's head meets a wall long before its back does.
    overhang, found = (
        max(body.capsules["head"].radius - body.capsules["pelvis"].radius, 0),
        list[tuple[float, Array]](),
    )
    for way, legs in ((1, FEET_OUT), (-1, FEET_SHORT))[: 1 + bool(0.75 < (shoulder - top) / body.arm < 1.25)]:
        spots = edges + out * (legs * body.leg + overhang * (way > 0))
        fits = is_good & (rest.clearance(spots) > 1.1 * half_width(body))
        fits &= has_room(stage, Solids.of([]), scenery.me.to_world(spots)[:, :2], 0.1)
        for thing in stage.of("held") if way < 0 else ():
            fits &= length((edges - scenery.place(thing))[:, :2]) > half_width(body) + CLEAR_OF_THINGS_M
        away = np.arccos(np.clip(dot(way * out, unit(watched - spots)), -1, 1))
        costs = length((spots - here)[:, :2]) + FACING_AWAY_M * away
        found += zip(
            costs[fits], np.c_[spots[:, :2], np.arctan2(way * out[:, 0], -way * out[:, 1])][fits], strict=True
        )
    yield from (station for _, station in sorted(found, key=lambda each: each[0])[::3])
