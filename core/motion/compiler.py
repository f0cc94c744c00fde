"""Compiles a program to a performance: verbs write goal tracks, and solver passes turn them into frames."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from core.body.skeleton import Array
from core.motion.base.enliven import enliven
from core.motion.base.situation import Talk
from core.motion.off_screen import companion_of, look_round, voice_from
from core.motion.overlap import Carryover, eyes_of, still_moving
from core.motion.passes import Actor
from core.motion.solve.arms.carrying import hands_after, keep_hold
from core.motion.solve.reach_assist import help_hands, note_misses
from core.motion.timing import Timing, time_move
from core.motion.tracks.other_bodies import company_of
from core.program.schema import Program
from core.world.clip import Clip
from core.world.curves import through
from core.world.move import Unseen
from core.world.performance import TAIL_FRAMES, Handoff, Performance, Span
from core.world.props import whole_of
from core.world.speech import Speech
from core.world.world import World

TRIES, WORTH_IT = 3, 0.7
"""More help from the trunk is kept if it leaves less than this share of a miss."""


def compile_program(
    program: Program,
    who: str,
    world: World,
    speech: Speech | None = None,
    to: str | None = None,
    *,
    others: Mapping[str, Program] | None = None,
    stirred: Mapping[str, Mapping[str, float]] | None = None,
    before: Performance | None = None,
    unseen: Unseen | None = None,
) -> Performance:
    """Perform `program` as `who`, speaking to `to`, while everyone else listens. Raises `BadProgram`.

    `others` holds what anyone else does meanwhile, and `stirred` the moods that the line stirs, both by id.
    With `before`, the move begins at that one's handoff, and `world` is the handoff's. `unseen` is as in a
    `Move`.
    """
    carried = Carryover(world, before)
    timing = time_move({who: program, **(others or {})}, speech, carried)
    actors, frames, fps = timing.actors, timing.frames, program.clip.fps
    for each, moods in (stirred or {}).items():
        if each in actors and each != who:
            actors[each].sheet.stirred = moods
    to = to if to in world.people and to != who and unseen != "over" else None
    ticks = np.arange(frames) * actors[who].sheet.ticks(1)
    clips = _solved(timing, carried, to, ticks, unseen)

    handovers = sorted(
        (
            replace(handover, tick=tick)
            for each in timing.spans
            for handover in actors[each].sheet.scenery.handovers
            if (tick := handover.tick + ticks[carried.frames(each)]) <= ticks[-1]
        ),
        key=lambda handover: handover.tick,
    )
    furniture = carried.furniture([each.sheet for each in actors.values()], ticks)
    things = carried.tracks(clips, handovers, ticks, furniture) | furniture
    owners = hands_after(world, handovers)

    def after(frame: int, busy: Mapping[str, int], moving: Mapping[str, int]) -> World:
        """At that frame, but with some people and things as they are so many frames later."""
        people = dict(world.people)
        for each in people:
            if (first := carried.frames(each)) < (end := frame + busy.get(each, 0)):
                own = actors[each].after(clips[each][first:end], ticks[: end - first])
                people[each] = replace(
                    own,
                    holding=owners.hands[each],
                    pockets=tuple(owners.pockets[each]),
                    wearing=tuple(owners.wearing[each]),
                    shed=tuple(sorted(owners.shed[each])),
                    tail=clips[each][max(end - TAIL_FRAMES, 0) : end],
                )
        moved = {
            name: tuple(track[frame + moving.get(name, 0) - 1].tolist())
            for name, track in things.items()
            if any(each.name == whole_of(name) for each in world.set.things)
        }
        poses, time_s = {**world.things, **moved}, world.time_s + frame / fps
        return replace(world, people=people, things=poses, time_s=time_s, kept=owners.kept)

    def within(spans: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple(
            replace(each, start=min(each.start, frames), end=min(each.end, frames)) for each in spans
        )

    handoff = None
    if (cue := timing.handoff) < frames:
        busy = {each: free - cue for each, free in timing.free.items() if free > cue}
        moving = still_moving(things, cue, busy, owners)
        handoff = Handoff(cue, after(cue, busy, moving), busy, moving)
    return Performance(
        who,
        {each: clips[each] for each in world.people},
        start=carried.start,
        end=after(frames, {}, {}),
        spans=within(timing.spans[who]),
        goals=tuple(
            replace(goal, who=None if each == who else each, first=goal.first + first, last=goal.last + first)
            for each, first in zip(world.people, map(carried.frames, world.people), strict=True)
            for goal in actors[each].goals(frames - first)
        ),
        speech=timing.speech,
        things=things,
        to=to,
        warnings=tuple(dict.fromkeys(text for each in timing.spans for text in actors[each].sheet.warnings)),
        others={each: within(spans) for each, spans in timing.spans.items() if each != who},
        carried={each: len(clip) for each, clip in carried.clips.items()},
        handoff=handoff,
        unseen=unseen,
        alongside=carried.lines,
        carried_spans=carried.spans,
        carried_goals=carried.goals,
    )


def _solved(
    timing: Timing, carried: Carryover, to: str | None, ticks: Array, unseen: Unseen | None
) -> dict[str, Clip]:
    """The mover first, then the rest, who watch them. Whoever meets or grazes someone is solved again."""
    world, actors, who = carried.world, timing.actors, next(iter(timing.actors))
    asked = {other for each in actors.values() for other, _ in each.sheet.asks}
    clips: dict[str, Clip] = {}
    heard = None if unseen == "over" else timing.speech
    stays_out = bool(unseen) and not (world.people[who].present or actors[who].sheet.scenery.present)
    is_noticed = not stays_out or bool(heard) or any(each.verb == "knock" for each in timing.spans[who])

    def watched(each: str) -> Array | None:
        if not stays_out:
            return eyes_of(clips[who])
        point = voice_from(world, who) if is_noticed else companion_of(world, each)
        return None if point is None else np.tile(point, (len(ticks), 1))

    def solve(each: str, partner: Array | None) -> Clip:
        first = carried.frames(each)
        own = _performed(
            actors[each], ticks[: len(ticks) - first], None if partner is None else partner[first:]
        )
        return carried.whole(each, own)

    sounds = [
        replace(goal, first=goal.first + carried.frames(each))
        for each in timing.spans
        for goal in actors[each].sheet.goals
        if goal.kind == "sound"
    ]
    partners = {who: carried.eyes(to, len(ticks)) if to and carried.start.people[to].present else None}
    for each, actor in actors.items():
        first, sheet = carried.frames(each), actor.sheet
        if each != who:
            eyes = partners[each] = watched(each)
            is_bystander = each not in timing.spans and each not in asked and actor.presence.present
            if is_bystander and is_noticed and eyes is not None and first < timing.handoff:
                actor.keep_facing(eyes[first : timing.handoff], ticks[: timing.handoff - first])
                if stays_out and not any(sheet.footwork.steps.values()):
                    look_round(sheet, eyes[0], ticks[timing.handoff - first - 1])
            sheet.company = company_of(world, each, carried.during(each, {who: clips[who]}), _meeting(actors))
        if each in timing.spans:
            keep_hold(sheet)
        speech = heard.since(first / sheet.fps) if heard and first else heard
        addressee = carried.start.people[to].eyes if to and to != each and partners[who] is not None else None
        noises = tuple(replace(goal, first=goal.first - first) for goal in sounds)
        stirs = is_noticed and unseen != "over"
        talk = Talk(speech, None if each == who else actors[who].sheet, addressee, noises, stirs)
        enliven(sheet, ticks[: len(ticks) - first], talk)
        clips[each] = solve(each, partners[each])
    if to and to in timing.spans:
        partners[who] = eyes_of(clips[to])
    for each in timing.spans:
        actor, seen = actors[each], carried.during(each, clips)
        company = company_of(world, each, seen, _meeting(actors))
        follows = _follow_others(actor, seen, ticks[: len(seen[each])]) or (
            each == who and to in timing.spans
        )
        if follows or (company and company.touches(seen[each], actor.presence, actor.sheet.grasps)):
            actor.sheet.company = company
            clips[each] = solve(each, partners[each])
    return clips


def _performed(actor: Actor, ticks: Array, partner: Array | None) -> Clip:
    """With the trunk helping the hands, and again with more help if one has missed its contact."""
    sheet, asked = actor.sheet, actor.sheet.trunk
    is_guess = any(each.moving and each.moving.on and not each.moving.offsets for each in sheet.stretches)
    best, least = None, np.inf
    for _ in range(TRIES):
        sheet.trunk = asked + help_hands(sheet)
        clip = actor.perform(ticks, partner)
        miss = 0.0 if is_guess else note_misses(sheet, clip, ticks)
        if best and miss > WORTH_IT * least:
            break
        best, least = clip, miss
        if not miss:
            break
    sheet.trunk = asked
    return best or clip


def _meeting(actors: Mapping[str, Actor]) -> dict[str, set[str]]:
    sides = {
        who: {each.side for each in actor.sheet.stretches if not each.is_goal}
        for who, actor in actors.items()
    }
    for who, actor in actors.items():
        for goal in actor.sheet.goals:
            if goal.other and goal.other_spot and goal.other_spot.startswith("palm"):
                sides[who].add(goal.subject[-1])
                sides[goal.other].add(goal.other_spot[-1])
    return sides


def _follow_others(mover: Actor, clips: Mapping[str, Clip], ticks: Array) -> bool:
    """Tell each hand that is laid on someone how they move. Says whether there is any."""
    following = [(each, each.moving) for each in mover.sheet.stretches if each.moving and each.moving.on]
    for stretch, moving in following:
        assert moving.on
        offsets = mover.presence.to_own(clips[moving.on[0]].posed.spot(moving.on[1])) - stretch.target
        # On its way there and back, the hand aims where it meets and leaves them.
        held = np.clip(ticks, stretch.phrase.keys[0][0], stretch.phrase.keys[-1][0])
        moving.offsets = partial(through, ticks, through(ticks, offsets, held))
    return bool(following)
