"""Hanging a thing up, and taking it down."""

import numpy as np

from core.body.rotations import Y, Z, about_x, about_z, unit
from core.body.skeleton import Array
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.access import step_up_to
from core.motion.verbs.feet.approach import facing
from core.motion.verbs.things.hands import EVEN_REACH_M, close_on, hands_for, let_go, roughly, second_hand
from core.motion.verbs.things.stowing.contact import Site, as_held, cleared, moved
from core.program.schema import Beat
from core.world.movables import LEAF_M, slides
from core.world.props import prop_of, sunk
from core.world.things import Thing

AROUND = about_z(np.linspace(0, 2 * np.pi, 16, endpoint=False)) @ Y
HOOK, HANGING_TICKS, OFF_M = 0.82, 9, 0.035
"""How high a thing is hung, as a share of their height; how long that takes; and its gap from the upright."""


def hook_of(sheet: GoalTracks, on: Thing) -> tuple[Array, Array]:
    """Where the top of a hung thing is, and the level way out from there."""
    scenery, (wide, deep, high) = sheet.scenery, on.size
    (place, turn), here = scenery.pose(on), roughly(sheet, np.zeros(3))
    z = float(np.clip(HOOK * sheet.body.height - place[2], 0, 0.93 * high))
    if on.kind in ("chair", "bench"):
        return place + turn @ [0, deep / 2 + 0.05, high], turn @ Y
    if on.role in ("held", "surface", "seat") or place[2] + high < 0.5 * sheet.body.height:
        raise Refusal(f"nothing can be hung on {on.words}")
    if on.kind == "door":
        out = turn @ Y * np.sign((here - place) @ turn @ Y)
        return place + LEAF_M / 2 * out + z * Z, out
    if on.kind in ("coat_stand", "lamp", "lantern", "post"):
        ways = AROUND[np.argsort(-AROUND @ unit((here - place) * [1, 1, 0]))]
        out = ways[np.argmax(scenery.obstacles.clearance(place + ways * (wide / 2 + 0.55)) > 0.4)]
        return place + out * wide / 2 + z * Z, out
    return place + turn @ [0, -0.05 if on.role == "flat" else -deep / 2, z], turn @ -Y


def hang(sheet: GoalTracks, beat: Beat, start: float, side: str, thing: Thing, on: Thing) -> float:
    """From that hand. Something flat hangs by its end. It stays on a chair or a door as that moves."""
    scenery, prop, (hook, out) = sheet.scenery, prop_of(thing), hook_of(sheet, on)
    turn = about_z(facing(np.zeros(2), out)) @ (about_x(np.pi / 2) if prop.flat else about_z(np.pi / 2))
    # Either face may be outward, so it need not be turned round as it is hung.
    held = about_z(facing(out, np.zeros(2))) @ as_held(sheet, side, prop)[2]
    turn = max(turn, about_z(np.pi) @ turn, key=lambda each: float((each * held).sum()))
    skin = prop.skin @ turn.T
    place = hook - skin[:, 2].max() * Z + (OFF_M - (skin @ out).min()) * out
    place[2] = max(place[2], -skin[:, 2].min())
    if sunk(place + skin, scenery.obstacles).max(initial=0) > 0.01:
        raise Refusal(f"there is no room to hang {thing.words} on {on.words}")
    tick, end = _at_the_hook(sheet, beat, start, side, thing, (place, turn), out, takes=False)
    let_go(sheet, side, tick)
    scenery.hand_over(tick, thing, None, place, turn)
    if slides(on) or on.kind == "door":
        scenery.keep(tick + 1, thing, on, is_inside=False)
    return end


def hangs_flat(sheet: GoalTracks, thing: Thing) -> bool:
    """Something flat is upright only on a hook. Anything else is taken from there as it is from a table."""
    is_upright = prop_of(thing).flat and abs(sheet.scenery.turn(thing)[2, 2]) < 1e-3
    return bool(is_upright and not sheet.scenery.holder(thing))


def take_down(sheet: GoalTracks, beat: Beat, start: float, thing: Thing, order: str) -> float:
    """What `hangs_flat`."""
    scenery, side = sheet.scenery, hands_for(sheet, thing, order)[0]
    pose = scenery.place(thing), scenery.turn(thing)
    faces = pose[1] @ Z, pose[1] @ -Z
    out = max(faces, key=lambda each: float(scenery.furniture.distances(pose[0] + 0.1 * each).min(initial=1)))
    tick, end = _at_the_hook(sheet, beat, start, side, thing, pose, out, takes=True)
    close_on(sheet, side, prop_of(thing), tick)
    scenery.hand_over(tick, thing, (scenery.who, side))
    return end


def _at_the_hook(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    side: str,
    thing: Thing,
    pose: tuple[Array, Array],
    out: Array,
    takes: bool,
) -> tuple[float, float]:
    """Returns when the thing is taken or left, and when the hand is back."""
    prop, front = prop_of(thing), facing(np.zeros(2), out)
    point = pose[0] + pose[1] @ (prop.grips["main"].at if prop.flat else prop.middle)
    hand, least_m = (None, EVEN_REACH_M * sheet.body.scale) if prop.is_even else (side, 0.0)
    # The thing sticks out from the hand, which needs that much more room.
    near = point + (0.08 + 0.25 * max(thing.size[:2])) * out
    try:
        start = step_up_to(sheet, beat, start, hand, near, thing.words, front=front, least_m=least_m)
    except Refusal:
        # From the side, as for a chair that has its back to a wall.
        start = step_up_to(sheet, beat, start, hand, point + 0.08 * out, thing.words, least_m=least_m)
    site, (turn, offset, held) = Site(sheet, side, thing, point, start), as_held(sheet, side, prop)
    pivot = turn.T @ (offset + held @ (prop.grips["main"].at * [0, prop.flat, 1]))
    on_it, there = (
        cleared(sheet, side, site.at(np.zeros(3), turn, pivot, exact=True), out, prop),
        site.there + 4,
    )
    on_it = moved(on_it, 0.02 * out, exact=True)
    keys = [(there - 6, moved(on_it, 0.05 * (out + Z))), (there, on_it), (there + HANGING_TICKS, on_it)]
    end = site.write([*keys, (keys[-1][0] + 6, moved(on_it, 0.18 * out))])
    second_hand(sheet, side, prop, Phrase(start, keys, end), takes)
    return there + HANGING_TICKS + (1 if takes else -2), end
