"""Runs every check on a performance."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from core.checks.airborne import airborne
from core.checks.balance import balance
from core.checks.blame import bent_spans, responsible_beat
from core.checks.contacts import contacts
from core.checks.foot_sink import foot_sink
from core.checks.foot_slide import foot_slide
from core.checks.joint_limits import joint_limits
from core.checks.lean import lean
from core.checks.moving import moving
from core.checks.pops import pops
from core.checks.props import tracks_of
from core.checks.report import Finding, Report, nearest_its_limit
from core.checks.self_contact import self_contact
from core.checks.subject import Subject
from core.checks.targets import targets
from core.motion.compiler import compile_program
from core.motion.tracks.style_tracks import overrides, style_tracks
from core.program.moods import NEUTRAL
from core.program.problems import BadProgram
from core.program.schema import Program
from core.world.clip import Posed
from core.world.movables import opens, slides
from core.world.move import Unseen
from core.world.performance import Performance
from core.world.pockets import is_stowed
from core.world.seats import as_a_seat
from core.world.speech import Speech
from core.world.world import World
from grammars.vocabulary import VERBS

CHECKS: Mapping[str, Callable[[Subject], Finding]] = {
    "foot_slide": foot_slide,
    "foot_sink": foot_sink,
    "airborne": airborne,
    "balance": balance,
    "lean": lean,
    "self_contact": self_contact,
    "joint_limits": joint_limits,
    "pops": pops,
    "moving": moving,
    "targets": targets,
    "contacts": contacts,
}
"""By the names that reports show, and that scenes store."""
DIGITS = 4


def check(
    performance: Performance,
    program: Program,
    posed: Mapping[str, Posed] | None = None,
    others: Mapping[str, Program] | None = None,
) -> Report:
    """Each check's worst finding over everyone. `posed` gives joints, such as Blender's, in place of ours."""
    subjects = {
        who: subject_of(performance, (others or {}).get(who, program), who, posed[who] if posed else None)
        for who in performance.clips
    }
    findings = {}
    for name, each in CHECKS.items():
        worst = nearest_its_limit(replace(each(subject), who=who) for who, subject in subjects.items())
        who = worst.who or performance.who
        frame = max(worst.frame - subjects[who].lead_in, 0) + performance.carried.get(who, 0)
        beat = responsible_beat(performance.spans, worst.bone, frame) if who == performance.who else None
        value, limit = round(worst.value, DIGITS), round(worst.limit, DIGITS)
        findings[name] = replace(worst, value=value, limit=limit, frame=frame, beat=beat)
    return Report(findings, performance.frames, performance.fps, warnings=performance.warnings)


def subject_of(performance: Performance, program: Program, who: str, posed: Posed | None = None) -> Subject:
    """Frames that someone carries over from an earlier move were checked with it, and are left out here.

    Everyone else is still checked against them.
    """
    clip, tail, first = (
        performance.clips[who],
        performance.start.people[who].tail,
        performance.carried.get(who, 0),
    )
    posed, path, face, lead_in = posed or clip.posed, clip.path, clip.face, 0
    if tail is not None and tail.body.look == clip.body.look:
        joined = (
            np.concatenate([getattr(tail.posed, name), getattr(posed, name)]) for name in ("places", "turns")
        )
        posed, lead_in = Posed(clip.body, *joined), len(tail)
        path, face = np.concatenate([tail.path, path]), np.concatenate([tail.face, face])
    posed, path, face = _from(posed, first), path[first:], face[first:]
    everyones = {
        each: tuple(replace(span, start=span.start - first, end=span.end - first) for span in spans)
        for each, spans in {performance.who: performance.spans, **performance.others}.items()
    }
    spans, beats = everyones.pop(who, ()), {beat.id: beat for beat in program.beats}
    styled = [(span.start, span.end, overrides(program, beats[span.beat])) for span in spans]
    style = style_tracks(
        {**NEUTRAL, **performance.end.people[who].style}, styled, np.arange(len(path)) - lead_in
    )
    bent = bent_spans(program, spans, joined=bool(lead_in))
    # Someone who is met leans to it as the mover does.
    grips = [each.first - first for each in performance.goals if each.kind == "grip" and each.who == who]
    bent += tuple(
        span
        for theirs in everyones.values()
        for span in theirs
        if "person" in (needs := VERBS[span.verb].needs)
        or ("thing" in needs and any(span.start <= frame < span.end for frame in grips))
    )
    all_goals = [
        replace(each, first=each.first - first, last=each.last - first) for each in performance.goals
    ]
    start, goals = (
        performance.start,
        tuple(each for each in all_goals if (each.who or performance.who) == who),
    )
    sat_on = {start.people[who].support, *(each.thing for each in goals if each.kind == "seat")}
    others = [each for each in performance.on_stage if each != who and who in performance.on_stage]
    moved = {
        each: _joined(performance.things[each.name], lead_in)[first:]
        for each in start.arranged.things
        if each.name in performance.things and (slides(each) or opens(each))
    }
    return Subject(
        *(posed, path, face, clip.fps, lead_in, style, spans, goals, bent),
        solids=start.solids.only([all(each.name != name for each in moved) for name in start.solids.names]),
        moved=moved,
        seats=tuple(as_a_seat(each) for each in start.arranged.things if each.name in sat_on),
        company={
            each: (start.people[each].name, _from(performance.clips[each].posed, first)) for each in others
        },
        meetings=tuple(each for each in all_goals if each.kind in ("meet", "grip")),
        props={name: (thing, track[first:]) for name, (thing, track) in tracks_of(performance).items()},
        stowed={
            each.name: is_stowed(performance, each.name)[first:]
            for each in start.set.of("held")
            if each.name in performance.things
        },
    )


def _joined(track: np.ndarray, lead_in: int) -> np.ndarray:
    return np.concatenate([np.repeat(track[:1], lead_in, axis=0), track])


def _from(posed: Posed, first: int) -> Posed:
    return Posed(posed.body, posed.places[first:], posed.turns[first:])


def rehearse(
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
) -> tuple[Performance | None, Report]:
    """`compile_program`, and check. A program that can't be compiled gives no performance, and its errors."""
    began = time.perf_counter()
    try:
        performance = compile_program(
            program, who, world, speech, to, others=others, stirred=stirred, before=before, unseen=unseen
        )
    except BadProgram as bad:
        return None, Report(fps=program.clip.fps, errors=bad.problems)
    compiled = time.perf_counter()
    report = check(performance, program, others=others)
    return performance, replace(report, compile_s=compiled - began, check_s=time.perf_counter() - compiled)
