"""Lets a move begin before the last one is over.

Whoever has not finished plays the rest of their frames first, just as they were made and checked. Their own
part of the new move is compiled from where those end.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.body.skeleton import Array
from core.motion.solve.arms.carrying import tracks
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Handover, WorldView
from core.program.problems import BadProgram, Problem
from core.world.clip import Clip
from core.world.containers import keepers
from core.world.performance import Goal, Line, Performance, Span
from core.world.props import whole_of
from core.world.world import World
from grammars.vocabulary import VERBS

SETTLING_S = 0.5
"""A move lasts this long after the last carried frame, so that the join is made and checked."""
LATE_S = 1.0


class Carryover:
    """What is left of the move `before` at its handoff. With no such move, nothing is."""

    def __init__(self, world: World, before: Performance | None) -> None:
        self.world = self.start = world
        self.clips: dict[str, Clip] = {}
        self.things: dict[str, Array] = {}
        self.spans: dict[str, tuple[Span, ...]] = {}
        self.goals: tuple[Goal, ...] = ()
        self.interrupts = False
        """Whether the last line is still being said."""
        self.lines: tuple[Line, ...] = ()
        """In dual dialogue, those that are spoken during the new move, timed from its start."""
        if before and (handoff := before.handoff):
            first, self.start = handoff.frame, before.midway(world)
            for who, frames in handoff.busy.items():
                self.clips[who] = replace(
                    before.clips[who][first : first + frames], body=world.people[who].body
                )
                self.spans[who] = tuple(
                    replace(span, start=span.start - first, end=span.end - first)
                    for whose, span in before.played_spans
                    if whose == who and span.end > first
                )
            self.goals = tuple(
                replace(each, first=each.first - first, last=each.last - first)
                for each in before.played_goals
                if each.last >= first and each.who in handoff.busy
            )
            self.things = {name: before.things[name][first : first + n] for name, n in handoff.moving.items()}
            self.interrupts = any(each.speech.end_s * before.fps > first for each in before.lines)
            self.lines = tuple(
                replace(each, speech=each.speech.later(-min(first / before.fps, each.speech.start_s)))
                for each in before.lines * handoff.is_dual
            )

    def frames(self, who: str) -> int:
        return len(self.clips[who]) if who in self.clips else 0

    def least_frames(self, fps: int) -> int:
        people = (len(each) + round(SETTLING_S * fps) for each in self.clips.values())
        return max([1, *people, *(len(each) + 1 for each in self.things.values())])

    def whole(self, who: str, own: Clip) -> Clip:
        return self.clips[who].then(own) if who in self.clips else own

    def during(self, who: str, clips: Mapping[str, Clip]) -> Mapping[str, Clip]:
        """Of these whole clips, the frames that go with someone's own part."""
        first = self.frames(who)
        return {other: clip[first:] for other, clip in clips.items()} if first else clips

    def eyes(self, who: str, frames: int) -> Array:
        """[F, 3] of someone who does nothing more than finish."""
        eyes = np.tile(self.world.people[who].eyes, (frames, 1))
        if who in self.clips:
            eyes[: self.frames(who)] = eyes_of(self.clips[who])
        return eyes

    def require_free(self, sheet: GoalTracks, mover: str) -> None:
        """Raises `BadProgram` if the beats need a person or a thing that is still in use.

        So it does if they are to go with the mover's, and would come too late for that.
        """
        first = self.frames(sheet.scenery.who)
        things = [*(each.thing for each in sheet.scenery.handovers), *sheet.scenery.shifts]
        if any("door" in VERBS[beat.verb].needs for beat in sheet.program.beats):
            things += [each.name for each in self.world.set.of("door")]
        in_use = any(len(self.things.get(name, ())) > first for name in things)
        is_late = first - self.frames(mover) > LATE_S * sheet.fps
        if in_use or is_late or any(self.frames(other) != first for other, _ in sheet.asks):
            raise BadProgram([Problem("beats", "they need someone or something that the last move is using")])

    def tracks(
        self,
        clips: Mapping[str, Clip],
        handovers: Sequence[Handover],
        ticks: Array,
        furniture: Mapping[str, Array],
    ) -> dict[str, Array]:
        """As `carrying.tracks`, after what is left of each thing's earlier track."""
        found = tracks(self.world, clips, handovers, ticks, furniture)
        for first in {len(each) for each in self.things.values()}:
            later = [replace(each, tick=each.tick - ticks[first]) for each in handovers]
            own, moved = {who: clip[first:] for who, clip in clips.items()}, _since(furniture, first)
            rest = tracks(self.world, own, later, ticks[:-first], moved)
            for name, early in self.things.items():
                if len(early) == first:
                    at_rest = np.repeat(early[-1:], len(ticks) - first, axis=0)
                    found[name] = np.concatenate([early, rest.get(name, at_rest)])
        return found

    def furniture(self, sheets: Sequence[GoalTracks], ticks: Array) -> dict[str, Array]:
        """[F, 7] for each chair, door, window and fitting that they move. Each takes over from the last."""
        found: dict[str, Array] = {}
        for sheet in sheets:
            scenery, own = sheet.scenery, ticks - ticks[self.frames(sheet.scenery.who)]
            for name, curve in scenery.shifts.items():
                track, early = scenery.track(name, curve.at(own)), self.things.get(name, np.zeros((0, 7)))
                track[: len(early)] = early
                is_theirs = own < scenery.in_use.get(name, -np.inf)
                found[name] = np.where(is_theirs[:, None], found.get(name, track), track)
            for name, track in scenery.fitting_tracks(own).items():
                early = self.things.get(name, np.zeros((0, 7)))
                found[name] = np.concatenate([early, track[len(early) :]])
        return found


def _since(things: Mapping[str, Array], frame: int) -> dict[str, Array]:
    return {name: track[frame:] for name, track in things.items()}


def eyes_of(clip: Clip) -> Array:
    return (clip.posed.place("eye.L") + clip.posed.place("eye.R")) / 2


def still_moving(
    things: Mapping[str, Array], frame: int, busy: Mapping[str, int], owners: WorldView
) -> dict[str, int]:
    """How many frames after `frame` each thing and its part need. A kept one is free when its keeper is."""
    holders = {name: who for who in owners.hands for name in owners.belongings(who)}
    holders |= {
        name: holders[by] for name in owners.kept for by in keepers(owners.kept, name) if by in holders
    }
    needs: dict[str, int] = {}
    for name, track in things.items():
        changes, whole = (
            np.flatnonzero(np.abs(np.diff(track[frame - 1 :], axis=0)).max(axis=1) > 1e-9),
            whole_of(name),
        )
        own = busy.get(holders[whole], 0) if whole in holders else int(changes.max(initial=-1)) + 1
        needs[whole] = max(needs.get(whole, 0), own)
    return {name: needs[whole_of(name)] for name in things if needs[whole_of(name)]}
