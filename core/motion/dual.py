"""Dual dialogue: a move begins as the line of the one before does, and plays the rest of that one."""

from collections.abc import Iterator
from dataclasses import replace

from core.motion.overlap import still_moving
from core.motion.solve.arms.carrying import hands_after
from core.world.performance import TAIL_FRAMES, Handoff, Performance
from core.world.world import World

EARLY_FRAMES = 2
"""The mouth opens before the first word."""


def dual_handoffs(last: Performance, who: str) -> Iterator[Handoff]:
    """The ways for someone to speak along with `last`, the best first. There is none if it has no line.

    They act at once if they were only listening. Or else they speak at once, and act when `last` is over.
    """
    if not last.lines or any(each.who == who for each in last.lines):
        return
    first_s = min(each.speech.start_s for each in last.lines)
    frame = max(round(first_s * last.fps) - EARLY_FRAMES, TAIL_FRAMES)
    usual = last.handoff or Handoff(last.frames, last.end)
    if frame >= usual.frame:
        return
    if _only_listens(last, who, frame):
        busy = {each: usual.frame + usual.busy.get(each, 0) - frame for each in last.on_stage if each != who}
        yield _handoff(last, frame, _freed(last, usual.world, who, frame), busy)
    yield _handoff(last, frame, last.end, dict.fromkeys(last.on_stage, last.frames - frame))


def _handoff(last: Performance, frame: int, world: World, busy: dict[str, int]) -> Handoff:
    moving = still_moving(last.things, frame, busy, hands_after(world, ()))
    world = replace(world, time_s=last.start.time_s + frame / last.fps)
    return Handoff(frame, world, busy, moving, is_dual=True)


def _only_listens(last: Performance, who: str, frame: int) -> bool:
    if who not in last.clips:
        return True
    was, now = last.start.people[who], last.end.people[who]
    is_met = any(each.other == who for each in last.goals)
    is_same = (was.holding, was.belongings, was.posture) == (now.holding, now.belongings, now.posture)
    return is_same and not is_met and who not in last.others and last.carried.get(who, 0) <= frame


def _freed(last: Performance, world: World, who: str, frame: int) -> World:
    """With someone, and what they have, as they are at that frame."""
    if who not in last.clips:
        return world
    person, tail = last.start.people[who], last.clips[who][frame - TAIL_FRAMES : frame]
    x, y, heading = tail.path[-1].tolist()
    own = (name for name in person.belongings if name in last.things)
    things = {**world.things, **{name: tuple(last.things[name][frame - 1].tolist()) for name in own}}
    person = replace(person, place=(x, y), heading=heading, tail=tail)
    return replace(world.with_person(who, person), things=things)
