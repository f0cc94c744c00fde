"""Pressing a switch: on the furniture with a finger, on the wall by the door, or on a prop with the thumb."""

import numpy as np

from core.body.rotations import Y, Z, about_z, length, unit, wrap
from core.body.skeleton import CHEST, Array
from core.motion.solve.arms.grips import hand_length
from core.motion.solve.arms.placing import landmark, palm_of, sided
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Placing
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.access import step_up_to
from core.motion.verbs.feet.approach import facing
from core.motion.verbs.feet.travel import arrive
from core.motion.verbs.things.fetching import fetch
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.hands import roughly, watch
from core.motion.verbs.things.lifting import portable
from core.motion.verbs.things.stowing.contact import WAY_TICKS, Site, as_held, cleared, moved
from core.program.schema import Beat
from core.world.fittings import LAMPS, ROOM_LIGHTS
from core.world.movables import hinge_side
from core.world.props import prop_of, turned
from core.world.solids import ROUND, WORKTOP
from core.world.things import Thing, key

LIGHTS = "lights"
"""The name that means all of a room's own lights, unless a thing has it."""
FINGERTIP = np.array([-0.15, -0.28, -1.8])
"""Of a left hand that points, from the wrist in hand lengths."""
PRESS_TICKS, CLICK_TICKS, JAB_M = 5, 1, 0.06
SWITCH_M = (0.28, 1.2)
"""The wall's switch: how far beyond the edge of the door, and how high."""
AIMED, LOOKED_AT = np.array([-0.1, -0.98, -0.32]), np.array([-0.12, -0.72, -0.42])
"""Where the hand holds a remote out, and anything else, from the shoulder in arm lengths."""
WIDEST_AIM = 1.2


def switch(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, name = sheet.scenery, beat.args["target"]
    if key(name) == LIGHTS and not scenery.world.set.thing(name):
        things = scenery.world.set.things
        lamps = [each for each in things if each.kind in ROOM_LIGHTS] or [
            each for each in things if each.kind in LAMPS
        ]
        thing = None
    else:
        thing = scenery.thing(name)
        lamps = [thing] * (thing.kind in LAMPS)
    if "using" in beat.args:
        aim = scenery.point((thing or lamps[0]).name) if thing or lamps else None
        click, end = _with_the_thumb(sheet, beat, start, portable(sheet, beat.args["using"]), aim)
    elif thing and thing.role == "held" and prop_of(thing).hands == 1:
        click, end = _with_the_thumb(sheet, beat, start, thing, None)
    elif thing is None or thing.kind in ROOM_LIGHTS:
        click, end = _with_a_finger(sheet, beat, start, *_wall_switch(sheet))
    else:
        start = free_up(sheet, beat, start)
        if scenery.holder(thing) or scenery.container(thing):
            raise Refusal(f"{thing.words} must be put down first")
        click, end = _with_a_finger(sheet, beat, start, thing, *_button(sheet, thing))
    for lamp in lamps if beat.arg("way") != "press" else ():
        scenery.fitting(lamp).hold(click)
        scenery.fitting(lamp).key(click + CLICK_TICKS, 1 if beat.arg("way") == "on" else -1)
    return end


def _wall_switch(sheet: GoalTracks) -> tuple[Thing, Array, Array]:
    """Beside the nearest door: by its knob, unless furniture stands there."""
    scenery, (aside, high) = sheet.scenery, SWITCH_M
    if not (doors := scenery.world.set.of("door")):
        raise Refusal("the switch is by the door, and this set has none")
    door = min(doors, key=lambda each: float(length((scenery.place(each) - sheet.footwork.station)[:2])))
    out, high = about_z(scenery.heading(door)) @ -Y, min(high, 0.85 * sheet.body.height)
    points = [
        scenery.beside(door, way * hinge_side(door) * (door.size[0] / 2 + aside), 0, high) for way in (1, -1)
    ]
    return (
        door,
        max(points, key=lambda each: min(float(scenery.obstacles.clearance(each + 0.55 * out)), 0.35)),
        out,
    )


def _button(sheet: GoalTracks, thing: Thing) -> tuple[Array, Array]:
    """Where a finger presses it, and the way out from there."""
    scenery, (wide, deep, high) = sheet.scenery, thing.size
    place, handy = scenery.place(thing), 0.68 * sheet.body.height - scenery.place(thing)[2]
    z = WORKTOP * high - 0.07 if thing.kind in ("stove", "sink") else np.clip(handy, 0.15 * high, 0.85 * high)
    z = 0.45 * high if thing.kind == "table_lamp" else z
    if thing.kind in ROUND or thing.role == "held":
        ways = about_z(np.linspace(0, 2 * np.pi, 12, endpoint=False)) @ Y
        room = np.minimum(scenery.obstacles.clearance(place + ways * (wide / 2 + 0.5)), 0.35)
        out = ways[np.argmax(10 * room + ways @ unit(roughly(sheet, np.zeros(3)) - place))]
        return place + out * wide / 2 + z * Z, out
    out = about_z(scenery.heading(thing)) @ -Y
    return place + out * (0.03 if thing.role in ("flat", "door") else deep / 2) + z * Z, out


def _with_a_finger(
    sheet: GoalTracks, beat: Beat, start: float, thing: Thing, point: Array, out: Array
) -> tuple[float, float]:
    """Returns when it clicks, and when the hand is back."""
    start = free_up(sheet, beat, start)
    side, front = "L" if "R" in sheet.scenery.holding else "R", facing(np.zeros(2), out)
    start = step_up_to(sheet, beat, start, side, point + 0.1 * out, thing.words, front=front)
    site, pivot = Site(sheet, side, thing, point, start), hand_length(sheet.body) * sided(FINGERTIP, side)
    line = unit(point - roughly(sheet, landmark(sheet.body, "shoulder", side)))
    pitch = np.clip(-np.degrees(np.arcsin(line[2])) - 25, -35, 40)
    pressed = site.at(np.zeros(3), sided(turned(f"x-90 y-55 x{pitch:.0f}"), side), pivot, exact=True)
    pressed, there = cleared(sheet, side, pressed, out), site.there + PRESS_TICKS
    before = moved(pressed, JAB_M * sheet.body.scale * site.ahead @ Y)
    keys = [
        (site.there - 1, before),
        (there, pressed),
        (there + 4, pressed),
        (there + 4 + PRESS_TICKS, before),
    ]
    return there + 1, site.write(keys, "point")


def _with_the_thumb(
    sheet: GoalTracks, beat: Beat, start: float, thing: Thing, aim: Array | None
) -> tuple[float, float]:
    """Held out towards `aim`, if there is one. Returns as `_with_a_finger` does."""
    (side, start), body, footwork = fetch(sheet, beat, start, thing), sheet.body, sheet.footwork
    off = 0.0
    if aim is not None:
        heading = facing(roughly(sheet, np.zeros(3)), aim)
        off = float(wrap(heading - footwork.station[2]))
        if abs(off) > (WIDEST_AIM if footwork.perch else 0.4):
            start, off = arrive(sheet, beat, start, footwork.station[:2], heading, thing.words), 0.0
    offset = sided(LOOKED_AT if aim is None else AIMED, side) + 0.15 * Z * (footwork.perch is not None)
    place = landmark(body, "shoulder", side) + body.arm * about_z(off) @ offset
    hand = about_z(off) @ as_held(sheet, side, prop_of(thing))[0]
    raised, there = Placing(CHEST, place, hand, palm_of(body, side), level=True), start + WAY_TICKS
    click = there + 8
    jab = moved(raised, body.scale * about_z(off) @ [0, -0.02, -0.015])
    keys = [(there, raised), (click - 3, raised), (click, jab), (click + 5, raised), (click + 9, raised)]
    sheet.placings[side].append(Phrase(start, keys, end := keys[-1][0] + WAY_TICKS, handling=True))
    sheet.thumbed[side].append(click)
    watch(sheet, start + 2, keys[-1][0] + 4, roughly(sheet, place) if aim is None else aim)
    return click, end
