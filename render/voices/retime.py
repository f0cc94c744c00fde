"""Plays a move in another time, and lengthens one that is still too short for its spoken line.

For that, everyone eases to a halt at the move's stillest moment, keeps breathing, blinking and talking, and
then resumes. The first and last frames are unchanged, so the move still joins its neighbours.
"""

import zlib
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.ndimage import maximum_filter1d

from core.body.rotations import from_angles, from_quaternion, length, to_quaternion, unit
from core.body.skeleton import CHEST, INDEX, SIGN, Array
from core.world.clip import Clip
from core.world.curves import swell
from core.world.expressions import face_key
from core.world.performance import Goal, Performance, Span
from core.world.pockets import INSIDE_M, pocket_of
from grammars.vocabulary import ARKIT_SHAPES

BRAKING_S = 0.35
SLOWER = 0.15
"""A move is lengthened by up to this share with no halt."""
LATE_M_PER_S = 0.12
"""The end of a move is preferred to its start, unless the start is stiller by this much."""
BLINK_M_PER_S = 0.3
"""A halt with shut eyes is as bad as one at this speed."""
WAKING_S = 0.5
BREATH_S, BREATH_DEG = 3.8, 0.7
DRIFT_S, DRIFT_DEG = np.array([3.1, 4.7, 5.9]), np.array([0.7, 1.2, 0.6])
BLINK_GAPS_S, BLINK_CLOSE_S, BLINK_OPEN_S = (2.0, 4.0), 0.07, 0.13
IN_HAND_M = 0.6
_BLINK = ARKIT_SHAPES.index("eyeBlinkLeft")


def retimed(move: Performance, source: Array) -> Performance:
    """`source` has, for each new frame, the move's own frame that it shows, which need not be a whole one."""

    def later(frame: int) -> int:
        if frame < 0:
            return frame
        return int(np.searchsorted(source, frame - 1e-6)) if frame < move.frames else len(source)

    def moved(spans: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple(replace(each, start=later(each.start), end=later(each.end)) for each in spans)

    def met(goals: tuple[Goal, ...]) -> tuple[Goal, ...]:
        return tuple(replace(each, first=later(each.first), last=later(each.last)) for each in goals)

    return replace(
        move,
        clips={who: _retimed(clip, source) for who, clip in move.clips.items()},
        things={name: turned(track, source, 3) for name, track in move.things.items()},
        spans=moved(move.spans),
        goals=met(move.goals),
        others={who: moved(spans) for who, spans in move.others.items()},
        carried={who: later(frames) for who, frames in move.carried.items()},
        handoff=None,
        carried_spans={who: moved(spans) for who, spans in move.carried_spans.items()},
        carried_goals=met(move.carried_goals),
    )


def lingering(move: Performance, frames: int) -> tuple[Performance, Array]:
    """The move with so many frames in all, if that is more than it has, and its `source`."""
    extra = frames - move.frames
    if extra <= 0:
        return move, np.arange(move.frames, dtype=float)
    braking = max(min(round(BRAKING_S * move.fps), move.frames - 1), 1)
    halt = _stillest(move, braking)
    start = halt - braking / 2
    # Each new frame's step through the old ones falls short of a whole one, by `extra` in all.
    ticks = np.arange(frames - 1) + 0.5
    short = swell(ticks, start, braking, start + max(extra, braking) + braking, braking)
    if is_slowed := extra <= SLOWER * move.frames and move.frames > 2 * braking:
        short = swell(ticks, 0, braking, frames - 1, braking)
    source = np.clip(np.r_[0, np.cumsum(1 - short * extra / short.sum())], 0, move.frames - 1)
    span_s = max(start, 0) / move.fps, min(start + extra + braking, frames - 1) / move.fps

    held = retimed(move, source)
    if is_slowed:
        return held, source
    alive = {who: _alive(clip, span_s, who) for who, clip in held.clips.items()}
    things = {
        name: _carried(track, move.things[name][max(halt - 1, 0) : halt + 2], held.clips, alive, span_s)
        for name, track in held.things.items()
    }
    return replace(held, clips=alive, things=things), source


def _stillest(move: Performance, braking: int) -> int:
    unrest = np.zeros(move.frames)
    for who in move.on_stage:
        clip = move.clips[who]
        steps = length(np.diff(clip.posed.places, axis=0, prepend=clip.posed.places[:1])).max(axis=1)
        blink = clip.face[:, _BLINK] - np.median(clip.face[:, _BLINK])
        unrest = np.maximum(unrest, steps * move.fps + BLINK_M_PER_S * np.maximum(blink, 0))
    # Whoever leaves says their line before they go.
    leaves = move.who in move.end.people and not move.end.people[move.who].present
    lateness = np.linspace(0, 1, move.frames) * (-10 if leaves else 1)
    cost = maximum_filter1d(unrest, braking + 1) - LATE_M_PER_S * lateness
    margin = min((braking + 1) // 2, (move.frames - 1) // 2)
    return margin + int(cost[margin : move.frames - margin].argmin())


def _between(track: Array, source: Array) -> tuple[Array, Array, Array]:
    before = source.astype(int)
    share = (source - before).reshape(-1, *[1] * (track.ndim - 1))
    return track[before], track[np.minimum(before + 1, len(track) - 1)], share


def mixed(track: Array, source: Array) -> Array:
    one, other, share = _between(track, source)
    return one + share * (other - one)


def turned(track: Array, source: Array, first: int = 0) -> Array:
    """As `mixed`, for a track whose columns from `first` on are a quaternion."""
    one, other, share = _between(track, source)
    other[..., first:] *= np.where((one * other)[..., first:].sum(axis=-1, keepdims=True) < 0, -1, 1)
    found = one + share * (other - one)
    found[..., first:] = unit(found[..., first:])
    return found


def _retimed(clip: Clip, source: Array) -> Clip:
    path = np.c_[clip.path[:, :2], np.unwrap(clip.path[:, 2])]
    tracks = mixed(path, source), mixed(clip.pelvis, source), turned(clip.rotations, source)
    return Clip(clip.body, clip.fps, *tracks, mixed(clip.face, source))


def _alive(clip: Clip, span_s: tuple[float, float], who: str) -> Clip:
    """Only the chest and the head are moved, so feet and seats keep their contacts."""
    start, end = span_s
    times, rng = np.arange(len(clip)) / clip.fps, np.random.default_rng(zlib.crc32(who.encode()))
    awake = swell(times, start, WAKING_S, end, WAKING_S)[:, None]
    chest = np.outer(np.sin(2 * np.pi * (times / BREATH_S + rng.random())), [BREATH_DEG, 0, 0])
    head = DRIFT_DEG * np.sin(2 * np.pi * (times[:, None] / DRIFT_S + rng.random(3))) - chest
    rotations, face = clip.rotations.copy(), clip.face.copy()
    for bone, angles in ((INDEX[CHEST], chest), (INDEX["head"], head)):
        turned = from_quaternion(rotations[:, bone]) @ from_angles(np.radians(angles * awake))
        rotations[:, bone] = to_quaternion(turned)
    blink = start + rng.uniform(WAKING_S, BLINK_GAPS_S[0])
    while blink + BLINK_OPEN_S < end:
        shut = swell(times, blink - BLINK_CLOSE_S, BLINK_CLOSE_S, blink + BLINK_OPEN_S, BLINK_OPEN_S)
        face += np.outer(shut, face_key("blink")) * (1 - face)
        blink += rng.uniform(*BLINK_GAPS_S)
    return replace(clip, rotations=rotations, face=face)


def _carried(
    track: Array,
    at_halt: Array,
    held: Mapping[str, Clip],
    alive: Mapping[str, Clip],
    span_s: tuple[float, float],
) -> Array:
    """A thing that is not at rest at the halt, and is by a hand, rises and falls with that hand.

    One that is pocketed or worn stays inside the hips.
    """
    frame = round(sum(span_s) / 2 * next(iter(held.values())).fps)
    for who, clip in held.items():
        if (is_inside := length(track[:, :3] - pocket_of(clip.posed)) < INSIDE_M)[frame]:
            track[is_inside, :3] += (pocket_of(alive[who].posed) - pocket_of(clip.posed))[is_inside]
            return track
    gap, who, palm = min(
        (float(length(clip.posed.spot(f"palm.{side}")[frame] - track[frame, :3])), who, f"palm.{side}")
        for who, clip in held.items()
        for side in SIGN
    )
    if gap < IN_HAND_M and np.ptp(at_halt, axis=0).any():
        track[:, :3] += alive[who].posed.spot(palm) - held[who].posed.spot(palm)
    return track
