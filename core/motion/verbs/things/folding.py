"""Folding a letter in half, and unfolding it. One hand holds its lower half, and one turns the upper."""

from dataclasses import replace

import numpy as np

from core.body.rotations import about_x
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.placing import in_other_hand, on_thing, posed
from core.motion.solve.prop_tracks import FOLDING_TICKS
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Placing
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.things.fetching import fetch
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.hands import roughly, watch
from core.motion.verbs.things.lifting import flowing, portable, require_use
from core.program.schema import Beat
from core.world.curves import ease
from core.world.props import FOLDED, can, prop_of
from core.world.things import Thing

RAISE_TICKS, CREASE_TICKS = 19, 8
ALONG_THE_FLAP, HAND_TURNS = 0.36, 0.3
"""Where the fingers take it, in lengths of the letter; and the share of its turn that the hand makes."""
LOWER = np.array([0, -0.04, -0.14])
"""Than it is held to be read, in arm lengths."""


def fold(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery = sheet.scenery
    thing = portable(sheet, beat.args["target"]) if "target" in beat.args else None
    if not (thing := thing or scenery.handiest("fold", sheet.footwork.station)):
        raise Refusal("there is no letter here to fold")
    require_use(thing, "fold", "{} can't be folded")
    if scenery.is_folded(thing):
        raise Refusal(f"{thing.words} is already folded")
    return _turn_flap(sheet, beat, start, thing, folds=True)


def unfolded(sheet: GoalTracks, beat: Beat, start: float, thing: Thing) -> float:
    """Before it is read or written on. Returns when that can begin."""
    if not sheet.scenery.is_folded(thing):
        return start
    return flowing(start, _turn_flap(sheet, beat, start, thing, folds=False) - RAISE_TICKS / 2)


def _turn_flap(sheet: GoalTracks, beat: Beat, start: float, thing: Thing, folds: bool) -> float:
    """A cigarette stays between the fingers that do it."""
    scenery, body, prop = sheet.scenery, sheet.body, prop_of(thing)
    side, start = fetch(sheet, beat, start, thing)
    if (name := scenery.holding.get(other := OTHER[side])) and not can(scenery.thing(name), "smoke"):
        start = free_up(sheet, beat, start, keep=[thing])
        if other in scenery.holding:
            raise Refusal(f"it takes both hands to {'fold' if folds else 'unfold'} {thing.words}")
    begins, page = start + RAISE_TICKS + 3, posed(body, prop, side, "read", LOWER)
    leaves = begins + FOLDING_TICKS + CREASE_TICKS * folds
    end, edge = leaves + RAISE_TICKS, on_thing(body, prop, other, "main", np.zeros(3), np.eye(3))

    def at(share: float) -> Placing:
        angle = -FOLDED * float(ease(share if folds else 1 - share))
        # The fingers stay outside the fold as it closes.
        place = about_x(0.88 * angle) @ [edge.place[0], ALONG_THE_FLAP * thing.size[1], edge.place[2]]
        turn = about_x(HAND_TURNS * angle) @ edge.turn
        return in_other_hand(body, prop, other, replace(edge, place=place, turn=turn, exact=False))

    keys = [(begins + share * FOLDING_TICKS, at(share)) for share in np.linspace(0, 1, 6)]
    keys = [(begins - 3, keys[0][1]), *keys, (leaves + 1, keys[-1][1])]
    sheet.placings[side].append(Phrase(start, [(begins - 6, page), (leaves + 3, page)], end, handling=True))
    sheet.placings[other].append(Phrase(start, keys, end, handling=True))
    if not name:
        shapes = [(begins - 2, pinch := hand_shape("pinch", 0.8)), (leaves, pinch)]
        sheet.fingers[other].append(Phrase(start, shapes, end, handling=True))
    scenery.change(begins, thing, "folds" if folds else "unfolds")
    watch(sheet, start + 4, leaves + 6, roughly(sheet, page.place), 0.72)
    return end
