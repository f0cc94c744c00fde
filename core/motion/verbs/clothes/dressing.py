"""The verbs `put_on`, `take_off` and `adjust`. Whoever had to leave a seat for one goes back to it."""

from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.clothes.helping import attend
from core.motion.verbs.clothes.routines import ROUTINES, make_room, play
from core.motion.verbs.clothes.undressing import remove, way_of
from core.motion.verbs.people.free_hands import free_hands
from core.motion.verbs.things.fetching import fetch, named_or_held, seat_of, sit_again
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.hands import let_go
from core.motion.verbs.things.lifting import portable
from core.program.schema import Beat


def put_on(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, thing, seat = sheet.scenery, named_or_held(sheet, beat), seat_of(sheet)
    way, who = way_of(thing), _whose(sheet, beat, "on")
    if scenery.wearer(thing) == who:
        raise Refusal(f"{_name(sheet, who)} is already wearing {thing.words}")
    side, start = fetch(sheet, beat, start, thing, is_for_use=False)
    if who == scenery.who:
        routine = ROUTINES["on"][way]
        start = free_up(sheet, beat, start, routine.get("hands", 1) - 1, keep=[thing])
        swap, end = play(sheet, routine, side, make_room(sheet, beat, routine, side, start))
    else:
        swap, end = attend(sheet, beat, start, who, way, side, "on")
    let_go(sheet, side, swap)
    scenery.put_on(swap, thing, who)
    return sit_again(sheet, beat, end, seat) if who == scenery.who else end


def take_off(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """With no target, it is what was put on last."""
    scenery, who, seat = sheet.scenery, _whose(sheet, beat, "from"), seat_of(sheet)
    if not (name := beat.arg("target") or next(reversed(scenery.wearing[who]), None)):
        raise Refusal(f"{_name(sheet, who)} is wearing nothing that comes off")
    if scenery.wearer(thing := portable(sheet, name)) != who:
        raise Refusal(f"{_name(sheet, who)} is not wearing {thing.words}")
    end = remove(sheet, beat, start, thing)
    return sit_again(sheet, beat, end, seat) if who == scenery.who else end


def adjust(sheet: GoalTracks, beat: Beat, start: float) -> float:
    part, who, seat = beat.arg("part"), _whose(sheet, beat, "of"), seat_of(sheet)
    routine, is_own = ROUTINES["adjust"][part], who == sheet.scenery.who
    if not (is_own or part in ("collar", "tie", "hat")):
        raise Refusal(f"nobody can adjust someone else's {part}")
    start = free_up(sheet, beat, start, routine.get("hands", 1) if is_own else 1)
    side = free_hands(sheet, sheet.scenery.who)[0]
    if not is_own:
        return attend(sheet, beat, start, who, part, side, "adjust")[1]
    _, end = play(sheet, routine, side, make_room(sheet, beat, routine, side, start))
    return sit_again(sheet, beat, end, seat)


def _whose(sheet: GoalTracks, beat: Beat, argument: str) -> str:
    """The id of whoever that argument names, or else their own."""
    return sheet.scenery.person(beat.args[argument])[0] if argument in beat.args else sheet.scenery.who


def _name(sheet: GoalTracks, who: str) -> str:
    return sheet.scenery.world.people[who].name or "the character"
