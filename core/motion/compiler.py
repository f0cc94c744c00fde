"""From a program to a performance: verbs write goals on a sheet, and fixed passes turn those into frames."""

from dataclasses import replace

import numpy as np

from core.motion.actor import Actor
from core.motion.curves import TICKS_PER_S
from core.motion.performance import Performance, Span
from core.motion.schedule import schedule
from core.motion.sheet import Sheet
from core.motion.speech import Speech
from core.motion.stretch import help_hands
from core.motion.talk import mark_stresses, react
from core.motion.world import World
from core.program.moods import NEUTRAL, full_style
from core.program.schema import Program
from grammars.vocabulary import MAX_FRAMES, VERBS

AFTER_SPEECH_S = 0.55
"""A breath after the last word, in which the hands come down and the listener answers."""


def compile_program(
    program: Program, who: str, world: World, speech: Speech | None = None, to: str | None = None
) -> Performance:
    """Perform `program` as `who`, speaking to `to`, while everyone else listens. Raises `BadProgram`."""
    mover = Actor(program, who, world, full_style(program))
    spans = schedule(mover.sheet)
    frames = _length(mover.sheet, spans, speech)
    ticks = np.arange(frames) * mover.sheet.ticks(1)
    help_hands(mover.sheet)
    if speech:
        mark_stresses(mover.sheet, speech, ticks[-1])
    addressee = world.people.get(to) if to and to != who else None
    clips = {who: mover.perform(ticks, np.tile(addressee.eyes, (frames, 1)) if addressee else None)}
    people = {who: mover.after(clips[who], ticks)}

    eyes = (clips[who].posed.place("eye.L") + clips[who].posed.place("eye.R")) / 2
    for other in world.people.keys() - {who}:
        listener = Actor(Program(clip=program.clip), other, world, {**NEUTRAL, **world.people[other].style})
        listener.keep_facing(eyes, ticks)
        react(listener.sheet, speech, clips[who].face)
        clips[other] = listener.perform(ticks, eyes)
        people[other] = listener.after(clips[other], ticks)

    end = replace(world, people={each: people[each] for each in world.people})
    return Performance(
        who,
        {each: clips[each] for each in world.people},
        start=world,
        end=replace(end, time_s=world.time_s + frames / program.clip.fps),
        spans=tuple(
            replace(span, start=min(span.start, frames), end=min(span.end, frames)) for span in spans
        ),
        goals=mover.goals(frames),
        speech=speech,
        warnings=tuple(mover.sheet.warnings),
    )


def _length(sheet: Sheet, spans: tuple[Span, ...], speech: Speech | None) -> int:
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
