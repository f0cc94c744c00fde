"""Computes a prop's place and turn on every frame: in a hand, in a pocket, worn, in the air or at rest."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from core.body.rotations import Z, about_x, about_z, from_quaternion, inverse, length, slerp, to_quaternion
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.grips import hand_length, in_hand
from core.motion.solve.arms.placing import sided
from core.motion.tracks.placings import PINCH, SETTLE_TICKS, rising_ticks
from core.motion.tracks.world_view import Handover, hands_of, is_swung, pose_of
from core.world.clip import Clip, Posed
from core.world.containers import Kept, within
from core.world.curves import TICKS_PER_S, ease
from core.world.pockets import pocket_of
from core.world.props import FOLDED, OPEN, Prop, part_of, prop_of
from core.world.things import Thing
from core.world.world import World
from core.world.worn import UPSIDE_DOWN

GRAVITY = 9.81 / TICKS_PER_S**2
"""In metres a tick squared."""
OPENING_TICKS, FOLDING_TICKS = 13, 18
ADRIFT_M = 1.0
"""A thing that is further than this from the hand that has it is simply put there."""
Poses = tuple[Array, Array]
"""The places [F, 3] of a prop's `middle`, and its turns [F, 3, 3]."""


def prop_tracks(
    thing: Thing,
    world: World,
    clips: Mapping[str, Clip],
    events: Sequence[Handover],
    ticks: Array,
    others: Mapping[str, Array],
) -> dict[str, Array]:
    """[F, 7] by name: its own track, and its `part`'s. Empty if it never moves.

    `others` has the track of whatever it is kept in or on, if that moves.
    """
    prop, first = prop_of(thing), _at_the_start(thing, world)
    if not (events or (first and (not first.kept or first.kept.by in others))):
        return {}
    if prop.part == "flap" and is_swung(world, thing):
        prop = _lopsided(prop)
    was = first
    if first and first.kept:
        places, turns = _kept(prop, first.kept, world, others, len(ticks))
    else:
        places, turns = _from_the_start(prop, thing, world, clips, first, ticks)
    sides = np.full(len(ticks), SIGN[first.hand[1]] if first and first.hand else 1)
    for event in (each for each in events if each.change in (None, "folds") and each.tick <= ticks[-1]):
        at = int(np.searchsorted(ticks, event.tick))
        if event.change:
            # Until now either half may have been in the hand. It looks the same with the flap away from it.
            assert was
            prop, (places[at:], turns[at:]) = (
                _lopsided(prop),
                (each[at:] for each in _wanted(prop, was, clips, len(ticks))),
            )
            continue
        now = places[at].copy(), turns[at].copy()
        if event.kept:
            wanted = _kept(prop, event.kept, world, others, len(ticks))
        else:
            wanted = _wanted(prop, event, clips, len(ticks))
        then = wanted[0][at], wanted[1][at]
        if event.flight:
            _fly(prop, (places, turns), then, event, ticks)
        elif was and was.kept and not was.kept.pose:
            pass  # It was out of sight, and is simply there.
        elif event.hand and not (was and (was.pocket or was.wearer)):
            # Something long that was lying takes a while to stand up.
            tipped = np.arccos(np.clip(now[1][:, 2] @ then[1][:, 2], -1, 1))
            waits = rising_ticks(prop, now[0] - now[1] @ prop.middle, now[1])
            begins = ticks[at] + waits * (not (was and was.hand))
            share = 1 - ease((ticks - begins) / (SETTLE_TICKS * (1 + prop.middle[2] * tipped)))
            wanted = _settled(prop, wanted, then, now, share)
            if not (was and was.hand):
                _keep_above(prop, wanted, now, (ticks >= ticks[at]) & (share > 0))
        elif event.place:
            share = ease(1 + (ticks - ticks[at]) / SETTLE_TICKS)
            places, turns = _settled(prop, (places, turns), now, then, share, keeps_look=True)
            _keep_above(prop, (places, turns), then, share > 0)
            wanted = np.tile(places[at], (len(ticks), 1)), np.tile(turns[at], (len(ticks), 1, 1))
        places[at:], turns[at:], was = wanted[0][at:], wanted[1][at:], event
        sides[at:] = SIGN[event.hand[1]] if event.hand else 1
    whole: Poses = places - turns @ prop.middle, turns
    found, changes = {thing.name: whole}, [each for each in events if each.change]
    if prop.part == "cover":
        opened = np.full(len(ticks), float(is_swung(world, thing)))
        for event in changes:
            opened += ease((ticks - event.tick) / OPENING_TICKS) * ((event.change == "opens") - opened)
        for name, sign in ((thing.name, 1), (part_of(thing), -1)):
            swung = turns @ about_z(-sign * OPEN * opened * (sides != sign))
            found[name] = whole[0] + (turns - swung) @ prop.points["page"], swung
    elif prop.part == "flap":
        folded = np.full(len(ticks), float(is_swung(world, thing)))
        for event in changes:
            folded += ease((ticks - event.tick) / FOLDING_TICKS) * ((event.change == "folds") - folded)
        found[part_of(thing)] = whole[0], turns @ about_x(-FOLDED * folded)
    elif prop.part:
        found[part_of(thing)] = _morsel(prop, whole, changes, clips, ticks), turns
    return {name: np.c_[places, to_quaternion(turns)] for name, (places, turns) in found.items()}


@lru_cache(maxsize=16)
def _lopsided(prop: Prop) -> Prop:
    """Once it is folded, no turn leaves it looking the same."""
    return replace(prop, symmetry=1)


def _from_the_start(
    prop: Prop, thing: Thing, world: World, clips: Mapping[str, Clip], first: Handover | None, ticks: Array
) -> Poses:
    """As the move finds it. What is left of a turn in the hand is made in the first frames."""
    hand = first.hand if first else None
    # The half of a book that a right hand has is its cover.
    place, turn = pose_of(
        world, thing, part_of(thing) if prop.part == "cover" and hand and hand[1] == "R" else None
    )
    now = place + turn @ prop.middle, turn
    if first is None:
        return np.tile(now[0], (len(ticks), 1)), np.tile(turn, (len(ticks), 1, 1))
    wanted = _wanted(prop, first, clips, len(ticks))
    if hand and (tail := world.people[hand[0]].tail) and thing.name in world.things:
        places, turns = _held(prop, tail.posed, hand[1])
        return _settled(prop, wanted, (places[-1], turns[-1]), now, 1 - ease((ticks + 1) / SETTLE_TICKS))
    return wanted


def _morsel(
    prop: Prop, plate: Poses, changes: Sequence[Handover], clips: Mapping[str, Clip], ticks: Array
) -> Array:
    """Its places [F, 3]: with the plate, except from a pinch to a swallow."""
    places = plate[0].copy()
    for pinch, swallow in zip(changes[::2], [*changes[1::2], None], strict=False):
        assert pinch.hand
        posed, wrist = clips[pinch.hand[0]].posed, f"wrist.{pinch.hand[1]}"
        pinched = posed.place(wrist) + posed.turn(wrist) @ sided(
            PINCH * hand_length(posed.body), pinch.hand[1]
        )
        share = ease((ticks - pinch.tick) / 3 + 1) * (ticks < (swallow.tick if swallow else np.inf))
        places += share[:, None] * (pinched - plate[1] @ prop.points["morsel"] - places)
    return places


def glided(share: Array | float) -> Array:
    """The share of its way that a thing has slid: it is pushed up to speed, and then slows."""
    u = np.clip(share, 0, 1)
    return 1 - (1 - u) ** 3 * (1 + 3 * u)


def _at_the_start(thing: Thing, world: World) -> Handover | None:
    for who, person in world.people.items():
        if sides := sorted(side for side, name in hands_of(world, person).items() if name == thing.name):
            return Handover(-np.inf, thing.name, (who, sides[0]))
        if thing.name in person.pockets:
            return Handover(-np.inf, thing.name, pocket=who)
        if thing.name in person.wearing:
            return Handover(-np.inf, thing.name, wearer=who)
    kept = world.all_kept.get(thing.name)
    return Handover(-np.inf, thing.name, kept=kept) if kept else None


def _kept(prop: Prop, kept: Kept, world: World, others: Mapping[str, Array], frames: int) -> Poses:
    if (track := others.get(kept.by)) is not None:
        places, turns = track[:, :3], from_quaternion(track[:, 3:])
    else:
        keeper = world.set.thing(kept.by)
        assert keeper, kept.by
        place, turn = pose_of(world, keeper)
        places, turns = np.tile(place, (frames, 1)), np.tile(turn, (frames, 1, 1))
    places, turns = within(world.set, kept, places, turns)
    return places + turns @ prop.middle, turns


def _held(prop: Prop, posed: Posed, side: str) -> Poses:
    place, turn = in_hand(posed.body, prop, "main", side)
    hand = posed.turn(f"wrist.{side}")
    return posed.place(f"wrist.{side}") + hand @ (place + turn @ prop.middle), hand @ turn


def _wanted(prop: Prop, event: Handover, clips: Mapping[str, Clip], frames: int) -> Poses:
    if event.hand:
        return _held(prop, clips[event.hand[0]].posed, event.hand[1])
    if owner := event.pocket or event.wearer:
        posed = clips[owner].posed
        turns = posed.turn("root") @ (UPSIDE_DOWN if event.wearer else np.eye(3))
        return pocket_of(posed) + turns @ prop.middle, turns
    turn = from_quaternion(np.array(event.place[3:]))
    return np.tile(event.place[:3] + turn @ prop.middle, (frames, 1)), np.tile(turn, (frames, 1, 1))


def _settled(
    prop: Prop, poses: Poses, one: Poses, other: Poses, share: Array, keeps_look: bool = False
) -> Poses:
    """`poses`, with a share [F] of the difference from `one` pose to the `other` riding on them.

    A turn that leaves the thing looking the same is no difference. It is made at once, unless `keeps_look`.
    """
    places, turns = poses
    alike = about_z(np.arange(prop.symmetry) * 2 * np.pi / prop.symmetry)
    if keeps_look:
        other = other[0], max(other[1] @ alike, key=lambda each: float((each * one[1]).sum()))
    else:
        same = max(alike, key=lambda each: float((one[1] @ each * other[1]).sum()))
        turns, one = turns @ same, (one[0], one[1] @ same)
    if length(other[0] - one[0]) > ADRIFT_M:
        return places, turns
    shift, swing = inverse(one[1]) @ (other[0] - one[0]), inverse(one[1]) @ other[1]
    return places + share[:, None] * (turns @ shift), turns @ slerp(np.eye(3), swing, share)


def _keep_above(prop: Prop, poses: Poses, resting: Poses, frames: np.ndarray) -> None:
    """As it turns, no corner dips into what it rests on."""

    def lowest(places: Array, turns: Array) -> Array:
        return prop.surface(places - turns @ prop.middle, turns)[..., 2].min(axis=-1)

    poses[0][frames, 2] += np.maximum(lowest(*resting) - lowest(poses[0][frames], poses[1][frames]), 0)


def _fly(prop: Prop, poses: Poses, landing: Poses, event: Handover, ticks: Array) -> None:
    """Rewrites the frames before the event: it falls freely, or it glides to a stop."""
    places, turns = poses
    left, at = np.searchsorted(ticks, (event.tick - event.flight, event.tick))
    frames = (ticks >= ticks[left]) & (ticks < ticks[at])
    lasts = max(ticks[at] - ticks[left], 1e-6)
    share = (ticks[frames] - ticks[left]) / lasts
    rise = 0 * share if event.glides else GRAVITY / 2 * lasts**2 * share * (1 - share)
    share = glided(share) if event.glides else share
    places[frames] = places[left] + np.outer(share, landing[0] - places[left]) + np.outer(rise, Z)
    turns[frames] = slerp(turns[left], landing[1], share)
    if event.place:
        _keep_above(prop, poses, landing, frames & (ticks > ticks[at] - lasts / 2))
