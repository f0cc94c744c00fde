"""Pulling a drawer or a door of the furniture open, and pushing it shut. And drawing the curtains."""

from dataclasses import replace

import numpy as np

from core.body.rotations import Y, about_z
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.grips import hand_length
from core.motion.solve.arms.placing import sided
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.placings import Placing
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.access import step_up_to
from core.motion.verbs.things.freeing import free_hand, free_up
from core.motion.verbs.things.stowing.contact import Site, cleared, moved
from core.program.schema import Beat
from core.world.curves import ease
from core.world.hatches import Hatch, hatch_of
from core.world.props import turned
from core.world.solids import Solids
from core.world.things import Thing

HOOKED = np.array([-0.4, -0.04, -1.4])
"""Where a left hand's bent fingers have a handle, from the wrist in hand lengths."""
GRASP_TICKS, PULL_TICKS, SWING_TICKS, SWEEP_TICKS = 3, 10, 14, 18
FINGERS_M = 0.1
"""So much nearer than a handle is the palm."""
FOLLOWED = 0.75
"""The share of its swing for which a door is in the hand."""
CURTAIN_M, SWEPT = 0.17, (0.75, 0.16)
"""How far before a window the hands take its curtains; and how far aside they go, in arm lengths."""


def is_open(sheet: GoalTracks, thing: Thing) -> bool:
    return bool(sheet.scenery.fitting(thing).last > 0.5)


def hand_for_door(hatch: Hatch) -> str | None:
    """The one on the side of its hinge. Either will do for a drawer."""
    return {-1: "L", 1: "R"}.get(hatch.hinge)


def work_hatch(sheet: GoalTracks, beat: Beat, start: float, thing: Thing) -> float:
    """`open` and `close`."""
    opens, hatch = beat.verb == "open", hatch_of(sheet.scenery.world.set, thing)
    assert hatch
    if is_open(sheet, thing) == opens:
        raise Refusal(f"{thing.words} is {'open' if opens else 'shut'} already")
    start = stand_at(sheet, beat, free_hand(sheet, beat, start, hand_for_door(hatch)), thing, hatch)
    return move_hatch(sheet, start, thing, hatch, opens)


def stand_at(sheet: GoalTracks, beat: Beat, start: float, thing: Thing, hatch: Hatch) -> float:
    """Within reach of its handle, and out of its way."""
    scenery, heading = sheet.scenery, sheet.scenery.heading(thing)
    if hatch.hinge:
        x, y, _ = scenery.beside(thing, hatch.x + hatch.hinge * hatch.wide / 2, hatch.y)
        swept = Solids.of([("", (x, y, 2 * hatch.wide, 2 * hatch.wide, 0, 1), heading, hatch.wide)])
    else:
        x, y, _ = scenery.beside(thing, hatch.x, hatch.y)
        swept = Solids.of([("", (x, y, hatch.wide, 2 * hatch.drawn_m, 0, 1), heading, 0)])
    handle = scenery.beside(thing, *hatch.handles(np.zeros(1))[0] - [0, FINGERS_M, 0])
    return step_up_to(sheet, beat, start, None, handle, thing.words, front=heading, swept=swept)


def move_hatch(sheet: GoalTracks, start: float, thing: Thing, hatch: Hatch, opens: bool) -> float:
    """From where they stand, with a hand that is free for it."""
    scenery, curve = sheet.scenery, sheet.scenery.fitting(thing)
    if not (free := [each for each in hand_for_door(hatch) or "RL" if each not in scenery.holding]):
        raise Refusal(f"no hand is free for {thing.words}")
    side, ticks, shares = free[0], SWING_TICKS if hatch.hinge else PULL_TICKS, np.linspace(0, 1, 6)
    amounts = ease(shares if opens else 1 - shares)
    in_hand = amounts <= (FOLLOWED if hatch.hinge else 1)
    handles = np.array([scenery.beside(thing, *each) for each in hatch.handles(amounts[in_hand])])
    shut, out = handles[0 if opens else -1], about_z(scenery.heading(thing)) @ -Y
    site = Site(sheet, side, thing, handles[0], start)
    hand = sided(turned("x-90 z-12" if hatch.hinge else "x-90 y-78 x22 z-8"), side)
    pivot = hand_length(sheet.body) * sided(HOOKED, side)
    on_it = [replace(site, point=each).at(np.zeros(3), hand, pivot, exact=True) for each in handles]
    spare = cleared(sheet, side, on_it[0 if opens else -1], out).place - shut
    begins = site.there + GRASP_TICKS
    times = begins + ticks * (shares[in_hand] - shares[in_hand][0])
    keys = [(tick, moved(each, spare, exact=True)) for tick, each in zip(times, on_it, strict=True)]
    keys = [(site.there, keys[0][1]), *keys, (times[-1] + 2, keys[-1][1])]
    curve.hold(first := begins - ticks * shares[in_hand][0])
    curve.key(first + ticks, float(opens))
    return site.write(keys, "grip")


def draw_curtains(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """With each hand that is free. Curtains that are open already are pushed further back."""
    scenery, body, shuts = sheet.scenery, sheet.body, beat.arg("way") == "shut"
    if (window := scenery.thing(beat.args["target"])).kind != "window" or not scenery.world.set.room:
        raise Refusal(f"{window.words} has no curtains")
    if shuts and scenery.fitting(window).last > 0.5:
        raise Refusal("the curtains are shut already")
    height = body.joint("upperarm01.L")[2] - 0.25 * body.arm - scenery.place(window)[2]
    point = scenery.beside(window, 0, -CURTAIN_M, float(np.clip(height, 0.05, window.size[2])))
    start = free_up(sheet, beat, start)
    start = step_up_to(sheet, beat, start, None, point, window.words, front=scenery.heading(window))
    site, end = Site(sheet, "R", window, point, start), start
    begins, across = site.there + GRASP_TICKS, about_z(scenery.heading(window))[:, 0]
    for side in (each for each in SIGN if each not in scenery.holding):
        apart, together = (_on_curtain(site, side, -SIGN[side] * each * body.arm * across) for each in SWEPT)
        first, last = (apart, together) if shuts else (together, apart)
        keys = [(site.there, first), (begins, first), (begins + SWEEP_TICKS, last)]
        end = replace(site, side=side).write([*keys, (keys[-1][0] + 3, last)], "grip")
    scenery.fitting(window).hold(begins)
    scenery.fitting(window).key(begins + SWEEP_TICKS, float(shuts))
    return end


def _on_curtain(site: Site, side: str, aside: Array) -> Placing:
    """The hand keeps to an arc, and so needs no more reach at its ends."""
    pivot = hand_length(site.sheet.body) * sided(HOOKED, side)
    own = replace(site, side=side, point=site.point + aside)
    return own.at(
        np.array([0, 0.1 * float(np.hypot(*aside[:2])), 0]), sided(turned("x-112"), side), pivot, True
    )
