"""Checks that nobody passes through a person or a thing, and that seats, grips and hands make contact."""

from collections.abc import Iterator

import numpy as np

from core.body.collision import segment_distance
from core.body.rotations import length
from core.checks.furniture import hand_gaps
from core.checks.props import props_inside, uses_missed
from core.checks.report import Finding, nearest_its_limit
from core.checks.subject import CM, Subject, in_words, worst
from core.world.solids import MovingSolids
from core.world.trunk_surface import on_trunk

LIMIT_CM = 2.0
NEAR_M = 2.6
ON_A_SEAT = ("pelvis", "belly", "thigh.L", "thigh.R")
"""Their capsules are rounder than flesh that is sat on."""
REACHING_FRAMES = 12
"""So long before and after two people meet, the hand is let into the other's capsules."""


def contacts(subject: Subject) -> Finding:
    found = [
        *_in_things(subject),
        *_in_people(subject),
        *misses(subject),
        *props_inside(subject),
        *uses_missed(subject),
    ]
    return nearest_its_limit(found or [Finding(0.0, LIMIT_CM, "cm", detail="nothing is near")])


def _in_things(subject: Subject) -> Iterator[Finding]:
    solids = subject.solids.near(subject.path[::4], NEAR_M)
    moving = [MovingSolids.of(*each) for each in subject.moved.items()]
    if not (things := [*solids.names, *(name for each in moving for name in each.own.names)]):
        return
    names, capsules = list(subject.capsules), subject.body.capsules
    ends = np.stack(list(subject.capsules.values()), axis=1)
    radii = np.array([capsules[name].radius for name in names])
    depths = np.concatenate(
        [solids.depths(ends, radii), *(each.depths(ends, radii) for each in moving)], axis=-1
    )
    seats = [each.name for each in subject.seats]
    depths[np.ix_(np.arange(len(ends)), np.isin(names, ON_A_SEAT), np.isin(things, seats))] = 0
    depth, frame, pair = worst(CM * depths.reshape(len(ends), -1))
    part, thing = names[pair // len(things)], things[pair % len(things)].replace("_", " ")
    yield Finding(
        depth, LIMIT_CM, "cm", frame, capsules[part].bone, detail=f"{in_words(part)} into the {thing}"
    )


def _in_people(subject: Subject) -> Iterator[Finding]:
    names, mine = list(subject.capsules), subject.body.capsules
    ends = np.stack(list(subject.capsules.values()), axis=1)[subject.lead_in :]
    for name, other in subject.company.values():
        theirs = np.stack([other.capsule(part) for part in names], axis=1)
        radii = np.add.outer(
            [mine[part].radius for part in names], [other.body.capsules[part].radius for part in names]
        )
        lows, highs = ([pick(each, axis=(1, 2)) for each in (ends, theirs)] for pick in (np.min, np.max))
        near = np.flatnonzero(np.maximum(lows[0] - highs[1], lows[1] - highs[0]).max(axis=1) < radii.max())
        if not len(near):
            continue
        depths = radii - segment_distance(ends[near, :, None], theirs[near, None])
        hands = np.array([part.startswith(("hand", "forearm")) for part in names])
        for goal in subject.meetings:
            during = (near >= goal.first - REACHING_FRAMES) & (near <= goal.last + REACHING_FRAMES)
            depths[during] *= ~np.logical_and.outer(hands, hands)
        depth, frame, pair = worst(CM * depths.reshape(len(near), -1))
        part, into = names[pair // len(names)], in_words(names[pair % len(names)])
        frame = int(near[frame]) + subject.lead_in
        yield Finding(
            depth,
            LIMIT_CM,
            "cm",
            frame,
            mine[part].bone,
            detail=f"{in_words(part)} into {name or 'someone'}'s {into}",
        )


def misses(subject: Subject) -> Iterator[Finding]:
    posed = subject.posed
    for goal in subject.goals:
        frames = np.arange(goal.first, goal.last + 1)
        thing = (goal.thing or "").replace("_", " ")
        if goal.kind == "seat":
            gaps, bone = length(subject.sitting[frames + subject.lead_in] - goal.value), "root"
            detail = f"the hips miss the {thing}"
        elif goal.kind == "grip":
            side, place, pivot = goal.subject, goal.value[:3], goal.value[3:]
            bone = f"wrist.{side}"
            # Where no other point of the hand is given, it is the palm.
            hand = (
                posed.carry(bone, subject.body.joint(bone) + pivot) if pivot else posed.spot(f"palm.{side}")
            )
            gaps = length(hand[frames + subject.lead_in] - place)
            detail = f"the {in_words(f'hand.{side}')} misses the {thing or 'spot'}"
        elif goal.kind == "lean":
            nearest = subject.support_gaps[frames + subject.lead_in].min()
            gaps, bone, detail = np.maximum([nearest], 0), "root", f"the body never rests on the {thing}"
        elif goal.kind in ("handle", "knock"):
            gaps, bone = hand_gaps(subject, goal), f"wrist.{goal.subject}"
            detail = f"the {in_words(f'hand.{goal.subject}')} misses the {thing}"
        elif goal.parent and goal.other_spot:
            name, other = subject.company[goal.other] if goal.other else ("", posed)
            bone, (point, mark) = subject.body.spots[goal.subject].bone, np.reshape(goal.value, (2, 3))
            marks = other.carry(goal.parent, mark)[frames + subject.lead_in * (not goal.other)]
            gaps = length(posed.carry(bone, point)[frames + subject.lead_in] - marks)
            whose = f"{name or 'the other'}'s" if goal.other else "the"
            detail = f"the {in_words(goal.subject)} misses {whose} {in_words(goal.other_spot)}"
        elif goal.other and goal.other_spot:
            part, spot = goal.subject, goal.other_spot
            name, other = subject.company[goal.other]
            mark = on_trunk(other, spot[-1], *goal.value)[0] if goal.value else other.spot(spot)
            gaps = length(posed.spot(part)[frames + subject.lead_in] - mark[frames])
            bone = subject.body.spots[part].bone
            detail = f"the {in_words(part)} misses {name or 'the other'}'s {in_words(spot)}"
        else:
            continue
        frame = int(frames[gaps.argmax()]) + subject.lead_in
        yield Finding(CM * float(gaps.max()), LIMIT_CM, "cm", frame, bone, detail=detail)
