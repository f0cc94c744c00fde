"""Finds what makes a sound in a move, and when: from the feet, the tracks of things, and the contacts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from core.body.rotations import about_z, apply, from_quaternion, length
from core.body.skeleton import SIGN, Array
from core.motion.solve.legs.feet import SOLE
from core.world.clip import Clip
from core.world.curves import runs
from core.world.movables import opening, opens, slides
from core.world.performance import Performance, Span
from core.world.pockets import is_put_away
from core.world.props import prop_of
from core.world.things import Set, Thing
from grammars.vocabulary import SOUNDS
from render.sound.foley import CHORDS, Hit

ON_THE_FLOOR_M, A_STEP_M = 0.005, 0.01
"""A foot has landed within the first of the floor, if it was lifted by the second."""
WALKING_FOOT_MS = 2.8
"""The top speed of a foot in an ordinary walk."""
STILL_M, FALLING_MS, CAUGHT_M = 1e-6, 0.9, 0.16
SHUT, SLAMMING_PER_S = 1e-3, 0.6
"""A door's opening in radians, and the speed from which its closing is a slam."""
STRUMMING_M, CLAPPING_M, FALLEN_M = 0.2, 0.1, 0.4
BAR_S, INDOORS_M, LET_GO_M = 2.0, 4.0, 0.04
MADE_OF = {
    **dict.fromkeys(("glass", "bottle"), "glass"),
    **dict.fromkeys(("cup", "mug", "plate", "candle"), "china"),
    **dict.fromkeys(("keys", "knife", "pan", "pot", "tin", "spoon"), "metal"),
    **dict.fromkeys(("phone", "pen"), "plastic"),
    **dict.fromkeys(("letter", "envelope", "cigarette"), "paper"),
    **dict.fromkeys(("book", "bag", "box", "apple", "umbrella", "cloth", "bouquet"), "soft"),
}
"""Anything else sounds like wood."""
COVERINGS = {"rug": "carpet", "deck": "boards", "path": "paving"}


def hits_of(move: Performance) -> list[Hit]:
    """In order of time."""
    found = [hit for who in move.on_stage for hit in _footsteps(move, who)]
    for name, track in move.things.items():
        if thing := move.start.set.thing(name):
            found += _of_a_thing(move, thing, np.vstack([move.start.things.get(name, track[0]), track]))
    for who, span in move.played_spans:
        found += _of_a_beat(move, who, span) if max(span.start, 0) < span.end else ()
    return sorted([*found, *_of_the_goals(move)], key=lambda hit: hit.at_s)


def flooring_at(stage: Set, spot: Array) -> str:
    """A rug lies on a deck or a path."""
    for kind, flooring in COVERINGS.items():
        for thing in (each for each in stage.things if each.kind == kind):
            own = (spot - thing.position) @ about_z(thing.heading)
            if (np.abs(own[:2]) <= np.divide(thing.size[:2], 2)).all():
                return flooring
    return stage.flooring or ("boards" if stage.room or not stage.things else "paving")


def _soles(clip: Clip, side: str) -> Array:
    """[F, 4, 3]"""
    return np.stack([clip.posed.spot(f"{name}.{side}") for name in SOLE], axis=1)


def _footsteps(move: Performance, who: str) -> Iterator[Hit]:
    clip, stage = move.clips[who], move.start.set
    tail = move.start.people[who].tail if who in move.start.people else None
    for side in SIGN:
        soles = _soles(clip, side)
        soles = np.concatenate([soles[:1] if tail is None else _soles(tail, side)[-1:], soles])
        heights, middle = soles[:, :, 2].min(axis=1), soles.mean(axis=1)
        for lifts, lands in runs(heights > ON_THE_FLOOR_M).tolist():
            if lands < len(heights) and (lifts == 0 or heights[lifts:lands].max() > A_STEP_M):
                speed = length(np.diff(middle[max(lifts - 1, 0) : lands + 1], axis=0)).max() * move.fps
                # Only the end is seen of a step that began in the last move.
                strength = float(np.clip(speed / WALKING_FOOT_MS, 0.25 if lifts else 0.6, 1.8))
                is_off = _is_beyond(stage, middle[lands])
                flooring = "boards" if is_off and not stage.room else flooring_at(stage, middle[lands])
                yield Hit("footstep", (lands - 1) / move.fps, strength, flooring, is_off=is_off)


def _is_beyond(stage: Set, spot: Array) -> bool:
    """Whether it is out of the room, or in the open air, just behind a door."""
    if stage.room:
        return bool(abs(spot[0]) > stage.room[0] / 2 or spot[1] > stage.room[1] / 2)
    offsets = ((spot - each.position) @ about_z(each.heading) for each in stage.of("door"))
    return any(y > 0 and np.hypot(x, y) < INDOORS_M for x, y, _ in offsets)


def _material(thing: Thing) -> str:
    return MADE_OF.get(thing.shape or "") or MADE_OF.get(thing.kind, "wood")


def _of_a_thing(move: Performance, thing: Thing, track: Array) -> Iterator[Hit]:
    """`track` starts a frame before the move, so the step into the move's frame `n` is `steps[n]`."""
    steps, fps, material = np.diff(track, axis=0), move.fps, _material(thing)
    moving = np.abs(steps).max(axis=1) > STILL_M
    if thing.kind == "door":
        yield from _of_a_door(thing, track, fps)
        return
    hidden = is_put_away(move, thing.name)
    # It is silent while it is out of sight, and as it goes in or comes out.
    steps[hidden | np.r_[False, hidden[:-1]]] = 0
    moving &= steps.any(axis=1)
    sliding = moving if slides(thing) or opens(thing) else moving & (np.abs(steps[:, 2]) < STILL_M)
    for first, end in runs(sliding).tolist():
        if length(track[end, :3] - track[first, :3]) > 0.04:
            yield Hit("scrape", first / fps, 1, material, (end - first) / fps)
    if thing.role != "held":
        return
    falling = -steps[:, 2] * fps
    palms = [move.clips[who].posed.spot(f"palm.{side}") for who in move.clips for side in SIGN]
    gaps = length(np.array(palms) - track[1:, :3]).min(axis=0)
    is_free = gaps > CAUGHT_M + max(thing.size) / 2
    # A thing meets the floor between two frames, so its last step down may be a short one.
    lands = (falling[:-1] > FALLING_MS) & (falling[1:] < 0.5 * falling[:-1]) & is_free[:-1]
    impacts = runs(lands)[:, 0].tolist()
    for frame in impacts:
        yield Hit("set_down", frame / fps, min(falling[frame] / 1.2, 2.5), material)
    is_kept = any(thing.name in each.holding.values() for each in move.end.people.values())
    for first, end in runs(~moving & ~hidden).tolist():
        # A hand can hold a thing quite still, too.
        if np.ptp(gaps[first:end]) < LET_GO_M and (is_kept or end < move.frames):
            continue
        if first and not sliding[first - 1] and not any(0 <= first - each < fps / 4 for each in impacts):
            yield Hit("set_down", (first - 1) / fps, 1, material)
        if end < move.frames and material in ("paper", "metal") and not sliding[end]:
            yield Hit("rustle", end / fps, 1, material)
    for frame in (each for each in runs(hidden).ravel().tolist() if 0 < each < move.frames):
        yield Hit("rustle", max(frame / fps - 0.2, 0), 1, material)


def _of_a_door(door: Thing, track: Array, fps: int) -> Iterator[Hit]:
    amounts = np.array([opening(door, {door.name: tuple(pose)}) for pose in track])
    for first, end in runs(amounts > SHUT).tolist():
        if first:
            yield Hit("unlatch", (first - 1) / fps)
        if end < len(amounts):
            speed = -np.diff(amounts[max(end - 2, 0) : end + 1]).min() * fps
            yield Hit("slam" if speed > SLAMMING_PER_S else "shut", (end - 1) / fps)


def _of_a_beat(move: Performance, who: str, span: Span) -> Iterator[Hit]:
    posed, fps, frames = move.clips[who].posed, move.fps, np.arange(max(span.start, 0), span.end)
    if span.verb in ("slap", "shove"):
        blows = (each.first for each in move.played_goals if (each.kind, each.who) == ("meet", who))
        name, strength = ("slap", 1) if span.verb == "slap" else ("thump", 0.4)
        yield from [Hit(name, frame / fps, strength) for frame in blows if frame in frames][:1]
    elif span.verb == "fall" and len(frames) > 2:
        heights = posed.place("root")[frames, 2]
        braking = np.diff(heights, 2) * (heights[1:-1] < FALLEN_M) * (np.diff(heights)[:-1] * fps < -0.3)
        yield from [Hit("thump", frames[braking.argmax() + 1] / fps)] * bool(braking.max() > 0)
    elif span.args.get("name") == "clap":
        gaps = length(posed.spot("palm.L") - posed.spot("palm.R"))[frames]
        claps = [at for at in _peaks(-gaps) if gaps[at] < CLAPPING_M]
        for last, at in pairwise([0, *claps]):
            yield from [Hit("slap", frames[at] / fps, 0.3)] * bool(gaps[last:at].max() > gaps[at] + LET_GO_M)
    elif span.verb == "play":
        yield from _strums(move, who, frames)


def _strums(move: Performance, who: str, frames: np.ndarray) -> Iterator[Hit]:
    """Each time that a hand sweeps across the strings."""
    for name, track in move.things.items():
        if (thing := move.start.set.thing(name)) is None or thing.kind != "guitar":
            continue
        turns = from_quaternion(track[frames, 3:])
        strings = track[frames, :3] + apply(turns, prop_of(thing).points["strings"])
        for side in SIGN:
            offsets = move.clips[who].posed.spot(f"palm.{side}")[frames] - strings
            across = np.einsum("fi,fi->f", offsets, turns[:, :, 0])
            speeds = np.abs(np.diff(across)) * move.fps
            for at in (at for at in _peaks(speeds) if speeds[at] > 0.1 and length(offsets[at]) < STRUMMING_M):
                at_s = (frames[at] + 0.5) / move.fps
                chord = list(CHORDS)[int((move.start.time_s + at_s) / BAR_S) % len(CHORDS)]
                yield Hit("strum", at_s, float(np.clip(speeds[at] / speeds.max(), 0.5, 1)), chord)


def _peaks(values: Array) -> list[int]:
    return (np.flatnonzero((values[1:-1] > values[:-2]) & (values[1:-1] >= values[2:])) + 1).tolist()


def _of_the_goals(move: Performance) -> Iterator[Hit]:
    for goal in move.played_goals:
        first = max(goal.first, 0)
        hit = Hit(goal.kind, first / move.fps, seconds=max(goal.last - first, 1) / move.fps)
        thing = move.start.set.thing(goal.thing) if goal.thing else None
        if goal.kind == "knock" and goal.first >= 0:
            yield hit
        elif goal.kind == "sound" and goal.first >= 0 and goal.subject in SOUNDS:
            seconds = max(hit.seconds, SOUNDS[goal.subject].seconds)
            yield replace(hit, name=goal.subject, seconds=seconds, is_called=True)
        elif goal.kind == "use" and goal.onto and thing and thing.kind in ("bottle", "pen"):
            yield replace(hit, name="pour" if thing.kind == "bottle" else "scribble")
