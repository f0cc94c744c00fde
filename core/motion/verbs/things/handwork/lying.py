"""A stroke on something that stays where it is: furniture, the floor, or a prop that lies on a table."""

from dataclasses import replace
from functools import partial

import numpy as np

from core.body.rotations import X, Y, Z, about_x, about_z, length
from core.body.skeleton import Array
from core.motion.solve.arms.placing import landmark, ready, sided
from core.motion.solve.reach_assist import shortfall
from core.motion.tracks.arm_goals import Moving
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Placing
from core.motion.verbs.feet.approach import can_reach, seen
from core.motion.verbs.things.hands import lean_to, reach_ticks, roughly, watch
from core.motion.verbs.things.handwork.fitting import Worker
from core.motion.verbs.things.handwork.sites import Site, heading_at, is_low
from core.motion.verbs.things.handwork.strokes import NEAR_TICKS, STROKES, Bout, Stroke
from core.program.schema import Beat
from core.world.curves import through
from core.world.props import prop_of
from core.world.things import Thing

FACING_A_WALL = about_x(-np.pi / 2), about_x(np.radians(-62))
"""The axes of an upright face, and how far a hand is tipped up to it."""
FROM_A_SQUAT, ON_THE_FLOOR = about_x(np.radians(48)), 0.6
"""How far a hand is tipped down to the floor, and its stroke's size there."""
SHORT_OF_IT = 0.09 * Z + 0.05 * Y
HIGH, TUCKED, TUCKED_SHARE = 0.8, np.array([0.12, 0.04, 0.2]), 0.6
"""In arm lengths: how near the shoulders a high surface is, and a tucked hand from its `ready` place."""
ON_A_PROP, STEADYING_M, QUICKER_TICKS = 0.45, 0.07, 5


def work_at(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    stroke: Stroke,
    site: Site,
    side: str,
    thing: Thing | None,
    tool: Thing | None,
) -> Bout:
    """The other hand joins in if it is empty and can reach. With no `thing`, it is the floor."""
    body, other = sheet.body, OTHER[side]
    bout = Bout.of(
        sheet,
        beat,
        stroke,
        start,
        reach_ticks(sheet, side, site.point) - QUICKER_TICKS * (not _is_high(sheet, site)),
    )
    across = about_z(heading_at(sheet, site)) @ sided(X, other)
    beside = stroke.apart if stroke.takes_both and not tool else site.radius_m + STEADYING_M
    helps = other not in sheet.scenery.holding and not is_low(sheet, site)
    helps = helps and _joins_in(sheet, stroke, other, site.point + beside * across)
    is_paired = helps and stroke.takes_both and not tool
    worker = Worker.of(body, stroke, side, prop_of(tool) if tool else None)
    keys = _stroke(sheet, bout, worker, site, stroke.apart * is_paired)
    if is_paired:
        _stroke(sheet, bout, Worker.of(body, stroke, other), site, stroke.apart, stroke.other == "alternates")
    elif helps and site.radius_m and stroke.other != "idle":
        table = Site(site.point - site.above_m * Z)
        rests = replace(bout, stroke=STROKES["steady"], rounds=1)
        _stroke(sheet, rests, Worker.of(body, rests.stroke, other), table, beside)
    _lean(sheet, bout, side, keys, square=is_paired)
    if not tool:
        _want_contact(sheet, bout, side, site, keys, thing)
    if stroke.looks == "free":
        watch(sheet, start, bout.there, site.point, 0.5)
    else:
        watch(sheet, start, bout.leaves + 6, site.point)
    return bout


def _joins_in(sheet: GoalTracks, stroke: Stroke, side: str, point: Array) -> bool:
    """For work that takes both hands, someone standing bends further than is easy."""
    is_keen = stroke.takes_both and sheet.footwork.posture == "stand"
    return can_reach(sheet, side, point) or (
        is_keen and not shortfall(sheet, side, seen(sheet, point), 0 * Z)
    )


def _stroke(
    sheet: GoalTracks, bout: Bout, worker: Worker, site: Site, aside_m: float, is_late: bool = False
) -> list[tuple[float, Placing]]:
    """Writes one hand, and returns its keys while it works."""
    stroke, ahead = bout.stroke, about_z(heading_at(sheet, site))
    axes, tipped = FACING_A_WALL if site.is_upright else (np.eye(3), np.eye(3))
    size = min(sheet.body.scale, 1) * (ON_A_PROP if stroke.wide and site.radius_m else 1)
    if is_low(sheet, site):
        size, tipped = size * ON_THE_FLOOR, FROM_A_SQUAT
    # Two hands need the same room, however small the stroke is.
    aside_m = aside_m and max(aside_m, sheet.body.capsules["hand.L"].radius + 0.025)
    placings = []
    for key in stroke.keys:
        own = worker.placing(key, size * key.at + aside_m * X, axes, tipped, site.above_m)
        place, turn = site.point + ahead @ own.place, ahead @ own.turn
        placings.append(replace(own, place=place, turn=turn, exact=not worker.has_tool))
    keys = bout.timed(stroke.keys, placings, is_late)
    comes, goes = (
        replace(each, place=each.place + ahead @ axes @ SHORT_OF_IT, exact=False)
        for _, each in (keys[0], keys[-1])
    )
    route = [(bout.there - NEAR_TICKS, comes), *keys, (bout.leaves + NEAR_TICKS, goes)]
    if _is_high(sheet, site):
        # The hand comes up close to the body first, or it would meet the edge.
        below, half = ready(sheet.body, worker.side), (bout.there - NEAR_TICKS - bout.start) * TUCKED_SHARE
        tucked = replace(below, place=below.place + sheet.body.arm * sided(TUCKED, worker.side))
        route = [(bout.start + half, tucked), *route, (bout.end - half, tucked)]
    sheet.placings[worker.side].append(bout.phrase(route))
    if not worker.has_tool:
        bout.shape_fingers(sheet, worker.side, is_late)
    return keys


def _is_high(sheet: GoalTracks, site: Site) -> bool:
    shoulder = roughly(sheet, landmark(sheet.body, "shoulder", "L"))
    return bool(site.point[2] - site.above_m > shoulder[2] - HIGH * sheet.body.arm)


def _lean(sheet: GoalTracks, bout: Bout, side: str, keys: list[tuple[float, Placing]], square: bool) -> None:
    """The trunk keeps one lean, which is enough for the furthest key."""
    shoulder = roughly(sheet, landmark(sheet.body, "shoulder", side))
    furthest = max((each for _, each in keys), key=lambda each: float(length(each.wrist - shoulder)))
    phrase = Phrase(bout.start, [(bout.there, furthest), (bout.leaves, furthest)], bout.end)
    lean_to(sheet, side, furthest, phrase, square)
    ticks, offsets = np.array([tick for tick, _ in keys]), np.array([each.place for _, each in keys])
    stretch, offsets = sheet.stretches[-1], offsets - furthest.place
    moving = Moving(partial(through, ticks, offsets))
    sheet.stretches[-1] = replace(stretch, target=tuple(stretch.target - offsets[0]), moving=moving)


def _want_contact(
    sheet: GoalTracks,
    bout: Bout,
    side: str,
    site: Site,
    keys: list[tuple[float, Placing]],
    thing: Thing | None,
) -> None:
    """Have the checker hold the hand to its first key, and the sound track hear each blow."""
    tick, placing = keys[1]
    name = thing.name if thing and thing.role == "held" else None
    sheet.want("grip", side, tick, tick, *placing.place, *placing.pivot, thing=name)
    normal: Array = site.outward if site.is_upright and site.outward is not None else Z
    for tick, _ in keys[1 :: len(bout.stroke.keys)] if bout.stroke.knocks and thing else ():
        sheet.want("knock", side, tick, tick, *site.point, *normal, thing=thing and thing.name)
