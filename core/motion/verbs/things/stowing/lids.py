"""Opening and closing a prop other than a book: a cap is twisted, a zip drawn, or a lid lifted."""

import numpy as np

from core.body.rotations import Z
from core.motion.solve.arms.grips import hand_length
from core.motion.solve.arms.placing import sided
from core.motion.solve.reach_assist import LOW_M
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.access import step_up_to
from core.motion.verbs.things.fetching import fetch, in_hand_or_at_rest
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.hands import FINGERTIPS, come_to, held
from core.motion.verbs.things.stowing.contact import Site, cleared, held_up, moved
from core.motion.verbs.things.stowing.containers import mouth_of
from core.program.schema import Beat
from core.world.props import Prop, prop_of, turned
from core.world.things import Thing

Stroke = tuple[tuple[int, tuple[float, float, float], str], ...]
"""For a left hand that opens something: the ticks of each key, its metres from the top, and its turn."""
TWIST: Stroke = (
    *((5, (0, 0, 0.01), f"y-70 z{degrees}") for degrees in (-52, -12, -52, -12)),
    (7, (0.05, 0, 0.08), "y-70 z-25"),
)
ZIP: Stroke = (
    (4, (-0.04, 0, 0.01), "y-75 x15 z-35"),
    (4, (-0.04, 0, 0.01), "y-75 x15 z-35"),
    (12, (0.12, 0, 0.01), "y-75 x15 z-10"),
)
LIFT: Stroke = (
    (4, (0, 0.03, 0.01), "y-75 x15 z-20"),
    (4, (0, 0.03, 0.01), "y-75 x15 z-20"),
    (6, (0.02, 0.01, 0.1), "y-55 x-5 z-20"),
    (6, (0.08, -0.02, 0.15), "y-15 x-15 z-12"),
)
LONGEST_M = 0.5


def _stroke(prop: Prop) -> Stroke:
    grip = prop.grips["main"].hold
    return ZIP if grip == "hook" else TWIST if grip in ("wrap", "tripod") else LIFT


def work_lid(sheet: GoalTracks, beat: Beat, start: float, thing: Thing) -> float:
    """`open` and `close`. A small thing is taken in hand for it, and a box or a bag stays where it lies."""
    scenery, prop, opens = sheet.scenery, prop_of(thing), beat.verb == "open"
    if max(thing.size) > LONGEST_M:
        raise Refusal(f"{thing.words} does not {beat.verb}")
    is_low = scenery.place(thing)[2] < LOW_M * sheet.body.scale
    if prop.hands == 1 and (_stroke(prop) is not ZIP or is_low):
        _, start = fetch(sheet, beat, start, thing, "LR")
    site = site_on(sheet, beat, in_hand_or_at_rest(sheet, beat, start, thing), thing)
    side, pivot = site.side, hand_length(sheet.body) * sided(FINGERTIPS, site.side)
    stroke = _stroke(prop)
    gaps = [each[0] for each in stroke[1:]]
    poses = [
        site.at(sided(np.array(offset), side), sided(turned(f"x-90 {turn}"), side), pivot, offset[2] < 0.02)
        for _, offset, turn in stroke
    ]
    poses = [cleared(sheet, side, each, Z) for each in poses]
    poses, gaps = (poses, gaps) if opens else (poses[::-1], gaps[::-1])
    keys = list(zip(site.there + np.cumsum([2, *gaps]), poses, strict=True))
    first, last = (moved(poses[at], 0.05 * Z) for at in (0, -1))
    rests, turns = keys[-1][0] + 3, keys[len(keys) // 2][0]
    scenery.fitting(thing).hold(turns)
    scenery.fitting(thing).key(turns + 1, float(opens))
    return site.write([(site.there - 4, first), *keys, (rests, poses[-1]), (rests + 5, last)], "pinch")


def site_on(sheet: GoalTracks, beat: Beat, start: float, thing: Thing) -> Site:
    """With a hand free for the top of a prop, which is in the other or lies about."""
    scenery, start = sheet.scenery, free_up(sheet, beat, start, keep=[thing])
    if thing.name in scenery.holding.values():
        return held_up(sheet, OTHER[held(sheet, thing.name)[0]], thing, start)
    side, (point, _) = "L" if "R" in scenery.holding else "R", mouth_of(sheet, thing, thing)
    if point[2] < LOW_M * sheet.body.scale:
        start = come_to(sheet, beat, start, side, None, point, thing.words)
    else:
        start = step_up_to(sheet, beat, start, side, point + 0.04 * Z, thing.words)
    return Site(sheet, side, thing, point, start)
