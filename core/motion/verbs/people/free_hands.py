"""Before a verb for two, each of the two gets their hands free."""

from collections.abc import Callable
from functools import partial

from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.people.meeting import NOTICE_TICKS, follow_them, stand_in
from core.motion.verbs.things.freeing import free_hand, free_if_easy, free_up
from core.motion.verbs.things.hands import bring_both_out
from core.program.schema import Beat

Deed = Callable[[GoalTracks, float], float]
"""Writes on someone's tracks from a tick, and returns when it ends."""


def free_hands(sheet: GoalTracks, who: str, wanted: str | None = None) -> list[str]:
    """The right first. Raises `Refusal` if there is none."""
    if free := [side for side in wanted or "RL" if side not in sheet.scenery.hands[who]]:
        return free
    raise Refusal(f"{sheet.scenery.world.people[who].name or 'the character'} has no hand free")


def ask_of_hands(sheet: GoalTracks, who: str, start: float, deed: Deed, even_if_empty: bool = False) -> float:
    """Have the other do something with what they hold, where they are. Returns when they have."""
    if not (even_if_empty or sheet.scenery.hands[who]):
        return start

    def write(theirs: GoalTracks) -> float:
        first = len(theirs.scenery.handovers)
        end = deed(theirs, begins)
        # The doer's tracks tell where a thing goes, so the other's must not tell it again.
        moved[:], theirs.scenery.handovers[first:] = theirs.scenery.handovers[first:], []
        return end

    theirs, moved = stand_in(sheet, who), sheet.scenery.handovers[:0]
    begins = max(start + NOTICE_TICKS, theirs.footwork.free_at)
    if (end := write(theirs)) == begins:
        return start
    sheet.asks.append((who, write))
    for each in moved:
        sheet.scenery.adopt(each)
    return end


def have_theirs_freed(sheet: GoalTracks, beat: Beat, start: float, who: str, hands: int = 1) -> float:
    """Where they are, if they can. If not, they go to a surface or stoop to the floor."""
    start = ask_of_hands(sheet, who, start, lambda on, tick: free_up(on, beat, tick, hands, walks=False))
    if len(sheet.scenery.hands[who]) + hands <= len(OTHER):
        return start

    def anywhere(theirs: GoalTracks, tick: float) -> float:
        end = free_up(theirs, beat, tick, hands)
        theirs.footwork.free_at = max(theirs.footwork.free_at, end)
        return end

    start = ask_of_hands(sheet, who, start, anywhere)
    follow_them(sheet, who)
    return start


def free_one_each(sheet: GoalTracks, beat: Beat, start: float, who: str, side: str | None = None) -> float:
    """That hand of both, or either."""
    theirs = ask_of_hands(sheet, who, start, lambda on, tick: free_hand(on, beat, tick, side, walks=False))
    return max(theirs, free_hand(sheet, beat, start, side))


def free_between(sheet: GoalTracks, beat: Beat, start: float, who: str, near: str) -> float:
    """Of two who sit side by side, the hands that are between them. `near` is the doer's."""
    theirs = ask_of_hands(sheet, who, start, lambda on, tick: free_hand(on, beat, tick, OTHER[near], False))
    return max(theirs, free_hand(sheet, beat, start, near, walks=False))


def free_to_embrace(sheet: GoalTracks, beat: Beat, start: float, who: str) -> float:
    """Both put away what they easily can, and the doer has at least one arm for it."""
    theirs = ask_of_hands(sheet, who, start, partial(_arms_ready, beat))
    return max(theirs, _arms_ready(beat, sheet, free_up(sheet, beat, start)))


def _arms_ready(beat: Beat, sheet: GoalTracks, start: float) -> float:
    return bring_both_out(sheet, free_if_easy(sheet, beat, start))
