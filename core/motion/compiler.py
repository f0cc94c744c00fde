"""Compiles a program to a performance: verbs write goal tracks, and solver passes turn them into frames."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from core.body.skeleton import Array
from core.motion.passes import Actor
from core.motion.schedule import schedule
from core.motion.solve.arms.carrying import hands_after, keep_hold, tracks
from core.motion.solve.reach_assist import help_hands, note_misses
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.other_bodies import company_of
from core.motion.verbs.conversation import mark_stresses, react
from core.program.moods import NEUTRAL, full_style
from core.program.schema import Program
from core.world.clip import Clip
from core.world.curves import TICKS_PER_S, through
from core.world.performance import Performance, Span
from core.world.speech import Speech
from core.world.world import World
from grammars.vocabulary import MAX_FRAMES, VERBS

TRIES, WORTH_IT = 3, 0.7
"""More help from the trunk is kept if it leaves less than this share of a miss."""
ARRIVING_S = 1.6
"""Someone who comes in starts to speak this long before they stop, by when they can be seen."""
AFTER_SPEECH_S = 0.55
"""A breath after the last word, in which the hands come down and the listener answers."""


def compile_program(
    program: Program,
    who: str,
    world: World,
    speech: Speech | None = None,
    to: str | None = None,
    *,
    stirred: Mapping[str, Mapping[str, float]] | None = None,
) -> Performance:
    """Perform `program` as `who`, speaking to `to`, while everyone else listens. Raises `BadProgram`."""
    mover = Actor(program, who, world, full_style(program))
    spans = schedule(mover.sheet)
    if speech and (entrance := next((span for span in spans if span.verb == "enter"), None)):
        speech = speech.later(max(entrance.end / program.clip.fps - ARRIVING_S, 0))
    frames = _length(mover.sheet, spans, speech)
    ticks = np.arange(frames) * mover.sheet.ticks(1)
    keep_hold(mover.sheet)
    if speech:
        mark_stresses(mover.sheet, speech, ticks[-1])
    addressee = world.people.get(to) if to and to != who else None
    partner = np.tile(addressee.eyes, (frames, 1)) if addressee and addressee.present else None
    actors, clips = {who: mover}, {who: _performed(mover, ticks, partner)}

    eyes = (clips[who].posed.place("eye.L") + clips[who].posed.place("eye.R")) / 2
    for other in world.people.keys() - {who}:
        actors[other] = _listener(mover, other, world, eyes, ticks)
        actors[other].sheet.stirred = (stirred or {}).get(other, {})
        react(actors[other].sheet, speech, clips[who].face)
        actors[other].sheet.company = company_of(world, other, {who: clips[who]}, _meeting(actors))
        clips[other] = _performed(actors[other], ticks, eyes)
    company = company_of(world, who, clips, _meeting(actors))
    if _follow_others(mover, clips, ticks) or (company and company.touches(clips[who], mover.presence)):
        mover.sheet.company = company
        clips[who] = _performed(mover, ticks, partner)

    handovers = [each for each in mover.sheet.scenery.handovers if each.tick <= ticks[-1]]
    things = tracks(world, clips, handovers, ticks)
    hands = hands_after(world, handovers)
    people = {
        each: replace(actors[each].after(clips[each], ticks), holding=hands[each]) for each in world.people
    }
    moved = {
        each.name: tuple(things[each.name][-1].tolist())
        for each in world.set.of("held")
        if each.name in things
    }
    return Performance(
        who,
        {each: clips[each] for each in world.people},
        start=world,
        end=replace(
            world,
            people=people,
            things={**world.things, **moved},
            time_s=world.time_s + frames / program.clip.fps,
        ),
        spans=tuple(
            replace(span, start=min(span.start, frames), end=min(span.end, frames)) for span in spans
        ),
        goals=tuple(
            replace(goal, who=None if each == who else each)
            for each in world.people
            for goal in actors[each].goals(frames)
        ),
        speech=speech,
        things=things,
        to=to if addressee else None,
        warnings=tuple(dict.fromkeys(mover.sheet.warnings)),
    )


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
    return {
        who: {each.side for each in actor.sheet.stretches if not each.is_goal}
        for who, actor in actors.items()
    }


def _listener(mover: Actor, who: str, world: World, eyes: Array, ticks: Array) -> Actor:
    """With their part in whatever the mover does with them."""
    listener = Actor(
        Program(clip=mover.sheet.program.clip), who, world, {**NEUTRAL, **world.people[who].style}
    )
    asks = [write for other, write in mover.sheet.asks if other == who]
    for write in asks:
        write(listener.sheet)
    if not asks and world.people[who].present:
        listener.keep_facing(eyes, ticks)
    return listener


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


def _length(sheet: GoalTracks, spans: tuple[Span, ...], speech: Speech | None) -> int:
    """The longer of the program and its speech."""
    program, frames = sheet.program, sheet.program.clip.frames
    if program.props:
        sheet.warnings.append("props are ignored: the compiler chooses between IK and FK by itself.")
    if frames is None:
        ends = [span.end + 1 for span in spans] + [
            key.f + 1 + (0 if key.hold else key.blend) for key in program.keys
        ]
        frames = max(ends, default=1 if speech and speech.words else sheet.frame(VERBS["idle"].frames or 0))
        frames = min(frames, MAX_FRAMES)
    if speech and speech.words:
        frames = max(frames, sheet.frame((speech.end_s + AFTER_SPEECH_S) * TICKS_PER_S))
    for span in spans:
        if span.end > frames:
            sheet.warnings.append(
                f"{span.beat} ({span.verb}) needs until frame {span.end}, and is cut at {frames}."
            )
    return frames
