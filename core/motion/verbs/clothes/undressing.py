"""Taking a worn prop off, oneself or someone else. It ends in the hand."""

from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.clothes.helping import attend
from core.motion.verbs.clothes.routines import ROUTINES, make_room, play
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.hands import close_on, hands_for
from core.program.schema import Beat
from core.world.props import prop_of
from core.world.things import Thing
from core.world.worn import worn_as


def way_of(thing: Thing) -> str:
    """How it is worn. Raises `Refusal`."""
    if not (way := worn_as(thing)):
        raise Refusal(f"{thing.words} can't be worn")
    return way


def remove(sheet: GoalTracks, beat: Beat, start: float, thing: Thing, order: str = "RL") -> float:
    """From whoever wears it, with the first of these hands that is free."""
    scenery, way, wearer = sheet.scenery, way_of(thing), sheet.scenery.wearer(thing)
    assert wearer
    routine = ROUTINES["off"][way]
    start = free_up(sheet, beat, start, routine.get("hands", 1) if wearer == scenery.who else 1)
    side = hands_for(sheet, thing, order + "RL")[0]
    if wearer == scenery.who:
        swap, end = play(sheet, routine, side, make_room(sheet, beat, routine, side, start))
    else:
        swap, end = attend(sheet, beat, start, wearer, way, side, "off")
    close_on(sheet, side, prop_of(thing), swap)
    scenery.hand_over(swap, thing, (scenery.who, side))
    return end
