"""The verbs for leaving and entering the scene: by a door or, if there is none, by the nearer side."""

import math

import numpy as np

from core.body.rotations import length
from core.body.skeleton import Array
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal, WorldView
from core.motion.verbs.feet.approach import facing, spot_near
from core.motion.verbs.feet.flow import next_for_legs, sets_off
from core.motion.verbs.feet.travel import arrive
from core.motion.verbs.things.doorways import (
    PASSABLE,
    SLAM,
    Doorway,
    keep_by_the_hip,
    pull_open,
    push_open,
    swing_to,
)
from core.motion.verbs.things.freeing import HANDY_M, POCKETED, free_hand, free_up
from core.motion.verbs.things.handles import REACH_TICKS
from core.motion.verbs.things.hands import held
from core.motion.verbs.things.lifting import FLOOR, lift, radius_of, set_down_at
from core.program.schema import Beat
from core.world.movables import hinge_side
from core.world.props import can, prop_of
from core.world.things import Thing, key
from grammars.vocabulary import VERBS

WINGS_M, APART_M = 5.5, 0.8
BEHIND_DOOR_M, ASIDE_M = 0.95, 1.25
"""Far enough out, and along the wall, not to be seen through the doorway."""
INSIDE_M = 0.5
"""Nobody who comes in stops nearer than this to the door."""
PASSING_M = 0.9
"""Whoever is on their way to something else has come in once they are this far from the door."""
BESIDE_DOOR_M = 0.25
JUST_INSIDE_M = (0.15, 1.3)
"""Beyond the jamb, and in from the wall."""
JOINING_M = (1.4, 1.8, 2.3)


def leave(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery = sheet.scenery
    if not scenery.present:
        raise Refusal(f"{scenery.me.name or 'the character'} has already left")
    spot, what = offstage(scenery, sheet.footwork.station[:2], beat.arg("target"))
    door = _door(scenery, sheet.footwork.station[:2], beat.arg("target"))
    if door is None or (way := Doorway(sheet, door)).is_outside:
        end = arrive(sheet, beat, start, spot, None, what)
    else:
        was_shut, closes = way.angle < PASSABLE, _closes_next(sheet, beat, door)
        # A door that is slammed is flung shut in passing. Any other close is by the knob, from beyond it.
        is_by_the_knob = closes is not None and closes.arg("amount") < SLAM
        spot = way.spot(way.wide / 2 + 0.05, way.wide + 0.3) if is_by_the_knob else spot
        if was_shut and (load := _load(sheet)):
            end = way.walk_through(beat, _open_round(way, beat, start, load), spot, None, what)
        elif was_shut:
            end = push_open(way, beat, free_up(sheet, beat, start, is_leaving=True), spot)
        else:
            end = way.walk_through(beat, start, spot, None, what)
        if was_shut and not closes:
            swing_to(way, start)
        elif closes and not is_by_the_knob:
            swing_to(way, start, is_slammed=True)
    scenery.present = False
    return end


def enter(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """Up to whoever or whatever is named, or else to the nearest person. If the door is, just inside it."""
    scenery, here = sheet.scenery, sheet.footwork.station[:2]
    if scenery.present:
        raise Refusal(f"{scenery.me.name or 'the character'} is already in the scene")
    door = _door(scenery, here, None)
    way = Doorway(sheet, door) if door and Doorway(sheet, door).is_outside else None
    if was_shut := way is not None and way.angle < PASSABLE:
        assert way
        start = pull_open(way, beat, freed := _latch_hand_freed(way, beat, start))
        if _closes_next(sheet, beat, way.door) and not _load(sheet):
            keep_by_the_hip(sheet, freed, way.swing.ends + REACH_TICKS)
    scenery.present = True
    if way and _closes_next(sheet, beat, way.door):
        if not _load(sheet):
            return max(start, way.swing.ends - 8)
        # They bring it in first, or they would put it down outside to free a hand.
        spot = spot_near(sheet, way.spot(way.wide / 2, -JUST_INSIDE_M[1]), [0.01, 0.3, 0.6], "the room")
        return way.walk_through(beat, start, spot, None, "the scene")
    if way and "target" not in beat.args and _goes_on(sheet, beat):
        spot = spot_near(sheet, way.spot(way.wide / 2, -PASSING_M), [0.01, 0.3, 0.6], "the room")
        end = way.walk_through(beat, start, spot, None, "the scene", flows=True)
        if was_shut:
            swing_to(way, start)
        return end
    others = [
        scenery.me.to_own(each.eyes)
        for who, each in scenery.world.people.items()
        if who != scenery.who and each.present
    ]
    nearest = min(others, key=lambda each: float(length(each[:2] - here)), default=None)
    point = scenery.point(beat.args["target"]) if "target" in beat.args else nearest
    if way and key(beat.args.get("target", "")) == key(way.door.name):
        # To one side, so that the doorway stays clear.
        aside = (
            way.wide + JUST_INSIDE_M[0] if nearest is None or way.own(nearest)[0] > 0 else -JUST_INSIDE_M[0]
        )
        spot = spot_near(sheet, way.spot(aside, -JUST_INSIDE_M[1]), [0.01, 0.3, 0.6], "the room", stays=True)
        heading = way.heading(180) if nearest is None else facing(spot, nearest)
    elif point is None:
        spot, heading = (
            spot_near(sheet, scenery.me.to_own(np.zeros(3)), [0.01, 0.5, 1.0], "the middle"),
            -scenery.me.heading,
        )
    else:
        spot = spot_near(sheet, point, JOINING_M, beat.args.get("target", "the others"), stays=True)
        heading = facing(spot, point)
    if way is None:
        return arrive(sheet, beat, start, spot, heading, "the scene", is_all=True)
    u, v = way.own(spot)
    if v > -INSIDE_M and -INSIDE_M < u < way.wide + INSIDE_M:
        spot = way.spot(u, -INSIDE_M)
    end = way.walk_through(beat, start, spot, heading, "the scene")
    if was_shut:
        swing_to(way, start)
    return end


def _goes_on(sheet: GoalTracks, beat: Beat) -> bool:
    """Whether the next beat takes them to a seat, a thing or a person, so that they need not stop first."""
    if (following := next_for_legs(sheet.program, beat)) is None:
        return False
    is_named = isinstance(following.args.get("on" if following.verb == "sit" else "target"), str)
    return is_named and (
        sets_off(following) or following.verb == "pick_up" or "person" in VERBS[following.verb].needs
    )


def _load(sheet: GoalTracks) -> Thing | None:
    """What they have in both hands; or, with no pocket for what is in either, a bag or a coat."""
    things = [sheet.scenery.thing(name) for name in sheet.scenery.holding.values()]
    if len(things) < 2 or any(can(each, "pocket") for each in things):
        return None
    loads = [each for each in things if prop_of(each).hands == 2 or max(each.size) > HANDY_M]
    return min(loads, key=lambda each: prop_of(each).flat, default=None)


def _open_round(way: Doorway, beat: Beat, start: float, load: Thing) -> float:
    """They put it down beside the door, open that, and take it up again."""
    sheet, room = way.sheet, radius_of(load) + BESIDE_DOOR_M
    spots = np.array([way.spot(u, -v) for v in (room, room + 0.5) for u in (way.wide + room, -room)])
    place = np.append(spots[np.minimum(sheet.scenery.obstacles.clearance(spots), room - 0.1).argmax()], 0)
    start = set_down_at(sheet, beat, start, held(sheet, load.name)[0], load, place, FLOOR)
    return lift(sheet, beat, push_open(way, beat, start), load, "RL")


def _latch_hand_freed(way: Doorway, beat: Beat, start: float) -> float:
    """Only that hand can pull the door. Nothing is left outside for it."""
    sheet = way.sheet
    if len(sheet.scenery.holding) == 2:
        start = free_up(sheet, beat, start, walks=False, is_leaving=True, most=POCKETED)
    things = [sheet.scenery.thing(name) for name in sheet.scenery.holding.values()]
    if len(things) == 1 and max(things[0].size) <= HANDY_M:
        return free_hand(sheet, beat, start, way.latch_hand)
    return start


def _door(scenery: WorldView, here: Array, name: str | None) -> Thing | None:
    """The one that is named, or else the nearest."""
    doors = [scenery.thing(name)] if name else scenery.world.set.of("door")
    if any(each.role != "door" for each in doors):
        raise Refusal(f"{doors[0].words} is not a door")
    return min(doors, key=lambda each: float(length(scenery.place(each)[:2] - here)), default=None)


def _closes_next(sheet: GoalTracks, beat: Beat, door: Thing) -> Beat | None:
    following = next_for_legs(sheet.program, beat)
    closes = following and following.verb == "close" and key(following.args["target"]) == key(door.name)
    return following if closes else None


def offstage(scenery: WorldView, here: Array, name: str | None = None) -> tuple[Array, str]:
    """A spot out of sight that nobody else is waiting on, and the way there in words."""
    gone = [
        scenery.me.to_own([*each.place, 0])[:2]
        for who, each in scenery.world.people.items()
        if who != scenery.who and not each.present
    ]
    places = range(len(gone) + 1)
    if door := _door(scenery, here, name):
        # Away from the audience, who would see round the end of the wall.
        way = hinge_side(door)
        spots, what = (
            [scenery.beside(door, way * ASIDE_M, BEHIND_DOOR_M + APART_M * n) for n in places],
            door.words,
        )
    else:
        side = math.copysign(WINGS_M, scenery.me.to_world([*here, 0])[0])
        spots, what = [scenery.me.to_own([side, APART_M * n, 0]) for n in places], "the side"
    return next(
        (spot[:2] for spot in spots if all(length(spot[:2] - each) > 0.9 * APART_M for each in gone)),
        spots[-1][:2],
    ), what
