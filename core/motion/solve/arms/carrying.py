"""Keeps a full hand out of gestures, and gathers the tracks of all the things that move."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from core.body.skeleton import SIGN, Array
from core.motion.solve.prop_tracks import prop_tracks
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Handover, WorldView
from core.world.clip import Clip
from core.world.containers import keepers
from core.world.world import World

Value = TypeVar("Value")
CARRYING = Angles(forward=-2, out=13, twist=-10, elbow=88, roll=0, flex=-8, sway=4)


def keep_hold(sheet: GoalTracks) -> None:
    """A hand that has something in it, or is busy with something, sits a gesture out."""
    for side in SIGN:
        sheet.arms[side] = _while_empty(sheet.arms[side], sheet, side)
        sheet.fingers[side] = _while_empty(sheet.fingers[side], sheet, side)
        sheet.hands[side][:] = [
            each
            for each in sheet.hands[side]
            if each[2] in ("grip", "relaxed") or not sheet.holding[side].at(np.array(each[1:2])).any()
        ]


def _while_empty(phrases: list[Phrase[Value]], sheet: GoalTracks, side: str) -> list[Phrase[Value]]:
    def is_free(phrase: Phrase[Value]) -> bool:
        busy = (
            each.keys[0][0] < phrase.end and phrase.start < each.keys[-1][0] for each in sheet.placings[side]
        )
        return not (any(busy) or sheet.holding[side].at(np.linspace(phrase.start, phrase.end, 5)).any())

    return [each for each in phrases if each.handling or is_free(each)]


def hands_after(world: World, handovers: Sequence[Handover]) -> WorldView:
    """A view whose `hands` and `pockets` are everyone's after these."""
    view = WorldView(world, next(iter(world.people)))
    for each in handovers:
        view.follow(each)
    return view


def tracks(
    world: World,
    clips: Mapping[str, Clip],
    handovers: Sequence[Handover],
    ticks: Array,
    furniture: Mapping[str, Array],
) -> dict[str, Array]:
    """[F, 7] for each thing that is carried: its place and quaternion. `furniture` is the same for that."""
    found: dict[str, Array] = {}
    kept = world.all_kept | {each.thing: each.kept for each in handovers if each.kept}
    # What keeps a thing comes before it.
    for thing in sorted(world.set.of("held"), key=lambda each: len(list(keepers(kept, each.name)))):
        events = [each for each in handovers if each.thing == thing.name]
        found |= prop_tracks(thing, world, clips, events, ticks, {**furniture, **found})
    return found
