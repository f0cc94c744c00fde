"""Getting a hand free for a verb: a thing is put down, pocketed or changed to the other hand."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

import numpy as np

from core.body.rotations import length
from core.body.skeleton import CHEST, SIGN
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.grips import in_hand
from core.motion.solve.arms.placing import hand_for, landmark, sided
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Placing
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import can_reach, seen
from core.motion.verbs.things.hands import bring_out, close_on, held, let_go
from core.motion.verbs.things.lifting import FLOOR, flowing, into_pocket, place_for, set_down_at
from core.program.schema import Beat
from core.world.props import can, prop_of
from core.world.things import Thing

TO_HAND, POCKETED, ON_THE_FLOOR = 0.0, 1.0, 6.0
"""The trouble of each way to be rid of a thing. For a surface out of reach, the second plus its metres."""
UNWILLING = 1.5
"""More for a cigarette, and for anything that someone who is leaving would leave behind."""
HANDY_M = 0.32
"""Nothing longer changes hands, or is passed between seats."""
BETWEEN_THE_HANDS, APART_M = np.array([0, -0.7, -0.5]), 0.03
"""From the throat, in arm lengths; and how far each hand keeps to its own side."""
MEETING_TICKS, CHANGING_TICKS = 17, 7
Way = tuple[float, Callable[[float], float]]
"""Its trouble, and what writes it from a tick and returns when it ends."""


def free_up(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    hands: int = 1,
    keep: Collection[Thing] = (),
    *,
    walks: bool = True,
    is_leaving: bool = False,
    most: float = np.inf,
) -> float:
    """Until so many hands are empty, if it can be done with at `most` that trouble. Returns when it is.

    They `keep` some things whatever happens. Only someone who `walks` goes to a surface, or stoops.
    """
    scenery = sheet.scenery
    while len(SIGN) - len(scenery.holding) < hands:
        # Of two that are as easily put away, what they took last stays in the hand.
        order = sorted(scenery.holding, key=lambda side: sheet.grasps[side][-1].first)
        things = [scenery.thing(name) for name in dict.fromkeys(scenery.holding[side] for side in order)]
        ways = [
            way for each in things if each not in keep for way in _ways(sheet, beat, each, walks, is_leaving)
        ]
        if not (ways := [way for way in ways if way[0] <= most]):
            break
        start = flowing(start, min(ways, key=lambda way: way[0])[1](start))
    return start


def free_if_easy(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """Both hands, for what is better done with both and can be done with one."""
    return free_up(sheet, beat, start, len(SIGN), walks=False, most=POCKETED)


def free_hand(sheet: GoalTracks, beat: Beat, start: float, side: str | None, walks: bool = True) -> float:
    """That very hand, or with none named, either."""
    holding = sheet.scenery.holding
    if side is None or side not in holding:
        return free_up(sheet, beat, start, walks=walks)
    thing = sheet.scenery.thing(holding[side])
    if OTHER[side] not in holding and max(thing.size) <= HANDY_M:
        return flowing(start, change_hands(sheet, start, side, thing))
    keep = [sheet.scenery.thing(name) for name in holding.values() if name != thing.name]
    return free_up(sheet, beat, start, len(SIGN) - len(keep), keep, walks=walks)


def _ways(sheet: GoalTracks, beat: Beat, thing: Thing, walks: bool, is_leaving: bool) -> Iterator[Way]:
    (side, _), prop, footwork = held(sheet, thing.name), prop_of(thing), sheet.footwork
    is_lit = can(thing, "smoke")
    if can(thing, "pocket") and not is_lit and footwork.posture != "lie":
        yield POCKETED, lambda tick: into_pocket(sheet, tick, side, thing)
    for on in (None, "floor"):
        try:
            place, where = place_for(sheet, side, thing, on)
        except Refusal:
            continue
        is_near = not prop.is_even and can_reach(sheet, side, place + prop.middle)
        trouble = TO_HAND if is_near else POCKETED + float(length(seen(sheet, place)[:2]))
        trouble = (ON_THE_FLOOR if where == FLOOR else trouble) + UNWILLING * (is_lit + is_leaving)
        is_down = footwork.posture != "stand" and not footwork.perch
        if walks or (is_near and (where != FLOOR or is_down)):
            yield trouble, partial(set_down_at, sheet, beat, side=side, thing=thing, place=place, where=where)


def change_hands(sheet: GoalTracks, start: float, side: str, thing: Thing) -> float:
    """From that hand to the other, before the chest."""
    body, prop, start = sheet.body, prop_of(thing), bring_out(sheet, side, start)
    there, point = start + MEETING_TICKS, landmark(body, "throat", side) + body.arm * BETWEEN_THE_HANDS
    leaves, end = there + CHANGING_TICKS, there + CHANGING_TICKS + MEETING_TICKS
    for each in SIGN:
        place, turn = in_hand(body, prop, "main", each)
        at = point + sided(np.array([APART_M, 0, 0]), each)
        hand = hand_for(body, prop, each, "carry")[0]
        placing = Placing(CHEST, at, hand, place + turn @ prop.middle, level=True, exact=True)
        sheet.placings[each].append(Phrase(start, [(there, placing), (leaves, placing)], end, handling=True))
        tick, opened = leaves if each == side else there - 4, hand_shape("open", 0.6)
        sheet.fingers[each].append(Phrase(start, [(tick, opened)], end, handling=True))
    let_go(sheet, side, tick := there + CHANGING_TICKS / 2)
    close_on(sheet, OTHER[side], prop, tick)
    sheet.scenery.hand_over(tick, thing, (sheet.scenery.who, OTHER[side]))
    return end
