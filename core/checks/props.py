"""The `contacts` check for things that move: they stay out of bodies and furniture, and reach their marks."""

from collections.abc import Iterator

import numpy as np

from core.body.rotations import about_z, from_quaternion, length, to_quaternion
from core.body.skeleton import Array
from core.checks.report import Finding
from core.checks.subject import CM, Subject, in_words, worst
from core.motion.tracks.world_view import pose_of
from core.world.fittings import fitting_of
from core.world.performance import Performance
from core.world.pockets import INSIDE_M, pocket_of
from core.world.props import prop_of, sunk, whole_of
from core.world.solids import MovingSolids
from core.world.things import Thing

LIMIT_CM = 2.0
NEAR_M = 1.6


def tracks_of(performance: Performance) -> dict[str, tuple[Thing, Array]]:
    """Of the things that can be held and that move or are worked on, and of their parts."""
    start, found = performance.start, dict[str, tuple[Thing, Array]]()
    for thing in start.set.of("held"):
        found |= {
            name: (thing, track)
            for name, track in performance.things.items()
            if whole_of(name) == thing.name and name != fitting_of(thing)
        }
        if thing.name not in found and any(goal.onto == thing.name for goal in performance.goals):
            place, turn = pose_of(start, thing)
            found[thing.name] = thing, np.tile(np.r_[place, to_quaternion(turn)], (performance.frames, 1))
    return found


def props_inside(subject: Subject) -> Iterator[Finding]:
    """Each thing, on the frames on which it moves near this person. Hands are left out: they hold it."""
    names = [name for name in subject.capsules if not name.startswith("hand")]
    ends = np.stack([subject.capsules[name] for name in names], axis=1)[subject.lead_in :]
    radii = np.array([subject.body.capsules[name].radius for name in names])
    own = pocket_of(subject.posed)[subject.lead_in :]
    pockets = np.array([own, *(pocket_of(each) for _, each in subject.company.values())])
    for name, (thing, track) in subject.props.items():
        prop, words = prop_of(thing), thing.words
        moves = np.abs(np.diff(track, axis=0, prepend=track[:1])).max(axis=1) > 1e-7
        is_seen = (length(track[:, :3] - pockets) > INSIDE_M).all(axis=0)
        is_seen &= ~subject.stowed.get(thing.name, np.zeros_like(is_seen))
        if (name != thing.name and prop.part == "morsel") or not len(
            frames := np.flatnonzero(moves & is_seen)
        ):
            continue
        places, turns = track[frames, :3], from_quaternion(track[frames, 3:])
        if length(places - own[frames]).min() > NEAR_M:
            continue
        depths = prop.depths(places, turns, ends[frames], radii)
        for goal in (each for each in subject.goals if each.kind == "pocket" and each.thing == thing.name):
            depths[(frames >= goal.first) & (frames <= goal.last)] *= [
                not each.startswith(("pelvis", "belly", "thigh")) for each in names
            ]
        depth, frame, part = worst(CM * depths)
        bone, detail = subject.body.capsules[names[part]].bone, f"{words} into the {in_words(names[part])}"
        yield Finding(depth, LIMIT_CM, "cm", int(frames[frame]) + subject.lead_in, bone, detail=detail)

        points, solids = prop.surface(places, turns), subject.solids.near(places[::3], max(thing.size) + 0.3)
        moving = [MovingSolids.of(each, poses[subject.lead_in :]) for each, poses in subject.moved.items()]
        in_moving = (sunk(each.seen(points, frames), each.own) for each in moving)
        depths = np.column_stack([-points[..., 2].min(axis=1), sunk(points, solids), *in_moving])
        things = ("floor", *solids.names, *(name for each in moving for name in each.own.names))
        depth, frame, solid = worst(CM * depths)
        detail = f"{words} into the {things[solid].replace('_', ' ')}"
        yield Finding(depth, LIMIT_CM, "cm", int(frames[frame]) + subject.lead_in, "wrist.R", detail=detail)


def uses_missed(subject: Subject) -> Iterator[Finding]:
    for goal in (each for each in subject.goals if each.kind == "use" and each.thing):
        frames, (point, mark) = np.arange(goal.first, goal.last + 1), np.reshape(goal.value, (2, 3))
        if goal.onto:
            marks, what = _points(subject, goal.onto, mark, frames), subject.props[goal.onto][0].words
        else:
            marks = subject.posed.carry(goal.subject, mark)[frames + subject.lead_in, None]
            what = "its mark on the " + (
                "head" if goal.subject == "head" else in_words(f"hand.{goal.subject[-1]}")
            )
        gaps = length(_points(subject, goal.thing or "", point, frames)[:, :, None] - marks[:, None]).min(
            axis=(1, 2)
        )
        detail = f"{subject.props[goal.thing or ''][0].words} misses {what}"
        frame = int(frames[gaps.argmax()]) + subject.lead_in
        yield Finding(CM * float(gaps.max()), LIMIT_CM, "cm", frame, "wrist.R", detail=detail)


def _points(subject: Subject, name: str, point: Array, frames: np.ndarray) -> Array:
    """[F, N, 3]: a thing's point, and those that its symmetry makes the same."""
    thing, track = subject.props[name]
    count = prop_of(thing).symmetry
    alike = about_z(np.arange(count) * 2 * np.pi / count) @ point
    return track[frames, None, :3] + alike @ from_quaternion(track[frames, 3:]).swapaxes(1, 2)
