"""Times a whole move: everyone's beats, the line among them, and the frame at which the next may begin."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.motion.base.enliven import lingering_style
from core.motion.making_way import scheduled
from core.motion.overlap import Carryover
from core.motion.passes import Actor
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.verbs.postures.seat_fit import SEATED, seen_as
from core.program.moods import full_style
from core.program.schema import Program
from core.world.curves import TICKS_PER_S
from core.world.performance import Span
from core.world.speech import Speech
from core.world.world import World
from grammars.vocabulary import MAX_FRAMES, VERBS

ARRIVING_S = 1.6
"""Someone who comes in starts to speak this long before they stop, by when they can be seen."""
AFTER_SPEECH_S = 0.25
"""With the next line's `LEAD_IN_S`, the gap between two lines."""
BEYOND_DOOR_S = 1.8
"""The next move does not wait for so much of an exit, which is hidden by the wall."""
FOLLOW_THROUGH_S, FOLLOW_THROUGH_SHARE = 1.1, 0.3
"""Nor, after a move with no line, for so much of its last movement, or this share of a short one."""
CUT_OFF_S = 0.06
"""So much is lost of a line that the next one cuts off."""
BEHIND_S = 3.0
"""Someone who answers during an errand starts their new beats at most this far into the next move."""
_AT_LAST = np.array([1e9])


@dataclass(frozen=True)
class Timing:
    """Frames and seconds count from the start of the move. An actor's ticks count from their own part's."""

    actors: Mapping[str, Actor]
    """Everyone, with their beats written: first the mover, then the others who have a program."""
    spans: Mapping[str, tuple[Span, ...]]
    """Of those who have a program."""
    speech: Speech | None
    frames: int
    handoff: int
    """The frame at which the next move may begin."""
    free: Mapping[str, int]
    """The frame from which each can take part in it."""


def time_move(programs: Mapping[str, Program], speech: Speech | None, carried: Carryover) -> Timing:
    """The first of `programs` is the mover's. Raises `BadProgram`."""
    (who, program), world = next(iter(programs.items())), carried.world
    fps, actors, spans = program.clip.fps, dict[str, Actor](), dict[str, tuple[Span, ...]]()
    free = {each: carried.frames(each) for each in world.people}

    def actor(each: str, own: Program, seen: World, style: dict[str, float]) -> Actor:
        seen = seen.with_person(each, world.people[each])
        return Actor(own, each, replace(seen, time_s=world.time_s + carried.frames(each) / fps), style)

    def answer_asks(each: str) -> None:
        """Write what those so far have asked of someone. Their own steps then wait for it."""
        for asker, asking in actors.items():
            if asker != each and (asker, each) not in answered:
                answered.add((asker, each))
                for write in (write for other, write in asking.sheet.asks if other == each):
                    write(actors[each].sheet)

    def fresh(each: str) -> GoalTracks:
        actors[each] = actor(each, programs[each], ahead, full_style(programs[each]))
        answered.difference_update((asker, each) for asker in actors)
        first = carried.frames(each)
        sheet = actors[each].sheet
        if each == who and speech:
            sheet.speech, sheet.head_start_s = speech, first / fps + speech.start_s * carried.interrupts
        answer_asks(each)
        sheet.scenery.in_use = {name: tick - sheet.ticks(first) for name, tick in in_use.items()}
        return sheet

    ahead, answered, in_use = world, set[tuple[str, str]](), dict[str, float]()
    for each, own in programs.items():
        (sheet, timed), first = scheduled(partial(fresh, each)), carried.frames(each)
        in_use |= {name: each.ends + sheet.ticks(first) for name, each in sheet.scenery.shifts.items()}
        carried.require_free(sheet, who)
        if each == who and speech:
            speech = _placed(sheet, timed).later(first / fps)
        spans[each] = tuple(replace(span, start=span.start + first, end=span.end + first) for span in timed)
        free[each] = max(free[each], first + _length(sheet, timed, has_line=bool(speech and speech.words)))
        met = max((span.end + 1 for span in spans[each] if span.beat in sheet.shared), default=0)
        free |= {other: max(free[other], met) for other, _ in sheet.asks if own.clip.frames is None}
        ahead = once_done(ahead, sheet)
    for each in (each for each in world.people if each not in programs):
        actors[each] = actor(each, Program(clip=program.clip), world, lingering_style(world.people[each]))
    for each in actors:
        answer_asks(each)

    hidden = {each: round(BEYOND_DOOR_S * fps) * _goes_out(actors[each].sheet) for each in programs}
    handoff = max(free[each] - (hidden[each] or _follow_through(spans[each], fps)) for each in programs)
    frames = max(*free.values(), carried.least_frames(fps))
    if speech and speech.words:
        answer = round((speech.end_s + AFTER_SPEECH_S) * fps)
        frames, handoff = max(frames, answer), max(handoff, answer)
        for each in programs:
            _keep_still(actors[each].sheet, speech.later(-carried.frames(each) / fps))
        if program.clip.frames is None:
            answer = max(answer, carried.frames(who) - round(BEHIND_S * fps))
            answer = math.floor((speech.end_s - CUT_OFF_S) * fps) if speech.is_cut_off else answer
            handoff = max([answer, *_awaited(program, spans[who], hidden[who])])
    for line in carried.lines:
        answer = round((line.speech.end_s + AFTER_SPEECH_S) * fps)
        frames, handoff = max(frames, answer), max(handoff, answer)
    if program.clip.frames is not None:
        handoff = frames
    for each in programs:
        actors[each].sheet.warnings += (
            f"{span.beat} ({span.verb}) needs until frame {span.end}, and is cut at {frames}."
            for span in spans[each]
            if span.end > frames
        )
    return Timing(actors, spans, speech, frames, handoff, {each: max(free[each], handoff) for each in free})


def once_done(world: World, sheet: GoalTracks) -> World:
    """Roughly as someone's beats leave it, for planning the beats of another who acts at the same time."""
    scenery, (x, y, turn) = sheet.scenery, sheet.footwork.station.tolist()
    me, posture = scenery.me, seen_as(sheet.footwork)
    if any((x, y, turn)) or posture != me.posture:
        east, north, _ = me.to_world([x, y, 0]).tolist()
        me = replace(me, place=(east, north), heading=me.heading + turn, posture=posture, tail=None)
    seat = scenery.seat if sheet.footwork.posture == SEATED else None
    me = replace(
        me,
        support=seat or "floor",
        holding=dict(scenery.holding),
        pockets=tuple(scenery.pockets[scenery.who]),
        wearing=tuple(scenery.wearing[scenery.who]),
        present=scenery.present,
    )
    placed = {each.thing: each.place for each in scenery.handovers if each.place}
    placed |= scenery.poses(scenery.amounts)
    placed |= {name: tuple(each[0].tolist()) for name, each in scenery.fitting_tracks(_AT_LAST).items()}
    return replace(world.with_person(scenery.who, me), things={**world.things, **placed}, kept=scenery.kept)


def _placed(sheet: GoalTracks, spans: tuple[Span, ...]) -> Speech:
    """With no `say`, the line starts with the move."""
    assert sheet.speech
    if any(span.verb == "say" for span in spans):
        return sheet.speech
    if entrance := next((span for span in spans if span.verb == "enter"), None):
        # Whoever shuts the door behind them is not in until they have.
        shut = (span.end for span in spans if span.verb == "close" and span.start <= entrance.end)
        return sheet.speech.later(max(max(shut, default=entrance.end) / sheet.fps - ARRIVING_S, 0))
    return sheet.speech.later(-sheet.head_start_s)


def _keep_still(sheet: GoalTracks, speech: Speech) -> None:
    """Whoever stands still during the line does so until it is over."""
    first, last = speech.start_s * TICKS_PER_S, (speech.end_s + AFTER_SPEECH_S) * TICKS_PER_S
    sheet.still[:] = [
        (start, max(end, last) if start < last and end > first else end) for start, end in sheet.still
    ]


def _follow_through(spans: tuple[Span, ...], fps: int) -> int:
    """The frames in which the last beat only comes to rest. A pause or a sound has none."""
    last = max((each for each in spans if each.verb != "express"), key=lambda each: each.end, default=None)
    if last is None or not VERBS[last.verb].parts:
        return 0
    return round(min(FOLLOW_THROUGH_S * fps, FOLLOW_THROUGH_SHARE * (last.end - last.start)))


def _goes_out(sheet: GoalTracks) -> bool:
    """Whether the last that they do is to walk out of sight behind a door."""
    last, scenery = sheet.program.beats[-1:], sheet.scenery
    is_gone = scenery.me.present and not scenery.present and bool(scenery.world.set.of("door"))
    return is_gone and any(beat.verb in ("exit", "close") for beat in last)


def _awaited(program: Program, spans: tuple[Span, ...], hidden: int) -> list[int]:
    """The ends of the beats that the next line waits for: silences, sounds, and any after the last `say`."""
    follows = {beat.id: beat.after for beat in program.beats}
    last = next((beat.id for beat in reversed(program.beats) if beat.verb == "say"), None)

    def is_later(beat: str) -> bool:
        earlier = follows[beat]
        return earlier is not None and (earlier == last or is_later(earlier))

    awaited = (span for span in spans if span.verb in ("pause", "sound") or is_later(span.beat))
    return [span.end + 1 - hidden * (span.beat == program.beats[-1].id) for span in awaited]


def _length(sheet: GoalTracks, spans: tuple[Span, ...], has_line: bool) -> int:
    """Of a program, apart from its line."""
    program = sheet.program
    if program.props:
        sheet.warnings.append("props are ignored: the compiler chooses between IK and FK by itself.")
    if program.clip.frames is not None:
        return program.clip.frames
    ends = [span.end + 1 for span in spans if span.verb != "say"]
    ends += [sheet.frame(each.ends) + 2 for each in sheet.scenery.shifts.values()]
    ends += [key.f + 1 + (0 if key.hold else key.blend) for key in program.keys]
    return min(max(ends, default=1 if has_line else sheet.frame(VERBS["idle"].frames or 0)), MAX_FRAMES)
